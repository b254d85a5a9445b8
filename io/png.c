/* Reading and writing PNG through libpng, with libdeflate to compress. */
#include "core/base.h"
#include "formats.h"
#include "image.h"
#include "output.h"

#include <libdeflate.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_DEFLATE_RATIO = 1032, /* 258 bytes from two bits */
    CHUNK_BYTES = 1 << 18      /* of compressed data, read or written at once */
};

/* libpng's calls fail by a jump, so what they leave to be freed lives here. */
typedef struct codec {
    png_structp png;
    png_infop info;
    uint8_t *buffer;
} codec;

static void on_error(png_structp png, png_const_charp message) {
    lk_error_set("bad PNG: %s", message);
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, png_const_charp message) {
    (void)png;
    (void)message;
}

static void read_bytes(png_structp png, png_bytep data, size_t size) {
    if (lk_input_read(png_get_io_ptr(png), data, size) != LK_OK)
        png_longjmp(png, 1);
}

typedef struct greys {
    int count; /* 0 if the image has no palette */
    uint8_t of[LK_PALETTE_SIZE];
} greys;

static greys read_palette(const codec *c) {
    greys palette = {0};
    png_colorp colours = NULL;
    if (png_get_color_type(c->png, c->info) == PNG_COLOR_TYPE_PALETTE)
        png_get_PLTE(c->png, c->info, &colours, &palette.count);
    for (int i = 0; i < palette.count; i++)
        palette.of[i] = (uint8_t)lk_grey_of(colours[i].red, colours[i].green, colours[i].blue);
    return palette;
}

static void read_grey_row(const codec *c, const greys *palette, lk_type type, int64_t pixels,
                          uint8_t *grey) {
    png_read_row(c->png, c->buffer, NULL);
    if (palette->count == 0) {
        const lk_layout layout = lk_layout_interleaved(type, png_get_channels(c->png, c->info));
        if (lk_grey_convert(layout, c->buffer, pixels, grey) != LK_OK)
            png_longjmp(c->png, 1);
        return;
    }
    for (int64_t x = 0; x < pixels; x++) {
        if (c->buffer[x] >= palette->count)
            png_error(c->png, "a pixel is not in the palette");
        grey[x] = palette->of[c->buffer[x]];
    }
}

/* Each pass is a small image. Spreading its grey pixels spares holding the whole in colour. */
static void read_pass(const codec *c, const greys *palette, int pass, uint8_t *grey,
                      const lk_array *image) {
    const int64_t size = (int64_t)lk_type_size(image->type);
    const int64_t columns = PNG_PASS_COLS(image->shape[1], pass);
    for (int64_t y = 0; columns > 0 && y < PNG_PASS_ROWS(image->shape[0], pass); y++) {
        read_grey_row(c, palette, image->type, columns, grey);
        uint8_t *row = lk_array_row(image, PNG_ROW_FROM_PASS_ROW(y, pass));
        for (int64_t x = 0; x < columns; x++)
            for (int64_t byte = 0; byte < size; byte++)
                row[PNG_COL_FROM_PASS_COL(x, pass) * size + byte] = grey[x * size + byte];
    }
}

