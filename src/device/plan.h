/* What every family's plan has: a chosen device, and the body that runs there. */
#ifndef LK_DEVICE_PLAN_H
#define LK_DEVICE_PLAN_H

#include "device/device.h"

/* `setup` and `arrays` are the family's own, and have been checked. `create` may leave a part-built
 * `*state` when it fails, which `destroy` takes too. `run` gets a `run` that is not null. */
typedef struct lk_body {
    lk_status (*create)(const void *setup, const lk_device *device, void **state);
    lk_status (*run)(void *state, const void *arrays, const lk_run *run);
    void (*destroy)(void *state);
} lk_body;

typedef struct lk_plan {
    lk_device device;
    const lk_body *body;
    void *state;
} lk_plan;

/* Fills in a zeroed plan for arrays like `like`. A failure leaves nothing to destroy. */
lk_status lk_plan_create(lk_plan *plan, const lk_device *device, const lk_array *like, lk_work work,
                         const lk_body *(*choose_body)(const lk_device *), const void *setup);
void lk_plan_destroy(lk_plan *plan);

/* Fails for an array on a GPU if the plan runs on the host. */
lk_status lk_plan_check_memory(const lk_plan *plan, const lk_array *array, const char *role);

/* `run` may be null. */
lk_status lk_plan_run(lk_plan *plan, const void *arrays, const lk_run *run);

#endif
