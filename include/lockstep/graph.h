/* Graphs: which nodes reach which (the transitive closure), and the shortest paths between them.
 *
 * Nodes count from 0. A plan reads its graph's arrays where they lie, so they must stay unchanged
 * until it is updated or destroyed. One thread uses a plan at a time, and different plans run side
 * by side. Every call has finished when it returns.
 *
 * The closure, integer distances and the paths of both are the same on every device and by every
 * method. Of equally short paths, one with the fewest edges is taken, and of those the one whose
 * nodes, from the end backwards, are lowest. */
#ifndef LOCKSTEP_GRAPH_H
#define LOCKSTEP_GRAPH_H

#include "lockstep/spmv.h"

#ifdef __cplusplus
extern "C" {
#endif

/* What a 0 off the diagonal of a dense matrix of weights means. */
typedef enum lk_zeros {
    LK_ZEROS_UNSTATED = 0, /* an error */
    LK_ZEROS_EDGE,
    LK_ZEROS_ABSENT
} lk_zeros;
#define LK_ZEROS_WORDS "unstated|edge|absent"

/* Describes a graph and owns nothing. Entry (u, v) is an edge from u to v. Of parallel edges the
 * lightest counts. Weights have any real type; NaN is an error, and infinity means no edge. */
typedef struct lk_graph {
    /* Square, in host memory. Stored zeros are edges, and a closure never reads the values. */
    lk_sparse edges;
    /* Used instead if its rank is not 0: a square array, with any strides on the host, or with
     * adjacent elements in each row on a GPU. For a closure, 0 too means no edge. */
    lk_array matrix;
    lk_zeros zeros;
    bool undirected; /* each edge also leads back */
    bool reversed;   /* each edge only leads back, so that rows become columns */
    bool unweighted; /* each edge weighs 1. Unstated zeros then mean no edge */
    /* Names a node in a message, in text that lasts until its next call. Null gives its number. */
    const char *(*name)(void *context, int64_t node);
    void *name_context;
} lk_graph;

/* The sources of a result, one for each of its rows. */
typedef struct lk_sources {
    int64_t count;
    int64_t first;       /* they are the nodes from this one on, */
    const int32_t *list; /* or if this is not null, these, in any order and perhaps repeated */
} lk_sources;

/* Fails with LK_ERROR_MEMORY, and a message that gives its size, if host memory has no room for a
 * result of this many rows and columns. Plans check their own memory so. */
LK_API lk_status lk_graph_check_room(int64_t rows, int64_t columns, int bits_each);

/* Follows one source's row of predecessors, and writes the nodes from that source to `to`, both
 * included. `path` has room for `nodes`. `*length` is 0 if there is no path. */
LK_API lk_status lk_graph_walk(const int32_t *predecessors, int64_t nodes, int64_t source,
                               int64_t to, int32_t *path, int64_t *length);

/* How a result compares with the reference's. Comparisons add to it, so start from zeroes. */
typedef struct lk_graph_difference {
    int64_t rows;        /* that were compared */
    bool sampled;        /* the graph was too large for the triple loop: see lk_closure_compare() */
    int64_t wrong;       /* entries and counts */
    int64_t paths;       /* that were walked along the graph's edges */
    int64_t wrong_paths; /* that do not end, leave the edges, or do not sum to their distance */
    int64_t from, to;    /* the first wrong pair, if any is; `to` is -1 for a count */
} lk_graph_difference;

/* The closure */

typedef enum lk_closure_method {
    LK_CLOSURE_AUTO = 0,
    LK_CLOSURE_BLOCKED, /* tiled Warshall on a matrix of bits, which the plan keeps */
    LK_CLOSURE_CONDENSE /* on the strongly connected components, in memory like the graph's own */
} lk_closure_method;
#define LK_CLOSURE_METHOD_WORDS "auto|blocked|condense"

/* When a node reaches itself. */
typedef enum lk_diagonal {
    LK_DIAGONAL_CYCLE = 0, /* if it is on a cycle, which may be a self-loop */
    LK_DIAGONAL_ALWAYS,
    LK_DIAGONAL_NEVER
} lk_diagonal;
#define LK_DIAGONAL_WORDS "cycle|always|never"

typedef struct lk_closure_options {
    lk_closure_method method;
    lk_diagonal diagonal;
} lk_closure_options;

typedef struct lk_closure_plan lk_closure_plan;

/* `options` may be null. lk_closure_plan_destroy() takes null too. */
LK_API lk_status lk_closure_plan_create(const lk_device *device, const lk_graph *graph,
                                        const lk_closure_options *options, lk_closure_plan **plan);
LK_API void lk_closure_plan_destroy(lk_closure_plan *plan);

/* Gives the plan a graph with as many nodes, or the same arrays with new contents. It keeps its
 * device, and a closure its method. After a failure, other calls fail until an update succeeds. */
LK_API lk_status lk_closure_plan_update(lk_closure_plan *plan, const lk_graph *graph);

/* The device lasts as long as the plan. The method is never LK_CLOSURE_AUTO. */
LK_API const lk_device *lk_closure_plan_device(const lk_closure_plan *plan);
LK_API lk_closure_method lk_closure_plan_method(const lk_closure_plan *plan);

typedef struct lk_closure_totals {
    int64_t nodes;
    int64_t edges;           /* as they were given: parallel ones each, undirected ones once */
    int64_t reachable_pairs; /* (u, v) with u not v */
    int64_t nodes_on_cycle;
} lk_closure_totals;

/* What a run is to give. Each pointer may be null. Arrays have a row for each source, with adjacent
 * elements, and are on the host or on the plan's GPU. */
typedef struct lk_closure_results {
    const lk_sources *sources; /* null is every node */
    const lk_array *matrix;    /* LK_U8 (sources, nodes): 1 where the source reaches the node */
    bool packed; /* `matrix` has (nodes + 7) / 8 columns, and node v is bit v % 8 of byte v / 8 */
    /* LK_S32 (sources, nodes): the node before each on a path of the fewest edges, which is the
     * source if the link is direct. -1 where there is none, and for the source itself. */
    const lk_array *predecessors;
    /* The same rows as CSR, in order, with LK_S64 starts, LK_S32 columns and no values. The run
     * allocates them, to be freed with lk_sparse_destroy(). */
    lk_sparse *pairs;
    int32_t *counts;           /* of the nodes in each source's row */
    lk_closure_totals *totals; /* of the whole graph */
} lk_closure_results;

/* The first run after an update does the work that all rows share, so a large result can be taken
 * in bands of rows. */
LK_API lk_status lk_closure_run(lk_closure_plan *plan, const lk_closure_results *results,
                                const lk_run *run);

typedef enum lk_link {
    LK_LINK_UNCONNECTED = 0,
    LK_LINK_DIRECT,
    LK_LINK_INDIRECT
} lk_link;
#define LK_LINK_WORDS "unconnected|direct|indirect"

/* These three need no run. Each searches the graph once, on the host. */

/* A path of the fewest edges, with both ends. `path` has room for nodes + 1. From a node to itself
 * it is a cycle; or with LK_DIAGONAL_ALWAYS and no cycle, the node alone, which is direct. */
LK_API lk_status lk_closure_path(lk_closure_plan *plan, int64_t from, int64_t to, lk_link *link,
                                 int32_t *path, int64_t *length);

/* A node's descendants, or its ancestors, in order: its row or column. `found` has room for all. */
LK_API lk_status lk_closure_relatives(lk_closure_plan *plan, int64_t node, bool ancestors,
                                      int32_t *found, int64_t *count);

/* For each node, the lowest node that shares a cycle with it, or -1 if it is on none. */
LK_API lk_status lk_closure_cycles(lk_closure_plan *plan, int32_t *groups);

/* Compares a run's results, in host memory, with the serial triple loop. With over
 * LK_CLOSURE_LOOP_NODES nodes it takes up to `samples` of the rows, evenly spread, and compares
 * each with a plain search. */
#define LK_CLOSURE_LOOP_NODES 4096
LK_API lk_status lk_closure_compare(const lk_graph *graph, const lk_closure_options *options,
                                    const lk_closure_results *results, int64_t samples,
                                    lk_graph_difference *difference);

/* Shortest paths */

typedef enum lk_paths_method {
    LK_PATHS_AUTO = 0,
    LK_PATHS_BLOCKED, /* tiled Floyd-Warshall on a matrix, which the plan keeps */
    LK_PATHS_SEARCH   /* from each source */
} lk_paths_method;
#define LK_PATHS_METHOD_WORDS "auto|blocked|search"

/* What distances are added up in. "auto" loses nothing: whole weights get the narrowest integers
 * that are proved to hold every distance, or else float64, and other weights keep their type. A
 * type that is asked for and cannot hold the weights or the distances is an error. With a negative
 * weight, float64 stands in for float32. */
typedef enum lk_paths_type {
    LK_PATHS_TYPE_AUTO = 0,
    LK_PATHS_I16,
    LK_PATHS_I32,
    LK_PATHS_F32,
    LK_PATHS_F64
} lk_paths_type;
#define LK_PATHS_TYPE_WORDS "auto|i16|i32|f32|f64"

typedef struct lk_paths_options {
    lk_paths_method method;
    lk_paths_type type;
    int64_t sources; /* how many rows will be asked for, for the choice of method; 0 is all */
} lk_paths_options;

typedef struct lk_paths_plan lk_paths_plan;

/* A negative cycle is an LK_ERROR_ARGUMENT that names its nodes. The rest is as for a closure. */
LK_API lk_status lk_paths_plan_create(const lk_device *device, const lk_graph *graph,
                                      const lk_paths_options *options, lk_paths_plan **plan);
LK_API void lk_paths_plan_destroy(lk_paths_plan *plan);
LK_API lk_status lk_paths_plan_update(lk_paths_plan *plan, const lk_graph *graph);
LK_API const lk_device *lk_paths_plan_device(const lk_paths_plan *plan);

typedef struct lk_paths_description {
    int64_t nodes, edges;
    lk_paths_method method; /* never auto */
    lk_paths_type type;     /* never auto. A run widens it if a distance turns out not to fit */
} lk_paths_description;

LK_API void lk_paths_plan_describe(const lk_paths_plan *plan, lk_paths_description *description);

#define LK_UNREACHABLE INT32_MAX /* among LK_S32 distances. Real ones have infinity */

/* Of the rows' finite distances between different nodes. */
typedef struct lk_paths_totals {
    int64_t reachable_pairs;
    double distance_sum;
    double longest; /* minus infinity if there are none */
} lk_paths_totals;

/* As for a closure: each pointer may be null, and arrays are (sources, nodes). */
typedef struct lk_paths_results {
    const lk_sources *sources;
    /* LK_F64, LK_F32, or for whole weights LK_S32. A distance that overflows it is an error, and so
     * is one of 2^53 or more from weights of an integer type. */
    const lk_array *distances;
    const lk_array *predecessors; /* LK_S32; -1 where there is none, and for the source itself */
    lk_paths_totals *totals;
    /* The finite distances between different nodes, as a closure's pairs with LK_F64 values. A
     * search on the host then takes time only for the nodes that it reaches. */
    lk_sparse *pairs;
} lk_paths_results;

LK_API lk_status lk_paths_run(lk_paths_plan *plan, const lk_paths_results *results,
                              const lk_run *run);

/* As lk_closure_compare(), with float64 as the reference. `results` has distances or else pairs,
 * which were added up in `type`. Whole ones must be exact, and others within the bound in the
 * manual. */
#define LK_PATHS_LOOP_NODES 1024
LK_API lk_status lk_paths_compare(const lk_graph *graph, lk_paths_type type,
                                  const lk_paths_results *results, int64_t samples,
                                  lk_graph_difference *difference);

#ifdef __cplusplus
}
#endif
#endif
