/* The first 256 distinct values that are offered, told apart by their bits. */
#ifndef LK_SPMV_SLICES_DICTIONARY_H
#define LK_SPMV_SLICES_DICTIONARY_H

#include "spmv/slices/slices.h"

enum {
    SPMV_WORDS = 256,
    SPMV_LARGEST = 16,    /* bytes in a value */
    SPMV_BUCKET_BITS = 11 /* few enough words for each bucket that most looks end at the first */
};

typedef struct lk_spmv_dictionary {
    int count;
    ushort buckets[1 << SPMV_BUCKET_BITS]; /* a code plus 1, or 0 */
    uchar words[SPMV_WORDS * SPMV_LARGEST];
} lk_spmv_dictionary;

/* A value's code, or -1 if it is new and there is no room. */
LK_INLINE int lk_spmv_dictionary_code(lk_spmv_dictionary *d, const uchar *value, int size) {
    uint64_t bits[2] = {0};
    memcpy(bits, value, (size_t)size);
    const uint64_t mixed = bits[0] ^ bits[1] * 0xC2B2AE3D27D4EB4FU;
    uint bucket = (uint)((mixed ^ mixed >> 32) * 0x9E3779B97F4A7C15U >> (64 - SPMV_BUCKET_BITS));
    for (; d->buckets[bucket]; bucket = (bucket + 1) % LK_COUNT(d->buckets))
        if (memcmp(d->words + (d->buckets[bucket] - 1) * size, value, (size_t)size) == 0)
            return d->buckets[bucket] - 1;
    if (d->count == SPMV_WORDS)
        return -1;
    memcpy(d->words + d->count * size, value, (size_t)size);
    d->buckets[bucket] = (ushort)++d->count;
    return d->count - 1;
}

#endif
