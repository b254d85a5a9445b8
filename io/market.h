/* Matrix Market: its header, its entries as they are stored, and the matrix that they stand for. */
#ifndef LK_IO_MARKET_H
#define LK_IO_MARKET_H

#include "lockstep/matrix.h"
#include "number.h"
#include "table.h"

#define LK_MARKET_EXTENSIONS "mtx|mm"

typedef enum lk_market_field {
    LK_MARKET_REAL,
    LK_MARKET_INTEGER,
    LK_MARKET_COMPLEX,
    LK_MARKET_PATTERN
} lk_market_field;

typedef enum lk_market_symmetry {
    LK_MARKET_GENERAL,
    LK_MARKET_SYMMETRIC,
    LK_MARKET_SKEW,
    LK_MARKET_HERMITIAN
} lk_market_symmetry;

/* The fields of the table: int32_t indices from 0, and one or two doubles. */
enum {
    LK_MARKET_ROWS,
    LK_MARKET_COLUMNS,
    LK_MARKET_VALUES
};

typedef struct lk_market {
    bool is_vector; /* the banner says so, and there are no column indices */
    bool is_array;  /* there are no indices at all */
    lk_market_field field;
    lk_market_symmetry symmetry;
    int64_t rows, columns;
    int parts; /* doubles a value */
    lk_table entries;
} lk_market;

/* Skips the empty lines and comments before a banner, and says whether one comes next. */
lk_status lk_market_find_banner(lk_text *text, bool *found);

/* Reads from the banner to the size line. Free `entries` with lk_table_free(). */
lk_status lk_market_read_header(lk_text *text, lk_market *market);
lk_status lk_market_read_entries(lk_text *text, const lk_device *device, lk_market *market);

/* Reads a token that is a whole number from `low` to `high`, after any blanks. `role` names it in
 * a failure, which returns null. */
const char *lk_market_read_count(const char *text, const char *role, int64_t low, int64_t high,
                                 int64_t *count);

/* The same for an index from 1, which it gives from 0. Plain digits take the short way. */
static inline const char *lk_market_read_index(const char *text, const char *role, int64_t count,
                                               int32_t *index) {
    uint64_t digits = 0;
    const char *end = lk_digits_read(text, &digits);
    int64_t number = (int64_t)digits;
    if (digits - 1 >= (uint64_t)count || end - text > LK_MOST_DIGITS || !lk_ends_token(end))
        end = lk_market_read_count(text, role, 1, count, &number);
    *index = (int32_t)(number - 1);
    return end;
}

/* Fails if a word is left in the `line`, which is a name for it. */
lk_status lk_market_check_end(const char *text, const char *line);

/* Fails if the symmetry does not allow this value on the diagonal. `index` counts from 0. */
lk_status lk_market_check_diagonal(const lk_market *market, int64_t index, const double *value);

/* Fails if the starts of its rows, and the vectors of a product, would not fit in memory. */
lk_status lk_market_check_memory(const lk_market *market);

/* Gives an array's entries indices, drops its zeros, and adds those that a symmetry implies. */
lk_status lk_market_expand(const lk_device *device, lk_market *market);
lk_sparse lk_market_coordinates(const lk_market *market);

/* lk_matrix_read(), which tells `run`, if not null, of its progress, and gives lk_text's `unended`.
 */
lk_status lk_market_read(const char *path, const lk_device *device, const lk_run *run,
                         lk_sparse *csr, bool *unended);

#endif
