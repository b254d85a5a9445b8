/* The mean of each frame, in two floats. Each piece of a frame is summed by `lanes` work-items.
 * If there are several, a second launch, whose `span` is set, adds those sums up. They lie after
 * the frames' own centres. */
#if !defined(SIGNAL_REMOVE_MEAN) || SIGNAL_REMOVE_MEAN
LK_INLINE signal_wide signal_divide(signal_wide sum, int count) {
    const float high = (sum.high + sum.low) / count;
    const signal_wide quotient = {high, (lk_exact_fuse(-high, count, sum.high) + sum.low) / count};
    return quotient;
}

/* Adds one part of up to SIGNAL_FOLDED samples, `apart` samples from each other, of those `left`.
 * Narrow integers add up exactly as they are. */
LK_INLINE void signal_add_levels(signal_wide *sum, const signal_coding *c,
                                 LK_GLOBAL const uchar *at, int part, int apart, int left) {
    int narrow = 0;
    LK_UNROLL
    for (int i = 0; i < SIGNAL_FOLDED; i++) {
        const bool there = i * apart < left;
        const lk_ulong bits = signal_read_part(c, at + (there ? i * apart : 0) * c->step, part);
        if (c->bytes <= 2)
            narrow += there ? (int)signal_integer_level(c, bits) : 0;
        else
            signal_wide_add(sum, there ? signal_level(c, bits) : 0, 0);
    }
    if (c->bytes <= 2)
        signal_wide_add(sum, (float)narrow, (float)(narrow - (int)(float)narrow));
}

LK_KERNEL signal_find_centres(SIGNAL_PARAMETERS) {
    LK_SHARED signal_wide boards[2][SIGNAL_ITEMS];
    const signal_coding c = signal_get_coding(&launch);
    const int size = launch.bins.size, frames = launch.split.frames;
    const int pieces = launch.span ? 1 : launch.count, each = (size + pieces - 1) / pieces;
    const int lane = lk_item_x() % launch.lanes, index = lk_global_x() / launch.lanes;
    const int frame = index / pieces, first = index % pieces * each;
    const int end = frame >= frames ? 0 : launch.span ? launch.count : min(first + each, size);
    LK_GLOBAL const uchar *start = samples + launch.samples_first + frame * launch.hop_bytes;
    signal_wide re = {0, 0}, im = {0, 0};
    if (launch.span) {
        for (int n = lane; n < end; n += launch.lanes) {
            const signal_centre piece = centres[frames + frame * launch.count + n];
            signal_wide_add(&re, piece.coarse.re, piece.fine.re);
            signal_wide_add(&im, piece.coarse.im, piece.fine.im);
        }
    } else {
        for (int n = first + lane; n < end; n += SIGNAL_FOLDED * launch.lanes) {
            signal_add_levels(&re, &c, start + n * c.step, 0, launch.lanes, end - n);
            if (c.parts == 2)
                signal_add_levels(&im, &c, start + n * c.step, 1, launch.lanes, end - n);
        }
    }
    re = signal_gather(boards[0], re, lane, launch.lanes, 1, false);
    im = signal_gather(boards[1], im, lane, launch.lanes, 1, false);
    if (pieces == 1) {
        re = signal_divide(re, size);
        im = signal_divide(im, size);
    }
    const signal_centre centre = {{re.high, im.high}, {re.low, im.low}};
    if (lane == 0 && frame < frames)
        centres[(pieces == 1 ? 0 : frames) + index] = centre;
}
#endif
