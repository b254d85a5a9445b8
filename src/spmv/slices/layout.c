/* Dealing rows into slices, a window of rows at a time. Segments are dealt as rows are.
 *
 * Each 32 rows stay together if they lie on diagonals or are about equally long. The window's other
 * short rows are sorted by length, so that they need little padding, and its long rows get a slice
 * each. Windows do not depend on the threads, so neither does any sum. */
#include "spmv/slices/slices.h"

#include "cpu/pool.h"

#include <stdlib.h>

enum {
    WINDOW_ROWS = 16384, /* a listed row counts from its window in 16 bits */
    /* Rows are sorted once they hold as much as this many of their longest. More would pad less
     * than these 3%, but read x in more places at once. */
    SORTED_ROWS = 512,
    SLOT_BYTES = sizeof(spmv_step) + SPMV_LANES * sizeof(int32_t),
    SLICE_BYTES = SPMV_LIST_BYTES + SPMV_UNIT + SPMV_WIDEST * SLOT_BYTES,
    DRAFT_BYTES = 1 << 18, /* stays in a core's cache */
    SPLIT = 0xFFFF         /* for the length of a row that its segments stand for */
};

typedef struct tally {
    int64_t slices; /* in a window; then, before it */
    int64_t slots;  /* at most */
} tally;

typedef struct layout {
    lk_spmv_slices *result;
    const lk_spmv_pattern *pattern;
    int64_t segment_windows; /* which come first */
    tally *tallies;
    struct window *windows; /* for each thread, as are the drafts */
    uchar *drafts;
    int64_t draft_bytes;
} layout;

typedef struct window {
    const layout *layout;
    bool partial; /* its rows are segments */
    int first, count;
    ushort lengths[WINDOW_ROWS], loose[WINDOW_ROWS], sorted[WINDOW_ROWS];
    int64_t drafted, next; /* slices: the first that is still in the draft, and the next */
    lk_spmv_draft draft;
} window;

static lk_spmv_span span_of(const window *w, int row) {
    return lk_spmv_span_of(w->layout->result, w->layout->pattern, w->partial, w->first + row);
}

static window *open_window(const layout *l, int64_t index, int worker) {
    window *w = l->windows + worker;
    const lk_spmv_slices *s = l->result;
    w->layout = l;
    w->partial = index < l->segment_windows;
    w->first = (int)(w->partial ? index : index - l->segment_windows) * WINDOW_ROWS;
    w->count =
        (int)lk_min((w->partial ? s->segment_count : l->pattern->rows) - w->first, WINDOW_ROWS);
    for (int row = 0; row < w->count; row++)
        w->lengths[row] = (ushort)span_of(w, row).length;
    if (w->partial || !s->split_count)
        return w;
    const spmv_split *split = s->splits;
    for (int64_t step = (int64_t)1 << 31; step > 0; step /= 2)
        if (step <= s->splits + s->split_count - split && split[step - 1].row < w->first)
            split += step;
    for (; split->row - w->first < w->count; split++)
        w->lengths[split->row - w->first] = SPLIT;
    return w;
}

static void count_window(void *context, int64_t index, int worker) {
    const window *w = open_window(context, index, worker);
    int short_rows = 0, long_rows = 0, entries = 0;
    for (int row = 0; row < w->count; row++) {
        const int length = w->lengths[row];
        short_rows += length <= SPMV_WIDEST;
        long_rows += length > SPMV_WIDEST && length != SPLIT;
        entries += length != SPLIT ? length : 0;
    }
    /* Slices that store offsets pad a sixteenth and a slot each, or if sorted, all together as many
     * slots as their widest has. */
    const int64_t slices = lk_divide_up(short_rows, SPMV_LANES) + long_rows;
    w->layout->tallies[index] =
        (tally){slices, (entries + entries / 16) / SPMV_LANES + slices + SPMV_WIDEST + 1};
}

static void flush(window *w) {
    lk_spmv_slices *result = w->layout->result;
    const uint place = lk_spmv_arena_add(&result->pattern, w->draft.data, w->draft.used);
    for (; w->drafted < w->next; w->drafted++)
        result->slices[w->drafted].pattern += place;
    w->draft = (lk_spmv_draft){.data = w->draft.data};
}

static spmv_slice start_slice(window *w, int row, int code) {
    if (w->draft.used > DRAFT_BYTES)
        flush(w);
    return (spmv_slice){(uint)(w->draft.used / SPMV_UNIT), 0, w->first + row,
                        (uint)(code << SPMV_ROWS_AT | w->partial << SPMV_PARTIAL_AT)};
}

static void add_with_offsets(window *w, const lk_spmv_lanes *lanes, spmv_slice slice) {
    lk_spmv_write_offsets(lanes, w->layout->pattern->columns, &w->draft, &slice);
    w->layout->result->slices[w->next++] = slice;
}

static void set_lane(lk_spmv_lanes *lanes, int lane, const window *w, int row) {
    lanes->lengths[lane] = w->lengths[row];
    lanes->columns[lane] =
        w->lengths[row] ? w->layout->pattern->indices + span_of(w, row).first : NULL;
}

static bool add_rows_in_order(window *w, int first) {
    int width = 0, entries = 0;
    for (int row = first; row < first + SPMV_LANES; row++) {
        width = max(width, w->lengths[row]);
        entries += w->lengths[row];
    }
    if (width > SPMV_WIDEST)
        return false;
    lk_spmv_lanes lanes = {.stride = 1};
    for (int lane = 0; lane < SPMV_LANES; lane++)
        set_lane(&lanes, lane, w, first + lane);
    spmv_slice slice = start_slice(w, first, SPMV_ROWS_IN_ORDER);
    if (lk_spmv_write_diagonals(&lanes, w->layout->pattern->columns, &w->draft, &slice)) {
        w->layout->result->slices[w->next++] = slice;
        return true;
    }
    /* Listing rows costs about as much as a slot. */
    if ((width - 1) * SPMV_LANES > entries + entries / 16)
        return false;
    add_with_offsets(w, &lanes, slice);
    return true;
}

