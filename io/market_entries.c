/* Reading the lines of Matrix Market's entries. */
#include "market.h"

#include "number.h"

#include <inttypes.h>
#include <math.h>

const char *lk_market_read_count(const char *text, const char *role, int64_t low, int64_t high,
                                 int64_t *count) {
    text = lk_skip_blanks(text);
    double value = 0;
    const char *end = lk_whole_read(text, &value);
    if (lk_ends_token(end) && value >= (double)low && value <= (double)high) {
        *count = (int64_t)value;
        return end;
    }
    if (lk_ends_data(text))
        lk_error_set("%s is missing", role);
    else
        lk_error_set("%s must be a whole number from %" PRId64 " to %" PRId64 ", not \"%s\"%s",
                     role, low, high, lk_quote_word(text).text,
                     lk_ends_token(end) && value == 0 ? "; this format counts from 1" : "");
    return NULL;
}

static __attribute__((cold)) const char *refuse_value(const char *text, const char *role) {
    double value = 0;
    const lk_quote word = lk_quote_word(text);
    if (lk_ends_data(text))
        lk_error_set("%s is missing", role);
    else if (!lk_ends_token(lk_real_read(text, &value)))
        lk_error_set("%s \"%s\" is not a number that float64 holds", role, word.text);
    else
        lk_error_set("%s \"%s\" is not an integer%s; change the banner's field to real", role,
                     word.text, fabs(value) >= LK_MOST_EXACT ? " that float64 holds exactly" : "");
    return NULL;
}

static inline const char *read_value(const lk_market *m, const char *text, const char *role,
                                     double *value) {
    text = lk_skip_blanks(text);
    const char *end =
        m->field == LK_MARKET_INTEGER ? lk_whole_read(text, value) : lk_real_read(text, value);
    return lk_ends_token(end) ? end : refuse_value(text, role);
}

lk_status lk_market_check_diagonal(const lk_market *market, int64_t index, const double *value) {
    const bool skew = market->symmetry == LK_MARKET_SKEW;
    const bool imaginary = market->parts == 2 && value[1] != 0;
    if (skew ? value[0] != 0 || imaginary : market->symmetry == LK_MARKET_HERMITIAN && imaginary)
        return LK_FAIL(LK_ERROR_FILE, "entry (%" PRId64 ", %" PRId64 ") of a %s", index + 1,
                       index + 1,
                       skew ? "skew-symmetric matrix must be 0" : "Hermitian matrix must be real");
    return LK_OK;
}

static const char *parse_entry(void *context, const char *text, void *const *fields, int64_t at) {
    const lk_market *m = context;
    int32_t row = -1, column = 0;
    if (!m->is_array) {
        text = lk_market_read_index(text, "the row", m->rows, &row);
        if (text && !m->is_vector)
            text = lk_market_read_index(lk_skip_blanks(text), "the column", m->columns, &column);
        ((int32_t *)fields[LK_MARKET_ROWS])[at] = row;
        ((int32_t *)fields[LK_MARKET_COLUMNS])[at] = column;
    }
    if (text && m->parts) {
        double *value = (double *)fields[LK_MARKET_VALUES] + at * m->parts;
        text = read_value(m, text, "the value", value);
        if (text && m->parts == 2)
            text = read_value(m, text, "the imaginary part", value + 1);
        if (text && m->symmetry >= LK_MARKET_SKEW && row == column &&
            lk_market_check_diagonal(m, row, value) != LK_OK)
            return NULL;
    }
    text = text ? lk_skip_blanks(text) : NULL;
    if (!text || lk_ends_data(text))
        return text;
    lk_error_set("\"%s\" is one word too many for an entry of this banner",
                 lk_quote_word(text).text);
    return NULL;
}

lk_status lk_market_read_entries(lk_text *text, const lk_device *device, lk_market *market) {
    lk_text_skip(text); /* the size line */
    return lk_table_read(&market->entries, text, device, parse_entry, market);
}
