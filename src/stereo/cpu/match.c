/* The CPU matcher: prepares a band's planes, then searches it in tiles, each from top to bottom. */
#include "stereo/cpu/pick.h"
#include "stereo/cpu/rows.h"
#include "stereo/cpu/texture.h"

#include <stdlib.h>

enum {
    TILE_BYTES = 128 << 10 /* of costs: a good part of a second-level cache */
};

/* A band's scratch memory. Plane row j is image row top - window / 2 - 1 + j. */
typedef struct workspace {
    int64_t bytes;
    int64_t width; /* rounded up to whole batches */
    int tile;
    tile_sums sums;
    sample *left;
    sample *right;
    lane *texture_columns;
    lane *lowest; /* each pixel's cost, for the left-right check */
    uint *claims; /* check_row()'s scratch */
} workspace;

static void *take(workspace *w, char *scratch, int64_t count, size_t size) {
    const int64_t offset = w->bytes;
    w->bytes += lk_round_up(count * (int64_t)size, LK_CACHE_LINE);
    return scratch ? scratch + offset : NULL;
}

/* With null `scratch` this only adds up the bytes. */
static workspace lay_out(const stereo_settings *settings, int rows, char *scratch) {
    const int window = settings->window;
    const int64_t slots = lk_round_up(settings->disparities, PACKET_LANES);
    const int64_t width = lk_round_up(settings->width, BATCH);
    const int64_t pitch = lk_round_up(width + window + slots + PACKET_LANES, PACKET_LANES);
    const char *e = getenv("TB");
    const int64_t widest =
        lk_max((e ? atoi(e) << 10 : TILE_BYTES) / (slots * (int64_t)sizeof(lane)), 4L * window);
    workspace w = {.width = width,
                   .tile =
                       (int)lk_round_up(lk_divide_up(width, lk_divide_up(width, widest)), BATCH),
                   .sums = {.slots = slots, .pitch = pitch, .window = window}};
    for (int i = 0; i < PACKET_LANES; i++)
        w.sums.padding[i / LANES][i % LANES] =
            slots - PACKET_LANES + i < settings->disparities ? 0 : NO_COST;
    w.left = take(&w, scratch, (rows + window) * pitch, sizeof(sample));
    w.right = take(&w, scratch, (rows + window) * pitch, sizeof(sample));
    w.sums.changes = take(&w, scratch, RING * slots, sizeof(sample));
    /* pick() copies a few lanes from either side of the costs, so buffers of lanes flank them. */
    w.sums.running = take(&w, scratch, slots, sizeof(lane));
    w.sums.costs = take(&w, scratch, w.tile * slots, sizeof(lane));
    w.texture_columns = take(&w, scratch, w.tile + window + PACKET_LANES, sizeof(lane));
    w.lowest = take(&w, scratch, settings->left_right ? rows * width : 0, sizeof(lane));
    w.claims = take(&w, scratch, settings->left_right ? 4 * width : 0, sizeof(uint));
    return w;
}

static int64_t scratch_bytes(const stereo_settings *settings, int rows) {
    return lay_out(settings, rows, NULL).bytes;
}

/* `packets` is a constant at each call: all of a pixel's if they fit in registers, and otherwise
 * those left over from `passes` of MOST_PACKETS. */
LK_INLINE void search_with(const stereo_settings *settings, tile_sums t, bool filling, int first,
                           int pixels, int64_t passes, int packets, picks *p) {
    const int64_t pass_slots = MOST_PACKETS * PACKET_LANES;
    t.slots = passes * pass_slots + packets * PACKET_LANES;
    for (int64_t pass = 0; pass < passes; pass++)
        sum_batch(&t, filling, first, pixels, pass * pass_slots, MOST_PACKETS, false,
                  p->lowest_lanes);
    sum_batch(&t, filling, first, pixels, passes * pass_slots, packets, true, p->lowest_lanes);
    if (!filling)
        pick(settings, t.costs + first * t.slots, t.slots, pixels, p);
}

LK_INLINE void search_unrolled(const stereo_settings *settings, const tile_sums *t, bool filling,
                               int first, int pixels, int64_t passes, picks *p) {
    const int64_t rest = t->slots / PACKET_LANES - passes * MOST_PACKETS;
#pragma GCC unroll 8
    for (int packets = 1; packets <= MOST_PACKETS; packets++)
        if (packets == rest)
            search_with(settings, *t, filling, first, pixels, passes, packets, p);
}

