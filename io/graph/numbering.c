/* From the keys of names to nodes. Plain numbers are ranked in a set of bits, which closes their
 * gaps without a sort or a hash. */
#include "names.h"

#include "../image.h"
#include "core/base.h"

#include <stdlib.h>

enum {
    SHARE_EDGES = 1 << 16,
    AHEAD = 16 /* edges between asking for a name and using it */
};

typedef struct numbering {
    lk_nodes *names;
    int32_t *ends[2];
    int64_t edges, words, plain;
    _Atomic uint64_t *bits; /* of the plain numbers that occur */
    int32_t *below;         /* how many do in the words before each */
    int32_t *nodes;         /* of each rank, and later of each first appearance */
    enum {
        MARK,
        RANK,
        MOVE
    } step;
} numbering;

static int32_t rank_of(const numbering *n, int32_t key) {
    const uint64_t word = atomic_load_explicit(&n->bits[key >> 6], memory_order_relaxed);
    return n->below[key >> 6] + __builtin_popcountll(word & ((1ULL << (key & 63)) - 1));
}

static void mark(const numbering *n, int32_t key) {
    const uint64_t bit = 1ULL << (key & 63);
    if (key >= 0 && !(atomic_load_explicit(&n->bits[key >> 6], memory_order_relaxed) & bit))
        atomic_fetch_or(&n->bits[key >> 6], bit);
}

static lk_status take_share(void *context, int64_t index, int) {
    const numbering n = *(const numbering *)context;
    const int64_t start = index / 2 * SHARE_EDGES, end = lk_min(start + SHARE_EDGES, n.edges);
    int32_t *ends = n.ends[index % 2];
    for (int64_t i = start; i < end; i++) {
        if (n.step == MARK)
            mark(&n, ends[i]);
        else
            ends[i] = n.step == RANK ? rank_of(&n, ends[i]) : n.nodes[ends[i]];
    }
    return LK_OK;
}

static lk_status share(numbering *n, const lk_device *device, int step) {
    n->step = step;
    return lk_device_share_work(device, 2 * lk_divide_up(n->edges, SHARE_EDGES), take_share, n);
}

static lk_status count_plain(numbering *n, const lk_device *device) {
    int32_t most = 0;
    for (int side = 0; side < 2; side++)
        for (int64_t i = 0; i < n->edges; i++)
            most = n->ends[side][i] > most ? n->ends[side][i] : most;
    n->words = most / 64 + 1;
    n->bits = lk_buffer_allocate(n->words * 8);
    n->below = lk_buffer_allocate(n->words * 4);
    if (!n->bits || !n->below)
        return LK_ERROR_MEMORY;
    memset((void *)n->bits, 0, (size_t)n->words * 8);
    LK_TRY(share(n, device, MARK));
    for (int64_t i = 0; i < n->words; n->plain += __builtin_popcountll(n->bits[i++]))
        n->below[i] = (int32_t)n->plain;
    return LK_OK;
}

static lk_status rank_plain(numbering *n, const lk_device *device) {
    lk_nodes *names = n->names;
    for (int64_t i = 0; i < n->words; i++)
        for (uint64_t word = n->bits[i]; word; word &= word - 1)
            names->keys[names->nodes++] = (int32_t)(64 * i + __builtin_ctzll(word));
    const bool gapless = !n->plain || names->keys[n->plain - 1] == n->plain - 1;
    return gapless ? LK_OK : share(n, device, RANK);
}

static void number_in_turn(const numbering *n) {
    lk_nodes *names = n->names;
    memset(n->nodes, -1, (size_t)n->plain * sizeof *n->nodes);
    for (int64_t i = 0; i < 2 * n->edges; i++) {
        int32_t *end = &n->ends[i % 2][i / 2];
        if (i / 2 + AHEAD < n->edges && end[AHEAD] < 0)
            __builtin_prefetch(lk_nodes_name(names, end[AHEAD]));
        int32_t *node = *end < 0 ? &lk_nodes_name(names, *end)->node : &n->nodes[rank_of(n, *end)];
        if (*node < 0) {
            *node = (int32_t)names->nodes++;
            names->keys[*node] = *end;
        }
        *end = *node;
    }
}

static lk_status number(numbering *n, const lk_device *device) {
    lk_nodes *names = n->names;
    LK_TRY(count_plain(n, device));
    const int64_t bytes = (n->plain + names->count + 1) * (int64_t)sizeof(int32_t);
    names->keys = lk_buffer_allocate(bytes);
    if (!names->keys)
        return LK_ERROR_MEMORY;
    if (!names->count)
        return rank_plain(n, device);
    n->nodes = lk_buffer_allocate(bytes);
    if (!n->nodes)
        return LK_ERROR_MEMORY;
    number_in_turn(n);
    if (!lk_nodes_are_integers(names))
        return LK_OK;
    LK_TRY(lk_nodes_sort(names, n->nodes));
    return share(n, device, MOVE);
}

lk_status lk_nodes_number(lk_nodes *names, const lk_device *device, int32_t *from, int32_t *to,
                          int64_t edges) {
    free((void *)names->slots);
    names->slots = NULL;
    numbering n = {names, {from, to}, .edges = edges};
    const lk_status status = number(&n, device);
    free((void *)n.bits);
    free(n.below);
    free(n.nodes);
    return status;
}
