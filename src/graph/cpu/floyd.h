/* Floyd-Warshall's tiles on a CPU.
 *
 * A strip of the pivot's rows is packed into the first-level cache. Four rows of a tile, as wide as
 * the strip, stay in registers while all its rows go by, so the loop is bound by its adds and
 * minimums. */
#ifndef LK_GRAPH_CPU_FLOYD_H
#define LK_GRAPH_CPU_FLOYD_H

enum {
    STRIP_VECTORS = sizeof(lanes) == 64 ? 4 : 2, /* half the registers hold the tile's rows */
    STRIP_LENGTHS = STRIP_VECTORS * LANES
};

LK_INLINE path_length *element(const lk_lengths *m, int64_t row, int64_t column) {
    return (path_length *)m->data + row * m->stride + column;
}

LK_INLINE int tile_side(const lk_lengths *m, int64_t first) {
    return (int)min(m->nodes - first, FLOYD_HOST_TILE);
}

static void relax_pivot(const lk_lengths *matrix, int64_t first) {
    const lk_lengths m = *matrix;
    const int side = tile_side(&m, first);
    for (int k = 0; k < side; k++) {
        const lanes *pivot = (const lanes *)element(&m, first + k, first);
        for (int row = 0; row < side; row++) {
            lanes *own = (lanes *)element(&m, first + row, first);
            const path_length to_k = *element(&m, first + row, first + k);
            for (int at = 0; at * LANES < side; at += STRIP_VECTORS)
                for (int i = at; i < at + STRIP_VECTORS; i++)
                    own[i] = lanes_min(own[i], pivot[i] + to_k);
        }
    }
}

LK_INLINE void relax_rows(path_length *own, const path_length *to_pivots, int64_t stride,
                          const lanes *strip, int depth) {
    lanes best[FLOYD_HOST_ROWS][STRIP_VECTORS];
    for (int row = 0; row < FLOYD_HOST_ROWS; row++) {
        for (int i = 0; i < STRIP_VECTORS; i++) {
            best[row][i] = ((const lanes *)(own + row * stride))[i];
            /* The next tile along, which this thread is likely to take. */
            __builtin_prefetch(own + row * stride + FLOYD_HOST_TILE + i * LANES, 1, 2);
        }
    }
#pragma GCC unroll 4
    for (int k = 0; k < depth; k++)
        for (int row = 0; row < FLOYD_HOST_ROWS; row++)
            for (int i = 0; i < STRIP_VECTORS; i++)
                best[row][i] = lanes_min(best[row][i], strip[k * STRIP_VECTORS + i] +
                                                           to_pivots[row * stride + k]);
    for (int row = 0; row < FLOYD_HOST_ROWS; row++)
        for (int i = 0; i < STRIP_VECTORS; i++)
            ((lanes *)(own + row * stride))[i] = best[row][i];
}

static void relax_tile(const lk_lengths *matrix, int64_t top, int64_t left, int64_t first) {
    const lk_lengths m = *matrix;
    const int depth = tile_side(&m, first);
    lanes strip[FLOYD_HOST_TILE * STRIP_VECTORS];
    for (int64_t column = left; column < left + tile_side(&m, left); column += STRIP_LENGTHS) {
        for (int k = 0; k < depth; k++)
            memcpy(strip + k * STRIP_VECTORS, element(&m, first + k, column),
                   STRIP_VECTORS * sizeof *strip);
        for (int64_t row = top; row < top + tile_side(&m, top); row += FLOYD_HOST_ROWS)
            relax_rows(element(&m, row, column), element(&m, row, first), m.stride, strip, depth);
    }
}

#endif
