/* From option structs back to keywords. */
#include "options.h"

#include "core/base.h"

static PyObject *load(const lk_py_option *option, const void *options) {
    const void *field = (const char *)options + option->offset;
    if (option->kind == LK_PY_SPECIAL)
        return option->load(options);
    if (option->kind == LK_PY_FLAG)
        return PyBool_FromLong(*(const bool *)field);
    if (option->kind == LK_PY_NUMBER || option->kind == LK_PY_NONZERO)
        return PyFloat_FromDouble(*(const double *)field);
    const int number = *(const int *)field;
    if (option->kind == LK_PY_CHOICE)
        return PyUnicode_FromString(lk_word_at(option->choices, number).text);
    if (option->kind == LK_PY_TOGGLE || (option->kind == LK_PY_STEP && number == LK_OFF))
        return PyBool_FromLong(number != LK_OFF);
    return number < option->low ? Py_NewRef(Py_None) : PyLong_FromLong(number);
}

PyObject *lk_py_options_report(const lk_py_option *family, const void *options) {
    PyObject *report = PyDict_New();
    for (; report && family->name; family++) {
        if (family->kind == LK_PY_SET || (family->kind == LK_PY_SPECIAL && !family->load))
            continue;
        PyObject *value = load(family, options);
        if (!value || PyDict_SetItemString(report, family->name, value) < 0)
            Py_CLEAR(report);
        Py_XDECREF(value);
    }
    return report;
}
