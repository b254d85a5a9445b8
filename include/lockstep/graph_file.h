/* Files of graphs, and of their closures and distances. This is a part of the second library,
 * lockstep_io.
 *
 * One thread uses a file or a writer at a time. Work is shared among the host threads of `device`,
 * or done on the calling thread if that is null. The path "-" is standard input or output. A
 * failure's message names the file and, in text, the line. */
#ifndef LOCKSTEP_GRAPH_FILE_H
#define LOCKSTEP_GRAPH_FILE_H

#include "lockstep/graph.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct lk_graph_file_options {
    bool unweighted; /* an edge list's weights are not read, and so may be anything */
    /* The rest is for edge lists. What is left at 0 is worked out from the first rows. */
    int header;          /* LK_ON or LK_OFF */
    char separator;      /* a space stands for any run of blanks */
    const char *columns; /* "FROM,TO" or "FROM,TO,WEIGHT": titles, or positions from 1 */
} lk_graph_file_options;

typedef enum lk_graph_format {
    LK_GRAPH_EDGE_LIST = 0,
    LK_GRAPH_DIMACS,
    LK_GRAPH_MARKET,
    LK_GRAPH_NPY
} lk_graph_format;
#define LK_GRAPH_FORMAT_WORDS "edge list|DIMACS|Matrix Market|npy"

/* All of it lasts until the file is closed. */
typedef struct lk_graph_contents {
    /* COO in the file's order, or a dense matrix, with the names of its nodes. Weights in text are
     * LK_S64 if all are written as integers, and else LK_F64. Copy it to set its options. */
    lk_graph graph;
    int64_t nodes;
    lk_graph_format format;
    const char *weights;  /* where they came from, such as: column 3 ("km"); null if none did */
    const char *warnings; /* of what may have been misread, each a line with its line ending */
} lk_graph_contents;

typedef struct lk_graph_file lk_graph_file;

/* Reads an edge list, DIMACS, Matrix Market or a square npy array, known by its contents and
 * perhaps compressed. `options` and `run`, of which only the progress counts, may be null. A
 * failure leaves `*file` null, which lk_graph_file_close() takes too. */
LK_API lk_status lk_graph_file_read(const char *path, const lk_device *device,
                                    const lk_graph_file_options *options, const lk_run *run,
                                    lk_graph_file **file);
LK_API void lk_graph_file_close(lk_graph_file *file);
LK_API const lk_graph_contents *lk_graph_file_contents(const lk_graph_file *file);

/* A node's name, which lasts until the next is asked for, or null if there is no such node. */
LK_API const char *lk_graph_file_name(lk_graph_file *file, int64_t node);

/* The node of exactly this name, or -1. It may look at every name. */
LK_API int64_t lk_graph_file_find(const lk_graph_file *file, const char *name);

typedef enum lk_result_format {
    LK_RESULT_BY_NAME = 0,
    LK_RESULT_NPY,
    LK_RESULT_CSV, /* these three are edge lists of the reachable pairs */
    LK_RESULT_TSV,
    LK_RESULT_TXT, /* as TSV, but names are not guarded against spreadsheets */
    LK_RESULT_PBM  /* a closure's bits */
} lk_result_format;
#define LK_RESULT_FORMAT_WORDS "npy|csv|tsv|txt|pbm" /* from LK_RESULT_NPY on */

/* The format that a path's extension, in any letter case, asks for. Without a known one, npy for
 * "-", a pipe or a device, and an error for any other path. */
LK_API lk_status lk_result_format_from_path(const char *path, lk_result_format *format);

/* Writes the names in the order of the nodes, one a line: as they are, or to a path that ends in
 * .csv or .tsv as that format has them. The file appears whole or not at all. */
LK_API lk_status lk_graph_file_write_names(const lk_graph_file *file, const char *path,
                                           const lk_device *device);

typedef struct lk_result_layout {
    lk_result_format format;
    lk_type type;  /* LK_U8 for a closure, LK_F64 for distances, LK_S32 for predecessors (npy) */
    bool one_row;  /* instead of a row for each node. In npy it has one axis */
    bool reversed; /* rows are those of a reversed graph, so an edge list turns its pairs back */
} lk_result_layout;

/* Writes a result in bands of rows. `path`, `device` and `file` must last as long as it does. */
typedef struct lk_result_writer lk_result_writer;

LK_API lk_status lk_result_writer_open(const char *path, const lk_device *device,
                                       const lk_graph_file *file, const lk_result_layout *layout,
                                       lk_result_writer **writer);

/* Adds the rows of the nodes from `first` on, as a run gave them in dense host arrays. An
 * edge list takes `pairs`, and the rest take `rows`, which for PBM are packed. */
LK_API lk_status lk_result_writer_put(lk_result_writer *writer, int64_t first, const lk_array *rows,
                                      const lk_sparse *pairs);

/* About the least that the file will take, if its rows have these counts of reachable nodes. Only
 * an edge list looks at them. */
LK_API double lk_result_writer_bytes(const lk_result_writer *writer, const int32_t *counts);

/* Of the file being written, for such questions as how much room its disk has. */
LK_API int lk_result_writer_descriptor(const lk_result_writer *writer);

/* The file appears now if `keep` is set, which is an error unless every row was written. Takes
 * null. */
LK_API lk_status lk_result_writer_close(lk_result_writer *writer, bool keep);

#ifdef __cplusplus
}
#endif
#endif
