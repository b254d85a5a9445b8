/* Feeding a stream. Frames that lie inside a chunk are read where they are. The rest are put
 * together in host memory, where a spectrum also gathers small chunks and keeps its finished rows.
 */
#include "signal/stream.h"

#include <inttypes.h>

static void merge_rows(const lk_signal_stream *s, int64_t count) {
    const int bins = s->setup->bins.count;
    float *rows = s->rows.data;
    for (int64_t row = 0; row < count / 2; row++)
        for (int k = 0; k < bins; k++) {
            const float a = rows[2 * row * bins + k], b = rows[(2 * row + 1) * bins + k];
            rows[row * bins + k] = s->setup->bins.max_hold ? signal_hold(a, b) : a / 2 + b / 2;
        }
}

/* One call of the stream, which may take several runs of the plan. */
typedef struct call {
    lk_signal_stream *stream;
    lk_array result;   /* what is still to be written */
    lk_run given, run; /* the caller's, and that of each run */
    lk_timing timing;
    int64_t first, end, running; /* its frames, and how many the current run has */
} call;

static void report(void *context, double fraction) {
    const call *c = context;
    const double done = (double)(c->stream->frames - c->first) + fraction * (double)c->running;
    c->given.progress(c->given.progress_context, done / (double)(c->end - c->first));
}

/* `bytes` are about to be pushed. */
static void start_call(call *c, lk_signal_stream *s, int64_t bytes, const lk_run *run) {
    c->stream = s;
    c->given = run ? *run : (lk_run){0};
    c->run = (lk_run){c->given.stream, c->given.timing ? &c->timing : NULL,
                      c->given.progress ? report : NULL, c};
    c->first = s->frames;
    c->end = lk_signal_count_frames(s->setup, s->pushed_bytes + bytes);
    if (c->given.timing)
        *c->given.timing = (lk_timing){0};
}

static lk_status run_plan(call *c, lk_signal_work *work) {
    lk_signal_stream *s = c->stream;
    const int64_t each = s->setup->result_bytes;
    if (lk_signal_stream_sums(s)) {
        const int64_t skipped = lk_signal_find_row(&work->rows, work->first) * each;
        work->result = lk_signal_slice(&s->rows, skipped, s->rows.shape[0] - skipped);
    } else {
        work->result = lk_signal_slice(&c->result, 0, work->frames * each);
        c->result.offset += work->frames * each;
    }
    c->running = work->frames;
    LK_TRY(lk_plan_run(&s->plan->plan, work, &c->run));
    if (c->given.timing)
        lk_timing_add(c->given.timing, &c->timing);
    s->frames += work->frames;
    return LK_OK;
}

/* Takes the whole frames of bytes that start with the next one. */
static lk_status take_frames(call *c, lk_array bytes) {
    lk_signal_stream *s = c->stream;
    for (int64_t left = lk_signal_count_frames(s->setup, bytes.shape[0]); left > 0;) {
        lk_signal_work work = {bytes, .first = s->frames,
                               .rows = lk_signal_stream_rows(s, s->frames + 1)};
        if (work.rows.each != lk_signal_stream_rows(s, s->frames).each)
            merge_rows(s, work.rows.count);
        work.frames = lk_min(left, signal_row_start(&work.rows, work.rows.count) - work.first);
        LK_TRY(run_plan(c, &work));
        left -= work.frames;
        const int64_t used = work.frames * s->setup->hop_bytes;
        bytes = lk_signal_slice(&bytes, used, bytes.shape[0] - used);
    }
    return LK_OK;
}

static int64_t count_held(const lk_signal_stream *s) {
    return s->pushed_bytes - s->frames * s->setup->hop_bytes;
}

/* Copies between a caller's array and the stream's, after the caller's work on it. */
static lk_status copy(const call *c, lk_array to, lk_array from) {
    const lk_device *device = &c->stream->plan->plan.device;
    if (to.memory != from.memory)
        LK_TRY(lk_device_wait(device, c->run.stream));
    return lk_array_copy(device, &to, &from);
}

static lk_status hold(const call *c, const lk_array *chunk, int64_t first, int64_t count) {
    lk_signal_stream *s = c->stream;
    if (count > 0)
        LK_TRY(copy(c, lk_signal_slice(&s->held, count_held(s), count),
                    lk_signal_slice(chunk, first, count)));
    s->pushed_bytes += count;
    return LK_OK;
}

