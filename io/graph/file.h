/* A graph's file, and the readers of its formats. */
#ifndef LK_IO_GRAPH_FILE_H
#define LK_IO_GRAPH_FILE_H

#include "../table.h"
#include "lockstep/graph_file.h"
#include "names.h"

/* The fields of the table, as in Matrix Market's: int32_t nodes, and doubles. A dense matrix lies
 * in the last. */
enum {
    LK_FROM,
    LK_TO,
    LK_WEIGHT
};

struct lk_graph_file {
    lk_nodes names;
    lk_graph_contents contents;
    lk_table edges;
    atomic_bool fractional; /* some weight is not written as an integer */
    char weights[96], warnings[2048], name[LK_NUMBER_BYTES];
};

/* What a reader works with. */
typedef struct lk_graph_reading {
    lk_graph_file *file;
    const lk_device *device;
    lk_graph_file_options options;
    lk_text text;
} lk_graph_reading;

/* Each fills in the names, the table, and for a dense matrix its descriptor. */
lk_status lk_graph_read_edge_list(lk_graph_reading *reading);
lk_status lk_graph_read_dimacs(lk_graph_reading *reading);
lk_status lk_graph_read_market(lk_graph_reading *reading);
lk_status lk_graph_read_npy(lk_graph_reading *reading);

/* Whether the text in hand has DIMACS's problem line before any data. */
bool lk_is_dimacs(const lk_text *text);

/* Reads a weight, as lk_real_read() does a number. NaN is none, nor is an integer that would be
 * rounded. lk_weight_refuse() says why a cell is none, and returns null. */
const char *lk_weight_read(lk_graph_file *file, const char *text, double *weight);
const char *lk_weight_refuse(const char *text, int64_t length);

/* Fails unless memory has room for the work on so many nodes, and for `bytes` of edges. */
lk_status lk_graph_check_size(int64_t nodes, double bytes);

void lk_graph_warn(lk_graph_file *file, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

#endif