static void add_long_row(window *w, int row) {
    lk_spmv_lanes lanes = {.stride = SPMV_LANES};
    for (int lane = 0; lane < SPMV_LANES; lane++) {
        lanes.columns[lane] = w->layout->pattern->indices + span_of(w, row).first + lane;
        lanes.lengths[lane] = (int)lk_divide_up(w->lengths[row] - lane, SPMV_LANES);
    }
    add_with_offsets(w, &lanes, start_slice(w, row, SPMV_ROWS_ONE));
}

/* `rows` has a whole slice's worth. */
static void add_listed_rows(window *w, const ushort *rows) {
    lk_spmv_lanes lanes = {.stride = 1};
    for (int lane = 0; lane < SPMV_LANES && rows[lane] != SPMV_NO_ROW; lane++)
        set_lane(&lanes, lane, w, rows[lane]);
    const spmv_slice slice = start_slice(w, 0, SPMV_ROWS_LISTED);
    memcpy(w->draft.data + w->draft.used, rows, SPMV_LIST_BYTES);
    lk_spmv_draft_keep(&w->draft, SPMV_LIST_BYTES);
    add_with_offsets(w, &lanes, slice);
}

/* The slices follow each other as their first rows do, so that neighbours share their part of x. */
static void add_sorted_rows(window *w, int count) {
    int places[SPMV_WIDEST + 2] = {0};
    ushort leaders[WINDOW_ROWS / SPMV_LANES];
    int slices = 0;
    for (int i = 0; i < count; i++)
        places[SPMV_WIDEST + 1 - w->lengths[w->loose[i]]]++;
    for (int rank = 1; rank <= SPMV_WIDEST; rank++)
        places[rank] += places[rank - 1];
    for (int i = 0; i < count; i++) {
        const int place = places[SPMV_WIDEST - w->lengths[w->loose[i]]]++;
        w->sorted[place] = w->loose[i];
        if (place % SPMV_LANES == 0)
            leaders[slices++] = (ushort)place;
    }
    for (int place = count; place % SPMV_LANES; place++)
        w->sorted[place] = SPMV_NO_ROW;
    for (int i = 0; i < slices; i++)
        add_listed_rows(w, w->sorted + leaders[i]);
}

static void lay_out_window(void *context, int64_t index, int worker) {
    const layout *l = context;
    window *w = open_window(l, index, worker);
    w->drafted = w->next = l->tallies[index].slices;
    w->draft = (lk_spmv_draft){.data = l->drafts + worker * l->draft_bytes};
    int count = 0, entries = 0, widest = 0;
    for (int first = 0; first < w->count; first += SPMV_LANES) {
        if (first + SPMV_LANES <= w->count && add_rows_in_order(w, first))
            continue;
        for (int row = first; row < min(first + SPMV_LANES, w->count); row++) {
            if (w->lengths[row] > SPMV_WIDEST) {
                if (w->lengths[row] != SPLIT)
                    add_long_row(w, row);
                continue;
            }
            w->loose[count++] = (ushort)row;
            entries += w->lengths[row];
            widest = max(widest, w->lengths[row]);
            if (count % SPMV_LANES == 0 && entries >= SORTED_ROWS * widest) {
                add_sorted_rows(w, count);
                count = entries = widest = 0;
            }
        }
    }
    add_sorted_rows(w, count);
    flush(w);
}

static lk_status lay_out(layout *l, int64_t windows, int threads) {
    lk_spmv_slices *s = l->result;
    int64_t bytes = 0;
    lk_parallel_for(threads, windows, count_window, l);
    for (tally *t = l->tallies; t < l->tallies + windows; t++) {
        bytes += t->slots * SLOT_BYTES + t->slices * (SPMV_LIST_BYTES + SPMV_UNIT + SPMV_ALIGNMENT);
        s->count += t->slices;
        t->slices = s->count - t->slices;
    }
    LK_TRY(lk_spmv_arena_create(&s->pattern, bytes));
    s->slices = lk_allocate(s->count * (int64_t)sizeof *s->slices);
    l->draft_bytes = lk_round_up(lk_min(bytes, DRAFT_BYTES + SLICE_BYTES), LK_CACHE_LINE);
    l->drafts = lk_allocate(lk_min(threads, windows) * l->draft_bytes);
    if (!s->slices || !l->drafts)
        return LK_ERROR_MEMORY;
    lk_parallel_for(threads, windows, lay_out_window, l);
    return LK_OK;
}

lk_status lk_spmv_slices_lay_out(lk_spmv_slices *s, const lk_spmv_pattern *p, int threads) {
    layout l = {s, p, .segment_windows = lk_divide_up(s->segment_count, WINDOW_ROWS)};
    const int64_t windows = l.segment_windows + lk_divide_up(p->rows, WINDOW_ROWS);
    l.tallies = lk_allocate(windows * (int64_t)sizeof *l.tallies);
    l.windows = lk_allocate(lk_min(threads, windows) * (int64_t)sizeof *l.windows);
    const lk_status status =
        l.tallies && l.windows ? lay_out(&l, windows, threads) : LK_ERROR_MEMORY;
    free(l.tallies);
    free(l.windows);
    free(l.drafts);
    return status;
}
