/* A set of numbers that gives them back in rising order. A second level of bits tells which words
 * have any, so a nearly empty one costs little. It starts as zeroes, and ends so. */
#ifndef LK_GRAPH_DEFINITION_AGENDA_H
#define LK_GRAPH_DEFINITION_AGENDA_H

typedef struct agenda {
    LK_GLOBAL uint *bits, *busy;
    int part, last_part; /* of `busy`: nothing lies outside these */
} agenda;

LK_INLINE lk_long agenda_words(lk_long size) {
    return (size / 1024 + 1) * 33;
}

LK_INLINE agenda agenda_in(LK_GLOBAL uint *words, lk_long size) {
    const agenda made = {words, words + (size / 1024 + 1) * 32, (int)(size / 1024 + 1), -1};
    return made;
}

LK_INLINE bool agenda_has(const agenda *a, int number) {
    return has_bit(a->bits, number);
}

LK_INLINE void agenda_add(agenda *a, int number) {
    a->bits[number >> 5] |= 1U << (number & 31);
    a->busy[number >> 10] |= 1U << (number >> 5 & 31);
    a->part = min(a->part, number >> 10);
    a->last_part = max(a->last_part, number >> 10);
}

/* Takes out the lowest; -1 if there is none. */
LK_INLINE int agenda_take(agenda *a) {
    while (a->part <= a->last_part && !a->busy[a->part])
        a->part++;
    if (a->part > a->last_part)
        return -1;
    const uint busy = a->busy[a->part];
    const int word = 32 * a->part + lowest_bit(busy);
    const uint bits = a->bits[word], rest = bits & (bits - 1);
    a->bits[word] = rest;
    a->busy[a->part] = rest ? busy : busy & (busy - 1);
    return 32 * word + lowest_bit(bits);
}

#endif
