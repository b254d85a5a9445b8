/* Streams. Frames that lie inside a chunk are read where they are. The rest are put together in
 * host memory, where a spectrum also gathers small chunks and keeps its finished rows. */
#include "signal/plan.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    GATHERED_BYTES = 1 << 20 /* enough to occupy a GPU or many threads */
};

struct lk_signal_stream {
    lk_signal_plan *plan;
    const lk_signal_setup *setup;
    int64_t total_bytes, pushed_bytes;
    int64_t frames; /* that the plan has taken */
    lk_array held;  /* room for the bytes after the start of the next frame */
    lk_array rows;  /* of a spectrum */
    bool failed;
};

static bool is_spectrum(const lk_signal_stream *s) {
    return s->setup->options.operation == LK_SIGNAL_SPECTRUM;
}

/* The rows while there are this many frames. Those that merge are an even number. */
static signal_rows find_rows(const lk_signal_stream *s, int64_t frames) {
    if (s->total_bytes || s->setup->options.rows <= 1)
        return lk_signal_rows(s->setup, lk_signal_count_frames(s->setup, s->total_bytes));
    signal_rows rows = {s->setup->options.rows / 2 * 2, 1, 0};
    while (rows.each * rows.count < frames)
        rows.each *= 2;
    return rows;
}

static lk_status allocate_bytes(int64_t count, lk_array *array) {
    *array = (lk_array){lk_allocate(count), LK_U8, 1, .shape = {count}};
    return array->data ? LK_OK : LK_ERROR_MEMORY;
}

static lk_status set_up(lk_signal_stream *s, const lk_device *device, const lk_array *like,
                        const lk_signal_options *options) {
    lk_device chosen = *device;
    LK_TRY(lk_array_check_shape(like, "the typical chunk"));
    if (like->memory != LK_MEMORY_HOST)
        LK_TRY(lk_device_choose(device, like, NULL, &chosen));
    /* Small chunks are gathered, so they make fewer and larger runs. */
    const int64_t bytes = lk_array_bytes(like);
    const lk_array on_host = {NULL, LK_U8, 1, .shape = {lk_max(bytes, GATHERED_BYTES)}};
    chosen.runs = lk_max(chosen.runs / lk_divide_up(GATHERED_BYTES, bytes), 1);
    LK_TRY(lk_signal_plan_create(&chosen, &on_host, options, &s->plan));
    s->setup = &s->plan->setup;
    if (s->total_bytes)
        LK_TRY(lk_signal_check_length(s->setup, s->total_bytes));
    if (is_spectrum(s))
        LK_TRY(
            allocate_bytes(lk_max(s->setup->options.rows, 1) * s->setup->result_bytes, &s->rows));
    return allocate_bytes(2 * s->setup->frame_bytes + (is_spectrum(s) ? GATHERED_BYTES : 0),
                          &s->held);
}

lk_status lk_signal_stream_create(const lk_device *device, const lk_array *like,
                                  const lk_signal_options *options, int64_t total_bytes,
                                  lk_signal_stream **stream) {
    if (stream)
        *stream = NULL;
    if (!device || !stream)
        return LK_FAIL(LK_ERROR_ARGUMENT, "a signal stream needs a device and a place to go");
    if (total_bytes < 0)
        return LK_FAIL(LK_ERROR_ARGUMENT, "a stream's length cannot be negative");
    lk_signal_stream *made = lk_allocate_zeroed(sizeof *made);
    if (!made)
        return LK_ERROR_MEMORY;
    made->total_bytes = total_bytes;
    const lk_status status = set_up(made, device, like, options);
    if (status == LK_OK)
        *stream = made;
    else
        lk_signal_stream_destroy(made);
    return status;
}

void lk_signal_stream_destroy(lk_signal_stream *stream) {
    if (!stream)
        return;
    lk_signal_plan_destroy(stream->plan);
    free(stream->held.data);
    free(stream->rows.data);
    free(stream);
}

const lk_signal_plan *lk_signal_stream_plan(const lk_signal_stream *stream) {
    return stream->plan;
}

int64_t lk_signal_stream_bytes(const lk_signal_stream *stream) {
    return stream->pushed_bytes;
}

lk_array lk_signal_stream_result(const lk_signal_stream *s, int64_t bytes) {
    int64_t all = s->pushed_bytes + lk_clamp(bytes, 0, INT64_MAX / 4);
    all = s->total_bytes ? lk_min(all, s->total_bytes) : all;
    const int64_t frames = lk_signal_count_frames(s->setup, all);
    if (!is_spectrum(s))
        return lk_signal_result(s->setup, frames - s->frames);
    const signal_rows rows = find_rows(s, frames);
    return lk_signal_result(s->setup, frames ? lk_signal_find_row(&rows, frames - 1) + 1 : 0);
}

