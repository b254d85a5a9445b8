/* The names of formats and windows. */
#include "samples.h"

static void formats_have_many_spellings(void **) {
    static const struct {
        const char *given, *shortest;
        lk_signal_type type;
        int step;
    } cases[] = {
        {"cu8", "cu8", LK_SIGNAL_U8, 2},          {"I8", "s8", LK_SIGNAL_S8, 1},
        {"ru16_le", "u16", LK_SIGNAL_U16, 2},     {"ci16_le", "cs16", LK_SIGNAL_S16, 4},
        {"S16BE", "s16be", LK_SIGNAL_S16, 2},     {"cu32_be", "cu32be", LK_SIGNAL_U32, 8},
        {"s32le", "s32", LK_SIGNAL_S32, 4},       {"CF32", "cf32", LK_SIGNAL_F32, 8},
        {"cf64_be", "cf64be", LK_SIGNAL_F64, 16},
    };
    for (int i = 0; i < LK_COUNT(cases); i++) {
        lk_signal_format format = {.is_complex = true, .big_endian = true, .channels = 3};
        assert_ok(lk_signal_format_parse(cases[i].given, &format));
        assert_int_equal(format.type, cases[i].type);
        assert_int_equal(format.is_complex, cases[i].shortest[0] == 'c');
        assert_int_equal(format.big_endian, strstr(cases[i].shortest, "be") != NULL);
        assert_string_equal(lk_signal_format_name(&format), cases[i].shortest);
        assert_int_equal(lk_signal_format_step(&format), 3 * cases[i].step);
    }
}

static void windows_have_scipys_names_and_a_few_more(void **) {
    static const char *const cases[][2] = {
        {"Hanning", "hann"},
        {"none", "boxcar"},
        {"RECT", "boxcar"},
        {"rectangular", "boxcar"},
        {"blackman-harris", "blackmanharris"},
        {"flat_top", "flattop"},
    };
    lk_signal_window window = LK_SIGNAL_HANN;
    for (int i = 0; i < LK_COUNT(cases); i++) {
        assert_ok(lk_signal_window_parse(cases[i][0], &window));
        assert_string_equal(lk_signal_window_name(window), cases[i][1]);
    }
    for (lk_signal_window each = LK_SIGNAL_HANN; each <= LK_SIGNAL_TUKEY; each++) {
        assert_ok(lk_signal_window_parse(lk_signal_window_name(each), &window));
        assert_int_equal(window, each);
    }
}

static void other_names_are_refused(void **) {
    static const char *const names[] = {
        "",      "c",    "u",       "u12",  "f16", "ccu8",
        "crs16", "s16b", "s16lebe", "cu8 ", "han", "blackmanharrisblackmanharrisblackmanharris"};
    lk_signal_format format = {0};
    lk_signal_window window = LK_SIGNAL_HANN;
    for (int i = 0; i < LK_COUNT(names); i++) {
        assert_fails(lk_signal_format_parse(names[i], &format), LK_ERROR_ARGUMENT, "as in cu8");
        assert_fails(lk_signal_window_parse(names[i], &window), LK_ERROR_ARGUMENT, "use hann");
    }
    assert_fails(lk_signal_format_parse(NULL, &format), LK_ERROR_ARGUMENT, "missing");
    assert_fails(lk_signal_window_parse(NULL, &window), LK_ERROR_ARGUMENT, "missing");
    assert_string_equal(lk_signal_format_name(&format), "unknown");
    assert_int_equal(lk_signal_format_step(&format), 0);
    assert_string_equal(lk_signal_window_name((lk_signal_window)99), "unknown");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(formats_have_many_spellings),
        cmocka_unit_test(windows_have_scipys_names_and_a_few_more),
        cmocka_unit_test(other_names_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
