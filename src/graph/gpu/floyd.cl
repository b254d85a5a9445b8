/* Floyd-Warshall's three stages, on tiles of TILE nodes a side.
 *
 * Once the pivot's tile is closed, the other two stages are the same min-plus product. A work-item
 * keeps SIDE by SIDE words of its tile in registers, and the pivot's rows and columns pass through
 * local memory, DEPTH at a time. A step then reads 2 SIDE words for SIDE^2 sums, so arithmetic
 * bounds it. With 16-bit lengths a word holds two columns. */

#ifdef GRAPH_I16
typedef uint word;
#define PACK 2
#else
typedef path_length word;
#define PACK 1
#endif

#ifdef GRAPH_F64
#define QUAD 2
#else
#define QUAD 4
#endif

/* The widest load. A work-item's quads are interleaved with the others'. */
typedef struct __attribute__((aligned(16))) quad {
    word at[QUAD];
} quad;

#define QUADS (SIDE / QUAD)
#define ITEMS_ALONG (TILE / PACK / SIDE)
#define ITEMS_DOWN (TILE / SIDE)
#define ITEMS (ITEMS_ALONG * ITEMS_DOWN)
#define ROW_QUADS (TILE / PACK / QUAD)

/* The least of `best`, a0 + b0 and a1 + b1. Floats are compared by their bits, as one instruction
 * can take the least of three integers. */
LK_INLINE word relax_twice(word best, word a0, word b0, word a1, word b1, uint one, bool other) {
#if defined(GRAPH_I16)
    if (other)
        return lk_halves_min(lk_halves_min(a0 * one + b0, a1 * one + b1), best);
    return lk_halves_min(lk_halves_add(a1, b1), lk_halves_min(lk_halves_add(a0, b0), best));
#elif defined(GRAPH_I32)
    if (other)
        return min(min(a0 * one + b0, a1 * one + b1), best);
    return min(a1 + b1, min(a0 + b0, best));
#elif defined(GRAPH_F32)
    if (!other)
        return fmin(a1 + b1, fmin(a0 + b0, best));
    return lk_float_from_bits(
        min(min(lk_float_bits(a0 + b0), lk_float_bits(a1 + b1)), lk_float_bits(best)));
#else
    return shorter(a1 + b1, shorter(a0 + b0, best));
#endif
}

/* The ways to DEPTH pivots from the tile's rows, turned so that each pivot's are adjacent. */
LK_INLINE void fetch_down(LK_GLOBAL const quad *from, lk_long stride, LK_LOCAL word *down) {
    const int row = lk_item_x() % TILE;
    LK_UNROLL
    for (int turn = 0; turn < DEPTH / PACK / QUAD * TILE / ITEMS; turn++) {
        const int part = lk_item_x() / TILE * (DEPTH / PACK / QUAD * TILE / ITEMS) + turn;
        const quad loaded = from[row * stride + part];
        LK_UNROLL
        for (int i = 0; i < QUAD * PACK; i++) {
#ifdef GRAPH_I16
            const word length = lk_bytes_pick(loaded.at[i / 2], 0, i % 2 ? 0x3232 : 0x1010);
#else
            const word length = loaded.at[i];
#endif
            down[(part * QUAD * PACK + i) * TILE + row] = length;
        }
    }
}

LK_INLINE void fetch_along(LK_GLOBAL const quad *from, lk_long stride, LK_LOCAL quad *along) {
    LK_UNROLL
    for (int turn = 0; turn < DEPTH * ROW_QUADS / ITEMS; turn++) {
        const int at = turn * ITEMS + lk_item_x();
        along[at] = from[at / ROW_QUADS * stride + at % ROW_QUADS];
    }
}

/* Two pivots' steps. `down` and `along` are at the work-item's first quads. */
LK_INLINE void relax_block(quad best[SIDE][QUADS], LK_LOCAL const quad *down,
                           LK_LOCAL const quad *along, uint one) {
    quad b0[QUADS], b1[QUADS];
    LK_UNROLL
    for (int q = 0; q < QUADS; q++) {
        b0[q] = along[q * ITEMS_ALONG];
        b1[q] = along[q * ITEMS_ALONG + ROW_QUADS];
    }
    LK_UNROLL
    for (int p = 0; p < QUADS; p++) {
        const quad a0 = down[p * ITEMS_DOWN], a1 = down[p * ITEMS_DOWN + TILE / QUAD];
        LK_UNROLL
        for (int at = 0; at < QUAD * SIDE; at++) {
            const int i = at / SIDE, q = at % SIDE / QUAD, j = at % QUAD;
            best[p * QUAD + i][q].at[j] =
                relax_twice(best[p * QUAD + i][q].at[j], a0.at[i], b0[q].at[j], a1.at[i],
                            b1[q].at[j], one, MIX >> (at % 8) & 1);
        }
    }
}

