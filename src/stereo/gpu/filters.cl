/* The tuned left-right check, speckle filter and fill.
 *
 * A group finds the regions of one tile in local memory, which settles nearly all of them: one that
 * is already too large to be a speckle stays, and a small one clear of the tile's edges goes. Only
 * the small ones at the edges enter the global forest, where pixel p is member p + 1, and member 0
 * stands for everything that is settled. */
enum {
    TILE_PIXELS = STEREO_TILE * STEREO_TILE,
    SETTLED = 0,
    AT_EDGE = 1 << 16 /* counted above a region's size */
};

/* A work-item's span: its first pixel in the image, and that pixel's number in the tile. */
typedef struct span {
    int x;
    int y;
    int first;
} span;

LK_INLINE span own_span(const stereo_settings *settings) {
    const int across = (settings->width + STEREO_TILE - 1) / STEREO_TILE;
    const int column = lk_item_x() % STEREO_TILE;
    const int row = lk_item_x() / STEREO_TILE * STEREO_SPAN;
    const span own = {lk_group_x() % across * STEREO_TILE + column,
                      lk_group_x() / across * STEREO_TILE + row, row * STEREO_TILE + column};
    return own;
}

LK_INLINE bool in_image(const stereo_settings *settings, span own, int j) {
    return own.x < settings->width && own.y + j < settings->height;
}

LK_INLINE uint member_at(const stereo_frame *frame, int x, int y) {
    return (uint)stereo_place(frame, x, y) + 1;
}

/* The left-right check, when there is no speckle filter to fuse it with. */
LK_KERNEL_SIZED(STEREO_ITEMS, STEREO_GROUPS_A_UNIT) stereo_check(STEREO_PARAMETERS) {
    const stereo_frame frame = STEREO_FRAME;
    const span own = own_span(&given);
    float values[STEREO_SPAN];
    LK_UNROLL
    for (int j = 0; j < STEREO_SPAN; j++)
        values[j] = in_image(&given, own, j) ? stereo_checked(&frame, own.x, own.y + j) : 0;
    LK_UNROLL
    for (int j = 0; j < STEREO_SPAN; j++)
        if (!stereo_is_valid(values[j]))
            stereo_disparity_row(&frame, own.y + j)[own.x] = values[j];
}

/* Joins a span's runs to the span above and the one to the left, once for each stretch along which
 * the same two runs touch. Bit j of `continues` says that pixel j is in the run of pixel j - 1. */
LK_INLINE void join_span(const stereo_settings *settings, const LK_LOCAL float *tile,
                         LK_LOCAL uint *forest, int first, uint continues) {
    uint touches = 0;
    uint left_continues = 0;
    LK_UNROLL
    for (int j = 0; j < STEREO_SPAN && first % STEREO_TILE > 0; j++) {
        const int at = first + j * STEREO_TILE;
        touches |= (uint)stereo_connected(settings, tile[at], tile[at - 1]) << j;
        if (j > 0)
            left_continues |=
                (uint)stereo_connected(settings, tile[at - 1], tile[at - 1 - STEREO_TILE]) << j;
    }
    uint joins = (touches & ~(touches << 1 & continues & left_continues)) << 1;
    if (first >= STEREO_TILE && stereo_connected(settings, tile[first], tile[first - STEREO_TILE]))
        joins |= 1;
    while (joins) {
        const int bit = lk_highest_bit(joins);
        const int at = first + max(bit - 1, 0) * STEREO_TILE;
        tile_region_join(forest, at, at - (bit ? 1 : STEREO_TILE));
        joins ^= 1U << bit;
    }
}

/* Adds each of a span's runs to its region's count, and points its first pixel at the root. */
LK_INLINE void count_span(LK_LOCAL uint *forest, LK_LOCAL uint *counts, int first, uint valid,
                          uint continues) {
    const bool at_side = first % STEREO_TILE == 0 || first % STEREO_TILE == STEREO_TILE - 1;
    for (uint rest = valid; rest;) {
        const int end = lk_highest_bit(rest);
        const int start = lk_highest_bit(rest & ~continues);
        const int at = first + start * STEREO_TILE;
        const bool at_edge =
            at_side || at < STEREO_TILE || first + (end + 1) * STEREO_TILE >= TILE_PIXELS;
        const uint root = tile_region_root(forest, at);
        lk_atomic_min(forest + at, root);
        lk_atomic_add(counts + root, (uint)(end - start + 1 + (at_edge ? AT_EDGE : 0)));
        rest &= (1U << start) - 1;
    }
}

