/* Runs a sample through thread counts, layouts and kinds of memory. */
#include "bench/check.h"

#include "core/base.h"

/* Each trial has a plan of its own. On the host, where all memory is the same, only threads vary.
 */
typedef struct trial {
    int threads;
    const char *memory;
    bool resident[2]; /* for arrays in even and odd places; the plan is made for the first */
} trial;

static const trial trials[] = {
    {1, "host", {false, false}},
    {2, "resident", {true, true}},
    {5, "mixed", {false, true}},
};

enum {
    RUNS_A_TRIAL = LK_LAYOUT_COUNT / LK_COUNT(trials)
};

/* A sample's run on one target. */
typedef struct attempt {
    const lk_device *device;
    void *plan;
    lk_placement placement;
    bool matched;
} attempt;

static lk_placement place(const lk_target *target, const trial *t, uint32_t turn) {
    lk_placement placement;
    /* In every other round of the layouts the arrays differ, so that no stride serves for two. */
    const uint32_t step = turn / LK_LAYOUT_COUNT % 2;
    for (uint32_t i = 0; i < LK_CASE_MAX_ARRAYS; i++) {
        placement.layouts[i] = (lk_layout)((turn + i * step) % LK_LAYOUT_COUNT);
        placement.resident[i] = !target->on_host && t->resident[i % 2];
    }
    return placement;
}

static lk_status run_once(attempt *a, const lk_sample *sample, bool verify) {
    const lk_family *family = sample->family;
    lk_frame frame;
    lk_status status = lk_frame_create(sample, a->device, &a->placement, &frame);
    if (status == LK_OK && !a->plan)
        status = family->plan(sample->c, a->device, &frame.arrays[0], &a->plan);
    if (status == LK_OK)
        status = family->run(a->plan, frame.arrays, NULL);
    if (status == LK_OK)
        status = lk_device_wait(a->device, NULL);
    if (status == LK_OK && verify)
        status = lk_frame_verify(&frame, &a->matched);
    lk_frame_destroy(&frame);
    return status;
}

static bool run_trial(const lk_target *target, const lk_sample *sample, const lk_sample *decoy,
                      const trial *t, uint32_t turn) {
    lk_device *device = NULL;
    if (lk_target_open(target, t->threads, &device) != LK_OK)
        return false;
    attempt a = {.device = device, .placement = place(target, t, turn), .matched = true};
    bool passed = run_once(&a, decoy, false) == LK_OK;
    for (uint32_t run = 0; passed && run < (target->plain ? 1 : RUNS_A_TRIAL); run++) {
        a.placement = place(target, t, turn + run);
        passed = run_once(&a, sample, true) == LK_OK && a.matched;
    }
    if (!passed)
        lk_error_set("threads %d, %s memory, first array %s: %s", t->threads,
                     target->on_host ? "host" : t->memory, lk_layout_name(a.placement.layouts[0]),
                     lk_error_message());
    sample->family->destroy(a.plan);
    lk_device_close(device);
    return passed;
}

bool lk_check_target(const lk_target *target, const lk_sample *sample, const lk_sample *decoy,
                     uint32_t turn) {
    const uint32_t count = LK_COUNT(trials);
    /* A plain target is slow, so it gets one trial a case and meets the others in other cases. */
    if (target->plain)
        return run_trial(target, sample, decoy, &trials[turn % count], turn / count);
    for (uint32_t i = 0; i < count; i++)
        if (!run_trial(target, sample, decoy, &trials[i], turn + i * RUNS_A_TRIAL))
            return false;
    return true;
}
