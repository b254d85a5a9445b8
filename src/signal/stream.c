/* Making a stream, and the shapes of what it gives. */
#include "signal/stream.h"

#include <stdlib.h>

/* Rows that merge are an even number. */
signal_rows lk_signal_stream_rows(const lk_signal_stream *s, int64_t frames) {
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
    const lk_array on_host = {NULL, LK_U8, 1, .shape = {lk_max(bytes, LK_SIGNAL_GATHERED_BYTES)}};
    chosen.runs = lk_max(chosen.runs / lk_divide_up(LK_SIGNAL_GATHERED_BYTES, bytes), 1);
    LK_TRY(lk_signal_plan_create(&chosen, &on_host, options, &s->plan));
    s->setup = &s->plan->setup;
    if (s->total_bytes)
        LK_TRY(lk_signal_check_length(s->setup, s->total_bytes));
    if (lk_signal_stream_sums(s))
        LK_TRY(
            allocate_bytes(lk_max(s->setup->options.rows, 1) * s->setup->result_bytes, &s->rows));
    return allocate_bytes(2 * s->setup->frame_bytes +
                              (lk_signal_stream_sums(s) ? LK_SIGNAL_GATHERED_BYTES : 0),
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
    if (!lk_signal_stream_sums(s))
        return lk_signal_result(s->setup, frames - s->frames);
    const signal_rows rows = lk_signal_stream_rows(s, frames);
    return lk_signal_result(s->setup, frames ? lk_signal_find_row(&rows, frames - 1) + 1 : 0);
}

int64_t lk_signal_stream_row_start(const lk_signal_stream *s, int64_t row) {
    const int64_t frames = lk_signal_count_frames(s->setup, s->pushed_bytes);
    const signal_rows rows = lk_signal_stream_rows(s, frames);
    return lk_min(signal_row_start(&rows, lk_clamp(row, 0, rows.count)), frames);
}
