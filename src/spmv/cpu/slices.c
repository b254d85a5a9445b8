/* The product on slices, for one type and instruction set.
 *
 * A slice's 32 sums stay in a few vectors, and no sum crosses lanes but a long row's, at its end.
 * Each encoding gets a loop of its own. Memory bounds it, or with irregular columns the gathers.
 *
 * Complex elements stay interleaved. One set of sums takes values times x, part by part, and a
 * second takes values times x with its parts swapped; each gives one part of the result. */
#include "spmv/cpu/kernels.h"

#include "cpu/gather.h"
#include "spmv/slices/parts.h"

#if SPMV_DOUBLE
typedef lk_f64 vector;
#define fuse lk_f64_fuse
#else
typedef lk_f32 vector;
#define fuse lk_f32_fuse
#endif
typedef vector loose_vector __attribute__((aligned(sizeof(spmv_real))));

enum {
    SIZE = sizeof(spmv_element),
    LANES = LK_VECTOR_BYTES / SIZE,
    VECTORS = SPMV_LANES / LANES,
    AHEAD = 4096 /* bytes: 1024 is 5% slower */
};

#define EACH_VECTOR _Pragma("GCC unroll 16") for (int v = 0; v < VECTORS; v++)

typedef struct sums {
    vector of[SPMV_PARTS][VECTORS];
} sums;

typedef union lane_sums {
    vector vectors[VECTORS];
    spmv_element lanes[SPMV_LANES];
} lane_sums;

/* Where a slice is read, at its current slot. */
typedef struct cursor {
    const spmv_step *step;
    int run, within; /* slots of a step, and those of this one that are done */
    const uchar *offsets, *values, *dictionary;
    const spmv_element *x; /* from which bases count */
} cursor;

/* The lanes of a shuffle that does to each pair what it does to the first. */
#if LK_VECTOR_BYTES >> SPMV_DOUBLE == 8
#define LANE_PAIRS(a, b) a, b
#elif LK_VECTOR_BYTES >> SPMV_DOUBLE == 16
#define LANE_PAIRS(a, b) a, b, (a) + 2, (b) + 2
#else
#define LANE_PAIRS(a, b) a, b, (a) + 2, (b) + 2, (a) + 4, (b) + 4, (a) + 6, (b) + 6
#endif

LK_INLINE vector swap_parts(vector a) {
    return __builtin_shufflevector(a, a, LANE_PAIRS(1, 0));
}

LK_INLINE vector load_values(const cursor *c, int code, int v) {
    if (code == SPMV_VALUES_FULL)
        return ((const vector *)c->values)[v];
    if (code == SPMV_VALUES_DICTIONARY)
        return (vector)lk_lanes_gather(c->dictionary, SIZE, c->values + v * LANES, 1);
    if (code == SPMV_VALUES_FEW)
        return (vector)lk_lanes_look_up(c->dictionary, SIZE, c->values + v * LANES);
    return (vector)lk_lanes_repeat(c->values, SIZE);
}

/* The hardware fetches ahead only within a page. */
LK_INLINE void fetch_ahead(const void *at, int bytes) {
    for (int line = 0; line < bytes; line += LK_CACHE_LINE)
        __builtin_prefetch((const char *)at + line + AHEAD);
}

LK_INLINE void advance(cursor *c, int offset_bytes, int code) {
    const int lane_bytes = code == SPMV_VALUES_FULL ? SIZE : code != SPMV_VALUES_SHARED;
    fetch_ahead(c->values, SPMV_LANES * lane_bytes);
    fetch_ahead(c->offsets, SPMV_LANES * offset_bytes);
    c->values += spmv_slot_bytes(lane_bytes, offset_bytes, SIZE);
    if (offset_bytes && ++c->within < c->run)
        return;
    c->within = 0;
    c->step++;
    c->offsets += SPMV_LANES * offset_bytes;
}

LK_INLINE void add_slot(sums *s, cursor *c, bool masked, int offset_bytes, int code) {
    const spmv_element *x = c->x + c->step->base + c->within;
    const uint mask = c->step->mask;
    if (!offset_bytes && code != SPMV_VALUES_FULL)
        fetch_ahead(x, SPMV_LANES * SIZE);
    EACH_VECTOR {
        const uchar *offsets = c->offsets + v * LANES * offset_bytes;
        const vector a = load_values(c, code, v);
        const vector b = offset_bytes ? (vector)lk_lanes_gather(x, SIZE, offsets, offset_bytes)
                                      : ((const loose_vector *)x)[v];
#pragma GCC unroll 2
        for (int p = 0; p < SPMV_PARTS; p++) {
            const lk_u32 old = (lk_u32)s->of[p][v];
            const lk_u32 sum = (lk_u32)fuse(a, p ? swap_parts(b) : b, (vector)old);
            s->of[p][v] =
                (vector)(masked ? lk_lanes_select(mask >> v * LANES, SIZE, sum, old) : sum);
        }
    }
    advance(c, offset_bytes, code);
}

