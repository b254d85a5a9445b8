/* Dealing rows into slices, a window of rows at a time.
 *
 * Each 32 rows stay together if they lie on diagonals or are about equally long. The window's other
 * short rows are sorted by length, so that they need little padding, and its long rows get slices
 * of their own. Windows do not depend on the threads, so neither does any sum. */
#include "spmv/slices/slices.h"

#include "cpu/pool.h"

#include <stdlib.h>

enum {
    /* Enough that sorting leaves little padding. A listed row counts from its window in 16 bits. */
    WINDOW_ROWS = 16384,
    PIECE_ENTRIES = SPMV_PIECE_SLOTS * SPMV_LANES,
    SLOT_BYTES = sizeof(spmv_step) + SPMV_LANES * sizeof(int32_t),
    SLICE_BYTES = SPMV_LIST_BYTES + SPMV_UNIT + SPMV_WIDEST * SLOT_BYTES,
    DRAFT_BYTES = 1 << 18 /* stays in a core's cache */
};

/* Numbers of things in a window; then, of those before it. */
typedef struct tally {
    int64_t slices, splits, parts, slots;
} tally;

typedef struct layout {
    lk_spmv_slices *result;
    const lk_spmv_pattern *pattern;
    tally *tallies;
    uchar *drafts;
    int64_t draft_bytes;
} layout;

typedef struct window {
    const layout *layout;
    int64_t first; /* row */
    tally next;
    int64_t drafted; /* the first slice that is still in the draft */
    lk_spmv_draft draft;
    int loose_count;
    ushort loose[WINDOW_ROWS];
} window;

static int64_t length_of(const lk_spmv_pattern *p, int64_t row) {
    return p->starts[row + 1] - p->starts[row];
}

static void count_window(void *context, int64_t index, int worker) {
    (void)worker;
    const layout *l = context;
    const int64_t end = lk_min((index + 1) * WINDOW_ROWS, l->pattern->rows);
    tally t = {0};
    int64_t short_rows = 0, short_entries = 0, widest = 0;
    for (int64_t row = index * WINDOW_ROWS; row < end; row++) {
        const int64_t length = length_of(l->pattern, row);
        if (length <= SPMV_WIDEST) {
            short_rows++;
            short_entries += length;
            widest = lk_max(widest, length);
            continue;
        }
        const int64_t pieces = lk_divide_up(length, PIECE_ENTRIES);
        t.slices += pieces;
        t.splits += pieces > 1;
        t.parts += pieces > 1 ? pieces : 0;
        t.slots += lk_divide_up(length, SPMV_LANES);
    }
    /* Slices that store offsets pad a sixteenth and a slot each, or in all the widest's slots. */
    const int64_t short_slices = lk_divide_up(short_rows, SPMV_LANES);
    t.slots += (short_entries + short_entries / 16) / SPMV_LANES + short_slices + widest + 1;
    t.slices += short_slices;
    l->tallies[index] = t;
}

static void flush(window *w) {
    lk_spmv_slices *result = w->layout->result;
    const uint place = lk_spmv_arena_add(&result->pattern, w->draft.data, w->draft.used);
    for (; w->drafted < w->next.slices; w->drafted++)
        result->slices[w->drafted].pattern += place;
    w->draft = (lk_spmv_draft){.data = w->draft.data};
}

static spmv_slice start_slice(window *w, int64_t row, int code) {
    if (w->draft.used > DRAFT_BYTES)
        flush(w);
    return (spmv_slice){(uint)(w->draft.used / SPMV_UNIT), 0, (int)row, (uint)code << SPMV_ROWS_AT};
}

static void add_slice(window *w, spmv_slice slice) {
    w->layout->result->slices[w->next.slices++] = slice;
}

static void set_lane(lk_spmv_lanes *lanes, int lane, const lk_spmv_pattern *p, int64_t row) {
    lanes->lengths[lane] = (int)length_of(p, row);
    lanes->columns[lane] = lanes->lengths[lane] ? p->indices + p->starts[row] : NULL;
}

static bool add_rows_in_order(window *w, int64_t first) {
    const lk_spmv_pattern *p = w->layout->pattern;
    lk_spmv_lanes lanes = {.stride = 1};
    int64_t width = 0;
    for (int lane = 0; lane < SPMV_LANES; lane++) {
        width = lk_max(width, length_of(p, first + lane));
        if (width > SPMV_WIDEST)
            return false;
        set_lane(&lanes, lane, p, first + lane);
    }
    spmv_slice slice = start_slice(w, first, SPMV_ROWS_IN_ORDER);
    if (!lk_spmv_write_diagonals(&lanes, p->columns, &w->draft, &slice)) {
        /* Listing rows costs about as much as a slot. */
        const int64_t entries = p->starts[first + SPMV_LANES] - p->starts[first];
        if ((width - 1) * SPMV_LANES > entries + entries / 16)
            return false;
        lk_spmv_write_offsets(&lanes, p->columns, &w->draft, &slice);
    }
    add_slice(w, slice);
    return true;
}

static void add_long_row(window *w, int64_t row) {
    const lk_spmv_pattern *p = w->layout->pattern;
    lk_spmv_slices *result = w->layout->result;
    const bool split = length_of(p, row) > PIECE_ENTRIES;
    if (split)
        result->splits[w->next.splits++] = (spmv_split){(int)row, (int)w->next.parts};
    for (int64_t first = p->starts[row]; first < p->starts[row + 1]; first += PIECE_ENTRIES) {
        const int count = (int)lk_min(p->starts[row + 1] - first, PIECE_ENTRIES);
        lk_spmv_lanes lanes = {.stride = SPMV_LANES};
        for (int lane = 0; lane < SPMV_LANES && lane < count; lane++) {
            lanes.columns[lane] = p->indices + first + lane;
            lanes.lengths[lane] = (int)lk_divide_up(count - lane, SPMV_LANES);
        }
        spmv_slice slice = split ? start_slice(w, w->next.parts++, SPMV_ROWS_PART)
                                 : start_slice(w, row, SPMV_ROWS_ONE);
        lk_spmv_write_offsets(&lanes, p->columns, &w->draft, &slice);
        result->firsts[w->next.slices] = first;
        add_slice(w, slice);
    }
}

