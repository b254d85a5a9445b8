/* How the filters share out an image: a tile for each group. */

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
