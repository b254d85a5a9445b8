/* Cutting rows into segments, whose partial sums are added up at the end.
 *
 * That balances very long rows, and keeps x in the cache: rows are cut where they pass from one
 * tile of columns to the next, and all segments of a tile are multiplied together. A row's entries
 * in tiles where it has few stay in one segment. */
#include "spmv/slices/slices.h"

#include "cpu/pool.h"

#include <stdlib.h>

typedef struct rule {
    int tile_bits; /* of its bytes of x */
    int least;     /* entries of a row in one tile that make a segment */
    int shortest;  /* row that may be cut */
    int spread;    /* tiles that a row of up to SPMV_WIDEST entries must touch for that */
} rule;

/* Busy columns are used so often that a tile of them earns a place in a GPU's nearest cache, where
 * a partial sum costs as much as two misses. Other tiles are for the next cache, and for rows that
 * are long or scattered: the few bands of a mesh's row are better left whole. */
static const rule ranked = {17, 4, 16, 0}, unranked = {19, 4, 32, 8};

typedef struct tally {
    int64_t splits, segments;
} tally;

typedef struct cutting {
    lk_spmv_slices *result;
    const lk_spmv_pattern *pattern;
    rule rule;
    int column_bits;    /* of a tile */
    int32_t tile_count; /* which also stands for several tiles */
    tally *tallies;     /* for each piece of rows: its own, then those before it */
    /* For each segment, row by row. Null while they are being counted. */
    lk_spmv_span *spans;
    int32_t *tiles, *lengths;
} cutting;

static int64_t add_segments(const cutting *c, int64_t next, int64_t first, int64_t end,
                            int32_t tile) {
    for (; first < end; first += SPMV_LONGEST, next++) {
        if (!c->spans)
            continue;
        c->spans[next] = (lk_spmv_span){first, (int)lk_min(end - first, SPMV_LONGEST)};
        c->tiles[next] = tile;
        c->lengths[next] = min((int)c->spans[next].length, SPMV_WIDEST + 1);
    }
    return next;
}

/* Numbers a row's segments from `next` on, and returns the number after them. A row that would be
 * one segment gets none. */
static int64_t cut_row(const cutting *c, int64_t row, int64_t next) {
    const int32_t *indices = c->pattern->indices;
    const int64_t first = c->pattern->starts[row], end = c->pattern->starts[row + 1];
    const bool fits = end - first <= SPMV_LONGEST;
    int64_t loose = first;
    for (int64_t at = first; at + c->rule.least <= end;) {
        const int32_t tile = indices[at] >> c->column_bits;
        if (indices[at + c->rule.least - 1] >> c->column_bits != tile) {
            at++;
            continue;
        }
        const int32_t last = tile << c->column_bits | ((1 << c->column_bits) - 1);
        const int64_t past =
            at + 1 + lk_indices_search((lk_indices){(void *)(indices + at), false}, end - at, last);
        if (fits && past - at == end - first)
            return next;
        next = add_segments(c, add_segments(c, next, loose, at, c->tile_count), at, past, tile);
        at = loose = past;
    }
    return fits && loose == first ? next : add_segments(c, next, loose, end, c->tile_count);
}

static bool may_cut(const cutting *c, int64_t row) {
    const int64_t first = c->pattern->starts[row], length = c->pattern->starts[row + 1] - first;
    if (length < c->rule.shortest || length > SPMV_WIDEST || !c->rule.spread)
        return length >= c->rule.shortest;
    const int32_t *indices = c->pattern->indices + first;
    int tiles = 1;
    for (int64_t i = 1; i < length; i++)
        tiles += indices[i] >> c->column_bits != indices[i - 1] >> c->column_bits;
    return tiles >= c->rule.spread;
}

