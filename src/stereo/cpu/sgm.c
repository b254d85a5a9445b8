/* SGM on the CPU, in two sweeps, so that the volume is written once and read once.
 *
 * The first takes the paths that cross rows from the top down to the middle, and from the bottom up
 * to it, and stores their totals. The second takes them on outwards, and completes each row with
 * the two paths along it. With more than two threads the second has a band for each, so the first
 * goes on past the middle, storing nothing, to leave each band the sums that it starts from. */
#include "stereo/cpu/census.h"
#include "stereo/cpu/check.h"
#include "stereo/cpu/paths.h"
#include "stereo/cpu/pick.h"

#include "cpu/pool.h"

/* A worker's scratch memory. */
typedef struct workspace {
    lk_stereo_arena arena;
    vector *costs; /* these two are a row's */
    vector *totals;
    window *windows;
    leg legs[2];  /* with room for a batch's complete totals */
    lane *lowest; /* each pixel's cost, for the left-right check */
    uint *claims;
} workspace;

static workspace lay_out(const stereo_settings *settings, char *scratch) {
    const int64_t slots = planes_of(settings, NULL).slots;
    const int64_t width = lk_round_up(settings->width, BATCH);
    workspace s = {.arena = {scratch}};
    s.costs = lk_stereo_take(&s.arena, settings->width * slots, 1);
    s.totals = lk_stereo_take(&s.arena, settings->width * slots, 1);
    s.windows = lk_stereo_take(&s.arena, windows_for(BATCH, (int)(slots / LANES)), sizeof(window));
    for (leg *l = s.legs; l < s.legs + 2; l++) {
        l->path.sums = lk_stereo_take(&s.arena, slots, 1);
        l->path.least = lk_stereo_take(&s.arena, 1, 1);
        l->run.new_totals = lk_stereo_take(&s.arena, BATCH * slots, 1);
        l->lowest = lk_stereo_take(&s.arena, BATCH, sizeof(vector));
    }
    s.lowest = lk_stereo_take(&s.arena, width, 1);
    s.claims = lk_stereo_take(&s.arena, CHECK_WORDS * width, sizeof(uint));
    return s;
}

/* Some of the paths that cross rows, on their way up or down. */
typedef struct sweep {
    const lk_stereo_work *work;
    const walker *walker;
    bool up;
    int band; /* whose fronts it moves */
    int first_axis, end_axis;
} sweep;

static int64_t front_bytes(const stereo_settings *settings) {
    return lk_round_up(settings->width * (planes_of(settings, NULL).slots + 1), LK_CACHE_LINE);
}

/* Each band has a front for every line of each axis but the rows. */
static fronts fronts_at(const sweep *s, int axis, int line) {
    const stereo_settings *settings = &s->work->frame.settings;
    const int64_t slots = s->walker->planes.slots;
    const int number = s->band * (settings->paths / 2 - 1) + axis - STEREO_COLUMNS;
    uchar *start = s->work->frame.lines + number * front_bytes(settings);
    return (fronts){(vector *)(start + line * slots), start + settings->width * slots + line};
}

static vector *volume_at(const sweep *s, int x, int y) {
    const stereo_frame *frame = &s->work->frame;
    return (vector *)(frame->volume + stereo_place(frame, x, y) * s->walker->planes.slots);
}

static run run_part(const walker *w, run r, int first, int pixels) {
    const int64_t skipped = (int64_t)first * w->vectors;
    return (run){
        pixels, r.costs + skipped, r.totals + skipped, r.new_totals + skipped, r.links + first,
        r.ahead};
}

/* They are too many streams for the processor to follow by itself. */
static void fetch_planes(const sweep *s, int x, int y) {
    for (int plane = 0; plane < LINK_PLANES + s->end_axis; plane++)
        __builtin_prefetch(plane_row(&s->walker->planes, plane, y) + x, 0, 2);
}

/* Weighs a run that starts at (x, y), and takes a sweep over it. `r.ahead` is the run's own totals,
 * and `next` those of the one that will follow. Going up, a pixel's link is that of the next on
 * its line; the last row has none, and needs none. The lines' numbers may wrap around. */
static void cross_run(const sweep *s, int x, int y, run r, const void *next, window *windows) {
    const stereo_settings *settings = &s->work->frame.settings;
    fetch_planes(s, x, (int)lk_clamp(y + (s->up ? -1 : 1), 0, settings->height - 1));
    r.ahead += r.pixels * s->walker->planes.slots / 2;
    weigh(s->walker, x, y, &r, windows);
    r.ahead = next;
    for (int axis = s->first_axis; axis < s->end_axis; axis++, r.totals = r.new_totals) {
        const int line = stereo_line_column(settings, axis, x, -y);
        const int before_wrap = min(r.pixels, settings->width - line);
        r.links = plane_row(&s->walker->planes, LINK_PLANES + axis,
                            min(y + s->up, settings->height - 1)) +
                  x + (s->up ? stereo_axis_dx(axis) : 0);
        const run parts[] = {run_part(s->walker, r, 0, before_wrap),
                             run_part(s->walker, r, before_wrap, r.pixels - before_wrap)};
        for (int i = 0; i < 2 && parts[i].pixels; i++)
            cross(s->walker, &parts[i], fronts_at(s, axis, i ? 0 : line));
    }
}

