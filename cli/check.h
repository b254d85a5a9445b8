/* What --check finds when it compares a result with the reference's, and how it is reported. */
#ifndef LK_CLI_CHECK_H
#define LK_CLI_CHECK_H

#include "cli.h"

typedef struct lk_comparison {
    int64_t elements, differences;
    int64_t x, y; /* the first difference, in reading order */
    float found, expected;
    double reference_seconds;
} lk_comparison;

/* Compares two LK_F32 host images of one shape, bit for bit. */
lk_comparison lk_compare_images(const lk_array *found, const lk_array *expected);

/* Says what was found, as an error if there is a difference. Returns an exit status. */
int lk_comparison_report(const lk_common *common, const char *output, const char *device,
                         const lk_comparison *comparison);
json_t *lk_comparison_json(const lk_comparison *comparison);

#endif
