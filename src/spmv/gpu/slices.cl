/* The product on slices.
 *
 * 32 work-items take a bundle of slices, one lane each. They go through a slice in batches of
 * steps: first all of a batch's loads from the matrix, which depend on nothing, then its gathers
 * from x, and then the sums. The matrix is read once, so it goes around the nearest cache and
 * leaves that to x. Memory bounds it, or with irregular columns the gathers. */

#ifndef SPMV_BATCH
#define SPMV_BATCH 8
#endif
#ifndef SPMV_GROUPS
#define SPMV_GROUPS 8
#endif
#ifndef SPMV_AHEAD
#define SPMV_AHEAD 0
#endif

typedef struct spmv_matrix {
    LK_GLOBAL const uchar *pattern, *values;
    LK_GLOBAL const spmv_element *x;
} spmv_matrix;

#if SPMV_DOUBLE
#define spmv_swap lk_swap_doubles
#define spmv_load_real lk_load_double_once
#else
#define spmv_swap lk_swap_floats
#define spmv_load_real(at) lk_float_from_bits(lk_load_once(at, 4))
#endif

LK_INLINE spmv_element spmv_load_once(LK_GLOBAL const uchar *at) {
    spmv_element value;
    SPMV_EACH_PART value.part[p] = spmv_load_real(at + p * sizeof(spmv_real));
    return value;
}

LK_INLINE spmv_number spmv_sum_slice_as(const spmv_matrix *m, spmv_slice slice, int lane,
                                        int offset_bytes, int run, int code) {
    const int batch = (SPMV_BATCH + run / 2) / run, count = spmv_width(slice) / run;
    const int lane_bytes = code == SPMV_VALUES_FULL         ? (int)sizeof(spmv_element)
                           : code == SPMV_VALUES_DICTIONARY ? 1
                                                            : 0;
    const int slot_bytes = lane_bytes                                  ? SPMV_LANES * lane_bytes
                           : spmv_value_code(slice) == SPMV_VALUES_ONE ? 0
                                                                       : (int)sizeof(spmv_element);
    LK_GLOBAL const spmv_step *steps = spmv_steps(m->pattern, slice);
    LK_GLOBAL const uchar *offsets =
        (LK_GLOBAL const uchar *)steps + spmv_step_bytes(count) + lane * offset_bytes;
    LK_GLOBAL const uchar *values = spmv_at(m->values, slice.values) + lane * lane_bytes;
    LK_GLOBAL const spmv_element *dictionary =
        (LK_GLOBAL const spmv_element *)spmv_at(m->values, spmv_dictionary(slice));
    LK_GLOBAL const spmv_element *x = m->x + spmv_first_column(slice) + (offset_bytes ? 0 : lane);
    const uint own = 1U << lane;
    spmv_number sum = spmv_zero();
    LK_ROLLED
    for (int left = count; left > 0; left -= batch) {
        spmv_step step[SPMV_BATCH];
        uint offset[SPMV_BATCH], word[SPMV_BATCH + 1];
        spmv_element a[SPMV_BATCH + 1], b[SPMV_BATCH + 1];
#if SPMV_AHEAD
        if (lane_bytes && lane * 128 < min(left, batch) * run * slot_bytes)
            lk_prefetch(values + lane * (128 - lane_bytes) + SPMV_AHEAD * slot_bytes);
        if (offset_bytes && lane * 128 < min(left, batch) * (SPMV_LANES * offset_bytes + 8) + 96)
            lk_prefetch(offsets + lane * (128 - offset_bytes) + SPMV_AHEAD / run * SPMV_LANES * offset_bytes);
#endif
        LK_UNROLL
        for (int i = 0; i < batch; i++) {
            step[i].mask = 0;
            if (i > 0 && i >= left)
                continue;
            step[i] = steps[i];
            offset[i] =
                offset_bytes ? lk_load_once(offsets + i * SPMV_LANES * offset_bytes, offset_bytes) : 0;
            LK_UNROLL
            for (int slot = i * run; slot < (i + 1) * run; slot++) {
                LK_GLOBAL const uchar *at = values + slot * slot_bytes;
                if (code == SPMV_VALUES_DICTIONARY)
                    word[slot] = lk_load_once(at, 1);
                else
                    a[slot] = lane_bytes ? spmv_load_once(at) : *(LK_GLOBAL const spmv_element *)at;
            }
        }
        LK_UNROLL
        for (int slot = 0; slot < batch * run; slot++) {
            const int i = slot / run;
            if (!(step[i].mask & own))
                continue;
            const int column = step[i].base + (int)offset[i];
#if SPMV_HOT
            if (offset_bytes && column >= SPMV_HOT)
                b[slot] = spmv_load_once((LK_GLOBAL const uchar *)(x + column + slot % run));
            else
#endif
            b[slot] = (x + column)[slot % run];
            if (code == SPMV_VALUES_DICTIONARY)
                a[slot] = dictionary[word[slot]];
        }
        LK_UNROLL
        for (int slot = 0; slot < batch * run; slot++)
            if (step[slot / run].mask & own)
                sum = spmv_add_product(sum, spmv_widen(a[slot]), spmv_widen(b[slot]));
        steps += batch;
        offsets += batch * SPMV_LANES * offset_bytes;
        values += batch * run * slot_bytes;
    }
    return sum;
}

LK_INLINE spmv_number spmv_sum_slice_with(const spmv_matrix *m, spmv_slice slice, int lane,
                                          int offset_bytes, int run) {
    const int code = spmv_value_code(slice);
    if (code == SPMV_VALUES_FULL)
        return spmv_sum_slice_as(m, slice, lane, offset_bytes, run, SPMV_VALUES_FULL);
    if (code >= SPMV_VALUES_FEW)
        return spmv_sum_slice_as(m, slice, lane, offset_bytes, run, SPMV_VALUES_DICTIONARY);
    return spmv_sum_slice_as(m, slice, lane, offset_bytes, run, SPMV_VALUES_BY_SLOT);
}