int64_t lk_signal_stream_row_start(const lk_signal_stream *s, int64_t row) {
    const int64_t frames = lk_signal_count_frames(s->setup, s->pushed_bytes);
    const signal_rows rows = find_rows(s, frames);
    return lk_min(signal_row_start(&rows, lk_clamp(row, 0, rows.count)), frames);
}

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
    lk_array result; /* what is still to be written */
    lk_run run;
    lk_timing timing, *total;
} call;

static void start_call(call *c, lk_signal_stream *stream, const lk_run *run) {
    c->stream = stream;
    c->run = run ? *run : (lk_run){0};
    c->total = c->run.timing;
    if (c->total) {
        *c->total = (lk_timing){0};
        c->run.timing = &c->timing;
    }
}

static lk_status run_plan(call *c, lk_signal_work *work) {
    lk_signal_stream *s = c->stream;
    const int64_t each = s->setup->result_bytes;
    if (is_spectrum(s)) {
        const int64_t skipped = lk_signal_find_row(&work->rows, work->first) * each;
        work->result = lk_signal_slice(&s->rows, skipped, s->rows.shape[0] - skipped);
    } else {
        work->result = lk_signal_slice(&c->result, 0, work->frames * each);
        c->result.offset += work->frames * each;
    }
    LK_TRY(lk_plan_run(&s->plan->plan, work, &c->run));
    if (c->total)
        lk_timing_add(c->total, &c->timing);
    s->frames += work->frames;
    return LK_OK;
}

/* Takes the whole frames of bytes that start with the next one. */
static lk_status take_frames(call *c, lk_array bytes) {
    lk_signal_stream *s = c->stream;
    for (int64_t left = lk_signal_count_frames(s->setup, bytes.shape[0]); left > 0;) {
        lk_signal_work work = {bytes, .first = s->frames, .rows = find_rows(s, s->frames + 1)};
        if (work.rows.each != find_rows(s, s->frames).each)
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
    if (is_spectrum(s) && chunk->memory == LK_MEMORY_HOST && held + bytes <= GATHERED_BYTES)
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
    lk_array bytes;
    LK_TRY(check_stream(s));
    start_call(&c, s, run);
    if (chunk && chunk->rank == 1 && chunk->shape[0] == 0)
        return LK_OK;
    LK_TRY(lk_signal_bind_samples(s->plan, chunk, &bytes));
    if (s->total_bytes && bytes.shape[0] > s->total_bytes - s->pushed_bytes)
        return LK_FAIL(LK_ERROR_ARGUMENT, "the chunk goes past the stream's %" PRId64 " bytes",
                       s->total_bytes);
    const lk_array wanted = lk_signal_stream_result(s, bytes.shape[0]);
    if (!is_spectrum(s) && wanted.shape[0] > 0)
        LK_TRY(lk_signal_bind_result(s->plan, result, &wanted, &bytes, &c.result));
    const lk_status status = take_chunk(&c, &bytes);
    s->failed = status != LK_OK;
    return status;
}

static lk_status catch_up(call *c) {
    lk_signal_stream *s = c->stream;
    LK_TRY(take_held(c));
    lk_signal_work work = {s->held, .first = s->frames, .rows = find_rows(s, s->frames),
                           .peek = true};
    const int64_t row = lk_signal_find_row(&work.rows, s->frames);
    return signal_row_start(&work.rows, row) < s->frames ? run_plan(c, &work) : LK_OK;
}

lk_status lk_signal_stream_spectrum(lk_signal_stream *s, const lk_array *result,
                                    const lk_run *run) {
    call c = {0};
    LK_TRY(check_stream(s));
    start_call(&c, s, run);
    if (!is_spectrum(s))
        return LK_FAIL(LK_ERROR_ARGUMENT, "this stream makes no spectrum: each push has a result");
    const lk_array wanted = lk_signal_stream_result(s, 0);
    if (wanted.shape[0] == 0)
        return lk_signal_check_length(s->setup, s->pushed_bytes);
    LK_TRY(lk_signal_bind_result(s->plan, result, &wanted, NULL, &c.result));
    const lk_status status = catch_up(&c);
    s->failed = status != LK_OK;
    LK_TRY(status);
    return copy(&c, c.result, lk_signal_slice(&s->rows, 0, c.result.shape[0]));
}
