/* The parts of the stereo family's row in the table of cases. */
#ifndef LK_BENCH_STEREO_H
#define LK_BENCH_STEREO_H

#include "bench/case.h"

typedef enum lk_stereo_pattern {
    LK_PAIR_SCENE,    /* bench/scene.h */
    LK_PAIR_NOISE,    /* unrelated images: any disparity may win, and regions are tiny */
    LK_PAIR_TERRACES, /* blocks shifted by disparities from the whole range, both ends included */
    LK_PAIR_SPIRAL,   /* two interlocked regions that wind through every tile */
    LK_PAIR_FADING,   /* contrast grows from none, and so passes any threshold of texture */
    LK_PAIR_FLAT,     /* all costs tie */
    LK_PAIR_PERIODIC, /* every fifth disparity ties */
    LK_PAIR_OPPOSITE, /* white against black: the largest sums of pixels */
    LK_PAIR_CHECKERS, /* squares two pixels wide: the largest sums after the prefilter */
    LK_PAIR_BINARY,   /* noise of black and white alone: large sums, and many ties */
    LK_PAIR_COUNT
} lk_stereo_pattern;

/* A run's arrays after the left and right images. */
enum {
    LK_PAIR_MASK = 2,
    LK_PAIR_DISPARITY,
    LK_PAIR_CONFIDENCE
};

extern const lk_case lk_stereo_checks[];
extern const lk_case lk_stereo_benchmarks[];

const char *lk_stereo_pattern_name(int pattern);
void lk_stereo_generate(const lk_case *c, uint32_t seed, const lk_array *inputs);

#endif
