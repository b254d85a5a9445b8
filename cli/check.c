/* Comparing a result with the reference's. */
#include "check.h"

#include <inttypes.h>
#include <string.h>

static uint32_t bits_of(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

lk_comparison lk_compare_images(const lk_array *found, const lk_array *expected) {
    lk_comparison first = {0};
    int64_t differences = 0;
    for (int64_t y = 0; y < found->shape[0]; y++) {
        const float *ours = lk_array_row(found, y), *theirs = lk_array_row(expected, y);
        for (int64_t x = 0; x < found->shape[1]; x++)
            if (bits_of(ours[x]) != bits_of(theirs[x]) && differences++ == 0)
                first = (lk_comparison){.x = x, .y = y, .found = ours[x], .expected = theirs[x]};
    }
    first.elements = found->shape[0] * found->shape[1];
    first.differences = differences;
    return first;
}

int lk_comparison_report(const lk_common *common, const char *output, const char *device,
                         const lk_comparison *comparison) {
    const lk_comparison *c = comparison;
    if (c->differences == 0) {
        lk_cli_say(common, output, "check: identical to the reference, which took %.1f ms",
                   1e3 * c->reference_seconds);
        return LK_EXIT_DONE;
    }
    lk_cli_fail("check: %s differs from the reference at %" PRId64 " of %" PRId64
                " pixels, first at x %" PRId64 ", y %" PRId64 ": %.9g (0x%08" PRIx32
                "), not %.9g (0x%08" PRIx32 ")",
                device, c->differences, c->elements, c->x, c->y, c->found, bits_of(c->found),
                c->expected, bits_of(c->expected));
    return LK_EXIT_DIFFERENCE;
}

json_t *lk_comparison_json(const lk_comparison *comparison) {
    const lk_comparison *c = comparison;
    json_t *first =
        c->differences == 0
            ? json_null()
            : json_pack("{s:I, s:I, s:o, s:o}", "x", (json_int_t)c->x, "y", (json_int_t)c->y,
                        "found", lk_json_number(c->found), "expected", lk_json_number(c->expected));
    return json_pack("{s:b, s:I, s:o, s:f}", "identical", c->differences == 0, "differences",
                     (json_int_t)c->differences, "first", first, "reference_ms",
                     1e3 * c->reference_seconds);
}
