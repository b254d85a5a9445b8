/* The patterns of stencils, a scale-free graph, a linear program and a circuit. */
#include "bench/suite_rows.h"

#include "bench/random.h"
#include <math.h>
#include <stdlib.h>

static void draw_stencil(int64_t side, int64_t row, bool corners, lk_column_list *list) {
    const int64_t x = row % side, y = row / side % side, z = row / side / side;
    for (int k = -(z > 0); k <= (z < side - 1); k++)
        for (int j = -(y > 0); j <= (y < side - 1); j++)
            for (int i = -(x > 0); i <= (x < side - 1); i++)
                if (corners || abs(i) + abs(j) + abs(k) <= 1)
                    lk_column_list_add(list, row + i + side * (j + side * k));
}

static void draw_27_points(const lk_pattern *pattern, int64_t row, lk_column_list *list) {
    draw_stencil(pattern->size, row, true, list);
}

static void draw_7_points(const lk_pattern *pattern, int64_t row, lk_column_list *list) {
    draw_stencil(pattern->size, row, false, list);
}

/* Shuffles the low bits of a number. Its three rounds are a palindrome, so it is its own inverse.
 */
static int64_t scramble(int64_t number, int bits) {
    const int half = bits / 2;
    const int64_t block = number >> bits, low = (1 << half) - 1, high = (1 << bits) - 1 - low;
    number ^= lk_random_at(bits, number & high, 2 * block) & low;
    number ^= lk_random_at(bits, number & low, 2 * block + 1) & high;
    return number ^ (lk_random_at(bits, number & high, 2 * block) & low);
}

/* Graph500's R-MAT: 16 edges a vertex fall into quadrants with chances 0.57, 0.19, 0.19 and 0.05.
 * A row's share of them is then a Poisson count, and its bits give the chances of a column's. */
static void draw_rmat(const lk_pattern *pattern, int64_t row, lk_column_list *list) {
    static const uint32_t chances[] = {(uint32_t)(0.19 / 0.76 * 65536),
                                       (uint32_t)(0.05 / 0.24 * 65536)};
    const int bits = (int)pattern->size;
    const int64_t vertex = scramble(row, bits);
    double expected = 16.0 * (double)pattern->rows;
    for (int bit = 0; bit < bits; bit++)
        expected *= vertex >> bit & 1 ? 0.24 : 0.76;
    for (int64_t edge = 0;; edge++) {
        expected += log((lk_random_at(100, edge, row) + 0.5) * 0x1p-32);
        if (expected < 0)
            return;
        int64_t column = 0;
        uint32_t drawn = 0;
        for (int bit = 0; bit < bits; bit++) {
            drawn = bit % 2 ? drawn >> 16 : lk_random_at(101 + bit, edge, row);
            column |= (int64_t)((drawn & 0xffff) < chances[vertex >> bit & 1]) << bit;
        }
        lk_column_list_add(list, scramble(column, bits));
    }
}

/* A block is a period of a plan. The linking rows and columns come after all blocks. */
enum {
    BLOCK_ROWS = 5003,
    BLOCK_COLUMNS = 11057,
    FAMILY_ROWS = 211, /* constraints that one statement of a model makes */
    LINKS = 3          /* linking rows, and linking columns, for each block */
};

static void draw_program(const lk_pattern *pattern, int64_t row, lk_column_list *list) {
    const int blocks = (int)pattern->size;
    const int64_t block = row / BLOCK_ROWS, own = block * BLOCK_COLUMNS;
    lk_random random = {lk_random_at(200, row, 0), 0};
    if (block >= blocks) { /* a resource that all periods share */
        for (int count = blocks * lk_random_between(&random, 1, 4); count > 0; count--)
            lk_column_list_add(list, lk_random_between(&random, 0, blocks * BLOCK_COLUMNS - 1));
        return;
    }
    /* A family's rows have like lengths. They sum over a regular range, or over a set from data. */
    lk_random family = {lk_random_at(201, row % BLOCK_ROWS / FAMILY_ROWS, block), 0};
    const int typical = 1 + lk_random_size(&family, 6), stride = lk_random_size(&family, 7);
    const int first = lk_random_between(&family, 0, BLOCK_COLUMNS - 1);
    const int style = lk_random_between(&family, 0, 5);
    const int64_t step = row % BLOCK_ROWS * (stride == 1 ? typical : 1);
    const int count =
        style < 2 ? typical : lk_random_between(&random, 1 + typical / 2, typical * 3 / 2);
    for (int64_t i = 0; i < count; i++)
        lk_column_list_add(list,
                           own + (style < 2 ? (first + step + i * stride) % BLOCK_COLUMNS
                                            : lk_random_between(&random, 0, BLOCK_COLUMNS - 1)));
    if (style == 2 && block > 0) /* stock from the period before */
        lk_column_list_add(list, own - 1 - row % BLOCK_ROWS);
    if (style == 3) /* a capacity that is chosen once */
        lk_column_list_add(list, (int64_t)blocks * BLOCK_COLUMNS +
                                     lk_random_between(&random, 0, blocks * LINKS - 1));
}

