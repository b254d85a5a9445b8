/* A number's first 19 digits are multiplied by the leading bits of its power of ten. That settles
 * the rounding unless the product lies just under a tie, and those few go to strtod(). */
#include "number.h"

#include "core/base.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    SPARE_BITS = 11, /* of 64, below a double's 53 */
    TIE = 1 << (SPARE_BITS - 1),
    /* How far below the truth those 64 bits may be, if all digits were used and if some were not.
     */
    ERROR = 4,
    ERROR_CUT = 32,
    DECIDING_DIGITS = 800 /* no tie between doubles has as many */
};

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static inline bool round_quickly(uint64_t digits, int64_t power, unsigned error, double *size) {
    *size = 0;
    if (!digits || power < LK_LEAST_TEN || power > LK_MOST_TEN)
        return !digits;
    const int zeros = __builtin_clzll(digits);
    uint64_t bits = (lk_wide)(digits << zeros) * (lk_tens[power - LK_LEAST_TEN] >> 64) >> 64;
    const int low = !(bits >> 63);
    bits <<= low;
    const int exponent = lk_ten_exponent((int)power) + 64 - zeros - low;
    const unsigned rest = bits & (2 * TIE - 1);
    if (TIE - rest < error || exponent < -1022 || exponent > 1022)
        return false;
    /* The leading bit, and any carry out of the fraction, add to the exponent. */
    bits = ((uint64_t)(exponent + 1022) << 52) + (bits >> SPARE_BITS) + (rest > TIE);
    memcpy(size, &bits, sizeof bits);
    return true;
}

/* The digits from `text` to `end`, with any point left out, times a power of ten. Without a point,
 * the locale means nothing to strtod(). */
static __attribute__((noinline)) double round_slowly(const char *text, const char *end,
                                                     int64_t power) {
    char copy[DECIDING_DIGITS + 32];
    int64_t count = 0;
    uint64_t first = 0;
    while (text < end && (*text == '0' || *text == '.'))
        text++;
    for (; text < end; text++) {
        if (*text == '.')
            continue;
        if (count < LK_MOST_DIGITS)
            first = 10 * first + (uint64_t)(*text - '0');
        if (count <= DECIDING_DIGITS || *text != '0') /* the last stands for all after it */
            copy[lk_min(count, DECIDING_DIGITS)] = *text;
        count++;
    }
    double size;
    if (round_quickly(first, power + lk_max(count - LK_MOST_DIGITS, 0), ERROR_CUT, &size))
        return size;
    const int64_t kept = lk_min(count, DECIDING_DIGITS + 1);
    (void)snprintf(copy + kept, sizeof copy - (size_t)kept, "e%" PRId64, power + count - kept);
    return strtod(copy, NULL);
}

static const char *read_exponent(const char *text, bool has_point, int64_t *power) {
    const bool lettered = (*text | 0x21) == 'e'; /* or d, or their capitals */
    if (!lettered && (!has_point || (*text != '+' && *text != '-')))
        return text;
    const char *sign = text + lettered, *first = sign + (*sign == '+' || *sign == '-'), *end;
    int64_t size = 0;
    for (end = first; is_digit(*end); end++)
        size = lk_min(10 * size + (*end - '0'), (int64_t)1 << 40); /* beyond any line's digits */
    /* What goes on as a number is the imaginary part of a complex one. */
    if (end == first || (!lettered && (end - first != 3 || (*end && strchr(".eEdDijIJ", *end)))))
        return text;
    *power += *sign == '-' ? -size : size;
    return end;
}

/* strncasecmp() would follow the locale. */
static const char *read_word(const char *text, const char *word) {
    for (; *word; word++)
        if ((*text++ | 0x20) != *word)
            return NULL;
    return text;
}

static const char *read_special(const char *text, bool negative, double *value) {
    const char *end = read_word(text, "inf"), *longer = read_word(text, "infinity");
    *value = !end ? NAN : negative ? -INFINITY : INFINITY;
    return longer ? longer : end ? end : read_word(text, "nan");
}

const char *lk_real_read(const char *text, double *value) {
    const bool negative = *text == '-';
    const char *first = text + (negative | (*text == '+')), *point = first + 1;
    uint64_t digits = 0;
    if (is_digit(*first) && *point == '.') /* as usual */
        digits = (uint64_t)(*first - '0');
    else
        point = lk_digits_read(first, &digits);
    const bool has_point = *point == '.';
    const char *last = has_point ? lk_digits_read(point + 1, &digits) : point;
    const int64_t count = last - first - has_point;
    if (!count)
        return read_special(first, negative, value);
    int64_t power = point + has_point - last;
    const char *end = read_exponent(last, has_point, &power);
    double size;
    if (count > LK_MOST_DIGITS || !round_quickly(digits, power, ERROR, &size)) {
        size = round_slowly(first, last, power);
        if (isinf(size))
            return NULL;
    }
    *value = copysign(size, -(double)negative + 0.5);
    return end;
}

const char *lk_whole_read(const char *text, double *value) {
    const bool negative = *text == '-';
    const char *first = text + (negative | (*text == '+'));
    uint64_t digits = 0;
    const char *end = lk_digits_read(first, &digits);
    if (end > first && end - first <= LK_MOST_DIGITS && *end <= ' ') {
        *value = (double)digits * (1 - 2 * negative) + 0.0; /* an integer has no -0 */
        return lk_is_exact(digits) ? end : NULL;
    }
    end = lk_real_read(text, value);
    return end && fabs(*value) < LK_MOST_EXACT && *value == (double)(int64_t)*value ? end : NULL;
}

static bool is_unit(char c) {
    return (c | 0x20) == 'i' || (c | 0x20) == 'j';
}

const char *lk_complex_read(const char *text, double value[2], bool *is_complex) {
    const bool bracketed = *text == '(';
    value[1] = 0;
    const char *end = lk_real_read(text + bracketed, &value[0]);
    /* Julia, MATLAB and Octave put a blank on each side of the sign. */
    const bool spaced = end && *end == ' ' && (end[1] == '+' || end[1] == '-') && end[2] == ' ';
    if (!end || !(spaced || is_unit(*end) || *end == '+' || *end == '-'))
        return bracketed ? NULL : end; /* a spreadsheet's (1.5) is negative */
    if (is_unit(*end)) {
        value[1] = value[0];
        value[0] = 0;
    } else {
        const bool negated = spaced && end[1] == '-';
        end = lk_real_read(end + 3 * (ptrdiff_t)spaced, &value[1]);
        value[1] = negated ? -value[1] : value[1];
    }
    if (!end || !is_unit(*end))
        return NULL;
    end += *end == 'i' && end[1] == 'm';
    if (bracketed && end[1] != ')')
        return NULL;
    *is_complex = true;
    return end + 1 + bracketed;
}
