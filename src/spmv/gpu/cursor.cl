/* Reading a slice of any form, as one lane. */

#if SPMV_DOUBLE
#define spmv_load_real lk_load_double_once
#else
#define spmv_load_real(at) lk_float_from_bits(lk_load_once(at, 4))
#endif

typedef struct spmv_matrix {
    LK_GLOBAL const uchar *pattern, *values;
    LK_GLOBAL const spmv_element *x;
} spmv_matrix;

typedef struct spmv_cursor {
    LK_GLOBAL const spmv_step *steps;
    LK_GLOBAL const uchar *offsets, *values;
    LK_GLOBAL const spmv_element *dictionary, *x;
    uint column; /* from which bases count. Unsigned, it is added to in 32 bits */
    uint apart;  /* the rows of a stack */
    uint bit;
} spmv_cursor;

LK_INLINE int spmv_lane(void) {
    return lk_item_x() & (SPMV_LANES - 1);
}

LK_INLINE int spmv_form_slot_bytes(spmv_form f) {
    return spmv_slot_bytes(f.value_bytes, f.offset_bytes, (int)sizeof(spmv_element));
}

LK_INLINE spmv_cursor spmv_cursor_at(const spmv_matrix *m, spmv_slice slice, spmv_form f) {
    const int lane = spmv_lane(), count = spmv_step_of(spmv_width(slice), f.run);
    LK_GLOBAL const spmv_step *steps = spmv_steps(m->pattern, slice);
    const spmv_cursor c = {
        steps,
        (LK_GLOBAL const uchar *)steps + spmv_step_bytes(count) + lane * f.offset_bytes,
        spmv_at(m->values, slice.values) + lane * f.value_bytes,
        (LK_GLOBAL const spmv_element *)spmv_at(m->values, spmv_dictionary(slice)),
        m->x,
        (uint)(spmv_first_column(slice) + (f.offset_bytes ? 0 : lane)),
        (uint)spmv_stack_rows(slice),
        1U << lane};
    return c;
}

/* The matrix is read once, so it leaves the nearest cache to x. */
LK_INLINE spmv_element spmv_load_once(LK_GLOBAL const uchar *at) {
    spmv_element value;
    SPMV_EACH_PART value.part[p] = spmv_load_real(at + p * sizeof(spmv_real));
    return value;
}

LK_INLINE void spmv_add_product_if(uint wanted, spmv_number *sum, spmv_element a, spmv_element b) {
    const spmv_number more = spmv_add_product(*sum, spmv_widen(a), spmv_widen(b));
    SPMV_EACH_PART sum->part[p] = wanted ? more.part[p] : sum->part[p];
}

#if SPMV_ANY_BATCH
/* It takes several times the instructions of a form's own code, but has no branch between loads, so
 * that those of SPMV_ANY_BATCH slots wait together. */
LK_INLINE spmv_number spmv_sum_any_form(const spmv_matrix *m, spmv_slice slice, spmv_form f) {
    const spmv_cursor c = spmv_cursor_at(m, slice, f);
    const int width = spmv_width(slice);
    const uint low = f.offset_bytes ? 0xFFFF : 0, high = f.offset_bytes == 4 ? 0xFFFF : 0;
    LK_GLOBAL const uchar *offsets = f.offset_bytes ? c.offsets : m->pattern;
    spmv_number sum = spmv_zero();
    LK_ROLLED
    for (int first = 0; first < width; first += SPMV_ANY_BATCH) {
        uint masks[SPMV_ANY_BATCH];
        spmv_element a[SPMV_ANY_BATCH], b[SPMV_ANY_BATCH];
        LK_UNROLL
        for (int k = 0; k < SPMV_ANY_BATCH; k++) {
            const int slot = min(first + k, width - 1), i = spmv_step_of(slot, f.run);
            const spmv_step step = c.steps[i];
            LK_GLOBAL const ushort *halves =
                (LK_GLOBAL const ushort *)(offsets + i * SPMV_LANES * f.offset_bytes);
            const uint offset = (halves[0] & low) | (halves[high & 1] & high) << 16;
            LK_GLOBAL const uchar *at = c.values + slot * spmv_form_slot_bytes(f);
            LK_GLOBAL const spmv_element *coded = c.dictionary + *at;
            a[k] = *(f.value_bytes == 1 ? coded : (LK_GLOBAL const spmv_element *)at);
            b[k] = c.x[c.column + (uint)step.base + offset + (uint)(slot - i * f.run)];
            masks[k] = first + k < width ? step.mask : 0;
        }
        LK_UNROLL
        for (int k = 0; k < SPMV_ANY_BATCH; k++)
            spmv_add_product_if(masks[k] & c.bit, &sum, a[k], b[k]);
    }
    return sum;
}
#endif
