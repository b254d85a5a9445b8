/* SGM's first sweep on the CPU. */
#ifndef LK_STEREO_CPU_INWARD_H
#define LK_STEREO_CPU_INWARD_H

#include "stereo/cpu/sweep.h"

#include "cpu/pool.h"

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

/* The first sweep's tasks are strips of lines, each way, and as wide as they can be, since memory
 * is quickest in long stretches. Axes share their costs only where a strip is the whole width, as
 * their lines part. */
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
            cross_row(&s, &space, first, lines, lk_stereo_band_row(band, up, row), stores);
    }
    lk_tally_piece(&work->progress, worker);
}

static void sweep_inward(lk_stereo_work *work) {
    const stereo_settings *settings = &work->frame.settings;
    const int axes = settings->paths / 2;
    first_sweep job = {.work = work, .strips = min((work->threads + 1) / 2, settings->width)};
    const bool together = job.strips == 1;
    work->progress.pieces = settings->height + 2L * job.strips * (together ? 1 : axes - 1);
    for (job.first_axis = STEREO_COLUMNS; job.first_axis < axes; job.first_axis = job.end_axis) {
        job.end_axis = together ? axes : job.first_axis + 1;
        lk_parallel_for(work->threads, 2L * job.strips, sweep_strip, &job);
    }
}

#endif
