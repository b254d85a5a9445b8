/* Splitting a row into cells, with quotes as CSV has them. */
#include "cells.h"

#include "../number.h"
#include "core/base.h"

static const char *skip_padding(const char *text, char separator) {
    while (lk_is_blank(*text) && (*text != '\t' || separator != '\t'))
        text++;
    return text;
}

static bool starts_comment(const char *text) {
    return (*text == '#' || *text == '%') && lk_ends_token(text + 1);
}

/* What lk_cell_read() returns for a cell that ends at `end`, or null if none can end there. */
static const char *find_next(const char *end, char separator) {
    const char *next = skip_padding(end, separator);
    if (*next == '\n' || *next == separator)
        return next;
    if (next > end && starts_comment(next))
        return lk_next_line(next) - 1;
    return separator == ' ' && next > end ? next - 1 : NULL;
}

static const char *read_bare(const char *text, char separator, lk_cell *cell) {
    const char *end = text;
    if (separator == ' ') {
        while (!lk_ends_token(end))
            end++;
    } else {
        double value; /* in a name, a # is no comment */
        const char *number = *text <= '9' ? lk_real_read(text, &value) : NULL;
        end = number ? number : text;
        if (!number || !find_next(number, separator))
            while (*end != separator && *end != '\n')
                end++;
        while (end > text && lk_is_blank(end[-1]))
            end--;
    }
    *cell = (lk_cell){text, end - text, false};
    return find_next(end, separator);
}

const char *lk_cell_read(const char *text, char separator, lk_cell *cell) {
    text = skip_padding(text, separator);
    if (*text != '"')
        return read_bare(text, separator, cell);
    const char *end = text + 1;
    while (*end != '\n' && (*end != '"' || end[1] == '"'))
        end += 1 + (*end == '"');
    *cell = (lk_cell){text + 1, end - text - 1, true};
    const char *next = *end == '"' ? find_next(end + 1, separator) : NULL;
    if (!next && *end == '"' && separator == '\t') /* TSV is often written with no quoting */
        return read_bare(text, separator, cell);
    if (!next)
        lk_error_set(*end == '"' ? "text follows the closing quote of \"%s\"; double a quote within"
                                 : "the quote before \"%s\" is not closed on its line",
                     lk_cell_quote(cell).text);
    return next;
}

bool lk_is_formula(const char *text, const char *end) {
    text += strspn(text, "'");
    if (*text == '+' || *text == '-')
        return text + 1 + strspn(text + 1, "0123456789.") < end;
    return *text == '=' || *text == '@';
}

int64_t lk_cell_unquote(const lk_cell *cell, char *text) {
    const char *from = cell->start, *end = from + cell->length;
    from += cell->quoted && *from == '\'' && lk_is_formula(from, end);
    int64_t length = 0;
    for (; from < end; from += 1 + (cell->quoted && *from == '"'))
        text[length++] = *from;
    text[length] = '\0';
    return length;
}

bool lk_cell_is(const lk_cell *cell, const char *word, size_t length) {
    return (size_t)cell->length == length && strncasecmp(cell->start, word, length) == 0;
}

bool lk_cell_is_among(const lk_cell *cell, const char *words) {
    for (size_t length = 0; *words; words += length + (words[length] == '|')) {
        length = strcspn(words, "|");
        if (lk_cell_is(cell, words, length))
            return true;
    }
    return false;
}

bool lk_cell_is_number(const lk_cell *cell) {
    double value;
    return cell->length && lk_real_read(cell->start, &value) == cell->start + cell->length;
}

lk_quote lk_cell_quote(const lk_cell *cell) {
    lk_quote quote = {0};
    for (int64_t i = 0; i < lk_min(cell->length, sizeof quote.text - 1); i++)
        quote.text[i] = (char)((unsigned char)cell->start[i] < ' ' ? '?' : cell->start[i]);
    return quote;
}

bool lk_starts_with_pair(const char *text) {
    uint64_t number = 0;
    const char *gap = lk_digits_read(text, &number), *second = gap + strspn(gap, " ");
    const char *end = lk_digits_read(second, &number);
    return gap > text && end > second && lk_ends_token(end);
}

/* Moves to the next cell; to null after the last, or a bad one. */
static bool take_cell(const char **row, char separator, lk_cell *cell) {
    const char *end = *row ? lk_cell_read(*row, separator, cell) : NULL;
    *row = end && *end != '\n' ? end + 1 : NULL;
    return end;
}

lk_cell lk_row_cell(const char *row, char separator, int column) {
    lk_cell cell;
    while (take_cell(&row, separator, &cell))
        if (!column--)
            return cell;
    return (lk_cell){.start = ""};
}

int lk_row_find(const char *row, char separator, const char *word, size_t length) {
    lk_cell cell;
    for (int column = 0; take_cell(&row, separator, &cell); column++)
        if (lk_cell_is(&cell, word, length))
            return column;
    return -1;
}

lk_row_shape lk_row_measure(const char *row, char separator) {
    lk_row_shape shape = {0};
    lk_cell cell;
    for (int column = 0; take_cell(&row, separator, &cell); column++) {
        if (!cell.length)
            continue;
        shape.first = shape.filled++ ? shape.first : column;
        shape.width = column + 1;
    }
    return shape;
}
