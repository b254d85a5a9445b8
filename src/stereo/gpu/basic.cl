/* The definition, with one work-item an element. `part` is the pass. */
LK_KERNEL stereo_basic(STEREO_PARAMETERS) {
    const stereo_frame frame = STEREO_FRAME;
    const stereo_extent extent = stereo_pass_extent(&given, part);
    const int across = (extent.columns + lk_items_x() - 1) / lk_items_x();
    const int x = lk_group_x() % across * lk_items_x() + lk_item_x();
    const int y = lk_group_x() / across;
    if (x < extent.columns)
        stereo_pass(&frame, part, x, y);
}
