/* The cases of the closure and of shortest paths. Those named "core" need few programs of a GPU. */
#include "bench/graph_family.h"

#define CASE(name, type, nodes, kind, ...)                                               \
    {                                                                                    \
        name, LK_##type, nodes, .options.graph = {LK_KIND_##kind, .degree = __VA_ARGS__} \
    }
#define BLOCKED .blocked = true
#define DENSE .dense = true
#define CSC .layout = LK_SPARSE_CSC
#define COO .layout = LK_SPARSE_COO
#define WIDE .wide = true
#define UNDIRECTED .undirected = true
#define REVERSED .reversed = true
#define UNWEIGHTED .unweighted = true
#define PATHS .predecessors = true
#define PACKED .packed = true
#define PAIRS .pairs = true
#define COUNTS .no_matrix = true
#define LISTED(count) .sources = (count), .listed = true
#define DIAGONAL(when) .diagonal = LK_DIAGONAL_##when
#define WEIGHTS(which) .weights = LK_WEIGHTS_##which
#define IN(arithmetic) .type = LK_PATHS_##arithmetic
#define TO(type) .distances = LK_##type

/* Warshall's tiles have 256 nodes, and the condensation's strips 512. */
#define BOTH(name, ...) \
    CASE(name "-blocked", __VA_ARGS__, BLOCKED), CASE(name "-condense", __VA_ARGS__)

const lk_case lk_closure_checks[] = {
    BOTH("core-empty", U8, 0, RANDOM, 0, PAIRS),
    BOTH("core-one", U8, 1, RING, 1, DENSE, PATHS),
    BOTH("core-dag", U8, 257, DAG, 3, DENSE, PATHS),
    BOTH("core-clusters", U8, 515, CLUSTERS, 2, PACKED, PAIRS, LISTED(70), PATHS),
    BOTH("empty-dense", F64, 0, RANDOM, 0, DENSE),
    BOTH("one-alone", F64, 1, CHAIN, 1, DIAGONAL(ALWAYS), PAIRS),
    BOTH("no-edges", F32, 70, RANDOM, 0, COO, PATHS, PAIRS),
    BOTH("size-31", U8, 31, RANDOM, 1, DENSE, PACKED, PATHS),
    BOTH("size-65", U8, 65, RANDOM, 2, PACKED, PAIRS, DIAGONAL(NEVER)),
    BOTH("size-255", U8, 255, RANDOM, 2, DENSE, PATHS, DIAGONAL(ALWAYS)),
    BOTH("size-256", U8, 256, DAG, 4, DENSE, PACKED, PATHS),
    BOTH("size-511", U8, 511, DAG, 2, WEIGHTS(NONE), PAIRS),
    BOTH("size-512", U8, 512, DAG, 3, DENSE, PATHS, DIAGONAL(ALWAYS)),
    BOTH("size-513", U8, 513, DAG, 40, CSC, PACKED, DIAGONAL(NEVER)),
    BOTH("size-1025", U8, 1025, DAG, 3, COO, COUNTS),
    CASE("strips-5", U8, 2300, DAG, 4, PACKED, PAIRS),
    CASE("strips-clusters", U8, 3001, CLUSTERS, 1, COUNTS, PAIRS),
    CASE("strips-many", U8, 20011, DAG, 2, LISTED(9), PATHS),
    BOTH("chain", U8, 600, CHAIN, 1, PATHS),
    BOTH("chain-undirected", U8, 258, CHAIN, 1, DENSE, UNDIRECTED, PATHS),
    BOTH("ring", U8, 520, RING, 2, PATHS, DIAGONAL(NEVER)),
    BOTH("grid", U8, 400, GRID, 4, PATHS, REVERSED),
    BOTH("traps", U8, 522, TRAPS, 2, PATHS, PAIRS),
    BOTH("complete", U8, 260, COMPLETE, 0, DENSE, WEIGHTS(ZERO), PATHS),
    BOTH("stored-zeros", F64, 140, RANDOM, 2, WEIGHTS(ZERO), COO, WIDE, PAIRS),
    BOTH("undirected", F32, 300, RANDOM, 1, CSC, WIDE, UNDIRECTED, PATHS),
    BOTH("reversed", U8, 290, CLUSTERS, 2, DENSE, REVERSED, PATHS, PAIRS),
    BOTH("range", U8, 530, CLUSTERS, 3, .sources = 259, PATHS, PAIRS),
    BOTH("one-source", U8, 270, RANDOM, 2, DENSE, .sources = 1, PACKED, PATHS),
    BOTH("listed", U8, 100, RANDOM, 2, LISTED(200), PATHS, DIAGONAL(ALWAYS)),
    BOTH("input-u16", U16, 77, RANDOM, 2, DENSE, .heaviest = 1024),
    BOTH("input-s16", S16, 78, RANDOM, 2, DENSE, WEIGHTS(NEGATIVE)),
    BOTH("input-s32", S32, 79, RANDOM, 2, DENSE, WEIGHTS(NEGATIVE), UNDIRECTED),
    BOTH("input-s64", S64, 80, RANDOM, 2, DENSE, .heaviest = 4e9, REVERSED),
    BOTH("input-f32", F32, 81, RANDOM, 3, DENSE, WEIGHTS(ZERO), PATHS),
    BOTH("input-f64", F64, 82, RANDOM, 2, DENSE, WEIGHTS(TINY), PATHS),
    {0},
};

