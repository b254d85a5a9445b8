/* The product on slices: 32 work-items take a bundle of slices, one lane each. Memory bounds it, or
 * with scattered columns the rate at which the last cache answers gathers. */

/* Without shuffles a group is one bundle's lanes, which add up through local memory. */
#if LK_HAS_SHUFFLES
#define SPMV_DECLARE_ROOM LK_LOCAL spmv_number *const room = 0
#define SPMV_FENCE()
#else
#define SPMV_DECLARE_ROOM LK_SHARED spmv_number room[SPMV_LANES]
/* Beside a barrier that may be skipped, PoCL takes the first work-item's branch for them all. */
#define SPMV_FENCE() lk_barrier()
#endif

#if SPMV_DOUBLE
#define spmv_swap lk_swap_doubles
#else
#define spmv_swap lk_swap_floats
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

/* The number of this work-item's 32, among all of the launch's. */
LK_INLINE int spmv_crew(void) {
#if LK_HAS_SHUFFLES
    return lk_group_x() * SPMV_BUNDLES + lk_as_uniform(lk_item_x() / SPMV_LANES);
#else
    return lk_group_x();
#endif
}

LK_INLINE void spmv_multiply_stack(const spmv_matrix *m, spmv_slice slice, const spmv_sink *sink) {
    const spmv_form stacked = {0, 1, 0, SPMV_STACK};
    spmv_number sums[SPMV_STACK];
    LK_UNROLL
    for (int k = 0; k < SPMV_STACK; k++)
        sums[k] = spmv_zero();
    spmv_sum_in_batches(sums, m, slice, stacked, SPMV_STACK_BATCH);
    LK_UNROLL
    for (int k = 0; k < SPMV_STACK; k++)
        spmv_store(sink, slice.row + k * spmv_stack_rows(slice) + spmv_lane(), sums[k]);
}

LK_INLINE void spmv_multiply_slice(const spmv_matrix *m, spmv_slice slice, const spmv_sink *sink,
                                   LK_GLOBAL spmv_element *partial_sums,
                                   LK_LOCAL spmv_number *room) {
    const int code = spmv_row_code(slice), lane = spmv_lane();
    const int row = code == SPMV_ROWS_LISTED ? spmv_listed_rows(m->pattern, slice)[lane]
                    : code == SPMV_ROWS_IN_ORDER || lane == 0 ? lane
                                                              : SPMV_NO_ROW;
    spmv_number sum = spmv_sum_slice(m, slice);
    if (code == SPMV_ROWS_ONE)
        sum = spmv_add_lanes(sum, room);
    SPMV_FENCE();
    if (row != SPMV_NO_ROW && spmv_is_partial(slice))
        partial_sums[slice.row + row] = spmv_narrow(sum);
    else if (row != SPMV_NO_ROW)
        spmv_store(sink, slice.row + row, sum);
    SPMV_FENCE();
}

LK_KERNEL_SIZED(SPMV_BUNDLES *SPMV_LANES, SPMV_GROUPS)
spmv_slices(LK_GLOBAL const spmv_bundle *bundles, int bundle_count,
            LK_GLOBAL const spmv_slice *slices, LK_GLOBAL const uchar *pattern,
            LK_GLOBAL const uchar *values, LK_GLOBAL spmv_element *partial_sums, SPMV_IN(x),
            SPMV_RESULT) {
    SPMV_DECLARE_ROOM;
    const spmv_matrix m = {pattern, values, SPMV_ELEMENTS(x)};
    const spmv_sink sink = SPMV_SINK;
    const int bundle = spmv_crew();
    lk_bound_registers(SPMV_GROUPS);
    lk_invite_next();
    if (bundle >= bundle_count)
        return;
    /* No kernel writes the matrix, so this much need not wait. */
    const int first = bundles[bundle].first, end = bundles[bundle].end;
    spmv_slice next = slices[first];
    lk_await_turn();
    LK_ROLLED
    for (int index = first + 1; index <= end; index++) {
        const spmv_slice slice = next;
        next = slices[min(index, end - 1)];
        if (SPMV_STACK_BATCH && spmv_row_code(slice) == SPMV_ROWS_STACKED)
            spmv_multiply_stack(&m, slice, &sink);
        else
            spmv_multiply_slice(&m, slice, &sink, partial_sums, room);
    }
}

/* A work-item finishes a split row. Those of many segments are listed in `heavy`, and get 32. */
LK_KERNEL_SIZED(SPMV_BUNDLES *SPMV_LANES, 1)
spmv_splits(LK_GLOBAL const spmv_split *splits, int split_count, LK_GLOBAL const int *heavy,
            int heavy_count, LK_GLOBAL const int *links, LK_GLOBAL const spmv_element *partial_sums,
            SPMV_RESULT) {
    SPMV_DECLARE_ROOM;
    const spmv_sink sink = SPMV_SINK;
    const int lane = spmv_lane(), crew = spmv_crew();
    const bool together = crew < heavy_count;
    const lk_long index =
        together ? heavy[crew] : (lk_long)(crew - heavy_count) * SPMV_LANES + lane;
    LK_GLOBAL const spmv_split *split = splits + min(index, (lk_long)split_count - 1);
    const bool mine = together || (index < split_count && !spmv_is_heavy(split));
    lk_invite_next();
    lk_await_turn();
    spmv_number sum = spmv_zero();
    if (mine)
        sum = spmv_sum_parts(split, links, partial_sums, together ? lane : 0,
                             together ? SPMV_LANES : 1);
    const spmv_number all = spmv_add_lanes(sum, room);
    if (together ? lane == 0 : mine)
        spmv_store(&sink, split->row, together ? all : sum);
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
