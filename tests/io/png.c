/* Reading PNG files made by libpng: every colour type and depth, and damaged ones. */
#include "support.h"

#include <png.h>

enum {
    MOST_ROWS = 11,
    MOST_COLUMNS = 37
};

typedef struct variety {
    int colour_type, channels, depth;
} variety;

static const variety varieties[] = {
    {PNG_COLOR_TYPE_GRAY, 1, 1},    {PNG_COLOR_TYPE_GRAY, 1, 2},    {PNG_COLOR_TYPE_GRAY, 1, 4},
    {PNG_COLOR_TYPE_GRAY, 1, 8},    {PNG_COLOR_TYPE_GRAY, 1, 16},   {PNG_COLOR_TYPE_GA, 2, 8},
    {PNG_COLOR_TYPE_GA, 2, 16},     {PNG_COLOR_TYPE_RGB, 3, 8},     {PNG_COLOR_TYPE_RGB, 3, 16},
    {PNG_COLOR_TYPE_RGBA, 4, 8},    {PNG_COLOR_TYPE_RGBA, 4, 16},   {PNG_COLOR_TYPE_PALETTE, 1, 1},
    {PNG_COLOR_TYPE_PALETTE, 1, 2}, {PNG_COLOR_TYPE_PALETTE, 1, 4}, {PNG_COLOR_TYPE_PALETTE, 1, 8},
};
static const variety rgb = {PNG_COLOR_TYPE_RGB, 3, 8};

typedef struct writer {
    FILE *file;
    png_structp png;
    png_infop info;
} writer;

/* Writes the header, with a gamma and a transparent colour that must change nothing. */
static writer start(variety v, int rows, int columns, int interlace, int palette_size) {
    writer w = {fopen(INPUT, "wb"), png_create_write_struct(PNG_LIBPNG_VER_STRING, 0, 0, 0), NULL};
    w.info = png_create_info_struct(w.png);
    png_init_io(w.png, w.file);
    png_set_user_limits(w.png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_check_for_invalid_index(w.png, 0);
    png_set_IHDR(w.png, w.info, columns, rows, v.depth, v.colour_type, interlace, 0, 0);
    png_color palette[256];
    for (int i = 0; i < 256; i++)
        palette[i] = (png_color){noise(i, 0, 0, 8), noise(i, 0, 1, 8), noise(i, 0, 2, 8)};
    if (v.colour_type == PNG_COLOR_TYPE_PALETTE)
        png_set_PLTE(w.png, w.info, palette, palette_size);
    if (!(v.colour_type & PNG_COLOR_MASK_ALPHA))
        png_set_tRNS(w.png, w.info, (png_byte[]){0}, 1, &(png_color_16){0});
    png_set_gAMA(w.png, w.info, 2.5);
    png_write_info(w.png, w.info);
    return w;
}

static void finish(writer *w) {
    png_destroy_write_struct(&w->png, &w->info);
    assert_int_equal(fclose(w->file), 0);
}

static int filters = PNG_ALL_FILTERS;

static void save_noise(variety v, int rows, int columns, int interlace, int palette_size) {
    writer w = start(v, rows, columns, interlace, palette_size);
    png_set_packing(w.png);
    png_set_filter(w.png, 0, filters);
    for (int passes = png_set_interlace_handling(w.png); passes > 0; passes--) {
        for (int y = 0; y < rows; y++) {
            uint8_t row[MOST_COLUMNS * 8];
            uint8_t *next = row;
            for (int i = 0; i < columns * v.channels; i++) {
                const unsigned sample = noise(i / v.channels, y, i % v.channels, v.depth);
                if (v.depth == 16)
                    *next++ = sample >> 8;
                *next++ = sample & 255;
            }
            png_write_row(w.png, row);
        }
    }
    png_write_end(w.png, NULL);
    finish(&w);
}

static void check_variety(variety v, int rows, int columns, int interlace) {
    save_noise(v, rows, columns, interlace, 1 << v.depth);
    double expected[MOST_ROWS * MOST_COLUMNS];
    for (int i = 0; i < rows * columns; i++) {
        unsigned value = noise_grey(i % columns, i / columns, v.channels, v.depth);
        if (v.colour_type == PNG_COLOR_TYPE_PALETTE)
            value = noise_grey((int)value, 0, 3, 8);
        else if (v.depth < 8)
            value *= 255 / ((1 << v.depth) - 1);
        expected[i] = value;
    }
    assert_pixels(INPUT, v.depth == 16 ? LK_U16 : LK_U8, rows, columns, expected);
}

static void every_variety_reads_exactly(void **) {
    /* The small sizes leave some of the interlacing's passes empty. */
    static const int sizes[][2] = {{1, 1}, {1, 5}, {5, 1}, {3, 2}, {MOST_ROWS, MOST_COLUMNS}};
    for (int i = 0; i < LK_COUNT(varieties); i++)
        for (int size = 0; size < LK_COUNT(sizes); size++)
            for (int interlace = 0; interlace < PNG_INTERLACE_LAST; interlace++)
                check_variety(varieties[i], sizes[size][0], sizes[size][1], interlace);
}

static void every_filter_is_undone(void **state) {
    for (filters = PNG_FILTER_NONE; filters <= PNG_FILTER_PAETH; filters *= 2)
        every_variety_reads_exactly(state);
    filters = PNG_ALL_FILTERS;
}

static void damage_is_an_error(void **) {
    for (int interlace = 0; interlace < PNG_INTERLACE_LAST; interlace++) {
        save_noise(rgb, 7, 9, interlace, 0);
        assert_truncations_refused(0);
    }
    size_t size;
    save_noise(rgb, 7, 9, PNG_INTERLACE_NONE, 0);
    uint8_t *bytes = load(INPUT, &size);
    save(INPUT, bytes, size / 2);
    assert_refused("input: the file is cut short");
    bytes[size - 13] ^= 1; /* the last byte before IEND */
    save(INPUT, bytes, size);
    assert_refused("input: bad PNG: IDAT: CRC error");
    save_noise((variety){PNG_COLOR_TYPE_PALETTE, 1, 8}, 7, 9, PNG_INTERLACE_NONE, 20);
    assert_refused("input: bad PNG: a pixel is not in the palette");
}

static void assert_size_refused(int rows, int columns, const char *message) {
    writer w = start(rgb, rows, columns, PNG_INTERLACE_NONE, 0);
    png_write_chunk(w.png, (png_const_bytep) "IDAT", NULL, 0);
    finish(&w);
    assert_refused(message);
}

static void false_sizes_are_refused(void **) {
    assert_size_refused(30000, 30000, "input: the file is cut short: 30000x30000 pixels take");
    assert_size_refused(65536, 65537, "input: 65537x65536 is past the limit of 4294967296 pixels");
    assert_size_refused(1, (1 << 20) + 1, "input: 1048577x1 is past the limit");
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(every_variety_reads_exactly),
                                       TEST(every_filter_is_undone), TEST(damage_is_an_error),
                                       TEST(false_sizes_are_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
