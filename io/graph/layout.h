/* How an edge list is laid out, as its first rows and the options say, and the state of reading it.
 */
#ifndef LK_IO_GRAPH_LAYOUT_H
#define LK_IO_GRAPH_LAYOUT_H

#include "cells.h"
#include "file.h"

enum {
    LK_SAMPLE_ROWS = 256
};

/* The first lines that are neither empty nor comments. */
typedef struct lk_row_sample {
    const char *rows[LK_SAMPLE_ROWS];
    int count;
    char separator;
    int first;          /* the row where the data starts */
    const char *header; /* or null */
} lk_row_sample;

typedef struct lk_edge_layout {
    char separator;
    int columns[3];   /* of LK_FROM, LK_TO and LK_WEIGHT, from 0; -1 if there are no weights */
    int spare_column; /* where a weight would be, though the first rows have none; or -1 */
    int width;        /* the cells of the header, or else of the first row */
    bool has_header;
    lk_quote titles[2]; /* of the two ends, in a header */
} lk_edge_layout;

/* Leaves the text at the first row of data. */
lk_status lk_edge_layout_find(lk_graph_reading *reading, lk_edge_layout *layout);

/* The part of that which is about the columns. */
lk_status lk_edge_layout_choose(const lk_graph_reading *reading, const lk_row_sample *sample,
                                lk_edge_layout *layout);

/* And the part that warns of signs that the rows mean something else, or refuses them. */
lk_status lk_edge_layout_doubt(const lk_graph_reading *reading, const lk_row_sample *sample,
                               const lk_edge_layout *layout);

/* Which pair of well-known titles a row has, from 1, and where; else 0. */
int lk_row_find_titles(const char *row, char separator, int columns[2]);

enum {
    LK_TITLES_U_V = 1 /* which are also likely names of nodes */
};

/* The first title among options such as "2,target", or null if all are positions. */
const char *lk_columns_find_title(const char *columns);

typedef struct lk_edge_parser {
    lk_graph_reading *reading;
    lk_graph_file *file;
    lk_edge_layout layout;
    int needed;           /* cells of a row */
    atomic_bool too_wide; /* some row has more than the first */
    lk_new_name *waiting; /* for each line of the block its first end, and then each second one */
    int64_t lines;        /* that this has room for */
    atomic_bool any_waiting;
} lk_edge_parser;

/* An lk_line_parser, whose context is that. */
const char *lk_edge_parse_row(void *context, const char *line, void *const *fields, int64_t at);

/* Sees to it that an end of edge `at` has this cell's key when its run of records is finished. */
bool lk_edge_take_name(lk_edge_parser *p, const lk_cell *cell, int side, int64_t at);

#endif
