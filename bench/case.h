/* The table of cases that tests and benchmarks share, and what a family supplies to join it. */
#ifndef LK_BENCH_CASE_H
#define LK_BENCH_CASE_H

#include "bench/graph_case.h"
#include "bench/random.h"
#include "bench/spmv_case.h"
#include "lockstep.h"

enum {
    LK_CASE_MAX_ARRAYS = 1 + LK_SOBEL_OUTPUTS,
    LK_CASE_TEXT = 256 /* room for a case's description */
};

typedef struct lk_case {
    const char *name;
    lk_type type;
    int columns, rows;
    int pattern; /* which of the family's inputs; 0 is the most lifelike */
    int frames;  /* of a batch, for a family that takes one; 0 is 1 */
    int view;    /* how the family sees its input; 0 is as a grey image */
    union {
        lk_graph_case graph;
        lk_signal_options signal;
        lk_sobel_options sobel;
        lk_spmv_case spmv;
        lk_stereo_options stereo;
    } options;
} lk_case;

/* A run takes count_arrays() images, of which the first `input_count` are read. */
typedef struct lk_family {
    const char *name;
    const char *unit; /* what work() counts */
    int input_count;
    const lk_case *checks;     /* small and awkward; ended by a case with no name */
    const lk_case *benchmarks; /* the same, but of the sizes that people use */

    void (*invent)(lk_random *random, lk_case *c); /* a check that nobody thought of; unnamed */
    void (*describe)(const lk_case *c, char text[LK_CASE_TEXT]);
    double (*work)(const lk_case *c);
    double (*reference_steps)(const lk_case *c); /* of about a nanosecond */

    int (*count_arrays)(const lk_case *c);
    lk_array (*shape)(const lk_case *c, int array);
    void (*generate)(const lk_case *c, uint32_t seed, const lk_array *inputs);
    /* Whether an output, which is one row of floats, is near enough to the reference's; if not, it
     * sets the message. Null if every bit must match. */
    bool (*accepts)(const lk_case *c, const lk_array *inputs, const lk_array *found,
                    const lk_array *expected);
    /* Or, for a family whose outputs are judged together: whether they may differ from the
     * reference's in this case, and then whether all the arrays, in host memory, are right. */
    bool (*is_inexact)(const lk_case *c);
    bool (*accepts_all)(const lk_case *c, const lk_array *arrays);
    bool (*stays_on_host)(const lk_case *c, int array); /* null if any array may be on a device */

    /* The device stays open. `like` is the first input, which has no data for an oracle's plan. */
    lk_status (*plan)(const lk_case *c, const lk_device *device, const lk_array *like, void **plan);
    lk_status (*run)(void *plan, const lk_array *arrays, const lk_run *run);
    void (*destroy)(void *plan);
} lk_family;

extern const lk_family lk_closure_family, lk_paths_family, lk_signal_family, lk_sobel_family,
    lk_spmv_family, lk_stereo_family;

/* Whether every bit of the case's outputs must be the reference's. */
static inline bool lk_case_is_exact(const lk_family *family, const lk_case *c) {
    return !family->accepts && !(family->is_inexact && family->is_inexact(c));
}

/* Every family, then null. */
extern const lk_family *const lk_families[];

/* Null if there is none of that name. */
const lk_family *lk_family_find(const char *name);

#endif
