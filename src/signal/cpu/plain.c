/* The definition on the host, in double. */
#include "signal/cpu/engine.h"

#include <stdlib.h>

typedef struct plain_engine {
    lk_signal_engine engine;
    lk_signal_tables tables;
    signal_complex *scratch; /* two frames for each worker */
} plain_engine;

static signal_centre find_centre(const lk_signal_setup *s, const uchar *frame) {
    const signal_coding *c = &s->coding;
    if (!s->options.remove_mean)
        return signal_fixed_centre(c);
    signal_complex sum = {0, 0};
    for (int n = 0; n < s->bins.size; n++) {
        sum.re += signal_part_level(c, frame + n * c->step, 0);
        sum.im += c->parts == 2 ? signal_part_level(c, frame + n * c->step, 1) : 0;
    }
    return (signal_centre){.coarse = {sum.re / s->bins.size, sum.im / s->bins.size}};
}

static const signal_complex *transform(const plain_engine *plain, const lk_signal_batch *batch) {
    const lk_signal_setup *s = plain->engine.setup;
    const lk_signal_tables *t = &plain->tables;
    signal_complex *points = plain->scratch + 2 * (int64_t)batch->worker * s->length;
    signal_complex *spare = points + s->length;
    const signal_centre centre = find_centre(s, batch->samples);
    for (int n = 0; n < s->length; n++)
        points[n] = signal_load(&s->coding, batch->samples, s->bins.size, centre, t->weights, n);
    lk_signal_transform_plainly(&t->roots, batch->threads, &points, &spare);
    if (!t->filter)
        return points;
    for (int k = 0; k < s->length; k++)
        points[k] = signal_filter(points[k], t->filter[k]);
    lk_signal_transform_plainly(&t->roots, batch->threads, &points, &spare);
    for (int k = 0; k < s->bins.count; k++)
        points[k] = signal_unchirp(points[k], t->chirp[k]);
    return points;
}

static void take(const lk_signal_engine *engine, const lk_signal_batch *batch) {
    const signal_complex *bins = transform((const plain_engine *)engine, batch);
    float *to = batch->to[0];
    for (int k = 0; k < engine->bins.count; k++) {
        if (engine->setup->options.operation == LK_SIGNAL_FFT) {
            to[2 * k] = (float)bins[k].re;
            to[2 * k + 1] = (float)bins[k].im;
        } else {
            const float power = (float)signal_power(bins[k]);
            to[k] = engine->bins.max_hold ? signal_hold(to[k], power) : to[k] + power;
        }
    }
}

static void destroy(lk_signal_engine *engine) {
    plain_engine *plain = (plain_engine *)engine;
    lk_signal_tables_destroy(&plain->tables);
    free(plain->scratch);
    free(plain);
}

lk_status lk_signal_plain_engine_create(const lk_signal_setup *setup, const lk_device *device,
                                        lk_signal_engine **engine) {
    plain_engine *plain = lk_allocate_zeroed(sizeof *plain);
    if (!plain)
        return LK_ERROR_MEMORY;
    const int64_t bytes = 2 * setup->length * (int64_t)sizeof *plain->scratch;
    plain->engine = (lk_signal_engine){take,
                                       lk_signal_settle,
                                       destroy,
                                       setup,
                                       .order = lk_signal_natural_order(setup->bins.count),
                                       .batch = 1,
                                       .float_frames = 1,
                                       .threads = device->threads,
                                       .workers = lk_signal_count_workers(device->threads, bytes)};
    *engine = &plain->engine;
    LK_TRY(lk_signal_tables_create(setup, 1, device->threads, &plain->tables));
    plain->engine.bins = plain->tables.bins;
    plain->scratch = lk_allocate(plain->engine.workers * bytes);
    return plain->scratch ? LK_OK : LK_ERROR_MEMORY;
}
