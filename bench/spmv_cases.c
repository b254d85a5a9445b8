/* The sparse product's cases. */
#include "bench/spmv_family.h"

#define CASE(name, type, rows, columns, spread, ...)                    \
    {                                                                   \
        name, LK_##type, columns, rows,                                 \
            .options.spmv = {LK_SPREAD_##spread, .length = __VA_ARGS__} \
    }
#define RAGGED .ragged = true
#define GAPS .gaps = true
#define MESSY .messy = true
#define PATTERN .distinct = LK_VALUES_NONE
#define CONSTANT .distinct = LK_VALUES_BY_DIAGONAL
#define CSC .layout = LK_SPARSE_CSC
#define COO .layout = LK_SPARSE_COO
#define WIDE .wide_rows = true, .wide_columns = true
#define TRANSPOSED .options = {.transpose = true}
#define ADJOINT .options = {true, true}
#define SCALED(...) .scaled = true, .scales = {.alpha = __VA_ARGS__}

/* The suite's Laplacian, whose edges recur every few slices. */
#define GRID(name, type, side)                                                        \
    {                                                                                 \
        name, LK_##type, (side) * (side) * (side), (side) * (side) * (side),          \
            .options.spmv = {.scale = (side) * (side) * (side) / (320.0 * 320 * 320), \
                             .kind = LK_SUITE_LAPLACIAN}                              \
    }

/* Each way to store values, with one way to store columns. */
#define VALUES(name, ...)                              \
    CASE(name "-shared", __VA_ARGS__, .distinct = 1),  \
        CASE(name "-16", __VA_ARGS__, .distinct = 16), \
        CASE(name "-256", __VA_ARGS__, .distinct = 256), CASE(name "-full", __VA_ARGS__)

#define ENCODINGS(name, type)                                                                      \
    VALUES(name "-diagonals", type, 333, 333, DIAGONALS, 7),                                       \
        VALUES(name "-holes", type, 301, 350, DIAGONALS, 9, RAGGED),                               \
        VALUES(name "-band", type, 200, 7001, BAND, 11),                                           \
        VALUES(name "-sorted", type, 450, 999, BAND, 40, RAGGED),                                  \
        VALUES(name "-far", type, 131, 120001, ANYWHERE, 13, RAGGED),                              \
        VALUES(name "-pairs", type, 167, 3000, BAND, 9, .run = 2, RAGGED),                         \
        VALUES(name "-triples", type, 190, 3001, BAND, 8, .run = 3),                               \
        VALUES(name "-long", type, 70, 9000, ANYWHERE, 3, .longest = 5000),                        \
        CASE(name "-far-pairs", type, 99, 120000, ANYWHERE, 9, .run = 2),                          \
        CASE(name "-far-triples", type, 99, 120000, ANYWHERE, 9, .run = 3, RAGGED, .distinct = 5), \
        CASE(name "-stencil", type, 1000, 1000, DIAGONALS, 3, .run = 3, CONSTANT),                 \
        CASE(name "-stencil-holes", type, 777, 777, DIAGONALS, 7, RAGGED, CONSTANT, SCALED(2, 1)), \
        CASE(name "-core-mixed", type, 3001, 80000, MIXED, 6, RAGGED, GAPS, .longest = 2500),      \
        CASE(name "-core-scaled", type, 3001, 3001, MIXED, 5, GAPS, .longest = 2500,               \
             .distinct = 9, SCALED(-0.5, 2))

const lk_case lk_spmv_checks[] = {
    ENCODINGS("f32", F32),
    ENCODINGS("f64", F64),
    ENCODINGS("c64", C64),
    ENCODINGS("c128", C128),

    CASE("reordered-f32", F32, 30000, 270000, SKEWED, 40, PATTERN, .longest = 3000),
    CASE("reordered-f64", F64, 40000, 140000, SKEWED, 24, GAPS, .longest = 9000, SCALED(2, -1)),
    CASE("reordered-c64", C64, 9000, 140000, SKEWED, 64, .distinct = 3),
    CASE("reordered-c128", C128, 20000, 140000, SKEWED, 30, CSC, ADJOINT),
    GRID("grid-40", F32, 40),
    GRID("grid-37", F64, 37),
    CASE("tiles-f32", F32, 300, 900001, ANYWHERE, 400, RAGGED, .longest = 40000),
    CASE("tiles-short-rows", F64, 500, 700001, ANYWHERE, 100, RAGGED),
    CASE("tiles-c128", C128, 90, 300001, ANYWHERE, 150, RAGGED, .distinct = 7, SCALED(2, 1)),
    /* A real GPU gives only matrices of this size code for their own forms. */
    CASE("large-mixed", C64, 60000, 90000, MIXED, 24, RAGGED, GAPS, .longest = 2500),
    CASE("large-pairs", F64, 30000, 120000, BAND, 22, .run = 2, RAGGED, .distinct = 99),
    CASE("large-triples", C128, 20000, 120000, ANYWHERE, 11, .run = 3, .distinct = 1),
    CASE("large-stencil", C128, 90000, 90000, DIAGONALS, 7, CONSTANT, SCALED(2, 1)),
    CASE("windows-exact", F32, 16384, 16384, DIAGONALS, 3, CONSTANT),
    CASE("windows-one-over", F64, 16385, 16385, BAND, 6, RAGGED, SCALED(1, 1)),
    CASE("windows-mixed", F32, 50001, 70000, MIXED, 4, RAGGED, GAPS, .longest = 9000),
    CASE("windows-empty", F64, 40000, 500, BAND, 0, .longest = 16, SCALED(1, 0.5)),
    CASE("values-17", F32, 500, 500, BAND, 9, .distinct = 17),
    CASE("values-257", F64, 500, 500, BAND, 19, .distinct = 257),
    CASE("values-none", F64, 500, 600, MIXED, 9, PATTERN, RAGGED),
    CASE("values-widened", F64, 500, 600, MIXED, 9, .value_type = LK_F32),
    CASE("values-narrowed", C64, 500, 600, MIXED, 9, .value_type = LK_C128),
    CASE("values-real", C128, 500, 600, MIXED, 9, .value_type = LK_F64, ADJOINT),
    CASE("diagonals-1", F32, 100, 100, DIAGONALS, 1),
    CASE("diagonals-33", F64, 900, 900, DIAGONALS, 11, .run = 3, RAGGED),
    CASE("diagonals-120", F32, 2000, 2000, DIAGONALS, 20, .run = 6, CONSTANT),
    CASE("length-128", F32, 70, 5000, BAND, 128),
    CASE("length-129", F64, 70, 5000, BAND, 129, SCALED(1, -1)),
    CASE("length-far", F32, 9, 1300000, ANYWHERE, 130),
    CASE("length-2048", F64, 5, 70000, ANYWHERE, 2048),
    CASE("length-2049", F32, 5, 70000, ANYWHERE, 2049, SCALED(4, 0.25)),
    CASE("length-any", F32, 400, 5000, BAND, 300, RAGGED),
    CASE("length-triples", F64, 40, 200000, ANYWHERE, 5, .run = 3, .longest = 3000),
    CASE("span-near-16-bits", F32, 3000, 89000, ANYWHERE, 40),
    CASE("span-dense", F32, 3, 65537, ANYWHERE, 2, .longest = 65537),

    CASE("shape-nothing", F64, 0, 0, BAND, 0),
    CASE("shape-no-rows", F32, 0, 9, BAND, 0, COO),
    CASE("shape-no-columns", F32, 9, 0, BAND, 0, CSC, SCALED(1, 2)),
    CASE("shape-no-entries", C64, 100, 70, BAND, 0),
    CASE("shape-one", F64, 1, 1, BAND, 1),
    CASE("shape-one-column", F32, 5000, 1, BAND, 1, RAGGED),
    CASE("shape-huge-row", F64, 1, 300000, ANYWHERE, 200001, SCALED(0.5, 1)),
    CASE("shape-dense", F32, 67, 45, ANYWHERE, 45),
    CASE("shape-tall", F64, 3000, 40, DIAGONALS, 5),

#define LAYOUT(name, type, ...) \
    CASE("layout-" name, type, 700, 911, MIXED, 7, RAGGED, GAPS, .longest = 400, __VA_ARGS__)
    LAYOUT("csr-wide", F32, WIDE),
    LAYOUT("csr-wide-starts", F64, .wide_rows = true),
    LAYOUT("csr-messy", C64, MESSY, .wide_columns = true),
    LAYOUT("csr-transposed", F64, TRANSPOSED),
    LAYOUT("csr-adjoint", C128, MESSY, WIDE, ADJOINT, SCALED(0.5, 1, -2, 0.25)),
    LAYOUT("csr-conjugated", C64, .options = {.conjugate = true}),
    LAYOUT("csc", F32, CSC),
    LAYOUT("csc-messy", F64, CSC, MESSY, WIDE, PATTERN),
    LAYOUT("csc-transposed", C64, CSC, TRANSPOSED, SCALED(0, 0, 1, 1)),
    LAYOUT("coo", F64, COO, SCALED(-2, 0)),
    LAYOUT("coo-messy", F32, COO, MESSY, WIDE, SCALED(0, 2)),
    LAYOUT("coo-pattern", F32, COO, MESSY, PATTERN, TRANSPOSED),
    LAYOUT("coo-adjoint", C64, COO, MESSY, .wide_rows = true, ADJOINT),
    {0},
};

#define SUITE(name, type, matrix)                                                    \
    {                                                                                \
        name, LK_##type, .options.spmv = {.scale = 0.125, .kind = LK_SUITE_##matrix} \
    }

const lk_case lk_spmv_benchmarks[] = {
    SUITE("27-point", F64, 27_POINT), SUITE("elements", F64, ELEMENTS), SUITE("rmat", F32, RMAT),
    SUITE("program", F64, PROGRAM),   SUITE("circuit", F64, CIRCUIT),   {0},
};

void lk_spmv_invent(lk_random *random, lk_case *c) {
    static const lk_type types[] = {LK_F32, LK_F64, LK_C64, LK_C128};
    *c = (lk_case){.type = types[lk_random_between(random, 0, 3)]};
    c->rows = lk_random_size(random, 15);
    c->columns = lk_one_in(random, 3) ? c->rows : lk_random_size(random, 18);
    lk_spmv_case *s = &c->options.spmv;
    s->spread = (lk_spmv_spread)lk_random_between(random, 0, LK_SPREADS - 1);
    s->length = lk_random_size(random, c->rows > 1000 ? 3 : 8);
    s->run = lk_one_in(random, 2) ? 1 : lk_random_between(random, 2, 4);
    s->ragged = lk_one_in(random, 2);
    s->gaps = lk_one_in(random, 3);
    s->longest = lk_one_in(random, 3) ? lk_random_between(random, 100, 9000) : 0;
    s->distinct = lk_one_in(random, 2) ? lk_random_size(random, 9)
                                       : lk_random_between(random, LK_VALUES_NONE, LK_VALUES_MANY);
    s->value_type = lk_one_in(random, 5) ? types[lk_random_between(random, 0, 1)] : 0;
    s->layout = (lk_sparse_layout)lk_random_between(random, LK_SPARSE_CSR, LK_SPARSE_COO);
    s->wide_rows = lk_one_in(random, 2);
    s->wide_columns = lk_one_in(random, 2);
    s->messy = lk_one_in(random, 4);
    s->options.transpose = lk_one_in(random, 3);
    s->options.conjugate = lk_one_in(random, 3);
    s->scaled = lk_one_in(random, 2);
    double *const scales[] = {&s->scales.alpha, &s->scales.beta, &s->scales.alpha_imaginary,
                              &s->scales.beta_imaginary};
    for (int i = 0; s->scaled && i < (lk_is_complex(c->type) ? 4 : 2); i++)
        *scales[i] = lk_random_between(random, -2, 4) / 2.0;
}
