/* Which columns of an edge list hold its ends and its weights. */
#include "layout.h"

#include "core/base.h"

#include <stdlib.h>

int lk_row_find_titles(const char *row, char separator, int columns[2]) {
    static const char *const titles[][2] = {{"u", "v"},
                                            {"source", "target"},
                                            {"src", "dst"},
                                            {"from", "to"},
                                            {"package", "dependency"}};
    for (int pair = LK_COUNT(titles); pair > 0; pair--) {
        for (int side = 0; side < 2; side++)
            columns[side] =
                lk_row_find(row, separator, titles[pair - 1][side], strlen(titles[pair - 1][side]));
        if (columns[0] >= 0 && columns[1] >= 0)
            return pair;
    }
    return 0;
}

static bool is_position(const char *word) {
    return strspn(word, "0123456789") == strcspn(word, ",");
}

const char *lk_columns_find_title(const char *columns) {
    while (columns && is_position(columns))
        columns = strchr(columns, ',') ? strchr(columns, ',') + 1 : NULL;
    return columns;
}

static lk_status find_column(const lk_row_sample *s, const char *word, int length, int *column) {
    if (is_position(word)) {
        *column = length > 9 ? -1 : (int)strtol(word, NULL, 10) - 1;
        return *column >= 0 ? LK_OK
                            : LK_FAIL(LK_ERROR_ARGUMENT,
                                      "there is no column \"%.*s\"; they count "
                                      "from 1",
                                      length, word);
    }
    *column = s->header ? lk_row_find(s->header, s->separator, word, (size_t)length) : -1;
    if (*column >= 0)
        return LK_OK;
    const lk_cell row = {s->header, s->header ? (int64_t)strcspn(s->header, "\r\n") : 0, false};
    return LK_FAIL(LK_ERROR_FILE, "no column has the title \"%.*s\"%s%s", length, word,
                   s->header ? " in: " : ", as there is no header", lk_cell_quote(&row).text);
}

static lk_status take_option(const lk_row_sample *s, const char *words, int *at) {
    int count = 0;
    for (const char *word = words; word && count < 3; count++) {
        const int length = (int)strcspn(word, ",");
        LK_TRY(find_column(s, word, length, &at[count]));
        word = word[length] ? word + length + 1 : NULL;
        if (word ? count == 2 : count == 0)
            return LK_FAIL(LK_ERROR_ARGUMENT, "the columns are FROM,TO or FROM,TO,WEIGHT, not %s",
                           words);
    }
    if (at[LK_FROM] == at[LK_TO] || at[LK_WEIGHT] == at[LK_FROM] || at[LK_WEIGHT] == at[LK_TO])
        return LK_FAIL(LK_ERROR_ARGUMENT, "the columns %s are not all different", words);
    return LK_OK;
}

/* Passes over an empty margin, and the untitled labels of pandas and R. */
static int find_margin(const lk_row_sample *s) {
    if (s->header) {
        const int first = lk_row_measure(s->header, s->separator).first;
        return first + (lk_row_find(s->header, s->separator, "Unnamed: 0", 10) == first);
    }
    int margin = s->count ? INT32_MAX : 0;
    for (int i = s->first; i < s->count; i++)
        margin = (int)lk_min(margin, lk_row_measure(s->rows[i], s->separator).first);
    return margin;
}

static bool is_used(const lk_row_sample *s, int column) {
    for (int i = s->first; i < s->count; i++)
        if (lk_row_cell(s->rows[i], s->separator, column).length)
            return true;
    return s->header && s->separator != ' ' && lk_row_cell(s->header, s->separator, column).length;
}

/* The third column, unless an end lies there. */
static void choose_weights(lk_graph_file *f, const lk_row_sample *s, int third, lk_edge_layout *l) {
    int *at = l->columns;
    const int titled = s->header ? lk_row_find(s->header, s->separator, "weight", 6) : -1;
    const bool free_titled = titled >= 0 && titled != at[LK_FROM] && titled != at[LK_TO];
    if (third == at[LK_FROM] || third == at[LK_TO]) {
        at[LK_WEIGHT] = free_titled ? titled : -1;
        if (!free_titled)
            lk_graph_warn(f, "its third column has nodes, so each edge weighs 1; name the weights "
                             "with --columns");
        return;
    }
    *(is_used(s, third) ? &at[LK_WEIGHT] : &l->spare_column) = third;
    if (free_titled && titled != third)
        lk_graph_warn(f,
                      "the weights are column %d, not column %d of that title; --columns chooses",
                      third + 1, titled + 1);
}

lk_status lk_edge_layout_choose(const lk_graph_reading *r, const lk_row_sample *s,
                                lk_edge_layout *l) {
    const int margin = find_margin(s);
    const char *top = s->header ? s->header : s->count ? s->rows[s->first] : NULL;
    *l = (lk_edge_layout){s->separator,
                          {margin, margin + 1, -1},
                          -1,
                          lk_row_measure(top, s->separator).width,
                          .has_header = s->header};
    int *at = l->columns, titled[2];
    if (r->options.columns) {
        LK_TRY(take_option(s, r->options.columns, at));
    } else if (lk_row_find_titles(s->header, s->separator, titled) &&
               memcmp(at, titled, sizeof titled) != 0) {
        memcpy(at, titled, sizeof titled);
        lk_graph_warn(r->file, "as the titles say, edges lead from column %d to column %d",
                      at[LK_FROM] + 1, at[LK_TO] + 1);
    }
    for (int side = LK_FROM; side <= LK_TO; side++) {
        const lk_cell cell = lk_row_cell(top, s->separator, at[side]);
        l->titles[side] = lk_cell_quote(&cell);
    }
    const lk_cell to = lk_row_cell(top, s->separator, at[LK_TO]);
    if (!r->options.columns && l->width > 2 && lk_cell_is_among(&to, "->|--|=>"))
        return LK_FAIL(LK_ERROR_FILE, "\"%s\" is hardly a node; try --columns 1,3",
                       l->titles[LK_TO].text);
    if (r->options.unweighted)
        at[LK_WEIGHT] = -1;
    else if (at[LK_WEIGHT] < 0)
        choose_weights(r->file, s, margin + 2, l);
    if (at[LK_WEIGHT] >= 0) {
        const lk_cell title = lk_row_cell(s->header, s->separator, at[LK_WEIGHT]);
        (void)snprintf(r->file->weights, sizeof r->file->weights,
                       title.length ? "column %d (\"%s\")" : "column %d", at[LK_WEIGHT] + 1,
                       lk_cell_quote(&title).text);
    }
    return LK_OK;
}
