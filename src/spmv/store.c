/* Making the matrix that a plan keeps, and giving it values. */
#include "spmv/store.h"

#include <stdlib.h>

static lk_spmv_values values_for(const lk_spmv_store *s, const lk_array *values) {
    return (lk_spmv_values){&s->pattern, lk_spmv_address(values), values->type, s->type,
                            s->conjugate && lk_is_complex(values->type)};
}

lk_status lk_spmv_store_fill(lk_spmv_store *s, const lk_array *given) {
    const lk_spmv_values values = values_for(s, given);
    int64_t underflows = 0;
    LK_TRY(lk_spmv_values_check(&values, s->threads, &underflows));
    if (s->sliced)
        LK_TRY(lk_spmv_slices_fill(&s->slices, &values, s->threads));
    else
        lk_spmv_values_copy(&values, s->threads, s->csr_values);
    s->underflows = underflows;
    return LK_OK;
}

static lk_status make_slices(lk_spmv_store *s) {
    const int size = (int)lk_type_size(s->type);
    LK_TRY(lk_spmv_slices_rank(&s->slices, &s->pattern, size, s->threads));
    LK_TRY(lk_spmv_slices_cut(&s->slices, &s->pattern, size, s->threads));
    LK_TRY(lk_spmv_slices_lay_out(&s->slices, &s->pattern, s->threads));
    lk_spmv_pattern_drop_indices(&s->pattern);
    return LK_OK;
}

static lk_status make_csr(lk_spmv_store *s, bool may_borrow) {
    lk_spmv_pattern *p = &s->pattern;
    const int64_t entries = p->starts[p->rows];
    if (!may_borrow)
        LK_TRY(lk_spmv_pattern_own_indices(p, s->threads));
    s->csr_values = lk_allocate(entries * (int64_t)lk_type_size(s->type));
    s->csr = (lk_sparse){LK_SPARSE_CSR,
                         s->rows,
                         s->columns,
                         lk_array_vector(p->starts, LK_S64, s->rows + 1),
                         lk_array_vector(p->indices, LK_S32, entries),
                         lk_array_vector(s->csr_values, s->type, entries)};
    return s->csr_values ? LK_OK : LK_ERROR_MEMORY;
}

lk_status lk_spmv_store_create(lk_spmv_store *s, const lk_spmv_setup *setup, bool sliced,
                               int threads) {
    s->rows = setup->matrix.rows;
    s->columns = setup->matrix.columns;
    s->type = setup->like.type;
    s->conjugate = setup->conjugate;
    s->threads = threads;
    s->sliced = sliced && !setup->once;
    if (setup->in_place) {
        s->csr = setup->matrix;
        return LK_OK;
    }
    LK_TRY(lk_spmv_pattern_create(&setup->matrix, true, threads, &s->pattern));
    LK_TRY(s->sliced ? make_slices(s) : make_csr(s, setup->once));
    return lk_spmv_store_fill(s, &setup->matrix.values);
}

void lk_spmv_store_destroy(lk_spmv_store *s) {
    lk_spmv_pattern_destroy(&s->pattern);
    lk_spmv_slices_destroy(&s->slices);
    free(s->csr_values);
}

void lk_spmv_store_describe(const lk_spmv_store *s, lk_spmv_description *d) {
    *d = (lk_spmv_description){s->rows, s->columns, s->pattern.starts[s->rows],
                               .underflows = s->underflows};
    if (s->sliced) {
        lk_spmv_slices_describe(&s->slices, d);
        return;
    }
    d->bytes = lk_sparse_bytes(&s->csr);
    d->by_columns[LK_SPMV_COLUMNS_32_BIT] = d->by_values[LK_SPMV_VALUES_FULL] = d->entries;
}

lk_status lk_sparse_compress(const lk_device *device, const lk_sparse *matrix, lk_sparse *csr) {
    if (!matrix || !csr)
        return LK_FAIL(LK_ERROR_ARGUMENT, "compressing needs a matrix and a place to go");
    const lk_sparse given = *matrix; /* it may be `csr` itself */
    const lk_device alone = {LK_DEVICE_CPU, .threads = 1};
    const lk_array like = {.type = given.values.type ? given.values.type : LK_F64};
    device = device ? device : &alone;
    if (csr != matrix)
        *csr = (lk_sparse){0};
    LK_TRY(lk_spmv_check_type(like.type, "the values"));
    lk_spmv_setup setup;
    lk_spmv_store store = {0};
    lk_status status = lk_spmv_setup_create(device, &given, &like, NULL, false, &setup);
    if (status == LK_OK)
        status = lk_spmv_store_create(&store, &setup, false, device->threads);
    if (status == LK_OK) {
        *csr = store.csr;
        store.pattern.starts = NULL;
        store.pattern.indices = NULL;
        store.csr_values = NULL;
    }
    lk_spmv_store_destroy(&store);
    lk_spmv_setup_destroy(&setup);
    return status;
}

void lk_sparse_destroy(lk_sparse *csr) {
    if (!csr)
        return;
    free(csr->row_indices.data);
    free(csr->column_indices.data);
    free(csr->values.data);
    *csr = (lk_sparse){0};
}
