/* Adds up the ways of each row, and writes the row. A group takes neighbouring bins, and each bin's
 * ways are shared among `lanes` work-items. */
#if !defined(SIGNAL_SINK) || SIGNAL_SINK == SIGNAL_TO_SUMS
LK_KERNEL signal_fold(SIGNAL_PARAMETERS) {
    LK_SHARED signal_wide board[SIGNAL_ITEMS];
    const signal_split *s = &launch.split;
    const signal_bins *bins = &launch.bins;
    const int width = lk_items_x() / launch.lanes, tiles = (bins->count + width - 1) / width;
    const int row = lk_group_x() / tiles, lane = lk_item_x() / width;
    const int k = lk_group_x() % tiles * width + lk_item_x() % width;
    const lk_long frames =
        min(signal_split_start(s, row + 1), (lk_long)s->frames) - signal_split_start(s, row);
    const int ways = k < bins->count ? (int)min(frames, (lk_long)s->ways) : 0;
    const lk_long beyond = frames - (lk_long)(SIGNAL_FLOAT_FRAMES - 1) * s->ways;
    const int settled_ways = bins->max_hold ? 0 : (int)min(max(beyond, (lk_long)0), (lk_long)ways);
    const int step = launch.lanes * bins->count;
    sums += (signal_first_way(s, row) + lane) * bins->count + k;
    lk_await_turn();
    lk_invite_next();
    signal_wide sum = {0, 0};
    for (int way = lane; way < ways; way += SIGNAL_FOLDED * launch.lanes) {
        float part = 0;
        LK_UNROLL
        for (int i = 0; i < SIGNAL_FOLDED; i++) {
            const float recent = way + i * launch.lanes < ways ? sums[i * step] : 0;
            const float settled =
                way + i * launch.lanes < settled_ways ? sums[launch.settled_first + i * step] : 0;
            part = bins->max_hold ? signal_hold(part, recent) : part + (settled + recent);
        }
        signal_wide_join(&sum, part, 0, bins->max_hold);
        sums += SIGNAL_FOLDED * step;
    }
    sum = signal_gather(board, sum, lane, launch.lanes, width, bins->max_hold);
    const float total = isinf(sum.high) ? sum.high : sum.high + sum.low;
    LK_GLOBAL float *out = (LK_GLOBAL float *)(result + launch.result_first);
    if (lane == 0 && k < bins->count)
        out[(lk_long)row * bins->count + signal_bin_place(bins, k)] =
            total * (signal_row_factor(bins, frames) * signal_bin_sides(bins, k));
}
#endif
