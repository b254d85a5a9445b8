/* Rows of bits on a CPU.
 *
 * In Warshall's third stage, a row takes in the pivot rows that it has bits for. Those are already
 * closed, so one that is taken in brings all that it reaches within the tile, and these are struck
 * off. A dense row is then done after a few, and the stage is bound by memory. */
#include "graph/bits.h"
#include "graph/cpu/kernels.h"

typedef uint32_t tile_row __attribute__((vector_size(WARSHALL_TILE / 8)));
typedef uint8_t sixteen __attribute__((vector_size(16), aligned(1)));
typedef uint64_t two_words __attribute__((vector_size(16)));

static void pack(const uint8_t *bytes, int64_t count, uint32_t *bits) {
    const uint64_t gather = 0x0102040810204080; /* moves each byte's lowest bit to the top byte */
    int64_t at = 0;
    for (; at + 16 <= count; at += 16) {
        const two_words ones = (two_words)((*(const sixteen *)(bytes + at) != 0) & 1);
        bits[at / 32] |= (uint32_t)(ones[0] * gather >> 56 | ones[1] * gather >> 56 << 8)
                         << at % 32;
    }
    for (; at < count; at++)
        bits[at / 32] |= (uint32_t)(bytes[at] != 0) << at % 32;
}

static bool pack_weights(const double *weights, int64_t count, uint32_t *bits) {
    uint8_t bytes[WARSHALL_TILE];
    int64_t not_numbers = 0;
    for (int64_t first = 0; first < count; first += WARSHALL_TILE) {
        const int64_t size = min(count - first, WARSHALL_TILE);
        for (int64_t at = 0; at < size; at++) {
            bytes[at] = weights[first + at] < INFINITY;
            not_numbers += isnan(weights[first + at]) != 0;
        }
        pack(bytes, size, bits + first / 32);
    }
    return !not_numbers;
}

static int64_t count_bits(const uint32_t *bits, int64_t words) {
    int64_t count = 0;
    for (int64_t word = 0; word < words; word += 2)
        count += lk_count_bits(bits[word] | (uint64_t)bits[word + 1] << 32);
    return count;
}

static void close_pivot(uint32_t *reach, int words, int64_t first, int side) {
    tile_row rows[WARSHALL_TILE];
    uint32_t *corner = reach + first * words + first / 32;
    for (int64_t row = 0; row < side; row++)
        memcpy(&rows[row], corner + row * words, sizeof *rows);
    for (int k = 0; k < side; k++) {
        const tile_row pivot = rows[k];
        for (int row = 0; row < side; row++)
            rows[row] |= pivot & (0 - (rows[row][k / 32] >> k % 32 & 1));
    }
    for (int64_t row = 0; row < side; row++)
        memcpy(corner + row * words, &rows[row], sizeof *rows);
}

static inline void take_in(uint32_t *restrict row, const uint32_t *restrict other, int from,
                           int to) {
    for (int word = from; word < to; word++)
        row[word] |= other[word];
}

/* Pivot rows that come before `row` are finished, and so are all of them for a row outside. */
static void close_words(uint32_t *reach, int words, int64_t first, int64_t row, int from, int to) {
    tile_row left, covered;
    memcpy(&left, reach + row * words + first / 32, sizeof left);
    for (int word = 0; word < WARSHALL_WORDS; word++) {
        while (left[word]) {
            const int64_t k = first + 32 * word + lowest_bit(left[word]);
            left[word] &= left[word] - 1;
            if (k != row)
                take_in(reach + row * words, reach + k * words, from, to);
            memcpy(&covered, reach + k * words + first / 32, sizeof covered);
            if (k < row || row < first)
                left &= ~covered;
        }
    }
}

/* Gives a node's edges the missing nodes that they lead to. `live` lists the tiles of the row that
 * still miss any; returns how many are left. */
static inline int find_from(const uint32_t *edges, uint32_t node, uint32_t *missing, int32_t *live,
                            int lives, agenda *found, int32_t *before) {
    for (int at = 0; at < lives; at++) {
        const int first = live[at];
        uint64_t hits[WARSHALL_WORDS / 2], left[WARSHALL_WORDS / 2], any = 0, rest = 0;
        memcpy(hits, edges + first, sizeof hits);
        memcpy(left, missing + first, sizeof left);
        for (int i = 0; i < LK_COUNT(hits); i++)
            any |= hits[i] &= left[i];
        if (!any)
            continue;
        for (int i = 0; i < LK_COUNT(hits); i++) {
            rest |= left[i] ^= hits[i];
            for (; hits[i]; hits[i] &= hits[i] - 1) {
                const int next = 32 * first + 64 * i + __builtin_ctzll(hits[i]);
                before[next] = (int32_t)node;
                agenda_add(found, next);
            }
        }
        memcpy(missing + first, left, sizeof left);
        if (!rest)
            live[at--] = live[--lives];
    }
    return lives;
}

/* As trace_bits(), but along the rows of `edges`, as a cache would have it. */
static void trace(const uint32_t *edges, const uint32_t *reach, int words, int nodes, int source,
                  uint32_t *scratch, int32_t *before) {
    uint32_t *missing = memcpy(scratch, reach + (int64_t)source * words, 4 * (size_t)words);
    int32_t *live = (int32_t *)missing + words;
    uint32_t *levels = memset(live + words, 0, 8 * (size_t)agenda_words(nodes));
    agenda from = agenda_in(levels, nodes), to = agenda_in(levels + agenda_words(nodes), nodes);
    int lives = 0;
    memset(before, -1, (size_t)nodes * sizeof *before);
    missing[source / 32] &= ~(1U << source % 32);
    for (int word = 0; word < words; word += WARSHALL_WORDS)
        if (count_bits(missing + word, WARSHALL_WORDS))
            live[lives++] = word;
    for (int node = source; lives; node = agenda_take(&from)) {
        if (node >= 0) {
            lives = find_from(edges + (int64_t)node * words, (uint32_t)node, missing, live, lives,
                              &to, before);
        } else {
            const agenda done = from;
            from = to;
            to = done;
        }
    }
}

static void count_strip(spread *given, const int32_t *seeds, int count, uint32_t *counts) {
    spread own = *given; /* in registers */
    spread_count(&own, seeds, count, counts);
}

const lk_bit_kernels LK_ISA_SYMBOL(lk_graph_bits) = {
    pack, pack_weights, count_bits, close_pivot, close_words, trace, count_strip};
