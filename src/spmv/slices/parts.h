/* Finishing a row that was split: the sum of its partial sum `first` and every `stride`th after. */
LK_INLINE spmv_number spmv_sum_parts(LK_GLOBAL const spmv_split *split,
                                     LK_GLOBAL const spmv_element *partial_sums, int first,
                                     int stride) {
    spmv_number sum = spmv_zero();
    for (int part = split[0].first + first; part < split[1].first; part += stride)
        sum = spmv_add(sum, spmv_widen(partial_sums[part]));
    return sum;
}
