/* Running a plan on every frame of a call's arrays. */
#ifndef LK_PYTHON_BATCH_H
#define LK_PYTHON_BATCH_H

#include "frames.h"
#include "plans.h"

/* Each array has an entry: the inputs, then the results. All have the plan's sizes and one count.
 */
typedef struct lk_py_batch {
    lk_py_plan *plan;
    const lk_py_site *site;
    lk_py_frames frames[LK_PY_MAX_ARRAYS];
    /* On a GPU, room for one dense frame of each array that needs repacking. */
    void *spares[LK_PY_MAX_ARRAYS];
} lk_py_batch;

bool lk_py_batch_repacks(const lk_py_batch *batch, int array);

/* It releases the GIL, but for a look at the signals now and then. */
bool lk_py_batch_run(const lk_py_batch *batch);

#endif
