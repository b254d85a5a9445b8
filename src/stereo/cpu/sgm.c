/* SGM on the CPU. All is in bytes, and a vector's lanes are candidates of one pixel, in falling
 * order of disparity.
 *
 * Strips of columns, or of diagonals, go down and back up, and add their tolls into the volume.
 * Then each row goes right and back left, and its totals are picked from as they are made. Own
 * costs are worked out again for each path, which takes less time than reading them would. */
#include "stereo/cpu/census.h"
#include "stereo/cpu/check.h"
#include "stereo/cpu/pick.h"

enum {
    STRIP_BYTES = 16 << 10, /* of sums: half of a first-level cache */
    SHORT_VECTORS = 4,      /* a range of up to this many gets loops of its own */
    AHEAD_BYTES = 2 << 10
};

/* What a step does with its tolls. */
typedef enum duty {
    START,  /* stores them as the totals */
    ADD,    /* adds them to the totals */
    ONWARD, /* does that with the own costs too, which it keeps */
    BACK    /* takes the own costs that were kept, and completes the totals */
} duty;

/* What is constant in each copy of a loop. */
typedef struct form {
    duty job;
    int vectors; /* of a pixel; 0 for more than SHORT_VECTORS */
    bool shifts;
} form;

enum {
    FORMS = 2 * (SHORT_VECTORS + 1) /* of each duty */
};

typedef struct walker {
    vector p1;
    vector padding; /* NO_COST in the last vector's spare lanes, 0 in the others */
    vector kept_bits; /* of a byte, after the shift */
    int shift;
    planes planes;
    const tables *tables;
} walker;

/* A pixel's vectors. */
typedef struct stop {
    probe probe;
    const vector *totals;
    vector *new_totals;
    vector *costs;
    vector *lowest; /* of the complete totals, in each lane */
} stop;

static walker make_walker(const stereo_frame *frame, tables *t) {
    const stereo_settings *settings = &frame->settings;
    make_tables(t);
    walker w = {.p1 = splat((lane)settings->p1),
                .kept_bits = splat(0xFF >> settings->path_shift),
                .shift = settings->path_shift,
                .planes = planes_of(settings, frame->left_plane),
                .tables = t};
    for (int i = 0; i < LANES; i++)
        w.padding[i] = w.planes.slots - LANES + i < settings->disparities ? 0 : NO_COST;
    return w;
}

LK_INLINE form form_of(duty job, int number) {
    return (form){job, number / 2, number % 2};
}

LK_INLINE int form_number(const walker *w) {
    const int vectors = (int)(w->planes.slots / LANES);
    return 2 * (vectors <= SHORT_VECTORS ? vectors : 0) + (w->shift != 0);
}

LK_INLINE int vectors_of(const walker *w, form f) {
    return f.vectors ? f.vectors : (int)(w->planes.slots / LANES);
}

/* stereo_path_step() for a path's sums. It takes the least of them in every lane, and returns the next. */
LK_INLINE vector advance(const walker *w, form f, vector *sums, vector least, lane jump,
                       const stop *at) {
    const duty job = f.job;
    const int count = vectors_of(w, f);
    const vector ceiling = least + splat(jump);
    vector before = splat(NO_COST), same = sums[0];
    vector lowest_sum = splat(NO_COST), lowest_total = splat(NO_COST);
#pragma GCC unroll 4
    for (int v = 0; v < count; v++) {
        const bool last = v == count - 1;
        const vector after = last ? splat(NO_COST) : sums[v + 1];
        const vector near = lk_u8_add_capped(
            lk_u8_min(lk_u8_shift_up(before, same), lk_u8_shift_down(same, after)), w->p1);
        const vector tolls = lk_u8_min(lk_u8_min(same, near), ceiling) - least;
        const vector costs = job == BACK ? at->costs[v] : own_costs(&at->probe, v * LANES);
        sums[v] = last ? (costs + tolls) | w->padding : costs + tolls;
        lowest_sum = lk_u8_min(lowest_sum, sums[v]);

        vector totals = f.shifts ? (vector)((lk_u16)tolls >> w->shift) & w->kept_bits : tolls;
        if (job != START)
            totals += at->totals[v];
        if (job == ONWARD) {
            totals += costs;
            at->costs[v] = costs;
        }
        if (job == BACK && last)
            totals |= w->padding;
        lowest_total = lk_u8_min(lowest_total, totals);
        at->new_totals[v] = totals;
        before = same;
        same = after;
    }
    if (job == BACK)
        *at->lowest = lowest_total;
    return lk_u8_all_lowest(lowest_sum);
}

LK_INLINE vector *volume_at(const stereo_frame *frame, const planes *p, int x, int y) {
    return (vector *)(frame->volume + stereo_place(frame, x, y) * p->slots);
}

