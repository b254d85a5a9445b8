/* What the files of `lockstep spmv` share. */
#ifndef LK_CLI_SPMV_H
#define LK_CLI_SPMV_H

#include "cli.h"
#include "core/base.h"
#include "lockstep/matrix.h"

enum {
    LK_MATRIX,
    LK_VECTOR,
    LK_ADDEND,
    LK_SPMV_INPUTS
};

typedef struct lk_spmv_job {
    lk_common common;
    const char *inputs[LK_SPMV_INPUTS], *output; /* null where none is named */
    lk_vector_format format;
    lk_spmv_options options;
    double alpha[2], beta[2]; /* real and imaginary */
    bool single, is_complex, describe;

    lk_device *device;
    lk_sparse file;   /* as read */
    lk_sparse matrix; /* the same, with values of its own if they were narrowed */
    lk_array x, addend, y;
    lk_spmv_plan *plan;
    lk_device_info used;
    json_t *warnings;
    lk_spmv_difference difference;
    lk_timing timing;
    lk_stages seconds;
    double reference_seconds;
} lk_spmv_job;

static inline lk_type lk_spmv_type(bool single, bool is_complex) {
    return is_complex ? (single ? LK_C64 : LK_C128) : (single ? LK_F32 : LK_F64);
}

/* Ends the process on bad usage. */
void lk_spmv_job_parse(lk_spmv_job *job, int argc, char **argv);

/* Reads the inputs, and brings the vectors to the type of the result. */
lk_status lk_spmv_job_read(lk_spmv_job *job);

int lk_spmv_job_report(const lk_spmv_job *job); /* returns an exit status */

/* A vector whose data the caller frees. Unlike lk_cli_allocate()'s, it may be empty. */
lk_status lk_spmv_allocate(lk_type type, int64_t length, lk_array *vector);

/* An element of a real or complex vector, as two doubles. Setting one rounds it. */
static inline void lk_element_get(const lk_array *vector, int64_t index, double value[2]) {
    const bool is_complex = lk_is_complex(vector->type);
    value[1] = 0;
    for (int64_t part = 0, at = index << is_complex; part <= is_complex; part++, at++)
        value[part] = !lk_is_double(vector->type) ? ((const float *)vector->data)[at]
                                                  : ((const double *)vector->data)[at];
}

static inline void lk_element_set(const lk_array *vector, int64_t index, const double value[2]) {
    const bool is_complex = lk_is_complex(vector->type);
    for (int64_t part = 0, at = index << is_complex; part <= is_complex; part++, at++) {
        if (!lk_is_double(vector->type))
            ((float *)vector->data)[at] = (float)value[part];
        else
            ((double *)vector->data)[at] = value[part];
    }
}

#endif