static void cut_piece(void *context, int64_t piece, int) {
    const cutting *c = context;
    const lk_spmv_pattern *p = c->pattern;
    const int64_t end = lk_spmv_piece_start(lk_spmv_pattern_starts(p), p->rows, piece + 1);
    tally t = c->tallies[piece];
    for (int64_t row = lk_spmv_piece_start(lk_spmv_pattern_starts(p), p->rows, piece); row < end;
         row++) {
        if (!may_cut(c, row))
            continue;
        const int64_t next = cut_row(c, row, t.segments);
        if (c->spans && next > t.segments)
            c->result->splits[t.splits] = (spmv_split){(int)row, (int)t.segments};
        t = (tally){t.splits + (next > t.segments), next};
    }
    c->tallies[piece] = t;
}

/* By tile and then by length, which is to sort a matrix with those for rows and columns. */
static lk_status order_segments(const cutting *c, int threads) {
    lk_spmv_slices *s = c->result;
    const lk_sparse keys = {LK_SPARSE_COO,
                            c->tile_count + 1,
                            SPMV_WIDEST + 2,
                            lk_array_vector(c->tiles, LK_S32, s->segment_count),
                            lk_array_vector(c->lengths, LK_S32, s->segment_count),
                            {0}};
    lk_spmv_pattern sorted = {0};
    const lk_status status = lk_spmv_pattern_create(&keys, false, threads, &sorted);
    for (int64_t i = 0; status == LK_OK && i < s->segment_count; i++) {
        const int64_t origin = lk_spmv_pattern_origin(&sorted, i);
        s->segments[i] = c->spans[origin];
        s->links[origin] = (int32_t)i;
        s->tiled += c->tiles[origin] < c->tile_count;
    }
    lk_spmv_pattern_destroy(&sorted);
    return status;
}

static lk_status cut(cutting *c, int64_t pieces, int threads) {
    lk_spmv_slices *s = c->result;
    tally all = {0};
    lk_parallel_for(threads, pieces, cut_piece, c);
    for (tally *t = c->tallies; t < c->tallies + pieces; t++) {
        const tally own = *t;
        *t = all;
        all = (tally){all.splits + own.splits, all.segments + own.segments};
    }
    if (all.segments > LK_SPARSE_MAX_SIDE)
        return LK_FAIL(LK_ERROR_MEMORY, "the matrix is too large for one plan");
    if (!all.segments)
        return LK_OK;
    s->split_count = all.splits;
    s->segment_count = all.segments;
    s->splits = lk_allocate((all.splits + 1) * (int64_t)sizeof *s->splits);
    s->segments = lk_allocate(all.segments * (int64_t)sizeof *s->segments);
    s->links = lk_allocate(all.segments * (int64_t)sizeof *s->links);
    c->spans = lk_allocate(all.segments * (int64_t)sizeof *c->spans);
    c->tiles = lk_allocate(all.segments * 2 * (int64_t)sizeof *c->tiles);
    if (!s->splits || !s->segments || !s->links || !c->spans || !c->tiles)
        return LK_ERROR_MEMORY;
    c->lengths = c->tiles + all.segments;
    s->splits[all.splits] = (spmv_split){INT32_MAX, (int)all.segments};
    lk_parallel_for(threads, pieces, cut_piece, c);
    return order_segments(c, threads);
}

lk_status lk_spmv_slices_cut(lk_spmv_slices *s, const lk_spmv_pattern *p, int element_bytes,
                             int threads) {
    const int64_t pieces = lk_spmv_count_pieces(lk_spmv_pattern_starts(p), p->rows);
    const rule chosen = s->ranks ? ranked : unranked;
    const int bits = chosen.tile_bits - __builtin_ctz(element_bytes);
    cutting c = {s,
                 p,
                 chosen,
                 bits,
                 (int32_t)(p->columns >> bits) + 1,
                 .tallies = lk_allocate_zeroed(pieces * (int64_t)sizeof(tally))};
    const lk_status status = c.tallies ? cut(&c, pieces, threads) : LK_ERROR_MEMORY;
    free(c.tallies);
    free(c.spans);
    free(c.tiles);
    return status;
}
