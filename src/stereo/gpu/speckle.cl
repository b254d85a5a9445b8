/* The tuned speckle filter, which makes the left-right check on its way if no median has.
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

LK_INLINE uint member_at(const stereo_frame *frame, int x, int y) {
    return (uint)stereo_place(frame, x, y) + 1;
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
        values[j] = !in_image(&given, own, j) ? stereo_invalid()
                    : given.median            ? stereo_disparity_row(&frame, own.y + j)[own.x]
                                              : stereo_checked(&frame, own.x, own.y + j);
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
