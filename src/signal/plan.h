/* A signal plan, and the checks that runs and streams share. */
#ifndef LK_SIGNAL_PLAN_H
#define LK_SIGNAL_PLAN_H

#include "signal/body.h"

struct lk_signal_plan {
    lk_signal_setup setup;
    lk_plan plan;
};

/* Fails unless so many bytes hold a frame, and one for each row. */
lk_status lk_signal_check_length(const lk_signal_setup *setup, int64_t bytes);

/* Each checks an array and gives its bytes. `samples`, as bytes, may be null. */
lk_status lk_signal_bind_samples(const lk_signal_plan *plan, const lk_array *given,
                                 lk_array *bytes);
lk_status lk_signal_bind_result(const lk_signal_plan *plan, const lk_array *given,
                                const lk_array *wanted, const lk_array *samples, lk_array *bytes);

#endif
