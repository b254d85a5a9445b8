/* The signal family as the harness drives it. Its samples and its result are each one row. */
#include "bench/signal_family.h"

#include "core/array.h"
#include "core/base.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static double work(const lk_case *c) {
    return (double)c->columns * c->rows;
}

static int64_t sample_bytes(const lk_case *c) {
    const int64_t step = lk_signal_format_step(&c->options.signal.format);
    return (int64_t)work(c) * step + c->view % lk_max(step, 1);
}

/* All zero if the options are not valid, which planning will say. */
static lk_signal_counts count(const lk_case *c, lk_signal_options *complete) {
    *complete = c->options.signal;
    if (lk_signal_options_complete(complete) != LK_OK)
        return (lk_signal_counts){0};
    return lk_signal_count(complete, sample_bytes(c));
}

static int count_arrays(const lk_case *) {
    return 2;
}

static lk_array shape(const lk_case *c, int array) {
    if (array == 0)
        return lk_array_image(NULL, LK_U8, 1, c->view + sample_bytes(c));
    lk_signal_options o;
    const lk_signal_counts counts = count(c, &o);
    if (o.operation == LK_SIGNAL_CONVERT)
        return lk_array_image(NULL, o.format.is_complex ? LK_C64 : LK_F32, 1, counts.samples);
    if (o.operation == LK_SIGNAL_FFT)
        return lk_array_image(NULL, LK_C64, 1, counts.frames * counts.bins);
    return lk_array_image(NULL, LK_F32, 1, lk_max(o.rows, 1) * counts.bins);
}

static double reference_steps(const lk_case *c) {
    lk_signal_options o;
    const lk_signal_counts counts = count(c, &o);
    return o.size ? 8 * (double)counts.frames * o.size * log2(o.size) : 8 * work(c);
}

static void describe(const lk_case *c, char text[LK_CASE_TEXT]) {
    lk_signal_options o;
    const lk_signal_counts counts = count(c, &o);
    const lk_signal_format *f = &o.format;
    FILE *out = fmemopen(text, LK_CASE_TEXT, "w");
    *text = '\0';
    if (!out)
        return;
    fprintf(out, "%s of %.0f %s, %s", lk_word_at("conversion|FFT|spectrum", (int)o.operation).text,
            work(c), lk_signal_format_name(f),
            lk_word_at("radio|noise|extreme|quiet|biased", c->pattern).text);
    if (c->view)
        fprintf(out, ", from byte %d", c->view);
    if (f->channels > 1)
        fprintf(out, ", channel %d of %d", f->channel, f->channels);
    if (c->options.signal.format.has_offset || c->options.signal.format.scale != 0)
        fprintf(out, ", offset %g, scale %g", f->offset, f->scale);
    if (o.size)
        fprintf(out, ", size %d, hop %d, %s", o.size, counts.hop, lk_signal_window_name(o.window));
    if (o.rows)
        fprintf(out, ", %d rows", o.rows);
    fprintf(out, "%s%s%s", f->swap_iq ? ", Q first" : "", o.remove_mean ? ", mean removed" : "",
            o.max_hold ? ", max-hold" : "");
    fclose(out);
}

/* Bit for bit, but that any NaN will do for another. */
static bool is_same_conversion(const lk_array *found, const lk_array *expected) {
    const float *ours = lk_array_row(found, 0), *theirs = lk_array_row(expected, 0);
    for (int64_t i = 0; i < lk_array_bytes(found) / (int64_t)sizeof(float); i++)
        if (isnan(ours[i]) ? !isnan(theirs[i])
                           : ours[i] != theirs[i] || !signbit(ours[i]) != !signbit(theirs[i]))
            return LK_FAIL(false, "float %" PRId64 " is %.9g, not %.9g", i, ours[i], theirs[i]);
    return true;
}

static bool accepts(const lk_case *c, const lk_array *, const lk_array *found,
                    const lk_array *expected) {
    if (c->options.signal.operation == LK_SIGNAL_CONVERT)
        return is_same_conversion(found, expected);
    lk_array row = *found;
    row.strides[0] = row.strides[1] = 0;
    double error = 0;
    if (lk_signal_compare(&row, expected, &error) != LK_OK)
        return false;
    return error <= LK_SIGNAL_TOLERANCE || LK_FAIL(false, "the relative error is %.3g", error);
}

typedef struct case_plan {
    int skipped;
    lk_signal_plan *plan;
} case_plan;

static lk_array see_samples(const lk_array *held, int skipped) {
    return (lk_array){held->data,
                      LK_U8,
                      .rank = 1,
                      .shape = {held->shape[1] - skipped},
                      .memory = held->memory,
                      .offset = held->offset + skipped};
}

static lk_status create_plan(const lk_case *c, const lk_device *device, const lk_array *like,
                             void **plan) {
    case_plan *made = *plan = lk_allocate(sizeof *made);
    if (!made)
        return LK_ERROR_MEMORY;
    *made = (case_plan){c->view, NULL};
    const lk_array samples = see_samples(like, c->view);
    return lk_signal_plan_create(device, &samples, &c->options.signal, &made->plan);
}

static lk_status run_plan(void *plan, const lk_array *arrays, const lk_run *run) {
    const case_plan *made = plan;
    const lk_array samples = see_samples(&arrays[0], made->skipped);
    lk_array result;
    LK_TRY(lk_signal_plan_result(made->plan, samples.shape[0], &result));
    if (result.type != arrays[1].type || lk_array_bytes(&result) != lk_array_bytes(&arrays[1]))
        return LK_FAIL(LK_ERROR_ARGUMENT, "the plan's result has the wrong type or size");
    result.data = arrays[1].data;
    result.memory = arrays[1].memory;
    result.offset = arrays[1].offset;
    return lk_signal_run(made->plan, &samples, &result, run);
}

static void destroy_plan(void *plan) {
    if (plan)
        lk_signal_plan_destroy(((case_plan *)plan)->plan);
    free(plan);
}

const lk_family lk_signal_family = {
    .name = "signal",
    .unit = "samples",
    .input_count = 1,
    .checks = lk_signal_checks,
    .benchmarks = lk_signal_benchmarks,
    .invent = lk_signal_invent,
    .describe = describe,
    .work = work,
    .reference_steps = reference_steps,
    .count_arrays = count_arrays,
    .shape = shape,
    .generate = lk_signal_generate,
    .accepts = accepts,
    .plan = create_plan,
    .run = run_plan,
    .destroy = destroy_plan,
};
