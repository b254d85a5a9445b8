/* The cells of an edge list's rows, which are lines of an lk_text. */
#ifndef LK_IO_GRAPH_CELLS_H
#define LK_IO_GRAPH_CELLS_H

#include "../text.h"

/* Without the blanks or the quotes around it. */
typedef struct lk_cell {
    const char *start;
    int64_t length;
    bool quoted;
} lk_cell;

/* Reads the cell at `text`. Returns the place just before the next one, the line's LF if it is the
 * last, or null with the message set. A space as `separator` stands for any run of blanks. */
const char *lk_cell_read(const char *text, char separator, lk_cell *cell);

/* Writes what a cell stands for, which is no longer than it, and a zero. Returns its length. */
int64_t lk_cell_unquote(const lk_cell *cell, char *text);

/* Whether a spreadsheet would run this text, once any apostrophes before it were gone. One more
 * apostrophe, within quotes, guards such a name, and lk_cell_unquote() drops it. */
bool lk_is_formula(const char *text, const char *end);

bool lk_cell_is(const lk_cell *cell, const char *word, size_t length); /* in any letter case */
bool lk_cell_is_among(const lk_cell *cell, const char *words);         /* such as "sp|max" */
bool lk_cell_is_number(const lk_cell *cell);
lk_quote lk_cell_quote(const lk_cell *cell);

/* Whether a row starts with two whole numbers that have only spaces between them. */
bool lk_starts_with_pair(const char *text);

/* A row's cell, which is empty if it has none there. */
lk_cell lk_row_cell(const char *row, char separator, int column);

/* The first column that has this word, or -1. */
int lk_row_find(const char *row, char separator, const char *word, size_t length);

typedef struct lk_row_shape {
    int first, width; /* the cells that are not empty lie from the one up to the other */
    int filled;
} lk_row_shape;

lk_row_shape lk_row_measure(const char *row, char separator);

#endif
