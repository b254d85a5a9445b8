/* A graph plan's hold on a GPU. Its steps depend on what earlier ones found, so they all go on the
 * default stream, and buffers grow as they are needed. After a failure, steps do nothing until
 * lk_graph_gpu_end() has reported it. */
#ifndef LK_GRAPH_GPU_CONTEXT_H
#define LK_GRAPH_GPU_CONTEXT_H

#include "graph/input.h"

typedef struct lk_graph_buffer {
    void *data;
    int64_t bytes;
    struct lk_graph_buffer *older; /* among those that the context will release */
} lk_graph_buffer;

enum {
    LK_GRAPH_MAX_KERNELS = 12
};

typedef struct lk_graph_program {
    lk_gpu_program *built;
    const char *names[LK_GRAPH_MAX_KERNELS];
    lk_gpu_kernel *kernels[LK_GRAPH_MAX_KERNELS];
} lk_graph_program;

typedef struct lk_graph_gpu {
    lk_device device;
    lk_device_info info;
    lk_gpu_job *job; /* null until it is opened */
    int items;       /* in a group that takes a row */
    lk_status status;
    const lk_run *run;
    double started;
    lk_graph_buffer *newest, sources, surveys, scratch, band;
    lk_scratch mirror; /* the host's side of small tables */
    lk_graph_program survey;
} lk_graph_gpu;

/* Opens a zeroed context, and does nothing to an open one. Closing zeroes it. Buffers that it has
 * reserved must still be there. */
lk_status lk_graph_gpu_open(lk_graph_gpu *g, const lk_device *device);
void lk_graph_gpu_close(lk_graph_gpu *g);

/* These follow the work on the run's stream, wait for the context's own, and fill in the timing.
 * The end returns the first failure, or else `status`. */
void lk_graph_gpu_begin(lk_graph_gpu *g, const lk_run *run);
lk_status lk_graph_gpu_end(lk_graph_gpu *g, lk_status status);

/* Keeps a failure. Returns whether all has gone well so far. */
bool lk_graph_gpu_note(lk_graph_gpu *g, lk_status status);

/* Tells the run's caller how far the queued work has got, when that is done. */
void lk_graph_gpu_report(lk_graph_gpu *g, int64_t done, int64_t all);

void lk_graph_gpu_build(lk_graph_gpu *g, lk_graph_program *program, const lk_gpu_source *source);

/* A buffer that grows loses its contents. */
void lk_graph_gpu_reserve(lk_graph_gpu *g, lk_graph_buffer *buffer, int64_t bytes);

/* Copies between a host array of rank 1 or 2 and a view of its shape. */
void lk_graph_gpu_copy(lk_graph_gpu *g, lk_gpu_direction direction, const lk_array *host,
                       lk_gpu_view view);
void lk_graph_gpu_put(lk_graph_gpu *g, lk_graph_buffer *buffer, const void *data, int64_t bytes);
void lk_graph_gpu_get(lk_graph_gpu *g, const lk_graph_buffer *buffer, void *data, int64_t bytes);

/* Puts some of a run's sources into `sources`. */
void lk_graph_gpu_put_sources(lk_graph_gpu *g, const lk_sources *sources, int64_t first,
                              int64_t count);

/* Rows that are worked on at once, if each needs this many bytes of buffers. */
int64_t lk_graph_gpu_band(const lk_graph_gpu *g, int64_t rows, int64_t bytes_each);

/* Where a kernel reads or writes some rows of an array: in place, or for one on the host in `band`,
 * from which lk_graph_gpu_deliver() then copies them. */
lk_gpu_view lk_graph_gpu_view(lk_graph_gpu *g, const lk_array *array, int64_t first, int64_t count);
void lk_graph_gpu_deliver(lk_graph_gpu *g, const lk_array *array, int64_t first, int64_t count);

void lk_graph_gpu_launch(lk_graph_gpu *g, lk_graph_program *program, const char *name,
                         lk_gpu_grid grid, const lk_gpu_argument *arguments, int count);

/* Kernels take every number as 64 bits. */
#define NUMBER(value) LK_GPU_ARGUMENT((int64_t){value})
#define BUFFER(buffer) LK_GPU_ARGUMENT((buffer).data)
#define VIEW(view) LK_GPU_ARGUMENT((view).buffer), NUMBER((view).offset), NUMBER((view).stride)
#define GRID(x, y, items) ((lk_gpu_grid){{(int)(x), (int)(y)}, {(int)(items), 1}, false})
#define LAUNCH(g, program, name, grid, ...)                                       \
    lk_graph_gpu_launch(g, program, name, grid, (lk_gpu_argument[]){__VA_ARGS__}, \
                        LK_COUNT(((lk_gpu_argument[]){__VA_ARGS__})))

#endif
