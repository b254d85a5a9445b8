/* From a PNG's IDAT chunks to rows of samples. */
#include "png_rows.h"

#include "core/base.h"
#include "image.h"
#include "isal.h"

#include <arpa/inet.h>
#include <png.h>

enum {
    PACKED_BYTES = 64 << 10,
    INFLATED_BYTES = 128 << 10, /* ISA-L copies its window for each call, so this is several */
    LANES = 8                   /* the bytes of the largest pixel, and the slack after each row */
};

struct lk_png_rows {
    lk_input *input;
    char type[4]; /* of the chunk being read */
    uint32_t left, crc;
    struct inflate_state inflater;
    uint8_t packed[PACKED_BYTES];

    int pixel_bytes;
    uint8_t *row, *above;
    uint8_t *inflated; /* filtered rows, of which `next` to `end` are unread */
    uint8_t *next, *end;
    int64_t capacity;
};

static bool is_in(const lk_png_rows *r, const char *type) {
    return memcmp(r->type, type, sizeof r->type) == 0;
}

static lk_status start_chunk(lk_png_rows *r) {
    LK_TRY(lk_input_read(r->input, &r->left, sizeof r->left));
    LK_TRY(lk_input_read(r->input, r->type, sizeof r->type));
    r->left = ntohl(r->left);
    r->crc = crc32_gzip_refl(0, (const uint8_t *)r->type, sizeof r->type);
    return LK_OK;
}

/* Reads `*size` more bytes of the chunk. With its last ones, it is checked and the next begun. */
static lk_status read_some(lk_png_rows *r, uint32_t *size) {
    *size = (uint32_t)lk_min(r->left, PACKED_BYTES);
    LK_TRY(lk_input_read(r->input, r->packed, *size));
    r->crc = crc32_gzip_refl(r->crc, r->packed, *size);
    r->left -= *size;
    if (r->left > 0)
        return LK_OK;
    uint32_t crc;
    LK_TRY(lk_input_read(r->input, &crc, sizeof crc));
    if (is_in(r, "IDAT") && ntohl(crc) != r->crc)
        return LK_FAIL(LK_ERROR_FILE, "bad PNG: IDAT: CRC error");
    return start_chunk(r);
}

/* Adds to the unread bytes, unless the stream ends first. */
static lk_status inflate_more(lk_png_rows *r) {
    struct inflate_state *z = &r->inflater;
    const int64_t unread = r->end - r->next;
    r->next = memmove(r->inflated, r->next, (size_t)unread);
    z->next_out = r->end = r->next + unread;
    z->avail_out = (uint32_t)(r->capacity - unread);
    while (z->next_out == r->end && z->block_state != ISAL_BLOCK_FINISH) {
        if (isal_inflate(z) != ISAL_DECOMP_OK)
            return LK_FAIL(LK_ERROR_FILE, "bad PNG: its compressed data is damaged");
        if (z->next_out != r->end || z->block_state == ISAL_BLOCK_FINISH)
            break;
        if (z->avail_in > 0 || !is_in(r, "IDAT"))
            return LK_FAIL(LK_ERROR_FILE, "bad PNG: its compressed data is cut short");
        z->next_in = r->packed;
        LK_TRY(read_some(r, &z->avail_in));
    }
    lk_isal_leave();
    r->end = z->next_out;
    return LK_OK;
}

/* A pixel's bytes, widened. Lanes beyond the pixel hold nonsense, which the next one overwrites. */
typedef int16_t lanes __attribute__((vector_size(2 * LANES)));
typedef uint8_t halves __attribute__((vector_size(2 * LANES)));
typedef uint64_t words __attribute__((vector_size(2 * LANES)));
static_assert(LK_LITTLE_ENDIAN, "a lane's lower half comes first");

