/* Reading calibration files, tidy and untidy. */
#include "support.h"

#include <unistd.h>

static lk_status read_text(const char *text, lk_calibration *calibration) {
    save(INPUT, text, strlen(text));
    return lk_calibration_read(INPUT, calibration);
}

static void untidy_files_read_the_same(void **) {
    static const char *const files[] = {
        "cam0=[900 0 300; 0 900 200; 0 0 1]\ndoffs=3.5\nwidth=641\nheight=479\nndisp=70\nvmin=2\n",
        "\xef\xbb\xbfwidth=641\r\nheight=479\r\n\r\nndisp=70",
        "width=641\rheight=479\rndisp=70\r",
        " WIDTH = 641 \n\tHeight:\t479\nNDisp 70\n",
        "Width and height of rig 2\n# ndisp=5\nwidth=641 # px\nheight=479;\nndisp=70.0\n",
        "ndisp=70\nndisp_old=9\nlens=wide\nwidth=641\nheight=479\nndisp=70\n",
    };
    for (int i = 0; i < LK_COUNT(files); i++) {
        lk_calibration found;
        assert_int_equal(read_text(files[i], &found), LK_OK);
        assert_true(found.width == 641 && found.height == 479 && found.disparities == 70);
    }
}

static void what_is_left_out_is_zero(void **) {
    lk_calibration found = {.width = 1, .height = 2, .disparities = 3};
    assert_int_equal(read_text("baseline=160\n", &found), LK_OK);
    assert_memory_equal(&found, &(lk_calibration){0}, sizeof found);
}

static void faults_are_named_with_their_line(void **) {
    static const char *const cases[][2] = {
        {"\r\n\r\nndisp=many",
         "input:3: ndisp must be a whole number from 1 to 1048576, not \"many\""},
        {"width=64.5", "input:1: width must be"},
        {"width=1.000", "input:1: width must be"},
        {"width=1,920", "input:1: width must be"},
        {"width=6 4", "input:1: width must be"},
        {"height=0", "input:1: height must be"},
        {"height=-4", "input:1: height must be"},
        {"height=99999999999999999999", "input:1: height must be"},
        {"width=5\nndisp=\n7", "input:2: ndisp must be"},
        {"ndisp=64\nndisp=70", "input:2: ndisp is 70 here but 64 on an earlier line"},
        {"P0: 700 0 600\nP1: 700 0 600\n", "input: not a Middlebury calibration file"},
        {"", "input: the file is empty"},
    };
    lk_calibration found;
    for (int i = 0; i < LK_COUNT(cases); i++)
        assert_failure(read_text(cases[i][0], &found), LK_ERROR_FILE, cases[i][1]);
    SAVE("ndisp=6\0");
    assert_failure(lk_calibration_read(INPUT, &found), LK_ERROR_FILE,
                   "input: not a calibration file: it is not ASCII or UTF-8 text");
    assert_int_equal(truncate(INPUT, (1 << 20) + 1), 0);
    assert_failure(lk_calibration_read(INPUT, &found), LK_ERROR_FILE,
                   "input: not a calibration file: it is past the limit of 1 MiB");
    assert_failure(lk_calibration_read("/dev/zero", &found), LK_ERROR_FILE,
                   "/dev/zero: the stream is longer than the limit of 1 MiB");
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(untidy_files_read_the_same),
                                       TEST(what_is_left_out_is_zero),
                                       TEST(faults_are_named_with_their_line)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
