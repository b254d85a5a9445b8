/* An npy array of any kind of number as a vector of doubles. */
#include "vector.h"

#include "lockstep/spmv.h"
#include "npy.h"

static lk_status find_length(const lk_npy_header *header, int64_t *length) {
    const int64_t *shape = header->shape;
    *length = shape[shape[0] == 1];
    if (header->rank < 1 || header->rank > 2 || shape[shape[0] != 1] != 1 || *length < 0 ||
        *length > LK_SPARSE_MAX_SIDE)
        return LK_FAIL(LK_ERROR_FILE,
                       "a vector has shape (N,), (N, 1) or (1, N) for N up to %d, not %s",
                       LK_SPARSE_MAX_SIDE, header->shape_text);
    return LK_OK;
}

lk_status lk_vector_read_npy(lk_stream *stream, lk_table *values) {
    lk_npy_array array;
    LK_TRY(lk_npy_start(stream, &array));
    LK_TRY(find_length(&array.header, &values->most));
    values->sizes[0] = array.parts * (int64_t)sizeof(double);
    return lk_npy_read_values(stream, &array, true, values);
}
