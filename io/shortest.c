/* The fewest digits that give back a float or a double, by Giulietti's Schubfach method: scale the
 * interval that rounds to it so that it holds a whole number, and at most one multiple of ten. */
#include "decimal.h"

#include "core/base.h"
#include "tens.h"

#include <float.h>

/* The whole part of a product, made odd if it has a fraction, so that comparisons stay exact. */
static uint64_t scale(lk_wide ten, uint64_t number) {
    const lk_wide product = (ten >> 64) * number + ((lk_wide)(uint64_t)ten * number >> 64);
    return (uint64_t)(product >> 64) | ((uint64_t)product > 1);
}

uint64_t lk_decimal_shorten(double value, bool single, int *power) {
    const int places = (single ? FLT_MANT_DIG : DBL_MANT_DIG) - 1;
    uint64_t bits;
    uint32_t narrow;
    memcpy(&bits, &value, sizeof bits);
    memcpy(&narrow, &(float){single ? (float)value : 0}, sizeof narrow);
    bits = single ? narrow : bits;
    const int biased = (int)(bits >> places);
    const int twos = (int)lk_max(biased, 1) + (single ? FLT_MIN_EXP : DBL_MIN_EXP) - 2 - places;
    const uint64_t one = (uint64_t)1 << places, whole = (bits & (one - 1)) + (biased ? one : 0);
    const bool lopsided = whole == one && biased > 1; /* the neighbour below is twice as near */

    *power = (twos * 1262611 - (lopsided ? 524031 : 0)) >> 22; /* by log10(2), less log10(4/3) */
    const lk_wide ten = lk_tens[-*power - LK_LEAST_TEN] + 1;
    const int shift = twos + lk_ten_exponent(-*power) + 1;
    /* These are in quarters. A tie rounds to an even number, so an odd one lacks the ends. */
    const uint64_t low = scale(ten, (4 * whole - 2 + lopsided) << shift) + whole % 2;
    const uint64_t middle = scale(ten, 4 * whole << shift);
    const uint64_t high = scale(ten, (4 * whole + 2) << shift) - whole % 2;

    const uint64_t units = middle / 4, rounder = units / 10 * 10;
    if (units >= 10 && (low <= 4 * rounder) != (4 * rounder + 40 <= high))
        return low <= 4 * rounder ? rounder : rounder + 10;
    if ((low <= 4 * units) != (4 * units + 4 <= high))
        return units + (low > 4 * units);
    return units + (middle % 4 + units % 2 > 2);
}
