/* Reading the first image of a TIFF. Grey, RGB and palette samples are decoded here, at their full
 * depth; other colour spaces go through libtiff's conversion to 8-bit RGB. */
#include "core/base.h"
#include "formats.h"
#include "image.h"
#include "samples.h"
#include "tiff_file.h"

#include <stdlib.h>
#include <string.h>

static lk_status read_through_rgb(const lk_tiff *tiff, const lk_tiff_page *p, bool colour,
                                  lk_array *image) {
    const int64_t pixels = (int64_t)p->rows * p->columns;
    LK_TRY(lk_image_allocate(LK_U8, p->rows, p->columns, colour, image));
    /* libtiff 4.5 refuses an uncompressed tile unless its buffer is of exactly the tile's size. */
    const bool raw_tiles = TIFFIsTiled(tiff->handle) && p->compression == COMPRESSION_NONE;
    const tmsize_t tile_bytes = raw_tiles ? TIFFTileSize(tiff->handle) : 0;
    uint32_t *rgba = lk_buffer_allocate(pixels * (int64_t)sizeof *rgba + tile_bytes);
    if (!rgba)
        return LK_ERROR_MEMORY;
    if (raw_tiles)
        TIFFReadBufferSetup(tiff->handle, rgba + pixels, tile_bytes);
    /* Asking for the file's own orientation leaves the pixels as stored: libtiff cannot rotate. */
    const lk_status status =
        lk_tiff_status(tiff, TIFFReadRGBAImageOriented(tiff->handle, p->columns, p->rows, rgba,
                                                       p->orientation, 1));
    for (int64_t i = 0; status == LK_OK && i < pixels; i++)
        lk_pixel_put(image, i, TIFFGetR(rgba[i]), TIFFGetG(rgba[i]), TIFFGetB(rgba[i]));
    free(rgba);
    return status;
}

/* How a block's rows become samples, and the memory for it. */
typedef struct unpacker {
    lk_samples samples;
    uint16_t *levels; /* the value of each stored one, plane by plane; null if none is needed */
    lk_layout layout;
    int planes, stored_planes;      /* a palette makes three from one */
    int64_t block_bytes, row_bytes; /* in one plane */
    uint8_t *blocks;
    uint8_t *row;
} unpacker;

static lk_status fill_levels(const lk_tiff *tiff, const lk_tiff_page *p, uint16_t *levels) {
    const int top = (1 << p->bits) - 1;
    if (p->photometric != PHOTOMETRIC_PALETTE) {
        for (int i = 0; i <= top; i++) {
            const int level = p->photometric == PHOTOMETRIC_MINISWHITE ? top - i : i;
            levels[i] = (uint16_t)(p->bits < 8 ? (level * UINT8_MAX + top / 2) / top : level);
        }
        return LK_OK;
    }
    const uint16_t *red;
    const uint16_t *green;
    const uint16_t *blue;
    LK_TRY(lk_tiff_status(tiff, TIFFGetField(tiff->handle, TIFFTAG_COLORMAP, &red, &green, &blue)));
    int shift = 0; /* some writers put 8-bit colours in the 16-bit entries */
    for (int i = 0; i <= top; i++)
        if ((red[i] | green[i] | blue[i]) > UINT8_MAX)
            shift = 8;
    const uint16_t *const colours[] = {red, green, blue};
    for (int plane = 0; plane < 3; plane++)
        for (int i = 0; i <= top; i++)
            *levels++ = colours[plane][i] >> shift;
    return LK_OK;
}

static lk_status choose_samples(const lk_tiff *tiff, const lk_tiff_page *p, unpacker *u) {
    const bool whole_bytes = p->bits == 8 || p->bits == 16 || p->bits == 32 || p->bits == 64;
    const bool palette = p->photometric == PHOTOMETRIC_PALETTE;
    const bool is_unsigned = p->format == SAMPLEFORMAT_UINT || p->format == SAMPLEFORMAT_VOID;
    const bool is_float = p->format == SAMPLEFORMAT_IEEEFP && p->bits > 8;
    const bool as_stored = p->photometric != PHOTOMETRIC_MINISWHITE || is_float;
    u->samples = (lk_samples){.bytes = p->bits / 8, .maximum = UINT16_MAX};
    if (whole_bytes && !palette && as_stored &&
        (is_unsigned || is_float || p->format == SAMPLEFORMAT_INT)) {
        if (!is_unsigned)
            u->samples.number = is_float ? LK_NUMBER_FLOAT : LK_NUMBER_SIGNED;
        return LK_OK;
    }
    if (!is_unsigned || p->bits > 16)
        return LK_FAIL(LK_ERROR_FILE,
                       "TIFF samples of %d bits, format %d and photometric %d are not supported",
                       p->bits, p->format, p->photometric);
    u->samples.bytes = palette || p->bits <= 8 ? 1 : 2;
    u->levels = lk_buffer_allocate((palette ? 3 : 1) * (int64_t)sizeof *u->levels << p->bits);
    return u->levels ? fill_levels(tiff, p, u->levels) : LK_ERROR_MEMORY;
}