LK_INLINE void sum_slice_as(const lk_spmv_slices *m, spmv_slice slice, const spmv_element *x,
                            lane_sums *result, int offset_bytes, int code) {
    const int run = offset_bytes ? spmv_run(slice) : 1,
              count = spmv_step_of(spmv_width(slice), run);
    const spmv_step *steps = spmv_steps(m->pattern.data, slice), *end = steps + count;
    cursor c = {steps,
                run,
                0,
                (const uchar *)steps + spmv_step_bytes(count),
                spmv_at(m->values.data, slice.values),
                spmv_at(m->values.data, spmv_dictionary(slice)),
                x + spmv_first_column(slice)};
    sums s;
    EACH_VECTOR
        SPMV_EACH_PART s.of[p][v] = (vector){0};
    while (c.step < end) {
        while (c.step < end && !~c.step->mask)
            add_slot(&s, &c, false, offset_bytes, code);
        if (c.step < end)
            add_slot(&s, &c, true, offset_bytes, code);
    }
    EACH_VECTOR {
        const vector straight = s.of[0][v], crossed = s.of[SPMV_PARTS - 1][v];
        const vector real = straight - swap_parts(straight),
                     imaginary = crossed + swap_parts(crossed);
        [[maybe_unused]] const vector both = __builtin_shufflevector(
            real, imaginary, LANE_PAIRS(0, sizeof real / sizeof(spmv_real) + 1));
        result->vectors[v] = SPMV_PARTS == 1 ? straight : both;
    }
}

LK_INLINE void sum_slice_with(const lk_spmv_slices *m, spmv_slice slice, const spmv_element *x,
                              lane_sums *result, int offset_bytes) {
    const int code = spmv_value_code(slice);
    if (code == SPMV_VALUES_FULL)
        sum_slice_as(m, slice, x, result, offset_bytes, SPMV_VALUES_FULL);
    else if (code == SPMV_VALUES_DICTIONARY)
        sum_slice_as(m, slice, x, result, offset_bytes, SPMV_VALUES_DICTIONARY);
    else if (code == SPMV_VALUES_FEW)
        sum_slice_as(m, slice, x, result, offset_bytes, SPMV_VALUES_FEW);
    else
        sum_slice_as(m, slice, x, result, offset_bytes, SPMV_VALUES_SHARED);
}

LK_INLINE spmv_element add_lanes(lane_sums *s) {
    vector all = s->vectors[0];
    EACH_VECTOR
        all = v ? all + s->vectors[v] : all;
    s->vectors[0] = all;
#pragma GCC unroll 4
    for (int half = LANES / 2; half > 0; half /= 2)
        for (int lane = 0; lane < half; lane++)
            SPMV_EACH_PART s->lanes[lane].part[p] += s->lanes[lane + half].part[p];
    return s->lanes[0];
}

LK_INLINE void store(spmv_element *y, spmv_element sum, spmv_scales scales, bool scaled) {
    *y = scaled ? spmv_result(spmv_widen(sum), scales, y) : sum;
}

LK_INLINE void store_slice(const lk_spmv_product *p, spmv_slice slice, lane_sums *s,
                           spmv_scales scales, bool scaled) {
    const int code = spmv_row_code(slice);
    spmv_element *y = (spmv_element *)(spmv_is_partial(slice) ? p->partial_sums : p->y) + slice.row;
    const ushort *list = spmv_listed_rows(p->store->slices.pattern.data, slice);
    if (code == SPMV_ROWS_IN_ORDER && !scaled)
        EACH_VECTOR ((loose_vector *)y)
            [v] = s->vectors[v];
    else if (code == SPMV_ROWS_IN_ORDER)
        for (int lane = 0; lane < SPMV_LANES; lane++)
            store(y + lane, s->lanes[lane], scales, true);
    else if (code == SPMV_ROWS_LISTED)
        for (int lane = 0; lane < SPMV_LANES && list[lane] != SPMV_NO_ROW; lane++)
            store(y + list[lane], s->lanes[lane], scales, scaled);
    else
        store(y, add_lanes(s), scales, scaled);
}

static void multiply_slices(const lk_spmv_product *p, int64_t first, int64_t end) {
    const lk_spmv_slices *m = &p->store->slices;
    const spmv_scales scales = spmv_scales_of(p);
    const bool scaled = lk_spmv_is_scaled(&p->scales);
    for (int64_t i = first; i < end; i++) {
        const spmv_slice slice = m->slices[i];
        lane_sums s;
        if (spmv_offset_bytes(slice) == 0)
            sum_slice_with(m, slice, p->x, &s, 0);
        else if (spmv_offset_bytes(slice) == 2)
            sum_slice_with(m, slice, p->x, &s, 2);
        else
            sum_slice_with(m, slice, p->x, &s, 4);
        if (scaled && !spmv_is_partial(slice))
            store_slice(p, slice, &s, scales, true);
        else
            store_slice(p, slice, &s, scales, false);
    }
}

static void finish_splits(const lk_spmv_product *p, int64_t first, int64_t end) {
    const spmv_split *splits = p->store->slices.splits;
    const spmv_element *partial_sums = p->partial_sums;
    for (const spmv_split *split = splits + first; split < splits + end; split++) {
        spmv_element *y = (spmv_element *)p->y + split->row;
        *y = spmv_result(spmv_sum_parts(split, p->store->slices.links, partial_sums, 0, 1),
                         spmv_scales_of(p), y);
    }
}

/* Elements that nothing uses go to the piece's spare place, since a branch would be guessed wrong.
 */
static void reorder_x(const lk_spmv_product *p, int64_t first, int64_t end) {
    const int32_t *ranks = p->store->slices.ranks;
    const int64_t spare = p->store->pattern.columns + first / LK_SPMV_PIECE;
    const spmv_element *x = p->x;
    spmv_element *ranked = p->y;
    for (int64_t column = first; column < end; column++)
        ranked[ranks[column] + ((spare + 1) & ranks[column] >> 31)] = x[column];
}

#define SYMBOL(name) LK_ISA_SYMBOL(name)
const lk_spmv_kernels SYMBOL(SPMV_TYPED(lk_spmv_kernels)) = {multiply_slices, finish_splits,
                                                             reorder_x};
