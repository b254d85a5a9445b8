/* SGM on the CPU, in two sweeps, so that the volume is written once and read once.
 *
 * The first takes the paths that cross rows from the top down to the middle, and from the bottom up
 * to it, and stores their totals. The second takes them on outwards, and completes each row with
 * the two paths along it. With more than two threads the second has a band for each, so the first
 * goes on past the middle, storing nothing, to leave each band the sums that it starts from. */
#include "stereo/cpu/census.h"
#include "stereo/cpu/inward.h"
#include "stereo/cpu/pick.h"

static void encode_band(void *context, int64_t index, int worker) {
    const lk_stereo_work *work = context;
    encode(&work->frame, lk_stereo_band_at(work, index), lk_stereo_scratch(work, worker));
}

static void prepare(lk_stereo_work *work) {
    cap_costs(&work->frame);
    lk_parallel_for(work->threads, work->bands, encode_band, work);
    sweep_inward(work);
}

/* The first column and the pixels of the runs that the paths along a row come to, this many steps
 * into a half of their way. */
static void place_legs(int width, bool past_middle, int steps, int x[2], int pixels[2]) {
    const int middle = (width + 1) / 2;
    const int first = past_middle ? middle : 0, last = past_middle ? middle : width;
    x[0] = first + steps;
    pixels[0] = (int)lk_clamp((past_middle ? width : middle) - x[0], 0, BATCH);
    pixels[1] = (int)lk_clamp(last - steps - (past_middle ? 0 : middle), 0, BATCH);
    x[1] = last - steps - pixels[1];
}

static void publish_leg(const sweep *s, const workspace *space, const leg *l, int x, int y) {
    static const lane no_texture[BATCH];
    const stereo_frame *frame = &s->work->frame;
    const batch b = {(lane *)l->run.new_totals, l->lowest, s->walker->planes.slots, l->run.pixels};
    alignas(LK_CACHE_LINE) picks p = {0};
    publish_batch(frame, &frame->settings, &b, no_texture, x, y, &p);
    memcpy(space->lowest + x, p.lowest, (size_t)b.pixels);
}

/* The paths along a row start at its ends, where the links are 0. Up to the middle they follow the
 * sweep, and past it they complete the totals. */
static void follow_half(const sweep *s, const workspace *space, int y, bool past_middle) {
    const walker *w = s->walker;
    const int width = s->work->frame.settings.width;
    const run row = {.costs = space->costs,
                     .totals = space->totals,
                     .new_totals = space->totals,
                     .links = plane_row(&w->planes, LINK_PLANES + STEREO_ROWS, y)};
    for (int steps = 0; 2 * steps < width; steps += BATCH) {
        int x[2], pixels[2];
        place_legs(width, past_middle, steps, x, pixels);
        leg legs[2];
        for (int back = 0; back < 2; back++) {
            legs[back] =
                (leg){run_part(w, row, x[back], pixels[back]), space->legs[back].path, NULL};
            legs[back].run.links += back;
            if (past_middle) {
                legs[back].run.new_totals = space->legs[back].run.new_totals;
                legs[back].lowest = space->legs[back].lowest;
                continue;
            }
            run stored = legs[back].run;
            stored.totals = volume_at(s, x[back], y);
            stored.ahead = (const char *)stored.totals;
            const int next = back ? x[0] + pixels[0] : x[1];
            cross_run(s, x[back], y, stored, volume_at(s, next, y), space->windows);
        }
        follow(w, legs);
        for (int back = 0; past_middle && back < 2; back++)
            publish_leg(s, space, &legs[back], x[back], y);
    }
}

static void match(lk_stereo_work *work, int index, int worker) {
    const stereo_settings *settings = &work->frame.settings;
    const lk_stereo_band band = lk_stereo_band_at(work, index);
    const workspace space = lay_out(settings, lk_stereo_scratch(work, worker));
    walker w;
    start_walker(&work->frame, &w);
    const sweep s = {
        work, &w, index < middle_band(work), index, STEREO_COLUMNS, settings->paths / 2};
    for (int back = 0; back < 2; back++) {
        memset(space.legs[back].path.sums, 0, (size_t)w.planes.slots);
        *space.legs[back].path.least = 0;
    }
    for (int row = 0; row < band.rows; row++) {
        const int y = lk_stereo_band_row(band, s.up, row);
        follow_half(&s, &space, y, false);
        follow_half(&s, &space, y, true);
        if (settings->left_right)
            check_row(&work->frame, y, space.lowest, space.claims);
        lk_tally_piece(&work->progress, worker);
    }
}

static void plan(lk_stereo_work *work, lk_stereo_sizes *sizes) {
    const stereo_settings *settings = &work->frame.settings;
    const planes p = planes_of(settings, NULL);
    work->bands = max(work->threads, 2);
    work->scratch_bytes = lk_max(encode_bytes(settings), lay_out(settings, NULL).arena.bytes);
    sizes->bytes[LK_STEREO_LEFT_PLANE] = p.pitch + settings->height * p.row_bytes;
    sizes->bytes[LK_STEREO_VOLUME] = p.slots * settings->width * settings->height;
    sizes->bytes[LK_STEREO_LINES] = front_bytes(settings) * work->bands * (settings->paths / 2 - 1);
}

const lk_stereo_matcher LK_ISA_SYMBOL(lk_stereo_sgm) = {LANES, plan, prepare, match};
