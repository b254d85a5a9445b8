/* Summing and reporting comparisons with the reference. */
#include "check.h"

#include <inttypes.h>
#include <stdio.h>

lk_status lk_check_open_reference(lk_device **reference) {
    return lk_device_open(&(lk_device_options){.name = "reference"}, reference);
}

void lk_check_add(lk_check *sum, const lk_check *more) {
    lk_check total = sum->comparison.differences ? *sum : *more;
    total.comparison.elements = sum->comparison.elements + more->comparison.elements;
    total.comparison.differences = sum->comparison.differences + more->comparison.differences;
    total.reference_seconds = sum->reference_seconds + more->reference_seconds;
    *sum = total;
}

int lk_check_report(const lk_common *common, const char *output, const char *device,
                    const lk_check *check) {
    const lk_comparison *c = &check->comparison;
    if (c->differences == 0) {
        lk_cli_say(common, output, "check: identical to the reference, which took %.1f ms",
                   1e3 * check->reference_seconds);
        return LK_EXIT_DONE;
    }
    char place[LK_MESSAGE_BYTES] = "", frame[48] = "";
    if (check->frame)
        snprintf(frame, sizeof frame, "frame %" PRId64 " of ", check->frame);
    if (check->input)
        snprintf(place, sizeof place, " in the %s of %s%s", check->output.text, frame,
                 check->input);
    lk_cli_fail("check: %s differs from the reference at %" PRId64 " of %" PRId64
                " pixels, first%s at x %" PRId64 ", y %" PRId64 ": %.9g (0x%08" PRIx32
                "), not %.9g (0x%08" PRIx32 ")",
                device, c->differences, c->elements, place, c->x, c->y, c->found.value,
                c->found.bits, c->expected.value, c->expected.bits);
    return LK_EXIT_DIFFERENCE;
}

static json_t *json_first(const lk_check *check) {
    const lk_comparison *c = &check->comparison;
    json_t *first =
        json_pack("{s:I, s:I, s:o, s:o}", "x", (json_int_t)c->x, "y", (json_int_t)c->y, "found",
                  lk_json_number(c->found.value), "expected", lk_json_number(c->expected.value));
    if (check->input) {
        json_object_set_new(first, "input", lk_json_text(check->input));
        json_object_set_new(first, "output", json_string(check->output.text));
    }
    if (check->frame)
        json_object_set_new(first, "frame", json_integer(check->frame));
    return first;
}

json_t *lk_check_json(const lk_check *check) {
    const int64_t differences = check->comparison.differences;
    return json_pack("{s:b, s:I, s:o, s:f}", "identical", differences == 0, "differences",
                     (json_int_t)differences, "first",
                     differences ? json_first(check) : json_null(), "reference_ms",
                     1e3 * check->reference_seconds);
}
