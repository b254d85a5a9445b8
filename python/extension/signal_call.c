/* Binds samples and a result to a plan, and runs it. */
#include "signal_call.h"

#include "samples.h"

enum {
    LEAST_BYTES = 1 << 16 /* shorter inputs share a plan */
};

/* Fills in the request from the input, but for what an explicit plan has fixed. */
static bool read_input(lk_py_samples *s, PyObject *input, const char *role,
                       lk_py_request *request) {
    lk_py_signal_options *options = &request->settings.family.signal;
    lk_py_format *format = &request->format;
    const bool given = options->library.format.type;
    if (!lk_py_samples_read(s, input, role, &options->library.format, format->typed,
                            &options->skip))
        return false;
    if (format->type)
        return true;
    format->type = LK_U8;
    format->cuda = s->site.cuda;
    format->rows = 1;
    format->typed = !given;
    for (format->columns = LEAST_BYTES; format->columns < s->bytes.shape[0];)
        format->columns *= 2;
    return true;
}

bool lk_py_signal_format(const lk_py_order *order, PyObject *keywords, PyObject *input,
                         lk_py_format *format) {
    lk_py_samples s = {0};
    lk_py_request request = order->request;
    bool done = read_input(&s, input, "the array", &request);
    lk_py_samples_release(&s, false);
    *format = request.format;
    if (done && format->typed) {
        PyObject *name = PyUnicode_FromString(
            lk_signal_format_name(&request.settings.family.signal.library.format));
        done = name && PyDict_SetItemString(keywords, "format", name) == 0;
        Py_XDECREF(name);
    }
    return done;
}

/* A plan would refuse too few samples as well, but a large one takes seconds to make. */
static bool check_length(const lk_py_samples *s, const lk_py_signal_options *options) {
    if (options->skip > 0)
        return LK_PY_REFUSE("skip is more than the %lld bytes of raw", (long long)s->bytes.offset);
    const lk_signal_options *o = &options->library;
    const int64_t samples = s->bytes.shape[0] / lk_signal_format_step(&o->format);
    return samples >= o->size ||
           LK_PY_REFUSE("there is no whole frame: size is %d, but raw has %lld samples", o->size,
                        (long long)samples);
}

static bool run(lk_signal_plan *plan, lk_py_samples *s, PyObject *out) {
    if (!lk_py_check(lk_signal_plan_result(plan, s->bytes.shape[0], &s->result)) ||
        !lk_py_samples_bind(s, out))
        return false;
    PyThreadState *thread = PyEval_SaveThread();
    lk_status status =
        lk_signal_run(plan, &s->bytes, &s->result, &(lk_run){.stream = s->site.stream});
    if (status == LK_OK)
        status = lk_py_site_finish(&s->site, lk_signal_plan_device(plan));
    PyEval_RestoreThread(thread);
    return lk_py_check(status);
}

/* Reading uses up the request's `skip`, so calls that differ in that share a plan. */
PyObject *lk_py_signal_call(lk_py_shelf *shelf, const lk_py_order *order, PyObject *input,
                            PyObject *out) {
    lk_py_samples s = {0};
    lk_py_request request;
    memcpy(&request, &order->request, sizeof request);
    bool done =
        read_input(&s, input, "raw", &request) && check_length(&s, &request.settings.family.signal);
    lk_py_plan *plan = done ? lk_py_shelf_take(shelf, &request, 1) : NULL;
    done = plan && run(plan->handle, &s, out);
    if (plan)
        lk_py_shelf_put(shelf, plan);
    return lk_py_samples_release(&s, done);
}

/* Checks the keywords, and gives the first bin, the number of them and the width of one. Samples
 * without a format count as complex. */
static PyObject *axis(PyObject *, PyObject *arguments) {
    PyObject *name = NULL;
    PyObject *keywords = NULL;
    lk_py_order order;
    if (!PyArg_ParseTuple(arguments, "OO", &name, &keywords) ||
        !lk_py_order_parse(name, keywords, &order))
        return NULL;
    lk_signal_options *o = &order.request.settings.family.signal.library;
    if ((!o->format.type && !lk_py_check(lk_signal_format_parse("cf32", &o->format))) ||
        !lk_py_check(lk_signal_options_complete(o)))
        return NULL;
    const lk_signal_counts counts = lk_signal_count(o, 0);
    return Py_BuildValue("iid", counts.first_bin, counts.bins, o->size ? o->rate / o->size : 0);
}

/* Gives the distance between two results in host memory, and the most that a transform's may be. */
static PyObject *compare(PyObject *, PyObject *arguments) {
    PyObject *objects[2];
    if (!PyArg_ParseTuple(arguments, "OO", &objects[0], &objects[1]))
        return NULL;
    lk_py_samples s = {0};
    lk_py_array *arrays[] = {&s.input, &s.output};
    lk_array flat[2];
    bool done = true;
    for (int i = 0; done && i < 2; i++) {
        done = lk_py_array_read_dense(&s.site, objects[i], "a result", arrays[i]);
        const int64_t floats = lk_py_array_dense_bytes(arrays[i]) / (int64_t)sizeof(float);
        flat[i] = (lk_array){arrays[i]->data, LK_F32, 1, {floats}};
    }
    double error = 0;
    done = done && lk_py_check(lk_signal_compare(&flat[0], &flat[1], &error));
    lk_py_samples_release(&s, false);
    return done ? Py_BuildValue("dd", error, LK_SIGNAL_TOLERANCE) : NULL;
}

PyMethodDef lk_py_signal_functions[] = {
    {"signal_axis", axis, METH_VARARGS, NULL},
    {"signal_compare", compare, METH_VARARGS, NULL},
    {0},
};
