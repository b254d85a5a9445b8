/* Building a chain: its programs, tables and buffers. */
#include "signal/gpu/chain.h"

#include "signal/gpu/send.h"

enum {
    LAUNCH_FRAMES = 1 << 28,  /* so that kernels can count in 32 bits */
    SCRATCH_POINTS = 1 << 24, /* between kernels: enough that launching them costs little */
    LEAST_FRAMES = 2, /* share the loading of tables and sums, which is a third of the traffic */
    CENTRED_FRAMES = 1 << 20,
    CENTRE_PIECE = 1 << 14, /* samples */
    ROWS_BINS = 1 << 24     /* of the sums of a spectrogram's launch */
};

static lk_status add_link(lk_signal_chain *chain, lk_gpu_program *program, const char *name,
                          lk_signal_link link) {
    link.group_items = link.group_items ? link.group_items : chain->group_items;
    LK_TRY(lk_gpu_job_kernel(chain->job, program, name, &link.kernel));
    chain->links[chain->link_count++] = link;
    return LK_OK;
}

/* Enough workers of this many teams each to fill whole waves of groups, or nearly. */
static int count_workers(int64_t teams_a_wave, int teams) {
    int64_t waves = lk_divide_up(teams, teams_a_wave);
    while (waves * teams_a_wave % teams * 8 > waves * teams_a_wave)
        waves++;
    return (int)(waves * teams_a_wave / teams);
}

static lk_status add_tuned_links(lk_signal_chain *chain, const lk_signal_tables *t, void *filter,
                                 void *chirp, lk_gpu_program *ends[2]) {
    const lk_signal_setup *s = chain->setup;
    const lk_gpu_limits *limits = lk_gpu_get_limits(chain->device->gpu);
    lk_signal_shape shapes[2 * LK_SIGNAL_MOST_PARTS];
    const int count = lk_signal_shapes_choose(s, limits, shapes);
    for (int i = 0; i < count; i++) {
        const lk_signal_shape *shape = &shapes[i];
        const int columns = s->length / shape->part;
        lk_signal_defines defines;
        const lk_gpu_source source = lk_signal_tuned_source(s, shape, &defines);
        LK_TRY(lk_gpu_job_build(chain->job, &source, &ends[1]));
        ends[0] = i ? ends[0] : ends[1];
        lk_signal_link link = {
            .items = (int64_t)columns * shape->team,
            .group_items = shape->team * shape->teams,
            .workers = count_workers(limits->units * shape->groups * shape->teams, columns),
            .factors = shape->sink == SIGNAL_TO_FILTER ? filter : chirp};
        if (filter && i >= count / 2)
            link.twiddles = chain->links[i - count / 2].twiddles;
        else
            LK_TRY(lk_signal_send_twiddles(chain, &t->roots, shape, &link.twiddles));
        LK_TRY(add_link(chain, ends[1], "signal_transform", link));
    }
    return LK_OK;
}

static lk_status add_basic_passes(lk_signal_chain *chain, lk_gpu_program *program, void *roots) {
    const int length = chain->setup->length;
    for (int span = 1; span < length;) {
        const int radix = signal_next_radix(length / span);
        const lk_signal_link pass = {.items = length / radix, .radix = radix, .span = span, roots};
        LK_TRY(add_link(chain, program, "signal_basic_pass", pass));
        span *= radix;
    }
    return LK_OK;
}

static lk_status add_basic_links(lk_signal_chain *chain, const lk_signal_tables *t, void *filter,
                                 void *chirp, lk_gpu_program *ends[2]) {
    const int length = chain->setup->length, bins = chain->bins.count;
    const lk_gpu_source source = lk_signal_basic_source();
    void *roots = NULL;
    LK_TRY(lk_gpu_job_build(chain->job, &source, &ends[0]));
    lk_gpu_program *program = ends[1] = ends[0];
    LK_TRY(lk_signal_send_roots(chain, &t->roots, &roots));
    LK_TRY(add_link(chain, program, "signal_basic_load", (lk_signal_link){.items = length}));
    LK_TRY(add_basic_passes(chain, program, roots));
    if (filter) {
        const lk_signal_link link = {.items = length, .factors = filter};
        LK_TRY(add_link(chain, program, "signal_basic_filter", link));
        LK_TRY(add_basic_passes(chain, program, roots));
    }
    lk_signal_link last = {.items = bins, .factors = chirp};
    if (chain->setup->options.operation == LK_SIGNAL_FFT)
        return add_link(chain, program, "signal_basic_store", last);
    last.workers = count_workers(lk_gpu_get_limits(chain->device->gpu)->units * 2048LL, bins);
    return add_link(chain, program, "signal_basic_sum", last);
}

