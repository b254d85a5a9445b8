/* A number is scaled to a whole one of the wanted digits, which are then found eight at a time. */
#include "decimal.h"

#include "core/base.h"

#include <endian.h>
#include <math.h>

enum {
    FIGURES = 16,   /* copied whole, since a copy of a fixed size is one instruction */
    MOST_EXACT = 22 /* the last power of ten that a double holds */
};

static const double tens[MOST_EXACT + 1] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                            1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                            1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

static double shift_point(double value, int places) {
    for (; places > MOST_EXACT; places -= MOST_EXACT)
        value *= tens[MOST_EXACT];
    for (; places < -MOST_EXACT; places += MOST_EXACT)
        value /= tens[MOST_EXACT];
    return places < 0 ? value / tens[-places] : value * tens[places];
}

/* The digits of a number below 10^8, a byte each and the first lowest. Each step divides all the
 * lanes at once, by a multiplication that is exact in their range. */
static uint64_t spread(uint64_t number) {
    const uint64_t fours = number / 10000 | number % 10000 << 32;
    const uint64_t hundreds = fours * 10486 >> 20 & 0x0000007F0000007F;
    const uint64_t twos = hundreds | (fours - 100 * hundreds) << 16;
    const uint64_t upper = twos * 103 >> 10 & 0x000F000F000F000F;
    return upper | (twos - 10 * upper) << 8;
}

/* Writes the 16 figures of a number, then zeros. Returns how many matter. */
static int spell(uint64_t whole, char figures[2 * FIGURES]) {
    const uint64_t high = spread(whole / 100000000), low = spread(whole % 100000000);
    const uint64_t zeros = 0x3030303030303030;
    memcpy(figures, (uint64_t[]){htole64(high | zeros), htole64(low | zeros), zeros, zeros},
           (size_t)2 * FIGURES);
    return low ? FIGURES - __builtin_clzll(low) / 8 : FIGURES / 2 - __builtin_clzll(high) / 8;
}

static int find_figures(double value, int digits, char figures[2 * FIGURES], int *exponent) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    *exponent = ((int)(bits >> 52) - 1023) * 78913 >> 18; /* by log10(2); it may be 1 too low */
    *exponent += shift_point(value, digits - 1 - *exponent) >= tens[digits] - 0.5;
    return spell((uint64_t)llrint(shift_point(value, digits - 1 - *exponent)) *
                     (uint64_t)(int64_t)tens[FIGURES - digits],
                 figures);
}

/* With an exponent if that is below -4, or `digits` and more. */
static inline char *lay_out(char *text, const char *figures, int count, int exponent, int digits) {
    const bool plain = exponent >= -4 && exponent < digits;
    const int before = plain ? exponent + 1 : 1; /* figures before the point */
    if (before <= 0) {
        memcpy(text, (char[]){'0', '.', '0', '0', '0'}, 5);
        memcpy(text + 2 - before, figures, FIGURES + 1);
        text += 2 - before + count;
    } else {
        memcpy(text, figures, FIGURES);
        text[before] = '.';
        memcpy(text + before + 1, figures + before, FIGURES);
        text += count > before ? count + 1 : before;
    }
    if (!plain) {
        const int size = exponent < 0 ? -exponent : exponent;
        text = mempcpy(text, exponent < 0 ? "e-" : "e+", 2);
        for (int place = size < 100 ? 10 : 100; place; place /= 10)
            *text++ = (char)('0' + size / place % 10);
    }
    return text;
}

static char *put_sign(char *text, double *value) {
    *text = '-';
    text += signbit(*value) && !isnan(*value);
    *value = fabs(*value);
    return text;
}

static char *put_special(char *text, double value) {
    return stpcpy(text, isnan(value) ? "nan" : isinf(value) ? "inf" : "0");
}

char *lk_decimal_put(char *text, double value, int digits, char end) {
    text = put_sign(text, &value);
    if (!isnormal(value))
        return mempcpy(put_special(text, value), &end, 1);
    char figures[2 * FIGURES];
    int exponent;
    const int count = find_figures(value, digits, figures, &exponent);
    return mempcpy(lay_out(text, figures, count, exponent, digits), &end, 1);
}

char *lk_decimal_put_whole(char *text, uint64_t whole) {
    const uint64_t zeros = 0x3030303030303030, high = whole / 100000000;
    const uint64_t first = spread(high ? high : whole);
    const int skipped = first ? __builtin_ctzll(first) / 8 : 7;
    text = (char *)mempcpy(text, &(uint64_t){htole64((first | zeros) >> 8 * skipped)}, 8) - skipped;
    return high ? mempcpy(text, &(uint64_t){htole64(spread(whole % 100000000) | zeros)}, 8) : text;
}

char *lk_decimal_put_exact(char *text, double value, bool single) {
    text = put_sign(text, &value);
    if (!isfinite(value) || value == 0)
        return put_special(text, value);
    if (value < (single ? 0x1p24 : 0x1p53) && value == (double)(int64_t)value)
        return lk_decimal_put_whole(text, (uint64_t)(int64_t)value);
    int power;
    uint64_t whole = lk_decimal_shorten(value, single, &power);
    for (; whole < (uint64_t)tens[FIGURES]; whole *= 10) /* to 17 figures */
        power--;
    char figures[2 * FIGURES];
    const int count = spell(whole / 10, figures);
    figures[FIGURES] = (char)('0' + whole % 10);
    return lay_out(text, figures, whole % 10 ? FIGURES + 1 : count, power + FIGURES, FIGURES);
}
