/* One lane's sum over a slice of a form that has code of its own.
 *
 * It goes through the slice in batches of steps: first a batch's loads from the matrix, which
 * depend on nothing, then its gathers from x, and then the sums. */

/* Counts are constants once these functions are inlined. NVIDIA's OpenCL unrolls before that, so
 * loops run to the most that any batch has. */
#define SPMV_EACH(index, count)                     \
    LK_UNROLL                                       \
    for (int index = 0; index < SPMV_MOST; index++) \
        if (index < (count))

LK_INLINE void spmv_add_batch(spmv_number *sums, const spmv_cursor *c, spmv_form f, int count) {
    uint4 steps[SPMV_MOST / 2];
    uint offsets[SPMV_MOST], codes[SPMV_MOST];
    spmv_element a[SPMV_MOST], b[SPMV_MOST];
    SPMV_EACH (i, count) {
        if (i % 2 == 0)
            steps[i / 2] = ((LK_GLOBAL const uint4 *)c->steps)[i / 2];
        LK_GLOBAL const uchar *at = c->offsets + i * SPMV_LANES * f.offset_bytes;
        offsets[i] = f.offset_bytes ? lk_load_once(at, f.offset_bytes) : 0;
    }
    SPMV_EACH (slot, f.value_bytes ? count * f.run : 0) {
        LK_GLOBAL const uchar *at = c->values + slot * spmv_form_slot_bytes(f);
        if (f.value_bytes == 1)
            codes[slot] = lk_load_once(at, 1);
        else
            a[slot] = spmv_load_once(at);
    }
    SPMV_EACH (k, count * f.run * f.height) {
        const int slot = k / f.height, i = slot / f.run;
        const uint base = i % 2 ? steps[i / 2].z : steps[i / 2].x;
        b[k] = (c->x + (c->column + k % f.height * c->apart + base + offsets[i]))[slot % f.run];
    }
    SPMV_EACH (k, count * f.run * f.height) {
        const int slot = k / f.height, i = slot / f.run;
        if (f.value_bytes == 1)
            a[slot] = c->dictionary[codes[slot]];
        else if (!f.value_bytes)
            a[slot] = *(LK_GLOBAL const spmv_element *)(c->values + slot * spmv_form_slot_bytes(f));
        const uint mask = i % 2 ? steps[i / 2].w : steps[i / 2].y;
        spmv_add_product_if(mask & c->bit, sums + k % f.height, a[slot], b[k]);
    }
}

/* Code for each remainder, since loads on a condition take twice the instructions. */
#define SPMV_REST(count)                    \
    if ((count) < batch && left == (count)) \
    spmv_add_batch(sums, &c, f, count)

/* `batch` is 2, 4, 6 or 8. */
LK_INLINE void spmv_sum_in_batches(spmv_number *sums, const spmv_matrix *m, spmv_slice slice,
                                   spmv_form f, int batch) {
    spmv_cursor c = spmv_cursor_at(m, slice, f);
    int left = spmv_step_of(spmv_width(slice), f.run);
    LK_ROLLED
    for (; left >= batch; left -= batch) {
        spmv_add_batch(sums, &c, f, batch);
        c.steps += batch;
        c.offsets += batch * SPMV_LANES * f.offset_bytes;
        c.values += batch * f.run * spmv_form_slot_bytes(f);
    }
    SPMV_REST(1);
    SPMV_REST(2);
    SPMV_REST(3);
    SPMV_REST(4);
    SPMV_REST(5);
    SPMV_REST(6);
    SPMV_REST(7);
}

#define SPMV_TRY_FORM(offset_bytes, run, value_bytes, batch)        \
    if (spmv_form_is(own, offset_bytes, run, value_bytes)) {        \
        const spmv_form form = {offset_bytes, run, value_bytes, 1}; \
        spmv_sum_in_batches(&sum, m, slice, form, batch);           \
        return sum;                                                 \
    }

/* SPMV_EACH_FORM lists the forms that have code of their own. Both ways add in the same order. */
LK_INLINE spmv_number spmv_sum_slice(const spmv_matrix *m, spmv_slice slice) {
    const spmv_form own = spmv_form_of(slice, sizeof(spmv_element));
    spmv_number sum = spmv_zero();
    SPMV_EACH_FORM(SPMV_TRY_FORM)
#if SPMV_ANY_BATCH
    sum = spmv_sum_any_form(m, slice, own);
#endif
    return sum;
}
