/* What the signal family's tests share. */
#include "samples.h"

lk_device *open_host(int index, int threads) {
    const lk_device_options options = {index < 2 ? "cpu" : "reference",
                                       index ? LK_VARIANT_BASIC : LK_VARIANT_TUNED,
                                       .threads = threads};
    lk_device *device = NULL;
    assert_ok(lk_device_open(&options, &device));
    return device;
}

lk_array random_bytes(int64_t count) {
    const lk_array image = random_image(1, count, count, 1);
    return bytes_of(&image, 0, count);
}

lk_array bytes_of(const lk_array *array, int64_t first, int64_t count) {
    return (lk_array){array->data,
                      LK_U8,
                      .rank = 1,
                      .shape = {count},
                      .memory = array->memory,
                      .offset = array->offset + first};
}

lk_array allocate_like(lk_array like) {
    like.data = lk_allocate_zeroed(lk_array_bytes(&like));
    like.memory = LK_MEMORY_HOST;
    assert_non_null(like.data);
    return like;
}

lk_array run_once(const lk_device *device, const lk_signal_options *options, lk_array samples) {
    lk_signal_plan *plan = NULL;
    lk_array result;
    assert_ok(lk_signal_plan_create(device, &samples, options, &plan));
    assert_ok(lk_signal_plan_result(plan, samples.shape[0], &result));
    result = allocate_like(result);
    assert_ok(lk_signal_run(plan, &samples, &result, NULL));
    lk_signal_plan_destroy(plan);
    return result;
}

void assert_same_bits(const lk_array *found, const lk_array *expected) {
    assert_int_equal(lk_array_bytes(found), lk_array_bytes(expected));
    assert_true(memcmp(lk_array_row(found, 0), lk_array_row(expected, 0),
                       (size_t)lk_array_bytes(found)) == 0);
}

void assert_near(const lk_array *found, const lk_array *expected) {
    double error = 1;
    assert_ok(lk_signal_compare(found, expected, &error));
    if (!(error <= LK_SIGNAL_TOLERANCE))
        fail_msg("the relative error is %g", error);
}
