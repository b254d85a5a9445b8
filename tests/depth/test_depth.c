/* Depth and points: against doubles, and the same bits on every device and in every layout. */
#include "bench/guarded.h"
#include "bench/random.h"
#include "depth/depth.h"
#include "tests/runtime/compiles.h"
#include "tests/runtime/subjects.h"

#include <float.h>
#include <math.h>

static const lk_camera cameras[] = {
    {.focal = 999.421, .baseline = 0.193001},
    {721.5, 700.25, 0.54, -12.3, {609.56, 172.85}, true},
    {1e-3, 1e9, 1e-6, 1e-40, {1e-30, 0.99999994}, true},
    {1e9, 1e-3, 1e9, 32.778, {-1e9, 1e9}, true},
};

static float random_float(lk_random *random, int least_power, int most_power) {
    return ldexpf((float)lk_random_between(random, 1 << 23, (1 << 24) - 1),
                  lk_random_between(random, least_power, most_power) - 23);
}

static lk_array make_image(int64_t rows, int64_t columns) {
    lk_array image = lk_array_image(NULL, LK_F32, rows, columns);
    image.data = lk_allocate(rows * columns * (int64_t)sizeof(float));
    assert_non_null(image.data);
    return image;
}

/* Sixteenths of a pixel, floats of any size, and the edges of what is valid. */
static lk_array make_disparities(int rows, int columns) {
    static const float edges[] = {NAN,      -NAN,     INFINITY, -INFINITY, 0,       -0.0F, 12.3F,
                                  -32.778F, 0x1p-32F, 0x1p-33F, 0x1p32F,   0x1p33F, 1e-42F};
    lk_random random = {.seed = (uint32_t)columns};
    const lk_array image = make_image(rows, columns);
    float *values = image.data;
    for (int i = 0; i < rows * columns; i++)
        values[i] = i % 3 == 0   ? (float)lk_random_between(&random, -800, 4000) / 16
                    : i % 3 == 1 ? random_float(&random, -34, 34)
                                 : edges[i / 3 % LK_COUNT(edges)];
    return image;
}

/* `result` is an image with `channels` floats a pixel. */
static lk_status compute(const lk_device *device, const lk_camera *camera,
                         const lk_array *disparity, lk_array result, int channels) {
    if (channels == 1)
        return lk_depth_compute(device, camera, disparity, &result, NULL);
    const lk_array points = {result.data,
                             LK_F32,
                             3,
                             {result.shape[0], result.shape[1] / 3, 3},
                             {lk_array_stride(&result, 0), 12, 4},
                             result.memory,
                             result.offset};
    return lk_depth_compute_points(device, camera, disparity, &points, NULL);
}

static lk_array compute_plainly(const lk_camera *camera, const lk_array *disparity, int channels) {
    const lk_array result = make_image(disparity->shape[0], disparity->shape[1] * channels);
    assert_ok(compute(NULL, camera, disparity, result, channels));
    return result;
}

static void known_values(void **) {
    const float disparities[2][3] = {{6, -2, NAN}, {-3, 2, 14}};
    const float wanted[2][9] = {{-1, -0.25F, 2, NAN, NAN, NAN, NAN, NAN, NAN},
                                {NAN, NAN, NAN, -1.5F, 0, 4, -0.25F, 0, 1}};
    const lk_camera camera = {8, 8, 2, .doffs = 2, .principal = {4, 1}, .has_principal = true};
    const lk_array disparity = lk_array_image(disparities, LK_F32, 2, 3);
    const lk_array points = compute_plainly(&camera, &disparity, 3);
    assert_memory_equal(points.data, wanted, sizeof wanted);
    free(points.data);
}

static void assert_close(float found, double wanted) {
    if (isnan(wanted) ? !isnan(found) : !(fabs(found - wanted) <= 4 * FLT_EPSILON * fabs(wanted)))
        fail_msg("%.9g is not %.9g", found, wanted);
}

static void usual_cameras_agree_with_doubles(void **) {
    enum {
        ROWS = 31,
        COLUMNS = 78
    };
    const lk_array disparity = make_disparities(ROWS, COLUMNS);
    for (const lk_camera *c = cameras; c < cameras + 2; c++) {
        float *depths = compute_plainly(c, &disparity, 1).data;
        float (*points)[3] = compute_plainly(c, &disparity, 3).data;
        const double centre_x = c->has_principal ? (float)c->principal[0] : 38.5;
        const double centre_y = c->has_principal ? (float)c->principal[1] : 15;
        for (int i = 0; i < ROWS * COLUMNS; i++) {
            const int x = i % COLUMNS, y = i / COLUMNS;
            const double sum = ((float *)disparity.data)[i] + (float)c->doffs;
            const double z = sum >= 0x1p-32 && sum <= 0x1p32 ? c->focal * c->baseline / sum : NAN;
            assert_close(depths[i], z);
            assert_close(points[i][0], z * (x - centre_x) / c->focal);
            assert_close(points[i][1], z * (y - centre_y) / (c->focal_y ? c->focal_y : c->focal));
            assert_memory_equal(&points[i][2], &depths[i], sizeof(float));
        }
        free(depths);
        free(points);
    }
    free(disparity.data);
}

/* The devices at hand may all divide exactly, so wrong guesses are made here. */
static void an_inexact_quotient_is_corrected(void **) {
    lk_random random = {.seed = 1};
    for (int i = 0; i < 200000; i++) {
        const float a = i % 5 ? random_float(&random, -30, 60) : nextafterf(2, (float)(i % 3 + 1));
        const float b = i % 7 ? random_float(&random, -32, 32) : nextafterf(2, (float)(i % 4));
        assert_int_equal(lk_float_bits(depth_divide_exactly(a, b)), lk_float_bits(a / b));
        const uint below = lk_random_between(&random, DEPTH_ONE, 2 * DEPTH_ONE - 1);
        const uint above = lk_random_between(&random, (int)below, 2 * DEPTH_ONE - 1);
        const uint nearest = (uint)((float)above / (float)below * DEPTH_ONE);
        assert_int_equal(depth_correct(above, below, nearest + i % 119 - 59), nearest);
    }
}

