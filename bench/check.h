/* Checks a target against a sample's right answer, in every way that a caller may hold arrays. */
#ifndef LK_BENCH_CHECK_H
#define LK_BENCH_CHECK_H

#include "bench/frame.h"
#include "bench/target.h"

/* Each plan first runs on `decoy`, other inputs of the same case, so that state left from one run
 * shows in the next. `turn` is any number: it decides which layouts meet which thread counts and
 * kinds of memory. If the result is false, lk_error_message() says what failed, and how. */
bool lk_check_target(const lk_target *target, const lk_sample *sample, const lk_sample *decoy,
                     uint32_t turn);

#endif
