/* Writing the slices' values in the fewest bytes.
 *
 * A slice's values are laid out in full, and then shortened if they can be. A bundle of slices has
 * one dictionary, so a matrix may have any number of distinct values if each part has few. */
#include "spmv/slices/dictionary.h"

#include "cpu/pool.h"

#include <stdlib.h>

enum {
    /* Of full values. They stay in a core's cache, and their dictionary within a slice's reach. */
    BUNDLE_BYTES = 1 << 19,
    TILE = SPMV_WIDEST * SPMV_LANES
};

typedef struct filling {
    lk_spmv_slices *result;
    const lk_spmv_values *values;
    lk_spmv_bundles bundles;
    uchar *drafts;
    int64_t draft_bytes;
} filling;

/* A slice's values, slot by slot. Padding is zero. */
typedef struct tile {
    uchar *values;
    int width;
    bool implied; /* its columns */
    uint masks[SPMV_WIDEST];
} tile;

LK_INLINE void spread_row(const tile *t, int lane, const uchar *from, int length, int size) {
    uchar *to = t->values + lane * size;
    if (t->implied && length < t->width) {
        for (int slot = 0; slot < t->width; slot++)
            if (t->masks[slot] >> lane & 1) {
                memcpy(to + slot * SPMV_LANES * size, from, (size_t)size);
                from += size;
            }
        return;
    }
    for (int slot = 0; slot < length; slot++)
        memcpy(to + slot * SPMV_LANES * size, from + slot * size, (size_t)size);
}

LK_INLINE void fetch_tile(const filling *f, int64_t index, tile *t, int size) {
    const spmv_slice s = f->result->slices[index];
    const spmv_step *steps = spmv_steps(f->result->pattern.data, s);
    const int code = spmv_row_code(s);
    t->width = spmv_width(s);
    t->implied = spmv_offset_bytes(s) == 0;
    for (int slot = 0; slot < t->width; steps++)
        for (int k = 0; k < spmv_run(s); k++, slot++) {
            t->masks[slot] = steps->mask;
            if (~steps->mask)
                memset(t->values + slot * SPMV_LANES * size, 0, (size_t)SPMV_LANES * size);
        }
    if (code == SPMV_ROWS_ONE) {
        const lk_spmv_span span =
            lk_spmv_span_of(f->result, f->values->pattern, spmv_is_partial(s), s.row);
        lk_spmv_values_put(f->values, span.first, span.length, t->values);
        return;
    }
    const ushort *list = spmv_listed_rows(f->result->pattern.data, s);
    for (int lane = 0; lane < SPMV_LANES; lane++) {
        const int row = code == SPMV_ROWS_LISTED ? list[lane] : lane;
        if (row == SPMV_NO_ROW)
            break;
        const lk_spmv_span span =
            lk_spmv_span_of(f->result, f->values->pattern, spmv_is_partial(s), s.row + row);
        double room[SPMV_WIDEST * 2];
        spread_row(t, lane, lk_spmv_values_get(f->values, span.first, span.length, room),
                   span.length, size);
    }
}

LK_INLINE const uchar *first_in_slot(const tile *t, int slot, int size) {
    return t->values + (slot * SPMV_LANES + __builtin_ctz(t->masks[slot])) * size;
}

LK_INLINE bool lanes_agree(const tile *t, int size) {
    for (int slot = 0; slot < t->width; slot++) {
        const uchar *all = t->values + slot * SPMV_LANES * size;
        const uchar *first = first_in_slot(t, slot, size);
        if (!t->implied && memcmp(first, first_in_slot(t, 0, size), (size_t)size) != 0)
            return false;
        if (!~t->masks[slot]) {
            if (memcmp(all, all + size, (size_t)(SPMV_LANES - 1) * size) != 0)
                return false;
            continue;
        }
        for (uint lanes = t->masks[slot]; lanes; lanes &= lanes - 1)
            if (memcmp(all + __builtin_ctz(lanes) * size, first, (size_t)size) != 0)
                return false;
    }
    return true;
}

/* Writes a code for each value, and returns them all or-ed, or -1 if the dictionary lacks room. */
LK_INLINE int write_codes(const tile *t, lk_spmv_dictionary *d, uchar *codes, int size) {
    int all = 0;
    for (int i = 0; i < t->width * SPMV_LANES && all >= 0; i++) {
        const bool active = t->masks[i / SPMV_LANES] >> i % SPMV_LANES & 1;
        const int code = active ? lk_spmv_dictionary_code(d, t->values + i * size, size) : 0;
        codes[i] = (uchar)code;
        all |= code;
    }
    return all;
}

