/* SAD on the CPU: prepares a band's planes, then searches it in tiles, each from top to bottom. */
#include "stereo/cpu/check.h"
#include "stereo/cpu/pick.h"
#include "stereo/cpu/rows.h"
#include "stereo/cpu/texture.h"

enum {
    /* A band reads a window's height of extra rows, so taller is cheaper, until its planes leave
     * the cache. */
    MOST_BAND_ROWS = 96,
    TILE_BYTES = 128 << 10 /* of costs: a good part of a second-level cache */
};

/* A band's scratch memory. Plane row j is image row top - window / 2 - 1 + j. */
typedef struct workspace {
    lk_stereo_arena arena;
    int64_t width; /* rounded up to whole batches */
    int tile;
    int skipped; /* candidates that the current tile leaves out */
    tile_sums sums;
    sample *left;
    sample *right;
    lane *texture_columns;
    lane *lowest; /* each pixel's cost, for the left-right check */
    uint *claims; /* check_row()'s scratch */
} workspace;

/* With null `scratch` this only adds up the bytes. */
static workspace lay_out(const stereo_settings *settings, int rows, char *scratch) {
    const int window = settings->window;
    const int64_t slots = lk_round_up(settings->disparities, PACKET_LANES);
    const int64_t width = lk_round_up(settings->width, BATCH);
    const int64_t pitch = lk_round_up(width + window + slots + PACKET_LANES, PACKET_LANES);

    const int64_t widest = lk_max(TILE_BYTES / (slots * (int64_t)sizeof(lane)), 4L * window);
    workspace w = {.arena = {.start = scratch},
                   .width = width,
                   .tile =
                       (int)lk_round_up(lk_divide_up(width, lk_divide_up(width, widest)), BATCH),
                   .sums = {.slots = slots, .pitch = pitch, .window = window}};

    w.left = lk_stereo_take(&w.arena, (rows + window) * pitch, sizeof(sample));
    w.right = lk_stereo_take(&w.arena, (rows + window) * pitch, sizeof(sample));
    w.sums.lowest =
        lk_stereo_take(&w.arena, lk_divide_up(slots, PASS_SLOTS) * BATCH, sizeof(vector));
    w.sums.changes = lk_stereo_take(&w.arena, RING * slots, sizeof(sample));
    /* pick() copies a few lanes from either side of the costs, so buffers of lanes flank them. */
    w.sums.running = lk_stereo_take(&w.arena, slots, sizeof(lane));
    w.sums.costs = lk_stereo_take(&w.arena, w.tile * slots, sizeof(lane));
    w.texture_columns = lk_stereo_take(&w.arena, w.tile + window + PACKET_LANES, sizeof(lane));
    w.lowest = lk_stereo_take(&w.arena, settings->left_right ? rows * width : 0, sizeof(lane));
    w.claims =
        lk_stereo_take(&w.arena, settings->left_right ? CHECK_WORDS * width : 0, sizeof(uint));
    return w;
}

static void plan(lk_stereo_work *work, lk_stereo_sizes *) {
    const stereo_settings *settings = &work->frame.settings;
    work->bands = (int)lk_round_up(lk_divide_up(settings->height, MOST_BAND_ROWS), work->threads);
    work->scratch_bytes =
        lay_out(settings, (int)lk_divide_up(settings->height, work->bands), NULL).arena.bytes;
}

static void prepare(lk_stereo_work *work) {
    work->progress.pieces = work->bands;
}

/* Makes plane row `row` the entering one of the tile that starts at column `from`. */
static void enter_row(workspace *w, int from, int row, int filling) {
    w->sums.left = w->left + row * w->sums.pitch + from;
    w->sums.right = w->right + row * w->sums.pitch + from + w->skipped;
    w->sums.filling = filling;
}

/* Sums the planes' first `window` rows, as many at once as a sample can hold the total of. */
static void fill_window(const stereo_settings *settings, workspace *w, int from, int width,
                        int64_t texture_columns) {
    const int window = settings->window;
    const int at_once = sizeof(sample) == 1 ? INT8_MAX / (8 * settings->prefilter) : window;
    memset(w->sums.costs, 0, (size_t)(width * w->sums.slots) * sizeof(lane));
    for (int row = 0; row < window; row += at_once) {
        enter_row(w, from, row, min(at_once, window - row));
        for (int x = 0; x < width; x += BATCH)
            sum(&w->sums, x, min(BATCH, width - x));
    }
    memset(w->texture_columns, 0,
           (size_t)lk_round_up(texture_columns + 1, PACKET_LANES) * sizeof(lane));
    for (int row = 0; row < window; row++)
        step_texture(w->texture_columns, texture_columns, w->left + row * w->sums.pitch + from,
                     NULL);
}

/* Returns the settings for a tile that ends before column `end`, and readies its sums for them.
 * From some disparity on, its candidates lie wholly left of the right image and all cost the same.
 * The first of those can win, with the second as its neighbour and the third as a rival, and the
 * rest change nothing. */
static stereo_settings trim_range(stereo_settings settings, workspace *w, int end) {
    const int needed = max(end + settings.window / 2 - settings.min_disparity, 0) + 3;
    const int whole = (int)lk_round_up(needed, PACKET_LANES);
    w->skipped = max(settings.disparities - whole, 0);
    settings.disparities -= w->skipped;
    w->sums.slots = lk_round_up(settings.disparities, PACKET_LANES);
    for (int i = 0; i < PACKET_LANES; i++)
        w->sums.padding[i / LANES][i % LANES] =
            w->sums.slots - PACKET_LANES + i < settings.disparities ? 0 : NO_COST;
    return settings;
}

static void match_tile(const stereo_frame *frame, workspace *w, lk_stereo_band band, int from) {
    const int window = frame->settings.window;
    const int width = min(w->tile, frame->settings.width - from);
    const stereo_settings trimmed = trim_range(frame->settings, w, from + width);
    const stereo_settings *settings = &trimmed;
    const int64_t texture_columns = settings->texture ? lk_round_up(width, BATCH) + window - 1 : 0;
    alignas(LK_CACHE_LINE) picks p = {0};
    lane texture[BATCH] = {0};
    fill_window(settings, w, from, width, texture_columns);

    for (int row = 0; row < band.rows; row++) {
        enter_row(w, from, row + window, 0);
        step_texture(w->texture_columns, texture_columns, w->sums.left,
                     w->sums.left - window * w->sums.pitch);
        for (int x = 0; x < width; x += BATCH) {
            const batch b = {w->sums.costs + x * w->sums.slots, w->sums.lowest, w->sums.slots,
                             min(BATCH, width - x)};
            sum(&w->sums, x, b.pixels);
            if (settings->texture)
                sum_texture(w->texture_columns + x, window, texture);
            publish_batch(frame, settings, &b, texture, from + x, band.top + row, &p);
            if (settings->left_right)
                memcpy(w->lowest + row * w->width + from + x, p.lowest, sizeof p.lowest);
        }
    }
}

static __attribute__((nonnull)) void match_band(const stereo_frame *frame, lk_stereo_band band,
                                                void *scratch) {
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
        check_row(frame, band.top + row, w.lowest + row * w.width, w.claims);
}

static void match(lk_stereo_work *work, int band, int worker) {
    match_band(&work->frame, lk_stereo_band_at(work, band), lk_stereo_scratch(work, worker));
    lk_tally_piece(&work->progress, worker);
}

const lk_stereo_matcher STEREO_MATCHER = {LANES, plan, prepare, match};
