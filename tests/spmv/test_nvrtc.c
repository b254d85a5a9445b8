/* The sparse product's kernels compile with NVRTC, in each type and form. */
#include "spmv/gpu/shape.h"
#include "tests/runtime/compiles.h"

enum {
    SLICES = 12000 /* of the greatest width, they fill any of these GPUs */
};

static uint codes_of(int offset_bytes, int run, int values) {
    return (uint)(126 << SPMV_WIDTH_AT | offset_bytes / 2 << SPMV_OFFSETS_AT | run << SPMV_RUN_AT |
                  values << SPMV_VALUES_AT);
}

static void each_form_compiles(void **) {
    static const lk_type types[] = {LK_F32, LK_F64, LK_C64, LK_C128};
    static spmv_slice all[SLICES];
    for (int i = 0; i < LK_COUNT(gpus); i++)
        for (int k = 0; k < LK_COUNT(types); k++) {
            /* A stencil, blocks, a small matrix and a scattered one take turns among the types. */
            const int kind = (k + 3 * i) % 4;
            for (int at = 0; at < SLICES; at++)
                all[at].codes = kind == 0   ? codes_of(0, 1, at % 2 * SPMV_VALUES_FULL)
                                : kind == 1 ? codes_of(2, 2 + at % 2, SPMV_VALUES_FULL)
                                            : codes_of(2 + at % 2 * 2, 1, at % 2 * SPMV_VALUES_FEW);
            const lk_spmv_slices slices = {kind == 2 ? 10 : SLICES, .slices = all};
            const lk_spmv_shape shape =
                lk_spmv_shape_choose(&slices, types[k], &gpus[i].limits, true);
            assert_int_equal(shape.form_count, kind == 2 ? 0 : 2);
            assert_int_equal(shape.stacks, kind == 0);
            assert_in_range(shape.bundles * SPMV_LANES, kind == 3 ? 512 : 32, 1024);
            lk_spmv_defines defines;
            const lk_gpu_source tuned = lk_spmv_source(types[k], &shape, &defines);
            assert_compiles(&tuned, gpus[i].sm);
            const lk_gpu_source rows = lk_spmv_source(types[k], NULL, &defines);
            assert_compiles(&rows, gpus[i].sm);
        }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_form_compiles)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
