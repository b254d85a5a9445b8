/* Writing a vector as npy, text or Matrix Market. */
#include "lockstep/matrix.h"

#include "core/base.h"
#include "decimal.h"
#include "formats.h"
#include "image.h"
#include "market.h"
#include "output.h"
#include "printing.h"
#include "tens.h"

#include <inttypes.h>
#include <math.h>

static lk_status find_format(const char *path, lk_vector_format *format) {
    static const char *const extensions[] = {[LK_VECTOR_NPY] = "npy",
                                             [LK_VECTOR_TEXT] = "txt|csv|tsv",
                                             [LK_VECTOR_MARKET] = LK_MARKET_EXTENSIONS};
    if (!path || !format)
        return LK_FAIL(LK_ERROR_ARGUMENT, "the format to fill in is missing");
    for (*format = LK_VECTOR_MARKET; *format > LK_VECTOR_NPY; --*format)
        if (lk_has_extension(path, extensions[*format]))
            return LK_OK;
    if (lk_has_extension(path, extensions[LK_VECTOR_NPY]) || lk_output_is_stream(path))
        return LK_OK;
    return LK_FAIL(LK_ERROR_ARGUMENT, "the name must end in .npy, .txt, .csv, .tsv, .mtx or .mm");
}

lk_status lk_vector_format_from_path(const char *path, lk_vector_format *format) {
    return lk_output_name_failure(path, find_format(path, format));
}

typedef struct writing {
    const lk_device *device;
    const lk_array *vector;
    lk_vector_format format;
    bool single, is_complex;
} writing;

static char *print_values(const void *context, int64_t start, int64_t end, char *text) {
    const writing *w = context;
    const void *data = lk_array_row(w->vector, 0);
    for (int64_t i = start << w->is_complex; i < end << w->is_complex; i++) {
        const double value = w->single ? ((const float *)data)[i] : ((const double *)data)[i];
        const bool imaginary = w->is_complex && i % 2, joined = w->format == LK_VECTOR_TEXT;
        if (imaginary && (!joined || !signbit(value) || isnan(value)))
            *text++ = joined ? '+' : ' ';
        text = lk_decimal_put_exact(text, value, w->single);
        if (imaginary && joined)
            *text++ = 'j';
        if (imaginary == w->is_complex)
            *text++ = '\n';
    }
    return text;
}

static lk_status encode(FILE *stream, const void *contents) {
    const writing *w = contents;
    const int64_t length = w->vector->shape[0];
    if (w->format == LK_VECTOR_NPY)
        return length ? lk_npy_encode(stream, w->vector) : lk_npy_put_header(stream, w->vector);
    if (w->format == LK_VECTOR_MARKET)
        LK_TRY(lk_output_print(stream, "%%%%MatrixMarket matrix array %s general\n%" PRId64 " 1\n",
                               w->is_complex ? "complex" : "real", length));
    lk_tens_prepare();
    return lk_print_lines(w->device, stream, length, print_values, w);
}

static lk_status check(const lk_array *v, lk_vector_format format) {
    if (!v || v->rank != 1 || (unsigned)format > LK_VECTOR_MARKET ||
        (v->type != LK_F32 && v->type != LK_F64 && v->type != LK_C64 && v->type != LK_C128))
        return LK_FAIL(LK_ERROR_ARGUMENT, "it takes a real or complex vector, and a valid format");
    return v->shape[0] ? lk_host_array_check(v) : LK_OK;
}

lk_status lk_vector_write(const char *path, const lk_device *device, const lk_array *vector,
                          lk_vector_format format) {
    LK_TRY(lk_output_name_failure(path, check(vector, format)));
    if (format == LK_VECTOR_BY_NAME)
        LK_TRY(lk_vector_format_from_path(path, &format));
    const writing w = {device, vector, format, !lk_is_double(vector->type),
                       lk_is_complex(vector->type)};
    return lk_output_write(path, encode, &w);
}
