/* What a family sees of a GPU, whichever backend drives it.
 *
 * A plan owns one job. At plan time the job builds programs and allocates memory, all of which it
 * releases when destroyed. A run is: begin, bind the arrays, launch kernels, end. One thread uses a
 * job at a time; different jobs run side by side. */
#ifndef LK_GPU_GPU_H
#define LK_GPU_GPU_H

#include "core/status.h"

typedef struct lk_gpu lk_gpu; /* an opened device; it lasts as long as the process */
typedef struct lk_gpu_job lk_gpu_job;
typedef struct lk_gpu_program lk_gpu_program;
typedef struct lk_gpu_kernel lk_gpu_kernel;

typedef struct lk_gpu_limits {
    int units;       /* multiprocessors or compute units */
    int group_items; /* most work-items in a group */
    int local_bytes; /* most local memory that a kernel may declare */
    int lanes;       /* work-items that issue together: a hint for sizing groups, at least 1 */
} lk_gpu_limits;

const lk_gpu_limits *lk_gpu_get_limits(const lk_gpu *gpu);

/* The value of LK_HAS_SHUFFLES in its kernels. */
bool lk_gpu_has_shuffles(const lk_gpu *gpu);

/* The kind of memory that the device's arrays are in. */
lk_memory lk_gpu_get_memory(const lk_gpu *gpu);

/* `threads` is how many host threads may fill and drain pinned staging. */
lk_status lk_gpu_job_create(lk_gpu *gpu, int threads, lk_gpu_job **job);
void lk_gpu_job_destroy(lk_gpu_job *job); /* waits for its last run; takes null */

lk_status lk_gpu_job_wait(lk_gpu_job *job); /* for its last run, on whatever stream */

/* For a job that has no memory and is never destroyed: its runs do not wait for each other. */
void lk_gpu_job_unchain(lk_gpu_job *job);

/* A program is the prelude (gpu/prelude/), then `defines`, which is source text, then `text`. */
typedef struct lk_gpu_source {
    const char *name; /* for messages */
    const char *defines;
    const char *text;
} lk_gpu_source;

/* Loads the program from the disk cache, or compiles and stores it. A failure's message holds the
 * compiler's log. */
lk_status lk_gpu_job_build(lk_gpu_job *job, const lk_gpu_source *source, lk_gpu_program **program);
lk_status lk_gpu_job_kernel(lk_gpu_job *job, lk_gpu_program *program, const char *name,
                            lk_gpu_kernel **kernel);

/* Device memory with no set contents, aligned to 128 bytes. Pass `*buffer` itself to a kernel. */
lk_status lk_gpu_job_allocate(lk_gpu_job *job, int64_t bytes, void **buffer);

/* A stream that waits for no other, on which the job's runs can overlap those of other jobs. */
lk_status lk_gpu_job_add_stream(lk_gpu_job *job, void **stream);

/* A port carries one of a run's arrays, of rank 1 or 2, to or from the kernels. */
typedef enum lk_gpu_direction {
    LK_GPU_IN,
    LK_GPU_OUT
} lk_gpu_direction;

/* Adds the next port, for arrays with the type and shape of `like`, or fewer rows. If that is in
 * host memory the port gets a device copy and staging; otherwise it takes only arrays on the
 * device. */
lk_status lk_gpu_job_add_port(lk_gpu_job *job, const lk_array *like, lk_gpu_direction direction);

/* Where a kernel finds a port's array: row y starts `offset + y * stride` bytes into `buffer`. */
typedef struct lk_gpu_view {
    void *buffer;
    int64_t offset;
    int64_t stride;
} lk_gpu_view;

/* The low bits of the address of a view's first row, to tell how it is aligned. */
unsigned lk_gpu_view_address(const lk_gpu *gpu, const lk_gpu_view *view);

/* Waits for the work queued on `stream`; null is the default one. */
lk_status lk_gpu_wait(lk_gpu *gpu, void *stream);

/* Starts a run, ordered after the job's previous one on whatever stream. `arrays` and `views` have
 * one entry a port, with a null array for one left unused; the family has checked the others. Host
 * inputs are uploaded, and an array on another device is an error. After a success,
 * lk_gpu_job_end() must follow. */
lk_status lk_gpu_job_begin(lk_gpu_job *job, const lk_run *run, const lk_array *const *arrays,
                           lk_gpu_view *views);

typedef struct lk_gpu_argument {
    const void *value;
    size_t size;
} lk_gpu_argument;

#define LK_GPU_ARGUMENT(lvalue) ((lk_gpu_argument){&(lvalue), sizeof(lvalue)})

/* `groups` and `items` (in a group) run along x and y. There are at most 65535 groups along y. */
typedef struct lk_gpu_grid {
    int groups[2];
    int items[2];
    /* The kernel calls lk_await_turn() before it touches memory, so it may be started while the one
     * before it on the stream is ending. */
    bool early;
} lk_gpu_grid;

/* Queues a kernel. After a failure the run's other launches are skipped, and its end reports it. */
void lk_gpu_job_launch(lk_gpu_job *job, lk_gpu_kernel *kernel, lk_gpu_grid grid,
                       const lk_gpu_argument *arguments, int count);

/* Downloads host outputs and fills in the run's timing. It waits only if the run has a host array
 * or asks for timing. */
lk_status lk_gpu_job_end(lk_gpu_job *job);

#endif
