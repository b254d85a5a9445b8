/* The array descriptor and its checks. */
#include "core/array.h"
#include "support.h"

static uint16_t canvas[8][10];

static lk_array view(int row, int column, int rows, int columns, int row_step) {
    lk_array image = lk_array_image(&canvas[row][column], LK_U16, rows, columns);
    image.strides[0] = row_step * (int64_t)sizeof canvas[0];
    image.strides[1] = sizeof canvas[0][0];
    return image;
}

static void addresses_dense_and_strided_arrays(void **) {
    const lk_array cube = {.type = LK_F32, .rank = 3, .shape = {2, 3, 5}};
    assert_int_equal(lk_array_bytes(&cube), 120);
    assert_int_equal(lk_array_stride(&cube, 0), 60);
    assert_int_equal(lk_array_stride(&cube, 1), 20);
    assert_int_equal(lk_array_stride(&cube, 2), 4);
    lk_array flipped = view(7, 1, 4, 3, -2);
    flipped.offset = 4;
    assert_ptr_equal(lk_array_row(&flipped, 3), &canvas[1][3]);
    assert_ok(lk_image_check(&flipped, "it", LK_U16, 4, 3));
    assert_string_equal(lk_type_name(LK_U16), "uint16");
    assert_int_equal(lk_type_size(0), 0);
}

static void names_what_is_wrong(void **) {
    const struct {
        lk_array array;
        const char *words;
    } cases[] = {
        {{canvas, 0, 2, .shape = {2, 2}}, "no valid element type"},
        {{canvas, LK_U8, 5, .shape = {2, 2}}, "rank 5"},
        {{canvas, LK_U8, 2, .shape = {2, 0}}, "axis 1 has length 0"},
        {{canvas, LK_U16, 2, .shape = {INT64_MAX / 2, 2}}, "too large"},
        {{NULL, LK_U16, 2, .shape = {2, 2}}, "no data"},
        {{canvas, LK_U16, 2, {2, 2}, .strides = {20, 4}}, "adjacent"},
        {{canvas, LK_U16, 2, {2, 2}, .strides = {21, 2}}, "not aligned"},
        {{canvas, LK_U16, 2, {2, 2}, .offset = 1}, "not aligned"},
        {{canvas, LK_U16, 1, .shape = {2}}, "rank 1, not 2"},
        {{canvas, LK_U16, 2, .shape = {2, 3}}, "is 3x2 but must be 2x2"},
        {{canvas, LK_U8, 2, .shape = {2, 2}}, "is uint8 but must be uint16"},
    };
    for (int i = 0; i < LK_COUNT(cases); i++)
        assert_fails(lk_image_check(&cases[i].array, "it", LK_U16, 2, 2), LK_ERROR_ARGUMENT,
                     cases[i].words);
    assert_fails(lk_array_check(NULL, "the image"), LK_ERROR_ARGUMENT, "the image is missing");
}

static void paint(const lk_array *image, uint16_t bit) {
    for (int y = 0; y < image->shape[0]; y++)
        for (int x = 0; x < image->shape[1]; x++)
            ((uint16_t *)lk_array_row(image, y))[x] |= bit;
}

static void overlap_agrees_with_painting(void **) {
    const lk_array views[] = {view(0, 0, 8, 5, 1),   view(0, 5, 8, 5, 1), view(0, 0, 4, 10, 2),
                              view(7, 0, 4, 10, -2), view(3, 4, 1, 2, 1), view(7, 9, 8, 1, -1),
                              view(2, 0, 3, 4, 0)};
    for (int a = 0; a < LK_COUNT(views); a++) {
        for (int b = 0; b < LK_COUNT(views); b++) {
            memset(canvas, 0, sizeof canvas);
            paint(&views[a], 1);
            paint(&views[b], 2);
            assert_int_equal(lk_arrays_overlap(&views[a], &views[b]),
                             memchr(canvas, 3, sizeof canvas) != NULL);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(addresses_dense_and_strided_arrays),
        cmocka_unit_test(names_what_is_wrong),
        cmocka_unit_test(overlap_agrees_with_painting),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
