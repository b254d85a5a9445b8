/* `lockstep bench`: what was asked for, and the rows that it reports. */
#ifndef LK_CLI_BENCH_H
#define LK_CLI_BENCH_H

#include "bench/measure.h"
#include "cli.h"

typedef struct lk_bench_request {
    lk_common common;            /* its operands are families; none means all */
    const char *case_name, *isa; /* null for all */
    lk_case custom; /* if it has a name, a stereo case to time instead of the table's */
    lk_effort effort;
} lk_bench_request;

/* Ends the process after --help, and on bad usage. */
void lk_bench_parse(lk_bench_request *request, int argc, char **argv);

typedef struct lk_bench_row {
    const lk_family *family;
    const lk_case *c;
    const char *oracle; /* the device whose outputs this target's were compared with */
    const lk_target *target;
    lk_measurement measured;
} lk_bench_row;

void lk_bench_print_targets(const lk_targets *targets);
void lk_bench_print_case(const lk_bench_row *row);
void lk_bench_print_row(const lk_bench_row *row);
json_t *lk_bench_json_row(const lk_bench_row *row);

#endif
