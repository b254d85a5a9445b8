/* Runs with no Python between them. */
#include "core/status.h"
#include "lockstep.h"

/* `run` comes from the copy of the library that made the plan. */
LK_API lk_status lk_stereo_repeat(typeof(lk_stereo_run) *run, lk_stereo_plan *plan,
                                  const lk_array *arrays, int count);

lk_status lk_stereo_repeat(typeof(lk_stereo_run) *run, lk_stereo_plan *plan, const lk_array *arrays,
                           int count) {
    for (int i = 0; i < count; i++)
        LK_TRY(run(plan, &arrays[0], &arrays[1], &arrays[2], NULL));
    return LK_OK;
}

/* `arrays` has `sets` of `each`, the image and then the results, which are used in turn. */
LK_API lk_status lk_sobel_repeat(typeof(lk_sobel_run) *run, lk_sobel_plan *plan,
                                 const lk_array *arrays, int each, int sets, int count);

lk_status lk_sobel_repeat(typeof(lk_sobel_run) *run, lk_sobel_plan *plan, const lk_array *arrays,
                          int each, int sets, int count) {
    for (int i = 0; i < count; i++) {
        const lk_array *set = &arrays[(ptrdiff_t)(i % sets) * each];
        LK_TRY(run(plan, set, set + 1, NULL));
    }
    return LK_OK;
}
