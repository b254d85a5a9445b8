/* Reading PNM and PFM files written by hand. */
#include "support.h"

#include <math.h>

static void each_kind_reads_unscaled(void **) {
    SAVE("P1\n3 2\n101\n0 1\n1");
    ASSERT_PIXELS(LK_U8, 2, 3, 0, 255, 0, 255, 0, 0);
    SAVE("P2 3 1 15 0 7 015");
    ASSERT_PIXELS(LK_U8, 1, 3, 0, 7, 15);
    SAVE("P2 2 1 256 1 256\n");
    ASSERT_PIXELS(LK_U16, 1, 2, 1, 256);
    SAVE("P3 4 1 255 255 0 0 0 255 0 0 0 255 255 255 255");
    ASSERT_PIXELS(LK_U8, 1, 4, 76, 150, 29, 255);
    SAVE("P4 9 2\n\x40\xff\xfe\x7f");
    ASSERT_PIXELS(LK_U8, 2, 9, 255, 0, 255, 255, 255, 255, 255, 255, 0, 0, 0, 0, 0, 0, 0, 0, 255,
                  255);
    SAVE("P5 2 1 100\n\x01\x64");
    ASSERT_PIXELS(LK_U8, 1, 2, 1, 100);
    SAVE("P5 2 1 4095\n\x01\x02\x0f\xff");
    ASSERT_PIXELS(LK_U16, 1, 2, 258, 4095);
    SAVE("P6 1 2 255\n\xff\0\0\x0a\x14\x1e");
    ASSERT_PIXELS(LK_U8, 2, 1, 76, 18);
    SAVE("P6 2 1 65535\n\xff\xff\xff\xff\xff\xff\0\0\xff\xff\0\0");
    ASSERT_PIXELS(LK_U16, 1, 2, 65535, 38469);
}

static void untidy_headers_read_the_same(void **) {
    /* The pixels are a line feed, a space and a #, so a header that runs on would swallow them. */
    static const char *const files[] = {
        "P5\n3 1\n255\n\n #",
        "P5 3 1 255 \n #",
        "P5\r3 1\r255\r\n #",
        "P5\r\n3 1\r\n255\r\n\n #",
        "P5 3 1 255\r\n\n #",
        "P5\n3 1\n255 \t\n\n #",
        "P5\n3 1\n255\n\n #\n",
        "P5# one\n\n3#two\r\n\t1 # 3 4\n255# five\n\n #",
        "\xef\xbb\xbfP2\r\n3 1\r\n255\r\n10 # six\r\n 32\t35\r\n\r\n",
    };
    for (int i = 0; i < LK_COUNT(files); i++) {
        save(INPUT, files[i], strlen(files[i]));
        ASSERT_PIXELS(LK_U8, 1, 3, '\n', ' ', '#');
    }
}

static void pfm_runs_upwards_and_heeds_only_the_sign(void **) {
    SAVE("Pf\n1 3\n-0.003922\n\0\0\xc0\x3f\0\0\x80\x7f\0\0\xc0\x7f");
    ASSERT_PIXELS(LK_F32, 3, 1, NAN, INFINITY, 1.5);
    SAVE("Pf\r\n2 1\r\n2.5e-1\r\n\x3f\xc0\0\0\xff\x80\0\0");
    ASSERT_PIXELS(LK_F32, 1, 2, 1.5, -INFINITY);
    SAVE(
        "PF\n2 1\n1\n\x47\x80\0\0\0\0\0\0\0\0\0\0\x3d\xcc\xcc\xcd\x3d\xcc\xcc\xcd\x3d\xcc\xcc\xcd");
    ASSERT_PIXELS(LK_F32, 1, 2, 19595, 0.1F);
}

static void faults_are_named_with_their_line(void **) {
    static const char *const cases[][2] = {
        {"P55 1 1 1 1", "input:1: \"P55\" is no signature"},
        {"P2\n# note\n-3 2",
         "input:3: the width must be a whole number from 1 to 1048576, not \"-3\""},
        {"P2\r\n3\r\n0", "input:3: the height must be a whole number from 1 to 1048576, not \"0\""},
        {"P5 99999999999999999999 1", "input:1: the width must be"},
        {"P5\r1 1\r65536", "input:3: the maximum value must be a whole number from 1 to 65535"},
        {"P2 2 1 9\n1\n10", "input:3: a sample must be a whole number from 0 to 9, not \"10\""},
        {"P2 2 1 9\n1 2.5", "input:2: a sample must be a whole number from 0 to 9, not \"2.5\""},
        {"P1 2 1\n12", "input:2: a sample must be a whole number from 0 to 1, not \"2\""},
        {"P2 3 1 9\n1   2", "input:2: the file is cut short: a sample is missing"},
        {"P2 1 1 9\n1\n2", "input:3: more samples than 1x1 pixels take"},
        {"P5 1 1 9\nA", "input: the value 65 is outside 0 to 9"},
        {"P5 70000 70000 255\n", "input:1: 70000x70000 is past the limit"},
        {"P6 30000 30000 255\nabc",
         "input: the file is cut short: 30000x30000 pixels take at least "
         "2700000000 bytes, and it has 3"},
        {"P2 30000 30000 255\n1", "input:1: the file is cut short: 30000x30000"},
        {"P4 30000 30000\n1", "input: the file is cut short: 30000x30000"},
        {"Pf\n1 1\n-0.0e1\nabcd",
         "input:3: the scale must be a number other than 0, not \"-0.0e1\""},
        {"Pf\n1 1\nnan\nabcd", "input:3: the scale must be a number"},
    };
    for (int i = 0; i < LK_COUNT(cases); i++) {
        save(INPUT, cases[i][0], strlen(cases[i][0]));
        assert_refused(cases[i][1]);
    }
}

static void truncation_is_an_error(void **) {
    static const char *const files[] = {"P1\n2 2\n10\n01",          "P2\n2 1\n255\n10 2",
                                        "P3\n1 1\n9\n1 2 3",        "P4\n9 2\nabcd",
                                        "P5\r\n2 2\r\n255\r\nabcd", "P6\n1 1\n65535\nabcdef",
                                        "Pf\n2 1\n-1.0\nabcdefgh"};
    for (int i = 0; i < LK_COUNT(files); i++) {
        save(INPUT, files[i], strlen(files[i]));
        assert_truncations_refused(0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(each_kind_reads_unscaled), TEST(untidy_headers_read_the_same),
        TEST(pfm_runs_upwards_and_heeds_only_the_sign), TEST(faults_are_named_with_their_line),
        TEST(truncation_is_an_error)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