LK_KERNEL_SIZED(STEREO_ITEMS, STEREO_GROUPS_A_UNIT) stereo_label(STEREO_PARAMETERS) {
    LK_SHARED float tile[TILE_PIXELS];
    LK_SHARED uint forest[TILE_PIXELS];
    LK_SHARED uint counts[TILE_PIXELS];
    const stereo_frame frame = STEREO_FRAME;
    const span own = own_span(&given);

    float values[STEREO_SPAN];
    LK_UNROLL
    for (int j = 0; j < STEREO_SPAN; j++)
        values[j] =
            in_image(&given, own, j) ? stereo_checked(&frame, own.x, own.y + j) : stereo_invalid();
    uint valid = 0;
    uint continues = 0;
    uint start = 0;
    LK_UNROLL
    for (int j = 0; j < STEREO_SPAN; j++) {
        const int at = own.first + j * STEREO_TILE;
        const bool connected = j > 0 && stereo_connected(&given, values[j], values[max(j - 1, 0)]);
        valid |= (uint)stereo_is_valid(values[j]) << j;
        continues |= (uint)connected << j;
        start = connected ? start : at;
        tile[at] = values[j];
        forest[at] = start;
        counts[at] = 0;
    }
    lk_barrier();
    join_span(&given, tile, forest, own.first, continues);
    lk_barrier();
    count_span(forest, counts, own.first, valid, continues);
    lk_barrier();

    const int tile_left = own.x - own.first % STEREO_TILE;
    const int tile_top = own.y - own.first / STEREO_TILE;
    uint root = 0;
    LK_UNROLL
    for (int j = 0; j < STEREO_SPAN; j++) {
        const uint at = own.first + j * STEREO_TILE;
        root = continues >> j & 1 ? root : forest[at];
        const uint count = counts[root];
        const bool small = count % AT_EDGE <= given.speckle;
        const bool open = small && count >= AT_EDGE;
        if (in_image(&given, own, j)) {
            const uint member = member_at(&frame, own.x, own.y + j);
            parents[member] = open ? member_at(&frame, tile_left + root % STEREO_TILE,
                                               tile_top + root / STEREO_TILE)
                                   : SETTLED;
            if (open)
                sizes[member] = root == at ? count % AT_EDGE : 0;
            else if (small)
                stereo_disparity_row(&frame, own.y + j)[own.x] = stereo_invalid();
        }
    }
    if (lk_global_x() == 0)
        parents[SETTLED] = SETTLED;
}

/* Joins regions across the top and left edges of each tile; a group has two tiles' worth of them.
 */
LK_KERNEL_SIZED(STEREO_ITEMS, STEREO_GROUPS_A_UNIT) stereo_stitch(STEREO_PARAMETERS) {
    const stereo_frame frame = STEREO_FRAME;
    const int across = (given.width + STEREO_TILE - 1) / STEREO_TILE;
    const int tile = lk_global_x() / (2 * STEREO_TILE);
    const int along = lk_global_x() % STEREO_TILE;
    const bool on_top = lk_global_x() / STEREO_TILE % 2 == 0;
    const int x = tile % across * STEREO_TILE + (on_top ? along : 0);
    const int y = tile / across * STEREO_TILE + (on_top ? 0 : along);
    const int other_x = x - !on_top;
    const int other_y = y - on_top;
    if (x >= given.width || y >= given.height || other_x < 0 || other_y < 0)
        return;
    volatile LK_GLOBAL uint *forest = parents;
    const uint a = lk_atomic_load(forest + member_at(&frame, x, y));
    const uint b = lk_atomic_load(forest + member_at(&frame, other_x, other_y));
    if (a != b && stereo_connected(&given, stereo_disparity_row(&frame, y)[x],
                                   stereo_disparity_row(&frame, other_y)[other_x]))
        stereo_region_join(forest, a, b);
}

/* Part 0 adds up the regions that span tiles, and part 1 drops those that are still small. */
LK_KERNEL_SIZED(STEREO_ITEMS, STEREO_GROUPS_A_UNIT) stereo_settle(STEREO_PARAMETERS) {
    const stereo_frame frame = STEREO_FRAME;
    const span own = own_span(&given);
    volatile LK_GLOBAL uint *forest = parents;
    uint open = 0;
    LK_UNROLL
    for (int j = 0; j < STEREO_SPAN; j++)
        if (in_image(&given, own, j))
            open |= (uint)(lk_atomic_load(forest + member_at(&frame, own.x, own.y + j)) != SETTLED)
                    << j;
    while (open) {
        const int j = lk_highest_bit(open);
        open ^= 1U << j;
        const uint member = member_at(&frame, own.x, own.y + j);
        const uint root = stereo_region_root(forest, member);
        if (root == SETTLED)
            continue;
        if (part == 0 && root != member && sizes[member])
            lk_atomic_add(sizes + root, sizes[member]);
        if (part == 1 && sizes[root] <= given.speckle)
            stereo_disparity_row(&frame, own.y + j)[own.x] = stereo_invalid();
    }
}

/* A group has a row, and each work-item a stretch of it, whose outermost values it shares. */
LK_KERNEL_SIZED(STEREO_ITEMS, STEREO_GROUPS_A_UNIT) stereo_fill_rows(STEREO_PARAMETERS) {
    LK_SHARED float firsts[STEREO_ITEMS];
    LK_SHARED float lasts[STEREO_ITEMS];
    const stereo_frame frame = STEREO_FRAME;
    LK_GLOBAL float *row = stereo_disparity_row(&frame, lk_group_x());
    const int item = lk_item_x();
    const int length = (given.width + STEREO_ITEMS - 1) / STEREO_ITEMS;
    const int from = item * length;
    const int to = min(from + length, given.width);
    float first = stereo_invalid();
    float last = stereo_invalid();
    for (int x = from; x < to; x++) {
        first = stereo_is_valid(first) ? first : row[x];
        last = stereo_is_valid(row[x]) ? row[x] : last;
    }
    firsts[item] = first;
    lasts[item] = last;
    lk_barrier();
    float before = stereo_invalid();
    float beyond = stereo_invalid();
    for (int i = item - 1; i >= 0 && !stereo_is_valid(before); i--)
        before = lasts[i];
    for (int i = item + 1; i < STEREO_ITEMS && !stereo_is_valid(beyond); i++)
        beyond = firsts[i];
    stereo_fill(row, from, to, before, beyond);
}
