/* Stereo plans: choosing a device and its body, and checking each run's arrays. */
#include "stereo/body.h"

#include "core/array.h"

#include <stdlib.h>

struct lk_stereo_plan {
    lk_stereo_setup setup;
    lk_plan plan;
};

/* Fitted to the figures in docs/performance.md, but for SGM on a GPU, which is counted from its
 * instructions and bytes. */
static lk_work estimate_work(const lk_stereo_setup *setup) {
    const stereo_settings *settings = &setup->settings;
    const int64_t pixels = (int64_t)settings->width * settings->height;
    const double cells = (double)pixels * settings->disparities;
    const double paths = settings->paths;
    const double sums = paths ? 0 : setup->size == LK_STEREO_WIDE ? 2 : 1;
    const double plain = paths ? 3e-9 * paths : 0.8e-9 * settings->window * settings->window;
    const int bytes = 2 * settings->pixel_bytes + settings->mask +
                      (1 + settings->confidence) * (int)sizeof(float);
    return (lk_work){
        .core_seconds = (0.08e-9 * sums + 0.1e-9 * paths) * cells + 9e-9 * (double)pixels,
        .plain_seconds = plain * cells,
        .gpu_seconds = (0.5e-12 * sums + 0.6e-12 * paths) * cells + 40e-12 * (double)pixels + 30e-6,
        .bytes = pixels * bytes};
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

static const char *const roles[] = {"the left image", "the right image", "the disparity map",
                                    "the mask", "the confidence map"};

static lk_status check_output(const lk_array *const *arrays, int output) {
    const lk_array *map = arrays[output];
    if (!map)
        return LK_OK;
    if (map->shape[0] > 1 &&
        llabs(lk_array_stride(map, 0)) < map->shape[1] * (int64_t)sizeof(float))
        return LK_FAIL(LK_ERROR_ARGUMENT, "the rows of %s overlap each other", roles[output]);
    for (int i = 0; i < LK_STEREO_ARRAYS; i++)
        if (i != output && arrays[i] && lk_arrays_overlap(map, arrays[i]))
            return LK_FAIL(LK_ERROR_ARGUMENT, "%s overlaps %s", roles[output], roles[i]);
    return LK_OK;
}

static lk_status check_arrays(const lk_stereo_plan *plan, const lk_array *const *arrays) {
    for (int i = 0; i < LK_STEREO_ARRAYS; i++) {
        const lk_array like = lk_stereo_array_like(&plan->setup, i);
        if (like.rank) {
            LK_TRY(lk_image_check(arrays[i], roles[i], like.type, like.shape[0], like.shape[1]));
            LK_TRY(lk_plan_check_memory(&plan->plan, arrays[i], roles[i]));
        } else if (arrays[i]) {
            return LK_FAIL(LK_ERROR_ARGUMENT, "%s is given, but the plan's options have none",
                           roles[i]);
        }
    }
    LK_TRY(check_output(arrays, LK_STEREO_DISPARITY));
    return check_output(arrays, LK_STEREO_CONFIDENCE);
}

lk_status lk_stereo_run_maps(lk_stereo_plan *plan, const lk_array *left, const lk_array *right,
                             const lk_array *disparity, const lk_stereo_maps *maps,
                             const lk_run *run) {
    if (!plan)
        return LK_FAIL(LK_ERROR_ARGUMENT, "the stereo plan is missing");
    const lk_stereo_maps more = maps ? *maps : (lk_stereo_maps){0};
    const lk_array *const arrays[LK_STEREO_ARRAYS] = {left, right, disparity, more.mask,
                                                      more.confidence};
    LK_TRY(check_arrays(plan, arrays));
    return lk_plan_run(&plan->plan, (const void *)arrays, run);
}

lk_status lk_stereo_run(lk_stereo_plan *plan, const lk_array *left, const lk_array *right,
                        const lk_array *disparity, const lk_run *run) {
    return lk_stereo_run_maps(plan, left, right, disparity, NULL, run);
}
