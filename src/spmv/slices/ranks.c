/* Putting busy columns side by side.
 *
 * In a graph of links or friends, a few columns have most of the entries, but each drags a line of
 * idle neighbours into the cache. So a product first sorts x into classes by use, halving from one
 * to the next. Within a class the order stays, and with it whatever locality the matrix had. */
#include "spmv/slices/slices.h"

#include "cpu/pool.h"

#include <stdlib.h>

enum {
    CACHED_BYTES = 1 << 19, /* a smaller x is near at hand anyway */
    LEAST_USES = 4,         /* of a column on average, to repay moving it */
    SAMPLES = 1 << 16,      /* about as many elements as a GPU's nearest cache holds */
    CONSTANT_USE = 64,      /* samples of a column that would never leave the cache */
    CLASSES = 33
};

/* Whether many entries are in columns that a sample meets again, far more than by chance. */
static bool is_skewed(const lk_spmv_pattern *p, uchar *met) {
    const int64_t entries = p->starts[p->rows];
    int64_t busy = 0;
    uint64_t random = 0;
    for (int64_t i = 0; i < SAMPLES; i++) {
        /* Regular steps could fall in with a stencil's. */
        random = random * 6364136223846793005U + 1442695040888963407U;
        const int64_t jitter = (int64_t)(random >> 32) % (entries / SAMPLES);
        uchar *count = &met[p->indices[i * entries / SAMPLES + jitter]];
        if (*count > CONSTANT_USE)
            continue;
        ++*count;
        busy += *count == 2 ? 2 : *count > CONSTANT_USE ? -CONSTANT_USE : *count > 2;
    }
    return busy > SAMPLES / 5 + (int64_t)SAMPLES * SAMPLES / p->columns;
}

typedef struct census {
    const lk_spmv_pattern *pattern;
    int64_t share; /* entries */
    uint *uses;    /* for each share, by column */
} census;

static void count_share(void *context, int64_t share, int) {
    const census *c = context;
    const lk_spmv_pattern *p = c->pattern;
    uint *uses = memset(c->uses + share * p->columns, 0, (size_t)p->columns * sizeof *uses);
    const int64_t end = lk_min((share + 1) * c->share, p->starts[p->rows]);
    for (int64_t at = share * c->share; at < end; at++)
        uses[p->indices[at]]++;
}

/* Returns the number of columns that are used. */
static int64_t rank_columns(const census *c, int64_t shares, int32_t *ranks) {
    const int64_t columns = c->pattern->columns;
    int32_t places[CLASSES + 1] = {0};
    for (int64_t column = 0; column < columns; column++) {
        uint uses = 0;
        for (int64_t share = 0; share < shares; share++)
            uses += c->uses[share * columns + column];
        ranks[column] = uses ? __builtin_clz(uses) : CLASSES - 1;
        places[ranks[column] + 1]++;
    }
    for (int kind = 1; kind < CLASSES; kind++)
        places[kind] += places[kind - 1];
    for (int64_t column = 0; column < columns; column++)
        ranks[column] = ranks[column] == CLASSES - 1 ? -1 : places[ranks[column]]++;
    return places[CLASSES - 1];
}

lk_status lk_spmv_slices_rank(lk_spmv_slices *s, lk_spmv_pattern *p, int element_bytes,
                              int threads) {
    const int64_t entries = p->starts[p->rows];
    if (p->columns * element_bytes <= CACHED_BYTES || entries < LEAST_USES * p->columns)
        return LK_OK;
    uchar *met = lk_allocate_zeroed(p->columns);
    if (!met)
        return LK_ERROR_MEMORY;
    const bool skewed = is_skewed(p, met);
    free(met);
    if (!skewed)
        return LK_OK;
    const int64_t shares = lk_min(threads, entries / p->columns);
    census c = {p, lk_divide_up(entries, shares),
                lk_allocate(shares * p->columns * (int64_t)sizeof(uint))};
    s->ranks = c.uses ? lk_allocate(p->columns * (int64_t)sizeof *s->ranks) : NULL;
    int64_t used = 0;
    if (s->ranks) {
        lk_parallel_for(threads, shares, count_share, &c);
        used = rank_columns(&c, shares, s->ranks);
    }
    free(c.uses);
    return s->ranks ? lk_spmv_pattern_rename(p, s->ranks, used, threads) : LK_ERROR_MEMORY;
}
