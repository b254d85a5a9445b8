/* Reading the .gr files of DIMACS's challenge on shortest paths. */
#include "file.h"

#include "../market.h"
#include "cells.h"

static bool is_kind(const char *line, char kind) {
    return *line == kind && lk_ends_token(line + 1);
}

/* An edge list may have nodes named c and p too, so the problem must be one of DIMACS's. */
bool lk_is_dimacs(const lk_text *text) {
    const char *line = text->next, *end = text->block.bytes + text->block.whole;
    while (line < end && (*lk_skip_blanks(line) == 'c' || lk_ends_data(lk_skip_blanks(line))))
        line = lk_next_line(line);
    if (line == end || !is_kind(lk_skip_blanks(line), 'p'))
        return false;
    const lk_cell problem = lk_row_cell(line, ' ', 1), nodes = lk_row_cell(line, ' ', 2);
    return lk_cell_is_among(&problem, "sp|edge|col|max|min|tw") && lk_cell_is_number(&nodes) &&
           lk_row_cell(line, ' ', 3).length;
}

static const char *read_weight(const lk_graph_reading *r, const char *text, double *weight) {
    const char *end = lk_weight_read(r->file, text = lk_skip_blanks(text), weight);
    return lk_ends_token(end) ? end : lk_weight_refuse(text, (int64_t)strcspn(text, " \t\r\n"));
}

static const char *parse_arc(void *context, const char *line, void *const *fields, int64_t at) {
    const lk_graph_reading *r = context;
    if (*line == 'c')
        return line;
    if (!is_kind(line, 'a')) {
        lk_error_set("a line after the problem's starts with a or c, not \"%s\"",
                     lk_quote_word(line).text);
        return NULL;
    }
    const char *text = line + 1;
    for (int side = LK_FROM; text && side <= LK_TO; side++)
        text = lk_market_read_index(lk_skip_blanks(text), side ? "the head" : "the tail",
                                    r->file->names.nodes, (int32_t *)fields[side] + at);
    if (!text || r->options.unweighted)
        return text;
    text = read_weight(r, text, (double *)fields[LK_WEIGHT] + at);
    return text && lk_market_check_end(text, "an arc") == LK_OK ? text : NULL;
}

lk_status lk_graph_read_dimacs(lk_graph_reading *r) {
    lk_graph_file *f = r->file;
    while (*lk_skip_blanks(r->text.next) != 'p')
        lk_text_skip(&r->text);
    const char *text = lk_skip_blanks(lk_skip_blanks(r->text.next) + 1);
    if (strncmp(text, "sp", 2) != 0)
        return LK_FAIL(LK_ERROR_FILE, "of DIMACS's problems only \"sp\" is read, not \"%s\"",
                       lk_quote_word(text).text);
    f->edges = (lk_table){.sizes = {4, 4, r->options.unweighted ? 0 : 8}};
    f->names.first = 1;
    text = lk_market_read_count(text + 2, "the number of nodes", 0, LK_SPARSE_MAX_SIDE,
                                &f->names.nodes);
    if (!text || !lk_market_read_count(text, "the number of arcs", 0, 1LL << 53, &f->edges.most))
        return LK_ERROR_FILE;
    LK_TRY(lk_graph_check_size(f->names.nodes, lk_table_bytes(&f->edges, f->edges.most)));
    (void)snprintf(f->weights, sizeof f->weights, "its arcs");
    lk_text_skip(&r->text);
    return lk_table_read(&f->edges, &r->text, r->device, parse_arc, r);
}
