/* SGM's planes on a GPU. The left one has two words a pixel: its code, and a byte for its link on
 * each axis. Each row of the right one is dealt into four quarters, so that work-items whose
 * candidates are four apart read neighbouring words. Both go on past the image, with no links. */
LK_INLINE int right_place(const stereo_settings *settings, int column) {
    return (column & 3) * (settings->pitch >> 2) + (column >> 2);
}
