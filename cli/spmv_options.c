/* The command line of `lockstep spmv`. */
#include "spmv.h"

#include "io/number.h"

#include <float.h>
#include <math.h>
#include <stdio.h>

static void parse_scale(lk_spmv_job *job, const char *name, const char *text, double scale[2]) {
    char padded[256] = ""; /* digits are loaded eight at a time */
    snprintf(padded, sizeof padded - sizeof(uint64_t), "%s", text);
    lk_tens_prepare();
    const char *end = lk_complex_read(padded, scale, &job->is_complex);
    if (end != padded + strlen(text) || !isfinite(scale[0]) || !isfinite(scale[1]))
        lk_cli_misuse("--%s takes a finite number, such as -0.5 or 1+2j, not '%s'", name, text);
    for (int part = 0; job->single && part < 2; part++)
        if (scale[part] != 0 && (fabs(scale[part]) > FLT_MAX || fabs(scale[part]) < FLT_MIN))
            lk_cli_misuse("--%s %s is outside the range of float32", name, text);
}

static void check_usage(lk_spmv_job *job, const char *alpha, const char *beta) {
    if (!job->output && !job->describe)
        lk_cli_misuse("name the output with -o, such as '-o y.npy'");
    if (job->options.transpose && job->options.conjugate)
        lk_cli_misuse("give --transpose or --adjoint, not both");
    job->options.transpose |= job->options.conjugate;
    if (beta && !job->inputs[LK_ADDEND])
        lk_cli_misuse("--beta scales the vector of --add, which is missing");
    parse_scale(job, "alpha", alpha, job->alpha);
    if (job->inputs[LK_ADDEND])
        parse_scale(job, "beta", beta ? beta : "1", job->beta);
    if (job->output && !job->format &&
        lk_vector_format_from_path(job->output, &job->format) != LK_OK)
        lk_cli_misuse("%s", lk_error_message());
}

void lk_spmv_job_parse(lk_spmv_job *job, int argc, char **argv) {
    const char *alpha = "1", *beta = NULL;
    int type = 0, format = -1;
    const lk_option options[] = {
        {"output", "OUT", "y, as .npy, .txt, .csv or .mtx; - is standard output", 'o',
         .text = &job->output},
        {"transpose", NULL, "multiply by the transpose", .flag = &job->options.transpose},
        {"adjoint", NULL, "multiply by the conjugate transpose", .flag = &job->options.conjugate},
        {"type", "f64|f32", "the precision, of complex values too (default f64)", .choice = &type},
        {"alpha", "X", "scales the product, as in -0.5 or 1+2j (default 1)", .text = &alpha},
        {"add", "FILE", "a vector to add to the product", .text = &job->inputs[LK_ADDEND]},
        {"beta", "X", "scales that vector (default 1)", .text = &beta},
        {"describe", NULL, "make a plan, and say how it stores the matrix; -o is then optional",
         .flag = &job->describe},
        {"out-format", "npy|txt|mtx", "for -, or a name that does not say", .choice = &format},
        {0},
    };
    const lk_usage usage = {
        .synopsis = "MATRIX [VECTOR] -o OUT",
        .about = "Multiplies a sparse matrix by a vector: y = alpha A x + beta y.\n"
                 "MATRIX is Matrix Market: plain, compressed, or the SuiteSparse collection's "
                 "tar.gz.\n"
                 "Vectors are npy, text or Matrix Market. Without VECTOR, x is all ones.",
        .example = "lockstep spmv bcsstk16.tar.gz x.npy -o y.npy --check",
        .min_operands = 1,
        .max_operands = 2,
        .options = options};
    job->common = lk_cli_parse(&usage, argc, argv);
    for (int i = 0; i < job->common.operand_count; i++)
        job->inputs[i] = job->common.operands[i];
    job->single = type == 1;
    job->format = (lk_vector_format)(LK_VECTOR_NPY + format);
    check_usage(job, alpha, beta);
}
