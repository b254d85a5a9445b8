/* What --check finds when it compares results with the reference's, and how it is reported. */
#ifndef LK_CLI_CHECK_H
#define LK_CLI_CHECK_H

#include "bench/compare.h"
#include "cli.h"
#include "core/base.h"

typedef struct lk_check {
    lk_comparison comparison;
    double reference_seconds;
    /* Where the first difference lies, as far as there is a choice; else null, empty or 0. */
    const char *input;
    lk_word output;
    int64_t frame; /* from 1 */
} lk_check;

lk_status lk_check_open_reference(lk_device **reference);

/* Adds the counts and the time of `more`, and its first difference if `sum` has none. */
void lk_check_add(lk_check *sum, const lk_check *more);

/* Says what was found, as an error if there is a difference. Returns an exit status. */
int lk_check_report(const lk_common *common, const char *output, const char *device,
                    const lk_check *check);
json_t *lk_check_json(const lk_check *check);

#endif
