/* The generated matrices that sparse products are timed on.
 *
 * They are in liblockstep_peers.so and liblockstep_bench.a:
 *
 *     lk_sparse csr;
 *     lk_suite_create(LK_SUITE_CIRCUIT, 1, LK_F64, &csr);
 *     lk_suite_set_values(LK_SUITE_CIRCUIT, LK_F32, &csr); // the same pattern, in another type
 *     lk_suite_destroy(&csr);
 *
 * From Python, use Matrix in suite.py. */
#ifndef LK_BENCH_SUITE_H
#define LK_BENCH_SUITE_H

#include "lockstep/spmv.h"

/* The sizes are those of scale 1, at which a product moves 200 MB or more in any encoding. */
typedef enum lk_suite_kind {
    LK_SUITE_27_POINT,  /* 160^3, random values */
    LK_SUITE_LAPLACIAN, /* 320^3, 7 points, constant */
    LK_SUITE_ELEMENTS,  /* 3x3 blocks on an irregular mesh of 80^3 nodes */
    LK_SUITE_RMAT,      /* 2^22 vertices, random weights */
    LK_SUITE_PATTERN,   /* the same graph, all ones */
    LK_SUITE_PROGRAM,   /* a linear program of 5 million rows, with 64 distinct values */
    LK_SUITE_CIRCUIT,   /* 10 million nodes */
    LK_SUITE_KINDS
} lk_suite_kind;
#define LK_SUITE_WORDS "27-point|laplacian|elements|rmat|pattern|program|circuit"

/* Makes sorted CSR without duplicates in host memory, with LK_S32 starts and columns, on every
 * core. The rows are about `scale`, at most 8, times those above. `type` is LK_F32, LK_F64, or 0
 * for no values. */
LK_API lk_status lk_suite_create(lk_suite_kind kind, double scale, lk_type type, lk_sparse *csr);

/* Replaces the values with those of `kind`. */
LK_API lk_status lk_suite_set_values(lk_suite_kind kind, lk_type type, lk_sparse *csr);
LK_API void lk_suite_destroy(lk_sparse *csr);

#endif
