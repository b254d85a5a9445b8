/* Statuses and the array descriptor that every family shares. */
#ifndef LOCKSTEP_CORE_H
#define LOCKSTEP_CORE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define LK_VERSION "0.1.0"
#define LK_API __attribute__((visibility("default")))

/* In an options struct 0 is always the default, so a step is switched with these. */
enum {
    LK_OFF = -1,
    LK_ON = 1
};

typedef enum lk_status {
    LK_OK = 0,
    LK_ERROR_ARGUMENT,    /* an option or array is not valid */
    LK_ERROR_MEMORY,      /* host or device memory ran out */
    LK_ERROR_UNAVAILABLE, /* the named device, or its driver or compiler, is not there */
    LK_ERROR_DEVICE,      /* a driver call, kernel build or launch failed */
    LK_ERROR_FILE         /* a file could not be read, understood or written */
} lk_status;

/* The cause of the calling thread's latest failure. Valid until that thread's next call. */
LK_API const char *lk_error_message(void);

/* Sets the calling thread's message, for code layered on the library. The arguments may include
 * lk_error_message() itself, to add context to it. */
LK_API void lk_error_set(const char *format, ...) __attribute__((format(printf, 1, 2)));

typedef enum lk_type {
    LK_U8 = 1,
    LK_U16,
    LK_F32,
    LK_S16,
    LK_S32,
    LK_C64, /* two floats: the real part, then the imaginary */
    LK_S64,
    LK_F64,
    LK_C128 /* two doubles */
} lk_type;

/* Bytes an element, and NumPy's name for it; 0 and "unknown" for a value that is no type. */
LK_API size_t lk_type_size(lk_type type);
LK_API const char *lk_type_name(lk_type type);

typedef enum lk_memory {
    LK_MEMORY_HOST = 0, /* `data` is an ordinary pointer */
    LK_MEMORY_CUDA,     /* `data` is a CUDA device pointer in the device's primary context */
    LK_MEMORY_OPENCL    /* `data` is a cl_mem in the context of lk_device_context() */
} lk_memory;

enum {
    LK_MAX_RANK = 4
};

/* Describes an array and owns nothing. An image has rank 2 and shape {rows, columns}.
 * Elements are aligned to their own size, or to 8 bytes if that is less. */
typedef struct lk_array {
    void *data;
    lk_type type;
    int rank;
    int64_t shape[LK_MAX_RANK];
    int64_t strides[LK_MAX_RANK]; /* in bytes; all zero means dense, last axis fastest */
    lk_memory memory;
    int64_t offset; /* bytes from `data` to the first element */
} lk_array;

/* Describes a dense image in host memory. */
LK_API lk_array lk_array_image(const void *data, lk_type type, int64_t rows, int64_t columns);

/* Describes a dense vector in host memory. */
LK_API lk_array lk_array_vector(const void *data, lk_type type, int64_t length);

/* Bytes between neighbours along an axis, whether or not `strides` is filled in. */
LK_API int64_t lk_array_stride(const lk_array *array, int axis);

/* The address of element `index` along the first axis of a host array. */
LK_API void *lk_array_row(const lk_array *array, int64_t index);

/* Where a run's time went, in seconds. GPU figures come from the device's own events. Where
 * pieces of a run overlap, as Sobel's do, each figure is their sum. */
typedef struct lk_timing {
    double upload;
    double compute;
    double download;
} lk_timing;

/* How one run is carried out. A null pointer means all defaults.
 *
 * A run whose arrays all live on the GPU is only queued on `stream`: it returns at once unless
 * `timing` is set. Any other run has finished when it returns. */
typedef struct lk_run {
    void *stream;      /* a CUstream or an in-order cl_command_queue; null is the default one */
    lk_timing *timing; /* filled in if not null */
    /* Called now and then during work on the host, on the calling thread, with the share done. */
    void (*progress)(void *context, double fraction);
    void *progress_context;
} lk_run;

#ifdef __cplusplus
}
#endif
#endif
