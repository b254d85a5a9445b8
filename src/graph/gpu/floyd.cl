/* Floyd-Warshall's three stages, on tiles of TILE nodes a side.
 *
 * Once the pivot's tile is closed, the other two stages are the same min-plus product. A work-item
 * keeps SIDE by SIDE words of its tile in registers, and the pivot's rows and columns pass through
 * local memory, DEPTH at a time. A step then reads 2 SIDE words for SIDE^2 sums, so arithmetic
 * bounds it. STEPS pivots are unrolled. With 16-bit lengths a word holds two columns. */

#ifdef GRAPH_I16
typedef uint word;
#define PACK 2
#else
typedef path_length word;
#define PACK 1
#endif

#ifdef GRAPH_F64
#define CHUNK 2
#else
#define CHUNK 4
#endif

/* The widest load. A work-item's chunks are interleaved with the others'. */
typedef struct __attribute__((aligned(16))) chunk {
    word at[CHUNK];
} chunk;

#define CHUNKS (SIDE / CHUNK)
#define ITEMS_ALONG (TILE / PACK / SIDE)
#define ITEMS_DOWN (TILE / SIDE)
#define ITEMS (ITEMS_ALONG * ITEMS_DOWN)
#define ROW_CHUNKS (TILE / PACK / CHUNK)

/* The least of `best`, a0 + b0 and a1 + b1. Floats are compared by their bits, as one instruction
 * can take the least of three integers. */
LK_INLINE word relax_twice(word best, word a0, word b0, word a1, word b1) {
#if defined(GRAPH_I16)
    return lk_halves_min(lk_halves_add(a1, b1), lk_halves_min(lk_halves_add(a0, b0), best));
#elif defined(GRAPH_I32)
    return min(a1 + b1, min(a0 + b0, best));
#elif defined(GRAPH_F32)
    return lk_float_from_bits(
        min(min(lk_float_bits(a0 + b0), lk_float_bits(a1 + b1)), lk_float_bits(best)));
#else
    return shorter(a1 + b1, shorter(a0 + b0, best));
#endif
}

/* The ways to DEPTH pivots from the tile's rows, turned so that each pivot's are adjacent. */
LK_INLINE void fetch_down(LK_GLOBAL const chunk *from, lk_long stride, LK_LOCAL word *down) {
    const int row = lk_item_x() % TILE;
    LK_UNROLL
    for (int turn = 0; turn < DEPTH / PACK / CHUNK * TILE / ITEMS; turn++) {
        const int part = lk_item_x() / TILE * (DEPTH / PACK / CHUNK * TILE / ITEMS) + turn;
        const chunk loaded = from[row * stride + part];
        LK_UNROLL
        for (int i = 0; i < CHUNK * PACK; i++) {
#ifdef GRAPH_I16
            const word length = lk_bytes_pick(loaded.at[i / 2], 0, i % 2 ? 0x3232 : 0x1010);
#else
            const word length = loaded.at[i];
#endif
            down[(part * CHUNK * PACK + i) * TILE + row] = length;
        }
    }
}

LK_INLINE void fetch_along(LK_GLOBAL const chunk *from, lk_long stride, LK_LOCAL chunk *along) {
    LK_UNROLL
    for (int turn = 0; turn < DEPTH * ROW_CHUNKS / ITEMS; turn++) {
        const int at = turn * ITEMS + lk_item_x();
        along[at] = from[at / ROW_CHUNKS * stride + at % ROW_CHUNKS];
    }
}

/* Two pivots' steps. `down` and `along` are at the work-item's first chunks. */
LK_INLINE void relax_block(chunk best[SIDE][CHUNKS], LK_LOCAL const chunk *down,
                           LK_LOCAL const chunk *along) {
    chunk b0[CHUNKS], b1[CHUNKS];
    LK_UNROLL
    for (int q = 0; q < CHUNKS; q++) {
        b0[q] = along[q * ITEMS_ALONG];
        b1[q] = along[q * ITEMS_ALONG + ROW_CHUNKS];
    }
    LK_UNROLL
    for (int p = 0; p < CHUNKS; p++) {
        const chunk a0 = down[p * ITEMS_DOWN], a1 = down[p * ITEMS_DOWN + TILE / CHUNK];
        LK_UNROLL
        for (int at = 0; at < CHUNK * SIDE; at++) {
            const int i = at / SIDE, q = at % SIDE / CHUNK, j = at % CHUNK;
            best[p * CHUNK + i][q].at[j] = relax_twice(best[p * CHUNK + i][q].at[j], a0.at[i],
                                                       b0[q].at[j], a1.at[i], b1[q].at[j]);
        }
    }
}

LK_KERNEL_SIZED(ITEMS, GROUPS)
floyd_tiles(LK_GLOBAL chunk *lengths, lk_long side, lk_long pivot, lk_long stage) {
    LK_SHARED chunk down[DEPTH * TILE / CHUNK], along[DEPTH * ROW_CHUNKS];
    lk_bound_registers(GROUPS);
    const tile_place at = place_of_group((int)pivot, (int)stage);
    const lk_long stride = side / (PACK * CHUNK);
    const int x = lk_item_x() % ITEMS_ALONG, y = lk_item_x() / ITEMS_ALONG;
    LK_GLOBAL chunk *own =
        lengths + (at.row * TILE + y * CHUNK) * stride + at.column * ROW_CHUNKS + x;
#define OWN(row, q) \
    own[((row) / CHUNK * ITEMS_DOWN * CHUNK + (row) % CHUNK) * stride + (q) * ITEMS_ALONG]
    chunk best[SIDE][CHUNKS];
    LK_UNROLL
    for (int i = 0; i < SIDE * CHUNKS; i++)
        best[i / CHUNKS][i % CHUNKS] = OWN(i / CHUNKS, i % CHUNKS);
    LK_ROLLED
    for (int first = 0; first < TILE; first += DEPTH) {
        const lk_long k = pivot * TILE + first;
        lk_barrier();
        fetch_down(lengths + at.row * TILE * stride + k / (PACK * CHUNK), stride,
                   (LK_LOCAL word *)down);
        fetch_along(lengths + k * stride + at.column * ROW_CHUNKS, stride, along);
        lk_barrier();
        LK_ROLLED
        for (int step = 0; step < DEPTH; step += STEPS) {
            LK_UNROLL
            for (int i = 0; i < STEPS; i += 2)
                relax_block(best, down + (step + i) * (TILE / CHUNK) + y,
                            along + (step + i) * ROW_CHUNKS + x);
        }
    }
    lk_global_barrier(); /* a panel's tile is also what the group has been reading */
    LK_UNROLL
    for (int i = 0; i < SIDE * CHUNKS; i++)
        OWN(i / CHUNKS, i % CHUNKS) = best[i / CHUNKS][i % CHUNKS];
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
