/* The array descriptor: addressing and validation. */
#include "core/array.h"

#include "core/base.h"

#include <inttypes.h>
#include <stdckdint.h>
#include <stdlib.h>

static const struct {
    size_t size;
    const char *name;
} types[] = {
    {0, "unknown"},
    [LK_U8] = {1, "uint8"},
    [LK_U16] = {2, "uint16"},
    [LK_F32] = {4, "float32"},
    [LK_S16] = {2, "int16"},
    [LK_S32] = {4, "int32"},
    [LK_C64] = {8, "complex64"},
    [LK_S64] = {8, "int64"},
    [LK_F64] = {8, "float64"},
    [LK_C128] = {16, "complex128"},
};

static int type_index(lk_type type) {
    return (int)type > 0 && (int)type < LK_COUNT(types) ? (int)type : 0;
}

size_t lk_type_size(lk_type type) {
    return types[type_index(type)].size;
}

const char *lk_type_name(lk_type type) {
    return types[type_index(type)].name;
}

lk_array lk_array_image(const void *data, lk_type type, int64_t rows, int64_t columns) {
    return (lk_array){.data = (void *)data, .type = type, .rank = 2, .shape = {rows, columns}};
}

lk_array lk_array_vector(const void *data, lk_type type, int64_t length) {
    return (lk_array){.data = (void *)data, .type = type, .rank = 1, .shape = {length}};
}

static int64_t dense_bytes_from(const lk_array *array, int axis) {
    int64_t bytes = (int64_t)lk_type_size(array->type);
    for (; axis < array->rank; axis++)
        bytes *= array->shape[axis];
    return bytes;
}

int64_t lk_array_bytes(const lk_array *array) {
    return dense_bytes_from(array, 0);
}

int64_t lk_array_stride(const lk_array *array, int axis) {
    for (int other = 0; other < array->rank; other++)
        if (array->strides[other] != 0)
            return array->strides[axis];
    return dense_bytes_from(array, axis + 1);
}

void *lk_array_row(const lk_array *array, int64_t index) {
    return (char *)array->data + array->offset + index * lk_array_stride(array, 0);
}

lk_status lk_array_check_shape(const lk_array *array, const char *role) {
    if (!array)
        return LK_FAIL(LK_ERROR_ARGUMENT, "%s is missing", role);
    int64_t bytes = (int64_t)lk_type_size(array->type);
    if (bytes == 0)
        return LK_FAIL(LK_ERROR_ARGUMENT, "%s has no valid element type", role);
    if (array->rank < 1 || array->rank > LK_MAX_RANK)
        return LK_FAIL(LK_ERROR_ARGUMENT, "%s has rank %d, not 1 to %d", role, array->rank,
                       LK_MAX_RANK);
    if ((unsigned)array->memory > LK_MEMORY_OPENCL)
        return LK_FAIL(LK_ERROR_ARGUMENT, "%s is in no known kind of memory", role);
    for (int axis = 0; axis < array->rank; axis++) {
        if (array->shape[axis] < 1)
            return LK_FAIL(LK_ERROR_ARGUMENT, "%s is empty: axis %d has length %" PRId64, role,
                           axis, array->shape[axis]);
        if (ckd_mul(&bytes, bytes, array->shape[axis]))
            return LK_FAIL(LK_ERROR_ARGUMENT, "%s is too large to address", role);
    }
    return LK_OK;
}

lk_status lk_array_find_span(const lk_array *array, const char *role, lk_span *span) {
    if (!array->data)
        return LK_FAIL(LK_ERROR_ARGUMENT, "%s has no data", role);
    const int64_t size = (int64_t)lk_type_size(array->type);
    uint64_t bits = (uintptr_t)array->data + (uint64_t)array->offset;
    int64_t bytes = size;
    int64_t first = 0;
    for (int axis = 0; axis < array->rank; axis++) {
        const int64_t stride = lk_array_stride(array, axis);
        int64_t reach = 0;
        if (ckd_mul(&reach, array->shape[axis] - 1, stride) || reach == INT64_MIN ||
            ckd_add(&bytes, bytes, llabs(reach)))
            return LK_FAIL(LK_ERROR_ARGUMENT, "%s is too large to address", role);
        first -= lk_min(reach, 0);
        bits |= reach ? (uint64_t)stride : 0;
    }
    if (bits & (uint64_t)(lk_min(size, sizeof(double)) - 1))
        return LK_FAIL(LK_ERROR_ARGUMENT, "%s is not aligned to its %d-byte elements", role,
                       (int)size);
    const lk_array all = {
        array->data, LK_U8, 1, {bytes}, .memory = array->memory, .offset = array->offset - first};
    *span = (lk_span){all, first};
    return LK_OK;
}

