/* The peer of the signal family on a CPU: VOLK and FFTW, on batches of frames that stay in the
 * cache. Both are under the GPL, so this is a module by itself, which only cpu_chain.py loads. */
#include "lockstep/signal.h"

#include <string.h>

#include <fftw3.h>
#include <volk/volk.h>

typedef struct chain {
    lk_signal_operation operation;
    int width, parts; /* bytes in a signed number, and numbers in a sample */
    int size, hop, bins, batch;
    int rows, shares;       /* each row's frames are shared among tasks */
    int64_t frames, stride; /* the stride is in floats, of each worker's three buffers */
    const char *samples;
    const float *window; /* for every number of a batch */
    float *scratch;
    float *result; /* for a spectrum, each task's sums */
    fftwf_plan plan;
} chain;

/* Measuring the largest sizes takes minutes, so what FFTW learns is kept in a file. */
LK_API void lk_chain_plan(chain *c, const char *wisdom);
LK_API void lk_chain_destroy(const chain *c);
/* For lk_device_share_work(), so that the peer has the same threads. */
LK_API lk_status lk_chain_task(void *context, int64_t task, int worker);

void lk_chain_plan(chain *c, const char *wisdom) {
    const unsigned flags = FFTW_MEASURE | FFTW_DESTROY_INPUT;
    fftwf_complex *out = (fftwf_complex *)(c->scratch + c->stride);
    fftwf_import_wisdom_from_filename(wisdom);
    if (c->parts == 2)
        c->plan = fftwf_plan_many_dft(1, &c->size, c->batch, (fftwf_complex *)c->scratch, NULL, 1,
                                      c->size, out, NULL, 1, c->bins, FFTW_FORWARD, flags);
    else
        c->plan = fftwf_plan_many_dft_r2c(1, &c->size, c->batch, c->scratch, NULL, 1, c->size, out,
                                          NULL, 1, c->bins, flags);
    fftwf_export_wisdom_to_filename(wisdom);
}

void lk_chain_destroy(const chain *c) {
    fftwf_destroy_plan(c->plan);
}

/* Returns where the floats are. */
static const float *convert(const chain *c, int64_t first, int64_t samples, float *to) {
    const void *from = c->samples + first * c->parts * c->width;
    if (c->width == 1)
        volk_8i_s32f_convert_32f(to, from, 128, (unsigned)(samples * c->parts));
    else if (c->width == 2)
        volk_16i_s32f_convert_32f(to, from, 32768, (unsigned)(samples * c->parts));
    return c->width == sizeof(float) ? from : to;
}

static void transform(const chain *c, int64_t first, int count, float *in, float *out) {
    const int together = c->hop == c->size ? count : 1;
    const int numbers = together * c->size * c->parts;
    for (int i = 0; i < count; i += together) {
        float *to = in + i * c->size * c->parts;
        const float *floats = convert(c, (first + i) * c->hop, together * c->size, to);
        if (c->operation == LK_SIGNAL_SPECTRUM)
            volk_32f_x2_multiply_32f(to, floats, c->window, (unsigned)numbers);
    }
    if (c->parts == 2)
        fftwf_execute_dft(c->plan, (fftwf_complex *)in, (fftwf_complex *)out);
    else
        fftwf_execute_dft_r2c(c->plan, in, (fftwf_complex *)out);
}

static void sum_powers(const chain *c, int64_t first, int64_t end, float *in, float *result) {
    float *out = in + c->stride, *sums = c->batch > 1 ? out + c->stride : result;
    memset(sums, 0, sizeof(float) * c->batch * c->bins);
    for (; first < end; first += c->batch) {
        const int count = end - first < c->batch ? (int)(end - first) : c->batch;
        transform(c, first, count, in, out);
        volk_32fc_magnitude_squared_32f(in, (const lv_32fc_t *)out, (unsigned)(count * c->bins));
        volk_32f_x2_add_32f(sums, sums, in, (unsigned)(count * c->bins));
    }
    for (int i = 1; i < c->batch; i++)
        volk_32f_x2_add_32f(result, i > 1 ? result : sums, sums + i * c->bins, (unsigned)c->bins);
}

/* An FFT's shares are whole batches, of integers. */
lk_status lk_chain_task(void *context, int64_t task, int worker) {
    const chain *c = context;
    const int64_t row = task / c->shares, share = task % c->shares;
    const int64_t start = row * c->frames / c->rows;
    const int64_t frames = (row + 1) * c->frames / c->rows - start;
    const int64_t first = start + share * frames / c->shares;
    const int64_t end = start + (share + 1) * frames / c->shares;
    float *scratch = c->scratch + 3 * c->stride * worker;
    if (c->operation == LK_SIGNAL_CONVERT)
        convert(c, first, end - first, c->result + first * c->parts);
    else if (c->operation == LK_SIGNAL_SPECTRUM)
        sum_powers(c, first, end, scratch, c->result + task * c->bins);
    else
        for (int64_t frame = first; frame < end; frame += c->batch)
            transform(c, frame, c->batch, scratch, c->result + 2 * frame * c->bins);
    return LK_OK;
}
