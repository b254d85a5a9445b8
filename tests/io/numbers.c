/* Reading and printing numbers, against the C library's own. */
#include "support.h"

#include "io/decimal.h"
#include "io/number.h"

#include <float.h>
#include <math.h>

enum {
    TRIALS = 40000,
    TEXT_BYTES = 1200
};

static uint64_t random_bits(void) {
    static uint64_t state = 1;
    state ^= state << 13;
    state ^= state >> 7;
    return state ^= state << 17;
}

static double random_double(void) {
    double value;
    memcpy(&value, &(uint64_t){random_bits()}, sizeof value);
    return isfinite(value) ? value : 1;
}

static void assert_reads_as_strtod(const char *text) {
    double found = 0;
    const double expected = strtod(text, NULL);
    const char *end = lk_real_read(text, &found);
    if (isinf(expected) ? end != NULL
                        : !end || *end || found != expected || signbit(found) != signbit(expected))
        fail_msg("%s reads as %a, not %a", text, found, expected);
}

static void any_number_of_digits_is_rounded_correctly(void **) {
    char text[TEXT_BYTES] = "";
    for (int i = 0; i < TRIALS; i++) {
        snprintf(text, sizeof text, "%.*e", i % 30, random_double());
        assert_reads_as_strtod(text);
        snprintf(text, sizeof text, "%.*f", i % 25, ldexp((double)random_bits(), -(i % 90)));
        assert_reads_as_strtod(text);
    }
}

/* A long double holds the tie between two doubles. All its digits are followed by zeros. */
static void ties_and_their_neighbours_are_rounded_correctly(void **) {
    char text[TEXT_BYTES] = "";
    for (int i = 0; i < TRIALS / 10; i++) {
        const double value = i % 2 ? random_double() : ldexp((double)random_bits(), i % 9 - 14);
        const long double tie = ((long double)value + nextafter(value, 0)) / 2;
        for (int digits = 16; digits < 22; digits++) {
            snprintf(text, sizeof text, "%.*Le", digits, tie);
            assert_reads_as_strtod(text);
        }
        snprintf(text, sizeof text, "%.900Le", tie);
        assert_reads_as_strtod(text);
        strchr(text, 'e')[-1] = '1';
        assert_reads_as_strtod(text);
    }
}

static void the_ends_of_the_range_are_read(void **) {
    static const char texts[][48] = {"1.7976931348623158e308",      "1.7976931348623159e308",
                                     "2.4703282292062327e-324",     "2.4703282292062328e-324",
                                     "2.2250738585072011e-308",     "1e99999999999999999999",
                                     "-1e-99999999999999999999",    "0e999999999999",
                                     "-0.000000000000000000000000", "18446744073709551616"};
    for (int i = 0; i < LK_COUNT(texts); i++)
        assert_reads_as_strtod(texts[i]);
}

static void printed_numbers_read_back(void **) {
    char text[64];
    for (int i = 0; i < TRIALS; i++) {
        const double value = i % 2 ? random_double() : ldexp((double)random_bits(), -(i % 200));
        *lk_decimal_put_exact(text, value, false) = '\0';
        assert_true(strtod(text, NULL) == value);
        *lk_decimal_put_exact(text, (float)value, true) = '\0';
        assert_true(strtof(text, NULL) == (float)value);
    }
}

int main(void) {
    lk_tens_prepare();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_number_of_digits_is_rounded_correctly),
        cmocka_unit_test(ties_and_their_neighbours_are_rounded_correctly),
        cmocka_unit_test(the_ends_of_the_range_are_read),
        cmocka_unit_test(printed_numbers_read_back)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
