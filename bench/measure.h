/* Times a target on a case, and checks the very outputs that were timed. */
#ifndef LK_BENCH_MEASURE_H
#define LK_BENCH_MEASURE_H

#include "bench/frame.h"
#include "bench/target.h"

/* All times are in seconds. */
typedef struct lk_effort {
    int threads;
    double seconds; /* to spend on each kind of timing */
    double limit;   /* a target that would take longer over one run is not timed */
} lk_effort;

typedef struct lk_times {
    int runs; /* 0 if not measured */
    double median;
    double spread; /* between the quartiles */
} lk_times;

typedef struct lk_measurement {
    double estimate;   /* of one run, if that is over the limit; all else is then 0 */
    double plan;       /* with the driver started, and the kernel cache as it was found */
    double first;      /* the plan's first run, host to host */
    lk_times host;     /* host to host */
    lk_times resident; /* arrays on the device, by its own events; not measured on the host */
    double queued;     /* the same runs back to back, by the wall clock */
    bool matched;      /* if not, lk_error_message() says where */
} lk_measurement;

/* Runs take the samples, which have their outputs, in turn. */
lk_status lk_measure(const lk_target *target, const lk_sample *samples, int sample_count,
                     const lk_effort *effort, lk_measurement *measurement);

#endif
