/* What an array's type and shape say of its samples. Whatever has two readings is refused. */
#include "samples.h"

#include "core/base.h"
#include "overlap.h"

static const struct {
    dl_code code;
    int bits;
} types[] = {[LK_SIGNAL_U8] = {DL_UINT, 8},    [LK_SIGNAL_S8] = {DL_INT, 8},
             [LK_SIGNAL_U16] = {DL_UINT, 16},  [LK_SIGNAL_S16] = {DL_INT, 16},
             [LK_SIGNAL_U32] = {DL_UINT, 32},  [LK_SIGNAL_S32] = {DL_INT, 32},
             [LK_SIGNAL_F32] = {DL_FLOAT, 32}, [LK_SIGNAL_F64] = {DL_FLOAT, 64}};

/* The format of one element, with no type if there is none like it. Characters are bytes. */
static lk_signal_format element_of(const lk_py_array *array) {
    lk_signal_format element = {.is_complex = array->code == DL_COMPLEX,
                                .big_endian = array->swapped == PY_LITTLE_ENDIAN};
    const bool character = array->code == DL_OPAQUE && array->bits == 8 && array->buffer.obj;
    const dl_code code = element.is_complex ? DL_FLOAT : character ? DL_UINT : array->code;
    for (int type = 1; type < LK_COUNT(types); type++)
        if (types[type].code == code && types[type].bits << element.is_complex == array->bits)
            element.type = (lk_signal_type)type;
    return element;
}

static bool settle_format(const lk_py_array *array, const char *role, lk_signal_format *format,
                          bool typed) {
    const lk_signal_format element = element_of(array);
    const bool bytes = element.type == LK_SIGNAL_U8;
    if (!element.type)
        return lk_py_array_refuse_type(
            array, role,
            "bytes, integers of up to 32 bits, float32, float64, complex64 or complex128");
    if (!format->type && bytes)
        return LK_PY_REFUSE("%s is bytes, so format must say what they hold, as in format='cu8'",
                            role);
    const char *name = lk_signal_format_name(&element);
    if (!format->type && types[element.type].code != DL_FLOAT)
        return LK_PY_REFUSE("%s holds integers, so it needs format='%s' if they are real samples, "
                            "or format='c%s' if they are I and Q",
                            role, name, name);
    if (!format->type) {
        format->type = element.type;
        format->is_complex = element.is_complex;
        format->big_endian = element.big_endian;
    }
    const bool agrees = format->type == element.type && format->is_complex >= element.is_complex &&
                        (format->big_endian == element.big_endian || array->bits == 8);
    if (typed && (!agrees || format->is_complex != element.is_complex))
        return LK_PY_REFUSE("the type of %s is %s, but that of the first array was %s", role, name,
                            lk_signal_format_name(format));
    return agrees || bytes ||
           LK_PY_REFUSE("the type of %s is %s, but format is %s; view it as uint8 to have its "
                        "bytes read that way",
                        role, name, lk_signal_format_name(format));
}

/* Time runs along the first axis, and any others must hold just one sample of each channel. */
static bool check_axes(const lk_py_array *array, const char *role, const lk_signal_format *format,
                       int64_t skip) {
    const lk_py_axes *axes = &array->axes;
    int64_t row = array->bits / 8;
    for (int axis = 1; axis < lk_min(axes->rank, 3); axis++)
        row *= lk_min(axes->shape[axis], 1 << 24); /* more than any sample has, and no overflow */
    const bool by_channel =
        axes->rank == 2 || (axes->rank == 3 && axes->shape[1] == lk_max(format->channels, 1));
    if (axes->rank != 1 && !(by_channel && row == lk_signal_format_step(format)))
        return lk_py_array_refuse_shape(
            array, role,
            "samples are (N,), or (N, 2) with a complex format, or (N, C) or (N, C, 2) with "
            "channels=C. If they run on from row to row, flatten it");
    return skip % row == 0 ||
           LK_PY_REFUSE(
               "skip counts bytes, and %lld is no multiple of the %lld that %s has to each "
               "index",
               (long long)skip, (long long)row, role);
}

bool lk_py_samples_read(lk_py_samples *samples, PyObject *object, const char *role,
                        lk_signal_format *format, bool typed, int64_t *skip) {
    lk_py_array *input = &samples->input;
    if (!lk_py_array_read_dense(&samples->site, object, role, input) ||
        !settle_format(input, role, format, typed) || !check_axes(input, role, format, *skip))
        return false;
    const int64_t bytes = lk_py_array_dense_bytes(input);
    const int64_t skipped = lk_min(*skip, bytes);
    *skip -= skipped;
    samples->bytes = (lk_array){
        input->data,      LK_U8, 1, {bytes - skipped}, .memory = lk_py_memory(input->cuda),
        .offset = skipped};
    return true;
}

bool lk_py_samples_bind(lk_py_samples *samples, PyObject *out) {
    lk_array *result = &samples->result;
    lk_py_array *output = &samples->output;
    const lk_py_axes wanted = {result->rank, {result->shape[0], result->shape[1]}};
    if (!lk_py_array_result(&samples->site, out, result->type, &wanted, output) ||
        !lk_py_check_shape("%s has shape %R, but must have %R", "out", &output->axes, &wanted))
        return false;
    if (lk_py_array_dense_bytes(output) < 0)
        return LK_PY_REFUSE("out must be contiguous, in C order");
    if (samples->bytes.data && lk_py_arrays_overlap(output, &samples->input))
        return LK_PY_REFUSE("out overlaps the samples");
    result->data = output->data;
    result->memory = lk_py_memory(output->cuda);
    return true;
}

PyObject *lk_py_samples_release(lk_py_samples *samples, bool done) {
    PyObject *result =
        done ? Py_NewRef(samples->output.object ? samples->output.object : Py_None) : NULL;
    lk_py_array_release(&samples->input);
    lk_py_array_release(&samples->output);
    lk_py_site_release(&samples->site);
    return result;
}
