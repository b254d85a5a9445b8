/* Writing one slice's columns in the fewest bytes. */
#include "spmv/slices/slices.h"

static uint codes_of(int width, int offset_bytes, int run) {
    return (uint)(width << SPMV_WIDTH_AT | offset_bytes / 2 << SPMV_OFFSETS_AT |
                  run << SPMV_RUN_AT);
}

/* Padding lanes read x too. */
static bool spans_columns(int64_t first, int64_t columns) {
    return first >= 0 && first + SPMV_LANES <= columns;
}

/* Merges a row into the sorted steps. Returns their number, which is over `most` if it gave up. */
static int add_to_diagonals(spmv_step *steps, int count, int most, const int32_t *columns,
                            int length, int row, uint bit) {
    for (int k = 0, step = 0; k < length; k++, step++) {
        const int base = columns[k] - row;
        while (step < count && steps[step].base < base)
            step++;
        if (step == count || steps[step].base != base) {
            if (count == most)
                return most + 1;
            memmove(steps + step + 1, steps + step, (size_t)(count++ - step) * sizeof *steps);
            steps[step] = (spmv_step){base, 0};
        }
        steps[step].mask |= bit;
    }
    return count;
}

bool lk_spmv_write_diagonals(const lk_spmv_lanes *lanes, int64_t columns, lk_spmv_draft *draft,
                             spmv_slice *slice) {
    int entries = 0;
    for (int lane = 0; lane < SPMV_LANES; lane++)
        entries += lanes->lengths[lane];
    /* Up to here, the holes cost less than offsets would. */
    const int most = (int)lk_min((entries + entries / 3) / SPMV_LANES, SPMV_WIDEST);
    spmv_step *steps = (spmv_step *)(draft->data + draft->used);
    int count = 0;
    for (int lane = 0; lane < SPMV_LANES && count <= most; lane++)
        count = add_to_diagonals(steps, count, most, lanes->columns[lane], lanes->lengths[lane],
                                 slice->row + lane, 1U << lane);
    if (count > most ||
        (count && !(spans_columns((int64_t)slice->row + steps[0].base, columns) &&
                    spans_columns((int64_t)slice->row + steps[count - 1].base, columns))))
        return false;
    slice->pattern = lk_spmv_draft_share(draft, count * (int64_t)sizeof *steps);
    slice->codes |= codes_of(count, 0, 1);
    return true;
}

static bool comes_in_runs(const lk_spmv_lanes *lanes, int run) {
    for (int lane = 0; lane < SPMV_LANES; lane++) {
        const int32_t *columns = lanes->columns[lane];
        if (lanes->lengths[lane] % run)
            return false;
        for (int k = 0; k < lanes->lengths[lane]; k += run)
            if (columns[k + run - 1] - columns[k] != run - 1)
                return false;
    }
    return true;
}

/* Fills in a step and its lanes' offsets, and returns the bytes that each of those needs. */
static int measure_step(const lk_spmv_lanes *lanes, int slot, int64_t columns, spmv_step *step,
                        int32_t *offsets) {
    int32_t lowest = INT32_MAX;
    uint mask = 0;
    for (int lane = 0; lane < SPMV_LANES; lane++) {
        const bool active = slot < lanes->lengths[lane];
        offsets[lane] = active ? lanes->columns[lane][slot * lanes->stride] : INT32_MAX;
        lowest = min(lowest, offsets[lane]);
        mask |= (uint)active << lane;
    }
    int32_t all = 0, unlike_lanes = 0;
    for (int lane = 0; lane < SPMV_LANES; lane++) {
        const bool active = offsets[lane] != INT32_MAX;
        offsets[lane] = active ? offsets[lane] - lowest : 0;
        all |= offsets[lane];
        unlike_lanes |= active ? offsets[lane] ^ lane : 0;
    }
    *step = (spmv_step){lowest, mask};
    return !unlike_lanes && spans_columns(lowest, columns) ? 0 : all <= UINT16_MAX ? 2 : 4;
}

void lk_spmv_write_offsets(const lk_spmv_lanes *lanes, int64_t columns, lk_spmv_draft *draft,
                           spmv_slice *slice) {
    int width = 0;
    for (int lane = 0; lane < SPMV_LANES; lane++)
        width = max(width, lanes->lengths[lane]);
    const int run = lanes->stride > 1 || !width ? 1
                    : comes_in_runs(lanes, 3)   ? 3
                                                : comes_in_runs(lanes, 2) + 1;
    const int count = width / run;
    spmv_step *steps = (spmv_step *)(draft->data + draft->used);
    int32_t offsets[SPMV_WIDEST * SPMV_LANES];
    int bytes = run > 1 ? 2 : 0;
    for (int step = 0; step < count; step++) {
        const int needed =
            measure_step(lanes, step * run, columns, &steps[step], offsets + step * SPMV_LANES);
        steps[step].base -= spmv_first_column(*slice);
        bytes = max(bytes, needed);
    }
    lk_spmv_draft_keep(draft, count * (int64_t)sizeof *steps);
    uchar *to = draft->data + draft->used;
    if (bytes == 4)
        memcpy(to, offsets, (size_t)count * SPMV_LANES * sizeof *offsets);
    for (int i = 0; bytes == 2 && i < count * SPMV_LANES; i++)
        ((ushort *)to)[i] = (ushort)offsets[i];
    lk_spmv_draft_keep(draft, count * SPMV_LANES * bytes);
    slice->codes |= codes_of(width, bytes, run);
}
