/* The stereo CPU body: cuts the image into bands and hands them to the pool. */
#include "stereo/cpu/kernels.h"

#include "cpu/pool.h"

#include <stdlib.h>

enum {
    FEWEST_BAND_ROWS = 8,
    CELLS_A_THREAD = 1 << 17 /* less work than this is done before another thread would start */
};

typedef struct cpu_state {
    lk_stereo_work work;
    const lk_stereo_matcher *matcher;
    const lk_stereo_filters *filters;
    const lk_stereo_speckle *speckle;
    void *buffers[LK_STEREO_BUFFERS];
    lk_stereo_runs runs;
} cpu_state;

static void finish_band(void *context, int64_t index, int) {
    const cpu_state *cpu = context;
    const lk_stereo_band band = lk_stereo_band_at(&cpu->work, index);
    for (int y = band.top; y < band.top + band.rows; y++)
        cpu->filters->finish(&cpu->work.frame, y);
}

static void erase_band(void *context, int64_t index, int worker) {
    const cpu_state *cpu = context;
    const stereo_settings *settings = &cpu->work.frame.settings;
    const lk_stereo_band band = lk_stereo_band_at(&cpu->work, index);
    for (int y = band.top; y < band.top + band.rows; y++) {
        if (settings->speckle)
            cpu->speckle->erase(&cpu->work.frame, &cpu->runs, y);
        if (settings->fill)
            stereo_pass_bridge(&cpu->work.frame, y);
    }
    if (settings->confidence && !settings->fill) /* the fill has to wait for the other bands */
        finish_band(context, index, worker);
}

static void label_band(void *context, int64_t index, int) {
    const cpu_state *cpu = context;
    const lk_stereo_band band = lk_stereo_band_at(&cpu->work, index);
    for (int y = band.top; cpu->work.frame.settings.median && y < band.top + band.rows; y++)
        cpu->filters->median(&cpu->work.frame, y);
    if (cpu->work.frame.settings.speckle)
        cpu->speckle->label(&cpu->work.frame, &cpu->runs, band);
}

/* The median has to wait for the neighbouring bands. Without it, a band is labelled at once. */
static void match_band(void *context, int64_t index, int worker) {
    cpu_state *cpu = context;
    cpu->matcher->match(&cpu->work, (int)index, worker);
    if (!cpu->work.frame.settings.median)
        label_band(cpu, index, worker);
}

static void for_each_band(cpu_state *cpu, lk_task *task) {
    lk_parallel_for(cpu->work.threads, cpu->work.bands, task, cpu);
}

static lk_status cpu_run(void *state, const void *arrays, const lk_run *run) {
    cpu_state *cpu = state;
    lk_stereo_work *work = &cpu->work;
    const stereo_settings *settings = &work->frame.settings;
    lk_stereo_bind(&work->frame, arrays);
    work->progress = (lk_tally){.run = run};
    if (stereo_pass_is_needed(settings, STEREO_SURVEY))
        stereo_pass_survey(&work->frame);
    cpu->matcher->prepare(work);
    for_each_band(cpu, match_band);
    if (settings->median)
        for_each_band(cpu, label_band);
    for (int index = 1; settings->speckle && index < work->bands; index++)
        if (lk_stereo_band_at(work, index).top > 0)
            cpu->speckle->stitch(&work->frame, &cpu->runs, lk_stereo_band_at(work, index).top);
    if (settings->speckle || settings->fill || settings->confidence)
        for_each_band(cpu, erase_band);
    if (settings->fill)
        for_each_band(cpu, finish_band);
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

static lk_status allocate(cpu_state *cpu) {
    lk_stereo_work *work = &cpu->work;
    lk_stereo_sizes sizes = lk_stereo_sizes_of(&work->frame.settings, 0);
    cpu->matcher->plan(work, &sizes);
    sizes.bytes[LK_STEREO_CLAIMS] = work->threads * work->scratch_bytes; /* which has the claims */
    LK_TRY(lk_stereo_allocate(&sizes, cpu->buffers, &work->frame));
    work->scratch = cpu->buffers[LK_STEREO_CLAIMS];
    return work->frame.settings.speckle ? allocate_runs(&work->frame, &cpu->runs) : LK_OK;
}

/* Vectors that a short range would leave half empty only take more memory. */
static const lk_stereo_matcher *sgm_for(int disparities, lk_isa isa) {
    static const lk_stereo_matcher *const matchers[LK_ISA_COUNT] = LK_ISA_TABLE(lk_stereo_sgm);
    const bool too_wide = isa == LK_ISA_AVX512 && 2 * disparities <= matchers[isa]->lanes;
    return matchers[too_wide ? LK_ISA_AVX2 : isa];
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
    cpu->work.frame.settings = *settings;
    cpu->matcher =
        settings->paths ? sgm_for(settings->disparities, device->isa) : sad_for(setup, device->isa);
    cpu->filters = filters[device->isa];
    cpu->speckle = speckle[device->isa];

    const int64_t height = settings->height;
    const int64_t cells = height * settings->width * lk_max(settings->disparities, 64);
    cpu->work.threads = (int)lk_clamp(lk_min(cells / CELLS_A_THREAD, height / FEWEST_BAND_ROWS), 1,
                                      device->threads);
    lk_pool_reserve(cpu->work.threads);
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
