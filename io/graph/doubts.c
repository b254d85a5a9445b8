/* Signs, in an edge list's first rows, that it is not read as its writer meant. */
#include "layout.h"

#include "core/base.h"

/* The diagonal of an adjacency matrix is usually empty. */
static bool looks_square(const lk_row_sample *s) {
    const int rows = s->count - s->first;
    const int width = rows ? lk_row_measure(s->rows[s->first], s->separator).width : 0;
    const int labels = width == rows + 1 && s->header;
    for (int i = 0; i < rows; i++) {
        const lk_cell cell = lk_row_cell(s->rows[s->first + i], s->separator, i + labels);
        if (!lk_cell_is_among(&cell, "0|0.0"))
            return false;
    }
    return rows > 2 && (width == rows + labels || rows + s->first == LK_SAMPLE_ROWS);
}

/* As 1,200 or a list of neighbours would make it. Rows that are wider are noticed as they are read.
 */
static bool starts_wider(const lk_row_sample *s, int width) {
    const lk_cell last = lk_row_cell(s->rows[0], s->separator, width - 1);
    for (int i = 1; width > 2 && lk_cell_is_number(&last) && i < s->count; i++)
        if (lk_row_measure(s->rows[i], s->separator).width < width)
            return true;
    return false;
}

/* R writes quoted names of rows, and no title above them. */
static bool has_row_names(const lk_row_sample *s, int width) {
    for (int i = s->first; i < s->count; i++)
        if (!lk_row_cell(s->rows[i], s->separator, 0).quoted ||
            lk_row_measure(s->rows[i], s->separator).width != width + 1)
            return false;
    return s->first < s->count;
}

/* Whether a line among the rows is skipped as a comment, but looks like one from a node named #x.
 */
static bool hides_row(const lk_graph_reading *r, const lk_row_sample *s, int width) {
    const char *end = s->count < LK_SAMPLE_ROWS ? r->text.block.bytes + r->text.block.whole
                                                : s->rows[s->count - 1];
    for (const char *line = s->rows[0]; line < end; line = lk_next_line(line))
        if (*line == '#' && (unsigned char)line[1] >= 'A' &&
            lk_row_measure(line + 1, s->separator).width == width)
            return true;
    return false;
}

lk_status lk_edge_layout_doubt(const lk_graph_reading *r, const lk_row_sample *s,
                               const lk_edge_layout *l) {
    if (!s->count)
        return LK_OK;
    const lk_cell from = lk_row_cell(s->header, s->separator, l->columns[LK_FROM]);
    const lk_cell to = lk_row_cell(s->header, s->separator, l->columns[LK_TO]);
    const bool guessed = !r->options.columns;
    if (guessed && from.quoted && has_row_names(s, l->width))
        return LK_FAIL(LK_ERROR_FILE, "its rows have one cell more than it has titles; if the "
                                      "first names the row, give --columns 2,3");
    if (looks_square(s))
        lk_graph_warn(r->file, "it looks like a matrix, but each row is read as one edge; save a "
                               "matrix as npy or Matrix Market");
    else if (guessed && !s->first && starts_wider(s, l->width))
        lk_graph_warn(r->file,
                      "the first row has more cells than others; each row is read as one edge");
    if (guessed && l->width > 2 && lk_cell_is_among(&from, "id|index|row|edge|edge_id|key"))
        lk_graph_warn(r->file, "edges lead from the column \"%s\"; --columns names others",
                      l->titles[LK_FROM].text);
    if (r->options.header == LK_ON && lk_cell_is_number(&from) && lk_cell_is_number(&to))
        lk_graph_warn(r->file, "the header is the row of %s and %s, since comments do not count",
                      l->titles[LK_FROM].text, l->titles[LK_TO].text);
    if (s->separator != ' ' && hides_row(r, s, l->width))
        lk_graph_warn(r->file,
                      "rows that start with # are skipped as comments; quote a name that does");
    return LK_OK;
}
