/* What lk_array_repack() asks of the host and of a GPU. */
#ifndef LK_REPACK_REPACK_H
#define LK_REPACK_REPACK_H

#include "core/array.h"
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

/* `to` and `from` are the first pixel of each side. */
void lk_repack_on_host(lk_isa isa, int threads, const repack_layout *layout, void *to,
                       const void *from);

extern const lk_gpu_source lk_repack_source;

lk_status lk_repack_on_gpu(lk_gpu *gpu, const repack_layout *layout, const lk_span *to,
                           const lk_span *from, void *stream);

#endif
