/* Draws the samples of a signal case, and invents cases. */
#include "bench/signal_family.h"

#include "core/base.h"

#include <complex.h>
#include <math.h>

enum {
    BURST = 3000 /* samples for which the tone keeps its strength */
};

/* A level from -1 up to 1, where integers have `step` between their codes. */
static double draw_level(const lk_case *c, uint32_t bits, double tone, double step) {
    const double noise = bits / 0x1p31 - 1;
    switch (c->pattern) {
    case LK_SAMPLES_RADIO:
        return 0.02 + 0.5 * tone + 0.3 * noise * fabs(noise);
    case LK_SAMPLES_EXTREME:
        return bits % 2 ? 1 - step : -1;
    case LK_SAMPLES_QUIET:
        return bits % 2 ? 0 : -step;
    case LK_SAMPLES_BIASED:
        return 0.9 + fmax(2 * step, 1e-4) * noise;
    default:
        return noise;
    }
}

static uint64_t encode(lk_signal_type type, double level, double step) {
    const union {
        float value;
        uint32_t bits;
    } narrow = {(float)level};
    const union {
        double value;
        uint64_t bits;
    } wide = {level / 3};
    if (type >= LK_SIGNAL_F32)
        return type == LK_SIGNAL_F32 ? narrow.bits : wide.bits;
    const bool is_unsigned = type == LK_SIGNAL_U8 || type == LK_SIGNAL_U16 || type == LK_SIGNAL_U32;
    return (uint64_t)(int64_t)floor((level + is_unsigned) / step);
}

/* Any float, or a double from a little below float's range to a little above it. */
static uint64_t draw_wild(int size, uint32_t bits, uint32_t more) {
    if (size == 4)
        return more % 8 ? bits : bits & 0xFF800000;
    const uint64_t exponent = more % 64 ? 1023 - 160 + more % 300 : 2047;
    return (uint64_t)(more >> 31) << 63 | exponent << 52 | (uint64_t)bits * 0xFFFFF;
}

void lk_signal_generate(const lk_case *c, uint32_t seed, const lk_array *inputs) {
    const lk_signal_format *f = &c->options.signal.format;
    const int size = (int)lk_signal_format_step(&(lk_signal_format){.type = f->type});
    const int numbers = (int)lk_signal_format_step(f) / size;
    const double step = ldexp(1, 1 - 8 * (int)lk_min(size, 4));
    const bool wild = c->pattern == LK_SAMPLES_EXTREME && f->type >= LK_SIGNAL_F32 &&
                      c->options.signal.operation == LK_SIGNAL_CONVERT;
    const double complex turn = cexp(I * (0.3 + seed % 97 / 40.0));
    double complex phase = 1;
    uint8_t *at = (uint8_t *)memset(inputs->data, UINT8_MAX, (size_t)inputs->shape[1]) + c->view;
    for (int64_t i = 0; i < (int64_t)c->columns * c->rows; i++, phase *= turn) {
        const double complex tone = phase * (lk_random_at(~seed, i / BURST, 0) % 3 / 2.0);
        for (int n = 0; n < numbers; n++, at += size) {
            const uint32_t bits = lk_random_at(seed, i, n);
            const double level = draw_level(c, bits, n % 2 ? cimag(tone) : creal(tone), step);
            const uint64_t code = wild ? draw_wild(size, bits, lk_random_at(~seed, i, n))
                                       : encode(f->type, level, step);
            for (int byte = 0; byte < size; byte++)
                at[f->big_endian ? size - 1 - byte : byte] = (uint8_t)(code >> 8 * byte);
        }
    }
}

/* One draw a statement: C does not order those of an initialiser. */
static void invent_format(lk_random *random, lk_signal_format *f) {
    f->type = (lk_signal_type)lk_random_between(random, LK_SIGNAL_U8, LK_SIGNAL_F64);
    f->is_complex = !lk_one_in(random, 3);
    f->big_endian = lk_one_in(random, 3);
    f->swap_iq = f->is_complex && lk_one_in(random, 4);
    f->channels = lk_one_in(random, 4) ? lk_random_between(random, 2, 5) : 1;
    f->channel = lk_random_between(random, 0, f->channels - 1);
    f->has_offset = lk_one_in(random, 4);
    f->offset = f->has_offset ? lk_random_between(random, -300, 300) / 7.0 : 0;
    f->scale = lk_one_in(random, 4) ? lk_random_between(random, -30, 30) / 11.0 : 0;
}

/* A power of two, a product of small primes, or any number. */
static int invent_size(lk_random *random) {
    static const int primes[] = {2, 2, 3, 5, 7};
    const int kind = lk_random_between(random, 0, 3);
    if (kind < 2)
        return 1 << lk_random_between(random, 2, 15);
    const int least = 3 + lk_random_size(random, 13);
    int size = kind == 2 ? least : 1;
    while (size < least)
        size *= primes[lk_random_between(random, 0, LK_COUNT(primes) - 1)];
    return size;
}

void lk_signal_invent(lk_random *random, lk_case *c) {
    *c = (lk_case){.type = LK_U8, .rows = 1};
    lk_signal_options *o = &c->options.signal;
    invent_format(random, &o->format);
    c->pattern = lk_random_between(random, 0, LK_SAMPLES_PATTERNS - 1);
    c->view = lk_one_in(random, 2) ? 0 : lk_random_between(random, 1, 63);
    c->columns = lk_random_size(random, 17);
    o->operation = (lk_signal_operation)lk_min(lk_random_between(random, 0, 3), LK_SIGNAL_SPECTRUM);
    if (o->operation == LK_SIGNAL_CONVERT)
        return;
    o->size = invent_size(random);
    o->window = (lk_signal_window)lk_random_between(random, 0, LK_SIGNAL_TUKEY);
    o->remove_mean = lk_one_in(random, 3);
    if (o->operation == LK_SIGNAL_SPECTRUM) {
        o->max_hold = lk_one_in(random, 4);
        o->overlap = lk_one_in(random, 2) ? LK_OFF : lk_random_between(random, 0, 8) / 10.0;
        o->rate = lk_one_in(random, 2) ? 0 : 2.4e6;
        o->rows = lk_one_in(random, 3) ? lk_random_between(random, 1, 1 + c->columns / o->size) : 0;
    }
    c->columns += o->size;
}
