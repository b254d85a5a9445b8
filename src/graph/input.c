/* Checking a caller's graph, and naming its nodes. */
#include "graph/input.h"

#include "spmv/source.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    ELEMENTS_A_PIECE = 1 << 15, /* tens of microseconds */
    BYTES_A_NODE = 48           /* at least, in either kind of plan */
};

static lk_status check_real(lk_type type) {
    if (!lk_type_size(type) || lk_is_complex(type))
        return LK_FAIL(LK_ERROR_ARGUMENT, "a graph's weights must be real, not %s",
                       lk_type_name(type));
    return LK_OK;
}

static lk_status check_square(int64_t rows, int64_t columns) {
    if (rows != columns || rows < 0 || rows > LK_SPARSE_MAX_SIDE)
        return LK_FAIL(LK_ERROR_ARGUMENT,
                       "a graph's matrix must be square, with up to %d nodes, but this has %" PRId64
                       " rows and %" PRId64 " columns",
                       LK_SPARSE_MAX_SIDE, rows, columns);
    return lk_room_need((double)rows * BYTES_A_NODE, "a graph of this many nodes", NULL);
}

static lk_status check_dense(const lk_array *matrix) {
    const char *role = "the graph's matrix";
    if (matrix->rank != 2)
        return LK_FAIL(LK_ERROR_ARGUMENT, "%s has rank %d, not 2", role, matrix->rank);
    LK_TRY(check_real(matrix->type));
    LK_TRY(check_square(matrix->shape[0], matrix->shape[1]));
    if (!matrix->shape[0])
        return LK_OK;
    if (matrix->memory != LK_MEMORY_HOST)
        return lk_array_check(matrix, role);
    lk_span span;
    LK_TRY(lk_array_check_shape(matrix, role));
    return lk_array_find_span(matrix, role, &span);
}

static bool has_values(const lk_graph *graph) {
    const lk_array *values = &graph->edges.values;
    return !graph->unweighted && (values->type || values->data || values->rank);
}

static lk_status check_sparse(const lk_graph *graph, int threads) {
    lk_sparse pattern = graph->edges;
    pattern.values = (lk_array){0};
    LK_TRY(lk_sparse_check_shapes(&pattern, LK_F64));
    LK_TRY(check_square(pattern.rows, pattern.columns));
    if (has_values(graph)) {
        pattern.values = graph->edges.values;
        LK_TRY(check_real(pattern.values.type));
        LK_TRY(lk_spmv_check_vector(&pattern.values, "the array of weights",
                                    lk_sparse_entries(&pattern)));
    }
    if (pattern.row_indices.memory || pattern.column_indices.memory || pattern.values.memory)
        return LK_FAIL(LK_ERROR_ARGUMENT, "a sparse graph must be in host memory");
    return lk_sparse_check_indices(&pattern, threads);
}

static void forget_graph(lk_graph_input *input) {
    lk_lists_destroy(&input->lists);
    free(input->copy);
    input->copy = NULL;
}

lk_status lk_graph_input_set(lk_graph_input *in, const lk_graph *graph, const lk_device *device,
                             bool update) {
    forget_graph(in);
    if ((unsigned)graph->zeros > LK_ZEROS_ABSENT)
        return LK_FAIL(LK_ERROR_ARGUMENT, "zeros must be one of " LK_ZEROS_WORDS);
    const bool dense = graph->matrix.rank != 0;
    LK_TRY(dense ? check_dense(&graph->matrix) : check_sparse(graph, device->threads));
    const int64_t nodes = dense ? graph->matrix.shape[0] : graph->edges.rows;
    if (update && nodes != in->nodes)
        return LK_FAIL(LK_ERROR_ARGUMENT,
                       "the graph has %" PRId64 " nodes, but the plan is for %" PRId64, nodes,
                       in->nodes);
    in->graph = *graph;
    in->graph.unweighted = dense ? graph->unweighted : !has_values(graph);
    in->nodes = nodes;
    in->threads = device->threads;
    in->numbers = LK_GRAPH_PICK(lk_graph_numbers, device->isa);
    return dense ? lk_graph_reserve_lines(in) : LK_OK;
}

lk_status lk_graph_reserve_lines(lk_graph_input *in) {
    return lk_scratch_reserve(&in->lines, in->threads, 2 * in->nodes * (int64_t)sizeof(double));
}

void lk_graph_input_destroy(lk_graph_input *input) {
    forget_graph(input);
    lk_scratch_release(&input->lines);
}

lk_status lk_graph_try_pieces(lk_graph_input *in, int64_t count, lk_fallible_task *task,
                              void *context) {
    const lk_graph named = in->graph;
    in->graph.name = NULL;
    const lk_status status = lk_parallel_try(in->threads, count, task, context);
    in->graph = named;
    return status != LK_OK && named.name ? lk_parallel_try(1, count, task, context) : status;
}

static int64_t rows_a_piece(int64_t columns) {
    return lk_divide_up(ELEMENTS_A_PIECE, lk_max(columns, 1));
}

int64_t lk_graph_count_pieces(int64_t rows, int64_t columns) {
    return lk_divide_up(rows, rows_a_piece(columns));
}

int64_t lk_graph_piece_start(int64_t rows, int64_t columns, int64_t piece) {
    return lk_min(piece * rows_a_piece(columns), rows);
}

lk_status lk_graph_bring_to_host(lk_graph_input *in) {
    if (!lk_graph_is_on_gpu(in))
        return LK_OK;
    const lk_array remote = in->graph.matrix;
    LK_TRY(lk_graph_allocate(&in->copy, lk_array_bytes(&remote), 1));
    in->graph.matrix = lk_array_image(in->copy, remote.type, in->nodes, in->nodes);
    return lk_array_copy(&(lk_device){LK_DEVICE_AUTO, .threads = in->threads}, &in->graph.matrix,
                         &remote);
}

lk_node_name lk_graph_name(const lk_graph_input *in, int64_t node) {
    lk_node_name name;
    const char *given = in->graph.name ? in->graph.name(in->graph.name_context, node) : NULL;
    if (given)
        (void)snprintf(name.text, sizeof name.text, "%s", given);
    else
        (void)snprintf(name.text, sizeof name.text, "%" PRId64, node);
    return name;
}

lk_status lk_graph_refuse_edge(const lk_graph_input *in, int64_t from, int64_t to, const char *is) {
    const lk_node_name first = lk_graph_name(in, from), second = lk_graph_name(in, to);
    return LK_FAIL(LK_ERROR_ARGUMENT, "the weight from %s to %s is %s", first.text, second.text,
                   is);
}
