/* The host's loops, which are built for each instruction set and once without any. */
#ifndef LK_GRAPH_CPU_KERNELS_H
#define LK_GRAPH_CPU_KERNELS_H

#include "cpu/isa.h"
#include "graph/lists.h"

#include <math.h>

/* Of some numbers, among which infinity stands for none. */
typedef struct lk_survey {
    int64_t present, zeros, fractions, not_numbers;
    double lowest, highest, sum;
} lk_survey;

#define LK_EMPTY_SURVEY ((lk_survey){.lowest = INFINITY, .highest = -INFINITY})

static inline void lk_survey_add(lk_survey *all, const lk_survey *more) {
    all->present += more->present;
    all->zeros += more->zeros;
    all->fractions += more->fractions;
    all->not_numbers += more->not_numbers;
    all->lowest = more->lowest < all->lowest ? more->lowest : all->lowest;
    all->highest = more->highest > all->highest ? more->highest : all->highest;
    all->sum += more->sum;
}

/* Every type of weight and distance passes through doubles. */
typedef struct lk_number_kernels {
    void (*read)(const void *from, lk_type type, int64_t stride, int64_t count, double *to);
    /* Applies a dense matrix's conventions. */
    void (*interpret)(double *weights, int64_t count, bool zeros_absent, bool unweighted);
    /* The first leaves out the counts of zeros, fractions and what is not a number. */
    void (*total)(const double *numbers, int64_t count, lk_survey *sum);
    void (*survey)(const double *numbers, int64_t count, lk_survey *sum);
    void (*write)(const double *from, int64_t count, lk_type type, void *to);
} lk_number_kernels;

struct spread;

typedef struct lk_bit_kernels {
    /* ORs in a bit for each byte that is not 0. */
    void (*pack)(const uint8_t *bytes, int64_t count, uint32_t *bits);
    /* The same for each finite weight. Returns false if one is not a number. */
    bool (*pack_weights)(const double *weights, int64_t count, uint32_t *bits);
    int64_t (*count)(const uint32_t *bits, int64_t words);
    /* Warshall's round for the tile that starts at node `first`: its first stage, and some words of
     * a row. The tile's own rows come first, and in order. */
    void (*close_pivot)(uint32_t *reach, int words, int64_t first, int side);
    void (*close_words)(uint32_t *reach, int words, int64_t first, int64_t row, int from, int to);
    /* `scratch` has two rows and two agendas. */
    void (*trace)(const uint32_t *edges, const uint32_t *reach, int words, int nodes, int source,
                  uint32_t *scratch, int32_t *before);
    void (*count_strip)(struct spread *spread, const int32_t *seeds, int count, uint32_t *counts);
} lk_bit_kernels;

enum {
    FLOYD_HOST_TILE = 128, /* a strip of that many rows, 32 KiB at most, stays in the first cache */
    FLOYD_HOST_ROWS = 4,   /* in registers at once. A matrix is padded to these, */
    FLOYD_HOST_BYTES = 256 /* and to this much of a row */
};

typedef struct lk_lengths {
    void *data;
    int64_t nodes, stride;
} lk_lengths;

/* One thread's search from several sources. It has a slot for each node that it has reached. Slot
 * 0 is that of all the others. */
typedef struct lk_search {
    int32_t *slots;  /* of each node */
    int32_t *nodes;  /* of each slot */
    int32_t *places; /* of each slot in the heap, or -1 */
    void *lengths;   /* of each slot, one for each lane */
    void *heap;      /* 16 bytes a slot at most */
    int64_t used;
} lk_search;

/* These work on the lengths of one arithmetic, and on lists whose weights are such lengths. */
typedef struct lk_length_kernels {
    int lanes; /* sources that a search takes */
    void (*narrow)(const double *from, int64_t count, void *to);
    /* Element i is `from[i]` or, if there are `slots`, `from[slots[i] * lanes]`. */
    void (*widen)(const void *from, const int32_t *slots, int64_t count, double *to);
    void (*extract)(const void *from, const int32_t *slots, int64_t count, void *to);
    void (*relax_row)(const lk_lengths *matrix, int64_t row, int64_t k);
    /* The first stage of the round at node k, and one tile of the other two. */
    void (*relax_pivot)(const lk_lengths *matrix, int64_t k);
    void (*relax_tile)(const lk_lengths *matrix, int64_t row, int64_t column, int64_t k);
    /* Counts the edges of a row that paths need and, if `targets` is not null, lists them. */
    int64_t (*list_needed)(const void *weights, const lk_lengths *matrix, int64_t row,
                           int32_t *targets, void *kept);
    void (*search)(lk_search *search, const lk_lists *edges, const int32_t *sources, int count);
    /* `scratch` has two words for each node. */
    void (*trace)(const lk_lists *edges, bool exact, const void *distances, int32_t source,
                  uint32_t *scratch, int32_t *before);
} lk_length_kernels;

#define LK_GRAPH_KERNELS(type, name) \
    LK_ISA_DECLARE(type, name);      \
    extern const type name##_plain

LK_GRAPH_KERNELS(lk_number_kernels, lk_graph_numbers);
LK_GRAPH_KERNELS(lk_bit_kernels, lk_graph_bits);
LK_GRAPH_KERNELS(lk_length_kernels, lk_graph_i16);
LK_GRAPH_KERNELS(lk_length_kernels, lk_graph_i32);
LK_GRAPH_KERNELS(lk_length_kernels, lk_graph_f32);
LK_GRAPH_KERNELS(lk_length_kernels, lk_graph_f64);

#define LK_GRAPH_PICK(name, isa)                          \
    ((isa) == LK_ISA_SCALAR ? (const void *)&name##_plain \
                            : ((const void *[LK_ISA_COUNT])LK_ISA_TABLE(name))[isa])

#endif
