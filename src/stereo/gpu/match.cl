/* The tuned matcher. There is no cost volume: a group moves a tile of STRIPS * STRIP pixels down a
 * band of rows, and only the current row's costs exist.
 *
 * Summing wants a work-item to have many pixels and few candidates, and finding a winner wants it
 * to have one pixel and many candidates, so each row's costs change hands through local memory.
 * Integer instructions bound both halves.
 *
 * A long range is cut into PARTS, each scanned by its own work-item. One too long for local memory
 * takes CHUNKS launches, which carry each pixel's summary in `parents`; `part` is the chunk. */
#define QUADS (PARTS * PART_SLOTS / STEREO_QUAD)
#define ITEMS (QUADS * STRIPS)
#define PIXELS (STRIPS * STRIP)
#define ROUNDS ((PIXELS * PARTS + ITEMS - 1) / ITEMS)

/* Where the costs of one part of one pixel are. The host pads PIXEL_WORDS and STRIP_SKEW so that
 * neither half of the work has bank conflicts. */
LK_INLINE LK_LOCAL uint *costs_of(LK_LOCAL uint *table, uint pixel, uint part) {
    return table + (part * PIXELS + pixel) * PIXEL_WORDS +
           (part * STRIPS + pixel / STRIP) * STRIP_SKEW;
}

/* The number of the first candidate of a part of a chunk. */
LK_INLINE int part_base(int chunk, int part) {
    return ((CHUNKS > 1 ? chunk * PARTS : 0) + part) * PART_SLOTS;
}

/* Merges a pixel's other parts, and earlier chunks, into the summary of its first part. */
LK_INLINE summary gather(const stereo_frame *frame, LK_LOCAL uint *table, summary found, int pixel,
                         int chunk, int x, int y) {
    for (int part = 1; part < PARTS && part_base(chunk, part) < frame->settings.disparities; part++)
        found =
            merge(found, *(LK_LOCAL summary *)costs_of(table, pixel, part), part_base(chunk, part));
    if (CHUNKS > 1) {
        LK_GLOBAL summary *carried =
            (LK_GLOBAL summary *)frame->parents + stereo_place(frame, x, y);
        if (chunk > 0)
            found = merge(*carried, found, part_base(chunk, 0));
        if (chunk < CHUNKS - 1)
            *carried = found;
    }
    return found;
}

/* Moves the texture of each pixel that a work-item finishes down to include plane row `row`. */
LK_INLINE void step_textures(const stereo_frame *frame, uint *textures, int left, int row,
                             bool full) {
    LK_UNROLL
    for (int round = 0; round < ROUNDS; round++) {
        const int pixel = lk_item_x() + round * ITEMS;
        if (!frame->settings.texture || pixel >= PIXELS)
            break;
        const LK_GLOBAL STEREO_SAMPLE *samples =
            frame->left_plane + stereo_plane_place(frame, left + pixel, row);
        textures[round] += stereo_row_texture(samples, WINDOW);
        if (full)
            textures[round] -= stereo_row_texture(samples - WINDOW * frame->settings.pitch, WINDOW);
    }
}

/* Groups along x are tiles, and along y bands. */
LK_KERNEL_SIZED(ITEMS, GROUPS_A_UNIT) stereo_match(STEREO_PARAMETERS) {
    LK_SHARED uint4 table_vectors[TABLE_WORDS / 4];
    LK_LOCAL uint *table = (LK_LOCAL uint *)table_vectors;
    const stereo_frame frame = STEREO_FRAME;
    const int chunk = part;
    const int tile_left = lk_group_x() * PIXELS;
    const int band_rows = (given.height + lk_groups_y() - 1) / lk_groups_y();
    const int top = lk_group_y() * band_rows;
    const int bottom = min(top + band_rows, given.height);

    const uint item = lk_item_x();
    const uint strip_left = item / QUADS * STRIP;
    const uint first_slot = item % QUADS * STEREO_QUAD;
    LK_LOCAL uint *strip_costs = costs_of(table, strip_left, first_slot / PART_SLOTS) +
                                 first_slot % PART_SLOTS / COSTS_A_WORD;
    const lk_long place = stereo_plane_place(&frame, tile_left + strip_left, top);
    const int last_index = part_base(chunk, 0) + first_slot + STEREO_QUAD - 1;
    const LK_GLOBAL STEREO_SAMPLE *left_row = left_plane + place;
    const LK_GLOBAL STEREO_SAMPLE *right_row = right_plane + place + (given.reach - last_index);

    cost_quad costs[STRIP] = {{{0}}};
    uint textures[ROUNDS] = {0};
    for (int row = top; row < top + WINDOW;
         row++, left_row += given.pitch, right_row += given.pitch) {
        step_down(costs, left_row, right_row, given.pitch, false);
        step_textures(&frame, textures, tile_left, row, false);
    }

    for (int y = top; y < bottom; y++, left_row += given.pitch, right_row += given.pitch) {
        LK_UNROLL
        for (int i = 0; i < STRIP; i++)
            store_quad(strip_costs + i * PIXEL_WORDS, costs[i]);
        lk_barrier();

        summary found[ROUNDS];
        LK_UNROLL
        for (int round = 0; round < ROUNDS; round++) {
            const uint task = item + round * ITEMS;
            const int base = part_base(chunk, PARTS > 1 ? task / PIXELS : 0);
            if (task < PIXELS * PARTS && base < given.disparities) {
                LK_LOCAL uint *own = costs_of(table, task % PIXELS, task / PIXELS);
                found[round] = scan(own, base, min(given.disparities - base, PART_SLOTS));
                if (task >= PIXELS)
                    *(LK_LOCAL summary *)own = found[round];
            }
        }
        lk_barrier();

        LK_UNROLL
        for (int round = 0; round < ROUNDS; round++) {
            const int pixel = item + round * ITEMS;
            const int x = tile_left + pixel;
            if (pixel < PIXELS && x < given.width) {
                const summary whole = gather(&frame, table, found[round], pixel, chunk, x, y);
                if (CHUNKS == 1 || chunk == CHUNKS - 1)
                    stereo_publish(&frame, x, y, whole.winner, textures[round]);
            }
        }
#if PARTS > 1
        lk_barrier();
#endif

        if (y + 1 < bottom) {
            step_down(costs, left_row, right_row, given.pitch, true);
            step_textures(&frame, textures, tile_left, y + WINDOW, true);
        }
    }
}
