/* Sobel plans: choosing a device and its body, and running it. */
#include "sobel/body.h"

#include "device/plan.h"

#include <stdlib.h>

struct lk_sobel_plan {
    lk_sobel_setup setup;
    lk_plan plan;
};

/* Fitted to the figures in docs/performance.md. A tuned core filters bytes faster than it could
 * stage them for a GPU. */
static lk_work estimate_work(const lk_sobel_setup *setup) {
    const sobel_settings *s = &setup->settings;
    const double pixels = (double)setup->frames * s->height * s->width;
    const double bytes = pixels * (s->bytes + lk_sobel_pixel_bytes(s));
    return (lk_work){.core_seconds = 0.02e-9 * bytes,
                     .plain_seconds = 4e-9 * pixels * setup->options.size * setup->options.size,
                     .gpu_seconds = 0.4e-12 * bytes,
                     .bytes = (int64_t)(bytes < 0x1p62 ? bytes : 0x1p62)};
}

static const lk_body *choose_body(const lk_device *device) {
    return device->kind == LK_DEVICE_GPU ? &lk_sobel_gpu_body : &lk_sobel_host_body;
}

lk_status lk_sobel_plan_create(const lk_device *device, const lk_array *like,
                               const lk_sobel_options *options, lk_sobel_plan **plan) {
    if (plan)
        *plan = NULL;
    if (!device || !plan)
        return LK_FAIL(LK_ERROR_ARGUMENT, "a Sobel plan needs a device and a place to go");
    lk_sobel_plan *made = lk_allocate_zeroed(sizeof *made);
    lk_status status = made ? lk_sobel_setup_create(like, options, &made->setup) : LK_ERROR_MEMORY;
    if (status == LK_OK)
        status = lk_plan_create(&made->plan, device, like, estimate_work(&made->setup), choose_body,
                                &made->setup);
    if (status == LK_OK)
        *plan = made;
    else
        free(made);
    return status;
}

void lk_sobel_plan_destroy(lk_sobel_plan *plan) {
    if (plan)
        lk_plan_destroy(&plan->plan);
    free(plan);
}

const lk_device *lk_sobel_plan_device(const lk_sobel_plan *plan) {
    return &plan->plan.device;
}

const lk_sobel_options *lk_sobel_plan_options(const lk_sobel_plan *plan) {
    return &plan->setup.options;
}

lk_array lk_sobel_plan_result(const lk_sobel_plan *plan, lk_sobel_output output) {
    return lk_sobel_result(&plan->setup, (int)output);
}

lk_status lk_sobel_run(lk_sobel_plan *plan, const lk_array *image, const lk_array *results,
                       const lk_run *run) {
    if (!plan)
        return LK_FAIL(LK_ERROR_ARGUMENT, "the Sobel plan is missing");
    lk_sobel_arrays arrays;
    LK_TRY(lk_sobel_arrays_bind(&plan->setup, image, results, &arrays));
    for (int i = 0; i < LK_SOBEL_ARRAYS; i++)
        LK_TRY(lk_plan_check_memory(&plan->plan, &arrays.spans[i], lk_sobel_roles[i]));
    return lk_plan_run(&plan->plan, &arrays, run);
}
