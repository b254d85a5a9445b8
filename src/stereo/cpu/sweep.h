/* What both of SGM's sweeps on the CPU work with. sgm.c explains them. */
#ifndef LK_STEREO_CPU_SWEEP_H
#define LK_STEREO_CPU_SWEEP_H

#include "stereo/cpu/check.h"
#include "stereo/cpu/paths.h"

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
    workspace s = {.arena = {.start = scratch}};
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

/* The bands above this go up in the second sweep, and the others down. */
static int middle_band(const lk_stereo_work *work) {
    return work->bands / 2;
}

#endif
