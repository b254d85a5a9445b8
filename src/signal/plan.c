/* Signal plans: choosing a device and its body, and running it on whole arrays. */
#include "signal/plan.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

/* Fitted to the figures in docs/performance.md. */
static lk_work estimate_work(const lk_signal_setup *s) {
    const double frames = (double)lk_signal_count_frames(s, s->typical_bytes);
    const bool sums = s->options.operation == LK_SIGNAL_SPECTRUM;
    const double bytes = (double)s->typical_bytes + (sums ? 0 : frames * (double)s->result_bytes);
    const double steps = frames * s->length * log2(s->length) * (s->length > s->bins.size ? 2 : 1);
    return (lk_work){.core_seconds =
                         (s->length > 1 << 17 ? 0.25e-9 : 0.11e-9) * steps + 0.05e-9 * bytes,
                     .plain_seconds = 6e-9 * steps + 1e-9 * bytes,
                     .gpu_seconds = 0.3e-12 * (steps + bytes),
                     .bytes = (int64_t)fmin(bytes, 0x1p62)};
}

static const lk_body *choose_body(const lk_device *device) {
    return device->kind == LK_DEVICE_GPU ? &lk_signal_gpu_body : &lk_signal_host_body;
}

lk_status lk_signal_plan_create(const lk_device *device, const lk_array *like,
                                const lk_signal_options *options, lk_signal_plan **plan) {
    if (plan)
        *plan = NULL;
    if (!device || !plan)
        return LK_FAIL(LK_ERROR_ARGUMENT, "a signal plan needs a device and a place to go");
    lk_signal_plan *made = lk_allocate_zeroed(sizeof *made);
    lk_status status = made ? lk_signal_setup_create(like, options, &made->setup) : LK_ERROR_MEMORY;
    if (status == LK_OK)
        status = lk_plan_create(&made->plan, device, like, estimate_work(&made->setup), choose_body,
                                &made->setup);
    if (status == LK_OK)
        *plan = made;
    else
        free(made);
    return status;
}

void lk_signal_plan_destroy(lk_signal_plan *plan) {
    if (plan)
        lk_plan_destroy(&plan->plan);
    free(plan);
}

const lk_device *lk_signal_plan_device(const lk_signal_plan *plan) {
    return &plan->plan.device;
}

const lk_signal_options *lk_signal_plan_options(const lk_signal_plan *plan) {
    return &plan->setup.options;
}

lk_status lk_signal_check_length(const lk_signal_setup *s, int64_t bytes) {
    const int64_t frames = lk_signal_count_frames(s, bytes);
    if (bytes < s->coding.step)
        return LK_FAIL(LK_ERROR_ARGUMENT,
                       "there is no whole sample: one takes %" PRId64 " bytes, of %" PRId64,
                       s->coding.step, bytes);
    if (frames == 0)
        return LK_FAIL(LK_ERROR_ARGUMENT,
                       "there is no whole frame: the size is %d, but there are only %" PRId64
                       " samples",
                       s->bins.size, bytes / s->coding.step);
    if (frames < s->options.rows)
        return LK_FAIL(LK_ERROR_ARGUMENT,
                       "%d rows need as many frames, but the samples hold only %" PRId64,
                       s->options.rows, frames);
    return LK_OK;
}

lk_status lk_signal_plan_result(const lk_signal_plan *plan, int64_t bytes, lk_array *result) {
    if (!plan || !result)
        return LK_FAIL(LK_ERROR_ARGUMENT, "the signal plan or the result is missing");
    const lk_signal_setup *s = &plan->setup;
    LK_TRY(lk_signal_check_length(s, bytes));
    *result =
        lk_signal_result(s, s->options.rows ? s->options.rows : lk_signal_count_frames(s, bytes));
    return LK_OK;
}

static lk_status bind(const lk_signal_plan *plan, const lk_array *given, const char *role,
                      lk_array *bytes) {
    if (!given)
        return LK_FAIL(LK_ERROR_ARGUMENT, "%s is missing", role);
    LK_TRY(lk_array_check(given, role));
    LK_TRY(lk_plan_check_memory(&plan->plan, given, role));
    if (given->memory == LK_MEMORY_HOST && plan->setup.like.memory != LK_MEMORY_HOST)
        return LK_FAIL(LK_ERROR_ARGUMENT,
                       "%s is in host memory, but the plan was made for arrays on a GPU", role);
    if (given->memory != LK_MEMORY_HOST) {
        lk_gpu *holder = NULL;
        LK_TRY(lk_device_find_gpu(&plan->plan.device, given, &holder));
    }
    *bytes = lk_signal_slice(given, 0, lk_array_bytes(given));
    return LK_OK;
}

lk_status lk_signal_bind_samples(const lk_signal_plan *plan, const lk_array *given,
                                 lk_array *bytes) {
    if (given && given->rank != 1)
        return LK_FAIL(LK_ERROR_ARGUMENT, "the array of samples has rank %d, not 1", given->rank);
    return bind(plan, given, "the array of samples", bytes);
}

lk_status lk_signal_bind_result(const lk_signal_plan *plan, const lk_array *given,
                                const lk_array *wanted, const lk_array *samples, lk_array *bytes) {
    LK_TRY(bind(plan, given, "the result", bytes));
    const char *type = lk_type_name(wanted->type);
    const int64_t *shape = wanted->shape;
    const bool fits = given->type == wanted->type && given->rank == wanted->rank &&
                      memcmp(given->shape, shape, (size_t)wanted->rank * sizeof *shape) == 0;
    if (!fits && wanted->rank == 1)
        return LK_FAIL(LK_ERROR_ARGUMENT, "the result must be %s of shape (%" PRId64 ")", type,
                       shape[0]);
    if (!fits)
        return LK_FAIL(LK_ERROR_ARGUMENT,
                       "the result must be %s of shape (%" PRId64 ", %" PRId64 ")", type, shape[0],
                       shape[1]);
    if (shape[0] > 1 && lk_array_stride(given, 0) != lk_array_stride(wanted, 0))
        return LK_FAIL(LK_ERROR_ARGUMENT, "the result must be dense, with no gaps between rows");
    if (samples && lk_arrays_overlap(samples, bytes))
        return LK_FAIL(LK_ERROR_ARGUMENT, "the result overlaps the samples");
    return LK_OK;
}

lk_status lk_signal_run(lk_signal_plan *plan, const lk_array *samples, const lk_array *result,
                        const lk_run *run) {
    if (!plan)
        return LK_FAIL(LK_ERROR_ARGUMENT, "the signal plan is missing");
    lk_signal_work work = {.peek = true};
    lk_array wanted;
    LK_TRY(lk_signal_bind_samples(plan, samples, &work.samples));
    LK_TRY(lk_signal_plan_result(plan, work.samples.shape[0], &wanted));
    LK_TRY(lk_signal_bind_result(plan, result, &wanted, &work.samples, &work.result));
    work.frames = lk_signal_count_frames(&plan->setup, work.samples.shape[0]);
    work.rows = lk_signal_rows(&plan->setup, work.frames);
    return lk_plan_run(&plan->plan, &work, run);
}
