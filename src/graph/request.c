/* Checking a run's sources and arrays. */
#include "graph/request.h"

#include "core/array.h"
#include "core/base.h"
#include "graph/room.h"

#include <inttypes.h>
#include <stdlib.h>

lk_status lk_graph_check_node(int64_t node, int64_t nodes) {
    if (node < 0 || node >= nodes)
        return LK_FAIL(LK_ERROR_ARGUMENT,
                       "there is no node %" PRId64 ": the graph has %" PRId64 ", counted from 0",
                       node, nodes);
    return LK_OK;
}

lk_status lk_graph_check_sources(const lk_sources *given, int64_t nodes, lk_sources *sources) {
    *sources = given ? *given : (lk_sources){.count = nodes};
    if (sources->count < 0 || sources->count > LK_SPARSE_MAX_SIDE)
        return LK_FAIL(LK_ERROR_ARGUMENT, "there are %" PRId64 " sources, but must be 0 to %d",
                       sources->count, LK_SPARSE_MAX_SIDE);
    for (int64_t row = 0; sources->list && row < sources->count; row++)
        LK_TRY(lk_graph_check_node(sources->list[row], nodes));
    if (sources->list || !sources->count)
        return LK_OK;
    LK_TRY(lk_graph_check_node(sources->first, nodes));
    return lk_graph_check_node(sources->first + sources->count - 1, nodes);
}

lk_status lk_graph_check_result(const lk_plan *plan, const lk_array **array, const char *role,
                                lk_type type, int64_t rows, int64_t columns) {
    const lk_array *a = *array;
    if (a && !rows && a->rank == 2 && !a->shape[0])
        a = *array = NULL;
    if (!a)
        return LK_OK;
    LK_TRY(lk_image_check(a, role, type, rows, columns));
    if (rows > 1 && llabs(lk_array_stride(a, 0)) < columns * (int64_t)lk_type_size(type))
        return LK_FAIL(LK_ERROR_ARGUMENT, "the rows of %s overlap", role);
    if (!plan && a->memory != LK_MEMORY_HOST)
        return LK_FAIL(LK_ERROR_ARGUMENT, "%s must be in host memory to be compared", role);
    return plan ? lk_plan_check_memory(plan, a, role) : LK_OK;
}

lk_status lk_graph_check_apart(const lk_array *matrix, const lk_array *a, const lk_array *b) {
    if (a && b && lk_arrays_overlap(a, b))
        return LK_FAIL(LK_ERROR_ARGUMENT, "the predecessors overlap the other result");
    if (matrix->rank &&
        ((a && lk_arrays_overlap(a, matrix)) || (b && lk_arrays_overlap(b, matrix))))
        return LK_FAIL(LK_ERROR_ARGUMENT, "a result overlaps the graph's matrix");
    return LK_OK;
}

lk_status lk_graph_reserve_pairs(int64_t rows, int64_t nodes,
                                 int64_t (*count)(const void *context, int64_t row),
                                 const void *context, bool values, lk_sparse *pairs) {
    *pairs = (lk_sparse){LK_SPARSE_CSR, rows, nodes,
                         .row_indices = lk_array_vector(NULL, LK_S64, rows + 1)};
    LK_TRY(lk_graph_allocate(&pairs->row_indices.data, rows + 1, sizeof(int64_t)));
    int64_t *starts = pairs->row_indices.data;
    starts[0] = 0;
    for (int64_t row = 0; row < rows; row++)
        starts[row + 1] = starts[row] + count(context, row);
    LK_TRY(lk_room_need((values ? 12 : 4) * (double)starts[rows], "the list of pairs",
                        "take fewer sources at a time"));
    pairs->column_indices = lk_array_vector(NULL, LK_S32, starts[rows]);
    LK_TRY(lk_graph_allocate(&pairs->column_indices.data, starts[rows], sizeof(int32_t)));
    if (!values)
        return LK_OK;
    pairs->values = lk_array_vector(NULL, LK_F64, starts[rows]);
    return lk_graph_allocate(&pairs->values.data, starts[rows], sizeof(double));
}

lk_status lk_stand_in_begin(lk_stand_in *s, const lk_array **array) {
    *s = (lk_stand_in){0};
    if (!*array || (*array)->memory == LK_MEMORY_HOST)
        return LK_OK;
    s->remote = *array;
    s->here = lk_array_image(NULL, s->remote->type, s->remote->shape[0], s->remote->shape[1]);
    *array = &s->here;
    return lk_graph_allocate(&s->here.data, lk_array_bytes(&s->here), 1);
}

lk_status lk_stand_in_end(lk_stand_in *s, const lk_device *device, lk_status status) {
    if (status == LK_OK && s->remote)
        status = lk_array_copy(device, s->remote, &s->here);
    free(s->here.data);
    return status;
}