const lk_case lk_closure_benchmarks[] = {
    CASE("dag-paths", U8, 1024, DAG, 256, DENSE, BLOCKED, PATHS),
    CASE("dag-bits", U8, 4000, DAG, 16, DENSE, BLOCKED, PACKED),
    CASE("counts", U8, 50000, DAG, 3, COUNTS),
    {0},
};

/* Floyd-Warshall's tiles have 32 to 128 nodes, and a search takes 8 to 64 sources at a time. */
#undef BOTH
#define BOTH(name, ...) \
    CASE(name "-blocked", __VA_ARGS__, BLOCKED), CASE(name "-search", __VA_ARGS__)

#define SIZES(name, type, ...)                                                \
    BOTH(name "-33", type, 33, RANDOM, 3, PATHS, __VA_ARGS__),                \
        BOTH(name "-127", type, 127, GRID, 4, __VA_ARGS__),                   \
        BOTH(name "-128", type, 128, COMPLETE, 0, DENSE, PATHS, __VA_ARGS__), \
        BOTH(name "-257", type, 257, CLUSTERS, 3, DENSE, PATHS, __VA_ARGS__)

/* A chain whose ends are exactly this far apart. */
#define LONGEST(name, type, length, ...) \
    BOTH("longest-" name, type, 131, CHAIN, 1, WEIGHTS(TOTAL), .heaviest = (length), __VA_ARGS__)

