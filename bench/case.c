/* The families that tests and benchmarks run: one row each. */
#include "bench/case.h"

#include <string.h>

const lk_family *const lk_families[] = {
    &lk_stereo_family,
    &lk_sobel_family,
    &lk_signal_family,
    &lk_spmv_family,
    &lk_closure_family,
    &lk_paths_family,
    NULL,
};

const lk_family *lk_family_find(const char *name) {
    const lk_family *const *family = lk_families;
    while (*family && strcmp(name, (*family)->name) != 0)
        family++;
    return *family;
}
