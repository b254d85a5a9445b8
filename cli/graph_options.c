/* The command lines of `lockstep closure` and `lockstep paths`. */
#include "graph.h"

#define FILES                                                                                 \
    "GRAPH is an edge list (a row u,v means u -> v), DIMACS .gr, Matrix Market or a square\n" \
    "npy array, perhaps compressed. Nodes go by their names in it."

static const lk_usage closure_usage = {
    "GRAPH [-o OUT] [--from U] [--to V]",
    "Finds which nodes reach which: the transitive closure.\n" FILES,
    "lockstep closure packages.csv --from app --to zlib --cycles",
    1,
    1,
    NULL};

static const lk_usage paths_usage = {
    "GRAPH [-o OUT] [--from U] [--to V]",
    "Finds the shortest paths between nodes. An edge list's third column is its weights.\n" FILES,
    "lockstep paths flights.tsv.gz --from AMS --to SYD",
    1,
    1,
    NULL};

static void check_columns(const char *columns) {
    int count = 0;
    for (const char *word = columns; word; word = strchr(word, ',')) {
        word += count++ > 0;
        const size_t length = strcspn(word, ",");
        if (strspn(word, "0") == length || count > 3 || (count == 1 && !word[length]))
            lk_cli_misuse("--columns takes FROM,TO or FROM,TO,WEIGHT, as titles or positions from "
                          "1, not '%s'",
                          columns);
    }
}

static void check_outputs(lk_graph_job *job) {
    const char *output = job->outputs[LK_OUT_RESULT];
    const char *predecessors = job->outputs[LK_OUT_PREDECESSORS];
    lk_result_format format;
    if (output && !job->format && lk_result_format_from_path(output, &job->format) != LK_OK)
        lk_cli_misuse("%s", lk_error_message());
    if (job->is_paths && job->format == LK_RESULT_PBM)
        lk_cli_misuse("a bit matrix cannot hold distances; write .npy, .csv, .tsv or .txt");
    if (predecessors &&
        (lk_result_format_from_path(predecessors, &format) != LK_OK || format != LK_RESULT_NPY))
        lk_cli_misuse("--predecessors writes npy, so '%s' must end in .npy", predecessors);
}

void lk_graph_job_parse(lk_graph_job *job, int argc, char **argv) {
    int method = 0, diagonal = 0, type = 0, zeros = -1, format = -1, separator = 0;
    bool header = false, no_header = false;
    const lk_option closure_options[] = {
        {"output", "OUT", "bool .npy, bits as .pbm, or the pairs as .csv, .tsv or .txt", 'o',
         .text = &job->outputs[LK_OUT_RESULT]},
        {"method", LK_CLOSURE_METHOD_WORDS, "blocked suits dense graphs", .choice = &method},
        {"diagonal", LK_DIAGONAL_WORDS, "when a node reaches itself (default: if on a cycle)",
         .choice = &diagonal},
        {"cycles", NULL, "list the groups of nodes on cycles, with a cycle of each",
         .flag = &job->wants_cycles},
        {"out-format", LK_RESULT_FORMAT_WORDS, "for -, or a name that does not say",
         .choice = &format},
    };
    const lk_option paths_options[] = {
        {"output", "OUT", "float64 .npy, or the reachable pairs as .csv, .tsv or .txt", 'o',
         .text = &job->outputs[LK_OUT_RESULT]},
        {"method", LK_PATHS_METHOD_WORDS, "blocked suits dense graphs", .choice = &method},
        {"type", LK_PATHS_TYPE_WORDS, "what distances are added up in; auto loses nothing",
         .choice = &type},
        {"unweighted", NULL, "each edge weighs 1", .flag = &job->graph.unweighted},
        {"zeros", "edge|absent", "what a 0 off a dense array's diagonal means", .choice = &zeros},
        {"out-format", "npy|csv|tsv|txt", "for -, or a name that does not say", .choice = &format},
    };
    const lk_option shared_options[] = {
        {"from", "U", "only this node's row; with --to, one pair and its path", .text = &job->from},
        {"to", "V", "only this node's column", .text = &job->to},
        {"undirected", NULL, "each edge also leads back", .flag = &job->graph.undirected},
        {"predecessors", "FILE", "write the node before each on its path, as int32 .npy",
         .text = &job->outputs[LK_OUT_PREDECESSORS]},
        {"nodes", "FILE", "write the nodes' names in matrix order",
         .text = &job->outputs[LK_OUT_NODES]},
        {"header", NULL, "an edge list's first row is titles", .flag = &header},
        {"no-header", NULL, "it is an edge", .flag = &no_header},
        {"columns", "FROM,TO[,WEIGHT]", "an edge list's columns, by title or position from 1",
         .text = &job->file_options.columns},
        {"separator", "auto|tab|comma|semicolon|bar|space", "what parts its columns",
         .choice = &separator},
        {0},
    };
    lk_option options[LK_COUNT(paths_options) + LK_COUNT(shared_options)];
    memcpy(job->is_paths ? mempcpy(options, paths_options, sizeof paths_options)
                         : mempcpy(options, closure_options, sizeof closure_options),
           shared_options, sizeof shared_options);
    lk_usage usage = job->is_paths ? paths_usage : closure_usage;
    usage.options = options;
    job->common = lk_cli_parse(&usage, argc, argv);
    job->input = job->common.operands[0];
    job->format = (lk_result_format)(LK_RESULT_NPY + format);
    job->closure_options = (lk_closure_options){(lk_closure_method)method, (lk_diagonal)diagonal};
    job->paths_options =
        (lk_paths_options){(lk_paths_method)method, (lk_paths_type)type, job->from || job->to};
    job->graph.zeros = (lk_zeros)(LK_ZEROS_EDGE + zeros);
    job->graph.reversed = job->to && !job->from;
    job->file_options.unweighted = !job->is_paths || job->graph.unweighted;
    job->file_options.header = header - no_header;
    job->file_options.separator = "\0\t,;| "[separator];
    if (header && no_header)
        lk_cli_misuse("give --header or --no-header, not both");
    check_columns(job->file_options.columns);
    check_outputs(job);
}
