/* Reading TIFF files made by libtiff: every layout of every kind of sample, and damaged ones. */
#include "support.h"

#include <math.h>
#include <tiffio.h>

enum {
    ROWS = 21,
    COLUMNS = 37,
    SIDE = 16 /* of a tile, and the rows of a strip */
};

typedef struct variety {
    int photometric, channels, bits;
    const char *mode; /* TIFFOpen()'s, which sets the byte order and BigTIFF */
    bool tiled, planar;
    int compression, orientation;
} variety;

static const variety plain = {PHOTOMETRIC_MINISBLACK, 1, 8, .mode = "w"};

/* Colour spaces that libtiff converts hold greys, for which the result is known exactly. */
static unsigned sample_at(variety v, int x, int y, int channel) {
    if (v.photometric == PHOTOMETRIC_YCBCR)
        return channel && v.compression != COMPRESSION_JPEG ? 128 : noise(x / 8, y / 8, 0, 8);
    if (v.photometric == PHOTOMETRIC_SEPARATED)
        return channel < 3 ? 0 : 255 - noise(x / 8, y / 8, 0, 8);
    return noise(x, y, v.bits == 32 ? 0 : channel, (int)lk_min(v.bits, 16));
}

static double expected_at(variety v, int x, int y) {
    if (v.photometric > PHOTOMETRIC_PALETTE)
        return noise(x / 8, y / 8, 0, 8);
    if (v.bits == 32)
        return sample_at(v, x, y, 0) / -8.0;
    const unsigned top = (1U << v.bits) - 1;
    unsigned value = noise_grey(x, y, v.photometric == PHOTOMETRIC_RGB ? 3 : 1, v.bits);
    if (v.photometric == PHOTOMETRIC_PALETTE)
        return noise_grey((int)value, 0, 3, 8);
    if (v.photometric == PHOTOMETRIC_MINISWHITE)
        value = top - value;
    return v.bits < 8 ? round(value * 255.0 / top) : value;
}

static void store(uint8_t *row, int bits, int index, unsigned value) {
    if (bits == 32)
        memcpy(row + 4 * index, &(float){(float)value / -8}, 4);
    else if (bits == 16)
        memcpy(row + 2 * index, &(uint16_t){value}, 2);
    else
        for (int bit = 0, at = index * bits; bit < bits; bit++, at++)
            row[at / 8] |= (value >> (bits - 1 - bit) & 1) << (7 - at % 8);
}

static TIFF *start(variety v, int rows, int columns) {
    TIFFSetWarningHandler(NULL);
    TIFF *tiff = TIFFOpen(INPUT, v.mode);
    assert_non_null(tiff);
    TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, rows);
    TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, columns);
    TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, v.bits);
    TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, v.channels);
    TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, v.photometric);
    TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT,
                 v.bits == 32 ? SAMPLEFORMAT_IEEEFP : SAMPLEFORMAT_UINT);
    TIFFSetField(tiff, TIFFTAG_PLANARCONFIG,
                 v.planar ? PLANARCONFIG_SEPARATE : PLANARCONFIG_CONTIG);
    TIFFSetField(tiff, TIFFTAG_COMPRESSION, v.compression ? v.compression : COMPRESSION_NONE);
    TIFFSetField(tiff, TIFFTAG_ORIENTATION, v.orientation ? v.orientation : ORIENTATION_TOPLEFT);
    TIFFSetField(tiff, v.tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, SIDE);
    if (v.tiled)
        TIFFSetField(tiff, TIFFTAG_TILEWIDTH, SIDE);
    if (v.compression == COMPRESSION_JPEG) { /* libtiff converts from RGB and subsamples */
        TIFFSetField(tiff, TIFFTAG_JPEGQUALITY, 100);
        TIFFSetField(tiff, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
    } else if (v.photometric == PHOTOMETRIC_YCBCR) {
        TIFFSetField(tiff, TIFFTAG_YCBCRSUBSAMPLING, 1, 1);
    }
    if (v.photometric == PHOTOMETRIC_PALETTE) {
        uint16_t map[3][256];
        for (int i = 0; i < 3 * 256; i++)
            map[i / 256][i % 256] = 257 * noise(i % 256, 0, i / 256, 8);
        TIFFSetField(tiff, TIFFTAG_COLORMAP, map[0], map[1], map[2]);
    }
    return tiff;
}

static void write_block(TIFF *tiff, variety v, int top, int left, int plane) {
    uint8_t block[SIDE * COLUMNS * 16] = {0};
    const int step = v.planar ? 1 : v.channels;
    const int count = (v.tiled ? SIDE : COLUMNS) * step;
    const int rows = v.tiled ? SIDE : (int)lk_min(SIDE, ROWS - top);
    const int row_bytes = (count * v.bits + 7) / 8;
    for (int y = 0; y < rows; y++)
        for (int i = 0; i < count; i++)
            store(block + y * row_bytes, v.bits, i,
                  sample_at(v, left + i / step, top + y, plane + i % step));
    const int size = rows * row_bytes;
    assert_int_equal(
        v.tiled
            ? TIFFWriteEncodedTile(tiff, TIFFComputeTile(tiff, left, top, 0, plane), block, size)
            : TIFFWriteEncodedStrip(tiff, TIFFComputeStrip(tiff, top, plane), block, size),
        size);
}

