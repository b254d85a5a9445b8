/* Depth and points, which need no plan, and their files: calibrations and clouds. */
#include "frames.h"
#include "overlap.h"
#include "plans.h"

#include "core/status.h"
#include "lockstep/io.h"

typedef struct conversion {
    lk_py_request request;
    lk_camera camera;
    int points; /* they are wanted, and not depths */
    lk_py_site site;
    lk_py_array disparity, result;
    lk_py_frames frames;
} conversion;

static bool bind_disparity(conversion *c, PyObject *object) {
    static const char role[] = "disparity";
    lk_py_array *array = &c->disparity;
    if (!lk_py_array_read(&c->site, object, role, array))
        return false;
    /* Integers are likely to be another matcher's fixed point, and cannot mark a hole. */
    if (array->code != DL_FLOAT && array->code != DL_BFLOAT)
        return lk_py_array_refuse_type(array, role, "floats, in pixels");
    return lk_py_array_convert(&c->site, role, LK_F32, array) &&
           lk_py_array_make_dense(&c->site, role, array) &&
           lk_py_frames_find(array, role, LK_PY_CHANNELS_NONE, &c->frames);
}

static bool bind_result(conversion *c, PyObject *out) {
    lk_py_axes wanted = c->disparity.axes;
    if (c->points && wanted.rank == LK_PY_MAX_RANK)
        return lk_py_array_refuse_shape(&c->disparity, "disparity", "points need one more axis");
    if (c->points)
        wanted.shape[wanted.rank++] = 3;
    if (!lk_py_array_result(&c->site, out, LK_F32, &wanted, &c->result) ||
        !lk_py_check_shape("%s has shape %R, but must have %R", "out", &c->result.axes, &wanted))
        return false;
    if (lk_py_array_dense_bytes(&c->result) < 0)
        return LK_PY_REFUSE("out must be contiguous");
    return !lk_py_arrays_overlap(&c->result, &c->disparity) ||
           LK_PY_REFUSE("out overlaps the memory that disparity spans");
}

/* It needs no GIL. */
static lk_status convert(const conversion *c) {
    lk_device device;
    LK_TRY(lk_py_request_device(&c->request, 1, &device));
    const lk_array *first = &c->frames.first;
    lk_array to = {c->result.data,
                   LK_F32,
                   2 + c->points,
                   {first->shape[0], first->shape[1], 3},
                   .memory = first->memory};
    for (int64_t index = 0; index < c->frames.count; index++) {
        const lk_array from = lk_py_frames_at(&c->frames, index);
        to.offset = index * to.shape[0] * lk_array_stride(&to, 0);
        LK_TRY((c->points ? lk_depth_compute_points : lk_depth_compute)(&device, &c->camera, &from,
                                                                        &to, c->site.stream));
    }
    return lk_py_site_finish(&c->site, &device);
}

static PyObject *depth(PyObject *, PyObject *arguments) {
    static const lk_py_option no_keywords[] = {{0}};
    PyObject *keywords = NULL;
    PyObject *disparity = NULL;
    PyObject *out = NULL;
    conversion c = {0};
    lk_camera *camera = &c.camera;
    int has_principal = 0;
    bool done =
        PyArg_ParseTuple(arguments, "O(ddddddp)OOp", &keywords, &camera->focal, &camera->focal_y,
                         &camera->baseline, &camera->doffs, &camera->principal[0],
                         &camera->principal[1], &has_principal, &disparity, &out, &c.points) &&
        lk_py_options_parse(keywords, no_keywords, &c.request.settings, NULL);
    camera->has_principal = has_principal;
    done = done && lk_py_check(lk_camera_check(camera)) && bind_disparity(&c, disparity) &&
           bind_result(&c, out);
    if (done) {
        c.request.format.cuda = c.site.cuda;
        PyThreadState *thread = PyEval_SaveThread();
        const lk_status status = convert(&c);
        PyEval_RestoreThread(thread);
        done = lk_py_check(status);
    }
    PyObject *result = done ? Py_NewRef(c.result.object) : NULL;
    lk_py_array_release(&c.disparity);
    lk_py_array_release(&c.result);
    lk_py_site_release(&c.site);
    return result;
}

static PyObject *calibration_read(PyObject *, PyObject *arguments) {
    const char *path = NULL;
    PyObject *cameras = NULL;
    int left = 0;
    int right = 0;
    if (!PyArg_ParseTuple(arguments, "yO", &path, &cameras) ||
        (cameras != Py_None && !PyArg_ParseTuple(cameras, "ii", &left, &right)))
        return NULL;
    lk_calibration found;
    PyThreadState *thread = PyEval_SaveThread();
    const lk_status status = cameras == Py_None
                                 ? lk_calibration_read(path, &found)
                                 : lk_calibration_read_cameras(path, left, right, &found);
    PyEval_RestoreThread(thread);
    if (!lk_py_check(status))
        return NULL;
    const lk_camera *camera = &found.camera;
    return Py_BuildValue("iiddddN", found.width, found.height, camera->focal, camera->focal_y,
                         camera->baseline, camera->doffs,
                         camera->has_principal
                             ? Py_BuildValue("dd", camera->principal[0], camera->principal[1])
                             : Py_NewRef(Py_None));
}

/* Describes an array that goes into a file. The writer checks more, such as which type it has. */
static bool read_image(lk_py_site *site, PyObject *object, const char *role, const char *types,
                       lk_py_array *array, lk_array *image) {
    if (!lk_py_array_read(site, object, role, array) || !lk_py_array_make_dense(site, role, array))
        return false;
    if (!array->type)
        return lk_py_array_refuse_type(array, role, types);
    if (array->axes.rank != 2 && array->axes.rank != 3)
        return lk_py_array_refuse_shape(array, role, "a file holds one image");
    *image =
        (lk_array){array->data, array->type, array->axes.rank, .memory = lk_py_memory(array->cuda)};
    memcpy(image->shape, array->axes.shape, (size_t)image->rank * sizeof(int64_t));
    return true;
}

static PyObject *cloud_write(PyObject *, PyObject *arguments) {
    const char *path = NULL;
    PyObject *objects[2] = {};
    lk_py_site site = {0};
    lk_py_array arrays[2] = {};
    lk_array points;
    lk_array colours;
    bool done = PyArg_ParseTuple(arguments, "yOO", &path, &objects[0], &objects[1]) &&
                read_image(&site, objects[0], "points", "float32", &arrays[0], &points) &&
                read_image(&site, objects[1], "colours", "uint8 or uint16", &arrays[1], &colours);
    if (done) {
        PyThreadState *thread = PyEval_SaveThread();
        const lk_status status = lk_cloud_write(path, &points, &colours);
        PyEval_RestoreThread(thread);
        done = lk_py_check(status);
    }
    lk_py_array_release(&arrays[0]);
    lk_py_array_release(&arrays[1]);
    lk_py_site_release(&site);
    return done ? Py_NewRef(Py_None) : NULL;
}

PyMethodDef lk_py_depth_functions[] = {
    {"calibration_read", calibration_read, METH_VARARGS, NULL},
    {"cloud_write", cloud_write, METH_VARARGS, NULL},
    {"depth", depth, METH_VARARGS, NULL},
    {0},
};
