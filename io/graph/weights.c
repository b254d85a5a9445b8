/* Reading an edge's weight from text, with nothing lost of an integer. */
#include "cells.h"
#include "file.h"

#include <math.h>

const char *lk_weight_read(lk_graph_file *file, const char *text, double *weight) {
    const bool negative = *text == '-';
    const char *first = text + (negative || *text == '+');
    uint64_t digits = 0;
    const char *end = lk_digits_read(first, &digits);
    if (end > first && *end != '.' && (*end | 0x21) != 'e') {
        const bool wrapped = end - first > LK_MOST_DIGITS &&
                             end - first - (ptrdiff_t)strspn(first, "0") > LK_MOST_DIGITS;
        *weight = (double)(int64_t)(negative ? -digits : digits);
        return wrapped || digits >> 63 || !lk_is_exact(digits) ? NULL : end;
    }
    end = lk_real_read(text, weight);
    if (!end || isnan(*weight))
        return NULL;
    if (!atomic_load_explicit(&file->fractional, memory_order_relaxed))
        file->fractional = true;
    return end;
}

const char *lk_weight_refuse(const char *text, int64_t length) {
    const lk_quote quote = lk_cell_quote(&(lk_cell){.start = text, .length = length});
    const char *digits = quote.text + (*text == '-' || *text == '+');
    if (!length)
        lk_error_set("the weight is blank; --unweighted ignores weights");
    else if (*digits && !digits[strspn(digits, "0123456789")])
        lk_error_set("the weight %s is too large to stay exact; write it with a point to have it "
                     "rounded, or give --unweighted",
                     quote.text);
    else
        lk_error_set("the weight \"%s\" is not a number%s; --unweighted ignores weights",
                     quote.text, strchr(quote.text, ',') ? " (decimals take a point)" : "");
    return NULL;
}
