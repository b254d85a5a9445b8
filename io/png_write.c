/* Writing PNG. Bands of rows are compressed side by side, by ISA-L, and joined into one stream. */
#include "core/base.h"
#include "formats.h"
#include "image.h"
#include "isal.h"
#include "output.h"

#include <arpa/inet.h>
#include <png.h>
#include <stdlib.h>

enum {
    BAND_BYTES = 128 << 10, /* a band forgets the one before, which costs under 1% of the size */
    BANDS = 64,             /* held at once */
    ADLER_BASE = 65521
};

typedef struct band {
    uint8_t *packed;
    uint32_t packed_bytes, bytes, adler;
} band;

typedef struct encoder {
    const lk_picture *picture;
    int64_t row_bytes, band_rows;
    int64_t first_row; /* of the bands in hand */
    band bands[BANDS];
} encoder;

/* What a thread needs for one band. Two converted rows and the filtered ones follow it. */
typedef struct workspace {
    struct isal_zstream deflater;
    uint8_t tables[ISAL_DEF_LVL1_MEDIUM];
} workspace;

static lk_status put_chunk(FILE *stream, const char *type, const void *data, uint32_t size) {
    const uint32_t length = htonl(size);
    const uint32_t crc =
        htonl(crc32_gzip_refl(crc32_gzip_refl(0, (const uint8_t *)type, 4), data, size));
    LK_TRY(lk_output_put(stream, &length, sizeof length));
    LK_TRY(lk_output_put(stream, type, 4));
    LK_TRY(lk_output_put(stream, data, size));
    return lk_output_put(stream, &crc, sizeof crc);
}

static const uint8_t *find_samples(const encoder *e, int64_t y, uint8_t *pair) {
    const lk_picture *picture = e->picture;
    uint8_t *room = pair + (y & 1) * e->row_bytes;
    if (y < 0)
        return memset(room, 0, (size_t)e->row_bytes);
    if (!picture->convert)
        return lk_array_row(picture->image, y);
    picture->convert(picture->context, lk_array_row(picture->image, y), picture->image->shape[1],
                     room);
    return room;
}

/* Filters every row by the one above: on disparities the best single filter, and it vectorises. */
static void filter_rows(const encoder *e, int64_t top, int64_t rows, uint8_t *pair,
                        uint8_t *restrict filtered) {
    const int64_t row_bytes = e->row_bytes;
    const uint8_t *above = find_samples(e, top - 1, pair);
    for (int64_t y = top; y < top + rows; y++, filtered += 1 + row_bytes) {
        const uint8_t *row = find_samples(e, y, pair);
        filtered[0] = PNG_FILTER_VALUE_UP;
        if (e->picture->type == LK_U16 && LK_LITTLE_ENDIAN) {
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

static lk_status pack_band(void *context, int64_t index, int) {
    encoder *e = context;
    band *b = &e->bands[index];
    const int64_t top = e->first_row + index * e->band_rows;
    const int64_t rows_left = e->picture->image->shape[0] - top;
    const int64_t rows = lk_min(e->band_rows, rows_left);
    b->bytes = (uint32_t)(rows * (1 + e->row_bytes));
    const uint32_t bound = b->bytes + b->bytes / 64 + ISAL_DEF_MAX_HDR_SIZE;
    /* Only the last band is smaller than the first that used this place. */
    b->packed = b->packed ? b->packed : lk_buffer_allocate(bound);
    workspace *w =
        b->packed ? lk_buffer_allocate((int64_t)sizeof *w + 2 * e->row_bytes + b->bytes) : NULL;
    if (!w)
        return LK_ERROR_MEMORY;
    uint8_t *pair = (uint8_t *)(w + 1), *filtered = pair + 2 * e->row_bytes;
    filter_rows(e, top, rows, pair, filtered);
    b->adler = isal_adler32(1, filtered, b->bytes);

    struct isal_zstream *z = &w->deflater;
    isal_deflate_stateless_init(z);
    z->level = 1;
    z->level_buf = w->tables;
    z->level_buf_size = sizeof w->tables;
    z->end_of_stream = rows == rows_left;
    z->flush = z->end_of_stream ? NO_FLUSH : FULL_FLUSH;
    z->next_in = filtered;
    z->avail_in = b->bytes;
    z->next_out = b->packed;
    z->avail_out = bound;
    const int result = isal_deflate_stateless(z);
    lk_isal_leave();
    b->packed_bytes = z->total_out;
    free(w);
    return result == COMP_OK ? LK_OK
                             : LK_FAIL(LK_ERROR_FILE, "cannot compress: ISA-L error %d", result);
}

/* The checksum of some bytes followed by a band's. Its lower half is 1 more than the bytes' sum,
 * and its upper half the sum of the lower one after each byte. */
static uint32_t join_adlers(uint32_t before, const band *b) {
    const uint64_t sum = (before & UINT16_MAX) + ADLER_BASE - 1;
    const uint64_t low = (sum + (b->adler & UINT16_MAX)) % ADLER_BASE;
    const uint64_t high = ((before >> 16) + (b->adler >> 16) + sum * b->bytes) % ADLER_BASE;
    return (uint32_t)(high << 16 | low);
}

static lk_status put_pixels(FILE *stream, encoder *e) {
    const int64_t rows = e->picture->image->shape[0];
    uint32_t adler = 1;
    LK_TRY(put_chunk(stream, "IDAT", "\x78\x01", 2)); /* zlib's header */
    for (; e->first_row < rows; e->first_row += BANDS * e->band_rows) {
        const int64_t count = lk_min(BANDS, lk_divide_up(rows - e->first_row, e->band_rows));
        LK_TRY(lk_device_share_work(e->picture->device, count, pack_band, e));
        for (const band *b = e->bands; b < e->bands + count; b++) {
            LK_TRY(put_chunk(stream, "IDAT", b->packed, b->packed_bytes));
            adler = join_adlers(adler, b);
        }
    }
    return put_chunk(stream, "IDAT", &(uint32_t){htonl(adler)}, sizeof adler);
}

lk_status lk_png_encode(FILE *stream, const void *contents) {
    const lk_picture *picture = contents;
    const int64_t *shape = picture->image->shape;
    const int size = (int)lk_type_size(picture->type);
    uint8_t header[13] = {[8] = (uint8_t)(8 * size),
                          picture->palette ? PNG_COLOR_TYPE_PALETTE : PNG_COLOR_TYPE_GRAY};
    png_save_uint_32(header, (png_uint_32)shape[1]);
    png_save_uint_32(header + 4, (png_uint_32)shape[0]);
    LK_TRY(lk_output_print(stream, "\x89PNG\r\n\x1a\n"));
    LK_TRY(put_chunk(stream, "IHDR", header, sizeof header));
    if (picture->palette)
        LK_TRY(put_chunk(stream, "PLTE", picture->palette, 3 * LK_PALETTE_SIZE));

    encoder e = {picture, shape[1] * size,
                 .band_rows = lk_divide_up(BAND_BYTES, 1 + shape[1] * size)};
    const lk_status status = put_pixels(stream, &e);
    for (int i = 0; i < BANDS; i++)
        free(e.bands[i].packed);
    return status == LK_OK ? put_chunk(stream, "IEND", "", 0) : status;
}
