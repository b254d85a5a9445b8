/* What a case of the sparse product says about its matrix. */
#ifndef LK_BENCH_SPMV_CASE_H
#define LK_BENCH_SPMV_CASE_H

#include "bench/suite.h"

typedef enum lk_spmv_spread {
    LK_SPREAD_DIAGONALS,
    LK_SPREAD_BAND, /* within a few thousand columns of the diagonal */
    LK_SPREAD_ANYWHERE,
    LK_SPREAD_SKEWED, /* a few columns have most entries */
    LK_SPREAD_MIXED,  /* each of those for some rows, with runs of any length */
    LK_SPREADS
} lk_spmv_spread;

/* Counts of distinct values that mean something else. */
enum {
    LK_VALUES_NONE = -2,
    LK_VALUES_BY_DIAGONAL = -1,
    LK_VALUES_MANY = 0
};

typedef struct lk_spmv_case {
    lk_spmv_spread spread;
    int length;         /* of a row, in runs */
    int run;            /* adjacent columns; 0 is 1 */
    bool ragged;        /* diagonals have holes, and other rows any length up to `length` */
    bool gaps;          /* stretches of rows are empty */
    int longest;        /* if not 0, a few rows have up to so many runs */
    int distinct;       /* values */
    lk_type value_type; /* 0 is that of the vectors */
    lk_sparse_layout layout;
    bool wide_rows, wide_columns; /* 64-bit indices */
    bool messy;                   /* out of order, and with duplicates */
    lk_spmv_options options;
    bool scaled;
    lk_spmv_scales scales;
    double scale; /* if not 0, the matrix is the suite's `kind` instead */
    lk_suite_kind kind;
} lk_spmv_case;

#endif