static void check_layout(const subject *s, const lk_camera *camera, const lk_array *disparity,
                         int channels, lk_layout layout) {
    const lk_device *holder = lk_device_context(s->device) ? s->device : NULL;
    const lk_array wanted = compute_plainly(camera, disparity, channels);
    const lk_array blank = lk_array_image(NULL, LK_F32, wanted.shape[0], wanted.shape[1]);
    lk_guarded from, to;
    assert_ok(lk_guarded_create(disparity, layout, holder, &from));
    assert_ok(lk_guarded_create(&blank, (layout + channels) % LK_LAYOUT_COUNT, holder, &to));
    assert_ok(compute(s->device, camera, &from.image, to.image, channels));
    bool matched = true;
    assert_ok(lk_guarded_verify(&to, &wanted, &matched));
    if (!matched)
        fail_msg("%s, %s: %s", s->target.info.name, lk_layout_name(layout), lk_error_message());
    lk_guarded_destroy(&from);
    lk_guarded_destroy(&to);
    free(wanted.data);
}

static void every_device_gives_the_same_bits(void **) {
    static const int sizes[][2] = {{1, 1}, {131, 517}, {4099, 3}};
    for (int size = 0; size < LK_COUNT(sizes); size++) {
        const lk_array disparity = make_disparities(sizes[size][0], sizes[size][1]);
        EACH_SUBJECT (s)
            for (int i = 0; s->target.variant == LK_VARIANT_TUNED && i < 2 * LK_LAYOUT_COUNT; i++)
                check_layout(s, &cameras[i % LK_COUNT(cameras)], &disparity,
                             i < LK_LAYOUT_COUNT ? 1 : 3, i % LK_LAYOUT_COUNT);
        free(disparity.data);
    }
}

static void a_bad_camera_is_named(void **) {
    static const struct {
        lk_camera camera;
        const char *words;
    } cases[] = {
        {{.baseline = 1}, "focal must be from 0.001 to 1e+09 pixels, not 0"},
        {{.focal = 1}, "baseline must be"},
        {{.focal = 1, .baseline = -1}, "baseline must be"},
        {{.focal = 1, .focal_y = -1, .baseline = 1}, "focal_y must be"},
        {{.focal = 1, .baseline = 1, .doffs = NAN}, "doffs must be"},
        {{1, 1, 1, 0, {0, INFINITY}, true}, "principal must be"},
    };
    for (int i = 0; i < LK_COUNT(cases); i++)
        assert_fails(lk_depth_compute(NULL, &cases[i].camera, NULL, NULL, NULL), LK_ERROR_ARGUMENT,
                     cases[i].words);
    assert_fails(lk_camera_check(NULL), LK_ERROR_ARGUMENT, "the camera is missing");
}

static void a_bad_array_is_named(void **) {
    static float first[64], second[64];
    const lk_array good = lk_array_image(first, LK_F32, 2, 3);
    const struct {
        lk_array from, to;
        const char *words;
    } cases[] = {
        {{first, LK_U16, 2, .shape = {2, 3}}, good, "the disparity map is uint16"},
        {{first, LK_F32, 1, .shape = {6}}, good, "the disparity map has rank 1"},
        {{first, LK_F32, 2, .shape = {1, INT32_MAX}}, good, "over 2^30 pixels a side"},
        {good, {second, LK_F32, 2, .shape = {3, 2}}, "the depth map is 2x3 but must be 3x2"},
        {good, {NULL, LK_F32, 2, .shape = {2, 3}}, "has no data"},
        {good, good, "overlaps"},
        {good, {second, LK_F32, 2, {2, 3}, .memory = LK_MEMORY_CUDA}, "not in the same memory"},
        {{first, LK_F32, 2, {2, 3}, .memory = LK_MEMORY_CUDA},
         {second, LK_F32, 2, {2, 3}, .memory = LK_MEMORY_CUDA},
         "need the device"},
        {good, {second, LK_F32, 3, .shape = {2, 3, 4}}, "(rows, columns, 3)"},
        {good, {second, LK_F32, 3, {2, 3, 3}, .strides = {48, 16, 4}}, "with dense rows"},
        {good, {second, LK_F32, 3, .shape = {2, 2, 3}}, "the point map is 2x2"},
    };
    for (int i = 0; i < LK_COUNT(cases); i++) {
        auto call = cases[i].to.rank == 3 ? lk_depth_compute_points : lk_depth_compute;
        assert_fails(call(NULL, cameras, &cases[i].from, &cases[i].to, NULL), LK_ERROR_ARGUMENT,
                     cases[i].words);
    }
}

static void the_kernel_compiles_for_cuda(void **) {
    for (int i = 0; i < LK_COUNT(gpus); i++)
        assert_compiles(&lk_depth_source, gpus[i].sm);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(known_values),
        cmocka_unit_test(usual_cameras_agree_with_doubles),
        cmocka_unit_test(an_inexact_quotient_is_corrected),
        cmocka_unit_test(every_device_gives_the_same_bits),
        cmocka_unit_test(a_bad_camera_is_named),
        cmocka_unit_test(a_bad_array_is_named),
        cmocka_unit_test(the_kernel_compiles_for_cuda),
    };
    return run_with_subjects(tests, LK_COUNT(tests));
}
