/* A pattern of over 2^31 entries. It takes 9 GB and a plan's memory, so it runs only on the device
 * that $LOCKSTEP_TEST_HUGE names. */
#include "products.h"

enum {
    LENGTH = 100,
    ROWS = (1U << 31) / LENGTH + 50000,
    COLUMNS = 60000,
    PERIOD = 1009 /* rows repeat after so many, which is a prime */
};

static int32_t column_at(int64_t row, int entry) {
    return entry * (COLUMNS / LENGTH) +
           (int32_t)(lk_random_at(1, row % PERIOD, entry) % (COLUMNS / LENGTH));
}

static void check_rows(const lk_array *y) {
    float sums[PERIOD] = {0};
    for (int i = 0; i < PERIOD * LENGTH; i++)
        sums[i / LENGTH] += (float)column_at(i / LENGTH, i % LENGTH);
    for (int row = 0; row < ROWS; row++)
        if (((float *)y->data)[row] != sums[row % PERIOD])
            fail_msg("row %d is %g, not %g", row, ((float *)y->data)[row], sums[row % PERIOD]);
    memset(y->data, 0, (size_t)lk_array_bytes(y));
}

static void entries_past_31_bits_are_reached(void **) {
    const lk_device_options options = {.name = getenv("LOCKSTEP_TEST_HUGE")};
    if (!options.name)
        skip();
    const int64_t entries = (int64_t)ROWS * LENGTH;
    lk_sparse matrix = {.rows = ROWS, .columns = COLUMNS};
    lk_array x, y;
    assert_ok(lk_vector_create(LK_S64, ROWS + 1, &matrix.row_indices));
    assert_ok(lk_vector_create(LK_S32, entries, &matrix.column_indices));
    assert_ok(lk_vector_create(LK_F32, COLUMNS, &x));
    assert_ok(lk_vector_create(LK_F32, ROWS, &y));
    for (int64_t row = 0; row <= ROWS; row++)
        ((int64_t *)matrix.row_indices.data)[row] = row * LENGTH;
    int32_t *columns = matrix.column_indices.data;
    for (int64_t at = 0; at < entries; at++)
        columns[at] = at < PERIOD * LENGTH ? column_at(at / LENGTH, (int)(at % LENGTH))
                                           : columns[at - PERIOD * LENGTH];
    for (int column = 0; column < COLUMNS; column++)
        lk_vector_set(&x, column, column);

    lk_device *device = NULL;
    lk_spmv_plan *plan = NULL;
    lk_spmv_description description;
    assert_ok(lk_device_open(&options, &device));
    assert_ok(lk_spmv(device, &matrix, &x, &y, NULL, NULL, NULL, NULL));
    check_rows(&y);
    assert_ok(lk_spmv_plan_create(device, &matrix, &x, NULL, &plan));
    lk_spmv_plan_describe(plan, &description);
    assert_int_equal(description.entries, entries);
    assert_ok(lk_spmv_run(plan, &x, &y, NULL, NULL));
    check_rows(&y);
    lk_spmv_plan_destroy(plan);
    lk_device_close(device);
    lk_suite_destroy(&matrix);
    free(x.data);
    free(y.data);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(entries_past_31_bits_are_reached)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
