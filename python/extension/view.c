/* Buffers and DLPack tensors, described in one way. */
#include "view.h"

#include "core/base.h"

static void set_type(lk_py_array *array, dl_code code, int bits) {
    static const dl_code codes[] = {
        DL_OPAQUE,           [LK_U8] = DL_UINT,     [LK_U16] = DL_UINT,    [LK_F32] = DL_FLOAT,
        [LK_S16] = DL_INT,   [LK_S32] = DL_INT,     [LK_C64] = DL_COMPLEX, [LK_S64] = DL_INT,
        [LK_F64] = DL_FLOAT, [LK_C128] = DL_COMPLEX};
    array->code = code;
    array->bits = bits;
    for (int type = 1; type < LK_COUNT(codes); type++)
        if (codes[type] == code && 8 * (int)lk_type_size((lk_type)type) == bits)
            array->type = (lk_type)type;
}

/* `strides` count `unit` bytes each, and are null for a dense array. */
static bool set_axes(lk_py_array *array, const char *role, int rank, const int64_t *shape,
                     const int64_t *strides, int64_t unit) {
    if (rank > LK_PY_MAX_RANK)
        return LK_PY_REFUSE("%s has %d axes, more than %d", role, rank, LK_PY_MAX_RANK);
    array->axes.rank = rank;
    uint64_t dense = array->bits / 8;
    for (int axis = rank - 1; axis >= 0; axis--) {
        array->axes.shape[axis] = shape[axis];
        array->axes.strides[axis] = (int64_t)(strides ? (uint64_t)strides[axis] * unit : dense);
        dense *= shape[axis];
    }
    return true;
}

/* `format` is in the struct module's notation, after its byte order. */
static dl_code code_of(const char *format) {
    static const char *const letters[] = {
        [DL_INT] = "bhilqn", [DL_UINT] = "BHILQN", [DL_FLOAT] = "efdg", [DL_BOOL] = "?"};
    if (format[0] == 'Z')
        return DL_COMPLEX;
    for (int code = 0; code < LK_COUNT(letters) && format[0] && !format[1]; code++)
        if (letters[code] && strchr(letters[code], format[0]))
            return (dl_code)code;
    return DL_OPAQUE;
}

bool lk_py_view_buffer(lk_py_array *array, const char *role) {
    const Py_buffer *buffer = &array->buffer;
    const char *format = buffer->format ? buffer->format : "B";
    const bool big = format[0] == '>' || format[0] == '!';
    array->swapped = buffer->itemsize > 1 && (PY_LITTLE_ENDIAN ? big : format[0] == '<');
    array->data = buffer->buf;
    array->cuda = LK_PY_HOST;
    array->writable = !buffer->readonly;
    set_type(array, code_of(format + strspn(format, "@=<>!^")), (int)(8 * buffer->itemsize));
    return set_axes(array, role, buffer->ndim, buffer->shape, buffer->strides, 1);
}

static bool view_tensor(lk_py_array *array, const char *role, const dl_tensor *tensor) {
    if (tensor->device == DL_CPU || tensor->device == DL_CUDA_PINNED)
        array->cuda = LK_PY_HOST;
    else if (tensor->device == DL_CUDA || tensor->device == DL_CUDA_MANAGED)
        array->cuda = tensor->device_index;
    else
        return LK_PY_REFUSE("%s is in neither host nor CUDA memory, but on DLPack's device type %d",
                            role, tensor->device);
    array->data = tensor->data ? (char *)tensor->data + tensor->offset : NULL;
    set_type(array, tensor->lanes == 1 ? (dl_code)tensor->code : DL_OPAQUE, tensor->bits);
    return set_axes(array, role, tensor->rank, tensor->shape, tensor->strides, tensor->bits / 8);
}

static bool view_versioned(lk_py_array *array, const char *role, const dl_managed *managed) {
    if (managed->major != DL_MAJOR)
        return LK_PY_REFUSE("%s comes as DLPack %u, not %d", role, managed->major, DL_MAJOR);
    array->writable = !(managed->flags & (DL_READ_ONLY | DL_COPIED));
    return view_tensor(array, role, &managed->tensor);
}

bool lk_py_view_managed(lk_py_array *array, const char *role) {
    return view_versioned(array, role, array->managed);
}

/* The capsule is not marked as consumed, so it goes on owning the tensor. */
bool lk_py_view_capsule(lk_py_array *array, const char *role) {
    static const char versioned[] = "dltensor_versioned";
    if (PyCapsule_IsValid(array->capsule, versioned))
        return view_versioned(array, role, PyCapsule_GetPointer(array->capsule, versioned));
    const dl_tensor *tensor = PyCapsule_GetPointer(array->capsule, "dltensor");
    return tensor && view_tensor(array, role, tensor);
}

PyObject *lk_py_array_type_name(const lk_py_array *array) {
    static const char *const names[] = {[DL_INT] = "int",
                                        [DL_UINT] = "uint",
                                        [DL_FLOAT] = "float",
                                        [DL_BFLOAT] = "bfloat",
                                        [DL_COMPLEX] = "complex"};
    if (array->type)
        return PyUnicode_FromString(lk_type_name(array->type));
    if ((int)array->code < LK_COUNT(names) && names[array->code])
        return PyUnicode_FromFormat("%s%d", names[array->code], array->bits);
    return PyUnicode_FromString(array->code == DL_BOOL ? "bool" : "of another type");
}

bool lk_py_array_refuse_type(const lk_py_array *array, const char *role, const char *wanted) {
    PyObject *name = lk_py_array_type_name(array);
    if (name)
        PyErr_Format(PyExc_ValueError, "%s must be %s, not %U", role, wanted, name);
    Py_XDECREF(name);
    return false;
}
