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
    const lk_stereo_speckle *speckle;
    int threads;
    int bands;
    int64_t scratch_bytes; /* a worker */
    char *scratch;
    lk_stereo_runs runs;
    lk_tally progress;
} cpu_state;

static lk_stereo_band band_at(const cpu_state *cpu, int64_t index) {
    const int height = cpu->frame.settings.height;
    const int top = (int)(index * height / cpu->bands);
    return (lk_stereo_band){top, (int)((index + 1) * height / cpu->bands) - top};
}

static void finish_band(void *context, int64_t index, int) {
    const cpu_state *cpu = context;
    const lk_stereo_band band = band_at(cpu, index);
    for (int y = band.top; y < band.top + band.rows; y++) {
        if (cpu->frame.settings.speckle)
            cpu->speckle->erase(&cpu->frame, &cpu->runs, y);
        if (cpu->frame.settings.fill)
            stereo_pass_fill(&cpu->frame, y);
    }
}

static void match_band(void *context, int64_t index, int worker) {
    cpu_state *cpu = context;
    const lk_stereo_band band = band_at(cpu, index);
    cpu->matcher->match(&cpu->frame, band, cpu->scratch + worker * cpu->scratch_bytes);
    if (cpu->frame.settings.speckle)
        cpu->speckle->label(&cpu->frame, &cpu->runs, band);
    else
        finish_band(cpu, index, worker);
    lk_tally_piece(&cpu->progress, worker);
}

static lk_status cpu_run(void *state, const void *arrays, const lk_run *run) {
    cpu_state *cpu = state;
    lk_stereo_bind(&cpu->frame, arrays);
    cpu->progress = (lk_tally){.run = run, .pieces = cpu->bands};
    lk_parallel_for(cpu->threads, cpu->bands, match_band, cpu);
    if (cpu->frame.settings.speckle) {
        for (int index = 1; index < cpu->bands; index++)
            cpu->speckle->stitch(&cpu->frame, &cpu->runs, band_at(cpu, index).top);
        lk_parallel_for(cpu->threads, cpu->bands, finish_band, cpu);
    }
    return LK_OK;
}

/* There is room for a run a pixel, but only the pages that are used take memory. */
static lk_status allocate_runs(const stereo_settings *settings, lk_stereo_runs *runs) {
    const int64_t rows = settings->height;
    const int64_t region_bytes = lk_stereo_scratch_bytes(settings, 1).regions;
    runs->words = settings->width / 64 + 1; /* a spare bit ends the last run */
    runs->starts = lk_allocate(rows * runs->words * (int64_t)sizeof *runs->starts);
    runs->links = lk_allocate(rows * runs->words * (int64_t)sizeof *runs->links);
    runs->first = lk_allocate(rows * (int64_t)sizeof *runs->first);
    runs->parents = lk_allocate(region_bytes);
    runs->sizes = lk_allocate(region_bytes);
    const bool complete =
        runs->starts && runs->links && runs->first && runs->parents && runs->sizes;
    return complete ? LK_OK : LK_ERROR_MEMORY;
}

static const lk_stereo_matcher *matcher_for(const lk_stereo_setup *setup, lk_isa isa) {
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
    cpu_state *cpu = *state = lk_allocate_zeroed(sizeof *cpu);
    if (!cpu)
        return LK_ERROR_MEMORY;
    const stereo_settings *settings = &setup->settings;
    cpu->frame.settings = *settings;
    cpu->matcher = matcher_for(setup, device->isa);
    cpu->speckle = speckle[device->isa];

    const int64_t height = settings->height;
    const int64_t cells = height * settings->width * lk_max(settings->disparities, 64);
    cpu->threads = (int)lk_clamp(lk_min(cells / CELLS_A_THREAD, height / FEWEST_BAND_ROWS), 1,
                                 device->threads);
    cpu->bands = (int)lk_round_up(lk_divide_up(height, MOST_BAND_ROWS), cpu->threads);
    lk_pool_reserve(cpu->threads);

    cpu->scratch_bytes =
        cpu->matcher->scratch_bytes(settings, (int)lk_divide_up(height, cpu->bands));
    cpu->scratch = lk_allocate(cpu->threads * cpu->scratch_bytes);
    if (!cpu->scratch)
        return LK_ERROR_MEMORY;
    return settings->speckle ? allocate_runs(settings, &cpu->runs) : LK_OK;
}

static void cpu_destroy(void *state) {
    cpu_state *cpu = state;
    free(cpu->scratch);
    free(cpu->runs.starts);
    free(cpu->runs.links);
    free(cpu->runs.first);
    free(cpu->runs.parents);
    free(cpu->runs.sizes);
    free(cpu);
}

const lk_body lk_stereo_cpu_body = {cpu_create, cpu_run, cpu_destroy};
