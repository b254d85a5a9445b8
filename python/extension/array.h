/* The array adapter: any Python array's memory, through the buffer protocol or DLPack. */
#ifndef LK_PYTHON_ARRAY_H
#define LK_PYTHON_ARRAY_H

#include "binding.h"

#include "dlpack.h"

enum {
    LK_PY_MAX_RANK = 32,
    LK_PY_HOST = -1
};

/* Where a call works, which its first array decides. Zero it first, and release it after. */
typedef struct lk_py_site {
    PyObject *leader; /* that array; borrowed */
    PyObject *kind;   /* its Kind, from _kinds.py */
    const char *role;
    int cuda;     /* the GPU's number, or LK_PY_HOST */
    void *stream; /* the caller's current one */
    /* An array's framework does not work on that stream, so the call must wait for its own end. */
    bool must_wait;
} lk_py_site;

void lk_py_site_release(lk_py_site *site);

/* Waits for the work that a call has queued, if it must. It needs no GIL. */
static inline lk_status lk_py_site_finish(const lk_py_site *site, const lk_device *device) {
    return site->must_wait && site->cuda != LK_PY_HOST ? lk_device_wait(device, site->stream)
                                                       : LK_OK;
}

typedef struct lk_py_axes {
    int rank;
    int64_t shape[LK_PY_MAX_RANK];
    int64_t strides[LK_PY_MAX_RANK]; /* in bytes */
} lk_py_axes;

/* A new tuple. */
PyObject *lk_py_shape(const lk_py_axes *axes);

/* If the shapes differ, raises `message`, which has a %s for `role` and a %R for each. */
bool lk_py_check_shape(const char *message, const char *role, const lk_py_axes *axes,
                       const lk_py_axes *wanted);

/* Keeps an array's memory alive until it is released, which takes a zeroed one too. */
typedef struct lk_py_array {
    PyObject *object;
    char *data;
    lk_type type; /* 0 if the library has none like it */
    dl_code code;
    int bits;
    lk_py_axes axes;
    int cuda;
    bool writable;
    bool swapped;
    Py_buffer buffer;
    PyObject *capsule;
    dl_managed *managed;
} lk_py_array;

void lk_py_array_release(lk_py_array *array);

static inline lk_memory lk_py_memory(int cuda) {
    return cuda == LK_PY_HOST ? LK_MEMORY_HOST : LK_MEMORY_CUDA;
}

/* Each fills in a zeroed array, and fails unless it lies at the site. `role` is its name in
 * messages. The first copies nothing, and the second only an array that is not native. */
bool lk_py_array_view(lk_py_site *site, PyObject *object, const char *role, lk_py_array *array);
bool lk_py_array_read(lk_py_site *site, PyObject *object, const char *role, lk_py_array *array);

/* The same for one whose elements must lie in order without gaps, at any address and in either byte
 * order. Its framework copies any other. */
bool lk_py_array_read_dense(lk_py_site *site, PyObject *object, const char *role,
                            lk_py_array *array);

/* Has the framework copy an array that was read, unless it is already like that. */
bool lk_py_array_make_dense(lk_py_site *site, const char *role, lk_py_array *array);

/* The same, unless it already has this type. */
bool lk_py_array_convert(lk_py_site *site, const char *role, lk_type type, lk_py_array *array);

/* Views one that the caller gave to be overwritten. */
bool lk_py_array_write(lk_py_site *site, PyObject *object, const char *role, lk_py_array *array);

/* Makes an array of the leader's kind, through its framework's allocator. */
bool lk_py_array_create(lk_py_site *site, lk_type type, const lk_py_axes *axes, lk_py_array *array);

/* Makes one if `out` is None, and else takes `out`, whose shape is for the caller to check. */
bool lk_py_array_result(lk_py_site *site, PyObject *out, lk_type type, const lk_py_axes *axes,
                        lk_py_array *array);

/* Whether it is aligned and in this machine's byte order. */
bool lk_py_array_is_native(const lk_py_array *array);

/* Its size if its elements lie in order without gaps, or else -1. */
int64_t lk_py_array_dense_bytes(const lk_py_array *array);

/* Raises "ROLE has shape SHAPE, but REASON". */
bool lk_py_array_refuse_shape(const lk_py_array *array, const char *role, const char *reason);

/* A new str, such as "float32". */
PyObject *lk_py_array_type_name(const lk_py_array *array);

/* Raises "ROLE must be WANTED, not" the array's element type. */
bool lk_py_array_refuse_type(const lk_py_array *array, const char *role, const char *wanted);

#endif
