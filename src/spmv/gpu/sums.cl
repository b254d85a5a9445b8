/* One lane's sum over a slice.
 *
 * It goes through the slice in batches of steps: first a batch's loads from the matrix, which
 * depend on nothing, then its gathers from x, and then the sums. The matrix is read once, so it
 * leaves the nearest cache to x. Each encoding has a loop of its own. */

#define SPMV_MOST_SLOTS (3 * SPMV_RUN_BATCH) /* in a batch; SPMV_BATCH is no more */

#if SPMV_DOUBLE
#define spmv_load_real lk_load_double_once
#else
#define spmv_load_real(at) lk_float_from_bits(lk_load_once(at, 4))
#endif

typedef struct spmv_matrix {
    LK_GLOBAL const uchar *pattern, *values;
    LK_GLOBAL const spmv_element *x;
} spmv_matrix;

/* A slice's encoding. It is known at compile time wherever a loop uses it. */
typedef struct spmv_form {
    int offset_bytes, run;
    int value_bytes; /* a lane: 0 if values are shared, and 1 for a dictionary's */
    int height;      /* rows a lane */
} spmv_form;

/* Where a lane reads its slice, at the current step. */
typedef struct spmv_cursor {
    LK_GLOBAL const uint4 *steps; /* two at a time */
    LK_GLOBAL const uchar *offsets, *values;
    LK_GLOBAL const spmv_element *dictionary, *x;
    uint column; /* from which bases count. Unsigned, it is added to in 32 bits */
    uint apart;  /* the rows of a stack */
    uint bit;
} spmv_cursor;

LK_INLINE int spmv_form_slot_bytes(spmv_form f) {
    return spmv_slot_bytes(f.value_bytes, f.offset_bytes, (int)sizeof(spmv_element));
}

LK_INLINE spmv_element spmv_load_once(LK_GLOBAL const uchar *at) {
    spmv_element value;
    SPMV_EACH_PART value.part[p] = spmv_load_real(at + p * sizeof(spmv_real));
    return value;
}

LK_INLINE void spmv_add_product_if(uint wanted, spmv_number *sum, spmv_element a, spmv_element b) {
    const spmv_number more = spmv_add_product(*sum, spmv_widen(a), spmv_widen(b));
    SPMV_EACH_PART sum->part[p] = wanted ? more.part[p] : sum->part[p];
}

LK_INLINE void spmv_add_batch(spmv_number *sums, const spmv_cursor *c, spmv_form f, int count) {
    uint4 steps[SPMV_MOST_SLOTS / 2];
    uint offsets[SPMV_MOST_SLOTS], codes[SPMV_MOST_SLOTS];
    spmv_element a[SPMV_MOST_SLOTS], b[SPMV_STACK * SPMV_MOST_SLOTS];
    LK_UNROLL
    for (int i = 0; i < count; i++) {
        if (i % 2 == 0)
            steps[i / 2] = c->steps[i / 2];
        LK_GLOBAL const uchar *at = c->offsets + i * SPMV_LANES * f.offset_bytes;
        offsets[i] = f.offset_bytes ? lk_load_once(at, f.offset_bytes) : 0;
    }
    LK_UNROLL
    for (int slot = 0; slot < count * f.run; slot++) {
        LK_GLOBAL const uchar *at = c->values + slot * spmv_form_slot_bytes(f);
        if (f.value_bytes == 1)
            codes[slot] = lk_load_once(at, 1);
        else if (f.value_bytes)
            a[slot] = spmv_load_once(at);
    }
    LK_UNROLL
    for (int k = 0; k < count * f.run * f.height; k++) {
        const int slot = k / f.height, i = slot / f.run;
        const uint base = i % 2 ? steps[i / 2].z : steps[i / 2].x;
        b[k] = (c->x + (c->column + k % f.height * c->apart + base + offsets[i]))[slot % f.run];
    }
    LK_UNROLL
    for (int k = 0; k < count * f.run * f.height; k++) {
        const int slot = k / f.height, i = slot / f.run;
        if (f.value_bytes == 1)
            a[slot] = c->dictionary[codes[slot]];
        else if (!f.value_bytes)
            a[slot] = *(LK_GLOBAL const spmv_element *)(c->values + slot * spmv_form_slot_bytes(f));
        const uint mask = i % 2 ? steps[i / 2].w : steps[i / 2].y;
        spmv_add_product_if(mask & c->bit, sums + k % f.height, a[slot], b[k]);
    }
}

LK_INLINE void spmv_sum_slice_as(spmv_number *sums, const spmv_matrix *m, spmv_slice slice,
                                 int lane, spmv_form f) {
    const int batch = f.height > 1 ? SPMV_STACK_BATCH : f.run > 1 ? SPMV_RUN_BATCH : SPMV_BATCH;
    int left = spmv_width(slice) / f.run;
    LK_GLOBAL const uchar *steps = (LK_GLOBAL const uchar *)spmv_steps(m->pattern, slice);
    spmv_cursor c = {(LK_GLOBAL const uint4 *)steps,
                     steps + spmv_step_bytes(left) + lane * f.offset_bytes,
                     spmv_at(m->values, slice.values) + lane * f.value_bytes,
                     (LK_GLOBAL const spmv_element *)spmv_at(m->values, spmv_dictionary(slice)),
                     m->x,
                     (uint)(spmv_first_column(slice) + (f.offset_bytes ? 0 : lane)),
                     (uint)spmv_stack_rows(slice),
                     1U << lane};
    LK_UNROLL
    for (int k = 0; k < f.height; k++)
        sums[k] = spmv_zero();
    LK_ROLLED
    for (; left >= batch; left -= batch) {
        spmv_add_batch(sums, &c, f, batch);
        c.steps += batch / 2;
        c.offsets += batch * SPMV_LANES * f.offset_bytes;
        c.values += batch * f.run * spmv_form_slot_bytes(f);
    }
    /* Code for each remainder, since loads on a condition take twice the instructions. */
    LK_UNROLL
    for (int rest = batch - 1; rest > 0; rest--)
        if (left == rest)
            spmv_add_batch(sums, &c, f, rest);
}

LK_INLINE spmv_number spmv_sum_slice_with(const spmv_matrix *m, spmv_slice slice, int lane,
                                          int offset_bytes, int run) {
    const spmv_form full = {offset_bytes, run, sizeof(spmv_element), 1};
    const spmv_form coded = {offset_bytes, run, 1, 1}, shared = {offset_bytes, run, 0, 1};
    spmv_number sum;
    if (spmv_value_code(slice) == SPMV_VALUES_FULL)
        spmv_sum_slice_as(&sum, m, slice, lane, full);
    else if (spmv_value_code(slice) == SPMV_VALUES_SHARED)
        spmv_sum_slice_as(&sum, m, slice, lane, shared);
    else
        spmv_sum_slice_as(&sum, m, slice, lane, coded);
    return sum;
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
