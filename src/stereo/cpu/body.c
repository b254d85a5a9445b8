/* The stereo CPU body: cuts the image into bands and hands them to the pool. */
#include "stereo/cpu/kernels.h"

#include "cpu/pool.h"
#include "cpu/progress.h"

#include <stdlib.h>

enum {
    /* A band reads a window's height of extra rows, so taller is cheaper, until its planes leave
     * the cache. */
    MOST_BAND_ROWS = 96,
    FEWEST_BAND_ROWS = 8,
    CELLS_A_THREAD = 1 << 17 /* less work than this is done before another thread would start */
};

typedef struct cpu_state {
    stereo_frame frame;
    const lk_stereo_matcher *matcher;
    const lk_stereo_filters *filters;
    const lk_stereo_speckle *speckle;
    void *buffers[LK_STEREO_BUFFERS];
    int threads;
    int bands;
    int strips; /* of each axis but the rows; 0 for SAD */
    int axis;   /* that is being walked */
    int64_t scratch_bytes; /* a worker */
    lk_stereo_runs runs;
    lk_tally progress;
} cpu_state;

static lk_stereo_band band_at(const cpu_state *cpu, int64_t index) {
    const int height = cpu->frame.settings.height;
    const int top = (int)(index * height / cpu->bands);
    return (lk_stereo_band){top, (int)((index + 1) * height / cpu->bands) - top};
}

static void *scratch_of(const cpu_state *cpu, int worker) {
    return cpu->frame.lines + worker * cpu->scratch_bytes;
}

static void encode_band(void *context, int64_t index, int worker) {
    const cpu_state *cpu = context;
    cpu->matcher->encode(&cpu->frame, band_at(cpu, index), scratch_of(cpu, worker));
}

static void walk_strip(void *context, int64_t index, int worker) {
    cpu_state *cpu = context;
    const int width = cpu->frame.settings.width;
    const int first = (int)(index * width / cpu->strips);
    const lk_stereo_strip strip = {cpu->axis, first,
                                   (int)((index + 1) * width / cpu->strips) - first};
    cpu->matcher->walk(&cpu->frame, strip, scratch_of(cpu, worker));
    lk_tally_piece(&cpu->progress, worker);
}

static void finish_band(void *context, int64_t index, int) {
    const cpu_state *cpu = context;
    const lk_stereo_band band = band_at(cpu, index);
    for (int y = band.top; y < band.top + band.rows; y++)
        cpu->filters->finish(&cpu->frame, y);
}

static void erase_band(void *context, int64_t index, int worker) {
    const cpu_state *cpu = context;
    const stereo_settings *settings = &cpu->frame.settings;
    const lk_stereo_band band = band_at(cpu, index);
    for (int y = band.top; y < band.top + band.rows; y++) {
        if (settings->speckle)
            cpu->speckle->erase(&cpu->frame, &cpu->runs, y);
        if (settings->fill)
            stereo_pass_bridge(&cpu->frame, y);
    }
    if (settings->confidence && !settings->fill) /* the fill has to wait for the other bands */
        finish_band(context, index, worker);
}

static void label_band(void *context, int64_t index, int) {
    const cpu_state *cpu = context;
    const lk_stereo_band band = band_at(cpu, index);
    for (int y = band.top; cpu->frame.settings.median && y < band.top + band.rows; y++)
        cpu->filters->median(&cpu->frame, y);
    if (cpu->frame.settings.speckle)
        cpu->speckle->label(&cpu->frame, &cpu->runs, band);
}

/* The median has to wait for the neighbouring bands. Without it, a band is labelled at once. */
static void match_band(void *context, int64_t index, int worker) {
    cpu_state *cpu = context;
    cpu->matcher->match(&cpu->frame, band_at(cpu, index), scratch_of(cpu, worker));
    if (!cpu->frame.settings.median)
        label_band(cpu, index, worker);
    lk_tally_piece(&cpu->progress, worker);
}

static lk_status cpu_run(void *state, const void *arrays, const lk_run *run) {
    cpu_state *cpu = state;
    const stereo_settings *settings = &cpu->frame.settings;
    const int axes = settings->paths / 2;
    lk_stereo_bind(&cpu->frame, arrays);
    cpu->progress = (lk_tally){.run = run, .pieces = cpu->bands + (axes - 1L) * cpu->strips};
    if (stereo_pass_is_needed(settings, STEREO_SURVEY))
        stereo_pass_survey(&cpu->frame);
    if (settings->paths)
        lk_parallel_for(cpu->threads, cpu->bands, encode_band, cpu);
    for (cpu->axis = STEREO_COLUMNS; cpu->axis < axes; cpu->axis++)
        lk_parallel_for(cpu->threads, cpu->strips, walk_strip, cpu);
    lk_parallel_for(cpu->threads, cpu->bands, match_band, cpu);
    if (settings->median)
        lk_parallel_for(cpu->threads, cpu->bands, label_band, cpu);
    for (int index = 1; settings->speckle && index < cpu->bands; index++)
        cpu->speckle->stitch(&cpu->frame, &cpu->runs, band_at(cpu, index).top);
    if (settings->speckle || settings->fill || settings->confidence)
        lk_parallel_for(cpu->threads, cpu->bands, erase_band, cpu);
    if (settings->fill)
        lk_parallel_for(cpu->threads, cpu->bands, finish_band, cpu);
    return LK_OK;
}

