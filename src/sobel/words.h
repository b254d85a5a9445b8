/* How the command and Python spell Sobel's options, in the order of their enums. */
#ifndef LK_SOBEL_WORDS_H
#define LK_SOBEL_WORDS_H

#include "core/status.h"
#include "lockstep/sobel.h"

#define LK_SOBEL_OUTPUT_WORDS "magnitude|dx|dy|angle|mask"
#define LK_SOBEL_NORM_WORDS "l2|l1"
#define LK_SOBEL_BORDER_WORDS "mirror|reflect|replicate|zero|valid"

/* There, a threshold turns the magnitude into the mask, unless that is among `*outputs` too. */
static inline lk_status lk_sobel_apply_threshold(bool given, unsigned *outputs) {
    const unsigned magnitude = 1 << LK_SOBEL_MAGNITUDE, mask = 1 << LK_SOBEL_MASK;
    *outputs = *outputs ? *outputs : magnitude;
    if (given && (*outputs & (magnitude | mask)) == magnitude)
        *outputs ^= magnitude | mask;
    if (given == ((*outputs & mask) != 0))
        return LK_OK;
    return LK_FAIL(LK_ERROR_ARGUMENT, "%s",
                   given ? "a threshold applies to the magnitude, so the output must include "
                           "magnitude or mask"
                         : "the output mask needs a threshold");
}

#endif
