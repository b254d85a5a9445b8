/* Reading numbers by the million, in any locale, from an lk_text's lines.
 *
 * Each function returns the end of the number that `text` starts with, or null if it starts with
 * none. The caller sees to it that the token ends there too. Call lk_tens_prepare() first. */
#ifndef LK_IO_NUMBER_H
#define LK_IO_NUMBER_H

#include "tens.h"

#include <endian.h>
#include <string.h>

enum {
    LK_MOST_DIGITS = 19 /* that always fit 64 bits */
};

#define LK_MOST_EXACT 0x1p53 /* doubles hold every whole number up to here */

/* Appends a run of digits, which may be empty, to `number`, which may wrap. They are taken eight at
 * a time: each step joins neighbouring lanes, by one multiplication. */
static inline const char *lk_digits_read(const char *text, uint64_t *number) {
    static const uint32_t scales[] = {1,      10,      100,      1000,     10000,
                                      100000, 1000000, 10000000, 100000000};
    for (;;) {
        uint64_t lanes;
        memcpy(&lanes, text, sizeof lanes);
        lanes = le64toh(lanes) ^ 0x3030303030303030;
        const uint64_t others = (lanes | (lanes + 0x7676767676767676)) & 0x8080808080808080;
        if (others & 0x80)
            return text;
        const int count = others ? __builtin_ctzll(others) / 8 : 8;
        lanes <<= 64 - 8 * count;
        lanes = lanes * (10 << 8 | 1) >> 8 & 0x00FF00FF00FF00FF;
        lanes = lanes * (100 << 16 | 1) >> 16 & 0x0000FFFF0000FFFF;
        *number = *number * scales[count] + (lanes * (10000ULL << 32 | 1) >> 32);
        if (others)
            return text + count;
        text += 8;
    }
}

/* The nearest double to a decimal number, or inf, infinity or nan in any letter case. An exponent
 * follows E or D, or has a sign and three digits as Fortran's do. One that overflows is none. */
const char *lk_real_read(const char *text, double *value);

/* A whole number that a double holds exactly. Below 2^53 it may be written as a real one. */
const char *lk_whole_read(const char *text, double *value);

/* A real number, or one such as 2j, 1.5-2i, 1.5 - 2im or (1.5+2j), which sets `*is_complex`. */
const char *lk_complex_read(const char *text, double value[2], bool *is_complex);

/* Whether a double holds this number exactly. */
static inline bool lk_is_exact(uint64_t number) {
    return number >> 53 == 0 || number >> __builtin_ctzll(number) >> 53 == 0;
}

#endif