/* `rows` has a whole slice's worth. */
static void add_listed_rows(window *w, const ushort *rows) {
    const lk_spmv_pattern *p = w->layout->pattern;
    lk_spmv_lanes lanes = {.stride = 1};
    for (int lane = 0; lane < SPMV_LANES && rows[lane] != SPMV_NO_ROW; lane++)
        set_lane(&lanes, lane, p, w->first + rows[lane]);
    spmv_slice slice = start_slice(w, w->first, SPMV_ROWS_LISTED);
    memcpy(w->draft.data + w->draft.used, rows, SPMV_LIST_BYTES);
    lk_spmv_draft_keep(&w->draft, SPMV_LIST_BYTES);
    lk_spmv_write_offsets(&lanes, p->columns, &w->draft, &slice);
    add_slice(w, slice);
}

/* The slices follow each other as their first rows do, so that neighbours share their part of x. */
static void add_loose_rows(window *w) {
    const lk_spmv_pattern *p = w->layout->pattern;
    int places[SPMV_WIDEST + 2] = {0};
    ushort sorted[WINDOW_ROWS], leaders[WINDOW_ROWS / SPMV_LANES];
    int count = 0;
    for (int i = 0; i < w->loose_count; i++)
        places[SPMV_WIDEST + 1 - length_of(p, w->first + w->loose[i])]++;
    for (int rank = 1; rank <= SPMV_WIDEST; rank++)
        places[rank] += places[rank - 1];
    for (int i = 0; i < w->loose_count; i++) {
        const int place = places[SPMV_WIDEST - length_of(p, w->first + w->loose[i])]++;
        sorted[place] = w->loose[i];
        if (place % SPMV_LANES == 0)
            leaders[count++] = (ushort)place;
    }
    for (int place = w->loose_count; place % SPMV_LANES; place++)
        sorted[place] = SPMV_NO_ROW;
    for (int i = 0; i < count; i++)
        add_listed_rows(w, sorted + leaders[i]);
}

static void lay_out_window(void *context, int64_t index, int worker) {
    const layout *l = context;
    window w; /* not zeroed: it is mostly room for loose rows */
    w.layout = l;
    w.first = index * WINDOW_ROWS;
    w.next = l->tallies[index];
    w.drafted = w.next.slices;
    w.draft = (lk_spmv_draft){.data = l->drafts + worker * l->draft_bytes};
    w.loose_count = 0;
    const int64_t end = lk_min(w.first + WINDOW_ROWS, l->pattern->rows);
    for (int64_t first = w.first; first < end; first += SPMV_LANES) {
        if (first + SPMV_LANES <= end && add_rows_in_order(&w, first))
            continue;
        for (int64_t row = first; row < lk_min(first + SPMV_LANES, end); row++)
            if (length_of(l->pattern, row) > SPMV_WIDEST)
                add_long_row(&w, row);
            else
                w.loose[w.loose_count++] = (ushort)(row - w.first);
    }
    add_loose_rows(&w);
    flush(&w);
}

static lk_status lay_out(layout *l, int64_t windows, int threads) {
    lk_spmv_slices *s = l->result;
    tally all = {0};
    lk_parallel_for(threads, windows, count_window, l);
    for (tally *t = l->tallies; t < l->tallies + windows; t++) {
        const tally own = *t;
        *t = all;
        all = (tally){all.slices + own.slices, all.splits + own.splits, all.parts + own.parts,
                      all.slots + own.slots};
    }
    const int64_t bytes =
        all.slots * SLOT_BYTES + all.slices * (SPMV_LIST_BYTES + SPMV_UNIT + SPMV_ALIGNMENT);
    LK_TRY(lk_spmv_arena_create(&s->pattern, bytes));
    s->count = all.slices;
    s->split_count = all.splits;
    s->slices = lk_allocate(all.slices * (int64_t)sizeof *s->slices);
    s->firsts = lk_allocate(all.slices * (int64_t)sizeof *s->firsts);
    s->splits = lk_allocate((all.splits + 1) * (int64_t)sizeof *s->splits);
    l->draft_bytes = lk_round_up(lk_min(bytes, DRAFT_BYTES) + SLICE_BYTES, LK_CACHE_LINE);
    l->drafts = lk_allocate(lk_min(threads, windows) * l->draft_bytes);
    if (!s->slices || !s->firsts || !s->splits || !l->drafts)
        return LK_ERROR_MEMORY;
    s->splits[all.splits] = (spmv_split){0, (int)all.parts};
    lk_parallel_for(threads, windows, lay_out_window, l);
    return LK_OK;
}

lk_status lk_spmv_slices_lay_out(lk_spmv_slices *s, const lk_spmv_pattern *p, int threads) {
    const int64_t windows = lk_divide_up(p->rows, WINDOW_ROWS);
    layout l = {s, p, lk_allocate(windows * (int64_t)sizeof(tally)), NULL, 0};
    const lk_status status = l.tallies ? lay_out(&l, windows, threads) : LK_ERROR_MEMORY;
    free(l.tallies);
    free(l.drafts);
    return status;
}
