/* A job's state, shared by job.c, which sets it up, and run.c, which runs it. */
#ifndef LK_GPU_JOB_H
#define LK_GPU_JOB_H

#include "gpu/staging.h"

enum {
    LK_GPU_MAX_PORTS = 16
};

/* Something that the job releases when it is destroyed. */
typedef struct lk_gpu_resource {
    struct lk_gpu_resource *older;
    void (*release)(void *handle); /* may be null */
    void *handle;
} lk_gpu_resource;

struct lk_gpu_kernel {
    lk_gpu_resource resource;
    char name[];
};

typedef struct lk_gpu_port {
    lk_gpu_direction direction;
    lk_gpu_view copy; /* of a host array; no buffer if the port takes none */
    lk_staging staging;
    lk_array host; /* the current run's array; no data if that is on the device */
} lk_gpu_port;

typedef enum lk_gpu_phase {
    LK_GPU_UPLOAD,
    LK_GPU_COMPUTE,
    LK_GPU_DOWNLOAD,
    LK_GPU_PHASES
} lk_gpu_phase;

/* The events around a phase of a timed run. */
typedef struct lk_gpu_span {
    void *start;
    void *end;
    bool started; /* in the current run */
} lk_gpu_span;

/* Where the job's previous run may still be under way. */
typedef enum lk_gpu_pending {
    LK_GPU_NOWHERE,
    LK_GPU_ON_DEFAULT_STREAM, /* unmarked, since that stream can still be asked later */
    LK_GPU_UNTIL_EVENT        /* on a caller's stream, which may be gone by the next run */
} lk_gpu_pending;

struct lk_gpu_job {
    lk_gpu *gpu;
    int threads;
    lk_gpu_resource *newest;
    int port_count;
    lk_gpu_port ports[LK_GPU_MAX_PORTS];
    bool unchained;
    lk_gpu_pending pending;
    void *finished; /* the event of LK_GPU_UNTIL_EVENT */
    lk_gpu_span spans[LK_GPU_PHASES];
    /* The current run. */
    lk_gpu_queue queue;
    lk_timing *timing;
    lk_status status;
};

#endif
