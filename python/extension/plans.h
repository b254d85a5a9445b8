/* Idle plans, kept on shelves. A call takes one off its shelf and puts it back afterwards, so
 * threads never share a plan, and there is no lock to be caught by fork(). */
#ifndef LK_PYTHON_PLANS_H
#define LK_PYTHON_PLANS_H

#include "operation.h"

#include "device/device.h"

/* The images that a plan is for. Samples are one row of bytes, rounded up to a power of two. */
typedef struct lk_py_format {
    lk_type type;
    int cuda; /* as in lk_py_site */
    int64_t rows, columns;
    /* These two vary only for an operation that takes batches. */
    int colour;
    int frames; /* on the host, the most that a run is tuned for: a power of two */
    /* An array's type gave the samples' format, so bytes are refused. It leaves no padding. */
    int64_t typed;
} lk_py_format;

/* How it passes through Python as a tuple: the codes, and its fields with or without & in front. */
#define LK_PY_FORMAT_CODES "(iiLLiiL)"
// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define LK_PY_FORMAT_FIELDS(f) f.type, f.cuda, f.rows, f.columns, f.colour, f.frames, f.typed

/* Equal requests can use one plan. Unused bytes are zero, so memcmp() compares two. */
typedef struct lk_py_request {
    const lk_py_operation *operation;
    lk_py_format format;
    lk_py_settings settings;
} lk_py_request;

/* What the library needs to plan for one. Neither needs the GIL. */
lk_array lk_py_request_like(const lk_py_request *request);
lk_status lk_py_request_device(const lk_py_request *request, int64_t runs, lk_device *device);

typedef struct lk_py_plan {
    struct lk_py_plan *older;
    lk_py_request request;
    void *handle;
    lk_array results[LK_PY_MAX_PICKS]; /* the type and shape of each, for one image */
    int array_count;                   /* inputs and results */
    int64_t bytes;                     /* what it counts for: a run's images, and get_bytes() */
    void *spares[LK_PY_MAX_ARRAYS];    /* host memory for one of each, once a call needs it */
    struct lk_py_plan *crew;           /* plans for one thread each, once a batch needs them */
    int crew_size;
} lk_py_plan;

/* Makes `crew` complete: one for each thread of the plan's device. It needs no GIL. */
lk_status lk_py_plan_hire_crew(lk_py_plan *plan);

/* All zero is an empty one. Plans on a shelf with `runs` keep the device of its first plan. */
typedef struct lk_py_shelf {
    lk_py_plan *newest;
    int64_t runs; /* that the owner expects; 0 for the cache, which learns them call by call */
    bool has_device;
    lk_device device;
    unsigned forks; /* of the process, when it was last used */
} lk_py_shelf;

/* The one-line functions' shelf, which is bounded. */
extern lk_py_shelf lk_py_cache;

/* These release the GIL when they create or destroy a plan. `runs` are about to follow. */
lk_py_plan *lk_py_shelf_take(lk_py_shelf *shelf, const lk_py_request *request, int64_t runs);
void lk_py_shelf_put(lk_py_shelf *shelf, lk_py_plan *plan);
void lk_py_shelf_clear(lk_py_shelf *shelf);

/* Empties the cache if memory ran out, and says whether to try again. */
bool lk_py_cache_give_way(lk_status status);

/* For pthread_atfork(): the child plans afresh, since it cannot use its parent's GPUs. */
void lk_py_shelves_after_fork(void);

#endif
