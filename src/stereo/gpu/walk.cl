/* SGM's paths along one AXIS.
 *
 * LANES work-items have a line, and each has SLOTS neighbouring candidates. They walk it from both
 * ends at once, with one path in each half of a word, so that an instruction serves both and the
 * sums never leave registers. Each path adds its tolls into the volume, and past the middle finds
 * there those of the other. So the volume is a byte a cell however many paths there are, and memory
 * and arithmetic take about as long as each other.
 *
 * The columns come first, and start the totals. The rows come last: past their middle the totals
 * are complete, and go to local memory instead, where they are scanned as SAD's costs are.
 *
 * A turn loads all that STEPS steps need before it makes any. A line is lengthened to an even
 * number of turns, and the volume has room for that; a path restarts where it enters the image, as
 * the link there is 0. */
#define ITEMS (LINES * LANES)
#define QUADS (SLOTS / 4)
#define BUSY_LANES ((DISPARITIES + SLOTS - 1) / SLOTS)
#define PIXEL_QUADS (BUSY_LANES * QUADS)
#define ON_ROWS (AXIS == STEREO_ROWS)
#define BOTH(value) ((uint)(value) * 0x10001U)
#define OUT_OF_RANGE BOTH(0x100) /* more than any sum */

/* Where a work-item finds what it needs of a pixel. The pitches are constants, so the turn's other
 * pixels in that row or column are at constant offsets from here, which cost no instructions. */
typedef struct anchor {
    const LK_GLOBAL uint2 *left;
    const LK_GLOBAL uint *right[4]; /* the first code in each quarter */
    LK_GLOBAL uint *totals;
} anchor;

/* What is at one end's pixel. */
typedef struct stop {
    LK_GLOBAL uint *place;
    uint2 left;
    uint right[SLOTS];
    uint totals[QUADS];
} stop;

typedef struct walker {
    int lane;
    int line;
    bool is_real; /* a group's last lines may be spare */
    int axis;
    int length;
    int x[2]; /* of each end's next pixel */
    uint back_link;
    uint sums[SLOTS];
} walker;

/* The volume's rows are shorter than the planes' by the candidates' reach. */
LK_INLINE lk_long volume_place(const stereo_frame *frame, int x, int y) {
    return ((lk_long)y * (frame->settings.pitch - LANES * SLOTS) + x) * PIXEL_QUADS;
}

LK_INLINE bool is_busy(const walker *w) {
    return w->is_real && (BUSY_LANES == LANES || w->lane < BUSY_LANES);
}

LK_INLINE anchor anchor_at(const stereo_frame *frame, const walker *w, int x, int y) {
    const lk_long row = stereo_plane_place(frame, 0, y);
    anchor at;
    at.left = (const LK_GLOBAL uint2 *)frame->left_plane + row + x;
    LK_UNROLL
    for (int j = 0; j < 4; j++)
        at.right[j] = frame->right_plane + row +
                      (right_place(&frame->settings, x + j) + (LANES - 1 - w->lane) * QUADS);
    at.totals = (LK_GLOBAL uint *)frame->volume + volume_place(frame, x, y) + w->lane;
    return at;
}

/* A pixel's totals are in the order in which the work-items can read them together. */
LK_INLINE void load_stop(const stereo_frame *frame, const anchor *from, int dx, int dy,
                         bool has_totals, stop *at) {
    const lk_long down = stereo_plane_place(frame, 0, dy);
    at->place = from->totals + volume_place(frame, dx, dy);
    at->left = from->left[down + dx];
    LK_UNROLL
    for (int j = 0; j < SLOTS; j++)
        at->right[j] = from->right[(dx + j) % 4][down + (dx + j) / 4];
    LK_UNROLL
    for (int q = 0; q < QUADS; q++)
        at->totals[q] = has_totals ? at->place[q * BUSY_LANES] : 0;
}