enum {
    RAILS =
        12, /* supplies and clocks: the first reaches an eighth of the nodes, the next half that */
    MACRO = 2048 /* nodes that share a local net, such as a word line */
};

static int64_t rail_node(const lk_pattern *pattern, int rail) {
    return pattern->rows / RAILS * rail + 1;
}

/* RAILS or more for a node that is on none. */
static int rail_of(int64_t node) {
    const uint32_t bits = lk_random_at(300, node, 0);
    return bits >> 30 ? RAILS : __builtin_ctz(bits | 1 << RAILS);
}

static bool on_local_net(int64_t node) {
    return lk_random_at(301, node, 0) % MACRO < 8U << lk_random_at(302, node / MACRO, 0) % 6;
}

/* The pattern is symmetric, as nodal analysis leaves it. */
static void draw_circuit(const lk_pattern *pattern, int64_t row, lk_column_list *list) {
    /* Wires stay in a cell, a block or a unit of 2^bits nodes, or cross the chip. */
    const struct {
        int bits;
        uint32_t percent;
    } wires[] = {{3, 90}, {4, 85}, {5, 70}, {7, 60}, {11, 40}, {16, 25}, {(int)pattern->size, 25}};
    lk_column_list_add(list, row);
    for (size_t i = 0; i < sizeof wires / sizeof *wires; i++) {
        const int64_t other = scramble(row, wires[i].bits);
        if (other < pattern->rows &&
            lk_random_at(303, row + other, row ^ other) % 100 < wires[i].percent)
            lk_column_list_add(list, other);
    }
    if (on_local_net(row))
        lk_column_list_add(list, row / MACRO * MACRO);
    for (int64_t node = row; row % MACRO == 0 && node < row + MACRO && node < pattern->rows; node++)
        if (on_local_net(node))
            lk_column_list_add(list, node);
    if (rail_of(row) < RAILS)
        lk_column_list_add(list, rail_node(pattern, rail_of(row)));
    for (int rail = 0; rail < RAILS; rail++)
        for (int64_t node = 0; row == rail_node(pattern, rail) && node < pattern->rows; node++)
            if (rail_of(node) == rail)
                lk_column_list_add(list, node);
}

static int64_t at_least(int64_t least, double size) {
    return llround(fmax((double)least, size));
}

lk_status lk_pattern_prepare(lk_suite_kind kind, double scale, lk_pattern *pattern) {
    int64_t size;
    switch (kind) {
    case LK_SUITE_27_POINT:
    case LK_SUITE_LAPLACIAN:
        size = at_least(2, (kind == LK_SUITE_LAPLACIAN ? 320 : 160) * cbrt(scale));
        *pattern = (lk_pattern){size * size * size, size * size * size, size, NULL,
                                kind == LK_SUITE_LAPLACIAN ? draw_7_points : draw_27_points};
        return LK_OK;
    case LK_SUITE_ELEMENTS:
        return lk_pattern_mesh(at_least(2, 80 * cbrt(scale)), pattern);
    case LK_SUITE_RMAT:
    case LK_SUITE_PATTERN:
        size = at_least(4, 22 + log2(scale));
        *pattern = (lk_pattern){1 << size, 1 << size, size, NULL, draw_rmat};
        return LK_OK;
    case LK_SUITE_PROGRAM:
        size = at_least(1, 1000 * scale);
        *pattern = (lk_pattern){size * (BLOCK_ROWS + LINKS), size * (BLOCK_COLUMNS + LINKS), size,
                                NULL, draw_program};
        return LK_OK;
    case LK_SUITE_CIRCUIT:
        size = at_least(100, 1e7 * scale);
        *pattern = (lk_pattern){size, size, (int64_t)ceil(log2((double)size)), NULL, draw_circuit};
        return LK_OK;
    default:
        return LK_FAIL(LK_ERROR_ARGUMENT, "the suite has no matrix %d", (int)kind);
    }
}
