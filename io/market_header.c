/* Reading Matrix Market's banner and size line. */
#include "market.h"

#include "core/base.h"
#include "number.h"

#include <inttypes.h>

#define MOST_ENTRIES ((int64_t)1 << 53)

/* The position of the next word among `words`, in any letter case, or -1. */
static int find_word(const char **text, const char *words) {
    const lk_quote word = lk_quote_word(*text = lk_skip_blanks(*text));
    const size_t length = strlen(word.text);
    for (int position = 0; *words; position++) {
        size_t same = 0;
        while (same < length && (word.text[same] | 0x20) == words[same])
            same++;
        const size_t size = strcspn(words, "|");
        if (same == length && size == length) {
            *text += length;
            return position;
        }
        words += size + (words[size] == '|');
    }
    return -1;
}

/* Some collections write only one percent sign. */
static bool skip_signature(const char **text) {
    *text = lk_skip_blanks(*text);
    const size_t signs = strspn(*text, "%");
    *text += signs;
    return signs && find_word(text, "matrixmarket") == 0;
}

lk_status lk_market_find_banner(lk_text *text, bool *found) {
    for (const char *line;; lk_text_skip(text)) {
        LK_TRY(lk_text_peek(text, &line));
        const char *rest = line;
        *found = line && skip_signature(&rest);
        if (*found || !line || !lk_ends_data(lk_skip_blanks(line)))
            return LK_OK;
    }
}

static lk_status read_choice(const char **text, const char *role, const char *words, int *choice) {
    *choice = find_word(text, words);
    return *choice >= 0 ? LK_OK
                        : LK_FAIL(LK_ERROR_FILE, "the banner's %s must be %s, not \"%s\"", role,
                                  words, lk_quote_word(*text).text);
}

lk_status lk_market_check_end(const char *text, const char *line) {
    text = lk_skip_blanks(text);
    return lk_ends_data(text) ? LK_OK
                              : LK_FAIL(LK_ERROR_FILE, "\"%s\" is one word too many for %s",
                                        lk_quote_word(text).text, line);
}

static lk_status parse_banner(const char *text, lk_market *m) {
    static const lk_market_field fields[] = {LK_MARKET_REAL,    LK_MARKET_REAL,
                                             LK_MARKET_INTEGER, LK_MARKET_INTEGER,
                                             LK_MARKET_COMPLEX, LK_MARKET_PATTERN};
    int object, format, field, symmetry;
    (void)skip_signature(&text);
    LK_TRY(read_choice(&text, "object", "matrix|vector", &object));
    LK_TRY(read_choice(&text, "format", "coordinate|array", &format));
    LK_TRY(read_choice(&text, "field", "real|double|integer|unsigned-integer|complex|pattern",
                       &field));
    LK_TRY(read_choice(&text, "symmetry", "general|symmetric|skew-symmetric|hermitian", &symmetry));
    m->is_vector = object;
    m->is_array = format;
    m->field = fields[field];
    m->symmetry = (lk_market_symmetry)symmetry;
    m->parts = m->field == LK_MARKET_COMPLEX ? 2 : m->field != LK_MARKET_PATTERN;
    if (!m->parts && (m->is_array || m->symmetry == LK_MARKET_SKEW))
        return LK_FAIL(LK_ERROR_FILE, "a pattern cannot be %s",
                       m->is_array ? "an array" : "skew-symmetric");
    return lk_market_check_end(text, "the banner");
}

static int64_t count_array(const lk_market *m) {
    if (m->symmetry == LK_MARKET_GENERAL)
        return m->rows * m->columns;
    return m->rows * (m->rows + (m->symmetry == LK_MARKET_SKEW ? -1 : 1)) / 2;
}

static lk_status parse_size(const char *text, lk_market *m) {
    lk_table *t = &m->entries;
    m->columns = 1;
    text = lk_market_read_count(text, "the number of rows", 0, LK_SPARSE_MAX_SIDE, &m->rows);
    if (text && !m->is_vector)
        text =
            lk_market_read_count(text, "the number of columns", 0, LK_SPARSE_MAX_SIDE, &m->columns);
    if (text && !m->is_array)
        text = lk_market_read_count(text, "the number of entries", 0, MOST_ENTRIES, &t->most);
    if (!text)
        return LK_ERROR_FILE;
    if (m->symmetry != LK_MARKET_GENERAL && m->rows != m->columns)
        return LK_FAIL(LK_ERROR_FILE,
                       "a matrix with a symmetry is square, not %" PRId64 "x%" PRId64, m->rows,
                       m->columns);
    if (m->is_array)
        t->most = count_array(m);
    else
        t->sizes[LK_MARKET_ROWS] = t->sizes[LK_MARKET_COLUMNS] = sizeof(int32_t);
    t->sizes[LK_MARKET_VALUES] = m->parts * (int64_t)sizeof(double);
    t->doubled = m->symmetry != LK_MARKET_GENERAL;
    return lk_market_check_end(text, "the size line");
}

lk_status lk_market_read_header(lk_text *text, lk_market *market) {
    lk_tens_prepare();
    LK_TRY(parse_banner(text->next, market));
    const char *line;
    LK_TRY(lk_text_peek_data(text, &line));
    if (!line) {
        text->place.line--;
        return LK_FAIL(LK_ERROR_FILE, "the file is cut short: it ends before the size line");
    }
    return parse_size(line, market);
}
