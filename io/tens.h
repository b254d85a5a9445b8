/* Powers of ten to 128 bits, for reading and printing doubles. */
#ifndef LK_IO_TENS_H
#define LK_IO_TENS_H

#include <stdint.h>

enum {
    LK_LEAST_TEN = -326, /* with 19 digits, still a normal double */
    LK_MOST_TEN = 324    /* brings the least subnormal one above 1 */
};

__extension__ typedef unsigned __int128 lk_wide;

/* The leading 128 bits of each power, rounded down, once lk_tens_prepare() has been called. */
extern lk_wide lk_tens[LK_MOST_TEN - LK_LEAST_TEN + 1] __attribute__((visibility("hidden")));
void lk_tens_prepare(void);

/* The power of two that the first of those bits stands for. */
static inline int lk_ten_exponent(int power) {
    return power * 1741647 >> 19; /* by log2(10) */
}

#endif