/* Saves a variety and returns the pixels that it stores. */
static const double *save_variety(variety v) {
    TIFF *tiff = start(v, ROWS, COLUMNS);
    for (int plane = 0; plane < (v.planar ? v.channels : 1); plane++)
        for (int top = 0; top < ROWS; top += SIDE)
            for (int left = 0; left < COLUMNS; left += v.tiled ? SIDE : COLUMNS)
                write_block(tiff, v, top, left, plane);
    TIFFClose(tiff);
    static double expected[ROWS * COLUMNS];
    for (int i = 0; i < ROWS * COLUMNS; i++)
        expected[i] = expected_at(v, i % COLUMNS, i / COLUMNS);
    return expected;
}

static void check_variety(variety v) {
    const lk_type type = v.bits == 32 ? LK_F32 : v.bits > 8 ? LK_U16 : LK_U8;
    assert_pixels(INPUT, type, ROWS, COLUMNS, save_variety(v));
}

static void every_sample_in_every_layout(void **) {
    enum {
        WHITE = PHOTOMETRIC_MINISWHITE,
        BLACK = PHOTOMETRIC_MINISBLACK,
        RGB = PHOTOMETRIC_RGB,
        PALETTE = PHOTOMETRIC_PALETTE,
        CMYK = PHOTOMETRIC_SEPARATED,
        YCBCR = PHOTOMETRIC_YCBCR
    };
    static const int kinds[][3] = {{BLACK, 1, 1},  {BLACK, 1, 2},  {BLACK, 1, 4},   {BLACK, 1, 6},
                                   {BLACK, 1, 8},  {BLACK, 1, 12}, {BLACK, 1, 15},  {BLACK, 1, 16},
                                   {BLACK, 1, 32}, {BLACK, 2, 8},  {BLACK, 2, 16},  {WHITE, 1, 1},
                                   {WHITE, 1, 8},  {WHITE, 1, 12}, {WHITE, 1, 16},  {RGB, 3, 8},
                                   {RGB, 4, 8},    {RGB, 5, 8},    {RGB, 3, 12},    {RGB, 3, 16},
                                   {RGB, 4, 16},   {RGB, 3, 32},   {PALETTE, 1, 4}, {PALETTE, 1, 8},
                                   {CMYK, 4, 8},   {YCBCR, 3, 8}};
    static const char *const modes[] = {"wl", "wb", "wl8", "wb8"};
    for (int i = 0; i < LK_COUNT(kinds); i++)
        for (int layout = 0; layout < 16; layout++)
            check_variety((variety){kinds[i][0], kinds[i][1], kinds[i][2], modes[layout % 4],
                                    .tiled = layout & 4, .planar = layout & 8});
}

static void compressed_files_read_exactly(void **) {
    static const int codecs[] = {COMPRESSION_LZW, COMPRESSION_ADOBE_DEFLATE, COMPRESSION_PACKBITS};
    for (int tiled = 0; tiled < 2; tiled++) {
        for (int i = 0; i < LK_COUNT(codecs); i++)
            check_variety((variety){PHOTOMETRIC_RGB, 3, 16, "wb", tiled, .compression = codecs[i]});
        check_variety(
            (variety){PHOTOMETRIC_YCBCR, 3, 8, "w", tiled, .compression = COMPRESSION_JPEG});
        check_variety((variety){PHOTOMETRIC_MINISWHITE, 1, 1, "w", tiled,
                                .compression = COMPRESSION_CCITTFAX4});
    }
}

static void every_orientation_comes_upright(void **) {
    for (int tag = 1; tag <= 8; tag++) {
        for (int tiled = 0; tiled < 2; tiled++) {
            variety v = {PHOTOMETRIC_RGB, 3, 8, "w", tiled, .orientation = tag};
            assert_upright(tag, ROWS, COLUMNS, save_variety(v));
            v.photometric = PHOTOMETRIC_YCBCR;
            assert_upright(tag, ROWS, COLUMNS, save_variety(v));
        }
    }
}

static void assert_damage_refused(variety v, int compression, size_t start, const char *bytes) {
    v.compression = compression;
    save_variety(v);
    size_t size;
    uint8_t *file = load(INPUT, &size);
    for (size_t i = 0; bytes[i]; i++)
        file[start + i] = (uint8_t)bytes[i];
    save(INPUT, file, size);
    assert_refused("input: bad TIFF: ");
}

static void damage_is_an_error(void **) {
    save_variety(plain);
    assert_truncations_refused(4); /* the link to the next directory */
    assert_damage_refused(plain, COMPRESSION_ADOBE_DEFLATE, 100, "damage");
    assert_damage_refused(plain, COMPRESSION_LZW, 20, "\xff\xff\xff\xff");
    assert_damage_refused(plain, COMPRESSION_JPEG, 300, "\xff\xd9");
}

static void assert_size_refused(int compression, int side, const char *message) {
    variety v = plain;
    v.compression = compression;
    TIFF *tiff = start(v, side, side);
    TIFFWriteRawStrip(tiff, 0, (char[SIDE * SIDE]){0}, SIDE * SIDE);
    TIFFClose(tiff);
    assert_refused(message);
}

static void false_sizes_are_refused(void **) {
    assert_size_refused(COMPRESSION_NONE, 30000,
                        "input: the file is cut short: 30000x30000 pixels");
    assert_size_refused(COMPRESSION_LZW, 30000, "input: the file is cut short: 30000x30000 pixels");
    assert_size_refused(COMPRESSION_LZW, 40,
                        "input: the file is cut short: strip 2 of 3 is missing");
    assert_size_refused(COMPRESSION_LZW, 70000, "input: 70000x70000 is past the limit");
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(every_sample_in_every_layout),
                                       TEST(compressed_files_read_exactly),
                                       TEST(every_orientation_comes_upright),
                                       TEST(damage_is_an_error), TEST(false_sizes_are_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
