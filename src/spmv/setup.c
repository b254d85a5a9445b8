/* Validating what a plan is made from. */
#include "spmv/store.h"

#include <stdlib.h>

static bool is_all_in(const lk_sparse *m, lk_memory memory) {
    return m->row_indices.memory == memory && m->column_indices.memory == memory &&
           m->values.memory == memory;
}

lk_status lk_spmv_setup_create(const lk_device *device, const lk_sparse *matrix,
                               const lk_array *like, const lk_spmv_options *options, bool once,
                               lk_spmv_setup *s) {
    *s = (lk_spmv_setup){.once = once};
    if (!like || (unsigned)like->memory > LK_MEMORY_OPENCL)
        return LK_FAIL(LK_ERROR_ARGUMENT, "the vectors are missing, or in no known kind of memory");
    LK_TRY(lk_spmv_check_type(like->type, "the vectors"));
    LK_TRY(lk_sparse_check_shapes(matrix, like->type));
    const bool transpose = options && options->transpose;
    lk_sparse m = *matrix;
    s->like = *like;
    s->conjugate = options && options->conjugate && lk_is_complex(like->type);
    s->in_place = once && m.layout == (transpose ? LK_SPARSE_CSC : LK_SPARSE_CSR) &&
                  m.values.type == like->type && !s->conjugate;
    if (!s->in_place || like->memory == LK_MEMORY_HOST || !is_all_in(&m, like->memory)) {
        LK_TRY(lk_spmv_bring_to_host(device, &m.row_indices, &s->copies[0]));
        LK_TRY(lk_spmv_bring_to_host(device, &m.column_indices, &s->copies[1]));
        LK_TRY(lk_spmv_bring_to_host(device, &m.values, &s->copies[2]));
        LK_TRY(lk_sparse_check_indices(&m, device->threads));
    }
    s->matrix = transpose ? lk_sparse_transposed(&m) : m;
    return LK_OK;
}

void lk_spmv_setup_destroy(lk_spmv_setup *s) {
    for (int i = 0; i < LK_COUNT(s->copies); i++)
        free(s->copies[i]);
}
