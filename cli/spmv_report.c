/* What `lockstep spmv` tells people and scripts. */
#include "spmv.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

/* Of a CSR with 32-bit indices, and the values of the job. */
static int64_t csr_bytes(const lk_spmv_job *job, const lk_spmv_description *d) {
    return d->entries * (4 + (int64_t)lk_type_size(job->matrix.values.type)) + 4 * (d->rows + 1);
}

static double per_entry(int64_t count, const lk_spmv_description *d) {
    return d->entries ? (double)count / (double)d->entries : NAN;
}

static json_t *json_counts(const char *words, const int64_t *counts, int codes) {
    json_t *object = json_object();
    for (int i = 0; i < codes; i++)
        json_object_set_new(object, lk_word_at(words, i).text, json_integer(counts[i]));
    return object;
}

static json_t *json_plan(const lk_spmv_job *job, const lk_spmv_description *d) {
    return json_pack("{s:I, s:o, s:I, s:o, s:o, s:I, s:I, s:b}", "bytes", (json_int_t)d->bytes,
                     "bytes_per_entry", lk_json_number(per_entry(d->bytes, d)), "csr_bytes",
                     (json_int_t)csr_bytes(job, d), "columns",
                     json_counts(LK_SPMV_COLUMN_WORDS, d->by_columns, LK_SPMV_COLUMN_CODES),
                     "values", json_counts(LK_SPMV_VALUE_WORDS, d->by_values, LK_SPMV_VALUE_CODES),
                     "in_blocks", (json_int_t)d->in_blocks, "in_long_rows",
                     (json_int_t)d->in_long_rows, "reordered", d->reordered);
}

static json_t *json_scale(const double scale[2]) {
    return scale[1] == 0 ? json_real(scale[0]) : json_pack("[f, f]", scale[0], scale[1]);
}

static json_t *json_check(const lk_spmv_job *job) {
    const lk_spmv_difference *d = &job->difference;
    return json_pack("{s:b, s:I, s:o, s:o, s:f}", "passed", d->wrong == 0, "differences",
                     (json_int_t)d->wrong, "worst", lk_json_number(d->worst), "worst_row",
                     d->worst_row < 0 ? json_null() : json_integer(d->worst_row + 1),
                     "reference_ms", 1e3 * job->reference_seconds);
}

static json_t *json_report(const lk_spmv_job *job, const lk_spmv_description *description) {
    const lk_spmv_options *o = &job->options;
    json_t *report = json_pack(
        "{s:s, s:o, s:o, s:o, s:o, s:o, s:I, s:I, s:I, s:s, s:{s:b, s:b, s:o, s:o}, s:O, s:o}",
        "device", job->used.name, "device_info", lk_json_device(&job->used), "matrix",
        lk_json_text_or_null(job->inputs[LK_MATRIX]), "vector",
        lk_json_text_or_null(job->inputs[LK_VECTOR]), "add",
        lk_json_text_or_null(job->inputs[LK_ADDEND]), "output", lk_json_text_or_null(job->output),
        "rows", (json_int_t)job->matrix.rows, "cols", (json_int_t)job->matrix.columns, "nnz",
        (json_int_t)job->matrix.values.shape[0], "type", lk_type_name(job->y.type), "options",
        "transpose", o->transpose && !o->conjugate, "adjoint", o->conjugate, "alpha",
        json_scale(job->alpha), "beta", json_scale(job->beta), "warnings", job->warnings, "times",
        lk_json_stages(&job->seconds, &job->timing));
    if (job->plan)
        json_object_set_new(report, "plan", json_plan(job, description));
    if (job->common.check)
        json_object_set_new(report, "check", json_check(job));
    return report;
}

static void say_shares(const lk_spmv_job *job, const lk_spmv_description *d, const char *title,
                       const char *words, const int64_t *counts, int codes) {
    char text[256] = "";
    for (int i = 0, used = 0; i < codes; i++)
        if (counts[i])
            used +=
                snprintf(text + used, sizeof text - (size_t)used, "%s%.1f%% %s", used ? ", " : "",
                         100 * per_entry(counts[i], d), lk_word_at(words, i).text);
    if (*text)
        lk_cli_say(&job->common, job->output, "  %-9s%s", title, text);
}

static void say_plan(const lk_spmv_job *job, const lk_spmv_description *d) {
    if (!d->entries) {
        lk_cli_say(&job->common, job->output, "plan: %" PRId64 " bytes", d->bytes);
        return;
    }
    lk_cli_say(&job->common, job->output,
               "plan: %" PRId64 " bytes, %.2f an entry where CSR has %.2f, made in %.1f ms",
               d->bytes, per_entry(d->bytes, d), per_entry(csr_bytes(job, d), d),
               1e3 * job->seconds.plan);
    say_shares(job, d, "columns", LK_SPMV_COLUMN_WORDS, d->by_columns, LK_SPMV_COLUMN_CODES);
    say_shares(job, d, "values", LK_SPMV_VALUE_WORDS, d->by_values, LK_SPMV_VALUE_CODES);
    say_shares(job, d, "entries", "in blocks|in long rows",
               (int64_t[]){d->in_blocks, d->in_long_rows}, 2);
    if (d->reordered)
        lk_cli_say(&job->common, job->output, "  x is put in order of use");
}

static int report_check(const lk_spmv_job *job) {
    const lk_spmv_difference *d = &job->difference;
    if (!d->wrong) {
        lk_cli_say(&job->common, job->output,
                   "check: within %.0f%% of the allowed error; the reference took %.1f ms",
                   ceil(100 * d->worst), 1e3 * job->reference_seconds);
        return LK_EXIT_DONE;
    }
    lk_cli_fail("check: %s differs from the reference in %" PRId64 " of %" PRId64
                " rows, most in row %" PRId64 ": by %.3g times the allowed error",
                job->used.name, d->wrong, job->y.shape[0], d->worst_row + 1, d->worst);
    return LK_EXIT_DIFFERENCE;
}

int lk_spmv_job_report(const lk_spmv_job *job) {
    const lk_sparse *a = &job->matrix;
    lk_cli_say(&job->common, job->output,
               "%s: %" PRId64 " %s from %" PRId64 "x%" PRId64 " with %" PRId64
               " entries, read in %.1f ms, %.2f ms on %s",
               job->output ? job->output : "y", job->y.shape[0], lk_type_name(job->y.type), a->rows,
               a->columns, a->values.shape[0], 1e3 * job->seconds.read, 1e3 * job->seconds.run,
               job->used.name);
    lk_spmv_description description = {0};
    if (job->plan) {
        lk_spmv_plan_describe(job->plan, &description);
        say_plan(job, &description);
    }
    if (job->common.json && lk_json_print(json_report(job, &description)) != LK_EXIT_DONE)
        return LK_EXIT_FAILURE;
    return job->common.check ? report_check(job) : LK_EXIT_DONE;
}
