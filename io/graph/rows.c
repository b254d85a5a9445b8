/* Parsing a row of an edge list. Numbers that end at once in a separator take a short way. */
#include "layout.h"

#include "core/base.h"

static const char *refuse_empty(const lk_edge_parser *p, int column) {
    if (column == p->layout.columns[LK_WEIGHT])
        return lk_weight_refuse("", 0);
    lk_error_set("an edge needs two nodes, but column %d is empty", column + 1);
    return NULL;
}

/* For a cell that is neither an end nor a weight, and not empty. */
static bool allow_other(lk_edge_parser *p, const lk_cell *cell, int column) {
    const lk_edge_layout *l = &p->layout;
    if (column == l->spare_column) {
        lk_error_set("\"%s\" would be a weight, but the first rows have none; --unweighted ignores "
                     "weights",
                     lk_cell_quote(cell).text);
        return false;
    }
    if (column < l->width || p->reading->options.columns)
        return true;
    if (l->has_header && l->separator != ' ') {
        lk_error_set("\"%s\" is in column %d, which has no title; quote a cell that has the "
                     "separator in it, or give --columns",
                     lk_cell_quote(cell).text, column + 1);
        return false;
    }
    if (!atomic_load_explicit(&p->too_wide, memory_order_relaxed))
        p->too_wide = true;
    return true;
}

static const char *parse_cells(lk_edge_parser *p, const char *text, char separator, int64_t edge,
                               double *weight) {
    const int *at = p->layout.columns;
    int column = 0;
    for (;; text++) {
        lk_cell cell;
        text = lk_cell_read(text, separator, &cell);
        if (!text)
            return NULL;
        const bool is_end = column == at[LK_FROM] || column == at[LK_TO];
        if (!cell.length && (is_end || column == at[LK_WEIGHT]))
            return refuse_empty(p, column);
        if (column == at[LK_WEIGHT]) {
            if (lk_weight_read(p->file, cell.start, weight) != cell.start + cell.length)
                return lk_weight_refuse(cell.start, cell.length);
        } else if (is_end ? !lk_edge_take_name(p, &cell, column == at[LK_TO], edge)
                          : cell.length && !allow_other(p, &cell, column)) {
            return NULL;
        }
        column++;
        if (*text == '\n')
            break;
    }
    if (column >= p->needed)
        return text;
    const int last_end = (int)lk_max(at[LK_FROM], at[LK_TO]);
    return refuse_empty(p, column <= last_end ? last_end : at[LK_WEIGHT]);
}

/* Two plain numbers, any weight and nothing else; or null. */
static const char *parse_plain(const lk_edge_parser *p, const char *text, int32_t *const *ends,
                               double *weight) {
    const int *at = p->layout.columns;
    const char separator = p->layout.separator;
    if (at[LK_FROM] + at[LK_TO] != 1 || p->needed > 3)
        return NULL;
    text = lk_plain_read(text, ends[at[LK_FROM]]);
    text = text && *text == separator ? lk_plain_read(text + 1, ends[at[LK_TO]]) : NULL;
    if (text && weight) {
        text = *text == separator ? lk_weight_read(p->file, text + 1, weight) : NULL;
    } else if (text && *text == separator && p->layout.width > 2 && p->layout.spare_column < 0) {
        while (*++text >= '-' && *text <= '9') /* a weight that is not wanted */
            continue;
    }
    return text && text[*text == '\r'] == '\n' ? text : NULL;
}

const char *lk_edge_parse_row(void *context, const char *line, void *const *fields, int64_t at) {
    lk_edge_parser *p = context;
    int32_t *const ends[] = {(int32_t *)fields[LK_FROM] + at, (int32_t *)fields[LK_TO] + at};
    double *weight = fields[LK_WEIGHT] ? (double *)fields[LK_WEIGHT] + at : NULL;
    char separator = p->layout.separator;
    const char *start = line; /* a tab before it ends an empty cell */
    while (separator == '\t' && start > p->reading->text.block.bytes && lk_is_blank(start[-1]))
        start--;
    const char *end = parse_plain(p, start, ends, weight);
    if (end)
        return end;
    if ((*line == separator || *line == '"') && !lk_row_measure(line, separator).filled &&
        line[strspn(line, ",;|\" \t\r")] == '\n')
        return line;
    if (separator == '\t' && lk_starts_with_pair(line) && line[strcspn(line, "\t\n")] == '\n')
        separator = ' ';
    return parse_cells(p, start, separator, at, weight);
}