/* Part of a row of a strip, whose columns and links do not wrap around. */
typedef struct stretch {
    int x, y, pixels;
    const uchar *links;
    vector *sums;
    lane *least;
    int64_t ahead; /* rows to the one that is walked next */
} stretch;

LK_INLINE void cross_with(const stereo_frame *frame, walker w, stretch s, form f) {
    const int count = vectors_of(&w, f);
    const uchar *row = plane_row(&w.planes, 0, s.y);
    vector *totals = volume_at(frame, &w.planes, s.x, s.y);
    const int64_t ahead = s.ahead * frame->settings.width * count;
    for (int i = 0; i < s.pixels; i++, totals += count, s.sums += count) {
        for (int v = 0; v < count; v += LK_CACHE_LINE / LANES)
            __builtin_prefetch(totals + ahead + v, 1, 2);
        const stop at = {.probe = probe_at(w.tables, row, w.planes.pitch, s.x + i), .totals = totals, .new_totals = totals};
        s.least[i] = advance(&w, f, s.sums, splat(s.least[i]), s.links[i], &at)[0];
    }
}

static __attribute__((noinline)) void cross(const stereo_frame *frame, const walker *w,
                                            const stretch *s, duty job) {
#pragma GCC unroll 16
    for (int number = 0; number < FORMS; number++) {
        if (number == form_number(w) && job == START)
            cross_with(frame, *w, *s, form_of(START, number));
        else if (number == form_number(w))
            cross_with(frame, *w, *s, form_of(ADD, number));
    }
}

static void fetch_planes(const stereo_frame *frame, const planes *p, const stretch *s) {
    for (int plane = 0; plane < LINK_PLANES + frame->settings.paths / 2; plane++) {
        const uchar *from = plane_row(p, plane, s->y + s->ahead) + s->x;
        const int64_t bytes = s->pixels + (plane < LEFT_PLANES ? p->slots : 0);
        for (int64_t at = 0; at < bytes + LK_CACHE_LINE; at += LK_CACHE_LINE)
            __builtin_prefetch(from + at, 0, 2);
    }
}

static int most_lines(const stereo_settings *settings) {
    return (int)lk_max(STRIP_BYTES / planes_of(settings, NULL).slots, 1);
}

/* One row of a strip. Going back, a pixel's link is that of the one after it on its line. */
static void cross_row(const stereo_frame *frame, const walker *w, lk_stereo_strip strip, int y,
                      bool back, stretch s) {
    const stereo_settings *settings = &frame->settings;
    const bool at_end = y == (back ? 0 : settings->height - 1);
    const int link_y = back ? min(y + 1, settings->height - 1) : y;
    s.y = y;
    s.ahead = at_end ? 0 : back ? -1 : 1;
    for (int line = strip.first; line < strip.first + strip.lines; line += s.pixels) {
        const int link_x = stereo_line_column(settings, strip.axis, line, link_y);
        s.x = stereo_line_column(settings, strip.axis, line, y);
        s.pixels = min(strip.first + strip.lines - line, settings->width - max(s.x, link_x));
        s.links = plane_row(&w->planes, LINK_PLANES + strip.axis, link_y) + link_x;
        fetch_planes(frame, &w->planes, &s);
        cross(frame, w, &s, strip.axis == STEREO_COLUMNS && !back ? START : ADD);
        s.sums += s.pixels * (w->planes.slots / LANES);
        s.least += s.pixels;
    }
}

/* Sums of 0 start a path, as they make every toll 0. */
static void walk(const stereo_frame *frame, lk_stereo_strip strip, void *scratch) {
    const int height = frame->settings.height;
    tables t;
    const walker w = make_walker(frame, &t);
    const int64_t bytes = strip.lines * w.planes.slots;
    const stretch s = {.sums = scratch, .least = (lane *)scratch + bytes};
    for (int back = 0; back < 2; back++) {
        memset(scratch, 0, (size_t)(bytes + strip.lines));
        for (int step = 0; step < height; step++)
            cross_row(frame, &w, strip, back ? height - 1 - step : step, back, s);
    }
}

/* A band's scratch memory. */
typedef struct workspace {
    lk_stereo_arena arena;
    vector *sums;
    vector *totals; /* these two are the row's */
    vector *costs;
    vector *batch_totals;
    vector *batch_lowest;
    lane *lowest; /* each pixel's cost, for the left-right check */
    uint *claims;
    vector least; /* of the sums */
} workspace;

static workspace lay_out(const stereo_settings *settings, char *scratch) {
    const int64_t slots = planes_of(settings, NULL).slots;
    const int64_t width = lk_round_up(settings->width, BATCH);
    workspace w = {.arena = {scratch}};
    w.sums = lk_stereo_take(&w.arena, slots, 1);
    w.totals = lk_stereo_take(&w.arena, settings->width * slots, 1);
    w.costs = lk_stereo_take(&w.arena, settings->width * slots, 1);
    w.batch_totals = lk_stereo_take(&w.arena, BATCH * slots, 1);
    w.batch_lowest = lk_stereo_take(&w.arena, BATCH, sizeof(vector));
    w.lowest = lk_stereo_take(&w.arena, width, 1);
    w.claims = lk_stereo_take(&w.arena, CHECK_WORDS * width, sizeof(uint));
    return w;
}

