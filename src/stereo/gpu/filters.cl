/* The tuned survey, left-right check, median and fill. */

/* One group, whose work-items share the rows of the grid. */
LK_KERNEL_SIZED(STEREO_ITEMS, 1) stereo_survey(STEREO_PARAMETERS) {
    LK_SHARED stereo_steps rows[STEREO_SURVEY_ROWS];
    const stereo_frame frame = STEREO_FRAME;
    for (int row = lk_item_x(); row < STEREO_SURVEY_ROWS; row += STEREO_ITEMS)
        rows[row] = stereo_survey_row(&frame, row);
    lk_barrier();
    if (lk_item_x() > 0)
        return;
    stereo_steps all = rows[0];
    for (int row = 1; row < STEREO_SURVEY_ROWS; row++)
        all = stereo_steps_sum(all, rows[row]);
    *contrast = stereo_contrast_of(all);
}

/* The left-right check, when there is no other filter to fuse it with. */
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

/* The left-right check and the median. A group checks its tile and the pixels around it. */
LK_KERNEL_SIZED(STEREO_ITEMS, STEREO_GROUPS_A_UNIT) stereo_smooth(STEREO_PARAMETERS) {
    enum {
        SIDE = STEREO_TILE + 2
    };
    LK_SHARED float tile[SIDE * SIDE];
    const stereo_frame frame = STEREO_FRAME;
    const span own = own_span(&given);
    const int column = own.first % STEREO_TILE;
    const int row = own.first / STEREO_TILE;
    LK_UNROLL
    for (int turn = 0; turn < (SIDE * SIDE + STEREO_ITEMS - 1) / STEREO_ITEMS; turn++) {
        const int at = turn * STEREO_ITEMS + lk_item_x();
        const int x = min(max(own.x - column - 1 + at % SIDE, 0), given.width - 1);
        const int y = min(max(own.y - row - 1 + at / SIDE, 0), given.height - 1);
        const float value = stereo_checked(&frame, x, y);
        if (at < SIDE * SIDE)
            tile[at] = value;
    }
    lk_barrier();
    const LK_LOCAL float *corner = tile + row * SIDE + column;
    stereo_trio trios[STEREO_SPAN + 2];
    LK_UNROLL
    for (int j = 0; j < STEREO_SPAN + 2; j++)
        trios[j] = stereo_sort(corner[j * SIDE], corner[j * SIDE + 1], corner[j * SIDE + 2]);
    LK_UNROLL
    for (int j = 0; j < STEREO_SPAN; j++)
        if (in_image(&given, own, j))
            stereo_publish_median(&frame, own.x, own.y + j, corner[(j + 1) * SIDE + 1],
                                  stereo_median(trios[j], trios[j + 1], trios[j + 2]));
}

/* A group has a row, and each work-item a stretch of it, whose outermost values it shares. */
LK_KERNEL_SIZED(STEREO_ITEMS, STEREO_GROUPS_A_UNIT) stereo_bridge_rows(STEREO_PARAMETERS) {
    LK_SHARED float firsts[STEREO_ITEMS];
    LK_SHARED float lasts[STEREO_ITEMS];
    const stereo_frame frame = STEREO_FRAME;
    const LK_GLOBAL float *row = stereo_disparity_row(&frame, lk_group_x());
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
    stereo_bridge(&frame, lk_group_x(), from, to, before, beyond);
}

/* A group lists its tile's holes, so that its work-items share them evenly. */
LK_KERNEL_SIZED(STEREO_ITEMS, STEREO_GROUPS_A_UNIT) stereo_finish(STEREO_PARAMETERS) {
    LK_SHARED ushort holes[STEREO_TILE * STEREO_TILE];
    LK_SHARED uint count;
    const stereo_frame frame = STEREO_FRAME;
    const span own = own_span(&given);
    if (lk_item_x() == 0)
        count = 0;
    lk_barrier();
    LK_UNROLL
    for (int j = 0; j < STEREO_SPAN; j++)
        if (in_image(&given, own, j) &&
            !stereo_is_valid(stereo_disparity_row(&frame, own.y + j)[own.x]))
            holes[lk_atomic_add(&count, 1U)] = (ushort)(own.first + j * STEREO_TILE);
    lk_global_barrier();
    LK_ROLLED
    for (uint i = lk_item_x(); i < count; i += STEREO_ITEMS)
        stereo_pass_finish(&frame, own.x - own.first % STEREO_TILE + holes[i] % STEREO_TILE,
                           own.y - own.first / STEREO_TILE + holes[i] / STEREO_TILE);
}
