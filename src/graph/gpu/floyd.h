/* The shape of a GPU's kernels for distances, and its matrix of them. */
#ifndef LK_GRAPH_GPU_FLOYD_H
#define LK_GRAPH_GPU_FLOYD_H

#include "graph/paths/job.h"

/* As gpu/floyd.cl and gpu/rows.cl name them. */
typedef struct lk_floyd_shape {
    int tile, side, depth, steps, groups, items, trace_items;
} lk_floyd_shape;

lk_floyd_shape lk_floyd_choose_shape(const lk_paths_plan *plan);

/* Lengths in a row of the GPU's buffers, and rows in its matrix. */
static inline int64_t lk_floyd_side(const lk_paths_plan *plan) {
    return lk_round_up(plan->input.nodes, lk_floyd_choose_shape(plan).tile);
}

static inline lk_graph_program *lk_floyd_program(lk_paths_plan *plan) {
    return &plan->gpu.programs[plan->type];
}

/* Finds the distances, and with `paths` lists the edges that those need, unless that is done. */
void lk_floyd_solve(lk_paths_plan *plan, bool paths);

#endif