/* Pixels [from, to) of a row, rightwards or BACK. A short range's sums stay in registers. */
LK_INLINE void follow_with(const stereo_frame *frame, walker w, workspace *given, int y, int from,
                           int to, form f) {
    const workspace s = *given;
    const int count = vectors_of(&w, f);
    const uchar *row = plane_row(&w.planes, 0, y);
    const uchar *links = plane_row(&w.planes, LINK_PLANES + STEREO_ROWS, y);
    const vector *volume = volume_at(frame, &w.planes, 0, y);
    vector held[SHORT_VECTORS];
    for (int v = 0; v < f.vectors; v++)
        held[v] = s.sums[v];
    vector *sums = f.vectors ? held : s.sums;
    vector least = s.least;
    for (int64_t x = from; f.job == ONWARD && x < to; x++) {
        for (int v = 0; v < count; v += LK_CACHE_LINE / LANES)
            __builtin_prefetch((const char *)(volume + x * count + v) + AHEAD_BYTES);
        const stop at = {.probe = probe_at(w.tables, row, w.planes.pitch, x), .totals = volume + x * count,
                         .new_totals = s.totals + x * count, .costs = s.costs + x * count};
        least = advance(&w, f, sums, least, links[x], &at);
    }
    for (int64_t x = to - 1; f.job == BACK && x >= from; x--) {
        const stop at = {.totals = s.totals + x * count,
                         .new_totals = s.batch_totals + (x - from) * count,
                         .costs = s.costs + x * count,
                         .lowest = s.batch_lowest + (x - from)};
        least = advance(&w, f, sums, least, links[x + 1], &at);
    }
    for (int v = 0; v < f.vectors; v++)
        s.sums[v] = held[v];
    given->least = least;
}

static __attribute__((noinline)) void follow(const stereo_frame *frame, const walker *w,
                                             workspace *s, int y, int from, int to, duty job) {
#pragma GCC unroll 16
    for (int number = 0; number < FORMS; number++) {
        if (number == form_number(w) && job == ONWARD)
            follow_with(frame, *w, s, y, from, to, form_of(ONWARD, number));
        else if (number == form_number(w))
            follow_with(frame, *w, s, y, from, to, form_of(BACK, number));
    }
}

/* The links before a row's first pixel and after its last are 0, which starts each path. */
static __attribute__((nonnull)) void match(const stereo_frame *frame, lk_stereo_band band,
                                           void *scratch) {
    static const lane no_texture[BATCH];
    const stereo_settings *settings = &frame->settings;
    const int width = settings->width;
    tables t;
    const walker w = make_walker(frame, &t);
    workspace s = lay_out(settings, scratch);
    alignas(LK_CACHE_LINE) picks p = {0};
    memset(s.sums, 0, (size_t)w.planes.slots);
    for (int y = band.top; y < band.top + band.rows; y++) {
        follow(frame, &w, &s, y, 0, width, ONWARD);
        for (int x = (width - 1) / BATCH * BATCH; x >= 0; x -= BATCH) {
            const batch b = {(const lane *)s.batch_totals, s.batch_lowest, w.planes.slots,
                             min(BATCH, width - x)};
            follow(frame, &w, &s, y, x, x + b.pixels, BACK);
            publish_batch(frame, settings, &b, no_texture, x, y, &p);
            memcpy(s.lowest + x, p.lowest, sizeof p.lowest);
        }
        if (settings->left_right)
            check_row(frame, y, s.lowest, s.claims);
    }
}

static int64_t scratch_bytes(const stereo_settings *settings, int) {
    const int64_t strip_bytes = most_lines(settings) * (planes_of(settings, NULL).slots + 1);
    return lk_max(lk_max(lk_round_up(strip_bytes, LK_CACHE_LINE), encode_bytes(settings)),
                  lay_out(settings, NULL).arena.bytes);
}

static void size_buffers(const stereo_settings *settings, lk_stereo_sizes *sizes) {
    const planes p = planes_of(settings, NULL);
    sizes->bytes[LK_STEREO_LEFT_PLANE] = settings->height * p.row_bytes;
    sizes->bytes[LK_STEREO_VOLUME] = p.slots * settings->width * settings->height;
}

const lk_stereo_matcher LK_ISA_SYMBOL(lk_stereo_sgm) = {.lanes = LANES,
                                                        .scratch_bytes = scratch_bytes,
                                                        .match = match,
                                                        .size_buffers = size_buffers,
                                                        .most_lines = most_lines,
                                                        .encode = encode,
                                                        .walk = walk};
