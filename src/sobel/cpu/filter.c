/* Sobel on one core.
 *
 * A row is done a chunk at a time. The first pass filters down the columns, into two short buffers
 * in the first-level cache; the second filters those along the row, once for each output. So a
 * border is a choice of rows and a few entries at the buffers' ends, and nothing is carried from
 * row to row. Large results are written around the cache, which saves reading each line that is
 * about to be overwritten. */
#include "sobel/cpu/along.h"
#include "sobel/cpu/derive.h"

enum {
    AHEAD = SOBEL_MOST_SIZE,         /* after a window's rows comes one to fetch meanwhile */
    PADDED_CHUNK = CHUNK + 6 * LANES /* room for a border, and for whole vectors of bytes */
};

/* Entry LANES of `smooth` and `slope` is the first column that the chunk reads from the image. */
typedef struct buffers {
    alignas(LK_CACHE_LINE) lane smooth[PADDED_CHUNK];
    alignas(LK_CACHE_LINE) lane slope[PADDED_CHUNK];
    alignas(LK_CACHE_LINE) lane dx[CHUNK], dy[CHUNK];
    alignas(LK_CACHE_LINE) uchar results[4 * CHUNK];
} buffers;

static_assert(sizeof(buffers) <= LK_SOBEL_SCRATCH_BYTES, "the buffers fit a thread's scratch");

/* A row of results: the rows of the image that it reads, null where they are zero. */
typedef struct line {
    const uchar *sources[SOBEL_MOST_SIZE];
    uchar *results[SOBEL_OUTPUTS];
    const uchar *next; /* the source that the next row adds, if it should be fetched meanwhile */
} line;

LK_INLINE void filter_vector_down(int bytes, int taps, const uchar *const *rows, lk_long x,
                                  bool smoothed, bool sloped, buffers *b) {
    lanes window[SOBEL_MOST_SIZE] = {0};
    for (int i = 0; i <= 2 * sobel_radius(taps); i++)
        window[i] = load_samples(bytes, rows[i] + x * bytes);
    __builtin_prefetch(rows[AHEAD] + x * bytes);
    if (smoothed)
        *(lanes_unaligned *)&b->smooth[LANES + x] = SOBEL_SMOOTH(taps, window);
    if (sloped)
        *(lanes_unaligned *)&b->slope[LANES + x] = SOBEL_SLOPE(taps, window);
}

/* The last vector steps back, so that nothing past `count` is read. */
LK_INLINE void filter_down(int bytes, int taps, const uchar *const *rows, int count, bool smoothed,
                           bool sloped, buffers *b) {
    for (lk_long x = 0; x < count - LANES; x += LANES)
        filter_vector_down(bytes, taps, rows, x, smoothed, sloped, b);
    filter_vector_down(bytes, taps, rows, max(count - LANES, 0), smoothed, sloped, b);
}

/* The first pass, for `count` results from column `left` on. */
LK_INLINE filtered fill_buffers(const sobel_settings *s, int bytes, int taps, const line *l,
                                int left, int count, buffers *b) {
    static const uchar zeros[4 * PADDED_CHUNK];
    const int radius = sobel_radius(taps);
    const int start = left + sobel_inset(s) - radius, end = start + count + 2 * radius;
    const int first = max(start, 0), columns = min(end, s->width) - first;
    const uchar *rows[AHEAD + 1] = {zeros, zeros, zeros, zeros, zeros, zeros, zeros};
    for (int i = 0; i <= 2 * radius; i++) {
        rows[i] = l->sources[i] ? l->sources[i] + (lk_long)first * bytes : zeros;
        if (columns < LANES)
            rows[i] = memcpy(b->results + i * LK_VECTOR_BYTES, rows[i], (size_t)columns * bytes);
    }
    rows[AHEAD] = l->next ? l->next + (lk_long)first * bytes : rows[0];
    if (s->outputs == 1 << SOBEL_DX)
        filter_down(bytes, taps, rows, columns, true, false, b);
    else if (s->outputs == 1 << SOBEL_DY)
        filter_down(bytes, taps, rows, columns, false, true, b);
    else
        filter_down(bytes, taps, rows, columns, true, true, b);
    for (int x = start < 0 ? start : s->width; x < end; x = x == -1 ? s->width : x + 1) {
        const int folded = sobel_fold(s->border, x, s->width);
        b->smooth[LANES + x - first] = folded < 0 ? 0 : b->smooth[LANES + folded - first];
        b->slope[LANES + x - first] = folded < 0 ? 0 : b->slope[LANES + folded - first];
    }
    return (filtered){b->smooth + (LANES + start - first), b->slope + (LANES + start - first),
                      count};
}

/* One copy of the second pass for each kernel serves all its callers. */
static void filter_with(const sobel_settings *s, int output, bool bytes, const filtered *in,
                        bool stream, void *to) {
    if (s->taps == SOBEL_3)
        filter_output(s, SOBEL_3, output, bytes, *in, stream, to);
    else if (s->taps == SOBEL_SCHARR)
        filter_output(s, SOBEL_SCHARR, output, bytes, *in, stream, to);
    else if (s->taps == SOBEL_5 || sizeof(lane) == 2)
        filter_output(s, SOBEL_5, output, bytes, *in, stream, to);
    else
        filter_output(s, SOBEL_7, output, bytes, *in, stream, to);
}