static inline lanes load(const uint8_t *from) {
    uint64_t bytes;
    memcpy(&bytes, from, sizeof bytes);
    return (lanes)__builtin_shufflevector((halves)(words){bytes}, (halves){0}, 0, 16, 1, 17, 2, 18,
                                          3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
}

static inline void store(uint8_t *to, lanes pixel) {
    const halves bytes = __builtin_shufflevector((halves)pixel, (halves)pixel, 0, 2, 4, 6, 8, 10,
                                                 12, 14, 16, 18, 20, 22, 24, 26, 28, 30);
    memcpy(to, &(uint64_t){((words)bytes)[0]}, LANES);
}

static inline lanes choose(lanes mask, lanes set, lanes clear) {
    return (set & mask) | (clear & ~mask);
}

/* Whichever of the three is nearest to left + up - corner. That is the corner if it lies in the
 * middle third between the other two, and else the one of them that is further from it. */
static inline lanes paeth(lanes left, lanes up, lanes corner) {
    lanes least, most;
    for (int i = 0; i < LANES; i++) {
        least[i] = (int16_t)(left[i] < up[i] ? left[i] : up[i]);
        most[i] = (int16_t)(left[i] < up[i] ? up[i] : left[i]);
    }
    const lanes stretched = 3 * corner - up - left;
    return choose(stretched > least, choose(most > stretched, corner, least), most);
}

/* Each pixel waits for the one before, so its bytes go side by side. */
static inline __attribute__((always_inline)) void predict(int filter, const uint8_t *stored,
                                                          const uint8_t *above, int64_t bytes,
                                                          int step, uint8_t *row) {
    lanes left = {0}, corner = {0};
    for (int64_t i = 0; i < bytes; i += step) {
        const lanes up = load(above + i);
        const lanes guess = filter == PNG_FILTER_VALUE_SUB   ? left
                            : filter == PNG_FILTER_VALUE_AVG ? (left + up) >> 1
                                                             : paeth(left, up, corner);
        left = (guess + load(stored + i)) & UINT8_MAX;
        corner = up;
        store(row + i, left);
    }
}

static lk_status unfilter(int filter, const uint8_t *restrict stored, const uint8_t *restrict above,
                          int64_t bytes, int step, uint8_t *restrict row) {
    if (filter == PNG_FILTER_VALUE_NONE)
        memcpy(row, stored, (size_t)bytes);
    else if (filter == PNG_FILTER_VALUE_UP)
        for (int64_t i = 0; i < bytes; i++)
            row[i] = (uint8_t)(stored[i] + above[i]);
    else if (filter == PNG_FILTER_VALUE_SUB)
        predict(PNG_FILTER_VALUE_SUB, stored, above, bytes, step, row);
    else if (filter == PNG_FILTER_VALUE_AVG)
        predict(PNG_FILTER_VALUE_AVG, stored, above, bytes, step, row);
    else if (filter == PNG_FILTER_VALUE_PAETH)
        predict(PNG_FILTER_VALUE_PAETH, stored, above, bytes, step, row);
    else
        return LK_FAIL(LK_ERROR_FILE, "bad PNG: a row has the unknown filter %d", filter);
    return LK_OK;
}

lk_status lk_png_rows_open(lk_input *input, int64_t most_row_bytes, int pixel_bytes,
                           lk_png_rows **rows) {
    const int64_t room = most_row_bytes + LANES, capacity = INFLATED_BYTES + room;
    lk_png_rows *r = *rows = lk_buffer_allocate((int64_t)sizeof *r + 2 * room + capacity + LANES);
    if (!r)
        return LK_ERROR_MEMORY;
    r->input = input;
    r->pixel_bytes = pixel_bytes;
    r->row = (uint8_t *)(r + 1);
    r->above = r->row + room;
    r->inflated = r->next = r->end = r->above + room;
    r->capacity = capacity;
    isal_inflate_init(&r->inflater);
    r->inflater.crc_flag = ISAL_ZLIB;
    if (fseeko(input->stream, -8, SEEK_CUR) != 0)
        return LK_FAIL(LK_ERROR_FILE, "%s", lk_input_shortfall(input));
    return start_chunk(r);
}

lk_status lk_png_rows_next(lk_png_rows *r, int64_t bytes, bool first, const uint8_t **row) {
    while (r->end - r->next <= bytes) {
        if (r->inflater.block_state == ISAL_BLOCK_FINISH)
            return LK_FAIL(LK_ERROR_FILE, "bad PNG: it has too few rows");
        LK_TRY(inflate_more(r));
    }
    uint8_t *above = first ? memset(r->row, 0, (size_t)bytes) : r->row;
    *row = r->row = r->above;
    r->above = above;
    const uint8_t *stored = r->next;
    r->next += 1 + bytes;
    return unfilter(stored[0], stored + 1, above, bytes, r->pixel_bytes, r->row);
}

/* Like libpng, this lets data past the last row by. It is not inflated, so it costs no time. */
lk_status lk_png_rows_finish(lk_png_rows *r) {
    if (r->next == r->end)
        LK_TRY(inflate_more(r));
    for (uint32_t size; !is_in(r, "IEND");)
        LK_TRY(read_some(r, &size));
    return lk_input_read(r->input, &r->crc, sizeof r->crc);
}