LK_INLINE spmv_number spmv_sum_slice_of(const spmv_matrix *m, spmv_slice slice, int lane,
                                        int offset_bytes) {
    if (spmv_run(slice) == 1)
        return spmv_sum_slice_with(m, slice, lane, offset_bytes, 1);
    if (spmv_run(slice) == 2)
        return spmv_sum_slice_with(m, slice, lane, offset_bytes, 2);
    return spmv_sum_slice_with(m, slice, lane, offset_bytes, 3);
}

LK_INLINE spmv_number spmv_sum_slice(const spmv_matrix *m, spmv_slice slice, int lane) {
    if (spmv_offset_bytes(slice) == 0)
        return spmv_sum_slice_with(m, slice, lane, 0, 1);
    if (spmv_offset_bytes(slice) == 2)
        return spmv_sum_slice_of(m, slice, lane, 2);
    return spmv_sum_slice_of(m, slice, lane, 4);
}

/* Without shuffles a group is one bundle's lanes, which add up through local memory. */
#if LK_HAS_SHUFFLES
#define SPMV_DECLARE_ROOM LK_LOCAL spmv_number *const room = 0
#else
#define SPMV_DECLARE_ROOM LK_SHARED spmv_number room[SPMV_LANES]
#endif

LK_INLINE spmv_number spmv_add_lanes(spmv_number sum, LK_LOCAL spmv_number *room) {
#if LK_HAS_SHUFFLES
    LK_UNROLL
    for (int apart = SPMV_LANES / 2; apart > 0; apart /= 2)
        SPMV_EACH_PART sum.part[p] += spmv_swap(sum.part[p], apart);
    return sum;
#else
    return spmv_team_sum(sum, SPMV_LANES, room);
#endif
}

LK_KERNEL_SIZED(SPMV_BUNDLES *SPMV_LANES, SPMV_GROUPS)
spmv_slices(LK_GLOBAL const int *bundles, int bundle_count, LK_GLOBAL const spmv_slice *slices,
            LK_GLOBAL const uchar *pattern, LK_GLOBAL const uchar *values,
            LK_GLOBAL spmv_element *partial_sums, SPMV_IN(x), SPMV_RESULT) {
    SPMV_DECLARE_ROOM;
    const spmv_matrix m = {pattern, values, SPMV_ELEMENTS(x)};
    const spmv_sink sink = SPMV_SINK;
    const int lane = lk_item_x() % SPMV_LANES;
    const int bundle = lk_group_x() * SPMV_BUNDLES + (SPMV_BUNDLES > 1 ? lk_item_x() / SPMV_LANES : 0);
    lk_invite_next();
    if (bundle >= bundle_count)
        return;
    /* No kernel writes the matrix, so this much need not wait. */
    const int first = bundles[bundle], end = bundles[bundle + 1];
    spmv_slice next = slices[first];
    lk_await_turn();
    LK_ROLLED
    for (int index = first + 1; index <= end; index++) {
        const spmv_slice slice = next;
        const int code = spmv_row_code(slice);
        next = slices[min(index, end - 1)];
        int row = code == SPMV_ROWS_LISTED     ? spmv_listed_rows(pattern, slice)[lane]
                  : code == SPMV_ROWS_IN_ORDER ? lane
                  : lane == 0                  ? 0
                                               : SPMV_NO_ROW;
        spmv_number sum = spmv_sum_slice(&m, slice, lane);
        if (code >= SPMV_ROWS_ONE)
            sum = spmv_add_lanes(sum, room);
        if (row != SPMV_NO_ROW && code == SPMV_ROWS_PART)
            partial_sums[slice.row] = spmv_narrow(sum);
        else if (row != SPMV_NO_ROW)
            spmv_store(&sink, slice.row + row, sum);
    }
}

/* A group for each row that was split. */
LK_KERNEL_SIZED(SPMV_LANES, 1)
spmv_splits(LK_GLOBAL const spmv_split *splits, LK_GLOBAL const spmv_element *partial_sums,
            SPMV_RESULT) {
    SPMV_DECLARE_ROOM;
    const spmv_sink sink = SPMV_SINK;
    LK_GLOBAL const spmv_split *split = splits + lk_group_x();
    lk_invite_next();
    lk_await_turn();
    const spmv_number sum =
        spmv_add_lanes(spmv_sum_parts(split, partial_sums, lk_item_x(), SPMV_LANES), room);
    if (lk_item_x() == 0)
        spmv_store(&sink, split->row, sum);
}

/* Each work-item moves a few elements, so that enough loads are under way. */
LK_KERNEL spmv_reorder(LK_GLOBAL const int *ranks, int columns, SPMV_IN(x),
                       LK_GLOBAL spmv_element *ranked) {
    const lk_long first = (lk_long)lk_group_x() * lk_items_x() * SPMV_MOVES + lk_item_x();
    int rank[SPMV_MOVES];
    spmv_element moved[SPMV_MOVES];
    lk_invite_next();
    lk_await_turn();
    LK_UNROLL
    for (int i = 0; i < SPMV_MOVES; i++) {
        const lk_long column = min(first + i * lk_items_x(), (lk_long)columns - 1);
        rank[i] = column == first + i * lk_items_x() ? ranks[column] : -1;
        moved[i] = SPMV_ELEMENTS(x)[column];
    }
    LK_UNROLL
    for (int i = 0; i < SPMV_MOVES; i++)
        if (rank[i] >= 0)
            ranked[rank[i]] = moved[i];
}
