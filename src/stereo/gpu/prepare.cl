/* Makes both planes and clears the claims. The pitch is a multiple of 16 samples. */

LK_INLINE void store_samples(LK_GLOBAL STEREO_SAMPLE *to, const uint *samples) {
    if (sizeof(STEREO_SAMPLE) == 1)
        *(LK_GLOBAL uint *)to = samples[0] | samples[1] << 8 | samples[2] << 16 | samples[3] << 24;
    else
        *(LK_GLOBAL uint2 *)to =
            lk_uint2(samples[0] | samples[1] << 16, samples[2] | samples[3] << 16);
}

/* Away from the edges nothing needs clamping, and neighbouring samples share their loads. */
LK_INLINE void prepare_inside(const stereo_settings *settings, stereo_image image, int x, int y,
                              LK_GLOBAL STEREO_SAMPLE *to) {
    image.pixels += y * image.stride + x * settings->pixel_bytes;
    uint samples[STEREO_PREPARE_ROWS][STEREO_PREPARE_COLUMNS];
    LK_UNROLL
    for (int j = 0; j < STEREO_PREPARE_ROWS; j++) {
        LK_UNROLL
        for (int i = 0; i < STEREO_PREPARE_COLUMNS; i++)
            samples[j][i] = stereo_filtered(settings, image, i, j, true);
    }
    LK_UNROLL
    for (int j = 0; j < STEREO_PREPARE_ROWS; j++)
        store_samples(to + j * settings->pitch, samples[j]);
}

LK_INLINE void prepare_edge(const stereo_settings *settings, stereo_image image, int x, int y,
                            int rows, LK_GLOBAL STEREO_SAMPLE *to) {
    for (int j = 0; j < rows; j++) {
        uint samples[STEREO_PREPARE_COLUMNS];
        LK_UNROLL
        for (int i = 0; i < STEREO_PREPARE_COLUMNS; i++)
            samples[i] = stereo_sample(settings, image, x + i, y + j);
        store_samples(to + j * settings->pitch, samples);
    }
}

/* Groups along y are the left plane and the right. */
LK_KERNEL_SIZED(STEREO_ITEMS, STEREO_GROUPS_A_UNIT) stereo_prepare(STEREO_PARAMETERS) {
    stereo_frame frame = STEREO_FRAME;
    frame.settings.pixel_bytes = PIXEL_BYTES;
    frame.settings.prefilter =
        PREFILTERED ? max(given.prefilter, 1) : 0; /* shows that it is not 0 */
    const stereo_settings *settings = &frame.settings;
    const stereo_extent plane = stereo_pass_extent(settings, STEREO_PREPARE);
    const int item = lk_global_x();
    const int across = plane.columns / STEREO_PREPARE_COLUMNS;
    const int column = item % across * STEREO_PREPARE_COLUMNS;
    const int row = item / across * STEREO_PREPARE_ROWS;
    if (row >= plane.rows)
        return;

    const bool is_right = lk_group_y() == 1;
    const stereo_image image = {is_right ? frame.right.pixels : frame.left.pixels,
                                is_right ? right_stride : left_stride};
    LK_GLOBAL STEREO_SAMPLE *to =
        (is_right ? right_plane : left_plane) + stereo_plane_place(&frame, column, row);
    const int x = column + stereo_plane_origin(settings, is_right);
    const int y = row - settings->window / 2;
    if (min(x, y) >= STEREO_RANK_REACH &&
        x + STEREO_PREPARE_COLUMNS + STEREO_RANK_REACH <= settings->width &&
        y + STEREO_PREPARE_ROWS + STEREO_RANK_REACH <= settings->height)
        prepare_inside(settings, image, x, y, to);
    else
        prepare_edge(settings, image, x, y, min((int)STEREO_PREPARE_ROWS, plane.rows - row), to);

    /* A plane has a work-item for every 16 pixels or fewer, and the claims are padded to 16. */
    if (settings->left_right && item < (settings->width * settings->height + 15) / 16) {
        const uint4 none = lk_uint4(STEREO_NONE, STEREO_NONE, STEREO_NONE, STEREO_NONE);
        ((LK_GLOBAL uint4 *)claims)[4 * item + 2 * is_right] = none;
        ((LK_GLOBAL uint4 *)claims)[4 * item + 2 * is_right + 1] = none;
    }
}
