/* Lengths of paths, in the arithmetic that GRAPH_I16, GRAPH_I32, GRAPH_F32 or GRAPH_F64 selects.
 *
 * No length is negative, since negative weights have been shifted away. FAR stands for no path. An
 * integer FAR is half the type's range, so no sum wraps, and one that passes FAR loses in the next
 * minimum: each result is the true distance, or FAR if that is less. */
#ifndef LK_GRAPH_DEFINITION_LENGTHS_H
#define LK_GRAPH_DEFINITION_LENGTHS_H

/* FIRST_SLACK is 4 epsilon, by which sums in different orders seldom differ. */
#if defined(GRAPH_I16)
typedef ushort path_length;
#define FAR 0x7FFF
#elif defined(GRAPH_I32)
typedef uint path_length;
#define FAR 0x7FFFFFFF
#elif defined(GRAPH_F32)
typedef float path_length;
#define FAR lk_float_from_bits(0x7F800000)
#define FIRST_SLACK 0x1p-21F
#else
#if !LK_HAS_DOUBLES
#error "this device has no float64, which these weights need: ask for the type f32, or use the CPU"
#endif
typedef double path_length;
#define FAR lk_float_from_bits(0x7F800000)
#define FIRST_SLACK 0x1p-50F
#endif

LK_INLINE path_length shorter(path_length a, path_length b) {
    return a < b ? a : b;
}

/* Floyd and Warshall's step: the way from one node to another by way of k, if that is shorter. */
LK_INLINE void relax_pair(LK_GLOBAL path_length *lengths, lk_long stride, lk_long from, lk_long to,
                          lk_long k) {
    const path_length way = lengths[from * stride + k] + lengths[k * stride + to];
    if (way < lengths[from * stride + to])
        lengths[from * stride + to] = way;
}

/* Whether an edge is itself a shortest path. No other is part of one. */
LK_INLINE bool is_needed(lk_long from, lk_long to, path_length weight, path_length distance) {
    return (weight == distance) & (weight < FAR) & (from != to);
}

/* A graph's edges, node by node. */
typedef struct edge_lists {
    LK_GLOBAL const lk_long *starts;
    LK_GLOBAL const int *targets;
    LK_GLOBAL const path_length *weights;
} edge_lists;

#endif
