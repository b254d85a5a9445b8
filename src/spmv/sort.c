/* Sorting each row of a pattern: short rows by insertion, and long ones digit by digit. */
#include "spmv/pattern.h"

#include "cpu/pool.h"

#include <stdlib.h>

enum {
    SHORT_ROW = 24,      /* where clearing and adding up the counters starts to pay */
    MOST_DIGIT_BITS = 11 /* counters and the lines being filled stay in the nearest caches */
};

typedef struct entries {
    int32_t *indices;
    lk_indices origins;
} entries;

static inline void move(entries to, int64_t place, entries from, int64_t at) {
    to.indices[place] = from.indices[at];
    lk_index_set(to.origins, place, lk_index(from.origins, at));
}

static void sort_by_insertion(entries row, int64_t length) {
    for (int64_t at = 1; at < length; at++) {
        const int32_t index = row.indices[at];
        const int64_t origin = lk_index(row.origins, at);
        int64_t place = at;
        for (; place > 0 && row.indices[place - 1] > index; place--)
            move(row, place, row, place - 1);
        row.indices[place] = index;
        lk_index_set(row.origins, place, origin);
    }
}

static int count_bits(uint64_t value) {
    return 64 - __builtin_clzll(value | 1);
}

static void sort_by_digit(entries to, entries from, int64_t length, int shift, int bits) {
    int64_t places[1 << MOST_DIGIT_BITS];
    const int mask = (1 << bits) - 1;
    memset(places, 0, sizeof *places << bits);
    for (int64_t at = 0; at < length; at++)
        places[from.indices[at] >> shift & mask]++;
    for (int64_t digit = 0, total = 0; digit <= mask; digit++) {
        total += places[digit];
        places[digit] = total - places[digit];
    }
    for (int64_t at = 0; at < length; at++)
        move(to, places[from.indices[at] >> shift & mask]++, from, at);
}

static void sort_by_digits(entries row, entries spare, int64_t length) {
    uint32_t differing = 0;
    int64_t falls = 0;
    for (int64_t at = 1; at < length; at++) {
        differing |= (uint32_t)(row.indices[at] ^ row.indices[0]);
        falls += row.indices[at] < row.indices[at - 1];
    }
    if (!falls)
        return;
    const int bits = count_bits(differing);
    const int passes = (int)lk_divide_up(bits, lk_min(count_bits(length) + 1, MOST_DIGIT_BITS));
    const int digit = (int)lk_divide_up(bits, passes);
    for (int pass = 0; pass < passes; pass++)
        sort_by_digit(pass % 2 ? row : spare, pass % 2 ? spare : row, length, pass * digit, digit);
    for (int64_t at = 0; passes % 2 && at < length; at++)
        move(row, at, spare, at);
}

static lk_status sort_piece(void *context, int64_t piece, int) {
    const lk_spmv_pattern *p = context;
    const int64_t first = lk_spmv_piece_start(lk_spmv_pattern_starts(p), p->rows, piece);
    const int64_t end = lk_spmv_piece_start(lk_spmv_pattern_starts(p), p->rows, piece + 1);
    const bool wide = p->origins.wide;
    const int64_t size = wide ? 8 : 4;
    int64_t longest = 0;
    for (int64_t row = first; row < end; row++)
        longest = lk_max(longest, p->starts[row + 1] - p->starts[row]);
    char *room = lk_allocate(longest * (size + 4));
    if (!room)
        return LK_ERROR_MEMORY;
    const entries spare = {(int32_t *)(room + longest * size), {room, wide}};
    for (int64_t row = first; row < end; row++) {
        const int64_t at = p->starts[row], length = p->starts[row + 1] - at;
        const entries mine = {p->indices + at, {(char *)p->origins.data + at * size, wide}};
        if (length <= SHORT_ROW)
            sort_by_insertion(mine, length);
        else
            sort_by_digits(mine, spare, length);
    }
    free(room);
    return LK_OK;
}

lk_status lk_spmv_pattern_sort(lk_spmv_pattern *p, int threads) {
    return lk_parallel_try(threads, lk_spmv_count_pieces(lk_spmv_pattern_starts(p), p->rows),
                           sort_piece, p);
}
