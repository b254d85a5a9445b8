/* Launching a chain's kernels, on as many frames at a time as its buffers hold. */
#include "signal/gpu/chain.h"

enum {
    FOLDING_ITEMS = 1 << 17, /* fill a GPU; more would only have more to add up among them */
    WAY_FRAMES = 8, /* a row has a way for this many, so that sums are a small part of the work */
    SUMMED_AT_ONCE = 16 /* by each work-item that adds up a frame or a row's ways */
};

/* The arguments of a launch. */
typedef struct call {
    const lk_signal_chain *chain;
    signal_launch launch;
    lk_gpu_view samples, result;
    void *from, *to;
} call;

static void run_kernel(const call *c, const lk_signal_link *link, int64_t items, bool early) {
    const lk_signal_chain *chain = c->chain;
    const lk_gpu_argument arguments[] = {LK_GPU_ARGUMENT(c->launch),
                                         LK_GPU_ARGUMENT(c->samples.buffer),
                                         LK_GPU_ARGUMENT(c->result.buffer),
                                         LK_GPU_ARGUMENT(c->from),
                                         LK_GPU_ARGUMENT(c->to),
                                         LK_GPU_ARGUMENT(chain->sums),
                                         LK_GPU_ARGUMENT(chain->centres),
                                         LK_GPU_ARGUMENT(chain->weights),
                                         LK_GPU_ARGUMENT(link->twiddles),
                                         LK_GPU_ARGUMENT(link->factors)};
    const lk_gpu_grid grid = {
        {(int)lk_divide_up(items, link->group_items), 1}, {link->group_items, 1}, early};
    lk_gpu_job_launch(chain->job, link->kernel, grid, arguments, LK_COUNT(arguments));
}

static int find_alignment(const call *c, int64_t skipped_bytes) {
    const unsigned address = lk_gpu_view_address(c->chain->device->gpu, &c->samples);
    return 1 << __builtin_ctz((address + (unsigned)skipped_bytes) | 16);
}

static void convert(call *c, int samples) {
    const lk_signal_chain *chain = c->chain;
    signal_launch *l = &c->launch;
    l->count = samples * l->coding.parts;
    l->skipped =
        (int)lk_min(-lk_gpu_view_address(chain->device->gpu, &c->result) % 16 / 4, l->count);
    l->alignment = find_alignment(c, l->skipped / l->coding.parts * l->coding.step);
    run_kernel(c, &chain->links[0], lk_divide_up(l->count, chain->tuned ? 4 * SIGNAL_QUADS : 1),
               chain->tuned);
}

static int count_lanes(const lk_signal_chain *chain, int64_t terms) {
    int lanes = 1;
    while (lanes < chain->group_items && lanes * SUMMED_AT_ONCE < terms)
        lanes *= 2;
    return lanes;
}

static void find_centres(call *c, int frames) {
    const lk_signal_chain *chain = c->chain;
    const lk_signal_link link = {chain->centre, .group_items = chain->group_items};
    signal_launch *l = &c->launch;
    l->split.frames = frames;
    l->count = chain->centre_pieces;
    for (l->span = 0; l->span < lk_min(l->count, 2); l->span++) {
        l->lanes = count_lanes(chain, l->span ? l->count : l->bins.size / 2);
        run_kernel(c, &link, (int64_t)frames * (l->span ? 1 : l->count) * l->lanes, false);
    }
}

/* Takes up to `frames` from `first` on, in so many rows at most. */
static signal_split split_frames(const signal_rows *rows, int64_t first, int64_t frames, int ways,
                                 int64_t most_rows) {
    const int64_t row = lk_signal_find_row(rows, first);
    const int64_t before = first - signal_row_start(rows, row);
    frames = lk_min(frames, signal_row_start(rows, lk_min(row + most_rows, rows->count)) - first);
    const int64_t most = lk_min(frames, rows->each + (rows->extra > 0));
    return (signal_split){
        .rows = *rows,
        .remainder = row * rows->extra % rows->count,
        .before = before,
        .turns_before = before / ways,
        .way = (int)(before % ways),
        .ways = ways,
        .walk = 1,
        .frames = (int)frames,
        .row_count = (int)(lk_signal_find_row(rows, first + lk_max(frames, 1) - 1) - row + 1),
        .workers = (int)lk_min(ways, most),
        .turns = (int)lk_divide_up(most, ways),
        .ring = 1,
    };
}

