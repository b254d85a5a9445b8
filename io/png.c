/* Reading and writing PNG through libpng. */
#include "core/base.h"
#include "formats.h"
#include "image.h"
#include "output.h"

#include <png.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum {
    MOST_DEFLATE_RATIO = 1032, /* 258 bytes from two bits */
    BUFFER_BYTES = 1 << 16
};

/* libpng's calls fail by a jump, so what they leave to be freed lives here. */
typedef struct codec {
    png_structp png;
    png_infop info;
    uint8_t *row;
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
    png_read_row(c->png, c->row, NULL);
    if (palette->count == 0) {
        lk_grey_convert(lk_layout_interleaved(type, png_get_channels(c->png, c->info)), c->row,
                        pixels, grey);
        return;
    }
    for (int64_t x = 0; x < pixels; x++) {
        if (c->row[x] >= palette->count)
            png_error(c->png, "a pixel is not in the palette");
        grey[x] = palette->of[c->row[x]];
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
    png_set_compression_buffer_size(c->png, BUFFER_BYTES);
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
    c->row = lk_buffer_allocate(2 * row_bytes);
    if (!c->row)
        return LK_ERROR_MEMORY;

    if (png_get_interlace_type(c->png, c->info) == PNG_INTERLACE_NONE)
        for (int64_t y = 0; y < rows; y++)
            read_grey_row(c, &palette, image->type, columns, lk_array_row(image, y));
    else
        for (int pass = 0; pass < PNG_INTERLACE_ADAM7_PASSES; pass++)
            read_pass(c, &palette, pass, c->row + row_bytes, image);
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
    free(c.row);
    return status;
}

static void write_bytes(png_structp png, png_bytep data, size_t size) {
    if (lk_output_put(png_get_io_ptr(png), data, size) != LK_OK)
        png_longjmp(png, 1);
}

static lk_status encode(codec *c, FILE *stream, const lk_picture *picture) {
    const int64_t rows = picture->image->shape[0];
    const int64_t columns = picture->image->shape[1];
    const int size = (int)lk_type_size(picture->type);
    LK_TRY(lk_image_check_size(rows, columns));
    c->row = lk_buffer_allocate(columns * size);
    if (!c->row)
        return LK_ERROR_MEMORY;
    png_set_write_fn(c->png, stream, write_bytes, NULL);
    png_set_user_limits(c->png, LK_MOST_SIDE, LK_MOST_SIDE);
    png_set_IHDR(c->png, c->info, (png_uint_32)columns, (png_uint_32)rows, 8 * size,
                 picture->palette ? PNG_COLOR_TYPE_PALETTE : PNG_COLOR_TYPE_GRAY,
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    if (picture->palette)
        png_set_PLTE(c->png, c->info, (png_const_colorp)picture->palette, LK_PALETTE_SIZE);
    png_set_filter(c->png, PNG_FILTER_TYPE_BASE, PNG_FILTER_UP);
    png_set_compression_strategy(c->png, Z_RLE);
    png_set_compression_buffer_size(c->png, BUFFER_BYTES);
    png_write_info(c->png, c->info);
    if (LK_LITTLE_ENDIAN)
        png_set_swap(c->png);
    for (int64_t y = 0; y < rows; y++) {
        const uint8_t *row = lk_array_row(picture->image, y);
        if (picture->convert)
            picture->convert(picture->context, row, columns, c->row);
        png_write_row(c->png, picture->convert ? c->row : row);
    }
    png_write_end(c->png, NULL);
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
    free(c.row);
    return status;
}