/* Whole lines go straight to their place, and the rest through a buffer. */
static void write_direct(const sobel_settings *s, int output, filtered in, bool stream, uchar *to,
                         buffers *b) {
    const int bytes = sobel_result_bytes(s, output);
    const int rest = (in.count * bytes % LK_CACHE_LINE) >> (bytes / 2);
    in.count -= rest;
    filter_with(s, output, bytes == 1, &in, stream, to);
    if (rest == 0)
        return;
    const filtered tail = {in.smooth + in.count, in.slope + in.count, rest};
    filter_with(s, output, bytes == 1, &tail, false, b->results);
    memcpy(to + in.count * bytes, b->results, (size_t)rest * bytes);
}

static void write_derived(const sobel_settings *s, int output, int count, bool stream, uchar *to,
                          buffers *b) {
    const int bytes = count * sobel_result_bytes(s, output);
    const bool in_place = !stream && count % LK_VECTOR_BYTES == 0;
    derive(s, output, (gradients){b->dx, b->dy, count}, in_place ? to : b->results);
    const int streamed = stream ? bytes - bytes % LK_CACHE_LINE : 0;
    for (int at = 0; at < streamed; at += LK_VECTOR_BYTES)
        lk_u8_stream(to + at, *(const lk_u8 *)(b->results + at));
    if (!in_place && streamed < bytes)
        memcpy(to + streamed, b->results + streamed, (size_t)(bytes - streamed));
}

static void write_chunk(const lk_sobel_tile *tile, const line *l, int left, const filtered *in,
                        buffers *b) {
    const sobel_settings *s = tile->settings;
    bool has_gradients = false;
    for (unsigned rest = (unsigned)s->outputs; rest; rest &= rest - 1) {
        const int output = __builtin_ctz(rest);
        uchar *to = l->results[output] + (lk_long)left * sobel_result_bytes(s, output);
        const bool stream = tile->stream && (uintptr_t)to % LK_CACHE_LINE == 0;
        if (is_direct(s, output)) {
            write_direct(s, output, *in, stream, to, b);
            continue;
        }
        if (!has_gradients) {
            filter_with(s, SOBEL_DX, false, in, false, b->dx);
            filter_with(s, SOBEL_DY, false, in, false, b->dy);
            has_gradients = true;
        }
        write_derived(s, output, in->count, stream, to, b);
    }
}

LK_INLINE void filter_as(int bytes, int taps, const lk_sobel_tile *tile, const line *l,
                         buffers *b) {
    const sobel_settings *s = tile->settings;
    if (!serves(bytes, taps) || s->bytes != bytes || s->taps != taps)
        return;
    /* A short first chunk puts the others on the lines of the first output, and so most often of
     * all outputs. */
    const int leader = __builtin_ctz((unsigned)s->outputs), size = sobel_result_bytes(s, leader);
    const int left = tile->piece.left, right = left + tile->piece.columns;
    // NOLINTNEXTLINE(*.NullPointerArithm): there is an output, and the line has its address
    const uintptr_t address = (uintptr_t)(l->results[leader] + (lk_long)left * size);
    const int lead = tile->stream ? (int)(-address % LK_CACHE_LINE) >> (size / 2) : 0;
    for (int x = left, count = lead ? lead : CHUNK; x < right; x += count, count = CHUNK) {
        const filtered in = fill_buffers(s, bytes, taps, l, x, min(count, right - x), b);
        write_chunk(tile, l, x, &in, b);
    }
}

LK_INLINE void filter_type(int bytes, const lk_sobel_tile *tile, const line *l, buffers *b) {
    filter_as(bytes, SOBEL_3, tile, l, b);
    filter_as(bytes, SOBEL_SCHARR, tile, l, b);
    filter_as(bytes, SOBEL_5, tile, l, b);
    filter_as(bytes, SOBEL_7, tile, l, b);
}

static void find_line(const lk_sobel_tile *tile, int y, line *l) {
    const sobel_settings *s = tile->settings;
    const int radius = sobel_radius(s->taps);
    const bool fetch = tile->stream && y + sobel_inset(s) + radius + 1 < s->height &&
                       y + 1 < tile->piece.top + tile->piece.rows;
    for (int i = 0; i <= 2 * radius; i++) {
        const int row = sobel_fold(s->border, y + sobel_inset(s) - radius + i, s->height);
        l->sources[i] =
            row < 0 ? NULL : tile->grey + sobel_offset(&tile->steps, tile->piece.frame, row, 0);
    }
    l->next = fetch ? l->sources[2 * radius] + tile->steps.row : NULL;
    for (unsigned rest = (unsigned)s->outputs; rest; rest &= rest - 1)
        l->results[__builtin_ctz(rest)] =
            lk_sobel_address(tile->arrays, __builtin_ctz(rest), tile->piece.frame, y, 0);
}

static void filter(const lk_sobel_tile *tile) {
    buffers *b = tile->scratch;
    line l = {0};
    for (int y = tile->piece.top; y < tile->piece.top + tile->piece.rows; y++) {
        find_line(tile, y, &l);
        filter_type(1, tile, &l, b);
        filter_type(2, tile, &l, b);
        filter_type(4, tile, &l, b);
    }
    if (tile->stream)
        lk_stream_fence();
}

const lk_sobel_kernel LK_ISA_SYMBOL(KERNEL_NAME) = {filter};