/* Loads every other stop of the turn that starts at `step`: those of one end. */
LK_INLINE void arrive(const stereo_frame *frame, walker *w, int end, int step, bool has_totals,
                      stop *stops) {
    const stereo_settings *settings = &frame->settings;
    const int lowest = end ? w->length - STEPS - step : step;
    anchor from = anchor_at(frame, w, ON_ROWS ? lowest : w->x[end], ON_ROWS ? w->line : lowest);
    LK_UNROLL
    for (int i = 0; i < STEPS; i++) {
        const int further = end ? STEPS - 1 - i : i;
        stop *at = stops + 2 * i + end;
        if (AXIS >= STEREO_FALLING) {
            from = anchor_at(frame, w, w->x[end], lowest);
            const int x = w->x[end] + (end ? -1 : 1) * stereo_axis_dx(w->axis);
            w->x[end] = x < 0 ? settings->width - 1 : x < settings->width ? x : 0;
        }
        load_stop(frame, &from, ON_ROWS ? further : 0, ON_ROWS ? 0 : further,
                  has_totals && is_busy(w), at);
    }
}

LK_INLINE uint most_costs(uint code, uint back_code) {
    return lk_bytes_to_halves(code, back_code, STEREO_CENSUS_BITS / 8, true);
}

/* stereo_own_cost() of candidate j of this work-item, at both ends. */
LK_INLINE uint own_costs(const stop *ends, int j) {
    const uint ahead = ends[0].right[SLOTS - 1 - j];
    const uint back = ends[1].right[SLOTS - 1 - j];
    const uint distances = stereo_code_distance(ends[0].left.x, ahead) +
                           stereo_code_distance(ends[1].left.x, back) * 0x10000;
    const uint costs = lk_halves_min(distances, most_costs(ahead, back));
    return MASKED ? lk_halves_min(costs, most_costs(ends[0].left.x, ends[1].left.x)) : costs;
}

/* stereo_path_step() at both ends. */
LK_INLINE void advance(const stereo_settings *settings, walker *w, LK_LOCAL lk_lane_news *scratch,
                       bool adds_costs, stop *ends) {
    uint lowest = w->sums[0];
    LK_UNROLL
    for (int j = 1; j < SLOTS; j++)
        lowest = lk_halves_min(lowest, w->sums[j]);
    const lk_lane_news news =
        lk_lanes_exchange(scratch, LANES, w->sums[0], w->sums[SLOTS - 1], lowest);
    const uint ceiling =
        news.least + lk_bytes_to_halves(ends[0].left.y, w->back_link, w->axis, false);
    w->back_link = ends[1].left.y;

    uint before = news.before | (w->lane == 0 ? OUT_OF_RANGE : 0);
    const uint beyond = news.after | (w->lane == LANES - 1 ? OUT_OF_RANGE : 0);
    uint shares[SLOTS];
    LK_UNROLL
    for (int j = 0; j < SLOTS; j++) {
        const uint same = w->sums[j];
        const uint after = j + 1 < SLOTS ? w->sums[min(j + 1, SLOTS - 1)] : beyond;
        const uint near = lk_halves_add(lk_halves_min(before, after), BOTH(settings->p1));
        const uint tolls = lk_halves_min(lk_halves_min(near, same), ceiling) - news.least;
        const uint costs = own_costs(ends, j);
        const bool is_spare = LANES * SLOTS > DISPARITIES && w->lane * SLOTS + j >= DISPARITIES;
        w->sums[j] = tolls + costs + (is_spare ? OUT_OF_RANGE : 0);
        shares[j] =
            (PATH_SHIFT ? tolls >> PATH_SHIFT & BOTH(0xFF) : tolls) + (adds_costs ? costs : 0);
        before = same;
    }
    LK_UNROLL
    for (int q = 0; q < QUADS; q++) {
        const uint low = shares[4 * q] + shares[4 * q + 1] * 0x100;
        const uint high = shares[4 * q + 2] + shares[4 * q + 3] * 0x100;
        ends[0].totals[q] += lk_bytes_pick(low, high, 0x5410);
        ends[1].totals[q] += lk_bytes_pick(low, high, 0x7632);
    }
}

#define PIXELS (2 * STEPS)                          /* of a turn */
#define PIXEL_WORDS (PART_SLOTS / COSTS_A_WORD | 4) /* an odd number of vectors, for the banks */
#define TABLE_WORDS (PIXELS * PARTS * PIXEL_WORDS)  /* of a line */

LK_INLINE LK_LOCAL uint *part_of(LK_LOCAL uint *table, int pixel, int part) {
    return table + (part * PIXELS + pixel) * PIXEL_WORDS;
}

