/* Reading npy files written by hand. test_oracles.py covers the types that NumPy writes. */
#include "support.h"

#include <math.h>

static void save_npy(int version, const char *header, const void *data, size_t size) {
    FILE *file = fopen(INPUT, "wb");
    assert_non_null(file);
    fprintf(file, "\x93NUMPY%c%c%c", version, 0, (int)strlen(header));
    fwrite("\0\0", 1, version == 1 ? 1 : 3, file);
    fputs(header, file);
    fwrite(data, 1, size, file);
    assert_int_equal(fclose(file), 0);
}

#define SAVE_NPY(type, fortran, shape, data)                                                  \
    save_npy(1, "{'descr': " type ", 'fortran_order': " #fortran ", 'shape': " shape ", }\n", \
             data, sizeof(data) - 1)

static void versions_and_spellings_read_the_same(void **) {
    for (int version = 1; version <= 3; version++) {
        save_npy(version, "{\"shape\":(1L,2L,),\"fortran_order\":False,\"descr\":\"<u1\"}", "\1\2",
                 2);
        ASSERT_PIXELS(LK_U8, 1, 2, 1, 2);
    }
}

static void orders_of_axes_and_bytes(void **) {
    SAVE_NPY("'|u1'", True, "(2, 3)", "\1\2\3\4\5\6");
    ASSERT_PIXELS(LK_U8, 2, 3, 1, 3, 5, 2, 4, 6);
    SAVE_NPY("'|u1'", True, "(1, 2, 3)", "\xff\0\0\xff\0\0");
    ASSERT_PIXELS(LK_U8, 1, 2, 76, 150);
    SAVE_NPY("'|u1'", False, "(2, 1, 4)", "\xff\0\0\7\0\0\xff\7");
    ASSERT_PIXELS(LK_U8, 2, 1, 76, 29);
    SAVE_NPY("'>u2'", False, "(1, 2, 1)", "\0\2\0\3");
    ASSERT_PIXELS(LK_U16, 1, 2, 2, 3);
}

static void other_types_convert_when_they_fit(void **) {
    SAVE_NPY("'|b1'", False, "(1, 2)", "\1\0");
    ASSERT_PIXELS(LK_U8, 1, 2, 1, 0);
    SAVE_NPY("'<i4'", False, "(1, 2)", "\xff\0\0\0\1\0\0\0");
    ASSERT_PIXELS(LK_U16, 1, 2, 255, 1);
    SAVE_NPY("'>i8'", False, "(1, 1)", "\0\0\0\0\0\0\xff\xff");
    ASSERT_PIXELS(LK_U16, 1, 1, 65535);
    SAVE_NPY("'>f2'", False, "(1, 4)", "\xbe\0\0\1\x7c\0\x7e\0");
    ASSERT_PIXELS(LK_F32, 1, 4, -1.5, 0x1p-24, INFINITY, NAN);
    SAVE_NPY("'>f8'", False, "(1, 1)", "\x3f\xb9\x99\x99\x99\x99\x99\x9a");
    ASSERT_PIXELS(LK_F32, 1, 1, 0.1F);
    SAVE_NPY("'<i2'", False, "(1, 1)", "\xfd\xff");
    assert_refused("input: the value -3 is outside 0 to 65535");
    SAVE_NPY("'<u4'", False, "(1, 1)", "\0\0\1\0");
    assert_refused("input: the value 65536 is outside 0 to 65535");
}

static void faults_are_named(void **) {
    SAVE_NPY("'<c8'", False, "(1, 1)", "abcdefgh");
    assert_refused("input: npy type '<c8' is not a bool, integer or real");
    SAVE_NPY("[('x', '<u2')]", False, "(1, 1)", "ab");
    assert_refused("input: the npy header names no simple type");
    SAVE_NPY("'|u1'", Maybe, "(1, 1)", "a");
    assert_refused("input: the npy header has no fortran_order");
    SAVE_NPY("'|u1'", False, "(2,)", "ab");
    assert_refused("input: an image has shape (H, W), (H, W, 1), (H, W, 3) or (H, W, 4), not (2,)");
    SAVE_NPY("'|u1'", False, "(1, 1, 2)", "ab");
    assert_refused("input: an image has shape");
    SAVE_NPY("'|u1'", False, "(1, 1, 1, 1)", "a");
    assert_refused("input: an image has shape");
    SAVE_NPY("'|u1'", False, "(0, 4)", "");
    assert_refused("input: the image is empty: 4x0");
    SAVE_NPY("'|u1'", False, "(4294967296, 4294967296)", "a");
    assert_refused("input: 4294967296x4294967296 is past the limit");
    SAVE_NPY("'<f8'", True, "(30000, 30000, 4)", "a");
    assert_refused("input: the file is cut short: 30000x30000 pixels take at least 28800000000");
    save_npy(4, "{}", "", 0);
    assert_refused("input: npy version 4 is not one of 1 to 3");
    SAVE("\x93NUMPY\2\0\xff\xff\xff\xff");
    assert_refused("input: the npy header of 4294967295 bytes is past the limit");
    SAVE_NPY("'<u2'", False, "(2, 2)", "abcdefgh");
    assert_truncations_refused(0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(versions_and_spellings_read_the_same), TEST(orders_of_axes_and_bytes),
        TEST(other_types_convert_when_they_fit), TEST(faults_are_named)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
