/* Grouping entries by row: a counting sort, in which each thread has a share of the entries and a
 * counter of its own for every row. */
#include "spmv/pattern.h"

#include "cpu/pool.h"

#include <stdlib.h>

typedef struct grouping {
    lk_spmv_pattern *pattern;
    lk_indices rows, columns;
    bool compressed; /* `columns` are starts */
    int64_t share;   /* entries */
    lk_indices counters;
} grouping;

static void count_share(void *context, int64_t share, int) {
    const grouping g = *(const grouping *)context;
    const int64_t mine = share * g.pattern->rows;
    const int64_t end = lk_min((share + 1) * g.share, g.pattern->given);
    for (int64_t row = 0; row < g.pattern->rows; row++)
        lk_index_set(g.counters, mine + row, 0);
    for (int64_t at = share * g.share; at < end; at++) {
        const int64_t counter = mine + lk_index(g.rows, at);
        lk_index_set(g.counters, counter, lk_index(g.counters, counter) + 1);
    }
}

/* Each counter becomes the place of its share's first entry in its row. */
static void total_counts(const grouping *g, int64_t shares) {
    lk_spmv_pattern *p = g->pattern;
    int64_t total = 0;
    for (int64_t row = 0; row < p->rows; row++) {
        p->starts[row] = total;
        for (int64_t counter = row; counter < shares * p->rows; counter += p->rows) {
            const int64_t count = lk_index(g->counters, counter);
            lk_index_set(g->counters, counter, total);
            total += count;
        }
    }
    p->starts[p->rows] = total;
}

static void place_share(void *context, int64_t share, int) {
    const grouping g = *(const grouping *)context;
    const lk_spmv_pattern p = *g.pattern;
    const int64_t first = share * g.share, end = lk_min(first + g.share, p.given);
    int64_t column = g.compressed ? lk_indices_search(g.columns, p.columns, first) : 0;
    for (int64_t at = first; at < end; at++) {
        while (g.compressed && lk_index(g.columns, column + 1) <= at)
            column++;
        const int64_t counter = share * p.rows + lk_index(g.rows, at);
        const int64_t place = lk_index(g.counters, counter);
        lk_index_set(g.counters, counter, place + 1);
        p.indices[place] = (int32_t)(g.compressed ? column : lk_index(g.columns, at));
        lk_index_set(p.origins, place, at);
    }
}

lk_status lk_spmv_pattern_group(lk_spmv_pattern *p, const lk_sparse *m, int threads) {
    /* The counters take no more room than the indices do, unless there is one share. */
    const int64_t shares = lk_clamp(p->given / lk_max(p->rows, LK_SPMV_PIECE), 1, threads);
    LK_TRY(lk_spmv_pattern_allocate(p, p->given, &p->origins));
    grouping g = {p, lk_indices_of(&m->row_indices), lk_indices_of(&m->column_indices),
                  m->layout == LK_SPARSE_CSC, .share = lk_divide_up(p->given, shares)};
    LK_TRY(lk_spmv_pattern_allocate(p, shares * p->rows, &g.counters));
    p->indices = lk_allocate(p->given * (int64_t)sizeof *p->indices);
    if (p->indices) {
        lk_parallel_for(threads, shares, count_share, &g);
        total_counts(&g, shares);
        lk_parallel_for(threads, shares, place_share, &g);
    }
    free(g.counters.data);
    return p->indices ? LK_OK : LK_ERROR_MEMORY;
}
