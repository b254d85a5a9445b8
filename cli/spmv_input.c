/* Reading the matrix and the vectors of `lockstep spmv`, and bringing them to its type. */
#include "spmv.h"

#include "io/market.h"
#include "io/vector.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

lk_status lk_spmv_allocate(lk_type type, int64_t length, lk_array *vector) {
    *vector = lk_array_vector(lk_allocate(length * (int64_t)lk_type_size(type)), type, length);
    return vector->data ? LK_OK : LK_ERROR_MEMORY;
}

static const char *name_of(const lk_spmv_job *job, int input) {
    return strcmp(job->inputs[input], "-") == 0 ? "standard input" : job->inputs[input];
}

static void warn(const lk_spmv_job *job, int input, const char *cause) {
    char text[LK_MESSAGE_BYTES];
    snprintf(text, sizeof text, "%s: %s", name_of(job, input), cause);
    lk_cli_note(&job->common, "warning: %s", text);
    json_array_append_new(job->warnings, lk_json_text(text));
}

static lk_status refuse_overflow(const lk_spmv_job *job, int input, int64_t index, double value) {
    char place[64];
    snprintf(place, sizeof place, "value %" PRId64, index + 1);
    if (input == LK_MATRIX) {
        const int64_t *starts = job->file.row_indices.data;
        int64_t row = 1;
        while (starts[row] <= index)
            row++;
        snprintf(place, sizeof place, "entry (%" PRId64 ", %d)", row,
                 ((const int32_t *)job->file.column_indices.data)[index] + 1);
    }
    return LK_FAIL(LK_ERROR_FILE, "%s: %s, %g, overflows float32; leave out --type f32",
                   name_of(job, input), place, value);
}

/* `to` is a new array, which the caller frees even after a failure. */
static lk_status convert(const lk_spmv_job *job, int input, const lk_array *from, lk_type type,
                         lk_array *to) {
    LK_TRY(lk_spmv_allocate(type, from->shape[0], to));
    const lk_array source = *from, target = *to;
    int64_t underflows = 0;
    for (int64_t i = 0; i < source.shape[0]; i++) {
        double value[2];
        lk_element_get(&source, i, value);
        lk_element_set(&target, i, value);
        bool underflow = false;
        for (int part = 0; job->single && part < 2; part++) {
            const float size = fabsf((float)value[part]);
            if (size > FLT_MAX && !isinf(value[part]))
                return refuse_overflow(job, input, i, value[part]);
            underflow |= size < FLT_MIN && value[part] != 0;
        }
        underflows += underflow;
    }
    if (underflows) {
        char text[96];
        snprintf(text, sizeof text,
                 "%" PRId64 " of its values underflow float32, to zero or to fewer digits",
                 underflows);
        warn(job, input, text);
    }
    return LK_OK;
}

static lk_status check_length(const lk_spmv_job *job, int input, int64_t length) {
    const lk_sparse *a = &job->file;
    const bool by_rows = job->options.transpose == (input == LK_VECTOR);
    if (length == (by_rows ? a->rows : a->columns))
        return LK_OK;
    const bool fits_other = length == (by_rows ? a->columns : a->rows);
    return LK_FAIL(LK_ERROR_FILE,
                   "%s has %" PRId64 " values, but needs one for each %s of the %" PRId64
                   "x%" PRId64 " matrix%s",
                   name_of(job, input), length, by_rows ? "row" : "column", a->rows, a->columns,
                   !fits_other               ? ""
                   : !job->options.transpose ? "; it would fit with --transpose"
                   : job->options.conjugate  ? "; it would fit without --adjoint"
                                             : "; it would fit without --transpose");
}

static lk_status fit_vector(const lk_spmv_job *job, int input, lk_type type, lk_array *vector) {
    if (!job->inputs[input])
        return LK_OK;
    LK_TRY(check_length(job, input, vector->shape[0]));
    if (vector->type == type)
        return LK_OK;
    const lk_array read = *vector;
    const lk_status status = convert(job, input, &read, type, vector);
    free(read.data);
    return status;
}

/* The vectors come first, since a mistake in them should not wait for a large matrix. */
static lk_status read_files(lk_spmv_job *job) {
    bool unended[LK_SPMV_INPUTS] = {0};
    for (int i = LK_VECTOR; i <= LK_ADDEND; i++)
        if (job->inputs[i])
            LK_TRY(lk_vector_read_file(job->inputs[i], job->device,
                                       i == LK_VECTOR ? &job->x : &job->addend, &unended[i]));
    lk_progress progress = lk_progress_start(&job->common, "reading");
    const lk_run run = {.progress = lk_progress_update, .progress_context = &progress};
    const lk_status status =
        lk_market_read(job->inputs[LK_MATRIX], job->device, &run, &job->file, &unended[LK_MATRIX]);
    lk_progress_finish(&progress);
    job->matrix = job->file;
    for (int i = 0; status == LK_OK && i < LK_SPMV_INPUTS; i++)
        if (unended[i])
            warn(job, i, LK_UNENDED_WARNING);
    return status;
}

lk_status lk_spmv_job_read(lk_spmv_job *job) {
    LK_TRY(read_files(job));
    const lk_sparse *a = &job->file;
    const bool complex_matrix = a->values.type == LK_C128;
    job->is_complex |= complex_matrix || job->x.type == LK_C128 || job->addend.type == LK_C128;
    const lk_type type = lk_spmv_type(job->single, job->is_complex);
    LK_TRY(fit_vector(job, LK_VECTOR, type, &job->x));
    LK_TRY(fit_vector(job, LK_ADDEND, type, &job->addend));
    if (job->single)
        LK_TRY(convert(job, LK_MATRIX, &a->values, lk_spmv_type(true, complex_matrix),
                       &job->matrix.values));
    if (!job->inputs[LK_VECTOR]) {
        LK_TRY(lk_spmv_allocate(type, job->options.transpose ? a->rows : a->columns, &job->x));
        for (int64_t i = 0; i < job->x.shape[0]; i++)
            lk_element_set(&job->x, i, (double[]){1, 0});
    }
    return lk_spmv_allocate(type, job->options.transpose ? a->columns : a->rows, &job->y);
}
