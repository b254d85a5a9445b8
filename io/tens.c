/* Working out the powers of ten, which have the bits of those of five, in long arithmetic. */
#include "tens.h"

#include <pthread.h>

enum {
    LIMBS = 32, /* of 32 bits, lowest first: 5^326 takes 757, and a quotient needs 128 more */
    SPARE = 4   /* below the units, so that even 1 has 128 bits */
};

lk_wide lk_tens[LK_MOST_TEN - LK_LEAST_TEN + 1];

static lk_wide leading_bits(const uint32_t *limbs) {
    int top = LIMBS - 1;
    while (!limbs[top])
        top--;
    lk_wide bits = 0;
    for (int i = 0; i < SPARE; i++)
        bits = bits << 32 | limbs[top - i];
    const int shift = __builtin_clz(limbs[top]);
    return bits << shift | (uint64_t)limbs[top - SPARE] >> (32 - shift);
}

static void fill(void) {
    uint32_t product[LIMBS] = {[SPARE] = 1}, quotient[LIMBS] = {[LIMBS - 1] = 1};
    for (int power = 0; power <= LK_MOST_TEN; power++) {
        lk_tens[power - LK_LEAST_TEN] = leading_bits(product);
        uint64_t carry = 0;
        for (int i = 0; i < LIMBS; i++, carry >>= 32) {
            carry += 5 * (uint64_t)product[i];
            product[i] = (uint32_t)carry;
        }
    }
    for (int power = -1; power >= LK_LEAST_TEN; power--) {
        uint64_t rest = 0;
        for (int i = LIMBS - 1; i >= 0; i--, rest %= 5) {
            rest = rest << 32 | quotient[i];
            quotient[i] = (uint32_t)(rest / 5);
        }
        lk_tens[power - LK_LEAST_TEN] = leading_bits(quotient);
    }
}

void lk_tens_prepare(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    (void)pthread_once(&once, fill);
}
