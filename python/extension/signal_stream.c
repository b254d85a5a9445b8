/* Streams of samples, in capsules. lockstep/_signal_streams.py lets one thread in at a time. */
#include "signal_call.h"

#include "core/base.h"
#include "samples.h"

static const char capsule_name[] = "lockstep.stream";

typedef struct stream {
    lk_signal_stream *handle;
    const lk_signal_options *options;
    const lk_device *device;
    bool typed;   /* as in lk_py_format */
    int64_t skip; /* bytes still to pass over */
} stream;

/* It may wait for work on a GPU. */
static void destroy(stream *s) {
    PyThreadState *thread = PyEval_SaveThread();
    lk_signal_stream_destroy(s->handle);
    PyEval_RestoreThread(thread);
    PyMem_Free(s);
}

static void destroy_capsule(PyObject *capsule) {
    destroy(PyCapsule_GetPointer(capsule, capsule_name));
}

static lk_status start(stream *s, const lk_py_request *request, int64_t runs, int64_t total_bytes) {
    const lk_array like = lk_py_request_like(request);
    lk_device device;
    LK_TRY(lk_py_request_device(
        request, total_bytes ? lk_max(total_bytes / like.shape[0], 1) : runs, &device));
    LK_TRY(lk_signal_stream_create(&device, &like, &request->settings.family.signal.library,
                                   total_bytes, &s->handle));
    s->options = lk_signal_plan_options(lk_signal_stream_plan(s->handle));
    s->device = lk_signal_plan_device(lk_signal_stream_plan(s->handle));
    return LK_OK;
}

static PyObject *create(PyObject *, PyObject *arguments) {
    PyObject *name = NULL;
    PyObject *keywords = NULL;
    lk_py_format f;
    lk_py_order order;
    int64_t runs = 0;
    int64_t total_bytes = 0;
    if (!PyArg_ParseTuple(arguments, "OO" LK_PY_FORMAT_CODES "LL", &name, &keywords,
                          LK_PY_FORMAT_FIELDS(&f), &runs, &total_bytes) ||
        !lk_py_order_parse(name, keywords, &order))
        return NULL;
    order.request.format = f;
    const int64_t skip = order.request.settings.family.signal.skip;
    if (total_bytes && total_bytes <= skip)
        return PyErr_Format(PyExc_ValueError, "total_bytes must be more than skip");
    stream *s = PyMem_Malloc(sizeof *s);
    if (!s)
        return PyErr_NoMemory();
    *s = (stream){.typed = f.typed, .skip = skip};
    PyThreadState *thread = PyEval_SaveThread();
    const lk_status status = start(s, &order.request, runs, lk_max(total_bytes - skip, 0));
    PyEval_RestoreThread(thread);
    PyObject *capsule =
        lk_py_check(status) ? PyCapsule_New(s, capsule_name, destroy_capsule) : NULL;
    if (!capsule)
        destroy(s);
    return capsule;
}

static stream *unpack(PyObject *arguments, PyObject **array, PyObject **out) {
    PyObject *capsule = NULL;
    return PyArg_UnpackTuple(arguments, "stream", 3, 3, &capsule, array, out)
               ? PyCapsule_GetPointer(capsule, capsule_name)
               : NULL;
}

/* Pushes the call's bytes if it has any array of them, and else writes the spectrum. */
static bool run(const stream *s, const lk_py_samples *call) {
    const lk_run how = {.stream = call->site.stream};
    PyThreadState *thread = PyEval_SaveThread();
    lk_status status = call->bytes.rank
                           ? lk_signal_stream_push(s->handle, &call->bytes, &call->result, &how)
                           : lk_signal_stream_spectrum(s->handle, &call->result, &how);
    if (status == LK_OK)
        status = lk_py_site_finish(&call->site, s->device);
    PyEval_RestoreThread(thread);
    return lk_py_check(status);
}

static PyObject *push(PyObject *, PyObject *arguments) {
    PyObject *chunk = NULL;
    PyObject *out = NULL;
    stream *s = unpack(arguments, &chunk, &out);
    if (!s)
        return NULL;
    lk_py_samples call = {0};
    lk_signal_format format = s->options->format;
    int64_t skip = s->skip;
    bool done = lk_py_samples_read(&call, chunk, "chunk", &format, s->typed, &skip);
    if (done && s->options->operation != LK_SIGNAL_SPECTRUM) {
        call.result = lk_signal_stream_result(s->handle, call.bytes.shape[0]);
        done = lk_py_samples_bind(&call, out);
    }
    done = done && run(s, &call);
    if (done)
        s->skip = skip;
    return lk_py_samples_release(&call, done);
}

/* The result is of the kind of the array `like`, and where that lies. */
static PyObject *spectrum(PyObject *, PyObject *arguments) {
    PyObject *like = NULL;
    PyObject *out = NULL;
    const stream *s = unpack(arguments, &like, &out);
    if (!s)
        return NULL;
    lk_py_samples call = {.result = lk_signal_stream_result(s->handle, 0)};
    const bool done =
        (out != Py_None || lk_py_array_read(&call.site, like, "chunk", &call.input)) &&
        lk_py_samples_bind(&call, out) && run(s, &call);
    return lk_py_samples_release(&call, done);
}

/* Gives the device's name, and the frames so far. */
static PyObject *describe(PyObject *, PyObject *capsule) {
    const stream *s = PyCapsule_GetPointer(capsule, capsule_name);
    if (!s)
        return NULL;
    lk_device_info info;
    lk_device_describe(s->device, &info);
    return Py_BuildValue("sL", info.name,
                         lk_signal_count(s->options, lk_signal_stream_bytes(s->handle)).frames);
}

static PyObject *row_starts(PyObject *, PyObject *capsule) {
    const stream *s = PyCapsule_GetPointer(capsule, capsule_name);
    if (!s)
        return NULL;
    const lk_array result = lk_signal_stream_result(s->handle, 0);
    const int64_t rows = result.rank == 2 ? result.shape[0] : result.shape[0] > 0;
    PyObject *list = PyList_New(rows + 1);
    for (int64_t row = 0; list && row <= rows; row++) {
        PyObject *start = PyLong_FromLongLong(lk_signal_stream_row_start(s->handle, row));
        if (!start || PyList_SetItem(list, row, start) < 0)
            Py_CLEAR(list);
    }
    return list;
}

PyMethodDef lk_py_stream_functions[] = {
    {"stream_create", create, METH_VARARGS, NULL},
    {"stream_describe", describe, METH_O, NULL},
    {"stream_push", push, METH_VARARGS, NULL},
    {"stream_row_starts", row_starts, METH_O, NULL},
    {"stream_spectrum", spectrum, METH_VARARGS, NULL},
    {0},
};