/* `sums` is the split of the last link, if that makes sums. */
static void transform(call *c, int frames, const signal_split *sums) {
    const lk_signal_chain *chain = c->chain;
    signal_launch *l = &c->launch;
    const bool aligned = find_alignment(c, 0) >= l->coding.bytes * l->coding.parts;
    if (chain->centre)
        find_centres(c, frames);
    for (int i = 0; i < chain->link_count; i++) {
        lk_signal_link link = chain->links[i];
        if (i == 0 && !aligned && chain->unaligned)
            link.kernel = chain->unaligned;
        l->split = sums && i == chain->link_count - 1
                       ? *sums
                       : split_frames(&(signal_rows){1, frames, 0}, 0, frames,
                                      link.workers ? link.workers : frames, 1);
        l->radix = link.radix;
        l->span = link.span;
        c->from = chain->points[(i + 1) % 2];
        c->to = chain->points[i % 2];
        run_kernel(c, &link,
                   link.items * l->split.workers * lk_divide_up(l->split.row_count, l->split.walk),
                   chain->tuned);
    }
}

static void fold(call *c, const signal_split *split, int64_t rows) {
    const lk_signal_chain *chain = c->chain;
    const lk_signal_link link = {chain->fold, .group_items = chain->group_items};
    c->launch.split = *split;
    c->launch.lanes = count_lanes(
        chain, lk_min(2LL * split->ways, SUMMED_AT_ONCE * FOLDING_ITEMS / chain->bins.count));
    const int64_t items =
        lk_round_up((int64_t)chain->bins.count * c->launch.lanes, link.group_items);
    run_kernel(c, &link, rows * items, true);
}

int64_t lk_signal_count_written(const lk_signal_work *work) {
    const int64_t end = work->first + work->frames, row = lk_signal_find_row(&work->rows, end);
    return row - lk_signal_find_row(&work->rows, work->first) +
           (work->peek && signal_row_start(&work->rows, row) < end);
}

/* The split of as much of some work as one launch can sum. Where rows are too many and too short to
 * be worth a worker each, workers walk through the whole ones, and one under way goes by itself. */
static signal_split split_sums(const lk_signal_chain *chain, const lk_signal_work *work) {
    const signal_rows *rows = &work->rows;
    const int workers = chain->links[chain->link_count - 1].workers;
    const int ways = (int)lk_clamp(rows->each / WAY_FRAMES, 1, workers);
    const int ring = chain->most_ways / ways;
    const int64_t row = lk_signal_find_row(rows, work->first);
    const int64_t whole = lk_signal_find_row(rows, work->first + work->frames) - row;
    const bool many =
        chain->tuned && rows->each + (rows->extra > 0) < SIGNAL_FLOAT_FRAMES && whole > workers;
    const bool walks = many && signal_row_start(rows, row) == work->first;
    signal_split split = split_frames(rows, work->first, work->frames, ways,
                                      !many   ? ring
                                      : walks ? whole
                                              : 1);
    split.ring = ring;
    split.ring_first = (int)(row % ring);
    if (walks) {
        split.walk = (int)lk_divide_up(whole, workers);
        split.turns = (int)(signal_row_start(rows, split.walk) + (rows->extra > 0));
    }
    return split;
}

/* Cuts `part` to what one launch takes, and returns how many rows that writes. */
static int64_t sum(call *c, lk_signal_work *part, int64_t end) {
    const signal_split split = split_sums(c->chain, part);
    part->frames = split.frames;
    part->peek &= part->first + part->frames == end;
    if (split.frames > 0)
        transform(c, split.frames, &split);
    const int64_t written = lk_signal_count_written(part);
    if (written > 0 && split.walk == 1)
        fold(c, &split, written);
    return written;
}

void lk_signal_chain_launch(const lk_signal_chain *chain, const lk_signal_work *work,
                            lk_gpu_view samples, lk_gpu_view result) {
    const lk_signal_setup *s = chain->setup;
    const int64_t end = work->first + work->frames;
    call c = {chain,
              {s->coding, chain->bins, .hop_bytes = s->hop_bytes,
               .settled_first = chain->most_ways * s->bins.count, .length = s->length},
              .samples = samples,
              .result = result};
    c.samples.offset += s->lead_bytes;
    lk_signal_work part = *work;
    do {
        int64_t written = part.frames = lk_min(end - part.first, chain->most_frames);
        part.peek = work->peek;
        c.launch.samples_first = c.samples.offset;
        c.launch.result_first = c.result.offset;
        if (s->options.operation == LK_SIGNAL_CONVERT)
            convert(&c, (int)part.frames);
        else if (s->options.operation == LK_SIGNAL_FFT)
            transform(&c, (int)part.frames, NULL);
        else
            written = sum(&c, &part, end);
        c.samples.offset += part.frames * s->hop_bytes;
        c.result.offset += written * s->result_bytes;
        part.first += part.frames;
    } while (part.first < end);
}
