/* Making a plan's body on the device that suits it, and running it. */
#include "device/plan.h"

#include "core/base.h"

void lk_plan_destroy(lk_plan *plan) {
    if (plan->state)
        plan->body->destroy(plan->state);
    plan->state = NULL;
}

lk_status lk_plan_create(lk_plan *plan, const lk_device *device, const lk_array *like, lk_work work,
                         const lk_body *(*choose_body)(const lk_device *), const void *setup) {
    LK_TRY(lk_device_choose(device, like, &work, &plan->device));
    lk_status status;
    do {
        plan->body = choose_body(&plan->device);
        status = plan->body->create(setup, &plan->device, &plan->state);
        if (status != LK_OK)
            lk_plan_destroy(plan);
    } while (status != LK_OK && lk_device_retreat(device, like, &plan->device));
    return status;
}

lk_status lk_plan_check_memory(const lk_plan *plan, const lk_array *array, const char *role) {
    if (plan->device.kind != LK_DEVICE_GPU && array->memory != LK_MEMORY_HOST)
        return LK_FAIL(LK_ERROR_ARGUMENT, "%s is on a GPU, but the plan is for the host", role);
    return LK_OK;
}

lk_status lk_plan_run(lk_plan *plan, const void *arrays, const lk_run *run) {
    static const lk_run defaults = {0};
    run = run ? run : &defaults;
    lk_device_count_run(&plan->device);
    const bool time_here = run->timing && plan->device.kind != LK_DEVICE_GPU;
    const double start = time_here ? lk_seconds() : 0;
    LK_TRY(plan->body->run(plan->state, arrays, run));
    if (time_here)
        *run->timing = (lk_timing){.compute = lk_seconds() - start};
    return LK_OK;
}
