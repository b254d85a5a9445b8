/* The layouts of DLPack 1.3 that a consumer needs, declared here since few systems package them. */
#ifndef LK_PYTHON_DLPACK_H
#define LK_PYTHON_DLPACK_H

#include <stdint.h>

enum {
    DL_MAJOR = 1,
    /* Devices. */
    DL_CPU = 1,
    DL_CUDA = 2,
    DL_CUDA_PINNED = 3,
    DL_CUDA_MANAGED = 13,
    /* Flags. */
    DL_READ_ONLY = 1,
    DL_COPIED = 2
};

typedef enum dl_code {
    DL_INT,
    DL_UINT,
    DL_FLOAT,
    DL_OPAQUE,
    DL_BFLOAT,
    DL_COMPLEX,
    DL_BOOL
} dl_code;

/* It is also how the capsule "dltensor", from before version 1, begins. */
typedef struct dl_tensor {
    void *data;
    int32_t device, device_index;
    int32_t rank;
    uint8_t code, bits;
    uint16_t lanes;
    int64_t *shape;
    int64_t *strides; /* in elements; before 1.2, null if dense */
    uint64_t offset;
} dl_tensor;

/* In the capsule "dltensor_versioned". With another major version, only `release` may be used. */
typedef struct dl_managed {
    uint32_t major, minor;
    void *owner;
    void (*release)(struct dl_managed *self); /* may be null */
    uint64_t flags;
    dl_tensor tensor;
} dl_managed;

/* In the capsule "dlpack_exchange_api". Its functions synchronise nothing, and return 0 or set a
 * Python exception. */
typedef struct dl_exchange {
    uint32_t major, minor;
    const struct dl_exchange *older;
    void *allocate;
    int (*export)(void *object, dl_managed **managed);
    void *import;
    void *borrow;
    int (*current_stream)(int32_t device, int32_t device_index, void **stream);
} dl_exchange;

#endif
