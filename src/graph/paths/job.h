/* What a plan for shortest paths holds, and its steps. */
#ifndef LK_GRAPH_PATHS_JOB_H
#define LK_GRAPH_PATHS_JOB_H

#include "graph/gpu/context.h"
#include "graph/request.h"

#include <float.h>

#define LK_WHOLE_LIMIT 0x1p53 /* doubles hold every whole number below it */
#define LK_PATHS_WAY_OUT \
    "the search method needs none, and gives some sources, or all in bands of rows"

typedef struct lk_paths_weights {
    int64_t edges;
    bool whole;
    bool integers;      /* their distances must be exact */
    bool single;        /* it is float32 */
    double largest;     /* of their sizes */
    double scale;       /* by which they, and the two below, are multiplied */
    double heaviest;    /* after the potentials */
    double *potentials; /* null if none is negative */
} lk_paths_weights;

/* An arithmetic. Distances from `far` on do not fit it. */
typedef struct lk_arithmetic {
    const char *name;
    lk_type stored;
    int64_t bytes;
    double far;
} lk_arithmetic;

static inline const lk_arithmetic *lk_arithmetic_of(lk_paths_type type) {
    static const lk_arithmetic all[] = {{"auto", LK_F64, 8, INFINITY},
                                        {"I16", LK_U16, 2, INT16_MAX},
                                        {"I32", LK_S32, 4, INT32_MAX},
                                        {"F32", LK_F32, 4, FLT_MAX},
                                        {"F64", LK_F64, 8, DBL_MAX}};
    return all + type;
}

typedef struct lk_paths_gpu {
    lk_graph_gpu context;
    lk_graph_program programs[LK_PATHS_F64 + 1];
    lk_graph_buffer lengths;                  /* the matrix, or a search's rows */
    lk_graph_buffer given;                    /* the matrix of weights */
    lk_graph_buffer starts, targets, weights; /* of the edges that searches and paths need */
    int64_t degree;                           /* of those */
} lk_paths_gpu;

/* What is known of the present graph in the present arithmetic. */
typedef struct lk_paths_known {
    bool solved;     /* the device has the matrix of distances */
    bool has_edges;  /* a GPU has the lists for searches and predecessors */
    lk_lists needed; /* a matrix's edges that paths need, with lengths as weights */
    void *lengths;   /* of the input's lists */
    int32_t *ranks;  /* of the nodes, so that neighbours are close */
} lk_paths_known;

/* Of one row's distances between different nodes. */
typedef struct lk_paths_record {
    lk_survey distances;
    double farthest;             /* before the potentials */
    struct lk_paths_pair *pairs; /* if they are wanted; null if memory ran out */
    int64_t room;
} lk_paths_record;

struct lk_paths_plan {
    lk_plan plan;
    lk_paths_options options;
    lk_paths_method method;
    lk_paths_type type;
    const lk_length_kernels *kernels;
    bool valid;
    lk_graph_input input;
    lk_paths_weights weights;
    lk_paths_known known;
    lk_lengths matrix; /* on the host: all rows, or some on their way to or from a GPU */
    int64_t matrix_bytes;
    lk_scratch scratch, records;
    lk_paths_gpu gpu;
};

/* Whether each distance is exactly that of a node before it plus an edge. A search adds them so. */
static inline bool lk_paths_are_exact(const lk_paths_plan *plan) {
    return plan->weights.whole || plan->weights.scale > 1 || plan->method == LK_PATHS_SEARCH;
}

/* A run's checked results. */
typedef struct lk_paths_request {
    lk_paths_plan *plan;
    lk_sources sources;
    lk_paths_results results;
    const lk_run *run;
    lk_paths_record *records; /* one for each row */
} lk_paths_request;

/* Without a plan, the arrays must be in host memory. */
lk_status lk_paths_check_results(const lk_plan *plan, const lk_graph_input *input,
                                 const lk_paths_results *given, lk_paths_request *request);

/* method.c */

lk_work lk_paths_estimate_work(const lk_paths_plan *plan); /* of each kind of device's better one */
void lk_paths_choose_method(lk_paths_plan *plan,
                            const lk_device *device); /* a GPU's context is open */

/* arithmetic.c */

/* Chooses the first arithmetic for new weights. */
lk_status lk_paths_choose_type(lk_paths_plan *plan, lk_isa isa);

/* Judges a finished run by its records. If a distance may not have fitted, sets `*again` and widens
 * the arithmetic; otherwise it gives the totals. */
lk_status lk_paths_judge_run(const lk_paths_request *request, bool *again);

const lk_length_kernels *lk_paths_kernels(lk_paths_type type, lk_isa isa);
void lk_paths_forget(lk_paths_known *known);

/* weights.c: checks the input's weights. With negative ones, it gets lists, with potentials added.
 * `gpu` may be null for a graph on the host. */
lk_status lk_paths_weigh(lk_graph_input *input, lk_graph_gpu *gpu, const lk_device *device,
                         lk_paths_weights *weights);

/* potentials.c: a number for each node, such that no weight plus that of its start, less that of
 * its end, is negative. Fails if there is a negative cycle. */
lk_status lk_paths_find_potentials(const lk_graph_input *input, lk_paths_weights *weights);

/* clusters.c: ranks the nodes so that each run of `size` lies close together. */
lk_status lk_paths_rank_nodes(const lk_lists *edges, int size, int32_t **ranks);

/* rows.c */

/* Makes `matrix` hold this many rows, of `side` lengths each. */
lk_status lk_paths_reserve_rows(lk_paths_plan *plan, int64_t rows, int64_t side);

static inline void *lk_paths_matrix_row(const lk_paths_plan *plan, int64_t row) {
    return (char *)plan->matrix.data +
           row * plan->matrix.stride * lk_arithmetic_of(plan->type)->bytes;
}

/* One row of the matrix of weights, with 0 on the diagonal, padded to `side` with no edges. */
void lk_paths_load_row(const lk_paths_plan *plan, int64_t node, int worker, int64_t side,
                       void *row);

/* Fills `matrix` with `count` such rows. */
void lk_paths_load_rows(const lk_paths_plan *plan, int64_t first, int64_t count);

enum {
    LK_PATHS_PIECE = 256 /* distances that are given at a time: a search's then stay in the cache */
};

/* Gives some of a row's distances, which it changes: those to `nodes`, or if that is null, to the
 * nodes from `first` on. Only the latter are stored. */
void lk_paths_give_piece(const lk_paths_request *request, int64_t row, const int32_t *nodes,
                         int64_t first, int64_t count, double *distances);
void lk_paths_give_row(const lk_paths_request *request, int64_t row, const void *lengths);

/* pairs.c */

/* Adds a piece's finite distances to a row's record, before it counts them. */
void lk_paths_keep_pairs(lk_paths_record *record, const int32_t *nodes, int64_t first,
                         int64_t count, const double *distances);

/* Joins the records' pairs into the result, if they are `wanted`, and frees them. */
lk_status lk_paths_give_pairs(const lk_paths_request *request, bool wanted);

/* blocked.c, search.c and ../gpu/paths.c */

lk_status lk_paths_reserve_matrix(lk_paths_plan *plan);
lk_status lk_paths_run_blocked(lk_paths_request *request);
lk_status lk_paths_list_lengths(lk_paths_plan *plan); /* makes sure of `known.lengths` */
lk_status lk_paths_run_search(lk_paths_request *request);

/* These are steps of the context, and leave their failures there. */
void lk_paths_gpu_prepare(lk_paths_plan *plan);
void lk_paths_gpu_run(lk_paths_request *request);

#endif
