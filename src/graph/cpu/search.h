/* Dijkstra's search from several sources at once, with a lane for each.
 *
 * A node waits in the heap under the lowest of its lengths that have changed. That one is final
 * when its turn comes, so there are never more turns than in separate searches. The other lanes go
 * along, and from sources that lie close together most of those are final too. */
#ifndef LK_GRAPH_CPU_SEARCH_H
#define LK_GRAPH_CPU_SEARCH_H

enum {
    SEARCH_VECTORS = LANES == 1 ? 1 : 128 / sizeof(lanes), /* two cache lines a node */
    SEARCH_LANES = SEARCH_VECTORS * LANES,
    HEAP_WAYS = 4
};

typedef struct entry {
    path_length key;
    int32_t slot;
} entry;

typedef struct heap {
    entry *entries;
    int32_t *places;
    int64_t size;
} heap;

LK_INLINE void heap_put(heap *h, int64_t place, entry e) {
    h->entries[place] = e;
    h->places[e.slot] = (int32_t)place;
}

/* Adds a slot, or lowers its key if this one is lower. */
LK_INLINE void heap_offer(heap *h, entry e) {
    int64_t place = h->places[e.slot];
    if (place < 0)
        place = h->size++;
    else if (h->entries[place].key <= e.key)
        return;
    for (; place && e.key < h->entries[(place - 1) / HEAP_WAYS].key;
         place = (place - 1) / HEAP_WAYS)
        heap_put(h, place, h->entries[(place - 1) / HEAP_WAYS]);
    heap_put(h, place, e);
}

LK_INLINE int32_t heap_take(heap *h) {
    const int32_t slot = h->entries[0].slot;
    const entry last = h->entries[--h->size];
    int64_t place = 0;
    for (int64_t first; (first = HEAP_WAYS * place + 1) < h->size;) {
        int64_t best = first;
        path_length key = h->entries[first].key;
        for (int way = 1; way < HEAP_WAYS; way++) {
            /* Past the end lies `last`, which does no harm, and no branch is needed. */
            const int64_t child = min(first + way, h->size);
            best = h->entries[child].key < key ? child : best;
            key = shorter(h->entries[child].key, key);
        }
        if (last.key <= key)
            break;
        heap_put(h, place, h->entries[best]);
        place = best;
    }
    heap_put(h, place, last);
    h->places[slot] = -1;
    return slot;
}

LK_INLINE lanes *lengths_in(const lk_search *s, int64_t slot) {
    return (lanes *)s->lengths + slot * SEARCH_VECTORS;
}

/* Gives a node new lengths, of which some are lower than its old ones. */
LK_INLINE void improve(lk_search *s, heap *h, int32_t node, const lanes *now) {
    int32_t slot = s->slots[node];
    const lanes *old = lengths_in(s, slot);
    lanes changed = lanes_changed(now[0], old[0]);
    for (int i = 1; i < SEARCH_VECTORS; i++)
        changed = lanes_min(changed, lanes_changed(now[i], old[i]));
    if (!slot) {
        slot = s->slots[node] = (int32_t)s->used++;
        s->nodes[slot] = node;
        s->places[slot] = -1;
    }
    for (int i = 0; i < SEARCH_VECTORS; i++)
        lengths_in(s, slot)[i] = now[i];
    heap_offer(h, (entry){lanes_lowest(changed), slot});
}

LK_INLINE void start_search(lk_search *s, heap *h, const int32_t *sources, int count) {
    for (; s->used > 1; s->used--)
        s->slots[s->nodes[s->used - 1]] = 0;
    s->used = 1;
    for (int i = 0; i < SEARCH_VECTORS; i++)
        lengths_in(s, 0)[i] = (lanes){0} + (path_length)FAR;
    for (int lane = 0; lane < count; lane++) {
        lanes now[SEARCH_VECTORS];
        memcpy(now, lengths_in(s, s->slots[sources[lane]]), sizeof now);
        memset((char *)now + lane * sizeof(path_length), 0, sizeof(path_length));
        improve(s, h, sources[lane], now);
    }
}

/* A search from one source waits mostly for memory: for this node's neighbours, and then for the
 * edges of the node that is likely to be next. */
LK_INLINE void fetch_ahead(const lk_search *s, const heap *h, const edge_lists *e, int32_t node) {
    for (int64_t at = e->starts[node]; at < e->starts[node + 1]; at++)
        __builtin_prefetch(lengths_in(s, s->slots[e->targets[at]]));
    const int64_t next = e->starts[s->nodes[h->entries[0].slot]];
    __builtin_prefetch(e->targets + next);
    __builtin_prefetch(e->weights + next);
}

static void search(lk_search *given, const lk_lists *edges, const int32_t *sources, int count) {
    lk_search s = *given;
    const edge_lists e = {edges->starts, edges->targets, edges->weights};
    heap h = {s.heap, s.places, 0};
    start_search(&s, &h, sources, count);
    while (h.size) {
        const int32_t slot = heap_take(&h), node = s.nodes[slot];
        if (LANES == 1)
            fetch_ahead(&s, &h, &e, node);
        lanes here[SEARCH_VECTORS], now[SEARCH_VECTORS];
        for (int i = 0; i < SEARCH_VECTORS; i++)
            here[i] = lengths_in(&s, slot)[i];
        for (int64_t at = e.starts[node], end = e.starts[node + 1]; at < end; at++) {
            const lanes *old = lengths_in(&s, s.slots[e.targets[at]]);
            bool lower = false;
            for (int i = 0; i < SEARCH_VECTORS; i++) {
                now[i] = lanes_min(old[i], here[i] + e.weights[at]);
                lower |= lanes_differ(now[i], old[i]);
            }
            if (lower)
                improve(&s, &h, e.targets[at], now);
        }
    }
    *given = s;
}

#endif
