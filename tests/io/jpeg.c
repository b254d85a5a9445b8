/* Reading JPEG files made by libjpeg. Flat 8x8 blocks at quality 100 survive it exactly. */
#include "support.h"

#include <jpeglib.h>

enum {
    ROWS = 37,
    COLUMNS = 43
};

typedef struct variety {
    J_COLOR_SPACE space;
    int channels;
    bool progressive, arithmetic;
    int orientation;
    char byte_order;
} variety;

static void write_exif(j_compress_ptr jpeg, variety v) {
    static const char xmp[] = "http://ns.adobe.com/xap/1.0/";
    uint8_t little[] = "Exif\0\0II*\0\x08\0\0\0\1\0\x12\1\3\0\1\0\0\0?\0\0\0\0\0\0\0";
    uint8_t big[] = "Exif\0\0MM\0*\0\0\0\x08\0\1\1\x12\0\3\0\0\0\1\0?\0\0\0\0\0\0";
    uint8_t *exif = v.byte_order == 'I' ? little : big;
    *(uint8_t *)memchr(exif, '?', sizeof big) = (uint8_t)v.orientation;
    jpeg_write_marker(jpeg, JPEG_APP0 + 1, (const uint8_t *)xmp,
                      sizeof xmp); /* shares its marker */
    jpeg_write_marker(jpeg, JPEG_APP0 + 1, exif, sizeof big - 1);
}

static void save_blocks(variety v) {
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct jpeg = {.err = jpeg_std_error(&errors)};
    FILE *file = fopen(INPUT, "wb");
    jpeg_create_compress(&jpeg);
    jpeg_stdio_dest(&jpeg, file);
    jpeg.image_width = COLUMNS;
    jpeg.image_height = ROWS;
    jpeg.input_components = v.channels;
    jpeg.in_color_space = v.space;
    jpeg_set_defaults(&jpeg);
    jpeg_set_colorspace(&jpeg, v.space);
    jpeg_set_quality(&jpeg, 100, TRUE);
    jpeg.arith_code = v.arithmetic;
    if (v.progressive)
        jpeg_simple_progression(&jpeg);
    jpeg_start_compress(&jpeg, TRUE);
    if (v.byte_order)
        write_exif(&jpeg, v);
    for (int y = 0; y < ROWS; y++) {
        uint8_t row[COLUMNS * 4];
        for (int i = 0; i < COLUMNS * v.channels; i++)
            row[i] = noise(i / v.channels / 8, y / 8, i % v.channels, 8);
        jpeg_write_scanlines(&jpeg, (JSAMPROW[]){row}, 1);
    }
    jpeg_finish_compress(&jpeg);
    jpeg_destroy_compress(&jpeg);
    assert_int_equal(fclose(file), 0);
}

static const double *blocks(int channels) {
    static double expected[ROWS * COLUMNS];
    for (int i = 0; i < ROWS * COLUMNS; i++) {
        const int x = i % COLUMNS / 8;
        const int y = i / COLUMNS / 8;
        unsigned light[3];
        for (int channel = 0; channel < 3; channel++)
            light[channel] = (2 * noise(x, y, channel, 8) * noise(x, y, 3, 8) + 255) / 510;
        expected[i] =
            channels == 4 ? grey(light[0], light[1], light[2]) : noise_grey(x, y, channels, 8);
    }
    return expected;
}

static void every_variety_reads_exactly(void **) {
    variety spaces[] = {{.space = JCS_GRAYSCALE, .channels = 1},
                        {.space = JCS_RGB, .channels = 3},
                        {.space = JCS_CMYK, .channels = 4}};
    for (int i = 0; i < LK_COUNT(spaces); i++) {
        for (int coding = 0; coding < 4; coding++) {
            spaces[i].progressive = coding & 1;
            spaces[i].arithmetic = coding & 2;
            save_blocks(spaces[i]);
            assert_pixels(INPUT, LK_U8, ROWS, COLUMNS, blocks(spaces[i].channels));
        }
    }
}

static void every_orientation_comes_upright(void **) {
    for (const char *order = "IM"; *order; order++) {
        for (int tag = 0; tag <= 9; tag++) {
            save_blocks((variety){JCS_GRAYSCALE, 1, .orientation = tag, .byte_order = *order});
            assert_upright(tag >= 1 && tag <= 8 ? tag : 1, ROWS, COLUMNS, blocks(1));
        }
    }
}

static void truncation_is_an_error(void **) {
    for (int progressive = 0; progressive < 2; progressive++) {
        save_blocks((variety){JCS_RGB, 3, .progressive = progressive});
        assert_truncations_refused(0);
    }
}

static void only_lost_data_is_an_error(void **) {
    size_t size;
    save_blocks((variety){.space = JCS_GRAYSCALE, .channels = 1});
    uint8_t *bytes = load(INPUT, &size);
    save(INPUT, bytes, size - 20);
    assert_refused("input: the file is cut short");

    uint8_t *frame = memmem(bytes, size, "\xff\xc0", 2);
    memmove(frame + 3, frame, size - (size_t)(frame - bytes));
    memset(frame, 0, 3); /* padding between headers, and junk after the end */
    save(INPUT, bytes, size + 50);
    assert_pixels(INPUT, LK_U8, ROWS, COLUMNS, blocks(1));

    memmove(bytes + size - 20, bytes + size + 1, 2);
    save(INPUT, bytes, size - 18);
    assert_refused("input: bad JPEG: Corrupt JPEG data: premature end of data segment");
}

static void false_sizes_are_refused(void **) {
    size_t size;
    save_blocks((variety){JCS_GRAYSCALE, 1, .progressive = true});
    uint8_t *bytes = load(INPUT, &size);
    uint8_t *sides = (uint8_t *)memmem(bytes, size, "\xff\xc2", 2) + 5;
    memset(sides, 0x70, 4);
    save(INPUT, bytes, size);
    assert_refused("input: the file is cut short: 28784x28784 pixels take at least");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(every_variety_reads_exactly), TEST(every_orientation_comes_upright),
        TEST(truncation_is_an_error), TEST(only_lost_data_is_an_error),
        TEST(false_sizes_are_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
