/* Kernels on plain CSR: the definition, a quicker form of it, and a check of its indices. */
#define SPMV_MATRIX \
    SPMV_IN(starts), SPMV_IN(columns), SPMV_IN(values), int wide_starts, int wide_columns, int rows
#define SPMV_CSR                                                                       \
    {SPMV_BYTES(starts), SPMV_BYTES(columns), SPMV_ELEMENTS(values), wide_starts != 0, \
     wide_columns != 0}

LK_KERNEL spmv_rows(SPMV_MATRIX, SPMV_IN(x), SPMV_RESULT) {
    const spmv_csr a = SPMV_CSR;
    const spmv_sink sink = SPMV_SINK;
    const lk_long row = spmv_global_item();
    if (row < rows)
        spmv_store(&sink, row, spmv_row_sum(&a, SPMV_ELEMENTS(x), row, 0, 1));
}

LK_INLINE bool spmv_outgrows(const spmv_csr *a, lk_long row, int team) {
    return spmv_row_start(a, row + 1) - spmv_row_start(a, row) > SPMV_TEAM_TURNS * team;
}

/* A team of work-items shares a row, so that they read neighbouring entries. Then the whole group
 * takes each of its rows that was far too long for a team. */
LK_KERNEL_SIZED(SPMV_ITEMS, SPMV_TEAM_GROUPS)
spmv_teams(SPMV_MATRIX, SPMV_IN(x), SPMV_RESULT, int team) {
    LK_SHARED spmv_number room[SPMV_ITEMS];
    LK_SHARED int left[SPMV_ITEMS];
    LK_SHARED volatile uint left_count;
    const spmv_csr a = SPMV_CSR;
    const spmv_sink sink = SPMV_SINK;
    const int item = lk_item_x(), member = item & (team - 1);
    const lk_long own = spmv_global_item() >> lk_highest_bit(team);
    const bool fits = own < rows && !spmv_outgrows(&a, own, team);
    lk_bound_registers(SPMV_TEAM_GROUPS);
    if (item == 0)
        left_count = 0;
    lk_barrier();
    if (own < rows && !fits && member == 0)
        left[lk_atomic_add(&left_count, 1U)] = (int)own;
    spmv_number sum = fits ? spmv_row_sum(&a, SPMV_ELEMENTS(x), own, member, team) : spmv_zero();
    sum = spmv_team_sum(sum, team, room);
    if (fits && member == 0)
        spmv_store(&sink, own, sum);
    lk_barrier();
    for (int i = 0, count = (int)left_count; i < count; i++) {
        sum = spmv_row_sum(&a, SPMV_ELEMENTS(x), left[i], item, SPMV_ITEMS);
        sum = spmv_team_sum(sum, SPMV_ITEMS, room);
        if (item == 0)
            spmv_store(&sink, left[i], sum);
        lk_barrier(); /* without it, PoCL lets every work-item make that store */
    }
}

/* Clears `*verdict` if anything is wrong. The host then finds out what. */
LK_KERNEL spmv_check(SPMV_MATRIX, lk_long entries, int width, lk_long items,
                     LK_GLOBAL uint *verdict) {
    const spmv_csr a = SPMV_CSR;
    bool sound = spmv_row_start(&a, 0) == 0 && spmv_row_start(&a, rows) == entries;
    for (lk_long row = spmv_global_item(); row < rows; row += items)
        sound &= spmv_row_start(&a, row) <= spmv_row_start(&a, row + 1);
    for (lk_long at = spmv_global_item(); at < entries; at += items)
        sound &= (lk_ulong)spmv_index(a.columns, a.wide_columns, at) < (lk_ulong)width;
    if (!sound)
        lk_atomic_min((volatile LK_GLOBAL uint *)verdict, 0U);
}