/* There is room for a run a pixel, but only the pages that are used take memory. */
static lk_status allocate_runs(const stereo_frame *frame, lk_stereo_runs *runs) {
    const int64_t rows = frame->settings.height;
    runs->words = frame->settings.width / 64 + 1; /* a spare bit ends the last run */
    runs->starts = lk_allocate(rows * runs->words * (int64_t)sizeof *runs->starts);
    runs->links = lk_allocate(rows * runs->words * (int64_t)sizeof *runs->links);
    runs->first = lk_allocate(rows * (int64_t)sizeof *runs->first);
    runs->parents = frame->parents;
    runs->sizes = frame->sizes;
    return runs->starts && runs->links && runs->first ? LK_OK : LK_ERROR_MEMORY;
}

/* The workers' scratch takes the place of the definition's lines. */
static lk_status allocate(cpu_state *cpu) {
    const stereo_settings *settings = &cpu->frame.settings;
    lk_stereo_sizes sizes = lk_stereo_sizes_of(settings, 0);
    sizes.bytes[LK_STEREO_CLAIMS] = 0;
    cpu->scratch_bytes =
        cpu->matcher->scratch_bytes(settings, (int)lk_divide_up(settings->height, cpu->bands));
    sizes.bytes[LK_STEREO_LINES] = cpu->threads * cpu->scratch_bytes;
    if (settings->paths)
        cpu->matcher->size_buffers(settings, &sizes);
    LK_TRY(lk_stereo_allocate(&sizes, cpu->buffers, &cpu->frame));
    return settings->speckle ? allocate_runs(&cpu->frame, &cpu->runs) : LK_OK;
}

/* A vector that is wider than the range would only take more memory. */
static const lk_stereo_matcher *sgm_for(int disparities, lk_isa isa) {
    static const lk_stereo_matcher *const matchers[LK_ISA_COUNT] = LK_ISA_TABLE(lk_stereo_sgm);
    while (matchers[isa - 1] && matchers[isa - 1]->lanes >= disparities)
        isa--;
    return matchers[isa];
}

static const lk_stereo_matcher *sad_for(const lk_stereo_setup *setup, lk_isa isa) {
    static const lk_stereo_matcher *const matchers[][LK_ISA_COUNT] = {
        [LK_STEREO_SMALL] = LK_ISA_TABLE(lk_stereo_small),
        [LK_STEREO_NARROW] = LK_ISA_TABLE(lk_stereo_narrow),
        [LK_STEREO_WIDE] = LK_ISA_TABLE(lk_stereo_wide)};
    const lk_stereo_matcher *matcher = matchers[setup->size][isa];
    /* The small one works on two vectors of costs at once, which a short range would not fill. */
    const bool half_empty =
        setup->size == LK_STEREO_SMALL && setup->settings.disparities <= matcher->lanes;
    return half_empty ? matchers[LK_STEREO_NARROW][isa] : matcher;
}

static lk_status cpu_create(const void *given, const lk_device *device, void **state) {
    const lk_stereo_setup *setup = given;
    static const lk_stereo_speckle *const speckle[LK_ISA_COUNT] = LK_ISA_TABLE(lk_stereo_speckle);
    static const lk_stereo_filters *const filters[LK_ISA_COUNT] = LK_ISA_TABLE(lk_stereo_filters);
    cpu_state *cpu = *state = lk_allocate_zeroed(sizeof *cpu);
    if (!cpu)
        return LK_ERROR_MEMORY;
    const stereo_settings *settings = &setup->settings;
    cpu->frame.settings = *settings;
    cpu->matcher = settings->paths ? sgm_for(settings->disparities, device->isa)
                                   : sad_for(setup, device->isa);
    cpu->filters = filters[device->isa];
    cpu->speckle = speckle[device->isa];

    const int64_t height = settings->height;
    const int64_t cells = height * settings->width * lk_max(settings->disparities, 64);
    cpu->threads = (int)lk_clamp(lk_min(cells / CELLS_A_THREAD, height / FEWEST_BAND_ROWS), 1,
                                 device->threads);
    cpu->bands = (int)lk_round_up(lk_divide_up(height, MOST_BAND_ROWS), cpu->threads);
    if (settings->paths) {
        const int64_t strips = lk_divide_up(settings->width, cpu->matcher->most_lines(settings));
        cpu->strips = (int)lk_min(lk_round_up(strips, cpu->threads), settings->width);
    }
    lk_pool_reserve(cpu->threads);
    return allocate(cpu);
}

static void cpu_destroy(void *state) {
    cpu_state *cpu = state;
    lk_stereo_release(cpu->buffers);
    free(cpu->runs.starts);
    free(cpu->runs.links);
    free(cpu->runs.first);
    free(cpu);
}

const lk_body lk_stereo_cpu_body = {cpu_create, cpu_run, cpu_destroy};
