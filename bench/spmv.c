/* The sparse product as the harness drives it. Its arrays are one row each: x, the error that each
 * element of y is allowed, and y. */
#include "bench/spmv_family.h"

#include "core/base.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static void describe_pattern(const lk_case *c, FILE *out) {
    const lk_spmv_case *s = &c->options.spmv;
    fprintf(out, "%dx%d, %s, %s%d runs of %d%s", c->rows, c->columns,
            lk_word_at("diagonals|band|anywhere|skewed|mixed", (int)s->spread).text,
            s->ragged ? "up to " : "", s->length, (int)lk_max(s->run, 1), s->gaps ? ", gaps" : "");
    if (s->longest)
        fprintf(out, ", longest %d", s->longest);
    fprintf(out, ", %s%s %d/%d, ", s->messy ? "messy " : "",
            lk_word_at("CSR|CSC|COO", (int)s->layout).text, 32 << s->wide_rows,
            32 << s->wide_columns);
    if (s->distinct > 0)
        fprintf(out, "%d", s->distinct);
    else
        fputs(lk_word_at("no|constant|many", s->distinct - LK_VALUES_NONE).text, out);
    fprintf(out, " %s values", lk_type_name(s->value_type ? s->value_type : c->type));
}

static void describe(const lk_case *c, char text[LK_CASE_TEXT]) {
    const lk_spmv_case *s = &c->options.spmv;
    FILE *out = fmemopen(text, LK_CASE_TEXT, "w");
    *text = '\0';
    if (!out)
        return;
    if (s->scale > 0)
        fprintf(out, "%s at scale %g", lk_word_at(LK_SUITE_WORDS, (int)s->kind).text, s->scale);
    else
        describe_pattern(c, out);
    fprintf(out, ", %s%s%s", lk_type_name(c->type), s->options.transpose ? ", transposed" : "",
            s->options.conjugate ? ", conjugated" : "");
    if (s->scaled)
        fprintf(out, ", alpha %g%+gi, beta %g%+gi", s->scales.alpha, s->scales.alpha_imaginary,
                s->scales.beta, s->scales.beta_imaginary);
    fclose(out);
}

/* The latest matrix is kept, so that drawing it is no part of a plan's time. It is all zero if it
 * could not be drawn. */
static const lk_sparse *matrix_of(const lk_case *c) {
    static char drawn[LK_CASE_TEXT];
    static lk_sparse matrix;
    char wanted[LK_CASE_TEXT];
    describe(c, wanted);
    if (strcmp(wanted, drawn) != 0) {
        memcpy(drawn, wanted, sizeof drawn);
        lk_suite_destroy(&matrix);
        if (lk_spmv_draw(c, &matrix) != LK_OK)
            lk_suite_destroy(&matrix);
    }
    return &matrix;
}

static double work(const lk_case *c) {
    const lk_sparse *m = matrix_of(c);
    return (double)(m->layout == LK_SPARSE_CSC ? m->row_indices : m->column_indices).shape[0];
}

static double reference_steps(const lk_case *c) {
    return 3 * work(c);
}

static int count_arrays(const lk_case *) {
    return 3;
}

static lk_array shape(const lk_case *c, int array) {
    const lk_sparse *m = matrix_of(c);
    return lk_array_image(NULL, array == 1 ? LK_F64 : c->type, 1,
                          (array == 0) != c->options.spmv.options.transpose ? m->columns : m->rows);
}

static double complex noise(uint32_t seed, int64_t index) {
    return (lk_random_at(seed, index, 0) / 2e9 - 1) + (lk_random_at(seed, index, 1) / 2e9 - 1) * I;
}

static double complex old_y(int64_t row) {
    return noise(7, row);
}