LK_INLINE void table_totals(const walker *w, const stop *at, LK_LOCAL uint *table, int pixel) {
    LK_UNROLL
    for (int q = 0; q < QUADS; q++) {
        const uint index = w->lane * SLOTS + 4 * q;
        if (index < DISPARITIES)
            *(LK_LOCAL uint2 *)(part_of(table, pixel, index / PART_SLOTS) +
                                index % PART_SLOTS / COSTS_A_WORD) =
                lk_uint2(lk_bytes_pick(at->totals[q], 0, 0x4140),
                         lk_bytes_pick(at->totals[q], 0, 0x4342));
    }
}

/* Finds and publishes the winners of the turn that starts at `step`. */
LK_INLINE void decide(const stereo_frame *frame, const walker *w, LK_LOCAL uint *table, int step) {
    lk_barrier_within(LANES);
    LK_ROLLED
    for (int task = w->lane; task < PIXELS * PARTS; task += LANES) {
        const int base = task / PIXELS * PART_SLOTS;
        LK_LOCAL uint *own = table + task * PIXEL_WORDS;
        const summary found = scan(own, base, min(DISPARITIES - base, PART_SLOTS));
        *(LK_LOCAL summary *)own = found;
    }
    lk_barrier_within(LANES);
    LK_ROLLED
    for (int pixel = w->lane; pixel < PIXELS; pixel += LANES) {
        summary whole = *(LK_LOCAL summary *)part_of(table, pixel, 0);
        for (int part = 1; part < PARTS; part++)
            whole =
                merge(whole, *(LK_LOCAL summary *)part_of(table, pixel, part), part * PART_SLOTS);
        const int x = pixel % 2 ? w->length - 1 - step - pixel / 2 : step + pixel / 2;
        if (w->is_real && x < frame->settings.width)
            stereo_publish(frame, x, w->line, whole.winner, 0);
    }
    lk_barrier_within(LANES);
}

LK_INLINE void take_turn(const stereo_frame *frame, walker *w, LK_LOCAL lk_lane_news *scratch,
                         LK_LOCAL uint *table, int step, bool past_middle) {
    const bool starts = AXIS == STEREO_COLUMNS && !past_middle;
    const bool completes = ON_ROWS && past_middle;
    stop stops[PIXELS];
    arrive(frame, w, 0, step, !starts, stops);
    arrive(frame, w, 1, step, !starts, stops);
    LK_UNROLL
    for (int i = 0; i < PIXELS; i += 2)
        advance(&frame->settings, w, scratch, starts, stops + i);
    LK_UNROLL
    for (int i = 0; i < PIXELS; i++) {
        if (completes)
            table_totals(w, stops + i, table, i);
        LK_UNROLL
        for (int q = 0; q < QUADS; q++)
            if (!completes && is_busy(w))
                stops[i].place[q * BUSY_LANES] = stops[i].totals[q];
    }
    if (completes)
        decide(frame, w, table, step);
}

/* `part` is the axis; one program serves both diagonals. */
LK_KERNEL_SIZED(ITEMS, GROUPS_A_UNIT) stereo_walk(STEREO_PARAMETERS) {
    LK_SHARED lk_lane_news scratch[LK_HAS_SHUFFLES ? 1 : ITEMS];
    LK_SHARED uint4 tables[ON_ROWS ? LINES * TABLE_WORDS / 4 : 1];
    lk_bound_registers(GROUPS_A_UNIT);
    stereo_frame frame = STEREO_FRAME;
    frame.settings.disparities = DISPARITIES;
    frame.settings.pitch = PITCH;
    const int line = lk_group_x() * LINES + lk_item_x() / LANES;
    const int count = ON_ROWS ? given.height : given.width;
    const int middle = ((ON_ROWS ? given.width : given.height) + PIXELS - 1) / PIXELS * STEPS;
    walker w = {lk_item_x() % LANES, min(line, count - 1), line < count,
                AXIS >= STEREO_FALLING ? part : AXIS, 2 * middle};
    w.x[0] = w.line;
    w.x[1] =
        AXIS >= STEREO_FALLING ? stereo_line_column(&given, part, w.line, w.length - 1) : w.line;
    LK_LOCAL uint *table =
        (LK_LOCAL uint *)tables + (ON_ROWS ? lk_item_x() / LANES * TABLE_WORDS : 0);
    LK_ROLLED
    for (int step = 0; step < middle; step += STEPS)
        take_turn(&frame, &w, scratch, table, step, false);
    LK_ROLLED
    for (int step = middle; step < w.length; step += STEPS)
        take_turn(&frame, &w, scratch, table, step, true);
}
