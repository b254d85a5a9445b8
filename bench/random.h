/* Seeded pseudo-random numbers that are the same on every machine. */
#ifndef LK_BENCH_RANDOM_H
#define LK_BENCH_RANDOM_H

#include <stdint.h>

/* Bits that depend only on a seed and a position, so that an image can be drawn in any order. */
static inline uint32_t lk_random_at(uint32_t seed, int64_t x, int64_t y) {
    uint64_t bits = ((uint64_t)seed << 32) + (uint64_t)x + (uint64_t)y * 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 32)) * 0xd6e8feb86659fd93U;
    bits = (bits ^ (bits >> 32)) * 0xd6e8feb86659fd93U;
    return (uint32_t)(bits >> 32);
}

typedef struct lk_random {
    uint32_t seed;
    int64_t drawn;
} lk_random;

/* The sequence's next number, from `low` to `high`, both included. */
static inline int lk_random_between(lk_random *random, int low, int high) {
    return low + (int)(lk_random_at(random->seed, ++random->drawn, 0) % (uint32_t)(high - low + 1));
}

static inline bool lk_one_in(lk_random *random, int count) {
    return lk_random_between(random, 1, count) == 1;
}

/* From 1 to 2^bits, with small sizes as likely as large ones. */
static inline int lk_random_size(lk_random *random, int bits) {
    return lk_random_between(random, 1, 1 << lk_random_between(random, 2, bits));
}

#endif