static lk_status take_held(call *c) {
    lk_signal_stream *s = c->stream;
    const int64_t before = count_held(s);
    LK_TRY(take_frames(c, lk_signal_slice(&s->held, 0, before)));
    const int64_t after = count_held(s);
    if (after < before)
        memmove(s->held.data, (char *)s->held.data + before - after, (size_t)after);
    return LK_OK;
}

static lk_status take_chunk(call *c, const lk_array *chunk) {
    lk_signal_stream *s = c->stream;
    const int64_t bytes = chunk->shape[0], held = count_held(s), start = s->pushed_bytes;
    if (lk_signal_stream_sums(s) && chunk->memory == LK_MEMORY_HOST &&
        held + bytes <= LK_SIGNAL_GATHERED_BYTES)
        return hold(c, chunk, 0, bytes);
    if (held > 0) {
        const int64_t begun = lk_divide_up(held, s->setup->hop_bytes);
        const int64_t wanted = lk_signal_span_bytes(s->setup, begun) - held;
        LK_TRY(hold(c, chunk, 0, lk_min(wanted, bytes)));
        LK_TRY(take_held(c));
        if (bytes <= wanted)
            return LK_OK;
    }
    int64_t next = s->frames * s->setup->hop_bytes - start;
    LK_TRY(take_frames(c, lk_signal_slice(chunk, next, bytes - next)));
    s->pushed_bytes = s->frames * s->setup->hop_bytes;
    next = s->pushed_bytes - start;
    return hold(c, chunk, next, bytes - next);
}

static lk_status check_stream(const lk_signal_stream *stream) {
    if (!stream)
        return LK_FAIL(LK_ERROR_ARGUMENT, "the signal stream is missing");
    return stream->failed ? LK_FAIL(LK_ERROR_DEVICE, "the stream's device failed earlier") : LK_OK;
}

lk_status lk_signal_stream_push(lk_signal_stream *s, const lk_array *chunk, const lk_array *result,
                                const lk_run *run) {
    call c = {0};
    lk_array bytes = {0};
    LK_TRY(check_stream(s));
    const bool empty = chunk && chunk->rank == 1 && chunk->shape[0] == 0;
    if (!empty)
        LK_TRY(lk_signal_bind_samples(s->plan, chunk, &bytes));
    start_call(&c, s, bytes.shape[0], run);
    if (empty)
        return LK_OK;
    if (s->total_bytes && bytes.shape[0] > s->total_bytes - s->pushed_bytes)
        return LK_FAIL(LK_ERROR_ARGUMENT, "the chunk goes past the stream's %" PRId64 " bytes",
                       s->total_bytes);
    const lk_array wanted = lk_signal_stream_result(s, bytes.shape[0]);
    if (!lk_signal_stream_sums(s) && wanted.shape[0] > 0)
        LK_TRY(lk_signal_bind_result(s->plan, result, &wanted, &bytes, &c.result));
    const lk_status status = take_chunk(&c, &bytes);
    s->failed = status != LK_OK;
    return status;
}

static lk_status catch_up(call *c) {
    lk_signal_stream *s = c->stream;
    LK_TRY(take_held(c));
    lk_signal_work work = {s->held, .first = s->frames, .rows = lk_signal_stream_rows(s, s->frames),
                           .peek = true};
    const int64_t row = lk_signal_find_row(&work.rows, s->frames);
    return signal_row_start(&work.rows, row) < s->frames ? run_plan(c, &work) : LK_OK;
}

lk_status lk_signal_stream_view(lk_signal_stream *s, lk_array *spectrum, const lk_run *run) {
    call c = {0};
    LK_TRY(check_stream(s));
    start_call(&c, s, 0, run);
    if (!lk_signal_stream_sums(s))
        return LK_FAIL(LK_ERROR_ARGUMENT, "this stream makes no spectrum: each push has a result");
    if (!spectrum)
        return LK_FAIL(LK_ERROR_ARGUMENT, "the spectrum needs a place to go");
    *spectrum = lk_signal_stream_result(s, 0);
    if (spectrum->shape[0] == 0)
        return lk_signal_check_length(s->setup, s->pushed_bytes);
    spectrum->data = s->rows.data;
    const lk_status status = catch_up(&c);
    s->failed = status != LK_OK;
    return status;
}

lk_status lk_signal_stream_spectrum(lk_signal_stream *s, const lk_array *result,
                                    const lk_run *run) {
    lk_array own;
    call c = {s, .run = {.stream = run ? run->stream : NULL}};
    LK_TRY(lk_signal_stream_view(s, &own, run));
    LK_TRY(lk_signal_bind_result(s->plan, result, &own, NULL, &c.result));
    return copy(&c, c.result, lk_signal_slice(&own, 0, c.result.shape[0]));
}
