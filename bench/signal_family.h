/* The parts of the signal family's row in the table of cases.
 *
 * A case has `columns` times `rows` samples, which the harness holds as one row of bytes. They
 * start `view` bytes into it, and then a part of a sample may follow them. */
#ifndef LK_BENCH_SIGNAL_FAMILY_H
#define LK_BENCH_SIGNAL_FAMILY_H

#include "bench/case.h"

typedef enum lk_signal_pattern {
    LK_SAMPLES_RADIO,   /* a tone that comes and goes, in noise */
    LK_SAMPLES_NOISE,   /* every code */
    LK_SAMPLES_EXTREME, /* the two ends of the range or, for floats to convert, any bits at all */
    LK_SAMPLES_QUIET,   /* the two codes in the middle, such as 127 and 128 */
    LK_SAMPLES_BIASED,  /* faint noise on a large constant */
    LK_SAMPLES_PATTERNS
} lk_signal_pattern;

extern const lk_case lk_signal_checks[];
extern const lk_case lk_signal_benchmarks[];

void lk_signal_generate(const lk_case *c, uint32_t seed, const lk_array *inputs);
void lk_signal_invent(lk_random *random, lk_case *c);

#endif
