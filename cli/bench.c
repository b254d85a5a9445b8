/* lockstep bench: times the table's benchmark cases, or the user's, on every target. */
#include "bench.h"

#include "core/base.h"

#include <string.h>

enum {
    SAMPLES = 3 /* different inputs that the runs take in turn */
};

static const double cheap_reference_steps = 3e8;

typedef struct bench {
    lk_bench_request request;
    lk_targets targets;
    json_t *rows;
    int cases;
    bool differed;
} bench;

static lk_status choose_targets(bench *b) {
    lk_common common = b->request.common;
    common.device.isa = b->request.isa && *b->request.isa ? b->request.isa : NULL;
    lk_device *device = NULL;
    lk_device_info named;
    LK_TRY(lk_cli_open_device(&common, &device));
    lk_device_describe(device, &named);
    const bool any = strcmp(named.name, "auto") == 0;
    const bool host_only = !any && !lk_device_context(device);
    lk_device_close(device);
    lk_isa isa = LK_ISA_SCALAR;
    LK_TRY(lk_isa_choose(common.device.isa, &isa));

    LK_TRY(lk_targets_list(host_only, common.device.threads, &b->targets));
    int kept = 0;
    for (int i = 0; i < b->targets.count; i++) {
        const lk_target *target = &b->targets.list[i];
        if (target->info.available && (any || strcmp(target->info.name, named.name) == 0) &&
            (!common.variant_given || target->variant == common.device.variant) &&
            (!common.device.isa || !target->isa || strcmp(target->isa, lk_isa_name(isa)) == 0))
            b->targets.list[kept++] = *target;
    }
    b->targets.count = kept;
    if (kept == 0)
        lk_cli_misuse("%s has no such variant", named.name);
    return LK_OK;
}

static bool prints_table(const bench *b) {
    return !b->request.common.json && !b->request.common.quiet;
}

static lk_status time_row(bench *b, lk_bench_row *row, const lk_sample *samples, int count) {
    const lk_status status =
        lk_measure(row->target, samples, count, &b->request.effort, &row->measured);
    if (status != LK_OK)
        return LK_FAIL(status, "%s on %s: %s", row->c->name, row->target->name, lk_error_message());
    if (!row->measured.matched) {
        lk_cli_fail("%s on %s differs from %s: %s", row->c->name, row->target->name, row->oracle,
                    lk_error_message());
        b->differed = true;
    }
    if (prints_table(b))
        lk_bench_print_row(row);
    if (json_array_append_new(b->rows, lk_bench_json_row(row)) != 0)
        return LK_FAIL(LK_ERROR_MEMORY, "out of host memory");
    return LK_OK;
}

static lk_status time_case(bench *b, const lk_family *family, const lk_case *c) {
    const bool cheap = family->reference_steps(c) <= cheap_reference_steps;
    const bool slow_check = b->request.common.check && !cheap;
    lk_bench_row row = {family, c, .oracle = cheap || slow_check ? "reference" : "cpu"};
    if (slow_check)
        lk_cli_note(&b->request.common, "%s: waiting for the reference, which is slow at this size",
                    c->name);

    /* Copies of one input at different addresses still defeat the cache. */
    const int count = slow_check ? 1 : SAMPLES;
    lk_sample samples[SAMPLES] = {0};
    lk_status status = LK_OK;
    for (int i = 0; status == LK_OK && i < count; i++)
        status = lk_sample_create(family, c, (uint32_t)i, row.oracle, &samples[i]);
    if (status == LK_OK && prints_table(b)) {
        if (b->cases == 0)
            lk_bench_print_targets(&b->targets);
        lk_bench_print_case(&row);
    }
    b->cases++;

    lk_progress bar = lk_progress_start(&b->request.common, c->name);
    for (int i = 0; status == LK_OK && i < b->targets.count; i++) {
        if (!prints_table(b))
            lk_progress_update(&bar, (double)i / b->targets.count);
        row.target = &b->targets.list[i];
        status = time_row(b, &row, samples, count);
    }
    lk_progress_finish(&bar);
    for (int i = 0; i < count; i++)
        lk_sample_destroy(&samples[i]);
    return status;
}

static bool is_wanted(const lk_bench_request *request, const lk_family *family, const lk_case *c) {
    bool named = request->common.operand_count == 0;
    for (int i = 0; i < request->common.operand_count; i++)
        named |= strcmp(request->common.operands[i], family->name) == 0;
    return named && (!request->case_name || strcmp(request->case_name, c->name) == 0);
}

static lk_status time_cases(bench *b) {
    LK_TRY(choose_targets(b));
    if (b->request.custom.name)
        return time_case(b, &lk_stereo_family, &b->request.custom);
    for (const lk_family *const *family = lk_families; *family; family++)
        for (const lk_case *c = (*family)->benchmarks; c->name; c++)
            if (is_wanted(&b->request, *family, c))
                LK_TRY(time_case(b, *family, c));
    if (b->cases == 0)
        return LK_FAIL(LK_ERROR_ARGUMENT, "there is no case '%s'; a run without --case shows them",
                       b->request.case_name);
    return LK_OK;
}

int lk_command_bench(int argc, char **argv) {
    static bench b;
    lk_bench_parse(&b.request, argc, argv);
    b.rows = json_array();
    const lk_status status = time_cases(&b);
    if (status == LK_ERROR_ARGUMENT) /* there is no input but the command line */
        lk_cli_misuse("%s", lk_error_message());
    int exit_status = lk_cli_exit_status(status);
    if (status == LK_OK && b.request.common.json)
        exit_status = lk_json_print(json_pack("{s:O}", "results", b.rows));
    json_decref(b.rows);
    return exit_status == LK_EXIT_DONE && b.differed ? LK_EXIT_DIFFERENCE : exit_status;
}