/* Updates a batch's costs and, once the window is full, picks from them. */
static __attribute__((noinline)) void search(const stereo_settings *settings, const tile_sums *t,
                                             int first, int pixels, picks *p) {
    const int64_t passes = (t->slots / PACKET_LANES - 1) / MOST_PACKETS;
    if (t->filling)
        search_unrolled(settings, t, true, first, pixels, passes, p);
    else if (passes == 0)
        search_unrolled(settings, t, false, first, pixels, 0, p);
    else
        search_unrolled(settings, t, false, first, pixels, passes, p);
}

/* Makes plane row `row` the entering one of the tile that starts at column `from`. */
static void enter_row(workspace *w, int from, int row, int filling) {
    w->sums.left = w->left + row * w->sums.pitch + from;
    w->sums.right = w->right + row * w->sums.pitch + from;
    w->sums.filling = filling;
}

/* Sums the planes' first `window` rows, as many at once as a sample can hold the total of. */
static void fill_window(const stereo_settings *settings, workspace *w, int from, int width,
                        int64_t texture_columns, picks *p) {
    const int window = settings->window;
    const int at_once = sizeof(sample) == 1 ? INT8_MAX / (8 * settings->prefilter) : window;
    memset(w->sums.costs, 0, (size_t)(width * w->sums.slots) * sizeof(lane));
    for (int row = 0; row < window; row += at_once) {
        enter_row(w, from, row, min(at_once, window - row));
        for (int x = 0; x < width; x += BATCH)
            search(settings, &w->sums, x, min(BATCH, width - x), p);
    }
    memset(w->texture_columns, 0,
           (size_t)lk_round_up(texture_columns + 1, PACKET_LANES) * sizeof(lane));
    for (int row = 0; row < window; row++)
        step_texture(w->texture_columns, texture_columns, w->left + row * w->sums.pitch + from,
                     NULL);
}

static void match_tile(const stereo_frame *frame, workspace *w, lk_stereo_band band, int from) {
    const stereo_settings *settings = &frame->settings;
    const int window = settings->window;
    const int width = min(w->tile, settings->width - from);
    const int64_t texture_columns = settings->texture ? lk_round_up(width, BATCH) + window - 1 : 0;
    _Alignas(LK_CACHE_LINE) picks p = {0};
    lane texture[BATCH] = {0};
    fill_window(settings, w, from, width, texture_columns, &p);

    for (int row = 0; row < band.rows; row++) {
        enter_row(w, from, row + window, 0);
        step_texture(w->texture_columns, texture_columns, w->sums.left,
                     w->sums.left - window * w->sums.pitch);
        float *out = stereo_disparity_row(frame, band.top + row) + from;
        for (int x = 0; x < width; x += BATCH) {
            const int pixels = min(BATCH, width - x);
            search(settings, &w->sums, x, pixels, &p);
            if (settings->texture)
                sum_texture(w->texture_columns + x, window, texture);
            float tail[BATCH];
            decide_batch(*settings, &p, texture, pixels == BATCH ? out + x : tail);
            if (pixels < BATCH)
                memcpy(out + x, tail, (size_t)pixels * sizeof *tail);
            if (settings->left_right)
                memcpy(w->lowest + row * w->width + from + x, p.lowest, sizeof p.lowest);
        }
    }
}

static void match(const stereo_frame *frame, lk_stereo_band band, void *scratch) {
    const stereo_settings *settings = &frame->settings;
    workspace w = lay_out(settings, band.rows, scratch);
    const int64_t pitch = w.sums.pitch;
    for (int row = 0; row < band.rows + settings->window; row++) {
        const int y = band.top - settings->window / 2 - 1 + row;
        prepare_row(settings, frame->left, stereo_plane_origin(settings, false), y,
                    (int)(pitch - w.sums.slots), w.left + row * pitch);
        prepare_row(settings, frame->right, stereo_plane_origin(settings, true), y, (int)pitch,
                    w.right + row * pitch);
    }
    for (int from = 0; from < settings->width; from += w.tile)
        match_tile(frame, &w, band, from);
    for (int row = 0; row < band.rows && settings->left_right; row++)
        check_row(*settings, w.lowest + row * w.width, stereo_disparity_row(frame, band.top + row),
                  (int *)w.claims, w.claims + w.width, w.claims + 2 * w.width);
}

const lk_stereo_matcher STEREO_MATCHER = {LANES, scratch_bytes, match};
