/* The module's functions for lockstep/_devices.py. */
#include "binding.h"

#include "core/base.h"
#include "gpu/gpu.h"
#include "gpu/nvrtc.h"

static PyObject *devices(PyObject *, PyObject *) {
    enum {
        CAPACITY = 2 + 2 * LK_GPU_MAX_DEVICES
    };
    lk_device_info *infos = PyMem_Calloc(CAPACITY, sizeof *infos);
    if (!infos)
        return PyErr_NoMemory();
    int count = 0;
    PyThreadState *thread = PyEval_SaveThread();
    const lk_status status = lk_device_list(infos, CAPACITY, &count);
    PyEval_RestoreThread(thread);
    PyObject *list = lk_py_check(status) ? PyList_New(0) : NULL;
    for (const lk_device_info *d = infos; list && d < infos + lk_min(count, CAPACITY); d++) {
        PyObject *row = Py_BuildValue("sNNNNiL", d->name, PyBool_FromLong(d->available),
                                      PyUnicode_DecodeFSDefault(d->description),
                                      PyUnicode_DecodeFSDefault(d->detail),
                                      PyBool_FromLong(d->is_gpu), d->units, d->memory_bytes);
        if (!row || PyList_Append(list, row) < 0)
            Py_CLEAR(list);
        Py_XDECREF(row);
    }
    PyMem_Free(infos);
    return list;
}

/* The tuple and the list of its texts are kept for good, as the library asks. */
static PyObject *set_nvrtc_folders(PyObject *, PyObject *folders) {
    const char **list = PyMem_Calloc(lk_max(PyTuple_Size(folders), 0) + 1, sizeof *list);
    if (!list)
        return PyErr_NoMemory();
    for (Py_ssize_t i = 0; !PyErr_Occurred() && i < PyTuple_Size(folders); i++)
        list[i] = PyBytes_AsString(PyTuple_GetItem(folders, i));
    Py_INCREF(folders);
    lk_nvrtc_set_folders(list);
    return PyErr_Occurred() ? NULL : Py_NewRef(Py_None);
}

PyMethodDef lk_py_device_functions[] = {
    {"devices", devices, METH_NOARGS, NULL},
    {"set_nvrtc_folders", set_nvrtc_folders, METH_O, NULL},
    {0},
};
