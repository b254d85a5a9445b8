/* Rows are cut into segments, counted from each row's start. Threads take whole segments, and the
 * segments' sums are then added in order, in double. One that a chunk leaves unfinished goes on in
 * the next. So no sum depends on the threads or on the chunks. */
#include "signal/cpu/sums.h"

#include "cpu/pool.h"

#include <stdlib.h>

enum {
    /* Adding a segment to its row costs as much as a frame, so it has a round of floats or more.
     * But one of long frames has fewer, to leave work for every thread. */
    MOST_SEGMENT_POINTS = 1 << 17,
    LEAST_SEGMENT_FRAMES = 8,
    THREAD_BYTES = 256 << 10, /* of a round's sums, which should stay in its cache */
    MOST_SEGMENTS = 8192
};

lk_status lk_signal_sums_create(const lk_signal_engine *engine, lk_signal_sums *sums) {
    const int length = engine->setup->length;
    sums->engine = engine;
    sums->segment_frames = (int)lk_max(
        LK_SIGNAL_TASK_POINTS / length,
        lk_clamp(MOST_SEGMENT_POINTS / length, LEAST_SEGMENT_FRAMES, SIGNAL_FLOAT_FRAMES));
    const bool settles = !engine->bins.max_hold && sums->segment_frames > engine->float_frames;
    const int64_t floats = engine->order.slots * (int64_t)sizeof(float);
    const int64_t least = engine->workers > 1 ? 2 * engine->workers : 1;
    sums->capacity = (int)lk_clamp(
        engine->workers * (THREAD_BYTES / (settles ? 3 * floats : floats)), least, MOST_SEGMENTS);
    sums->segments = lk_allocate(sums->capacity * (int64_t)sizeof *sums->segments);
    sums->row_firsts = lk_allocate((sums->capacity + 1) * (int64_t)sizeof *sums->row_firsts);
    sums->recent = lk_allocate(sums->capacity * floats);
    sums->settled = settles ? lk_allocate(2 * floats * sums->capacity) : NULL;
    sums->totals[0] = lk_allocate(2 * floats);
    sums->totals[1] = lk_allocate(2 * floats);
    const bool complete = sums->segments && sums->row_firsts && sums->recent &&
                          (sums->settled || !settles) && sums->totals[0] && sums->totals[1];
    return complete ? LK_OK : LK_ERROR_MEMORY;
}

void lk_signal_sums_destroy(lk_signal_sums *sums) {
    free(sums->segments);
    free(sums->row_firsts);
    free(sums->recent);
    free(sums->settled);
    free(sums->totals[0]);
    free(sums->totals[1]);
}

typedef struct turn {
    lk_signal_sums *sums;
    const lk_signal_work *work;
    int count;   /* of its segments */
    int each;    /* segments in a task */
    int threads; /* on each frame */
} turn;

/* Lists the segments from frame `done` of the work on, and returns the frame after them. */
static int64_t list_segments(turn *t, int64_t done) {
    const lk_signal_work *work = t->work;
    const int frames = t->sums->segment_frames;
    int64_t row = lk_signal_find_row(&work->rows, work->first + done);
    int64_t start = signal_row_start(&work->rows, row),
            end = signal_row_start(&work->rows, row + 1);
    int before = (int)((work->first + done - start) % frames);
    t->count = 0;
    do {
        const int64_t frame = work->first + done;
        const int count = (int)lk_min(lk_min(frames - before, end - frame), work->frames - done);
        t->sums->segments[t->count++] = (lk_signal_segment){row,
                                                            frame + count - start,
                                                            done,
                                                            before,
                                                            count,
                                                            frame - before == start,
                                                            frame + count == end};
        done += count;
        before = 0;
        if (frame + count == end) {
            start = end;
            end = signal_row_start(&work->rows, ++row + 1);
        }
    } while (done < work->frames && t->count < t->sums->capacity);
    return done;
}

static void sum_segment(const lk_signal_sums *sums, int64_t index, lk_signal_batch *batch) {
    const lk_signal_engine *engine = sums->engine;
    const lk_signal_segment *segment = &sums->segments[index];
    const int slots = engine->order.slots, depth = engine->float_frames;
    float *recent = sums->recent + index * slots;
    if (segment->before == 0)
        memset(recent, 0, (size_t)slots * sizeof *recent);
    for (int done = segment->before + 1; done <= segment->before + segment->count; done++) {
        batch->to[batch->count++] = recent;
        const bool settles = sums->settled && (done & (depth - 1)) == 0;
        if (settles || batch->count == engine->batch)
            lk_signal_batch_take(engine, batch);
        if (settles)
            engine->settle(recent, sums->settled + index * slots, slots, done == depth);
    }
}

static void sum_segments(void *context, int64_t task, int worker) {
    const turn *t = context;
    const lk_signal_engine *engine = t->sums->engine;
    const int64_t first = task * t->each;
    lk_signal_batch batch =
        lk_signal_batch_at(engine->setup, t->work, t->sums->segments[first].first);
    batch.worker = worker;
    batch.threads = t->threads;
    for (int64_t index = first; index < lk_min(first + t->each, t->count); index++)
        sum_segment(t->sums, index, &batch);
    lk_signal_batch_take(engine, &batch);
}

static void keep_unfinished(const lk_signal_sums *sums, int64_t last) {
    const lk_signal_segment *segment = &sums->segments[last];
    const size_t slots = (size_t)sums->engine->order.slots;
    if (last == 0 || lk_signal_segment_is_whole(sums, segment))
        return;
    memcpy(sums->recent, sums->recent + last * slots, slots * sizeof *sums->recent);
    if (lk_signal_segment_has_settled(sums, segment->count))
        memcpy(sums->settled, sums->settled + last * slots, slots * sizeof *sums->settled);
}

void lk_signal_sums_add(lk_signal_sums *sums, const lk_signal_work *work, const lk_run *run) {
    const lk_signal_engine *engine = sums->engine;
    const int64_t first_row = lk_signal_find_row(&work->rows, work->first);
    const int64_t frames = lk_min(work->rows.each, sums->segment_frames);
    turn t = {sums, work,
              .each = (int)lk_divide_up(LK_SIGNAL_TASK_POINTS, frames * engine->setup->length)};
    int64_t done = 0;
    do {
        done = list_segments(&t, done);
        const int64_t tasks = lk_divide_up(t.count, t.each);
        t.threads = lk_signal_count_sharers(engine, tasks);
        lk_parallel_for(t.threads > 1 ? 1 : engine->workers, tasks, sum_segments, &t);
        const int64_t skipped = (sums->segments[0].row - first_row) * engine->setup->result_bytes;
        lk_signal_sums_fold(sums, t.count, lk_array_row(&work->result, skipped),
                            work->peek && done == work->frames);
        keep_unfinished(sums, t.count - 1);
        if (run->progress && done > 0)
            run->progress(run->progress_context, (double)done / (double)work->frames);
    } while (done < work->frames);
}
