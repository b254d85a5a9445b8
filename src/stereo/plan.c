/* Stereo plans: choosing a device and its body, and checking each run's arrays. */
#include "stereo/body.h"

#include "core/array.h"

#include <stdlib.h>

struct lk_stereo_plan {
    lk_stereo_setup setup;
    lk_device device;
    const lk_stereo_body *body;
    void *state;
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

static void destroy_body(lk_stereo_plan *plan) {
    if (plan->state)
        plan->body->destroy(plan->state);
    plan->state = NULL;
}

static lk_status create_body(lk_stereo_plan *plan) {
    if (plan->device.kind == LK_DEVICE_GPU)
        plan->body = &lk_stereo_gpu_body;
    else
        plan->body =
            lk_device_is_plain(&plan->device) ? &lk_stereo_basic_body : &lk_stereo_cpu_body;
    const lk_status status = plan->body->create(&plan->setup, &plan->device, &plan->state);
    if (status != LK_OK)
        destroy_body(plan);
    return status;
}

static lk_status fill_in(lk_stereo_plan *plan, const lk_device *device, const lk_array *like,
                         const lk_stereo_options *options) {
    LK_TRY(lk_stereo_setup_create(like, options, &plan->setup));
    const lk_work work = estimate_work(&plan->setup);
    LK_TRY(lk_device_choose(device, like, &work, &plan->device));
    const lk_status status = create_body(plan);
    return status != LK_OK && lk_device_retreat(device, like, &plan->device) ? create_body(plan)
                                                                             : status;
}

lk_status lk_stereo_plan_create(const lk_device *device, const lk_array *like,
                                const lk_stereo_options *options, lk_stereo_plan **plan) {
    if (plan)
        *plan = NULL;
    if (!device || !plan)
        return LK_FAIL(LK_ERROR_ARGUMENT, "a stereo plan needs a device and a place to go");
    lk_stereo_plan *made = lk_allocate_zeroed(sizeof *made);
    if (!made)
        return LK_ERROR_MEMORY;
    const lk_status status = fill_in(made, device, like, options);
    if (status == LK_OK)
        *plan = made;
    else
        free(made);
    return status;
}

void lk_stereo_plan_destroy(lk_stereo_plan *plan) {
    if (plan)
        destroy_body(plan);
    free(plan);
}

const lk_device *lk_stereo_plan_device(const lk_stereo_plan *plan) {
    return &plan->device;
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
        if (plan->device.kind != LK_DEVICE_GPU && arrays[i]->memory != LK_MEMORY_HOST)
            return LK_FAIL(LK_ERROR_ARGUMENT, "%s is on a GPU, but the plan is for the host",
                           roles[i]);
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

lk_status lk_stereo_run(lk_stereo_plan *plan, const lk_array *left, const lk_array *right,
                        const lk_array *disparity, const lk_run *run) {
    static const lk_run defaults = {0};
    if (!plan)
        return LK_FAIL(LK_ERROR_ARGUMENT, "the stereo plan is missing");
    const lk_array *const arrays[LK_STEREO_ARRAYS] = {left, right, disparity};
    LK_TRY(check_arrays(plan, arrays));
    run = run ? run : &defaults;
    lk_device_count_run(&plan->device);

    const bool time_here = run->timing && plan->device.kind != LK_DEVICE_GPU;
    const double start = time_here ? lk_seconds() : 0;
    LK_TRY(plan->body->run(plan->state, arrays, run));
    if (time_here)
        *run->timing = (lk_timing){.compute = lk_seconds() - start};
    return LK_OK;
}
