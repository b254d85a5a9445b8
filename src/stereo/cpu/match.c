/* The CPU matcher: prepares a band's planes, then searches it in tiles, each from top to bottom. */
#include "stereo/cpu/rows.h"
#include "stereo/cpu/search.h"

#include <stdlib.h>

enum {
    TILE_BYTES = 128 << 10 /* of column sums: a good part of a second-level cache */
};

/* A band's scratch memory. Plane row j is image row top - window / 2 - 1 + j. */
typedef struct workspace {
    int64_t bytes;
    int64_t slots;
    int64_t pitch;
    int tile;
    lane *left;
    lane *right;
    lane *columns;
    lane *costs;
    lane *texture_columns;
    lane *lowest; /* each pixel's cost, for the left-right check */
    uint *claims; /* check_row()'s scratch */
} workspace;

static void *take(workspace *w, char *scratch, int64_t count, int64_t size) {
    const int64_t offset = w->bytes;
    w->bytes += lk_round_up(count * size, LK_CACHE_LINE);
    return scratch ? scratch + offset : NULL;
}

/* With null `scratch` this only adds up the bytes. */
static workspace lay_out(const stereo_settings *settings, int rows, char *scratch) {
    const int64_t size = sizeof(lane);
    const int64_t width = lk_round_up(settings->width, BATCH);
    workspace w = {.slots = lk_round_up(settings->disparities, LANES)};
    w.pitch = lk_round_up(width + settings->window + w.slots + LANES, LANES);
    const char *e = getenv("TB");
    const int64_t widest =
        lk_max((e ? atoi(e) << 10 : TILE_BYTES) / (w.slots * size), 4L * settings->window);
    w.tile = (int)lk_round_up(lk_divide_up(width, lk_divide_up(width, widest)), BATCH);
    w.left = take(&w, scratch, (rows + settings->window) * w.pitch, size);
    w.right = take(&w, scratch, (rows + settings->window) * w.pitch, size);
    w.columns = take(&w, scratch, (w.tile + settings->window) * w.slots, size);
    w.costs = take(&w, scratch, (BATCH + 1) * w.slots + NEAR, size);
    w.texture_columns = take(&w, scratch, w.tile + settings->window + LANES, size);
    w.lowest = take(&w, scratch, settings->left_right ? rows * width : 0, size);
    w.claims = take(&w, scratch, settings->left_right ? 4 * width : 0, sizeof(uint));
    return w;
}

static int64_t scratch_bytes(const stereo_settings *settings, int rows) {
    return lay_out(settings, rows, NULL).bytes;
}

static plane_rows rows_at(const workspace *w, int column, int row) {
    return (plane_rows){w->left + row * w->pitch + column, w->right + row * w->pitch + column};
}

/* Sums the first `window` rows of the planes, which the first step down turns into the top row's.
 */
static void start_columns(const workspace *w, int window, int from, int columns) {
    memset(w->columns, 0, (size_t)((columns + 1) * w->slots) * sizeof(lane));
    for (int x = 0; x < columns; x++) {
        vector left[LK_STEREO_MAX_WINDOW];
        for (int j = 0; j < window; j++)
            left[j] = splat(*rows_at(w, from + x, j).left);
        for (int64_t slot = 0; slot < w->slots; slot += LANES) {
            const lane *right = w->right + from + x + slot;
            vector sum = splat(0);
            for (int j = 0; j < window; j++)
                sum += VECTOR(distance)(left[j], load(right + j * w->pitch));
            store(w->columns + (x + 1) * w->slots + slot, sum);
        }
    }
}

/* For texture, lanes are neighbouring pixels. */
LK_INLINE vector texture_steps(const lane *samples) {
    return VECTOR(distance)(load(samples), load(samples + 1));
}

static void start_texture(const workspace *w, int window, int from, int columns) {
    for (int x = 0; x < columns; x += LANES) {
        vector sum = splat(0);
        for (int j = 0; j < window; j++)
            sum += texture_steps(rows_at(w, from + x, j).left);
        store(w->texture_columns + x, sum);
    }
}

static void step_texture(lane *sums, const search *s, int columns) {
    for (int x = 0; x < columns; x += LANES)
        store(sums + x, load(sums + x) + texture_steps(s->entering.left + x) -
                            texture_steps(s->leaving.left + x));
}

static void sum_texture(const lane *sums, int window, lane *texture) {
    for (int x = 0; x < BATCH; x += LANES) {
        vector sum = splat(0);
        for (int i = 0; i < window; i++)
            sum += load(sums + x + i);
        store(texture + x, sum);
    }
}

static void match_tile(const stereo_frame *frame, const workspace *w, lk_stereo_band band,
                       int from) {
    const stereo_settings *settings = &frame->settings;
    const int window = settings->window;
    const int width = min(w->tile, settings->width - from);
    const int texture_columns = settings->texture ? (int)lk_round_up(width, BATCH) + window - 1 : 0;
    search s = {.slots = w->slots, .window = window, .columns = w->columns, .costs = w->costs};
    for (int i = 0; i < LANES; i++)
        s.padding[i] = w->slots - LANES + i < settings->disparities ? 0 : NO_COST;
    start_columns(w, window, from, width + window - 1);
    start_texture(w, window, from, texture_columns);

    _Alignas(LK_CACHE_LINE) picks p = {0};
    lane texture[BATCH] = {0};
    for (int row = 0; row < band.rows; row++) {
        s.leaving = rows_at(w, from, row);
        s.entering = rows_at(w, from, row + window);
        step_texture(w->texture_columns, &s, texture_columns);
        float *out = stereo_disparity_row(frame, band.top + row) + from;
        for (int x = 0; x < width; x += BATCH) {
            const int pixels = min(BATCH, width - x);
            search_batch(settings, &s, x, pixels, &p);
            if (settings->texture)
                sum_texture(w->texture_columns + x, window, texture);
            float tail[BATCH];
            decide_batch(*settings, &p, texture, pixels == BATCH ? out + x : tail);
            if (pixels < BATCH)
                memcpy(out + x, tail, (size_t)pixels * sizeof *tail);
            if (settings->left_right)
                memcpy(w->lowest + row * lk_round_up(settings->width, BATCH) + from + x, p.lowest,
                       sizeof p.lowest);
        }
    }
}

static void match(const stereo_frame *frame, lk_stereo_band band, void *scratch) {
    const stereo_settings *settings = &frame->settings;
    const workspace w = lay_out(settings, band.rows, scratch);
    for (int row = 0; row < band.rows + settings->window; row++) {
        const int y = band.top - settings->window / 2 - 1 + row;
        prepare_row(settings, frame->left, stereo_plane_origin(settings, false), y,
                    (int)(w.pitch - w.slots), w.left + row * w.pitch);
        prepare_row(settings, frame->right, stereo_plane_origin(settings, true), y, (int)w.pitch,
                    w.right + row * w.pitch);
    }
    for (int from = 0; from < settings->width; from += w.tile)
        match_tile(frame, &w, band, from);
    const int64_t width = lk_round_up(settings->width, BATCH);
    for (int row = 0; row < band.rows && settings->left_right; row++)
        check_row(*settings, w.lowest + row * width, stereo_disparity_row(frame, band.top + row),
                  (int *)w.claims, w.claims + width, w.claims + 2 * width);
}

const lk_stereo_matcher STEREO_MATCHER = {scratch_bytes, match};