/* The bound is lk_spmv_compare()'s. Scaling adds two roundings, and the old y's share. */
static void generate(const lk_case *c, uint32_t seed, const lk_array *inputs) {
    const lk_spmv_case *s = &c->options.spmv;
    for (int64_t i = 0; i < inputs[0].shape[1]; i++)
        lk_vector_set(&inputs[0], i, noise(seed, i) * (c->pattern ? 1000 : 1));
    /* The lengths of the rows are counted in y, which has not been computed yet. */
    double *allowed = inputs[1].data;
    int32_t *lengths = inputs[2].data;
    const int64_t rows = inputs[1].shape[1];
    memset(allowed, 0, (size_t)rows * sizeof *allowed);
    memset(lengths, 0, (size_t)rows * sizeof *lengths);
    const lk_sparse *matrix = matrix_of(c);
    for (lk_entry e = {0}; lk_entry_next(matrix, &s->options, &e); lengths[e.row]++)
        allowed[e.row] += cabs(e.value * lk_vector_get(&inputs[0], e.column));
    for (int64_t row = 0; row < rows; row++) {
        if (s->scaled)
            allowed[row] = hypot(s->scales.alpha, s->scales.alpha_imaginary) * allowed[row] +
                           hypot(s->scales.beta, s->scales.beta_imaginary) * cabs(old_y(row));
        allowed[row] *= (lengths[row] + (s->scaled ? 4 : 2)) *
                        (lk_is_double(c->type) ? DBL_EPSILON : FLT_EPSILON);
    }
}

static bool accepts(const lk_case *, const lk_array *inputs, const lk_array *found,
                    const lk_array *expected) {
    const double *allowed = inputs[1].data;
    for (int64_t row = 0; row < found->shape[1]; row++) {
        const double complex ours = lk_vector_get(found, row),
                             theirs = lk_vector_get(expected, row);
        if (!(cabs(ours - theirs) <= allowed[row]))
            return LK_FAIL(false, "row %" PRId64 " is %.17g%+gi, not %.17g%+gi", row, creal(ours),
                           cimag(ours), creal(theirs), cimag(theirs));
    }
    return true;
}

typedef struct case_plan {
    lk_spmv_case spec;
    lk_array old_y; /* what y is set to before a run, unless beta is 0 */
    lk_spmv_plan *plan;
} case_plan;

static lk_array as_vector(const lk_array *row) {
    return (lk_array){
        row->data, row->type, 1, {row->shape[1]}, .memory = row->memory, .offset = row->offset};
}

static lk_status create_plan(const lk_case *c, const lk_device *device, const lk_array *like,
                             void **plan) {
    const lk_spmv_case *s = &c->options.spmv;
    case_plan *made = *plan = lk_allocate(sizeof *made);
    if (!made)
        return LK_ERROR_MEMORY;
    *made = (case_plan){.spec = *s};
    if (!matrix_of(c)->row_indices.type)
        return LK_FAIL(LK_ERROR_MEMORY, "no memory for the case's matrix");
    if (s->scales.beta != 0 || s->scales.beta_imaginary != 0)
        LK_TRY(lk_vector_create(c->type, c->rows, &made->old_y));
    for (int64_t row = 0; row < made->old_y.shape[0]; row++)
        lk_vector_set(&made->old_y, row, old_y(row));
    const lk_array x = as_vector(like);
    return lk_spmv_plan_create(device, matrix_of(c), &x, &s->options, &made->plan);
}

static lk_status run_plan(void *plan, const lk_array *arrays, const lk_run *run) {
    const case_plan *made = plan;
    const lk_array x = as_vector(&arrays[0]), y = as_vector(&arrays[2]);
    if (made->old_y.shape[0] > 0)
        LK_TRY(lk_array_copy(lk_spmv_plan_device(made->plan), &y, &made->old_y));
    return lk_spmv_run(made->plan, &x, &y, made->spec.scaled ? &made->spec.scales : NULL, run);
}

static void destroy_plan(void *plan) {
    case_plan *made = plan;
    if (made) {
        lk_spmv_plan_destroy(made->plan);
        free(made->old_y.data);
    }
    free(made);
}

const lk_family lk_spmv_family = {
    .name = "spmv",
    .unit = "entries",
    .input_count = 2,
    .checks = lk_spmv_checks,
    .benchmarks = lk_spmv_benchmarks,
    .invent = lk_spmv_invent,
    .describe = describe,
    .work = work,
    .reference_steps = reference_steps,
    .count_arrays = count_arrays,
    .shape = shape,
    .generate = generate,
    .accepts = accepts,
    .plan = create_plan,
    .run = run_plan,
    .destroy = destroy_plan,
};
