/* Sobel on the host: threads take pieces, for the vector kernels or for the definition. Colour and
 * odd strides become grey a piece at a time, so that the copy never leaves the cache. */
#include "sobel/cpu/kernels.h"

#include "cpu/pool.h"
#include "cpu/progress.h"
#include "sobel/pieces.h"

#include <stdlib.h>

enum {
    LEAST_PIXELS = 1 << 14, /* a few microseconds: worth handing to a thread */
    MOST_PIXELS = 1 << 17,  /* their grey copy fits in the second-level cache */
    PIECES_A_THREAD = 4,
    /* A gathered piece has rows enough that its margins cost little, and if the image is
     * transposed, enough to use whole lines of it. */
    GATHERED_COLUMNS = 8192,
    TRANSPOSED_COLUMNS = 512,
    STREAMED_COLUMNS = 256,   /* in fewer, the lines at the rows' ends outweigh the gain */
    STREAMED_BYTES = 24 << 20 /* more than a share of most last-level caches */
};

typedef struct host_state {
    sobel_settings settings;
    lk_isa isa;
    int threads;
    const lk_sobel_kernel *kernel; /* null for the definition */
    uchar *scratch, *greys;
    int64_t grey_bytes; /* for each thread */
} host_state;

typedef struct host_job {
    const host_state *host;
    const lk_sobel_arrays *arrays;
    lk_sobel_cut cut;
    bool gather, stream;
    lk_tally progress;
} host_job;

static void define_frame(const sobel_settings *s, const lk_sobel_arrays *arrays,
                         const sobel_piece *piece) {
    const uchar *image = lk_array_row(&arrays->spans[LK_SOBEL_IMAGE], 0);
    for (int y = piece->top; y < piece->top + piece->rows; y++)
        for (int x = piece->left; x < piece->left + piece->columns; x++) {
            uint bits[SOBEL_OUTPUTS];
            sobel_pixel(s, image, &arrays->steps[LK_SOBEL_IMAGE], piece->frame, x, y, bits);
            for (int output = 0; output < SOBEL_OUTPUTS; output++)
                if (s->outputs >> output & 1)
                    repack_store(sobel_result_bytes(s, output),
                                 lk_sobel_address(arrays, output, piece->frame, y, x),
                                 bits[output]);
        }
}

static void filter_frame(const host_job *job, const sobel_piece *piece, int worker) {
    const host_state *host = job->host;
    const sobel_settings *s = &host->settings;
    lk_sobel_tile tile = {s,
                          job->arrays,
                          *piece,
                          lk_array_row(&job->arrays->spans[LK_SOBEL_IMAGE], 0),
                          job->arrays->steps[LK_SOBEL_IMAGE],
                          job->stream,
                          host->scratch + (int64_t)worker * LK_SOBEL_SCRATCH_BYTES};
    if (job->gather) {
        const sobel_piece source = lk_sobel_find_source(s, piece);
        uchar *grey = host->greys + worker * host->grey_bytes;
        lk_sobel_gather(s, host->isa, job->arrays, &source, grey);
        tile.grey = grey;
        tile.steps = lk_sobel_dense_steps(&source, s->bytes);
    }
    host->kernel->filter(&tile);
}

static void run_piece(void *context, int64_t index, int worker) {
    host_job *job = context;
    const sobel_settings *s = &job->host->settings;
    const sobel_piece whole = lk_sobel_find_piece(s, &job->cut, job->arrays->frames, index);
    sobel_piece piece = whole;
    for (piece.frames = 1; piece.frame < whole.frame + whole.frames; piece.frame++) {
        if (job->host->kernel)
            filter_frame(job, &piece, worker);
        else
            define_frame(s, job->arrays, &piece);
    }
    lk_tally_piece(&job->progress, worker);
}

static lk_status host_run(void *state, const void *bound, const lk_run *run) {
    const host_state *host = state;
    const lk_sobel_arrays *arrays = bound;
    const sobel_settings *s = &host->settings;
    const int64_t pixels = arrays->frames * s->rows * s->columns;
    const int64_t share = lk_divide_up(pixels, PIECES_A_THREAD * host->threads);
    host_job job = {host, arrays, .gather = !lk_sobel_is_plain(s, arrays),
                    .stream = s->columns >= STREAMED_COLUMNS &&
                              pixels > STREAMED_BYTES / (s->bytes + lk_sobel_pixel_bytes(s))};
    const sobel_steps *steps = &arrays->steps[LK_SOBEL_IMAGE];
    const int gathered =
        llabs(steps->row) < llabs(steps->column) ? TRANSPOSED_COLUMNS : GATHERED_COLUMNS;
    job.cut = lk_sobel_cut_up(s, lk_clamp(share, LEAST_PIXELS, MOST_PIXELS),
                              job.gather ? gathered : MOST_PIXELS);
    job.progress =
        (lk_tally){.run = run, .pieces = lk_sobel_count_pieces(s, &job.cut, arrays->frames)};
    lk_parallel_for(host->threads, job.progress.pieces, run_piece, &job);
    return LK_OK;
}

static const lk_sobel_kernel *choose_kernel(const sobel_settings *s, lk_isa isa) {
    static const lk_sobel_kernel *const narrow[LK_ISA_COUNT] = LK_ISA_TABLE(lk_sobel_narrow);
    static const lk_sobel_kernel *const wide[LK_ISA_COUNT] = LK_ISA_TABLE(lk_sobel_wide);
    static const lk_sobel_kernel *const floats[LK_ISA_COUNT] = LK_ISA_TABLE(lk_sobel_float);
    return (s->bytes == 4 ? floats : sobel_is_narrow(s) ? narrow : wide)[isa];
}

static int64_t count_grey_bytes(const sobel_settings *s, int most_columns) {
    lk_sobel_cut cut = lk_sobel_cut_up(s, MOST_PIXELS, most_columns);
    cut.rows = MOST_PIXELS / cut.columns;
    const int64_t columns = cut.columns + 2 * sobel_radius(s->taps);
    return lk_round_up(lk_sobel_source_rows(s, &cut) * columns * s->bytes, LK_CACHE_LINE);
}

static lk_status host_create(const void *given, const lk_device *device, void **state) {
    const lk_sobel_setup *setup = given;
    const sobel_settings *s = &setup->settings;
    host_state *host = *state = lk_allocate(sizeof *host);
    if (!host)
        return LK_ERROR_MEMORY;
    *host = (host_state){.settings = *s, .isa = device->isa, .threads = device->threads};
    const double pixels = (double)setup->frames * s->rows * s->columns;
    if (pixels > LEAST_PIXELS)
        lk_pool_reserve(host->threads);
    if (lk_device_is_plain(device))
        return LK_OK;
    host->kernel = choose_kernel(s, device->isa);
    /* No page of this is touched until a run needs it. */
    host->grey_bytes =
        lk_max(count_grey_bytes(s, GATHERED_COLUMNS), count_grey_bytes(s, TRANSPOSED_COLUMNS));
    host->greys = lk_allocate(host->threads * host->grey_bytes);
    host->scratch = lk_allocate_zeroed((int64_t)host->threads * LK_SOBEL_SCRATCH_BYTES);
    return host->greys && host->scratch ? LK_OK : LK_ERROR_MEMORY;
}

static void host_destroy(void *state) {
    host_state *host = state;
    free(host->scratch);
    free(host->greys);
    free(host);
}

const lk_body lk_sobel_host_body = {host_create, host_run, host_destroy};