static lk_status decode(codec *c, lk_input *input, lk_array *image) {
    png_set_read_fn(c->png, input, read_bytes);
    png_set_user_limits(c->png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_keep_unknown_chunks(c->png, PNG_HANDLE_CHUNK_NEVER, NULL, -1); /* all metadata */
    png_set_compression_buffer_size(c->png, CHUNK_BYTES);
    png_read_info(c->png, c->info);
    const int64_t rows = png_get_image_height(c->png, c->info);
    const int64_t columns = png_get_image_width(c->png, c->info);
    const int depth = png_get_bit_depth(c->png, c->info);
    LK_TRY(lk_image_check_size(rows, columns));
    const int64_t bits = rows * columns * depth * png_get_channels(c->png, c->info);
    LK_TRY(lk_input_check_claim(rows, columns, bits / 8 / MOST_DEFLATE_RATIO, input->size));

    const greys palette = read_palette(c);
    if (palette.count)
        png_set_packing(c->png);
    else if (depth < 8)
        png_set_expand_gray_1_2_4_to_8(c->png);
    else if (LK_LITTLE_ENDIAN)
        png_set_swap(c->png);
    png_read_update_info(c->png, c->info);
    LK_TRY(lk_image_allocate(depth == 16 ? LK_U16 : LK_U8, rows, columns, image));
    const int64_t row_bytes = (int64_t)png_get_rowbytes(c->png, c->info);
    c->buffer = lk_buffer_allocate(2 * row_bytes);
    if (!c->buffer)
        return LK_ERROR_MEMORY;

    if (png_get_interlace_type(c->png, c->info) == PNG_INTERLACE_NONE)
        for (int64_t y = 0; y < rows; y++)
            read_grey_row(c, &palette, image->type, columns, lk_array_row(image, y));
    else
        for (int pass = 0; pass < PNG_INTERLACE_ADAM7_PASSES; pass++)
            read_pass(c, &palette, pass, c->buffer + row_bytes, image);
    png_read_end(c->png, NULL);
    return LK_OK;
}

static lk_status try_decode(codec *c, lk_input *input, lk_array *image) {
    if (!c->info)
        return LK_FAIL(LK_ERROR_MEMORY, "out of memory for the PNG decoder");
    if (setjmp(png_jmpbuf(c->png)))
        return LK_ERROR_FILE;
    return decode(c, input, image);
}

lk_status lk_png_read(lk_input *input, lk_array *image) {
    codec c = {.png = png_create_read_struct(PNG_LIBPNG_VER_STRING, NULL, on_error, on_warning)};
    c.info = png_create_info_struct(c.png);
    const lk_status status = try_decode(&c, input, image);
    png_destroy_read_struct(&c.png, &c.info, NULL);
    free(c.buffer);
    return status;
}

static void write_bytes(png_structp png, png_bytep data, size_t size) {
    if (lk_output_put(png_get_io_ptr(png), data, size) != LK_OK)
        png_longjmp(png, 1);
}

/* Filters every row by the one above: on disparities the best single filter, and it vectorises. */
static void filter_rows(const lk_picture *picture, int64_t row_bytes, uint8_t *pair,
                        uint8_t *restrict filtered) {
    const int64_t columns = picture->image->shape[1];
    const uint8_t *above = memset(pair + row_bytes, 0, (size_t)row_bytes);
    for (int64_t y = 0; y < picture->image->shape[0]; y++, filtered += 1 + row_bytes) {
        const uint8_t *row = lk_array_row(picture->image, y);
        if (picture->convert) {
            picture->convert(picture->context, row, columns, pair + y % 2 * row_bytes);
            row = pair + y % 2 * row_bytes;
        }
        filtered[0] = PNG_FILTER_VALUE_UP;
        if (picture->type == LK_U16 && LK_LITTLE_ENDIAN) {
            for (int64_t i = 0; i < row_bytes; i += 2) {
                filtered[1 + i] = (uint8_t)(row[i + 1] - above[i + 1]);
                filtered[2 + i] = (uint8_t)(row[i] - above[i]);
            }
        } else {
            for (int64_t i = 0; i < row_bytes; i++)
                filtered[1 + i] = (uint8_t)(row[i] - above[i]);
        }
        above = row;
    }
}

/* libdeflate takes half the time of zlib's fastest setting, which libpng would use. */
static lk_status write_pixels(codec *c, const lk_picture *picture) {
    const int64_t row_bytes = picture->image->shape[1] * (int64_t)lk_type_size(picture->type);
    const int64_t bytes = picture->image->shape[0] * (1 + row_bytes);
    const size_t bound = libdeflate_zlib_compress_bound(NULL, (size_t)bytes);
    c->buffer = lk_buffer_allocate(2 * row_bytes + bytes + (int64_t)bound);
    struct libdeflate_compressor *compressor = c->buffer ? libdeflate_alloc_compressor(1) : NULL;
    if (!compressor)
        return LK_FAIL(LK_ERROR_MEMORY, "out of memory for the PNG encoder");
    uint8_t *filtered = c->buffer + 2 * row_bytes;
    uint8_t *packed = filtered + bytes;
    filter_rows(picture, row_bytes, c->buffer, filtered);
    const int64_t size =
        (int64_t)libdeflate_zlib_compress(compressor, filtered, (size_t)bytes, packed, bound);
    libdeflate_free_compressor(compressor);
    for (int64_t done = 0; done < size; done += CHUNK_BYTES)
        png_write_chunk(c->png, (png_const_bytep) "IDAT", packed + done,
                        (size_t)lk_min(CHUNK_BYTES, size - done));
    return LK_OK;
}

static lk_status encode(codec *c, FILE *stream, const lk_picture *picture) {
    const int64_t *shape = picture->image->shape;
    LK_TRY(lk_image_check_size(shape[0], shape[1]));
    png_set_write_fn(c->png, stream, write_bytes, NULL);
    png_set_user_limits(c->png, LK_MOST_SIDE, LK_MOST_SIDE);
    png_set_IHDR(c->png, c->info, (png_uint_32)shape[1], (png_uint_32)shape[0],
                 picture->type == LK_U16 ? 16 : 8,
                 picture->palette ? PNG_COLOR_TYPE_PALETTE : PNG_COLOR_TYPE_GRAY,
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    if (picture->palette)
        png_set_PLTE(c->png, c->info, (png_const_colorp)picture->palette, LK_PALETTE_SIZE);
    png_write_info(c->png, c->info);
    LK_TRY(write_pixels(c, picture));
    png_write_chunk(c->png, (png_const_bytep) "IEND", NULL, 0);
    return LK_OK;
}

static lk_status try_encode(codec *c, FILE *stream, const lk_picture *picture) {
    if (!c->info)
        return LK_FAIL(LK_ERROR_MEMORY, "out of memory for the PNG encoder");
    if (setjmp(png_jmpbuf(c->png)))
        return LK_ERROR_FILE;
    return encode(c, stream, picture);
}

lk_status lk_png_encode(FILE *stream, const void *contents) {
    codec c = {.png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, on_error, on_warning)};
    c.info = png_create_info_struct(c.png);
    const lk_status status = try_encode(&c, stream, contents);
    png_destroy_write_struct(&c.png, &c.info);
    free(c.buffer);
    return status;
}
