/* Stacking a constant stencil's slices. A GPU takes longer to start such a slice and read its steps
 * than to multiply it, so evenly spaced ones that differ only in their rows become one. */
#include "spmv/gpu/body.h"

enum {
    FURTHEST = 128, /* slices between those of a stack: the period of most grids' edges */
    TAKEN = -1
};

static bool can_stack(spmv_slice s) {
    return spmv_row_code(s) == SPMV_ROWS_IN_ORDER && !spmv_is_partial(s) &&
           spmv_offset_bytes(s) == 0 && spmv_value_code(s) == SPMV_VALUES_SHARED;
}

static bool repeats(const spmv_slice *s, int apart) {
    const int64_t rows = (int64_t)s[apart].row - s->row;
    for (int k = 1; k < SPMV_STACK; k++) {
        const spmv_slice other = s[k * apart];
        if (other.pattern != s->pattern || other.values != s->values || other.codes != s->codes ||
            other.row != s->row + k * rows)
            return false;
    }
    return rows > 0 && rows / SPMV_LANES <= UINT32_MAX >> SPMV_DISTANCE_AT;
}

int64_t lk_spmv_stack(spmv_slice *slices, int64_t count) {
    int64_t kept = 0;
    for (spmv_slice *s = slices; s < slices + count; s++) {
        if (s->row == TAKEN)
            continue;
        const int64_t most = can_stack(*s) ? (slices + count - 1 - s) / (SPMV_STACK - 1) : 0;
        for (int apart = 1; apart <= lk_min(most, FURTHEST); apart++) {
            if (!repeats(s, apart))
                continue;
            s->codes |= (uint)(s[apart].row - s->row) / SPMV_LANES << SPMV_DISTANCE_AT |
                        SPMV_ROWS_STACKED << SPMV_ROWS_AT;
            for (int k = 1; k < SPMV_STACK; k++)
                s[k * apart].row = TAKEN;
            break;
        }
        slices[kept++] = *s;
    }
    return kept;
}
