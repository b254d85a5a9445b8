/* A hash table of names that threads fill without locks. It grows only between blocks of text. */
#include "names.h"

#include "../decimal.h"
#include "core/base.h"
#include "lockstep/spmv.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum {
    AHEAD = 8 /* names between asking for a slot, for its name, and using both */
};

lk_new_name lk_nodes_hash(const lk_nodes *names, const char *text, int64_t length) {
    lk_new_name name = {text, (int32_t)length, 0};
    uint64_t hash = names->seed + (uint64_t)length;
    for (; length > 0; text += 8, length -= 8) {
        uint64_t word;
        memcpy(&word, text, sizeof word);
        word = le64toh(word) << (length < 8 ? 64 - 8 * length : 0);
        const lk_wide product = (lk_wide)(hash ^ word) * 0x9E3779B97F4A7C15;
        hash = (uint64_t)product ^ (uint64_t)(product >> 64);
    }
    name.hash = (uint32_t)(hash * 0x9E3779B97F4A7C15 >> 32);
    return name;
}

static lk_status grow_slots(lk_nodes *names, int64_t least) {
    int64_t count = 1024;
    while (count < least)
        count *= 2;
    uint64_t *slots = lk_advise_large(calloc((size_t)count, sizeof *slots), count * 8);
    if (!slots)
        return LK_FAIL(LK_ERROR_MEMORY, "out of memory for the names of its nodes");
    for (int64_t i = 0; i < names->slot_count; i++) {
        const uint64_t slot = names->slots[i];
        uint64_t at = slot >> 32;
        while (slot && slots[at & (count - 1)])
            at++;
        if (slot)
            slots[at & (count - 1)] = slot;
    }
    free((void *)names->slots);
    names->slots = (_Atomic uint64_t *)slots;
    names->slot_count = count;
    return LK_OK;
}

lk_status lk_nodes_reserve(lk_nodes *names, int64_t more, int64_t bytes) {
    const int64_t words = names->used + 2 * more + bytes / 8 + 1;
    if (words > LK_SPARSE_MAX_SIDE)
        return LK_FAIL(LK_ERROR_FILE, "the names of its nodes are past the limit of 16 GiB");
    if (words > names->room) {
        uint64_t *grown = realloc(names->words, (size_t)words * 2 * sizeof *grown);
        if (!grown)
            return LK_FAIL(LK_ERROR_MEMORY, "out of memory for the names of its nodes");
        names->words = lk_advise_large(grown, words * 16);
        names->room = 2 * words;
    }
    if (!names->slot_count) /* no file can then be made to collide */
        names->seed = (uintptr_t)names->words * (uint64_t)time(NULL);
    const int64_t least = 2 * names->count + more + more / 8 + 1;
    return least > names->slot_count ? grow_slots(names, least) : LK_OK;
}

static int32_t store(lk_nodes *names, const char *text, int64_t length) {
    const int32_t key = ~(int32_t)atomic_fetch_add(&names->used, 2 + length / 8);
    lk_node_name *name = lk_nodes_name(names, key);
    *name = (lk_node_name){-1, (int32_t)length};
    *(char *)mempcpy(name->text, text, (size_t)length) = '\0';
    names->count++;
    return key;
}

static _Atomic uint64_t *slot_at(const lk_nodes *names, uint64_t at) {
    return &names->slots[at & (names->slot_count - 1)];
}

static int32_t add(lk_nodes *names, const lk_new_name *added) {
    const uint64_t hash = added->hash;
    int32_t own = 0; /* it is left unused if another thread adds the name first */
    for (uint64_t at = hash;; at++) {
        uint64_t slot = atomic_load_explicit(slot_at(names, at), memory_order_acquire);
        if (!slot) {
            own = own ? own : store(names, added->text, added->length);
            if (atomic_compare_exchange_strong(slot_at(names, at), &slot,
                                               hash << 32 | (uint32_t)own))
                return own;
        }
        const lk_node_name *name = lk_nodes_name(names, (int32_t)slot);
        if (slot >> 32 == hash && name->length == added->length &&
            memcmp(name->text, added->text, (size_t)added->length) == 0)
            return (int32_t)slot;
    }
}

void lk_nodes_add(lk_nodes *names, const lk_new_name *added, int64_t count, int32_t *keys) {
    for (int64_t i = 0; i < count; i++) {
        if (i + 2 * AHEAD < count && added[i + AHEAD].length) {
            __builtin_prefetch((const void *)slot_at(names, added[i + 2 * AHEAD].hash));
            const uint64_t slot =
                atomic_load_explicit(slot_at(names, added[i + AHEAD].hash), memory_order_relaxed);
            __builtin_prefetch(lk_nodes_name(names, slot ? (int32_t)slot : -1));
        }
        if (added[i].length)
            keys[i] = add(names, &added[i]);
    }
}

const char *lk_nodes_text(const lk_nodes *names, int64_t node, char buffer[LK_NUMBER_BYTES]) {
    const int32_t key = lk_nodes_key(names, node);
    if (key < 0)
        return lk_nodes_name(names, key)->text;
    *lk_decimal_put_whole(buffer, (uint64_t)key) = '\0';
    return buffer;
}

int64_t lk_nodes_find(const lk_nodes *names, const char *text) {
    char plain[LK_NUMBER_BYTES];
    long long number = strtoll(text, NULL, 10);
    (void)snprintf(plain, sizeof plain, "%lld", number);
    number = strcmp(plain, text) == 0 ? number : -1;
    if (!names->keys)
        return number >= names->first && number - names->first < names->nodes
                   ? number - names->first
                   : -1;
    for (int64_t node = 0; node < names->nodes; node++) {
        const int32_t key = names->keys[node];
        if (key < 0 ? strcmp(lk_nodes_name(names, key)->text, text) == 0 : key == number)
            return node;
    }
    return -1;
}

void lk_nodes_free(lk_nodes *names) {
    free(names->keys);
    free(names->words);
    free((void *)names->slots);
}
