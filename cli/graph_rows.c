/* Taking a result in bands of rows, so that memory stays bounded, and checking them. */
#include "graph.h"

#include "files.h"

#include <math.h>
#include <stdlib.h>

enum {
    /* Searches share work within a band, so those of paths are larger. */
    PATHS_BAND_BYTES = 512 << 20,
    CLOSURE_BAND_BYTES = 128 << 20,
    BANDS_IN_MEMORY = 8, /* at least, or they are made smaller */
    CHECKED_SOURCES = 64
};

void lk_graph_band_free(lk_graph_band *band) {
    free(band->rows.data);
    free(band->predecessors.data);
    lk_sparse_destroy(&band->pairs);
    *band = (lk_graph_band){0};
}

static void show_progress(void *context, double fraction) {
    lk_graph_job *job = context;
    lk_progress_update(&job->progress, job->done + job->share * fraction);
    if (lk_interrupt_caught()) { /* a run cannot be stopped, and may be long */
        lk_progress_finish(&job->progress);
        (void)lk_graph_outputs_close(job, LK_ERROR_FILE);
        lk_interrupt_raise();
    }
}

static void start_progress(lk_graph_job *job, const char *label) {
    lk_progress_finish(&job->progress);
    job->progress = lk_progress_start(&job->common, label);
    job->done = 0;
    job->share = 1;
}

static lk_status run(lk_graph_job *job, const lk_closure_results *closure,
                     const lk_paths_results *paths) {
    lk_timing timing = {0};
    const lk_run how = {.timing = &timing, .progress = show_progress, .progress_context = job};
    const double start = lk_seconds();
    if (job->paths && paths)
        LK_TRY(lk_paths_run(job->paths, paths, &how));
    else
        LK_TRY(lk_closure_run(job->closure, closure, &how));
    job->seconds.run += lk_seconds() - start;
    lk_timing_add(&job->timing, &timing);
    show_progress(job, 1);
    return LK_OK;
}

lk_status lk_graph_count(lk_graph_job *job) {
    const lk_closure_options others = {.diagonal = LK_DIAGONAL_NEVER};
    if (job->is_paths)
        LK_TRY(lk_closure_plan_create(job->device, &job->graph, &others, &job->closure));
    start_progress(job, "counting");
    return run(job, &(lk_closure_results){.counts = job->counts, .totals = &job->closure_totals},
               NULL);
}

static const lk_array *if_held(const lk_array *array) {
    return array->data ? array : NULL;
}

/* Runs the band, and compares `samples` of its rows, beside their `counts` if those are not null.
 */
static lk_status run_band(lk_graph_job *job, lk_paths_totals *totals, int64_t samples,
                          int32_t *counts) {
    lk_graph_band *b = &job->band;
    b->rows.shape[0] = b->predecessors.shape[0] = b->sources.count;
    lk_sparse_destroy(&b->pairs);
    lk_closure_results closure = {&b->sources, if_held(&b->rows), b->packed,
                                  if_held(&b->predecessors),
                                  .pairs = b->wants_pairs ? &b->pairs : NULL};
    const lk_paths_results paths = {&b->sources, closure.matrix, closure.predecessors, totals,
                                    closure.pairs};
    LK_TRY(run(job, &closure, &paths));
    if (!job->common.check)
        return LK_OK;
    const double start = lk_seconds();
    lk_paths_description description;
    closure.counts = counts;
    if (job->is_paths)
        lk_paths_plan_describe(job->paths, &description);
    LK_TRY(job->is_paths
               ? lk_paths_compare(&job->graph, description.type, &paths, samples, &job->difference)
               : lk_closure_compare(&job->graph, &job->closure_options, &closure, samples,
                                    &job->difference));
    job->reference_seconds += lk_seconds() - start;
    return LK_OK;
}

static int64_t band_bytes(const lk_graph_job *job) {
    int64_t bytes = job->is_paths ? PATHS_BAND_BYTES : CLOSURE_BAND_BYTES;
    while (lk_graph_check_room(BANDS_IN_MEMORY, bytes, 8) != LK_OK)
        bytes /= 2;
    return bytes;
}

/* Allocates as many rows as fit in a band, up to `*rows`. */
static lk_status make_band(lk_graph_job *job, bool matrix, bool predecessors, int64_t *rows) {
    lk_graph_band *b = &job->band;
    const int64_t n = job->nodes, columns = b->packed ? lk_divide_up(n, 8) : n;
    const int64_t bytes = matrix * columns * (job->is_paths ? 8 : 1) + predecessors * n * 4;
    if (bytes) { /* bands of one size, since a short last one would share little */
        const int64_t most = band_bytes(job) / bytes;
        *rows = lk_divide_up(*rows, lk_divide_up(*rows, lk_max(most, 1)));
        LK_TRY(lk_graph_check_room(*rows, bytes, 8));
    }
    if (matrix)
        LK_TRY(lk_cli_allocate(lk_array_image(NULL, job->is_paths ? LK_F64 : LK_U8, *rows, columns),
                               &b->rows));
    return predecessors ? lk_cli_allocate(lk_array_image(NULL, LK_S32, *rows, n), &b->predecessors)
                        : LK_OK;
}

