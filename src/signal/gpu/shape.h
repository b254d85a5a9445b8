/* How a tuned transform is divided among kernels, teams and passes, and the programs' sources. */
#ifndef LK_SIGNAL_GPU_SHAPE_H
#define LK_SIGNAL_GPU_SHAPE_H

#include "signal/body.h"
#include "signal/gpu/launch.h"

enum {
    LK_SIGNAL_MOST_PASSES = 8, /* of one kernel */
    LK_SIGNAL_MOST_PARTS = 5   /* kernels in one transform */
};

/* One kernel: see team.cl and transform.cl. */
typedef struct lk_signal_shape {
    int source, sink;
    int part, span;
    int passes, radices[2 * LK_SIGNAL_MOST_PASSES]; /* with room for shapes that are only tried */
    int team, teams;                                /* work-items in a team, and teams in a group */
    int groups;                                     /* that a unit holds at once */
    int points;                                     /* the most that a member has */
    int pitch;                                      /* of teams in local memory */
    bool padded, halved;
    int kept_passes; /* whose twiddles stay in registers; if any do, so do the weights */
    bool ahead;      /* the next frame is fetched during this one */
} lk_signal_shape;

/* Whether a device can run the tuned kernels. */
bool lk_signal_shape_fits(const lk_gpu_limits *limits);

/* The kernels from samples to the result or sums, of which it returns the number. */
int lk_signal_shapes_choose(const lk_signal_setup *setup, const lk_gpu_limits *limits,
                            lk_signal_shape shapes[2 * LK_SIGNAL_MOST_PARTS]);

typedef struct lk_signal_defines {
    char text[2048];
} lk_signal_defines;

/* The source of one of them or, with no shape, of the tuned conversion. It points into `defines`.
 */
lk_gpu_source lk_signal_tuned_source(const lk_signal_setup *setup, const lk_signal_shape *shape,
                                     lk_signal_defines *defines);
lk_gpu_source lk_signal_basic_source(void);

#endif
