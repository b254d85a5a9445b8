/* One strip of the closure of an acyclic graph whose links all lead to higher numbers.
 *
 * A strip has a bit for each of 512 seeds. Taken in rising order, a component has its whole strip
 * when its turn comes, and ORs it into those that it links to. Only components that a seed reaches
 * are visited, and only those that are waiting hold a strip, so time follows the result's size and
 * memory stays in the cache. */
#ifndef LK_GRAPH_DEFINITION_SPREAD_H
#define LK_GRAPH_DEFINITION_SPREAD_H

enum {
    STRIP_SEEDS = 512, /* a cache line */
    STRIP_WORDS = STRIP_SEEDS / 64
};

typedef struct __attribute__((aligned(16))) strip {
    lk_ulong word[STRIP_WORDS];
} strip;

typedef struct spread {
    LK_GLOBAL const lk_long *starts;
    LK_GLOBAL const int *links;
    agenda waiting;
    LK_GLOBAL int *slots;  /* where in the pool each waiting component's strip is */
    LK_GLOBAL strip *pool; /* room for all. A free slot's first word names the next */
    int used, first_free;
} spread;

LK_INLINE lk_long spread_bytes(lk_long components) {
    return (components * (lk_long)(sizeof(strip) + 4) + agenda_words(components) * 4 + 63) / 64 *
           64;
}

/* Lays one out in that many bytes, of which the agenda's must be zeroes. */
LK_INLINE spread spread_in(LK_GLOBAL uchar *memory, LK_GLOBAL const lk_long *starts,
                           LK_GLOBAL const int *links, lk_long components) {
    LK_GLOBAL int *slots = (LK_GLOBAL int *)((LK_GLOBAL strip *)memory + components);
    const spread made = {starts,
                         links,
                         agenda_in((LK_GLOBAL uint *)slots + components, components),
                         slots,
                         (LK_GLOBAL strip *)memory,
                         0,
                         -1};
    return made;
}

LK_INLINE void spread_offer(spread *s, int component, const strip *more) {
    if (agenda_has(&s->waiting, component)) {
        LK_GLOBAL strip *own = s->pool + s->slots[component];
        LK_UNROLL
        for (int i = 0; i < STRIP_WORDS; i++)
            own->word[i] |= more->word[i];
        return;
    }
    int slot = s->first_free;
    if (slot < 0)
        slot = s->used++;
    else
        s->first_free = (int)s->pool[slot].word[0];
    agenda_add(&s->waiting, component);
    s->slots[component] = slot;
    s->pool[slot] = *more;
}

/* `seeds` are components, which may repeat. */
LK_INLINE void spread_start(spread *s, LK_GLOBAL const int *seeds, int count) {
    const strip none = {{0}};
    s->used = 0;
    s->first_free = -1;
    for (int seed = 0; seed < count; seed++) {
        if (!agenda_has(&s->waiting, seeds[seed]))
            spread_offer(s, seeds[seed], &none);
        s->pool[s->slots[seeds[seed]]].word[seed >> 6] |= (lk_ulong)1 << (seed & 63);
    }
}

/* The next component that the seeds reach, and which of them do; -1 after the last. */
LK_INLINE int spread_next(spread *s, strip *seeds) {
    const int component = agenda_take(&s->waiting);
    if (component < 0)
        return -1;
    const int slot = s->slots[component];
    *seeds = s->pool[slot];
    s->pool[slot].word[0] = (lk_ulong)s->first_free;
    s->first_free = slot;
    for (lk_long at = s->starts[component], end = s->starts[component + 1]; at < end; at++)
        spread_offer(s, s->links[at], seeds);
    return component;
}

/* Adds to each component's count how many of the seeds reach it. */
LK_INLINE void spread_count(spread *s, LK_GLOBAL const int *seeds, int count,
                            LK_GLOBAL GRAPH_SHARED uint *counts) {
    strip found;
    spread_start(s, seeds, count);
    for (int component; (component = spread_next(s, &found)) >= 0;) {
        uint sum = 0;
        LK_UNROLL
        for (int i = 0; i < STRIP_WORDS; i++)
            sum += (uint)lk_count_bits(found.word[i]);
        team_add(counts + component, sum);
    }
}

#endif