LK_KERNEL_SIZED(ITEMS, GROUPS)
floyd_tiles(LK_GLOBAL quad *lengths, lk_long side, lk_long pivot, lk_long stage) {
    LK_SHARED quad down[DEPTH * TILE / QUAD], along[DEPTH * ROW_QUADS];
    lk_bound_registers(GROUPS);
    const tile_place at = place_of_group((int)pivot, (int)stage);
    const lk_long stride = side / (PACK * QUAD);
    const int x = lk_item_x() % ITEMS_ALONG, y = lk_item_x() / ITEMS_ALONG;
    const uint one = (uint)(stage >> 8) + 1;
    LK_GLOBAL quad *own = lengths + (at.row * TILE + y * QUAD) * stride + at.column * ROW_QUADS + x;
#define OWN(row, q) \
    own[((row) / QUAD * ITEMS_DOWN * QUAD + (row) % QUAD) * stride + (q) * ITEMS_ALONG]
    quad best[SIDE][QUADS];
    LK_UNROLL
    for (int i = 0; i < SIDE * QUADS; i++)
        best[i / QUADS][i % QUADS] = OWN(i / QUADS, i % QUADS);
    LK_ROLLED
    for (int first = 0; first < TILE; first += DEPTH) {
        const lk_long k = pivot * TILE + first;
        lk_barrier();
        fetch_down(lengths + at.row * TILE * stride + k / (PACK * QUAD), stride,
                   (LK_LOCAL word *)down);
        fetch_along(lengths + k * stride + at.column * ROW_QUADS, stride, along);
        lk_barrier();
        LK_ROLLED
        for (int step = 0; step < DEPTH; step += STEPS) {
            LK_UNROLL
            for (int i = 0; i < STEPS; i += 2)
                relax_block(best, down + (step + i) * (TILE / QUAD) + y,
                            along + (step + i) * ROW_QUADS + x, one);
        }
    }
    lk_global_barrier(); /* a panel's tile is also what the group has been reading */
    LK_UNROLL
    for (int i = 0; i < SIDE * QUADS; i++)
        OWN(i / QUADS, i % QUADS) = best[i / QUADS][i % QUADS];
}

/* A work-item has every ITEMS_DOWN-th row and column. For each pivot in turn, those that hold its
 * row and its column show them to the others. */
LK_KERNEL_SIZED(ITEMS_DOWN *ITEMS_DOWN, 1)
floyd_pivot(LK_GLOBAL path_length *lengths, lk_long side, lk_long pivot) {
    LK_SHARED word down[2][TILE], along[2][TILE]; /* in turn, so one barrier a step is enough */
    const int x = lk_item_x() % ITEMS_DOWN, y = lk_item_x() / ITEMS_DOWN;
    LK_GLOBAL path_length *own = lengths + (pivot * TILE + y) * side + pivot * TILE + x;
    word best[SIDE * SIDE];
    LK_UNROLL
    for (int i = 0; i < SIDE * SIDE; i++)
        best[i] = own[(i / SIDE * side + i % SIDE) * ITEMS_DOWN];
    LK_UNROLL
    for (int held = 0; held < SIDE; held++) {
        LK_ROLLED
        for (int holder = 0; holder < ITEMS_DOWN; holder++) {
            LK_UNROLL
            for (int i = 0; i < SIDE; i++) {
                if (x == holder)
                    down[holder & 1][y * SIDE + i] = best[i * SIDE + held];
                if (y == holder)
                    along[holder & 1][i * ITEMS_DOWN + x] = best[held * SIDE + i];
            }
            lk_barrier();
            LK_UNROLL
            for (int i = 0; i < SIDE * SIDE; i++)
                best[i] = min(best[i], down[holder & 1][y * SIDE + i / SIDE] +
                                           along[holder & 1][i % SIDE * ITEMS_DOWN + x]);
        }
    }
    LK_UNROLL
    for (int i = 0; i < SIDE * SIDE; i++)
        own[(i / SIDE * side + i % SIDE) * ITEMS_DOWN] = (path_length)best[i];
}
