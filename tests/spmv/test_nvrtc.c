/* The sparse product's kernels compile with NVRTC, in each type and shape. */
#include "spmv/gpu/shape.h"
#include "tests/runtime/compiles.h"

static void each_form_compiles(void **state) {
    (void)state;
    static const lk_type types[] = {LK_F32, LK_F64, LK_C64, LK_C128};
    for (int i = 0; i < LK_COUNT(gpus); i++)
        for (int k = 0; k < LK_COUNT(types); k++) {
            lk_spmv_defines defines;
            const lk_gpu_source rows = lk_spmv_source(types[k], NULL, &defines);
            assert_compiles(&rows, gpus[i].sm);
            const lk_spmv_shape shape =
                lk_spmv_shape_choose(types[k], &gpus[i].limits, true, (i + k) % 2);
            assert_in_range(shape.bundles * SPMV_LANES, SPMV_LANES, gpus[i].limits.group_items);
            const lk_gpu_source slices = lk_spmv_source(types[k], &shape, &defines);
            assert_compiles(&slices, gpus[i].sm);
        }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_form_compiles)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