const lk_case lk_paths_checks[] = {
    BOTH("core-empty", S32, 0, RANDOM, 0, TO(S32)),
    BOTH("core-one", S32, 1, RING, 1, DENSE, PATHS, TO(S32)),
    BOTH("core-traps", S32, 262, TRAPS, 3, WEIGHTS(ZERO), PATHS, TO(S32)),
    BOTH("core-negative", S32, 129, RANDOM, 4, WEIGHTS(NEGATIVE), DENSE, PATHS, IN(I32), TO(S32)),
    BOTH("core-tiny", F32, 134, TRAPS, 3, WEIGHTS(TINY), PATHS, TO(F32)),
    BOTH("empty-dense", F64, 0, RANDOM, 0, DENSE),
    BOTH("no-edges", F64, 70, RANDOM, 0, COO, PATHS),
    SIZES("i16", U8, IN(I16), TO(S32)),
    SIZES("i32", S32, IN(I32), .heaviest = 1e6),
    SIZES("f32", F32, WEIGHTS(REAL), TO(F32)),
    SIZES("f64", F64, WEIGHTS(REAL)),
    BOTH("traps-alone", F64, 260, TRAPS, 2, WEIGHTS(ZERO), DENSE, PATHS),
    BOTH("traps-4-tiles", S32, 516, TRAPS, 3, WEIGHTS(ZERO), .heaviest = 2, PATHS, IN(I32)),
    BOTH("traps-f32", F32, 259, TRAPS, 3, WEIGHTS(ZERO), DENSE, PATHS, IN(F32)),
    BOTH("traps-f64", F64, 258, TRAPS, 4, WEIGHTS(ZERO), COO, PATHS, IN(F64)),
    BOTH("zeros-complete", F32, 140, COMPLETE, 0, WEIGHTS(ZERO), DENSE, PATHS),
    BOTH("zeros-grid", U8, 196, GRID, 2, WEIGHTS(ZERO), .heaviest = 2, UNDIRECTED, PATHS),
    BOTH("tiny-f32", F32, 261, TRAPS, 3, WEIGHTS(TINY), DENSE, PATHS, TO(F32)),
    BOTH("tiny-f64", F64, 263, TRAPS, 3, WEIGHTS(TINY), PATHS),
    BOTH("tiny-narrowed", F64, 170, GRID, 4, WEIGHTS(TINY), PATHS, IN(F32)),
    BOTH("tiny-widened", F32, 150, RANDOM, 5, WEIGHTS(TINY), DENSE, UNDIRECTED, PATHS, IN(F64)),
    BOTH("negative-dag", S16, 200, DAG, 5, WEIGHTS(NEGATIVE), CSC, PATHS, TO(S32)),
    BOTH("negative-traps", F64, 260, TRAPS, 3, WEIGHTS(NEGATIVE), DENSE, REVERSED, PATHS),
    BOTH("negative-large", S64, 140, RANDOM, 3, WEIGHTS(NEGATIVE), .heaviest = 4e9, PATHS),
    BOTH("signed-f32", F32, 131, RANDOM, 4, WEIGHTS(SIGNED), DENSE, PATHS, TO(F32)),
    BOTH("signed-f64", F64, 190, CLUSTERS, 3, WEIGHTS(SIGNED), PATHS),
    LONGEST("16383", S32, 16383, PATHS, TO(S32)),
    LONGEST("32766", S16, 32766, DENSE, PATHS, TO(S32)),
    LONGEST("32767", S32, 32767, PATHS, TO(F32)),
    LONGEST("32768", U16, 32768, DENSE, UNDIRECTED, TO(S32)),
    LONGEST("65536", F32, 65536, COO, PATHS),
    LONGEST("2^24+1", F32, 16777217, DENSE, PATHS),
    LONGEST("2^31-2", S32, 2147483646, DENSE, PATHS, TO(S32)),
    LONGEST("2^31-1", S32, 2147483647, PATHS),
    LONGEST("2^31", S64, 2147483648, DENSE, UNDIRECTED, PATHS),
    LONGEST("2^32", F64, 4294967296, REVERSED),
    BOTH("heavy-shortcuts", U16, 150, COMPLETE, 0, DENSE, .heaviest = 65535, PATHS),
    BOTH("heavy-sparse", S32, 160, RANDOM, 2, .heaviest = 9000, PATHS),
    BOTH("heavy-32-bits", S32, 135, RANDOM, 3, DENSE, .heaviest = 2e9, PATHS),
    BOTH("ring", U8, 300, RING, 3, COO, WIDE, PATHS),
    BOTH("no-values", F64, 180, RANDOM, 3, WEIGHTS(NONE), CSC, WIDE, PATHS, TO(F32)),
    BOTH("unweighted", F64, 181, RANDOM, 3, WEIGHTS(SIGNED), UNWEIGHTED, UNDIRECTED, PATHS),
    BOTH("unweighted-dense", U8, 130, COMPLETE, 0, WEIGHTS(ZERO), DENSE, UNWEIGHTED, PATHS),
    BOTH("sources-1", S32, 140, GRID, 4, .sources = 1, PATHS),
    BOTH("sources-7", F32, 141, RANDOM, 3, WEIGHTS(REAL), LISTED(7), PATHS),
    BOTH("sources-9", F64, 142, RANDOM, 3, WEIGHTS(SIGNED), .sources = 9, REVERSED, PATHS),
    BOTH("sources-63", S64, 143, DAG, 4, DENSE, .sources = 63, REVERSED, PATHS),
    BOTH("sources-65", U16, 144, GRID, 3, LISTED(65), PATHS, TO(S32)),
    BOTH("sources-repeated", S16, 40, RANDOM, 3, DENSE, LISTED(130), PATHS),
    CASE("large-grid", S32, 10007, GRID, 4, .heaviest = 900, LISTED(17), PATHS),
    CASE("large-random", F32, 5003, RANDOM, 4, WEIGHTS(REAL), .sources = 33, PATHS),
    {0},
};

const lk_case lk_paths_benchmarks[] = {
    CASE("dense-i16", S32, 1500, COMPLETE, 0, DENSE, BLOCKED, IN(I16), TO(S32)),
    CASE("dense-i32", S32, 1500, COMPLETE, 0, DENSE, BLOCKED, IN(I32), TO(S32)),
    CASE("dense-f32", F32, 1500, COMPLETE, 0, DENSE, BLOCKED, WEIGHTS(REAL), TO(F32)),
    CASE("dense-paths", S32, 1500, COMPLETE, 0, DENSE, BLOCKED, IN(I32), TO(S32), PATHS),
    CASE("roads", S32, 2500, GRID, 4, .heaviest = 1000, TO(S32)),
    {0},
};
