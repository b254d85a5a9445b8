/* Choosing the protocol for each array, and the stream that orders the work on them all. */
#include "overlap.h"
#include "view.h"

/* The fields of a Kind in _kinds.py. */
enum {
    KIND_EMPTY,
    KIND_STREAM,
    KIND_EXCHANGE,
    KIND_MUTABLE,
    KIND_BEFORE_WRITING
};

void lk_py_site_release(lk_py_site *site) {
    Py_CLEAR(site->kind);
}

/* A producer may run Python code when it lets go, so an exception is put aside meanwhile. */
void lk_py_array_release(lk_py_array *array) {
    if (!array->object)
        return;
    PyObject *error[3];
    PyErr_Fetch(&error[0], &error[1], &error[2]);
    PyBuffer_Release(&array->buffer);
    Py_CLEAR(array->capsule);
    if (array->managed && array->managed->release)
        array->managed->release(array->managed);
    array->managed = NULL;
    Py_CLEAR(array->object);
    PyErr_Restore(error[0], error[1], error[2]);
}

static const dl_exchange *exchange_of(PyObject *kind) {
    static const char name[] = "dlpack_exchange_api";
    PyObject *capsule = PyTuple_GetItem(kind, KIND_EXCHANGE);
    const dl_exchange *table =
        PyCapsule_IsValid(capsule, name) ? PyCapsule_GetPointer(capsule, name) : NULL;
    while (table && table->major != DL_MAJOR)
        table = table->older;
    return table;
}

/* To __dlpack__(), a stream of -1 orders nothing and 1 is CUDA's default one. 0 is sent as None,
 * which means the same and is all that a host array takes, but which old PyTorch ignores. */
static bool export(lk_py_array *array, const char *role, intptr_t stream) {
    array->capsule = stream
                         ? PyObject_CallFunction(lk_py.export, "Osn", array->object, role, stream)
                         : PyObject_CallFunction(lk_py.export, "Os", array->object, role);
    return array->capsule && lk_py_view_capsule(array, role);
}

/* A framework that tells its stream works on the site's already, if it is the leader's. Any other
 * is asked to order its work before the site's stream. */
static bool acquire(lk_py_site *site, PyObject *kind, const char *role, lk_py_array *array) {
    const bool on_gpu = site->leader && site->cuda != LK_PY_HOST;
    const dl_exchange *table = exchange_of(kind);
    const bool tells_stream = table || PyTuple_GetItem(kind, KIND_STREAM) != Py_None;
    array->writable = PyTuple_GetItem(kind, KIND_MUTABLE) == Py_True;
    if (tells_stream && (!on_gpu || kind == site->kind)) {
        if (table && table->export(array->object, &array->managed) == 0)
            return lk_py_view_managed(array, role);
        PyErr_Clear(); /* __dlpack__() gives a plainer reason */
        return export(array, role, -1);
    }
    if (!tells_stream && PyObject_CheckBuffer(array->object)) {
        if (PyObject_GetBuffer(array->object, &array->buffer, PyBUF_RECORDS_RO) == 0)
            return lk_py_view_buffer(array, role);
        PyErr_Clear(); /* a type may offer a buffer for only some of its arrays, as JAX's does */
    }
    site->must_wait = true;
    return export(array, role, !on_gpu ? 0 : site->stream ? (intptr_t)site->stream : 1);
}

static bool find_stream(lk_py_site *site) {
    const dl_exchange *table = exchange_of(site->kind);
    if (table)
        return table->current_stream(DL_CUDA, site->cuda, &site->stream) == 0;
    PyObject *ask = PyTuple_GetItem(site->kind, KIND_STREAM);
    if (ask == Py_None)
        return true;
    PyObject *number = PyObject_CallFunction(ask, "i", site->cuda);
    site->stream = number ? PyLong_AsVoidPtr(number) : NULL;
    Py_XDECREF(number);
    return !PyErr_Occurred();
}

