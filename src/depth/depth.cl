/* A work-item takes one pixel of a row, and of further rows if there are more than the grid has. */
LK_KERNEL depth(depth_layout layout, LK_GLOBAL uchar *to, lk_long to_offset,
                LK_GLOBAL const uchar *from, lk_long from_offset) {
    const int x = lk_global_x();
    if (x >= layout.columns)
        return;
    LK_GLOBAL float *results = (LK_GLOBAL float *)(to + to_offset) + (lk_long)x * layout.channels;
    LK_GLOBAL const float *disparities = (LK_GLOBAL const float *)(from + from_offset) + x;
    for (int y = lk_group_y(); y < layout.rows; y += lk_groups_y())
        depth_pixel(layout.camera, layout.channels, x, y, disparities[y * layout.from_row],
                    results + y * layout.to_row);
}
