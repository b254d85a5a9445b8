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

static void assert_camera(const lk_calibration *found, lk_camera wanted) {
    const lk_camera *camera = &found->camera;
    assert_true(camera->focal == wanted.focal && camera->focal_y == wanted.focal_y);
    assert_true(camera->baseline == wanted.baseline && camera->doffs == wanted.doffs);
    assert_memory_equal(camera->principal, wanted.principal, sizeof wanted.principal);
    assert_int_equal(camera->has_principal, wanted.has_principal);
}

static void what_is_left_out_is_zero(void **) {
    lk_calibration found = {1, 2, 3, {.focal = 4}};
    assert_int_equal(read_text("baseline=160\n", &found), LK_OK);
    assert_true(found.width == 0 && found.height == 0 && found.disparities == 0);
    assert_camera(&found, (lk_camera){.baseline = 0.16});
}

#define CAM0 "cam0=[900 0 300; 0 910 200; 0 0 1]\n"
#define P2 "P2: 900 0 300 45 0 910 200 0.2 0 0 1 0.003\n"
#define P3 "P3: 900 0 303.5 -180 0 910 200 2 0 0 1 0.003\n"

static void one_rig_reads_the_same_in_every_form(void **) {
    static const char *const files[] = {
        CAM0 "doffs=3.5\nbaseline=250\n",
        CAM0 "cam1=[900 0 303.5; 0 910 200; 0 0 1]\nbaseline=250",
        CAM0 "cam1=[900 0 303.49; 0 910 200; 0 0 1]\ndoffs=3.5\nbaseline=250\n",
        "Baseline of rig 2\r\n CAM0 = [[9e2, 0, 300], [0, 910., 200], [0, 0, 1]] # left\r\n"
        "doffs: +3.50;\r\nbaseline\t2.5E+02\r\n",
        "P0: 700 0 1 0 0 700 1 0 0 0 1 0\n" P2 P3 "R0_rect: 1 0 0 0 1 0 0 0 1\nTr: 1 2\n\n",
        P3 P2 P2,
        "calib_time: 01-Jan-2020 10:00:00\nK_02: 1 0 2 0 1 3 0 0 1\nS_02: 9 9\n"
        "P_rect_02: 9.000000e+02 0.000000e+00 3.0e+02 4.5e+01 0 9.1e+02 2e+02 0 0 0 1.0e+00 0\n"
        "p_rect_03 9e2,0,303.5,-180,0,910,200,0,0,0,1,0\n",
    };
    for (int i = 0; i < LK_COUNT(files); i++) {
        lk_calibration found;
        assert_int_equal(read_text(files[i], &found), LK_OK);
        assert_camera(&found, (lk_camera){900, 910, 0.25, 3.5, {300, 200}, true});
        assert_int_equal(found.width, 0);
    }
}

static void cameras_are_chosen_by_number(void **) {
    lk_calibration found;
    SAVE("S_rect_00: 6.4e+02 4.8e+02\nP_rect_00: 800 0 310 0 0 800 240 0 0 0 1 0\n"
         "P_rect_01: 800 0 310 -400 0 800 240 0 0 0 1 0\nS_rect_02: 600 400\n" P2 P3);
    assert_int_equal(lk_calibration_read(INPUT, &found), LK_OK);
    assert_true(found.width == 600 && found.height == 400);
    assert_int_equal(lk_calibration_read_cameras(INPUT, 0, 1, &found), LK_OK);
    assert_true(found.width == 640 && found.height == 480);
    assert_camera(&found, (lk_camera){800, 800, 0.5, 0, {310, 240}, true});
    assert_failure(lk_calibration_read_cameras(INPUT, 1, 0, &found), LK_ERROR_FILE,
                   "input:2: the baseline is -0.5 m: camera 0 must be to the right of camera 1");
    assert_failure(lk_calibration_read_cameras(INPUT, 2, 7, &found), LK_ERROR_FILE,
                   "input: there is no projection matrix for camera 7, only for 0 1 2 3");
    assert_failure(lk_calibration_read_cameras(INPUT, 2, 10, &found), LK_ERROR_ARGUMENT,
                   "the cameras must be two of 0 to 9, not 2 and 10");
    SAVE(CAM0);
    assert_int_equal(lk_calibration_read_cameras(INPUT, 0, 1, &found), LK_OK);
    assert_failure(lk_calibration_read_cameras(INPUT, 2, 3, &found), LK_ERROR_FILE,
                   "input: the cameras of Middlebury's files are 0 and 1, not 2 and 3");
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
        {"P0: 700 0 600\n", "input:1: P0 must have 12 numbers on its line, not 3"},
        {"\nbaseline=193,5", "input:2: baseline must have 1 number on its line, not 2; decimals"},
        {"baseline=16 cm", "input:1: baseline has \"cm\", which is not a finite number"},
        {"doffs=nan", "input:1: doffs has \"nan\""},
        {"doffs=1e999", "input:1: doffs has \"1e999\""},
        {CAM0 "baseline=-160", "input:2: baseline must be above 0 millimetres, not -160"},
        {"cam0=[900 0 0; 0 900 0; 300 200 1]", "input:1: cam0 is not a rectified camera's matrix"},
        {CAM0 "cam1=[950 0 300; 0 950 200; 0 0 1]", "input:2: the cameras are not rectified"},
        {P2 "P_rect_02: 900 0 301 45 0 910 200 0 0 0 1 0",
         "input:2: P_rect_02 has 301 here but 300"},
        {P2 P3 "S_rect_02: 640.5 480", "input:3: S_rect_02 must have whole numbers"},
        {P3, "input: there is no projection matrix for camera 2, only for 3"},
        {"K: 700 0 600\n", "input: not a Middlebury or KITTI calibration file"},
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
    const struct CMUnitTest tests[] = {
        TEST(untidy_files_read_the_same), TEST(what_is_left_out_is_zero),
        TEST(one_rig_reads_the_same_in_every_form), TEST(cameras_are_chosen_by_number),
        TEST(faults_are_named_with_their_line)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
