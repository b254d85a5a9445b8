/* The families that tests and benchmarks run: one row each. */
#include "bench/case.h"

const lk_family *const lk_families[] = {
    &lk_stereo_family,
    NULL,
};