static lk_status prepare(const lk_tiff *tiff, const lk_tiff_page *p, unpacker *u) {
    const bool colour = p->photometric == PHOTOMETRIC_RGB;
    if (colour && p->channels < 3)
        return LK_FAIL(LK_ERROR_FILE, "bad TIFF: it is RGB but has %d channels", p->channels);
    LK_TRY(choose_samples(tiff, p, u));
    const bool planar = p->planar == PLANARCONFIG_SEPARATE;
    /* Each plane's row gets room to be decoded where it lies. */
    const int64_t room =
        lk_samples_room(u->samples, (int64_t)p->block_columns * (planar ? 1 : p->channels));
    const lk_type type = lk_samples_type(u->samples);
    const bool palette = p->photometric == PHOTOMETRIC_PALETTE;
    u->layout = (lk_layout){type, colour || palette, planar ? 1 : p->channels,
                            planar || palette ? room / (int64_t)lk_type_size(type) : 1};
    u->stored_planes = planar && colour ? 3 : 1;
    u->planes = palette ? 3 : u->stored_planes;
    u->row_bytes = lk_divide_up(p->block_columns * u->layout.pixel_step * p->bits, 8);
    u->block_bytes = u->row_bytes * p->block_rows;
    u->blocks = lk_buffer_allocate(u->stored_planes * u->block_bytes + 2); /* unpack()'s window */
    u->row = lk_buffer_allocate(u->planes * room);
    return u->blocks && u->row ? LK_OK : LK_ERROR_MEMORY;
}

/* libtiff gives 16-bit samples in the host's order, and narrower ones packed from the top bit. */
static void unpack(const unpacker *u, int bits, int plane, const uint8_t *stored, int64_t count,
                   void *row) {
    const uint16_t *levels = u->levels + (plane < u->stored_planes ? 0 : plane << bits);
    for (int64_t i = 0; i < count; i++) {
        const uint8_t *at = stored + i * bits / 8;
        const uint32_t window = (uint32_t)at[0] << 16 | (uint32_t)at[1] << 8 | at[2];
        const uint32_t index = bits == 16
                                   ? ((const uint16_t *)stored)[i]
                                   : window >> (24 - bits - i * bits % 8) & ((1U << bits) - 1);
        if (u->layout.type == LK_U8)
            ((uint8_t *)row)[i] = (uint8_t)levels[index];
        else
            ((uint16_t *)row)[i] = levels[index];
    }
}

static lk_status read_block(const lk_tiff *tiff, const lk_tiff_page *p, const unpacker *u,
                            uint32_t top, uint32_t left, const lk_array *image) {
    TIFF *handle = tiff->handle;
    const int64_t rows = lk_min(p->block_rows, p->rows - top);
    const int64_t columns = lk_min(p->block_columns, p->columns - left);
    for (int plane = 0; plane < u->stored_planes; plane++) {
        uint8_t *block = u->blocks + plane * u->block_bytes;
        const tmsize_t got =
            TIFFIsTiled(handle)
                ? TIFFReadEncodedTile(handle,
                                      TIFFComputeTile(handle, left, top, 0, (uint16_t)plane), block,
                                      u->block_bytes)
                : TIFFReadEncodedStrip(handle, TIFFComputeStrip(handle, top, (uint16_t)plane),
                                       block, u->block_bytes);
        LK_TRY(lk_tiff_status(tiff, got >= rows * u->row_bytes));
    }
    const int64_t size = (int64_t)lk_type_size(image->type);
    const int64_t count = columns * u->layout.pixel_step;
    for (int64_t y = 0; y < rows; y++) {
        for (int plane = 0; plane < u->planes; plane++) {
            const uint8_t *stored =
                u->blocks + plane % u->stored_planes * u->block_bytes + y * u->row_bytes;
            uint8_t *row = u->row + plane * u->layout.channel_step * size;
            if (u->levels)
                unpack(u, p->bits, plane, stored, count, row);
            else
                LK_TRY(lk_samples_decode(u->samples, memcpy(row, stored, (size_t)u->row_bytes),
                                         count));
        }
        LK_TRY(lk_pixels_convert(u->layout, u->row, columns, image,
                                 (char *)lk_array_row(image, top + y) +
                                     left * lk_array_stride(image, 1)));
    }
    return LK_OK;
}

static lk_status read_blocks(const lk_tiff *tiff, const lk_tiff_page *p, bool colour,
                             lk_array *image) {
    unpacker u = {0};
    lk_status status = prepare(tiff, p, &u);
    if (status == LK_OK)
        status =
            lk_image_allocate(u.layout.type, p->rows, p->columns, colour && u.layout.colour, image);
    for (uint32_t top = 0; status == LK_OK && top < p->rows; top += p->block_rows)
        for (uint32_t left = 0; status == LK_OK && left < p->columns; left += p->block_columns)
            status = read_block(tiff, p, &u, top, left, image);
    free(u.levels);
    free(u.blocks);
    free(u.row);
    return status;
}

static lk_status read_page(const lk_tiff *tiff, bool colour, lk_array *image) {
    lk_tiff_page p;
    LK_TRY(lk_tiff_describe(tiff, &p));
    LK_TRY(p.photometric <= PHOTOMETRIC_PALETTE ? read_blocks(tiff, &p, colour, image)
                                                : read_through_rgb(tiff, &p, colour, image));
    return lk_image_orient(image, p.orientation);
}

lk_status lk_tiff_read(lk_input *input, lk_array *image) {
    lk_tiff tiff;
    LK_TRY(lk_tiff_open(input, &tiff));
    const lk_status status = read_page(&tiff, input->colour, image);
    TIFFClose(tiff.handle);
    return status;
}
