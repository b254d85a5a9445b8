/* Frames run one after another or, on the CPU, one a thread, which scales better than all threads
 * on one frame. Only lk_py_batch_run() has the GIL. */
#include "batch.h"

#include "core/array.h"
#include "core/base.h"
#include "cpu/pool.h"

#include <stdatomic.h>

enum {
    CREW_PIXELS = 1 << 25, /* the most in all threads' frames: each has a plan's memory */
    TURN_PIXELS = 1 << 19  /* a thread's share between looks at the clock */
};

static const double seconds_between_signals = 0.05;

/* The plan keeps host memory, since fresh pages would cost more than the repacking. */
static lk_status find_spare(const lk_py_batch *batch, lk_py_plan *plan, int index,
                            lk_array *spare) {
    const lk_array *image = &batch->frames[index].first;
    *spare = lk_array_image(batch->spares[index], image->type, image->shape[0], image->shape[1]);
    spare->memory = image->memory;
    if (image->memory != LK_MEMORY_HOST)
        return LK_OK;
    if (!plan->spares[index])
        plan->spares[index] = lk_allocate(lk_array_bytes(spare));
    spare->data = plan->spares[index];
    return spare->data ? LK_OK : LK_ERROR_MEMORY;
}

static lk_status run_frame(const lk_py_batch *batch, lk_py_plan *plan, int64_t index) {
    const lk_py_operation *operation = plan->request.operation;
    const lk_device *device = operation->get_device(plan->handle);
    void *stream = batch->site->stream;
    const int last = operation->input_count;
    lk_array images[LK_PY_MAX_INPUTS + 1];
    lk_array given;
    for (int i = 0; i <= last; i++) {
        images[i] = given = lk_py_frames_at(&batch->frames[i], index);
        if (given.rank == 3)
            LK_TRY(find_spare(batch, plan, i, &images[i]));
        if (given.rank == 3 && i < last)
            LK_TRY(lk_array_repack(device, &images[i], &given, stream));
    }
    LK_TRY(operation->run(plan->handle, images, &(lk_run){.stream = stream}));
    if (batch->frames[last].first.rank == 2)
        return LK_OK;
    given.rank = 2;
    return lk_array_repack(device, &given, &images[last], stream);
}

typedef struct turn {
    const lk_py_batch *batch;
    int64_t first;
    atomic_bool failed;
} turn;

static void run_in_crew(void *context, int64_t index, int worker) {
    turn *t = context;
    if (run_frame(t->batch, &t->batch->plan->crew[worker], t->first + index) != LK_OK)
        t->failed = true;
}

/* Runs frames from `first` on, a whole number a thread, and returns how many. It returns 0 if that
 * does not suit or fails: a frame on the calling thread then finds the cause, or gets through. */
static int64_t run_side_by_side(const lk_py_batch *batch, int64_t first) {
    lk_py_plan *plan = batch->plan;
    const lk_device *device = plan->request.operation->get_device(plan->handle);
    const int64_t pixels = plan->request.format.rows * plan->request.format.columns;
    const int64_t each = (batch->frames[0].count - first) / device->threads;
    if (each == 0 || device->kind != LK_DEVICE_CPU || device->threads == 1 ||
        pixels * device->threads > CREW_PIXELS || lk_py_plan_hire_crew(plan) != LK_OK)
        return 0;
    const int64_t most = lk_device_is_plain(device) ? 1 : lk_divide_up(TURN_PIXELS, pixels);
    const int64_t count = lk_min(each, most) * device->threads;
    turn t = {batch, first};
    lk_parallel_for(device->threads, count, run_in_crew, &t);
    return t.failed ? 0 : count;
}

typedef struct position {
    int64_t next;
    bool alone; /* the remaining frames run one after another */
} position;

/* Runs frames until they end or it is time to look for Ctrl-C. */
static lk_status run_some(const lk_py_batch *batch, position *at) {
    const int64_t count = batch->frames[0].count;
    const double pause = count > 1 ? lk_seconds() + seconds_between_signals : 0;
    do {
        const int64_t done = at->alone ? 0 : run_side_by_side(batch, at->next);
        at->alone = done == 0;
        if (at->alone)
            LK_TRY(run_frame(batch, batch->plan, at->next));
        at->next += lk_max(done, 1);
    } while (at->next < count && lk_seconds() < pause);
    const lk_py_site *site = batch->site;
    if (!site->must_wait || site->cuda == LK_PY_HOST)
        return LK_OK;
    return lk_device_wait(batch->plan->request.operation->get_device(batch->plan->handle),
                          site->stream);
}

bool lk_py_batch_run(const lk_py_batch *batch) {
    for (position at = {0}; at.next < batch->frames[0].count;) {
        if (at.next > 0 && PyErr_CheckSignals() < 0)
            return false;
        PyThreadState *thread = PyEval_SaveThread();
        const lk_status status = run_some(batch, &at);
        PyEval_RestoreThread(thread);
        if (!lk_py_check(status))
            return false;
    }
    return true;
}
