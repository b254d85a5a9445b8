/* Runs with no Python between them, against which the package's overhead is measured. */
#include "core/status.h"
#include "lockstep/stereo.h"

/* `run` comes from the copy of the library that made the plan. */
LK_API lk_status lk_stereo_repeat(__typeof__(lk_stereo_run) *run, lk_stereo_plan *plan,
                                  const lk_array *arrays, int count);

lk_status lk_stereo_repeat(__typeof__(lk_stereo_run) *run, lk_stereo_plan *plan,
                           const lk_array *arrays, int count) {
    for (int i = 0; i < count; i++)
        LK_TRY(run(plan, &arrays[0], &arrays[1], &arrays[2], NULL));
    return LK_OK;
}
