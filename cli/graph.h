/* What the files of `lockstep closure` and `lockstep paths` share. */
#ifndef LK_CLI_GRAPH_H
#define LK_CLI_GRAPH_H

#include "cli.h"
#include "core/base.h"
#include "lockstep/graph_file.h"

enum {
    LK_OUT_RESULT,
    LK_OUT_PREDECESSORS,
    LK_OUT_NODES,
    LK_GRAPH_OUTPUTS
};

/* Some rows of a result. The arrays that were not asked for are zeroed. */
typedef struct lk_graph_band {
    lk_sources sources;
    lk_array rows, predecessors; /* rows are distances, or a closure's matrix */
    bool packed, wants_pairs;
    lk_sparse pairs;
} lk_graph_band;

/* The groups of nodes that share cycles, in order of their lowest nodes. */
typedef struct lk_cycles {
    int32_t *groups; /* each node's lowest, or -1 */
    int32_t *next;   /* the next higher node of its group, or -1 */
    int32_t *onward; /* a node of its group that an edge leads to */
} lk_cycles;

typedef struct lk_graph_job {
    lk_common common;
    bool is_paths, wants_cycles;
    const char *input, *outputs[LK_GRAPH_OUTPUTS]; /* null where none is named */
    const char *from, *to;                         /* likewise */
    lk_result_format format;
    lk_graph_file_options file_options;
    lk_closure_options closure_options;
    lk_paths_options paths_options;
    lk_graph graph; /* the options, and later what was read too */

    lk_device *device;
    lk_graph_file *file;
    const lk_graph_contents *contents;
    int64_t nodes;
    int64_t source, target; /* the node of the one row, and the other end of one pair; else -1 */
    lk_closure_plan *closure;
    lk_paths_plan *paths;
    lk_result_writer *writers[LK_OUT_NODES];

    lk_graph_band band;               /* it is left with the one row, if there is just one */
    int32_t *counts;                  /* of all rows, where something needs them */
    lk_closure_totals closure_totals; /* `nodes` is -1 unless they were counted */
    lk_paths_totals paths_totals;
    lk_link link;
    int32_t *path;
    int64_t path_length;
    lk_cycles cycles;

    lk_progress progress;
    double done, share; /* of all the work: before the run in hand, and in it */
    lk_graph_difference difference;
    lk_timing timing;
    lk_stages seconds;
    double reference_seconds;
} lk_graph_job;

/* Ends the process on bad usage. */
void lk_graph_job_parse(lk_graph_job *job, int argc, char **argv);

/* Checks the outputs' names, before anything is read. */
lk_status lk_graph_outputs_check(const lk_graph_job *job);
lk_status lk_graph_outputs_open(lk_graph_job *job);
lk_status lk_graph_outputs_check_space(const lk_graph_job *job);

/* They appear if `status` is LK_OK. Returns the first failure. */
lk_status lk_graph_outputs_close(lk_graph_job *job, lk_status status);

static inline bool lk_graph_lists_pairs(const lk_graph_job *job) {
    return job->outputs[LK_OUT_RESULT] && job->format != LK_RESULT_NPY &&
           job->format != LK_RESULT_PBM;
}

/* Whether the one row is the answer to print. */
static inline bool lk_graph_prints_row(const lk_graph_job *job) {
    return job->source >= 0 && job->target < 0 && !job->outputs[LK_OUT_RESULT];
}

/* Fills `counts`, if that is not null, and the totals of a closure. For paths it counts the pairs
 * that have a distance, which takes far less time than finding those. */
lk_status lk_graph_count(lk_graph_job *job);

/* Computes, writes and checks the rows that the job needs. */
lk_status lk_graph_take_rows(lk_graph_job *job);
void lk_graph_band_free(lk_graph_band *band);

lk_status lk_cycles_find(const lk_graph_job *job, lk_cycles *cycles);
void lk_cycles_free(lk_cycles *cycles);

/* The lowest node of the cycle that `onward` leads into from a group's lowest node. */
int32_t lk_cycles_start(const lk_cycles *cycles, int32_t group);

/* What ran. */
typedef struct lk_graph_method {
    lk_device_info device;
    lk_word method, type;
    int64_t edges;
} lk_graph_method;

lk_graph_method lk_graph_job_method(const lk_graph_job *job);
json_t *lk_graph_job_json(const lk_graph_job *job);
int lk_graph_job_report(const lk_graph_job *job); /* returns an exit status */

#endif
