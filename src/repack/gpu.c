/* Repacking on a GPU. */
#include "core/base.h"
#include "gpu/errand.h"
#include "repack/repack.h"

#include <limits.h>

enum {
    ITEMS = 256 /* four pixels of a tile each */
};

extern const char lk_repack_text[];
const lk_gpu_source lk_repack_source = {"repack", "", lk_repack_text};

lk_status lk_repack_on_gpu(lk_gpu *gpu, const repack_layout *layout, const lk_span *to,
                           const lk_span *from, void *stream) {
    const int64_t tiles =
        lk_divide_up(layout->rows, REPACK_TILE) * lk_divide_up(layout->columns, REPACK_TILE);
    if (tiles > INT_MAX)
        return LK_FAIL(LK_ERROR_ARGUMENT, "the image is too large to repack on a GPU");
    const lk_gpu_grid grid = {
        .groups = {(int)tiles, 1},
        .items = {(int)lk_min(ITEMS, lk_gpu_get_limits(gpu)->group_items), 1}};
    const lk_gpu_errand errand = {&lk_repack_source, grid, LK_GPU_ARGUMENT(*layout), to, from};
    return lk_gpu_errand_run(gpu, &errand, stream);
}