/* The first sweep over one row of some lines. */
static void cross_row(const sweep *s, const workspace *space, int first, int lines, int y,
                      bool stores) {
    const stereo_settings *settings = &s->work->frame.settings;
    for (int line = first, pixels; line < first + lines; line += pixels) {
        const int x = stereo_line_column(settings, s->first_axis, line, y);
        pixels = (int)lk_min(lk_min(first + lines - line, settings->width - x), BATCH);
        vector *totals = stores ? volume_at(s, x, y) : space->totals;
        const run r = {.pixels = pixels,
                       .costs = space->costs,
                       .totals = stores && s->first_axis > STEREO_COLUMNS ? totals : space->costs,
                       .new_totals = totals,
                       .ahead = (const char *)totals};
        cross_run(s, x, y, r, totals + pixels * s->walker->vectors, space->windows);
    }
}

/* The bands above this go up in the second sweep, and the others down. */
static int middle_band(const lk_stereo_work *work) {
    return work->bands / 2;
}

/* The first sweep's tasks are strips of lines, each way, and as wide as they can be, since memory
 * is quickest in long stretches. Axes share their costs only where a strip
 * is the whole width, as their lines part. */
typedef struct first_sweep {
    lk_stereo_work *work;
    int strips;
    int first_axis, end_axis;
} first_sweep;

static void start_fronts(const sweep *s, const sweep *from, int first, int lines) {
    for (int axis = s->first_axis; axis < s->end_axis; axis++) {
        const fronts to = fronts_at(s, axis, first);
        const size_t bytes = (size_t)(lines * s->walker->planes.slots);
        if (from) {
            memcpy(to.sums, fronts_at(from, axis, first).sums, bytes);
            memcpy(to.least, fronts_at(from, axis, first).least, (size_t)lines);
        } else {
            memset(to.sums, 0, bytes);
            memset(to.least, 0, (size_t)lines);
        }
    }
}

/* It moves the fronts of the last band on its way, and leaves a copy with each other one. */
static void sweep_strip(void *context, int64_t index, int worker) {
    const first_sweep *job = context;
    lk_stereo_work *work = job->work;
    const stereo_settings *settings = &work->frame.settings;
    const bool up = index % 2;
    const int first = (int)(index / 2 * settings->width / job->strips);
    const int lines = (int)((index / 2 + 1) * settings->width / job->strips) - first;
    const workspace space = lay_out(settings, lk_stereo_scratch(work, worker));
    walker w;
    start_walker(&work->frame, &w);
    const sweep s = {work, &w, up, up ? 0 : work->bands - 1, job->first_axis, job->end_axis};
    start_fronts(&s, NULL, first, lines);
    for (int i = 0; i < work->bands - 1; i++) {
        sweep here = s;
        here.band = up ? work->bands - 1 - i : i;
        const lk_stereo_band band = lk_stereo_band_at(work, here.band);
        const bool stores = up == (here.band >= middle_band(work));
        if (!stores)
            start_fronts(&here, &s, first, lines);
        for (int row = 0; row < band.rows; row++)
            cross_row(&s, &space, first, lines, band.top + (up ? band.rows - 1 - row : row),
                      stores);
    }
    lk_tally_piece(&work->progress, worker);
}

static void encode_band(void *context, int64_t index, int worker) {
    const lk_stereo_work *work = context;
    encode(&work->frame, lk_stereo_band_at(work, index), lk_stereo_scratch(work, worker));
}

static void prepare(lk_stereo_work *work) {
    const stereo_settings *settings = &work->frame.settings;
    const int axes = settings->paths / 2;
    first_sweep job = {.work = work, .strips = min((work->threads + 1) / 2, settings->width)};
    const bool together = job.strips == 1;
    work->progress.pieces = settings->height + 2L * job.strips * (together ? 1 : axes - 1);
    lk_parallel_for(work->threads, work->bands, encode_band, work);
    for (job.first_axis = STEREO_COLUMNS; job.first_axis < axes; job.first_axis = job.end_axis) {
        job.end_axis = together ? axes : job.first_axis + 1;
        lk_parallel_for(work->threads, 2L * job.strips, sweep_strip, &job);
    }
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
        const int y = band.top + (s.up ? band.rows - 1 - row : row);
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
    sizes->bytes[LK_STEREO_LEFT_PLANE] = settings->height * p.row_bytes;
    sizes->bytes[LK_STEREO_VOLUME] = p.slots * settings->width * settings->height;
    sizes->bytes[LK_STEREO_LINES] = front_bytes(settings) * work->bands * (settings->paths / 2 - 1);
}

const lk_stereo_matcher LK_ISA_SYMBOL(lk_stereo_sgm) = {LANES, plan, prepare, match};
