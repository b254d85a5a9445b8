/* The definition, with a kernel for each pass and a work-item for each element. The twiddles are a
 * table of all roots, and `factors` is null but for a convolution. */
LK_KERNEL signal_basic_convert(SIGNAL_PARAMETERS) {
    LK_GLOBAL float *out = (LK_GLOBAL float *)(result + launch.result_first);
    if (lk_global_x() < launch.count)
        out[lk_global_x()] =
            signal_convert(&launch.coding, samples + launch.samples_first, lk_global_x());
}

LK_KERNEL signal_basic_load(SIGNAL_PARAMETERS) {
    const int frame = lk_global_x() / launch.length, n = lk_global_x() % launch.length;
    if (frame < launch.split.frames)
        to[lk_global_x()] = signal_load(
            &launch.coding, samples + launch.samples_first + frame * launch.hop_bytes,
            launch.bins.size, centres ? centres[frame] : signal_fixed_centre(&launch.coding),
            (LK_GLOBAL const signal_complex *)weights, n);
}

LK_KERNEL signal_basic_pass(SIGNAL_PARAMETERS) {
    const int count = launch.length / launch.radix, frame = lk_global_x() / count;
    if (frame < launch.split.frames)
        signal_pass(to + frame * launch.length, from + frame * launch.length, twiddles, 0,
                    launch.length, launch.radix, launch.span, lk_global_x() % count);
}

LK_KERNEL signal_basic_filter(SIGNAL_PARAMETERS) {
    if (lk_global_x() / launch.length < launch.split.frames)
        to[lk_global_x()] =
            signal_filter(from[lk_global_x()], factors[lk_global_x() % launch.length]);
}

LK_KERNEL signal_basic_store(SIGNAL_PARAMETERS) {
    const int frame = lk_global_x() / launch.bins.count, k = lk_global_x() % launch.bins.count;
    LK_GLOBAL signal_complex *out = (LK_GLOBAL signal_complex *)(result + launch.result_first);
    if (frame >= launch.split.frames)
        return;
    const signal_complex x = from[frame * launch.length + k];
    out[lk_global_x()] = factors ? signal_unchirp(x, factors[k]) : x;
}

LK_KERNEL signal_basic_sum(SIGNAL_PARAMETERS) {
    const int k = lk_global_x() % launch.bins.count;
    const signal_share share = signal_find_share(&launch.split, lk_global_x() / launch.bins.count);
    LK_GLOBAL float *sum = sums + (lk_long)share.way * launch.bins.count + k;
    LK_GLOBAL float *settled = sum + launch.settled_first;
    float recent = share.done ? *sum : 0;
    for (int turn = 0; turn < share.count; turn++) {
        const int frame = share.first + turn * launch.split.ways, done = share.done + turn + 1;
        const float power = signal_power(from[frame * launch.length + k]);
        recent = launch.bins.max_hold ? signal_hold(recent, power) : recent + power;
        if (!launch.bins.max_hold && done % SIGNAL_FLOAT_FRAMES == 0)
            recent = signal_settle(settled, done > SIGNAL_FLOAT_FRAMES ? *settled : 0, recent);
    }
    if (share.count)
        *sum = recent;
}
