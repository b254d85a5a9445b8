/* Sorting names that are integers of any length: by the bytes of their nearest doubles, and then
 * ties by their digits. */
#include "names.h"

#include "../image.h"

#include <math.h>
#include <stdlib.h>

typedef struct integer {
    double value; /* rounded, so that only ties need the digits */
    int32_t node, key;
} integer;

bool lk_nodes_are_integers(const lk_nodes *names) {
    for (int64_t node = 0; node < names->nodes; node++) {
        const char *text =
            names->keys[node] < 0 ? lk_nodes_name(names, names->keys[node])->text : "0";
        text += *text == '-' || *text == '+';
        if (!*text || text[strspn(text, "0123456789")])
            return false;
    }
    return true;
}

static unsigned byte_of(const integer *number, int shift) {
    uint64_t bits;
    memcpy(&bits, &number->value, sizeof bits);
    return (bits >> 63 ? ~bits : bits | 1ULL << 63) >> shift & 255;
}

/* Returns whichever of the two arrays ends up with them. */
static integer *sort_values(integer *from, integer *to, int64_t count) {
    for (int shift = 0; shift < 64; shift += 8) {
        int64_t starts[257] = {0};
        for (int64_t i = 0; i < count; i++)
            starts[byte_of(&from[i], shift) + 1]++;
        if (starts[byte_of(from, shift) + 1] == count)
            continue;
        for (int byte = 0; byte < 256; byte++)
            starts[byte + 1] += starts[byte];
        for (int64_t i = 0; i < count; i++)
            to[starts[byte_of(&from[i], shift)]++] = from[i];
        integer *spent = from;
        from = to;
        to = spent;
    }
    return from;
}

static int compare_ties(const void *first, const void *second, void *names) {
    const integer *a = first, *b = second;
    int order = 0;
    if (fabs(a->value) >= LK_MOST_EXACT) {
        const char *x = lk_nodes_name(names, a->key)->text, *y = lk_nodes_name(names, b->key)->text;
        x += strspn(x, "+-0");
        y += strspn(y, "+-0");
        order = strlen(x) == strlen(y) ? strcmp(x, y) : strlen(x) < strlen(y) ? -1 : 1;
    }
    return !order ? a->node - b->node : a->value < 0 ? -order : order;
}

lk_status lk_nodes_sort(lk_nodes *names, int32_t *places) {
    const int64_t count = names->nodes;
    integer *numbers = lk_buffer_allocate(2 * count * (int64_t)sizeof *numbers);
    if (!numbers)
        return LK_ERROR_MEMORY;
    for (int32_t node = 0; node < count; node++) {
        const int32_t key = names->keys[node];
        const char *text = key < 0 ? lk_nodes_name(names, key)->text : NULL;
        numbers[node] = (integer){key, node, key};
        if (text && !lk_real_read(text, &numbers[node].value))
            numbers[node].value = *text == '-' ? -INFINITY : INFINITY;
    }
    integer *sorted = sort_values(numbers, numbers + count, count);
    for (int64_t start = 0, end = 1; start < count; start = end++) {
        while (end < count && sorted[end].value == sorted[start].value)
            end++;
        if (end - start > 1)
            qsort_r(sorted + start, (size_t)(end - start), sizeof *sorted, compare_ties, names);
    }
    for (int32_t node = 0; node < count; node++) {
        places[sorted[node].node] = node;
        names->keys[node] = sorted[node].key;
    }
    free(numbers);
    return LK_OK;
}
