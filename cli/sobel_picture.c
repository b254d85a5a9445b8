/* The rule that turns Sobel's results into pictures: white is what a step across the input's whole
 * range gives. */
#include "sobel.h"

#include "files.h"

#include <float.h>
#include <math.h>

enum {
    BAND_PIXELS = 1 << 17, /* a thread shades about this many at a time */
    LANES = 16             /* running extremes, so that the loop over floats vectorises */
};

static double range_of_shorts(const uint16_t *samples, int64_t count) {
    uint16_t least = UINT16_MAX, most = 0;
    for (int64_t i = 0; i < count; i++) {
        least = samples[i] < least ? samples[i] : least;
        most = samples[i] > most ? samples[i] : most;
    }
    return most - least;
}

/* Of the finite ones. */
static double range_of_floats(const float *samples, int64_t count) {
    float least[LANES], most[LANES];
    for (int lane = 0; lane < LANES; lane++)
        most[lane] = -(least[lane] = FLT_MAX);
    for (int64_t i = 0; i < count; i += LANES)
        for (int lane = 0; lane < lk_min(LANES, count - i); lane++) {
            const float finite = samples[i + lane] + 0 * samples[i + lane]; /* or else NaN */
            least[lane] = finite < least[lane] ? finite : least[lane];
            most[lane] = finite > most[lane] ? finite : most[lane];
        }
    for (int lane = 1; lane < LANES; lane++) {
        least[0] = fminf(least[0], least[lane]);
        most[0] = fmaxf(most[0], most[lane]);
    }
    return (double)most[0] - least[0];
}

/* Deeper images seldom fill their type, and do not say how much of it they could. */
static double find_range(const lk_sobel_job *job, const lk_array *image) {
    if (job->video || image->type == LK_U8)
        return (1 << (job->video ? job->video->bits : 8)) - 1;
    const int64_t count = image->shape[0] * image->shape[1];
    const double range = image->type == LK_U16 ? range_of_shorts(image->data, count)
                                               : range_of_floats(image->data, count);
    return range > 0 ? range : 1;
}

typedef struct shading {
    const lk_array *values, *greys;
    double black, white;
    int64_t band_rows;
} shading;

static lk_status shade_band(void *context, int64_t index, int) {
    const shading *s = context;
    const int64_t top = index * s->band_rows, columns = s->values->shape[1];
    const int64_t rows = lk_min(s->band_rows, s->values->shape[0] - top);
    const lk_array values =
        lk_array_image(lk_array_row(s->values, top), s->values->type, rows, columns);
    const lk_array greys = lk_array_image(lk_array_row(s->greys, top), LK_U8, rows, columns);
    return lk_image_shade(&values, s->black, s->white, &greys);
}

lk_status lk_sobel_job_shade(void *context, lk_worker *worker) {
    const lk_sobel_job *job = context;
    lk_sobel_frame *frame = worker->state;
    if (!job->picture)
        return LK_OK;
    frame->white =
        job->white > 0 ? job->white : lk_sobel_gain(&job->options) * find_range(job, &frame->image);
    for (int i = 0; i < job->count; i++) {
        const lk_array *result = &frame->results[i];
        lk_array *greys = &frame->greys[i];
        if (result->type == LK_U8)
            continue;
        if (!greys->data)
            LK_TRY(lk_cli_allocate(lk_array_image(NULL, LK_U8, result->shape[0], result->shape[1]),
                                   greys));
        const double white = job->outputs[i] == LK_SOBEL_ANGLE ? M_PI : frame->white;
        shading s = {result, greys, job->outputs[i] == LK_SOBEL_MAGNITUDE ? 0 : -white, white,
                     lk_divide_up(BAND_PIXELS, result->shape[1])};
        LK_TRY(lk_device_share_work(worker->device, lk_divide_up(result->shape[0], s.band_rows),
                                    shade_band, &s));
    }
    return LK_OK;
}
