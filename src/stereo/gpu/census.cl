/* Makes SGM's planes, and clears the claims. */

/* Away from the edges nothing needs clamping, and the rows share their loads. */
LK_INLINE void encode_span(const stereo_frame *frame, bool right, int x, int y, uint *codes) {
    const stereo_settings *settings = &frame->settings;
    if (min(x, y - 1) >= STEREO_CENSUS_REACH && x + STEREO_CENSUS_REACH < settings->width &&
        y + STEREO_PREPARE_ROWS + STEREO_CENSUS_REACH < settings->height) {
        stereo_image image = right ? frame->right : frame->left;
        image.pixels += y * image.stride + x * PIXEL_BYTES;
        LK_UNROLL
        for (int j = 0; j < STEREO_PREPARE_ROWS; j++)
            codes[j] = STEREO_CODE(stereo_census(settings, image, 0, j, true),
                                   stereo_most_cost(frame, right, x, y + j));
        return;
    }
    LK_ROLLED
    for (int row = y; row < y + STEREO_PREPARE_ROWS; row++) {
        LK_UNROLL
        for (int j = 1; j < STEREO_PREPARE_ROWS; j++)
            codes[j - 1] = codes[j];
        codes[STEREO_PREPARE_ROWS - 1] =
            row < settings->height ? stereo_code(frame, right, x, row) : 0;
    }
}

LK_INLINE uint links_at(const stereo_frame *frame, int x, int y) {
    uint links = 0;
    LK_UNROLL
    for (int axis = 0; axis < STEREO_AXES; axis++)
        if (axis < frame->settings.paths / 2 && x < frame->settings.width &&
            y < frame->settings.height)
            links |= (uint)stereo_link(frame, axis, x, y) << 8 * axis;
    return links;
}

/* A work-item has a few rows of one column of both planes. */
LK_KERNEL_SIZED(STEREO_ITEMS, STEREO_GROUPS_A_UNIT) stereo_encode(STEREO_PARAMETERS) {
    stereo_frame frame = STEREO_FRAME;
    frame.settings.pixel_bytes = PIXEL_BYTES;
    const int across = (given.pitch + STEREO_ITEMS - 1) / STEREO_ITEMS;
    const int column = lk_group_x() % across * STEREO_ITEMS + lk_item_x();
    const int top = lk_group_x() / across * STEREO_PREPARE_ROWS;
    if (column >= given.pitch)
        return;
    uint left_codes[STEREO_PREPARE_ROWS] = {0}, right_codes[STEREO_PREPARE_ROWS] = {0};
    uint links[STEREO_PREPARE_ROWS];
    encode_span(&frame, false, column, top, left_codes);
    encode_span(&frame, true, column + stereo_plane_origin(&given, true), top, right_codes);
    LK_UNROLL
    for (int j = 0; j < STEREO_PREPARE_ROWS; j++)
        links[j] = links_at(&frame, column, top + j);
    LK_UNROLL
    for (int j = 0; j < STEREO_PREPARE_ROWS; j++) {
        const lk_long row = stereo_plane_place(&frame, 0, top + j);
        ((LK_GLOBAL uint2 *)left_plane)[row + column] = lk_uint2(left_codes[j], links[j]);
        right_plane[row + right_place(&given, column)] = right_codes[j];
        if (given.left_right && column < given.width && top + j < given.height)
            claims[stereo_place(&frame, column, top + j)] = STEREO_NONE;
    }
}