/* The tile lies in the draft, at or just after its end. Returns the code of what is kept of it. */
LK_INLINE int shorten_tile(const tile *t, lk_spmv_dictionary *d, lk_spmv_draft *draft, uint *place,
                           int size) {
    uchar *to = draft->data + draft->used;
    if (lanes_agree(t, size)) {
        const int count = t->implied ? t->width : min(t->width, 1);
        for (int slot = 0; slot < count; slot++)
            memmove(to + slot * size, first_in_slot(t, slot, size), (size_t)size);
        *place = lk_spmv_draft_share(draft, count * size);
        return SPMV_VALUES_SHARED;
    }
    uchar codes[TILE];
    const int known = d->count, slots = t->width * SPMV_LANES;
    const int all = write_codes(t, d, codes, size);
    /* Values that are mostly new would only move to the dictionary. */
    if (all >= 0 && (d->count - known) * 2 < slots) {
        memcpy(to, codes, (size_t)slots);
        *place = lk_spmv_draft_keep(draft, slots);
        return all < SPMV_FEW ? SPMV_VALUES_FEW : SPMV_VALUES_DICTIONARY;
    }
    memset(to, 0, (size_t)(t->values - to));
    draft->used += t->values - to;
    *place = lk_spmv_draft_keep(draft, slots * size);
    return SPMV_VALUES_FULL;
}

static bool has_dictionary(spmv_slice s) {
    return spmv_value_code(s) == SPMV_VALUES_FEW || spmv_value_code(s) == SPMV_VALUES_DICTIONARY;
}

LK_INLINE void fill_bundle_of(const filling *f, int64_t bundle, int worker, int size) {
    spmv_slice *slices = f->result->slices;
    const spmv_bundle own = f->bundles.all[bundle];
    lk_spmv_draft draft = {.data = f->drafts + worker * f->draft_bytes};
    lk_spmv_dictionary d = {0};
    bool needed = false;
    for (int64_t i = own.first; i < own.end; i++) {
        tile t;
        t.values = draft.data + lk_round_up(draft.used, SPMV_ALIGNMENT);
        fetch_tile(f, i, &t, size);
        const int code = shorten_tile(&t, &d, &draft, &slices[i].values, size);
        slices[i].codes = slices[i].codes % (1U << SPMV_VALUES_AT) | (uint)code << SPMV_VALUES_AT;
        needed |= has_dictionary(slices[i]);
    }
    const int bytes = needed ? max(d.count, SPMV_FEW) * size : 0;
    memcpy(draft.data + draft.used, d.words, (size_t)bytes);
    const uint dictionary = lk_spmv_draft_keep(&draft, bytes);
    const uint place = lk_spmv_arena_add(&f->result->values, draft.data, draft.used);
    for (spmv_slice *s = slices + own.first; s < slices + own.end; s++) {
        s->codes |= has_dictionary(*s) ? (dictionary - s->values) << SPMV_DISTANCE_AT : 0;
        s->values += place;
    }
}

static void fill_bundle(void *context, int64_t bundle, int worker) {
    const filling *f = context;
    const size_t size = lk_type_size(f->values->to);
    if (size == sizeof(float))
        fill_bundle_of(f, bundle, worker, sizeof(float));
    else if (size == sizeof(double))
        fill_bundle_of(f, bundle, worker, sizeof(double));
    else
        fill_bundle_of(f, bundle, worker, SPMV_LARGEST);
}

lk_status lk_spmv_slices_fill(lk_spmv_slices *s, const lk_spmv_values *values, int threads) {
    const int64_t slot_bytes = SPMV_LANES * (int64_t)lk_type_size(values->to);
    int64_t bytes = 0;
    for (const spmv_slice *slice = s->slices; slice < s->slices + s->count; slice++)
        bytes += spmv_width(*slice) ? spmv_width(*slice) * slot_bytes + SPMV_ALIGNMENT : 0;
    const int64_t ending = SPMV_WORDS / SPMV_LANES * slot_bytes + SPMV_ALIGNMENT;
    filling f = {s, values,
                 .draft_bytes = lk_min(bytes, BUNDLE_BYTES + 2 * SPMV_WIDEST * slot_bytes)};
    LK_TRY(lk_spmv_bundle(s->slices, s->count, BUNDLE_BYTES / slot_bytes, 0, 1, &f.bundles));
    const int64_t bundles = f.bundles.count;
    f.draft_bytes += ending;
    f.drafts = lk_allocate(lk_min(threads, bundles) * f.draft_bytes);
    lk_status status = f.drafts ? LK_OK : LK_ERROR_MEMORY;
    if (status == LK_OK && !s->values.data)
        status = lk_spmv_arena_create(&s->values, bytes + bundles * ending);
    if (status == LK_OK) {
        s->values.used = 0;
        lk_parallel_for(threads, bundles, fill_bundle, &f);
    }
    free(f.bundles.all);
    free(f.drafts);
    return status;
}
