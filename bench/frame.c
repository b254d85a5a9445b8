/* Makes samples and frames. */
#include "bench/frame.h"

#include "core/array.h"
#include "core/base.h"

#include <stdlib.h>

lk_status lk_sample_create(const lk_family *family, const lk_case *c, uint32_t seed,
                           const char *oracle, lk_sample *sample) {
    *sample = (lk_sample){.family = family, .c = c, .array_count = family->count_arrays(c)};
    lk_device *device = NULL;
    void *plan = NULL;
    lk_status status = LK_OK;
    /* Planning comes first, since it is what refuses a case that is not valid. */
    if (oracle) {
        const lk_array like = family->shape(c, 0);
        LK_TRY(lk_device_open(&(lk_device_options){.name = oracle}, &device));
        status = family->plan(c, device, &like, &plan);
    }
    for (int i = 0; status == LK_OK && i < sample->array_count; i++) {
        sample->arrays[i] = family->shape(c, i);
        sample->arrays[i].data = lk_allocate(lk_array_bytes(&sample->arrays[i]));
        if (!sample->arrays[i].data)
            status = LK_ERROR_MEMORY;
    }
    if (status == LK_OK)
        family->generate(c, seed, sample->arrays);
    if (status == LK_OK && plan)
        status = family->run(plan, sample->arrays, NULL);
    family->destroy(plan);
    lk_device_close(device);
    return status;
}

void lk_sample_destroy(lk_sample *sample) {
    for (int i = 0; i < LK_CASE_MAX_ARRAYS; i++)
        free(sample->arrays[i].data);
    *sample = (lk_sample){0};
}

lk_status lk_frame_create(const lk_sample *sample, const lk_device *device,
                          const lk_placement *placement, lk_frame *frame) {
    const lk_family *family = sample->family;
    *frame = (lk_frame){.sample = sample};
    for (int i = 0; i < sample->array_count; i++) {
        lk_array like = sample->arrays[i];
        if (i >= family->input_count)
            like.data = NULL;
        const bool resident = placement->resident[i] &&
                              !(family->stays_on_host && family->stays_on_host(sample->c, i));
        LK_TRY(lk_guarded_create(&like, placement->layouts[i], resident ? device : NULL,
                                 &frame->guarded[i]));
        frame->arrays[i] = frame->guarded[i].image;
    }
    return LK_OK;
}

void lk_frame_destroy(lk_frame *frame) {
    for (int i = 0; i < LK_CASE_MAX_ARRAYS; i++)
        lk_guarded_destroy(&frame->guarded[i]);
}

lk_status lk_frame_verify(const lk_frame *frame, bool *matched) {
    const lk_family *family = frame->sample->family;
    const lk_case *c = frame->sample->c;
    lk_array found[LK_CASE_MAX_ARRAYS];
    for (int i = 0; *matched && i < frame->sample->array_count; i++) {
        const lk_array *expected = &frame->sample->arrays[i];
        const bool exact = i < family->input_count || lk_case_is_exact(family, c);
        LK_TRY(lk_guarded_verify(&frame->guarded[i], exact ? expected : NULL, matched));
        found[i] = frame->guarded[i].host;
        if (*matched && !exact && family->accepts)
            *matched = family->accepts(c, frame->sample->arrays, &found[i], expected);
        if (!*matched)
            lk_error_set("%s %d: %s", i < family->input_count ? "input" : "output",
                         i < family->input_count ? i : i - family->input_count, lk_error_message());
    }
    if (*matched && family->accepts_all && family->is_inexact(c))
        *matched = family->accepts_all(c, found);
    return LK_OK;
}
