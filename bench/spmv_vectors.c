/* Elements and entries of any type and layout, one at a time. */
#include "bench/spmv_family.h"

#include "core/base.h"

lk_status lk_vector_create(lk_type type, int64_t length, lk_array *vector) {
    *vector = lk_array_vector(lk_allocate(length * (int64_t)lk_type_size(type)), type, length);
    return vector->data ? LK_OK : LK_ERROR_MEMORY;
}

double complex lk_vector_get(const lk_array *vector, int64_t index) {
    const void *data = (const char *)vector->data + vector->offset;
    switch (vector->type) {
    case LK_S32:
        return ((const int32_t *)data)[index];
    case LK_S64:
        return (double)((const int64_t *)data)[index];
    case LK_F32:
        return ((const float *)data)[index];
    case LK_F64:
        return ((const double *)data)[index];
    case LK_C64:
        return ((const float complex *)data)[index];
    default:
        return ((const double complex *)data)[index];
    }
}

void lk_vector_set(const lk_array *vector, int64_t index, double complex value) {
    void *data = (char *)vector->data + vector->offset;
    if (vector->type == LK_U8)
        ((uint8_t *)data)[index] = (uint8_t)value;
    else if (vector->type == LK_U16)
        ((uint16_t *)data)[index] = (uint16_t)value;
    else if (vector->type == LK_S16)
        ((int16_t *)data)[index] = (int16_t)value;
    else if (vector->type == LK_S32)
        ((int32_t *)data)[index] = (int32_t)value;
    else if (vector->type == LK_S64)
        ((int64_t *)data)[index] = (int64_t)value;
    else if (vector->type == LK_F32)
        ((float *)data)[index] = (float)value;
    else if (vector->type == LK_F64)
        ((double *)data)[index] = (double)value;
    else if (vector->type == LK_C64)
        ((float complex *)data)[index] = (float complex)value;
    else
        ((double complex *)data)[index] = value;
}

bool lk_entry_next(const lk_sparse *matrix, const lk_spmv_options *options, lk_entry *entry) {
    const bool by_columns = matrix->layout == LK_SPARSE_CSC;
    const lk_array *majors = by_columns ? &matrix->column_indices : &matrix->row_indices;
    const lk_array *minors = by_columns ? &matrix->row_indices : &matrix->column_indices;
    const int64_t at = entry->count;
    if (at == minors->shape[0])
        return false;
    if (matrix->layout == LK_SPARSE_COO)
        entry->major = (int64_t)lk_vector_get(majors, at);
    else
        while ((int64_t)lk_vector_get(majors, entry->major + 1) <= at)
            entry->major++;
    const int64_t major = entry->major, minor = (int64_t)lk_vector_get(minors, at);
    const double complex value = matrix->values.type ? lk_vector_get(&matrix->values, at) : 1;
    const bool swapped = by_columns != options->transpose;
    *entry = (lk_entry){at + 1, major, swapped ? minor : major, swapped ? major : minor,
                        options->conjugate ? conj(value) : value};
    return true;
}
