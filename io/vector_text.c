/* A vector as text: one column or one row, under any titles. Values are read as complex, and lose
 * their imaginary parts at the end if none had one. */
#include "vector.h"

#include "core/base.h"
#include "number.h"

#include <stdatomic.h>

typedef struct reading {
    bool indexed; /* lines start with a label, as pandas and R write them */
    bool paired;  /* the titles are real and imag */
    atomic_bool is_complex;
} reading;

static bool is_separator(char c) {
    return c == ',' || c == ';';
}

/* A value, perhaps in quotes, and the blanks after it. */
static const char *read_cell(reading *r, const char *text, double value[2]) {
    const bool quoted = *text == '"';
    bool is_complex = false;
    const char *end = lk_complex_read(quoted ? lk_skip_blanks(text + 1) : text, value, &is_complex);
    if (end && quoted)
        end = *(end = lk_skip_blanks(end)) == '"' ? end + 1 : NULL;
    if (end && (lk_ends_token(end) || is_separator(*end) || *end == ']')) {
        if (is_complex && !r->is_complex)
            r->is_complex = true;
        return lk_skip_blanks(end);
    }
    if (lk_ends_data(text) || is_separator(*text) || (quoted && text[1] == '"'))
        lk_error_set("a value is missing");
    else
        lk_error_set("\"%s\" is not a number that float64 holds", lk_quote_word(text).text);
    return NULL;
}

/* Spreadsheets pad lines with empty cells. */
static bool ends_line(const char *text) {
    return lk_ends_data(text + strspn(text, ",; \t\r"));
}

static const char *parse_line(void *context, const char *text, void *const *fields, int64_t at) {
    reading *r = context;
    double *value = (double *)fields[0] + 2 * at, imaginary[2] = {0};
    if (is_separator(*text) && ends_line(text))
        return text;
    if (r->indexed) {
        text += *text == '"' ? 1 + strcspn(text + 1, "\"\n") : 0;
        text += strcspn(text, ",;\n");
        text = lk_skip_blanks(text + is_separator(*text));
    }
    text = read_cell(r, text, value);
    if (text && r->paired) {
        text = read_cell(r, lk_skip_blanks(text + is_separator(*text)), imaginary);
        value[1] += imaginary[0];
        value[0] -= imaginary[1];
    }
    if (!text || *text == '\n' || ends_line(text))
        return text;
    lk_error_set("a vector is one column or one row, but \"%s\" follows this line's value%s",
                 lk_quote_word(text).text, *text == ',' ? "; decimals take a point" : "");
    return NULL;
}

/* One separator throughout, so that "1,5;2,5" is not four values. */
static lk_status read_row(reading *r, const char *text, const lk_stream *stream, lk_table *values) {
    const bool bracketed = *text == '[';
    text = lk_skip_blanks(text + bracketed);
    for (char separator = 0; !ends_line(text) && *text != ']'; values->count++) {
        const char found = is_separator(*text) ? *text : ' ';
        if (values->count && separator && found != separator)
            return LK_FAIL(LK_ERROR_FILE,
                           "both '%c' and '%c' separate this row's values; decimals take a point",
                           separator, found);
        if (values->count) {
            separator = found;
            text = lk_skip_blanks(text + is_separator(*text));
        }
        LK_TRY(lk_table_reserve(values, stream, 1));
        text = read_cell(r, text, (double *)values->fields[0] + 2 * values->count);
        if (!text)
            return LK_ERROR_FILE;
    }
    if (bracketed != (*text == ']') || !ends_line(text + bracketed))
        return LK_FAIL(LK_ERROR_FILE, "brackets must enclose the whole vector, on one line");
    return LK_OK;
}

/* UTF-8 that starts with C2 or E2, or from EE on, is mostly signs: a minus, a currency, wide
 * digits. */
static bool is_letter(unsigned char c) {
    return ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || c == '_' ||
           (c > 0xC2 && c < 0xEE && c != 0xE2);
}

/* Whether a line starts with a word, other than those that stand in a value's place. */
static bool starts_with_word(reading *r, const char *text) {
    static const char values[] = " na n/a n.a. nan null none missing err true false ";
    const char *word = text + (*text == '"');
    double value[2];
    if (!is_letter(*word) || read_cell(r, text, value))
        return false;
    char cell[16];
    (void)snprintf(cell, sizeof cell, " %.*s ", (int)lk_min(strcspn(word, "\",;:(% \t\r\n"), 12),
                   word);
    for (char *c = cell; *c; c++) /* tolower() would follow the locale */
        *c |= 0x20;
    return !strstr(values, cell);
}

/* A title starts with a word, or has two cells of which the first is empty. */
static bool take_title(reading *r, const char *text) {
    const char *second = text + (strncmp(text, "\"\"", 2) == 0 ? 2 : 0);
    if (r->indexed)
        return false;
    r->indexed = is_separator(*second) && ends_line(second + 1 + strcspn(second + 1, ",;\n"));
    if (!r->indexed && !starts_with_word(r, text))
        return false;
    text += *text == '"';
    r->paired = strncasecmp(text, "real", 4) == 0 &&
                strncasecmp(text + 4 + strspn(text + 4, "\",; \t"), "imag", 4) == 0;
    return true;
}

static lk_status peek_cells(lk_text *text, const char **line) {
    for (;; lk_text_skip(text)) {
        LK_TRY(lk_text_peek(text, line));
        if (!*line || !ends_line(*line))
            return LK_OK;
    }
}

static lk_status read_values(reading *r, lk_text *text, const lk_device *device, lk_table *values) {
    const char *line;
    bool titled = false;
    for (;; lk_text_skip(text), titled = true) {
        LK_TRY(peek_cells(text, &line));
        if (!line || !take_title(r, lk_skip_blanks(line)))
            break;
    }
    if (!line) {
        text->place.line = 0;
        return titled ? LK_FAIL(LK_ERROR_FILE, "no line of it starts with a number") : LK_OK;
    }
    if (!r->indexed && !r->paired) {
        LK_TRY(read_row(r, lk_skip_blanks(line), text->stream, values));
        lk_text_skip(text);
        LK_TRY(peek_cells(text, &line));
    }
    if (line && values->count > 1)
        return LK_FAIL(LK_ERROR_FILE,
                       "a vector is one column or one row, but this line follows a row of %lld "
                       "values; decimals take a point, and two columns the titles real,imag",
                       (long long)values->count);
    return lk_table_read(values, text, device, parse_line, r);
}

lk_status lk_vector_read_text(lk_text *text, const lk_device *device, lk_table *values) {
    reading r = {0};
    lk_tens_prepare();
    values->sizes[0] = 2 * sizeof(double);
    LK_TRY(lk_table_reserve(values, text->stream, 1));
    LK_TRY(read_values(&r, text, device, values));
    if (r.is_complex || r.paired)
        return LK_OK;
    double *parts = values->fields[0];
    for (int64_t i = 0; i < values->count; i++)
        parts[i] = parts[2 * i];
    values->sizes[0] = sizeof(double);
    return LK_OK;
}
