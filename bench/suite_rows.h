/* The suite's patterns, a row at a time and in any order. */
#ifndef LK_BENCH_SUITE_ROWS_H
#define LK_BENCH_SUITE_ROWS_H

#include "bench/suite.h"
#include "core/status.h"

typedef struct lk_column_list {
    int32_t *columns;
    int64_t count, capacity;
    bool failed; /* memory ran out */
} lk_column_list;

void lk_column_list_add(lk_column_list *list, int64_t column);

typedef struct lk_pattern lk_pattern;
struct lk_pattern {
    int64_t rows, columns;
    int64_t size;    /* a grid's side, the bits of a vertex, or a count of blocks */
    int32_t *tables; /* for free() */
    /* Adds a row's columns, which may be out of order and repeat. */
    void (*draw)(const lk_pattern *pattern, int64_t row, lk_column_list *list);
};

lk_status lk_pattern_prepare(lk_suite_kind kind, double scale, lk_pattern *pattern);
lk_status lk_pattern_mesh(int64_t side, lk_pattern *pattern);

#endif