lk_status lk_array_check(const lk_array *array, const char *role) {
    lk_span span;
    LK_TRY(lk_array_check_shape(array, role));
    LK_TRY(lk_array_find_span(array, role, &span));
    const int last = array->rank - 1;
    if (array->shape[last] > 1 &&
        lk_array_stride(array, last) != (int64_t)lk_type_size(array->type))
        return LK_FAIL(LK_ERROR_ARGUMENT,
                       "%s must have adjacent elements along its last axis, not %" PRId64
                       " bytes apart",
                       role, lk_array_stride(array, last));
    return LK_OK;
}

lk_status lk_image_check(const lk_array *image, const char *role, lk_type type, int64_t rows,
                         int64_t columns) {
    LK_TRY(lk_array_check(image, role));
    return lk_image_check_shape(image, role, type, rows, columns);
}

lk_status lk_image_check_shape(const lk_array *image, const char *role, lk_type type, int64_t rows,
                               int64_t columns) {
    if (image->rank != 2)
        return LK_FAIL(LK_ERROR_ARGUMENT, "%s has rank %d, not 2", role, image->rank);
    if (image->shape[0] != rows || image->shape[1] != columns)
        return LK_FAIL(LK_ERROR_ARGUMENT,
                       "%s is %" PRId64 "x%" PRId64 " but must be %" PRId64 "x%" PRId64, role,
                       image->shape[1], image->shape[0], columns, rows);
    if (image->type != type)
        return LK_FAIL(LK_ERROR_ARGUMENT, "%s is %s but must be %s", role,
                       lk_type_name(image->type), lk_type_name(type));
    return LK_OK;
}

/* An array's slices along its widest axis, in rising order of address. */
typedef struct footprint {
    int64_t start, stride, row_bytes, rows;
} footprint;

static footprint footprint_of(const lk_array *array) {
    const int64_t size = (int64_t)lk_type_size(array->type);
    const int64_t base = array->memory == LK_MEMORY_OPENCL ? 0 : (intptr_t)array->data;
    footprint f = {base + array->offset, size, size, 1};
    for (int axis = 0; axis < array->rank; axis++) {
        const int64_t steps = array->shape[axis] - 1;
        const int64_t stride = steps ? lk_array_stride(array, axis) : 0;
        f.start += lk_min(0, steps * stride);
        f.row_bytes += steps * llabs(stride);
        if (llabs(stride) > f.stride) {
            f.stride = llabs(stride);
            f.rows = steps + 1;
        }
    }
    f.row_bytes -= (f.rows - 1) * f.stride;
    return f;
}

static int64_t footprint_end(const footprint *f) {
    return f->start + (f->rows - 1) * f->stride + f->row_bytes;
}

bool lk_arrays_overlap(const lk_array *a, const lk_array *b) {
    if (a->memory != b->memory || (a->memory == LK_MEMORY_OPENCL && a->data != b->data))
        return false;
    footprint f = footprint_of(a);
    footprint g = footprint_of(b);
    if (footprint_end(&f) <= g.start || footprint_end(&g) <= f.start)
        return false;
    /* The spans meet, but the rows may still interleave, as two views of one canvas do. */
    while (f.rows > 0 && g.rows > 0) {
        footprint *lower = f.start <= g.start ? &f : &g;
        if (lower->start + lower->row_bytes > lk_max(f.start, g.start))
            return true;
        lower->start += lower->stride;
        lower->rows--;
    }
    return false;
}
