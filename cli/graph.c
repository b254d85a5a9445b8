/* lockstep closure and lockstep paths: read, plan, answer and write. */
#include "graph.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

static const char *input_name(const lk_graph_job *job) {
    return strcmp(job->input, "-") == 0 ? "standard input" : job->input;
}

static lk_status read_graph(lk_graph_job *job) {
    lk_progress progress = lk_progress_start(&job->common, "reading");
    const lk_run run = {.progress = lk_progress_update, .progress_context = &progress};
    const lk_status status =
        lk_graph_file_read(job->input, job->device, &job->file_options, &run, &job->file);
    lk_progress_finish(&progress);
    LK_TRY(status);
    job->contents = lk_graph_file_contents(job->file);
    job->nodes = job->contents->nodes;
    const lk_graph options = job->graph;
    job->graph = job->contents->graph;
    job->graph.zeros = options.zeros;
    job->graph.undirected = options.undirected;
    job->graph.reversed = options.reversed;
    job->graph.unweighted = options.unweighted;
    for (const char *line = job->contents->warnings; *line; line = strchr(line, '\n') + 1)
        lk_cli_note(&job->common, "warning: %s: %.*s", input_name(job), (int)strcspn(line, "\n"),
                    line);
    if (options.zeros == LK_ZEROS_ABSENT && !job->graph.matrix.rank)
        return LK_FAIL(LK_ERROR_ARGUMENT,
                       "%s: --zeros is for a dense array; an edge that is listed counts, even with "
                       "weight 0",
                       input_name(job));
    return LK_OK;
}

static lk_status find_node(const lk_graph_job *job, const char *name, int64_t *node) {
    *node = lk_graph_file_find(job->file, name);
    if (!name || *node >= 0)
        return LK_OK;
    if (!job->nodes || job->contents->format == LK_GRAPH_EDGE_LIST)
        return LK_FAIL(LK_ERROR_ARGUMENT,
                       "%s has no node \"%s\"; names are exact, and --nodes FILE lists them",
                       input_name(job), name);
    const int first = job->contents->format != LK_GRAPH_NPY;
    return LK_FAIL(LK_ERROR_ARGUMENT,
                   "%s has no node \"%s\"; they are numbered from %d to %" PRId64, input_name(job),
                   name, first, first + job->nodes - 1);
}

static lk_status make_plan(lk_graph_job *job) {
    LK_TRY(find_node(job, job->from ? job->from : job->to, &job->source));
    LK_TRY(find_node(job, job->from ? job->to : NULL, &job->target));
    const lk_status status =
        job->is_paths
            ? lk_paths_plan_create(job->device, &job->graph, &job->paths_options, &job->paths)
            : lk_closure_plan_create(job->device, &job->graph, &job->closure_options,
                                     &job->closure);
    if (status == LK_OK)
        return LK_OK;
    const bool of_zeros = job->graph.matrix.rank && strstr(lk_error_message(), "zeros");
    return LK_FAIL(status, "%s: %s%s", input_name(job), lk_error_message(),
                   of_zeros ? ", with --zeros" : "");
}

static lk_status find_path(lk_graph_job *job) {
    job->path = lk_allocate((job->nodes + 1) * (int64_t)sizeof *job->path);
    if (!job->path)
        return LK_ERROR_MEMORY;
    if (job->is_paths)
        return lk_graph_walk(job->band.predecessors.data, job->nodes, job->source, job->target,
                             job->path, &job->path_length);
    return lk_closure_path(job->closure, job->source, job->target, &job->link, job->path,
                           &job->path_length);
}

static lk_status compute(lk_graph_job *job) {
    LK_TRY(lk_graph_outputs_open(job));
    /* Counts size an edge list. Other outputs are refused before any work. */
    const bool counted = job->source < 0 && lk_graph_lists_pairs(job);
    if (counted || (!job->is_paths && job->source < 0 && job->common.check)) {
        job->counts = lk_allocate(job->nodes * (int64_t)sizeof *job->counts);
        if (!job->counts)
            return LK_ERROR_MEMORY;
    }
    if (!counted)
        LK_TRY(lk_graph_outputs_check_space(job));
    if (counted || (!job->is_paths && (job->source < 0 || job->common.json)))
        LK_TRY(lk_graph_count(job));
    if (counted)
        LK_TRY(lk_graph_outputs_check_space(job));
    LK_TRY(lk_graph_take_rows(job));
    const double start = lk_seconds();
    if (job->target >= 0)
        LK_TRY(find_path(job));
    if (job->wants_cycles)
        LK_TRY(lk_cycles_find(job, &job->cycles));
    job->seconds.run += lk_seconds() - start;
    return LK_OK;
}

static lk_status carry_out(lk_graph_job *job) {
    LK_TRY(lk_graph_outputs_check(job));
    const double start = lk_seconds();
    double now = start;
    LK_TRY(lk_cli_open_device(&job->common, &job->device));
    job->seconds.open = lk_cli_lap(&now);
    LK_TRY(read_graph(job));
    job->seconds.read = lk_cli_lap(&now);
    LK_TRY(make_plan(job));
    job->seconds.plan = lk_cli_lap(&now);
    const lk_status status = compute(job);
    lk_progress_finish(&job->progress);
    now = lk_seconds();
    LK_TRY(lk_graph_outputs_close(job, status));
    job->seconds.write += lk_cli_lap(&now);
    job->seconds.total = now - start - job->reference_seconds;
    return LK_OK;
}

static int run_command(bool is_paths, int argc, char **argv) {
    lk_graph_job job = {.is_paths = is_paths,
                        .closure_totals.nodes = -1,
                        .paths_totals.longest = -INFINITY,
                        .progress.percent = -1};
    lk_graph_job_parse(&job, argc, argv);
    const lk_status status = carry_out(&job);
    if (status != LK_OK && lk_interrupt_caught())
        lk_interrupt_raise();
    const int exit_status =
        status == LK_OK ? lk_graph_job_report(&job) : lk_cli_exit_status(status);
    lk_closure_plan_destroy(job.closure);
    lk_paths_plan_destroy(job.paths);
    lk_graph_band_free(&job.band);
    lk_cycles_free(&job.cycles);
    free(job.counts);
    free(job.path);
    lk_graph_file_close(job.file);
    lk_device_close(job.device);
    return exit_status;
}

int lk_command_closure(int argc, char **argv) {
    return run_command(false, argc, argv);
}

int lk_command_paths(int argc, char **argv) {
    return run_command(true, argc, argv);
}
