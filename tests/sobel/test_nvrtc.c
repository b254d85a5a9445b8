/* The Sobel kernels compile with NVRTC for each type, size and form. */
#include "sobel/gpu/shape.h"
#include "tests/runtime/compiles.h"

static void each_form_compiles(void **) {
    static const struct {
        lk_type type;
        int channels;
        lk_variant variant;
        lk_sobel_options options;
    } jobs[] = {
        {LK_U8, 1, LK_VARIANT_BASIC, {0}},
        {LK_U8, 1, LK_VARIANT_TUNED, {0}},
        {LK_U8, 1, LK_VARIANT_TUNED, {.outputs = 1 << LK_SOBEL_DX, .border = LK_SOBEL_ZERO}},
        {LK_U8, 3, LK_VARIANT_TUNED, {.size = 5, .saturate = true, .norm = LK_SOBEL_L1}},
        {LK_U16, 1, LK_VARIANT_TUNED, {.size = 7}},
        {LK_F32, 1, LK_VARIANT_TUNED, {.outputs = (1 << LK_SOBEL_OUTPUTS) - 1, .scharr = true}},
    };
    for (int j = 0; j < LK_COUNT(jobs); j++)
        for (int i = 0; i < LK_COUNT(gpus); i++) {
            const lk_array like = {
                .type = jobs[j].type, .rank = 3, .shape = {4320, 7680, jobs[j].channels}};
            lk_sobel_setup setup;
            assert_ok(lk_sobel_setup_create(&like, &jobs[j].options, &setup));
            const lk_sobel_shape shape =
                lk_sobel_shape_choose(&setup.settings, jobs[j].variant, &gpus[i].limits);
            assert_int_equal(shape.tuned, jobs[j].variant == LK_VARIANT_TUNED);
            const lk_gpu_source source = lk_sobel_source(&shape);
            assert_compiles(&source, gpus[i].sm);
        }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_form_compiles)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
