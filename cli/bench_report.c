/* Formats benchmark results. */
#include "bench.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* By the device's own time where that is known. */
static double work_a_second(const lk_bench_row *row) {
    const lk_measurement *m = &row->measured;
    return row->family->work(row->c) / (m->resident.runs ? m->resident.median : m->host.median);
}

void lk_bench_print_targets(const lk_targets *targets) {
    for (int i = 0; i < targets->count; i++) {
        const lk_device_info *info = &targets->list[i].info;
        if (i == 0 || strcmp(info->name, targets->list[i - 1].info.name) != 0)
            printf("%-10s %s (%s)\n", info->name, info->description, info->detail);
    }
    puts("\nTimes are medians in ms, with the spread between the quartiles. Resident runs are\n"
         "timed by the device's events, and queued ones back to back by the wall clock.\n"
         "Where the reference is slow, the tuned CPU stands in for it unless --check is given.");
}

void lk_bench_print_case(const lk_bench_row *row) {
    char text[LK_CASE_TEXT];
    row->family->describe(row->c, text);
    printf("\n%s %s: %s\n", row->family->name, row->c->name, text);
    printf("  %-15s %8s %16s %16s %9s  G %s/s  output\n", "target", "plan", "host to host",
           "resident", "queued", row->family->unit);
}

static void print_times(const lk_times *times) {
    if (times->runs)
        printf(" %10.3f %4.0f%%", 1e3 * times->median, 100 * times->spread / times->median);
    else
        printf(" %16s", "");
}

void lk_bench_print_row(const lk_bench_row *row) {
    const lk_measurement *m = &row->measured;
    const char *agreement = lk_case_is_exact(row->family, row->c) ? "same as" : "agrees with";
    printf("  %-15s", row->target->name);
    if (m->estimate > 0) {
        printf(" not timed: about %.2g s a run, which is over --limit\n", m->estimate);
    } else {
        printf(" %8.2f", 1e3 * m->plan);
        print_times(&m->host);
        print_times(&m->resident);
        if (m->resident.runs)
            printf(" %9.3f", 1e3 * m->queued);
        else
            printf(" %9s", "");
        printf(" %*.3f  %s %s\n", (int)strlen(row->family->unit) + 5, work_a_second(row) / 1e9,
               m->matched ? agreement : "DIFFERS from", row->oracle);
    }
    fflush(stdout);
}

static json_t *json_times(const lk_times *times) {
    if (!times->runs)
        return json_null();
    return json_pack("{s:o, s:o, s:i}", "median_ms", lk_json_number(1e3 * times->median),
                     "spread_ms", lk_json_number(1e3 * times->spread), "runs", times->runs);
}

static json_t *json_measured(const lk_bench_row *row) {
    const lk_measurement *m = &row->measured;
    if (m->estimate > 0)
        return json_pack("{s:b, s:o}", "timed", false, "estimate_ms",
                         lk_json_number(1e3 * m->estimate));
    return json_pack("{s:b, s:o, s:o, s:o, s:o, s:o, s:o, s:b, s:s}", "timed", true, "plan_ms",
                     lk_json_number(1e3 * m->plan), "first_ms", lk_json_number(1e3 * m->first),
                     "host_to_host", json_times(&m->host), "resident", json_times(&m->resident),
                     "queued_ms", lk_json_number(m->resident.runs ? 1e3 * m->queued : NAN),
                     "work_per_second", lk_json_number(work_a_second(row)), "matched", m->matched,
                     "compared_with", row->oracle);
}

json_t *lk_bench_json_row(const lk_bench_row *row) {
    char text[LK_CASE_TEXT];
    row->family->describe(row->c, text);
    json_t *object =
        json_pack("{s:s, s:s, s:s, s:o, s:s, s:s, s:o}", "family", row->family->name, "case",
                  row->c->name, "description", text, "work",
                  lk_json_number(row->family->work(row->c)), "unit", row->family->unit, "target",
                  row->target->name, "device", lk_json_device(&row->target->info));
    if (json_object_update_new(object, json_measured(row)) == 0)
        return object;
    json_decref(object);
    return NULL;
}