static const char *name_place(int cuda, char text[static 16]) {
    (void)snprintf(text, 16, "cuda:%d", cuda);
    return cuda == LK_PY_HOST ? "the host" : text;
}

static bool join(lk_py_site *site, PyObject *kind, const char *role, const lk_py_array *array) {
    if (!site->leader) {
        site->leader = array->object;
        site->kind = Py_NewRef(kind);
        site->role = role;
        site->cuda = array->cuda;
        return site->cuda == LK_PY_HOST || find_stream(site);
    }
    char places[2][16];
    return array->cuda == site->cuda ||
           LK_PY_REFUSE("%s is on %s, but %s is on %s", role, name_place(array->cuda, places[0]),
                        site->role, name_place(site->cuda, places[1]));
}

/* Most calls see one type throughout, so the latest answer is kept. */
static PyObject *kind_of(PyObject *object) {
    static PyObject *latest_type;
    static PyObject *latest_kind;
    PyObject *type = (PyObject *)Py_TYPE(object);
    if (latest_kind && type == latest_type)
        return Py_NewRef(latest_kind);
    PyObject *kind = PyObject_CallFunctionObjArgs(lk_py.kind_of, type, NULL);
    if (!kind)
        return NULL;
    PyObject *old[] = {latest_type, latest_kind};
    latest_type = Py_NewRef(type);
    latest_kind = Py_NewRef(kind);
    Py_XDECREF(old[0]);
    Py_XDECREF(old[1]);
    return kind;
}

bool lk_py_array_view(lk_py_site *site, PyObject *object, const char *role, lk_py_array *array) {
    array->object = Py_NewRef(object);
    PyObject *kind = kind_of(object);
    const bool done = kind && acquire(site, kind, role, array) && join(site, kind, role, array);
    Py_XDECREF(kind);
    return done;
}

static bool announce_writing(PyObject *object, const char *role) {
    PyObject *kind = kind_of(object);
    if (!kind)
        return false;
    PyObject *announce = PyTuple_GetItem(kind, KIND_BEFORE_WRITING);
    PyObject *reply = announce == Py_None ? Py_NewRef(Py_None)
                                          : PyObject_CallFunction(announce, "Os", object, role);
    const bool done = reply;
    Py_XDECREF(reply);
    Py_DECREF(kind);
    return done;
}

bool lk_py_array_write(lk_py_site *site, PyObject *object, const char *role, lk_py_array *array) {
    if (!lk_py_array_view(site, object, role, array))
        return false;
    if (!array->writable)
        return LK_PY_REFUSE("%s is read-only", role);
    if (!lk_py_array_is_native(array))
        return LK_PY_REFUSE("%s must be aligned and in this machine's byte order", role);
    if (lk_py_array_overlaps_itself(array))
        return LK_PY_REFUSE("%s has elements that share memory, as a broadcast array does", role);
    return announce_writing(object, role);
}

/* Nobody else has seen the array yet, so it is written even if its kind is immutable. */
bool lk_py_array_create(lk_py_site *site, lk_type type, const lk_py_axes *axes,
                        lk_py_array *array) {
    PyObject *made = PyObject_CallFunction(PyTuple_GetItem(site->kind, KIND_EMPTY), "ONs",
                                           site->leader, lk_py_shape(axes), lk_type_name(type));
    const bool done = made && lk_py_array_view(site, made, "the result", array);
    Py_XDECREF(made);
    return done && (array->type == type ||
                    lk_py_array_refuse_type(array, "the result", lk_type_name(type)));
}

bool lk_py_array_result(lk_py_site *site, PyObject *out, lk_type type, const lk_py_axes *axes,
                        lk_py_array *array) {
    if (out == Py_None)
        return lk_py_array_create(site, type, axes, array);
    return lk_py_array_write(site, out, "out", array) &&
           (array->type == type || lk_py_array_refuse_type(array, "out", lk_type_name(type)));
}
