/* Frames run one after another or, on the CPU, one a thread, which scales better than all threads
 * on one frame. An operation that takes batches gets as many at once as lie evenly. Only
 * lk_py_batch_run() has the GIL. */
#include "batch.h"

#include "core/array.h"
#include "core/base.h"
#include "cpu/pool.h"

#include <stdatomic.h>

enum {
    CREW_BYTES = 1 << 28,  /* the most that all threads' plans may count for */
    TURN_PIXELS = 1 << 19, /* a thread's share between looks at the clock */
    RUN_PIXELS = 1 << 27   /* the same for all threads, in an operation that takes batches */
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

bool lk_py_batch_repacks(const lk_py_batch *batch, int array) {
    const lk_py_operation *operation = batch->plan->request.operation;
    return batch->frames[array].first.rank == 3 &&
           !(operation->takes_batches && array < operation->input_count);
}

/* How many frames from `index` on go in one run, and each array's stride between them. */
static int64_t count_together(const lk_py_batch *batch, int64_t index, int64_t *strides) {
    const lk_py_request *request = &batch->plan->request;
    if (!request->operation->takes_batches)
        return 1;
    const bool plain = lk_device_is_plain(request->operation->get_device(batch->plan->handle));
    int64_t count = request->format.cuda != LK_PY_HOST
                        ? INT64_MAX
                        : lk_divide_up(plain ? TURN_PIXELS : RUN_PIXELS,
                                       request->format.rows * request->format.columns);
    for (int i = 0; i < batch->plan->array_count; i++)
        count = lk_min(lk_py_frames_evenly(&batch->frames[i], index, &strides[i]),
                       lk_py_batch_repacks(batch, i) ? 1 : count);
    return count;
}

/* An input's image has an axis of channels, whatever its rank says. */
static lk_array stack(lk_array image, bool input, int64_t count, int64_t stride) {
    return (lk_array){
        image.data,
        image.type,
        3 + input,
        {count, image.shape[0], image.shape[1], image.shape[2]},
        {stride, lk_array_stride(&image, 0), lk_array_stride(&image, 1), image.strides[2]},
        image.memory,
        image.offset};
}

/* Runs a frame, or `*count` of them. */
static lk_status run_frames(const lk_py_batch *batch, lk_py_plan *plan, int64_t index,
                            int64_t *count) {
    const lk_py_operation *operation = plan->request.operation;
    const lk_device *device = operation->get_device(plan->handle);
    void *stream = batch->site->stream;
    const int inputs = operation->input_count;
    int64_t strides[LK_PY_MAX_ARRAYS] = {0};
    *count = count_together(batch, index, strides);
    lk_array given[LK_PY_MAX_ARRAYS], images[LK_PY_MAX_ARRAYS], arrays[LK_PY_MAX_ARRAYS];
    for (int i = 0; i < plan->array_count; i++) {
        images[i] = given[i] = lk_py_frames_at(&batch->frames[i], index);
        if (lk_py_batch_repacks(batch, i))
            LK_TRY(find_spare(batch, plan, i, &images[i]));
        if (lk_py_batch_repacks(batch, i) && i < inputs)
            LK_TRY(lk_array_repack(device, &images[i], &given[i], stream));
        arrays[i] =
            operation->takes_batches ? stack(images[i], i < inputs, *count, strides[i]) : images[i];
    }
    LK_TRY(operation->run(plan->handle, arrays, &(lk_run){.stream = stream}));
    for (int i = inputs; i < plan->array_count; i++) {
        given[i].rank = 2;
        if (lk_py_batch_repacks(batch, i))
            LK_TRY(lk_array_repack(device, &given[i], &images[i], stream));
    }
    return LK_OK;
}

typedef struct turn {
    const lk_py_batch *batch;
    int64_t first;
    atomic_bool failed;
} turn;

static void run_in_crew(void *context, int64_t index, int worker) {
    turn *t = context;
    if (run_frames(t->batch, &t->batch->plan->crew[worker], t->first + index, &(int64_t){0}) !=
        LK_OK)
        t->failed = true;
}

/* Runs frames from `first` on, a whole number a thread, and returns how many. It returns 0 if that
 * does not suit or fails: a frame on the calling thread then finds the cause, or gets through. */
static int64_t run_side_by_side(const lk_py_batch *batch, int64_t first) {
    lk_py_plan *plan = batch->plan;
    const lk_device *device = plan->request.operation->get_device(plan->handle);
    const int64_t pixels = plan->request.format.rows * plan->request.format.columns;
    const int64_t each = (batch->frames[0].count - first) / device->threads;
    if (each == 0 || plan->request.operation->takes_batches || device->kind != LK_DEVICE_CPU ||
        device->threads == 1 || plan->bytes * device->threads > CREW_BYTES ||
        lk_py_plan_hire_crew(plan) != LK_OK)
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
        int64_t done = at->alone ? 0 : run_side_by_side(batch, at->next);
        at->alone = done == 0;
        if (at->alone)
            LK_TRY(run_frames(batch, batch->plan, at->next, &done));
        at->next += done;
    } while (at->next < count && lk_seconds() < pause);
    return lk_py_site_finish(batch->site,
                             batch->plan->request.operation->get_device(batch->plan->handle));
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
