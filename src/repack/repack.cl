/* A group repacks one tile, so that a transposition finds its lines in the cache. */
LK_KERNEL repack(repack_layout layout, LK_GLOBAL uchar *to, lk_long to_offset,
                 LK_GLOBAL const uchar *from, lk_long from_offset) {
    const int across = (int)((layout.columns + REPACK_TILE - 1) / REPACK_TILE);
    const lk_long left = (lk_long)(lk_group_x() % across) * REPACK_TILE;
    const lk_long top = (lk_long)(lk_group_x() / across) * REPACK_TILE;
    for (int i = lk_item_x(); i < REPACK_TILE * REPACK_TILE; i += lk_items_x()) {
        const lk_long x = left + i % REPACK_TILE;
        const lk_long y = top + i / REPACK_TILE;
        if (x < layout.columns && y < layout.rows)
            repack_pixel(layout.bytes, layout.colour, layout.from_channel, to + to_offset,
                         y * layout.to_row + x * layout.to_column, from + from_offset,
                         y * layout.from_row + x * layout.from_column);
    }
}
