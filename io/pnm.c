/* Reading PBM, PGM and PPM, plain (P1 to P3) and binary (P4 to P6), and writing binary PGM. */
#include "core/base.h"
#include "formats.h"
#include "image.h"
#include "output.h"
#include "samples.h"
#include "words.h"

#include <inttypes.h>
#include <stdlib.h>

/* In PBM a set bit is ink. */
static uint8_t grey_of_bit(int bit) {
    return bit ? 0 : UINT8_MAX;
}

static lk_status read_packed_bits(lk_input *input, int64_t rows, int64_t columns, lk_array *image) {
    const int64_t row_bytes = lk_divide_up(columns, 8);
    LK_TRY(lk_words_end_header(input, rows * row_bytes));
    LK_TRY(lk_input_check_claim(rows, columns, rows * row_bytes, lk_input_remaining(input)));
    LK_TRY(lk_image_allocate(LK_U8, rows, columns, false, image));
    for (int64_t y = 0; y < rows; y++) {
        uint8_t *row = lk_array_row(image, y);
        LK_TRY(lk_input_read(input, row, (size_t)row_bytes));
        for (int64_t x = columns - 1; x >= 0; x--) /* backwards, to unpack in place */
            row[x] = grey_of_bit(row[x / 8] >> (7 - x % 8) & 1);
    }
    return LK_OK;
}

/* P1's digits need no blanks between them. */
static lk_status read_plain_bit(lk_input *input, int *grey) {
    int bit = lk_words_peek(input) - '0';
    if (bit == 0 || bit == 1)
        (void)getc_unlocked(input->stream);
    else
        LK_TRY(lk_words_read_number(input, "a sample", 0, 1, &bit));
    *grey = grey_of_bit(bit);
    return LK_OK;
}

static lk_status read_plain(lk_input *input, const lk_raster *raster, bool bits, lk_array *image) {
    const int64_t pixels = raster->rows * raster->columns;
    LK_TRY(lk_input_check_claim(raster->rows, raster->columns, pixels * raster->channels,
                                lk_input_remaining(input)));
    LK_TRY(lk_image_allocate(lk_samples_type(raster->samples), raster->rows, raster->columns,
                             input->colour && raster->channels == 3, image));
    const int step = raster->channels / 3; /* from one colour to the next */
    for (int64_t i = 0; i < pixels; i++) {
        int samples[3] = {0};
        for (int *sample = samples; sample < samples + raster->channels; sample++)
            LK_TRY(
                bits ? read_plain_bit(input, sample)
                     : lk_words_read_number(input, "a sample", 0, raster->samples.maximum, sample));
        lk_pixel_put(image, i, samples[0], samples[step], samples[step + step]);
    }
    /* Samples left over mean a wrong size in the header, and so a sheared image. */
    const int next = lk_words_peek(input);
    if (next >= '0' && next <= '9')
        return LK_FAIL(LK_ERROR_FILE, "more samples than %" PRId64 "x%" PRId64 " pixels take",
                       raster->columns, raster->rows);
    return LK_OK;
}

lk_status lk_pnm_read(lk_input *input, lk_array *image) {
    char kind;
    lk_raster raster = {0};
    LK_TRY(lk_words_read_header(input, &kind, &raster.rows, &raster.columns));
    if (kind < '1' || kind > '6')
        return LK_FAIL(LK_ERROR_FILE, "P%c is not one of P1 to P6", kind);
    if (kind == '4')
        return read_packed_bits(input, raster.rows, raster.columns, image);
    int maximum = 1;
    if (kind != '1')
        LK_TRY(lk_words_read_number(input, "the maximum value", 1, UINT16_MAX, &maximum));
    raster.channels = kind == '3' || kind == '6' ? 3 : 1;
    raster.samples = (lk_samples){LK_NUMBER_UNSIGNED, maximum > UINT8_MAX ? 2 : 1, LK_LITTLE_ENDIAN,
                                  (uint16_t)maximum};
    if (kind <= '3')
        return read_plain(input, &raster, kind == '1', image);
    LK_TRY(lk_words_end_header(input, lk_raster_bytes(&raster)));
    LK_TRY(lk_raster_check(input, &raster));
    return lk_raster_read(input, &raster, image);
}

lk_status lk_pgm_encode(FILE *stream, const void *contents) {
    const lk_array *image = contents;
    const int64_t columns = image->shape[1];
    const lk_samples stored = {LK_NUMBER_UNSIGNED, (int)lk_type_size(image->type), LK_LITTLE_ENDIAN,
                               image->type == LK_U8 ? UINT8_MAX : UINT16_MAX};
    LK_TRY(lk_output_print(stream, "P5\n%" PRId64 " %" PRId64 "\n%d\n", columns, image->shape[0],
                           stored.maximum));
    const size_t bytes = (size_t)(columns * stored.bytes);
    void *row = lk_buffer_allocate((int64_t)bytes);
    lk_status status = row ? LK_OK : LK_ERROR_MEMORY;
    for (int64_t y = 0; status == LK_OK && y < image->shape[0]; y++) {
        /* Swapping bytes is its own inverse. */
        status = lk_samples_decode(stored, memcpy(row, lk_array_row(image, y), bytes), columns);
        if (status == LK_OK)
            status = lk_output_put(stream, row, bytes);
    }
    free(row);
    return status;
}
