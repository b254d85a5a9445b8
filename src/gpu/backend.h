/* The table that CUDA and OpenCL fill in. Arguments are checked above it, and all logic that the
 * two share lives there too. Handles are the driver's own. */
#ifndef LK_GPU_BACKEND_H
#define LK_GPU_BACKEND_H

#include "gpu/gpu.h"
#include "lockstep/device.h"

enum {
    LK_GPU_MAX_DEVICES = 64, /* of one backend */
    LK_GPU_MAX_ARGUMENTS = 32
};

typedef struct lk_gpu_backend lk_gpu_backend;

struct lk_gpu {
    const lk_gpu_backend *backend;
    int index; /* the N of "cuda:N" */
    lk_device_info info;
    lk_gpu_limits limits;
    int sm;        /* the compute capability, such as 90, if kernels may hold PTX; else 0 */
    void *context; /* null until the device is opened */
    _Atomic(struct lk_staging *) spare_staging; /* for copies outside a job */
};

/* One thread's use of a stream, from enter() to leave(). */
typedef struct lk_gpu_queue {
    lk_gpu *gpu;
    void *stream; /* null is the default one */
    bool timed;   /* elapsed() will be asked about its marks */
    /* The backend's, where events come from commands rather than stand between them. */
    void **start_mark;
    void *latest;
    bool unflushed;
} lk_gpu_queue;

/* A copy between rows of a device buffer and dense pinned memory. With more than one row,
 * row_bytes <= device.stride <= INT32_MAX. */
typedef struct lk_gpu_transfer {
    lk_gpu_direction direction;
    lk_gpu_view device;
    void *host;
    int64_t row_bytes;
    int64_t rows;
} lk_gpu_transfer;

typedef struct lk_gpu_pinned {
    void *data;
    void *handle;
} lk_gpu_pinned;

/* What the driver knows of a caller's buffer. */
typedef struct lk_gpu_extent {
    int index;     /* of its device, or one of the two values below */
    int64_t begin; /* the offsets from the handle that lie inside it */
    int64_t end;
} lk_gpu_extent;

enum {
    LK_GPU_ON_ANY = -1,
    LK_GPU_ON_NONE = -2
};

typedef struct lk_gpu_binary {
    void *data; /* released with free() */
    size_t bytes;
} lk_gpu_binary;

struct lk_gpu_backend {
    const char *name;  /* as in a device's name */
    const char *title; /* for messages */
    lk_memory memory;
    const char *prelude;

    /* Loads the driver, once, and counts at least one device. */
    lk_status (*start)(int *count);
    /* Fills in `info` (but for its name), `limits` and `sm`. */
    lk_status (*describe)(lk_gpu *gpu);
    lk_status (*open)(lk_gpu *gpu);
    lk_status (*check_compiler)(const lk_gpu *gpu);
    /* Writes a line that differs whenever a binary from one text might not run here. */
    void (*name_target)(const lk_gpu *gpu, char *text, size_t capacity);
    lk_status (*locate)(void *buffer, lk_gpu_extent *extent);

    /* Everything below is called between these two. leave() sends queued work on its way. */
    lk_status (*enter)(lk_gpu_queue *queue);
    lk_status (*leave)(lk_gpu_queue *queue);

    lk_status (*allocate)(lk_gpu *gpu, int64_t bytes, void **buffer);
    void (*release)(void *buffer);
    lk_status (*pin)(lk_gpu *gpu, int64_t bytes, lk_gpu_pinned *pinned);
    void (*unpin)(lk_gpu *gpu, const lk_gpu_pinned *pinned);
    bool (*is_pinned)(void *data, int64_t bytes); /* null if the driver cannot tell */

    /* `binary` may be null, and is left empty by a driver that gives none. */
    lk_status (*compile)(lk_gpu *gpu, const char *name, const char *text, void **program,
                         lk_gpu_binary *binary);
    lk_status (*load)(lk_gpu *gpu, const lk_gpu_binary *binary, void **program);
    void (*unload)(void *program);
    lk_status (*get_kernel)(void *program, const char *name, void **kernel);
    void (*release_kernel)(void *kernel); /* null if kernels go with their program */

    /* One that waits for no other, the default one included. */
    lk_status (*create_stream)(lk_gpu *gpu, void **stream);
    void (*destroy_stream)(void *stream);

    /* `done`, if not null, is an event to set at the copy's end. */
    lk_status (*copy)(lk_gpu_queue *queue, const lk_gpu_transfer *transfer, void **done);
    lk_status (*launch)(lk_gpu_queue *queue, void *kernel, const lk_gpu_grid *grid,
                        const lk_gpu_argument *arguments, int count);
    lk_status (*finish)(lk_gpu_queue *queue);

    /* An event is made once and set many times, which may change its handle, or make one where
     * it was null. */
    lk_status (*create_event)(bool timed, void **event);
    void (*destroy_event)(void *event);
    lk_status (*mark_start)(lk_gpu_queue *queue, void **event); /* of the next command */
    lk_status (*mark_end)(lk_gpu_queue *queue, void **event);   /* of the latest one */
    lk_status (*follow)(lk_gpu_queue *queue, void *event);      /* later commands wait for it */
    lk_status (*await)(void *event);
    lk_status (*elapsed)(void *start, void *end, double *seconds);
};

extern const lk_gpu_backend lk_cuda_backend;
extern const lk_gpu_backend lk_opencl_backend;

/* The backend's enter(), unless fork() has made the driver unusable. */
lk_status lk_gpu_enter(lk_gpu_queue *queue);

/* The backend's leave(). It returns `status`, the outcome of the work between, if that failed. */
lk_status lk_gpu_leave(lk_gpu_queue *queue, lk_status status);

/* Waits for the queue after a failure, so that none of its work outlives the memory it uses. It
 * keeps the thread's message and returns `status`. */
lk_status lk_gpu_abandon(lk_gpu_queue *queue, lk_status status);

#endif
