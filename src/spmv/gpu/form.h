/* What a GPU's loop needs to know of a slice's encoding. */
typedef struct spmv_form {
    int offset_bytes, run;
    int value_bytes; /* a lane: 0 if values are shared, and 1 for a dictionary's */
    int height;      /* rows a lane: 1, but for a stack */
} spmv_form;

LK_INLINE spmv_form spmv_form_of(spmv_slice slice, int element_bytes) {
    const int code = spmv_value_code(slice);
    const spmv_form form = {spmv_offset_bytes(slice), spmv_run(slice),
                            code == SPMV_VALUES_FULL ? element_bytes : code != SPMV_VALUES_SHARED,
                            1};
    return form;
}

#define spmv_form_is(form, offsets, slots, values) \
    ((form).offset_bytes == (offsets) && (form).run == (slots) && (form).value_bytes == (values))
