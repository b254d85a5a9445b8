/* A case's inputs with their right answer, and guarded copies of them for a target to run on. */
#ifndef LK_BENCH_FRAME_H
#define LK_BENCH_FRAME_H

#include "bench/case.h"
#include "bench/guarded.h"

typedef struct lk_sample {
    const lk_family *family;
    const lk_case *c;
    int array_count;
    lk_array arrays[LK_CASE_MAX_ARRAYS]; /* dense, in host memory */
} lk_sample;

/* Generates the inputs and, if an `oracle` is named, computes the outputs on that host device.
 * Destroy the sample even after a failure. */
lk_status lk_sample_create(const lk_family *family, const lk_case *c, uint32_t seed,
                           const char *oracle, lk_sample *sample);
void lk_sample_destroy(lk_sample *sample);

/* Where each of a run's arrays lies. */
typedef struct lk_placement {
    lk_layout layouts[LK_CASE_MAX_ARRAYS];
    bool resident[LK_CASE_MAX_ARRAYS];
} lk_placement;

typedef struct lk_frame {
    const lk_sample *sample;
    lk_guarded guarded[LK_CASE_MAX_ARRAYS];
    lk_array arrays[LK_CASE_MAX_ARRAYS]; /* the sample's inputs, and poisoned outputs */
} lk_frame;

/* The sample and the device must outlast the frame. Destroy it even after a failure. */
lk_status lk_frame_create(const lk_sample *sample, const lk_device *device,
                          const lk_placement *placement, lk_frame *frame);
void lk_frame_destroy(lk_frame *frame);

/* Whether a run left the right outputs, and inputs and guards as they were. If not, it clears
 * `*matched` and lk_error_message() says where. */
lk_status lk_frame_verify(const lk_frame *frame, bool *matched);

#endif
