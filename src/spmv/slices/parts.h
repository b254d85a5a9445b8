/* Finishing a row that was split. */
enum {
    SPMV_PARTS_AT_ONCE = 4 /* loads that wait together. Most such rows have no more */
};

/* The sum over its segment `first` and every `stride`th after. */
LK_INLINE spmv_number spmv_sum_parts(LK_GLOBAL const spmv_split *split, LK_GLOBAL const int *links,
                                     LK_GLOBAL const spmv_element *partial_sums, int first,
                                     int stride) {
    spmv_number sum = spmv_zero();
    const int end = split[1].first;
    for (int link = split[0].first + first; link < end; link += SPMV_PARTS_AT_ONCE * stride) {
        spmv_element parts[SPMV_PARTS_AT_ONCE];
        LK_UNROLL
        for (int i = 0; i < SPMV_PARTS_AT_ONCE; i++)
            parts[i] = partial_sums[links[min(link + i * stride, end - 1)]];
        LK_UNROLL
        for (int i = 0; i < SPMV_PARTS_AT_ONCE; i++)
            sum = spmv_add(sum, link + i * stride < end ? spmv_widen(parts[i]) : spmv_zero());
    }
    return sum;
}
