/* The product's definition: one row of a CSR matrix times x. */

typedef struct spmv_csr {
    LK_GLOBAL const uchar *starts, *columns;
    LK_GLOBAL const spmv_element *values;
    bool wide_starts, wide_columns; /* 64 bits rather than 32 */
} spmv_csr;

LK_INLINE lk_long spmv_index(LK_GLOBAL const uchar *indices, bool wide, lk_long at) {
    return wide ? ((LK_GLOBAL const lk_long *)indices)[at] : ((LK_GLOBAL const int *)indices)[at];
}

LK_INLINE lk_long spmv_row_start(const spmv_csr *a, lk_long row) {
    return spmv_index(a->starts, a->wide_starts, row);
}

/* The sum over entry `first` of a row and every `stride`th after it. */
LK_INLINE spmv_number spmv_row_sum(const spmv_csr *a, LK_GLOBAL const spmv_element *x, lk_long row,
                                   int first, int stride) {
    spmv_number sum = spmv_zero();
    const lk_long end = spmv_row_start(a, row + 1);
    for (lk_long at = spmv_row_start(a, row) + first; at < end; at += stride)
        sum = spmv_add_product(sum, spmv_widen(a->values[at]),
                               spmv_widen(x[spmv_index(a->columns, a->wide_columns, at)]));
    return sum;
}
