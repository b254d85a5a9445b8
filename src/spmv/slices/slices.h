/* A matrix in the sliced format, and the steps that make it. */
#ifndef LK_SPMV_SLICES_SLICES_H
#define LK_SPMV_SLICES_SLICES_H

#include "gpu/prelude/host.h"
#include "spmv/values.h"

#include "spmv/slices/format.h"

#include <stdatomic.h>

enum {
    /* A longer row is spread over the lanes. There it pads under a quarter of its slots, whereas in
     * one lane it would keep a GPU waiting for its slice. */
    SPMV_WIDEST = 128,
    SPMV_LONGEST = 64 * SPMV_LANES, /* row or segment */
    SPMV_ALIGNMENT = 128 /* of full values, and of what each thread adds: a GPU's cache line */
};

/* Memory that threads take parts of. It is reserved for the worst case, and only what is taken is
 * ever touched. Where a part lies depends on the threads, but no result does. */
typedef struct lk_spmv_arena {
    uchar *data;
    _Atomic int64_t used;
} lk_spmv_arena;

lk_status lk_spmv_arena_create(lk_spmv_arena *arena, int64_t bytes);
void lk_spmv_arena_destroy(lk_spmv_arena *arena);

/* Returns the place of the copy. */
uint lk_spmv_arena_add(lk_spmv_arena *arena, const void *part, int64_t bytes);

/* A part that one thread is writing, with the places of some short things in it. */
typedef struct lk_spmv_draft {
    uchar *data;
    int64_t used;
    uint known[256]; /* by hash: a place plus 1, or 0 */
} lk_spmv_draft;

/* Keeps what was just written at the end, and returns its place. Sharing returns that of an earlier
 * copy instead, if one is known. */
uint lk_spmv_draft_keep(lk_spmv_draft *draft, int64_t bytes);
uint lk_spmv_draft_share(lk_spmv_draft *draft, int64_t bytes);

/* Entries of a pattern. */
typedef struct lk_spmv_span {
    uint64_t first : 48, length : 16;
} lk_spmv_span;

typedef struct lk_spmv_slices {
    int64_t count;
    spmv_slice *slices;
    lk_spmv_arena pattern, values;
    int64_t split_count, segment_count;
    int64_t tiled;      /* segments that lie in one tile of columns; they come first */
    spmv_split *splits; /* and one more, which ends the links */
    int32_t *links;
    lk_spmv_span *segments;
    int32_t *ranks; /* null, or where each element of x goes for the product; -1 is nowhere */
} lk_spmv_slices;

/* The entries of a segment, or of a row that is not split. */
static inline lk_spmv_span lk_spmv_span_of(const lk_spmv_slices *slices, const lk_spmv_pattern *p,
                                           bool partial, int64_t row) {
    return partial ? slices->segments[row]
                   : (lk_spmv_span){p->starts[row], p->starts[row + 1] - p->starts[row]};
}

void lk_spmv_slices_destroy(lk_spmv_slices *slices);

/* Sets `ranks` and renames the pattern's columns, if that would keep much more of x in the cache.
 */
lk_status lk_spmv_slices_rank(lk_spmv_slices *slices, lk_spmv_pattern *pattern, int element_bytes,
                              int threads);

/* Makes the splits, links and segments. */
lk_status lk_spmv_slices_cut(lk_spmv_slices *slices, const lk_spmv_pattern *pattern,
                             int element_bytes, int threads);

/* Makes the slices, but for their values. */
lk_status lk_spmv_slices_lay_out(lk_spmv_slices *slices, const lk_spmv_pattern *pattern,
                                 int threads);

/* Makes the values, or replaces them. A failure changes nothing. */
lk_status lk_spmv_slices_fill(lk_spmv_slices *slices, const lk_spmv_values *values, int threads);

/* Adds the counts of bytes and of entries by encoding. */
void lk_spmv_slices_describe(const lk_spmv_slices *slices, lk_spmv_description *description);

/* Neighbouring slices that are worked on in one go, or rows of CSR. */
typedef struct lk_spmv_bundles {
    int64_t count;
    spmv_bundle *all; /* for the caller to free */
} lk_spmv_bundles;

/* Makes bundles of about `slots` of work. Those of segments below `tiled` are dealt evenly among
 * the others, `run` at a time. */
lk_status lk_spmv_bundle(const spmv_slice *slices, int64_t count, int64_t slots, int64_t tiled,
                         int run, lk_spmv_bundles *bundles);
int64_t lk_spmv_work(const spmv_slice *slices, int64_t count);

/* A slice's entries, by lane: `lengths[lane]` columns, `stride` apart, from `columns[lane]` on. */
typedef struct lk_spmv_lanes {
    const int32_t *columns[SPMV_LANES];
    int lengths[SPMV_LANES];
    int stride;
} lk_spmv_lanes;

/* Each writes a slice's steps and offsets at the end of a draft, and adds their codes to the slice,
 * whose rows are set. The first is for rows in order whose entries lie on few diagonals of a matrix
 * of this many columns, and otherwise returns false. */
bool lk_spmv_write_diagonals(const lk_spmv_lanes *lanes, int64_t columns, lk_spmv_draft *draft,
                             spmv_slice *slice);
void lk_spmv_write_offsets(const lk_spmv_lanes *lanes, int64_t columns, lk_spmv_draft *draft,
                           spmv_slice *slice);

#endif
