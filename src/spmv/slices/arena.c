/* The memory that slices are written to. */
#include "spmv/slices/slices.h"

#include <stdlib.h>

lk_status lk_spmv_arena_create(lk_spmv_arena *arena, int64_t bytes) {
    if (bytes / SPMV_UNIT > UINT32_MAX)
        return LK_FAIL(LK_ERROR_MEMORY, "a plan holds up to %.0f GB of values, and of indices",
                       0x1p32 * SPMV_UNIT / 1e9);
    arena->data = lk_allocate(bytes);
    arena->used = 0;
    return arena->data ? LK_OK : LK_ERROR_MEMORY;
}

void lk_spmv_arena_destroy(lk_spmv_arena *arena) {
    free(arena->data);
    arena->data = NULL;
}

uint lk_spmv_arena_add(lk_spmv_arena *arena, const void *part, int64_t bytes) {
    const int64_t room = lk_round_up(bytes, SPMV_ALIGNMENT);
    const int64_t at = atomic_fetch_add(&arena->used, room);
    memcpy(arena->data + at, part, (size_t)bytes);
    memset(arena->data + at + bytes, 0, (size_t)(room - bytes));
    return (uint)(at / SPMV_UNIT);
}

uint lk_spmv_draft_keep(lk_spmv_draft *draft, int64_t bytes) {
    const int64_t at = draft->used;
    draft->used += lk_round_up(bytes, SPMV_UNIT);
    memset(draft->data + at + bytes, 0, (size_t)(draft->used - at - bytes));
    return (uint)(at / SPMV_UNIT);
}

uint lk_spmv_draft_share(lk_spmv_draft *draft, int64_t bytes) {
    const uchar *fresh = draft->data + draft->used;
    uint hash = 0;
    for (int64_t at = 0; at < bytes; at += sizeof(uint)) {
        uint word;
        memcpy(&word, fresh + at, sizeof word);
        hash = (hash ^ hash >> 15 ^ word) * 0x9E3779B1U;
    }
    uint *known = &draft->known[hash >> 24];
    const int64_t earlier = ((int64_t)*known - 1) * SPMV_UNIT;
    if (!*known || earlier + bytes > draft->used ||
        memcmp(draft->data + earlier, fresh, (size_t)bytes) != 0)
        *known = lk_spmv_draft_keep(draft, bytes) + 1;
    return *known - 1;
}
