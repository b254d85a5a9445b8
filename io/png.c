/* Reading PNG: libpng takes the header, and the rows of png_rows.h become pixels. */
#include "core/base.h"
#include "formats.h"
#include "image.h"
#include "png_rows.h"

#include <png.h>
#include <stdlib.h>

enum {
    MOST_DEFLATE_RATIO = 1032 /* 258 bytes from two bits */
};

/* libpng's calls fail by a jump, so what they leave to be freed lives here. */
typedef struct codec {
    png_structp png;
    png_infop info;
    int depth, channels;
    bool colour;
    int levels; /* the entries of `table`, for a palette or fewer than 8 bits; else 0 */
    uint8_t table[LK_PALETTE_SIZE][3]; /* as the image holds them: colours, or a grey first */
    lk_png_rows *rows;
    uint8_t *buffer; /* for a row of samples, and a row of an interlaced pass */
} codec;

static void on_error(png_structp png, png_const_charp message) {
    lk_error_set("bad PNG: %s", message);
    png_longjmp(png, 1);
}

static void on_warning(png_structp, png_const_charp) {
}

static void read_bytes(png_structp png, png_bytep data, size_t size) {
    if (lk_input_read(png_get_io_ptr(png), data, size) != LK_OK)
        png_longjmp(png, 1);
}

static void fill_table(codec *c) {
    png_colorp colours = NULL;
    if (png_get_color_type(c->png, c->info) == PNG_COLOR_TYPE_PALETTE)
        png_get_PLTE(c->png, c->info, &colours, &c->levels);
    else if (c->depth < 8)
        c->levels = 1 << c->depth;
    for (int i = 0; i < c->levels; i++) {
        const lk_array entry = {c->table[i], LK_U8, c->colour ? 3 : 2, .shape = {1, 1, 3}};
        if (colours)
            lk_pixel_put(&entry, 0, colours[i].red, colours[i].green, colours[i].blue);
        else
            c->table[i][0] = (uint8_t)(i * UINT8_MAX / (c->levels - 1));
    }
}

static lk_status look_up(const codec *c, const uint8_t *restrict row, int64_t pixels,
                         uint8_t *restrict to) {
    const int depth = c->depth;
    const bool colour = c->colour;
    int highest = 0;
    for (int64_t x = 0, bit = 0; x < pixels; x++, bit += depth) {
        const int level = row[bit >> 3] >> (8 - depth - (bit & 7)) & ((1 << depth) - 1);
        highest = level > highest ? level : highest;
        if (colour)
            memcpy(to + 3 * x, c->table[level], 3);
        else
            to[x] = c->table[level][0];
    }
    return highest < c->levels ? LK_OK
                               : LK_FAIL(LK_ERROR_FILE, "bad PNG: a pixel is not in the palette");
}

static lk_status read_row(const codec *c, int64_t pixels, bool first, const lk_array *image,
                          uint8_t *to) {
    const int64_t samples = pixels * c->channels;
    const lk_layout layout = lk_layout_interleaved(image->type, c->channels);
    const uint8_t *row;
    LK_TRY(lk_png_rows_next(c->rows, lk_divide_up(samples * c->depth, 8), first, &row));
    if (c->levels)
        return look_up(c, row, pixels, to);
    if (c->depth == 8)
        return lk_pixels_convert(layout, row, pixels, image, to);
    uint16_t *wide = (uint16_t *)c->buffer;
    for (int64_t i = 0; i < samples; i++)
        wide[i] = (uint16_t)(row[2 * i] << 8 | row[2 * i + 1]);
    return lk_pixels_convert(layout, wide, pixels, image, to);
}

/* Each pass is a small image. Spreading its finished pixels spares holding the whole as stored. */
static lk_status read_pass(const codec *c, int pass, uint8_t *pixels, const lk_array *image) {
    const int64_t size = lk_array_stride(image, 1);
    const int64_t columns = PNG_PASS_COLS(image->shape[1], pass);
    for (int64_t y = 0; columns > 0 && y < PNG_PASS_ROWS(image->shape[0], pass); y++) {
        LK_TRY(read_row(c, columns, y == 0, image, pixels));
        uint8_t *row = lk_array_row(image, PNG_ROW_FROM_PASS_ROW(y, pass));
        for (int64_t x = 0; x < columns; x++)
            for (int64_t byte = 0; byte < size; byte++)
                row[PNG_COL_FROM_PASS_COL(x, pass) * size + byte] = pixels[x * size + byte];
    }
    return LK_OK;
}

static lk_status read_pixels(codec *c, lk_input *input, const lk_array *image) {
    const int64_t row_bytes = image->shape[1] * c->channels * (int64_t)lk_type_size(image->type);
    c->buffer = lk_buffer_allocate(row_bytes + lk_array_stride(image, 0));
    if (!c->buffer)
        return LK_ERROR_MEMORY;
    LK_TRY(lk_png_rows_open(input, row_bytes, (int)lk_divide_up((int64_t)c->channels * c->depth, 8),
                            &c->rows));
    if (png_get_interlace_type(c->png, c->info) == PNG_INTERLACE_NONE)
        for (int64_t y = 0; y < image->shape[0]; y++)
            LK_TRY(read_row(c, image->shape[1], y == 0, image, lk_array_row(image, y)));
    else
        for (int pass = 0; pass < PNG_INTERLACE_ADAM7_PASSES; pass++)
            LK_TRY(read_pass(c, pass, c->buffer + row_bytes, image));
    return lk_png_rows_finish(c->rows);
}

static lk_status decode(codec *c, lk_input *input, lk_array *image) {
    png_set_read_fn(c->png, input, read_bytes);
    png_set_user_limits(c->png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_keep_unknown_chunks(c->png, PNG_HANDLE_CHUNK_NEVER, NULL, -1); /* all metadata */
    png_read_info(c->png, c->info);
    const int64_t rows = png_get_image_height(c->png, c->info);
    const int64_t columns = png_get_image_width(c->png, c->info);
    c->depth = png_get_bit_depth(c->png, c->info);
    c->channels = png_get_channels(c->png, c->info);
    LK_TRY(lk_image_check_size(rows, columns));
    const int64_t bits = rows * columns * c->depth * c->channels;
    LK_TRY(lk_input_check_claim(rows, columns, bits / 8 / MOST_DEFLATE_RATIO, input->size));
    c->colour = input->colour && png_get_color_type(c->png, c->info) & PNG_COLOR_MASK_COLOR;
    fill_table(c);
    LK_TRY(lk_image_allocate(c->depth == 16 ? LK_U16 : LK_U8, rows, columns, c->colour, image));
    return read_pixels(c, input, image);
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
    free(c.rows);
    free(c.buffer);
    return status;
}
