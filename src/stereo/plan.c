/* Stereo plans: choosing a device and its body, and checking each run's arrays. */
#include "stereo/body.h"

#include "core/array.h"

#include <stdlib.h>

struct lk_stereo_plan {
    lk_stereo_setup setup;
    lk_plan plan;
};

/* Fitted to the figures in docs/performance.md. */
static lk_work estimate_work(const lk_stereo_setup *setup) {
    const stereo_settings *settings = &setup->settings;
    const int64_t pixels = (int64_t)settings->width * settings->height;
    const double cells =
        (double)pixels * settings->disparities * (setup->size == LK_STEREO_WIDE ? 2 : 1);
    return (lk_work){.core_seconds = 0.08e-9 * cells + 9e-9 * (double)pixels,
                     .plain_seconds = 0.8e-9 * (double)pixels * settings->disparities *
                                      settings->window * settings->window,
                     .gpu_seconds = 0.5e-12 * cells + 40e-12 * (double)pixels + 30e-6,
                     .bytes = pixels * (2 * settings->pixel_bytes + (int)sizeof(float))};
}

static const lk_body *choose_body(const lk_device *device) {
    if (device->kind == LK_DEVICE_GPU)
        return &lk_stereo_gpu_body;
    return lk_device_is_plain(device) ? &lk_stereo_basic_body : &lk_stereo_cpu_body;
}

lk_status lk_stereo_plan_create(const lk_device *device, const lk_array *like,
                                const lk_stereo_options *options, lk_stereo_plan **plan) {
    if (plan)
        *plan = NULL;
    if (!device || !plan)
        return LK_FAIL(LK_ERROR_ARGUMENT, "a stereo plan needs a device and a place to go");
    lk_stereo_plan *made = lk_allocate_zeroed(sizeof *made);
    lk_status status = made ? lk_stereo_setup_create(like, options, &made->setup) : LK_ERROR_MEMORY;
    if (status == LK_OK)
        status = lk_plan_create(&made->plan, device, like, estimate_work(&made->setup), choose_body,
                                &made->setup);
    if (status == LK_OK)
        *plan = made;
    else
        free(made);
    return status;
}

void lk_stereo_plan_destroy(lk_stereo_plan *plan) {
    if (plan)
        lk_plan_destroy(&plan->plan);
    free(plan);
}

const lk_device *lk_stereo_plan_device(const lk_stereo_plan *plan) {
    return &plan->plan.device;
}

const lk_stereo_options *lk_stereo_plan_options(const lk_stereo_plan *plan) {
    return &plan->setup.options;
}

static lk_status check_arrays(const lk_stereo_plan *plan, const lk_array *const *arrays) {
    static const char *const roles[] = {"the left image", "the right image", "the disparity map"};
    const lk_array *like = &plan->setup.like;
    for (int i = 0; i < LK_STEREO_ARRAYS; i++) {
        const lk_type type = i == LK_STEREO_DISPARITY ? LK_F32 : like->type;
        LK_TRY(lk_image_check(arrays[i], roles[i], type, like->shape[0], like->shape[1]));
        LK_TRY(lk_plan_check_memory(&plan->plan, arrays[i], roles[i]));
    }
    const lk_array *disparity = arrays[LK_STEREO_DISPARITY];
    if (like->shape[0] > 1 &&
        llabs(lk_array_stride(disparity, 0)) < like->shape[1] * (int64_t)sizeof(float))
        return LK_FAIL(LK_ERROR_ARGUMENT, "the rows of the disparity map overlap each other");
    for (int i = LK_STEREO_LEFT; i <= LK_STEREO_RIGHT; i++)
        if (lk_arrays_overlap(disparity, arrays[i]))
            return LK_FAIL(LK_ERROR_ARGUMENT, "the disparity map overlaps %s", roles[i]);
    return LK_OK;
}

lk_status lk_stereo_run_maps(lk_stereo_plan *plan, const lk_array *left, const lk_array *right,
                             const lk_array *disparity, const lk_stereo_maps *, const lk_run *run) {
    return lk_stereo_run(plan, left, right, disparity, run);
}

lk_status lk_stereo_run(lk_stereo_plan *plan, const lk_array *left, const lk_array *right,
                        const lk_array *disparity, const lk_run *run) {
    if (!plan)
        return LK_FAIL(LK_ERROR_ARGUMENT, "the stereo plan is missing");
    const lk_array *const arrays[LK_STEREO_ARRAYS] = {left, right, disparity};
    LK_TRY(check_arrays(plan, arrays));
    return lk_plan_run(&plan->plan, (const void *)arrays, run);
}