/* As many of `rows` as keep their pairs within a band. A run for paths holds them twice. */
static int64_t limit_pairs(const lk_graph_job *job, int64_t first, int64_t rows) {
    const int64_t each = job->is_paths ? 32 : 4, most = band_bytes(job);
    int64_t count = 0;
    for (int64_t bytes = 0; count < rows && bytes < most; count++)
        bytes += (job->counts[first + count] + 2) * each;
    return count;
}

static lk_status take_band(lk_graph_job *job, int64_t all) {
    const lk_graph_band *b = &job->band;
    const int64_t first = b->sources.first;
    lk_paths_totals totals = {.longest = -INFINITY}, *sum = &job->paths_totals;
    job->share = (double)b->sources.count / (double)all;
    LK_TRY(run_band(job, &totals, lk_divide_up(CHECKED_SOURCES * b->sources.count, all),
                    job->counts ? job->counts + first : NULL));
    job->done += job->share;
    sum->reachable_pairs += totals.reachable_pairs;
    sum->distance_sum += totals.distance_sum;
    sum->longest = fmax(sum->longest, totals.longest);
    const double start = lk_seconds();
    for (int i = 0; i < LK_COUNT(job->writers); i++)
        if (job->writers[i])
            LK_TRY(lk_result_writer_put(job->writers[i], first,
                                        i == LK_OUT_RESULT ? &b->rows : &b->predecessors,
                                        &b->pairs));
    job->seconds.write += lk_seconds() - start;
    return lk_interrupt_caught() ? LK_FAIL(LK_ERROR_FILE, "interrupted") : LK_OK;
}

static lk_status take_bands(lk_graph_job *job, bool matrix, bool predecessors) {
    lk_graph_band *b = &job->band;
    const bool single = job->source >= 0;
    const int64_t all = single ? 1 : job->nodes;
    int64_t rows = all;
    LK_TRY(make_band(job, matrix, predecessors, &rows));
    for (int64_t done = 0; done < all; done += b->sources.count) {
        const int64_t count = lk_min(rows, all - done);
        b->sources.first = single ? job->source : done;
        b->sources.count = b->wants_pairs && !single ? limit_pairs(job, done, count) : count;
        LK_TRY(take_band(job, all));
    }
    return LK_OK;
}

/* Rows that are evenly spread, with their paths. */
static lk_status check_sample(lk_graph_job *job) {
    int32_t sources[CHECKED_SOURCES], counts[CHECKED_SOURCES];
    int64_t rows = CHECKED_SOURCES;
    lk_graph_band_free(&job->band);
    LK_TRY(make_band(job, true, true, &rows));
    for (int64_t i = 0; i < rows; i++) {
        sources[i] = (int32_t)((2 * i + 1) * job->nodes / (2 * rows));
        counts[i] = job->counts ? job->counts[sources[i]] : 0;
    }
    job->band.sources = (lk_sources){rows, .list = sources};
    job->difference.rows = 0; /* some of those in bands may be among these */
    start_progress(job, "checking");
    const lk_stages seconds = job->seconds; /* this run is a part of the check */
    const lk_timing timing = job->timing;
    const lk_status status = run_band(job, NULL, rows, job->counts ? counts : NULL);
    job->reference_seconds += job->seconds.run - seconds.run;
    job->seconds = seconds;
    job->timing = timing;
    lk_graph_band_free(&job->band);
    return status;
}

lk_status lk_graph_take_rows(lk_graph_job *job) {
    lk_graph_band *b = &job->band;
    const bool single = job->source >= 0, written = job->writers[LK_OUT_RESULT];
    const int64_t loop_nodes = job->is_paths ? LK_PATHS_LOOP_NODES : LK_CLOSURE_LOOP_NODES;
    const bool checks_all = job->common.check && (single || job->nodes <= loop_nodes);
    const bool predecessors =
        job->writers[LK_OUT_PREDECESSORS] || checks_all || (job->is_paths && job->target >= 0);
    b->packed = written && job->format == LK_RESULT_PBM;
    b->wants_pairs = lk_graph_lists_pairs(job) || (!job->is_paths && lk_graph_prints_row(job));
    const bool matrix = (written && !b->wants_pairs) || (job->common.check && predecessors) ||
                        (job->is_paths && single);
    start_progress(job, job->is_paths ? "paths" : "closure");
    if (job->nodes && (matrix || predecessors || b->wants_pairs)) {
        LK_TRY(take_bands(job, matrix, predecessors));
    } else if (job->is_paths) {
        LK_TRY(run(job, NULL, &(lk_paths_results){.totals = &job->paths_totals}));
    }
    return job->common.check && !predecessors ? check_sample(job) : LK_OK;
}