static lk_status add_links(lk_signal_chain *chain, const lk_signal_tables *t) {
    const lk_signal_options *o = &chain->setup->options;
    void *filter = NULL;
    void *chirp = NULL;
    lk_gpu_program *ends[2] = {NULL, NULL}; /* of the first link and the last */
    chain->bins = t->bins;
    LK_TRY(lk_signal_send_values(chain, t->weights, o->size, chain->tuned && !t->chirp,
                                 &chain->weights));
    LK_TRY(lk_signal_send_values(chain, t->filter, t->roots.length, false, &filter));
    if (o->operation == LK_SIGNAL_FFT)
        LK_TRY(lk_signal_send_values(chain, t->chirp, t->bins.count, false, &chirp));
    LK_TRY((chain->tuned ? add_tuned_links : add_basic_links)(chain, t, filter, chirp, ends));
    if (chain->tuned && chain->setup->coding.bytes * chain->setup->coding.parts > 1)
        LK_TRY(lk_gpu_job_kernel(chain->job, ends[0], "signal_unaligned_transform",
                                 &chain->unaligned));
    if (o->remove_mean)
        LK_TRY(lk_gpu_job_kernel(chain->job, ends[0], "signal_find_centres", &chain->centre));
    if (o->operation == LK_SIGNAL_SPECTRUM)
        LK_TRY(lk_gpu_job_kernel(chain->job, ends[1], "signal_fold", &chain->fold));
    return LK_OK;
}

static lk_status add_buffers(lk_signal_chain *chain) {
    const lk_signal_setup *s = chain->setup;
    const int64_t typical = lk_signal_count_frames(s, s->typical_bytes);
    int64_t frames = lk_min(LAUNCH_FRAMES, (16LL * LAUNCH_FRAMES) / s->length);
    if (chain->link_count > 1)
        frames = lk_min(lk_max(SCRATCH_POINTS / s->length, LEAST_FRAMES), typical);
    else if (chain->centre)
        frames = lk_min(lk_min(frames, CENTRED_FRAMES), typical);
    chain->most_frames = (int)frames;
    for (int i = 0; i < lk_min(chain->link_count - 1, 2); i++)
        LK_TRY(lk_gpu_job_allocate(chain->job, frames * s->length * 8, &chain->points[i]));
    chain->centre_pieces = (int)lk_divide_up(s->bins.size, CENTRE_PIECE);
    if (chain->centre)
        LK_TRY(lk_gpu_job_allocate(chain->job, frames * (1 + chain->centre_pieces) * 16,
                                   &chain->centres));
    if (!chain->fold)
        return LK_OK;
    const int64_t workers = chain->links[chain->link_count - 1].workers;
    const int64_t wanted = lk_min(lk_max(s->options.rows, 1) * workers, workers + typical);
    chain->most_ways = (int)lk_max(lk_min(ROWS_BINS / s->bins.count, wanted), workers);
    return lk_gpu_job_allocate(chain->job, 2 * s->result_bytes * chain->most_ways, &chain->sums);
}

static lk_status add_conversion(lk_signal_chain *chain) {
    lk_signal_defines defines;
    const lk_gpu_source source = chain->tuned ? lk_signal_tuned_source(chain->setup, NULL, &defines)
                                              : lk_signal_basic_source();
    lk_gpu_program *program = NULL;
    chain->most_frames = LAUNCH_FRAMES;
    LK_TRY(lk_gpu_job_build(chain->job, &source, &program));
    return add_link(chain, program, chain->tuned ? "signal_tuned_convert" : "signal_basic_convert",
                    (lk_signal_link){0});
}

lk_status lk_signal_chain_create(lk_signal_chain *chain) {
    const lk_gpu_limits *limits = lk_gpu_get_limits(chain->device->gpu);
    chain->tuned = chain->device->variant == LK_VARIANT_TUNED && lk_signal_shape_fits(limits);
    for (chain->group_items = SIGNAL_ITEMS; chain->group_items > limits->group_items;)
        chain->group_items /= 2;
    if (chain->setup->options.operation == LK_SIGNAL_CONVERT)
        return add_conversion(chain);
    lk_signal_tables tables = {0};
    lk_status status = lk_signal_tables_create(
        chain->setup, chain->tuned ? chain->setup->multiple : 1, chain->device->threads, &tables);
    if (status == LK_OK)
        status = add_links(chain, &tables);
    lk_signal_tables_destroy(&tables);
    return status == LK_OK ? add_buffers(chain) : status;
}
