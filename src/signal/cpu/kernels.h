/* What the host's body asks of the code that is compiled for each instruction set. */
#ifndef LK_SIGNAL_CPU_KERNELS_H
#define LK_SIGNAL_CPU_KERNELS_H

#include "signal/cpu/engine.h"

typedef struct lk_signal_kernels {
    void (*convert)(const signal_coding *coding, const uchar *samples, const uchar *end, int count,
                    float *to, bool stream);
} lk_signal_kernels;

static inline const lk_signal_kernels *lk_signal_find_kernels(const lk_device *device) {
    (void)device;
    return NULL;
}
#define lk_signal_tuned_engine_create lk_signal_plain_engine_create

#endif
