/* The product on slices.
 *
 * 32 work-items take a bundle of slices, one lane each. They go through a slice in batches of
 * steps: first all of a batch's loads from the matrix, which depend on nothing, then its gathers
 * from x, and then the sums. The matrix is read once, so it goes around the nearest cache and
 * leaves that to x. Memory bounds it, or with irregular columns the gathers. */

#ifndef SPMV_BATCH
#define SPMV_BATCH 8
#endif
#ifndef SPMV_BATCH0
#define SPMV_BATCH0 8
#endif
#ifndef SPMV_BATCH3
#define SPMV_BATCH3 2
#endif
#define SPMV_MOST_SLOTS 16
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

LK_INLINE spmv_number spmv_add_product_if(uint wanted, spmv_number sum, spmv_element a, spmv_element b) {
    const spmv_number more = spmv_add_product(sum, spmv_widen(a), spmv_widen(b));
    SPMV_EACH_PART sum.part[p] = wanted ? more.part[p] : sum.part[p];
    return sum;
}

/* A slice's encoding. It is known at compile time wherever a loop uses it. */
typedef struct spmv_form {
    int offset_bytes, run;
    int value_bytes; /* a lane: 0 if values are shared, and 1 for a dictionary's */
} spmv_form;

/* Where a lane reads its slice, at the current step. */
typedef struct spmv_cursor {
    LK_GLOBAL const uint4 *steps; /* two at a time */
    LK_GLOBAL const uchar *offsets, *values;
    LK_GLOBAL const spmv_element *dictionary, *x;
    int slot_bytes;
    uint column; /* from which bases count. Unsigned, it is added to in 32 bits */
    uint bit;
} spmv_cursor;

LK_INLINE spmv_number spmv_add_batch(spmv_number sum, const spmv_cursor *c, spmv_form f, int count) {
    uint4 steps[SPMV_MOST_SLOTS / 2];
    uint offsets[SPMV_MOST_SLOTS], codes[SPMV_MOST_SLOTS];
    spmv_element a[SPMV_MOST_SLOTS], b[SPMV_MOST_SLOTS];
    LK_UNROLL
    for (int i = 0; i < count; i++) {
        if (i % 2 == 0)
            steps[i / 2] = c->steps[i / 2];
        LK_GLOBAL const uchar *at = c->offsets + i * SPMV_LANES * f.offset_bytes;
        offsets[i] = f.offset_bytes ? lk_load_once(at, f.offset_bytes) : 0;
    }
    LK_UNROLL
    for (int slot = 0; slot < count * f.run; slot++) {
        LK_GLOBAL const uchar *at = c->values + slot * c->slot_bytes;
        if (f.value_bytes == 1)
            codes[slot] = lk_load_once(at, 1);
        else if (f.value_bytes)
            a[slot] = spmv_load_once(at);
    }
    LK_UNROLL
    for (int slot = 0; slot < count * f.run; slot++) {
        const int i = slot / f.run;
        const uint column = c->column + (i % 2 ? steps[i / 2].z : steps[i / 2].x) + offsets[i];
#if SPMV_HOT
        if (f.offset_bytes && column >= SPMV_HOT)
            b[slot] = spmv_load_once((LK_GLOBAL const uchar *)(c->x + column + slot % f.run));
        else
#endif
        b[slot] = (c->x + column)[slot % f.run];
    }
    LK_UNROLL
    for (int slot = 0; slot < count * f.run; slot++) {
        const int i = slot / f.run;
        if (f.value_bytes == 1)
            a[slot] = c->dictionary[codes[slot]];
        else if (!f.value_bytes)
            a[slot] = *(LK_GLOBAL const spmv_element *)(c->values + slot * c->slot_bytes);
        sum = spmv_add_product_if((i % 2 ? steps[i / 2].w : steps[i / 2].y) & c->bit, sum, a[slot], b[slot]);
    }
    return sum;
}

LK_INLINE spmv_number spmv_sum_slice_as(const spmv_matrix *m, spmv_slice slice, int lane,
                                        int offset_bytes, int run, int value_bytes) {
    const spmv_form f = {offset_bytes, run, value_bytes};
    const int batch = run == 1 ? (offset_bytes ? SPMV_BATCH : SPMV_BATCH0) : run == 2 ? 2 : SPMV_BATCH3, count = spmv_width(slice) / run;
    LK_GLOBAL const uchar *steps = (LK_GLOBAL const uchar *)spmv_steps(m->pattern, slice);
    spmv_cursor c = {(LK_GLOBAL const uint4 *)steps,
                     steps + spmv_step_bytes(count) + lane * offset_bytes,
                     spmv_at(m->values, slice.values) + lane * value_bytes,
                     (LK_GLOBAL const spmv_element *)spmv_at(m->values, spmv_dictionary(slice)),
                     m->x,
                     spmv_slot_bytes(value_bytes, offset_bytes, (int)sizeof(spmv_element)),
                     (uint)(spmv_first_column(slice) + (offset_bytes ? 0 : lane)),
                     1U << lane};
    spmv_number sum = spmv_zero();
    int left = count;
#if SPMV_AHEAD
#define FETCH(n) \
        if (value_bytes && lane * 128 < (n) * run * c.slot_bytes) \
            lk_prefetch(c.values + lane * (128 - value_bytes) + SPMV_AHEAD * c.slot_bytes); \
        if (offset_bytes && lane * 128 < (n) * (SPMV_LANES * offset_bytes + 8) + 96) \
            lk_prefetch(c.offsets + lane * (128 - offset_bytes) + SPMV_AHEAD / run * SPMV_LANES * offset_bytes);
#else
#define FETCH(n)
#endif
    LK_ROLLED
    for (; left >= batch; left -= batch) {
        FETCH(batch)
        sum = spmv_add_batch(sum, &c, f, batch);
        c.steps += batch / 2;
        c.offsets += batch * SPMV_LANES * offset_bytes;
        c.values += batch * run * c.slot_bytes;
    }
    FETCH(left)
    /* Code for each remainder, since loads on a condition take twice the instructions. */
    LK_UNROLL
    for (int rest = batch - 1; rest > 0; rest--)
        if (left == rest)
            sum = spmv_add_batch(sum, &c, f, rest);
    return sum;
}

LK_INLINE spmv_number spmv_sum_slice_with(const spmv_matrix *m, spmv_slice slice, int lane,
                                          int offset_bytes, int run) {
    const int code = spmv_value_code(slice);
    if (code == SPMV_VALUES_FULL)
        return spmv_sum_slice_as(m, slice, lane, offset_bytes, run, sizeof(spmv_element));
    if (code >= SPMV_VALUES_FEW)
        return spmv_sum_slice_as(m, slice, lane, offset_bytes, run, 1);
    return spmv_sum_slice_as(m, slice, lane, offset_bytes, run, 0);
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
    const int lane = lk_item_x() & (SPMV_LANES - 1);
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
