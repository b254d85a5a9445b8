/* What lk_array_repack() asks of the host and of a GPU. */
#ifndef LK_REPACK_REPACK_H
#define LK_REPACK_REPACK_H

#include "cpu/isa.h"
#include "gpu/gpu.h"
#include "gpu/prelude/host.h"
#include "repack/definition.h"

/* `block` repacks the pixels of a layout, given the first of each side, on the calling thread. */
typedef struct lk_repack_kernel {
    void (*block)(const repack_layout *layout, uchar *to, const uchar *from);
} lk_repack_kernel;

LK_ISA_DECLARE(lk_repack_kernel, lk_repack);
extern const lk_repack_kernel lk_repack_scalar;

/* One of the two arrays: all the bytes that it spans, and how far into them it starts. */
typedef struct lk_repack_side {
    lk_array span;
    int64_t first;
} lk_repack_side;

extern const lk_gpu_source lk_repack_source;

lk_status lk_repack_on_gpu(lk_gpu *gpu, const repack_layout *layout, const lk_repack_side *to,
                           const lk_repack_side *from, const lk_run *run);

#endif
