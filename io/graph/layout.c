/* Finding an edge list's separator, and any title and header above its data. */
#include "layout.h"

#include "core/base.h"

enum {
    TITLE_ROWS = 8,     /* that may lie above a header */
    TESTED_COLUMNS = 32 /* for numbers below text */
};

static void take_sample(const lk_text *text, lk_row_sample *s) {
    const char *end = text->block.bytes + text->block.whole;
    for (const char *row = text->next; row < end && s->count < LK_SAMPLE_ROWS;
         row = lk_next_line(row))
        if (!lk_ends_data(lk_skip_blanks(row)) && row[strspn(row, ",;|\" \t\r")] != '\n')
            s->rows[s->count++] = row;
}

static lk_status refuse_other_formats(const char *row) {
    static const char *const starts[] = {"<?xml",    "<graphml", "<gexf",   "*vertices", "*network",
                                         "digraph ", "graph [",  "graph {", "strict ",   "{\"",
                                         "{\n",      "[{",       "[[",      "PK\3\4"};
    for (int i = 0; i < LK_COUNT(starts); i++)
        if (strncasecmp(row, starts[i], strlen(starts[i])) == 0 &&
            (!strchr(starts[i], ' ') || row[strcspn(row, "{[\n")] != '\n'))
            return LK_FAIL(LK_ERROR_FILE, "it is not an edge list, DIMACS, Matrix Market or npy");
    return LK_OK;
}

/* Where blanks part the ends, as in "1 2 0,5" or "a b {'x': 1, 'y': 2}", the mark parts nothing. */
static bool splits(const char *row, char separator) {
    const lk_cell first = lk_row_cell(row, separator, 0), second = lk_row_cell(row, separator, 1);
    const bool pair = first.length && !first.quoted && lk_starts_with_pair(first.start);
    const bool second_pair = second.length && !second.quoted && lk_starts_with_pair(second.start);
    if (pair ? !second_pair : second_pair && separator == '\t' && lk_cell_is_number(&first))
        return false;
    if (!first.quoted && memmem(first.start, (size_t)first.length, " {", 2))
        return false;
    return lk_row_measure(row, separator).filled >= 2;
}

/* The mark that splits the most rows, if that is half of them, or the last of a few. */
static char find_separator(const lk_row_sample *s) {
    char best = ' ';
    int most = 0;
    for (const char *mark = "\t;,|"; *mark; mark++) {
        int count = 0, alone = 0; /* rows that blanks would not split either do not count */
        for (int i = 0; i < s->count; i++) {
            const bool split = splits(s->rows[i], *mark);
            count += split;
            alone += !split && lk_row_measure(s->rows[i], ' ').filled < 2;
        }
        const bool enough = 2 * count > s->count - alone || (s->count <= TITLE_ROWS && count &&
                                                             splits(s->rows[s->count - 1], *mark));
        if (enough && count > most) {
            best = *mark;
            most = count;
        }
    }
    return best;
}

/* NAN and INF are names too, so it takes a digit to show that a column is numeric. */
static bool is_numeric_below(const lk_row_sample *s, int row, int column) {
    bool digits = false;
    while (++row < s->count) {
        const lk_cell cell = lk_row_cell(s->rows[row], s->separator, column);
        if (cell.length && !lk_cell_is_number(&cell))
            return false;
        digits |= cell.length && cell.start[cell.length - 1] <= '9';
    }
    return digits;
}

static bool is_above_numbers(const lk_row_sample *s, int row) {
    for (int column = 0; column < TESTED_COLUMNS; column++) {
        const lk_cell cell = lk_row_cell(s->rows[row], s->separator, column);
        /* One such as 1,5 is a faulty number, which is refused when it is read. */
        const bool numeral =
            (int64_t)strspn(cell.length ? cell.start : "", "0123456789.,' +-") >= cell.length;
        if (!numeral && !lk_cell_is_number(&cell) && is_numeric_below(s, row, column))
            return true;
    }
    return false;
}

/* Rows above a header are lost, so one that is not the first needs more to show for it. */
static bool is_header(const lk_row_sample *s, int top, int row) {
    int at[2];
    const int titles = lk_row_find_titles(s->rows[row], s->separator, at);
    const bool above = is_above_numbers(s, row);
    const lk_row_shape shape = lk_row_measure(s->rows[row], s->separator);
    if (titles && (above || (row == top && at[0] == shape.first && at[1] == shape.first + 1)))
        return true;
    for (int i = top; i < row; i++)
        if (lk_row_measure(s->rows[i], s->separator).width == shape.width)
            return false;
    return titles > LK_TITLES_U_V || (above && (row == top || shape.filled >= 2));
}

static void find_header(const lk_graph_file_options *o, lk_row_sample *s) {
    int top = 0;
    while (top < s->count && lk_row_measure(s->rows[top], s->separator).filled < 2)
        top++;
    if (top == s->count || top > TITLE_ROWS || o->header == LK_OFF)
        return;
    const char *title = o->columns ? lk_columns_find_title(o->columns) : NULL;
    s->first = top + (title || o->header == LK_ON);
    s->header = s->first > top ? s->rows[top] : NULL;
    for (int row = top; row < s->count && row <= top + TITLE_ROWS; row++) {
        if (title ? lk_row_find(s->rows[row], s->separator, title, strcspn(title, ",")) >= 0
                  : is_header(s, top, row)) {
            s->header = s->rows[row];
            s->first = row + 1;
            return;
        }
    }
}

lk_status lk_edge_layout_find(lk_graph_reading *r, lk_edge_layout *layout) {
    lk_row_sample s = {.separator = r->options.separator};
    take_sample(&r->text, &s);
    if (s.count && !s.separator)
        LK_TRY(refuse_other_formats(lk_skip_blanks(s.rows[0])));
    if (!s.separator)
        s.separator = find_separator(&s);
    find_header(&r->options, &s);
    for (int i = 0; i < s.first; i++) {
        while (r->text.next != s.rows[i])
            lk_text_skip(&r->text);
        if (s.rows[i] != s.header && (!s.header || lk_row_measure(s.rows[i], s.separator).width ==
                                                       lk_row_measure(s.header, s.separator).width))
            lk_graph_warn(r->file, "line %lld is taken as a title", (long long)r->text.place.line);
    }
    LK_TRY(lk_edge_layout_choose(r, &s, layout));
    if (s.first)
        lk_text_skip(&r->text);
    return lk_edge_layout_doubt(r, &s, layout);
}
