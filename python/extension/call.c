/* Binds a call's arrays to a plan, and checks that they suit it and each other. */
#include "call.h"

#include "batch.h"
#include "core/base.h"
#include "overlap.h"

enum {
    BATCH_PIXELS = 1 << 24 /* a plan for a batch of this size suits any larger one */
};

typedef struct call {
    const lk_py_operation *operation;
    lk_py_site site;
    lk_py_batch batch;
    lk_py_array arrays[LK_PY_MAX_ARRAYS];
    lk_py_array spares[LK_PY_MAX_ARRAYS];
} call;

static void release(call *c) {
    for (int i = 0; i < LK_PY_MAX_ARRAYS; i++) {
        lk_py_array_release(&c->arrays[i]);
        lk_py_array_release(&c->spares[i]);
    }
    lk_py_site_release(&c->site);
}

static bool check_shape(const char *role, const lk_py_axes *axes, const lk_py_axes *wanted) {
    return lk_py_check_shape("%s holds images of shape %R, but must hold %R", role, axes, wanted);
}

static bool bind_input(call *c, int index, PyObject *object, const char *role, int channel_axis) {
    lk_py_array *array = &c->arrays[index];
    if (!lk_py_array_read(&c->site, object, role, array))
        return false;
    if (!(c->operation->types >> array->type & 1))
        return lk_py_array_refuse_type(array, role, c->operation->type_names);
    return lk_py_frames_find(array, role, channel_axis, &c->batch.frames[index]);
}

static bool is_mask(const call *c, int index) {
    return c->operation->takes_mask && index == c->operation->input_count - 1;
}

static bool bind_mask(call *c, int index, PyObject *object, const char *role) {
    lk_py_array *array = &c->arrays[index];
    lk_py_frames *frames = &c->batch.frames[index];
    if (!lk_py_array_read(&c->site, object, role, array))
        return false;
    if (array->code == DL_BOOL && array->bits == 8)
        array->type = LK_U8;
    if (array->type != LK_U8)
        return lk_py_array_refuse_type(array, role, "bool or uint8");
    if (!lk_py_frames_find(array, role, LK_PY_CHANNELS_NONE, frames))
        return false;
    if (frames->batch.rank == 0) {
        frames->count = c->batch.frames[0].count;
        frames->batch = c->batch.frames[0].batch;
        memset(frames->batch.strides, 0, sizeof frames->batch.strides);
    }
    return true;
}

static lk_py_format format_of(const call *c) {
    const lk_array *image = &c->batch.frames[0].first;
    const bool native = c->operation->takes_batches;
    lk_py_format format = {image->type,
                           c->site.cuda,
                           image->shape[0],
                           image->shape[1],
                           native && image->shape[2] > 1,
                           1};
    const int64_t enough = BATCH_PIXELS / lk_max(format.rows, 1) / lk_max(format.columns, 1);
    while (native && format.cuda == LK_PY_HOST &&
           format.frames < lk_min(c->batch.frames[0].count, enough))
        format.frames *= 2;
    return format;
}

bool lk_py_call_format(const lk_py_order *order, PyObject *input, lk_py_format *format) {
    call c = {.operation = order->request.operation};
    const bool done = bind_input(&c, 0, input, "like", order->channel_axis);
    *format = format_of(&c);
    release(&c);
    return done;
}

/* Every input has this format, and the batch of the first. */
static bool check_inputs(const call *c, const lk_py_format *format) {
    const lk_array like = lk_array_image(NULL, format->type, format->rows, format->columns);
    lk_py_axes wanted;
    lk_py_frames_shape(&c->batch.frames[0].batch, &like, &wanted);
    for (int i = 0; i < c->operation->input_count; i++) {
        const char *role = c->operation->inputs[i];
        if (c->arrays[i].type != like.type && !is_mask(c, i))
            return lk_py_array_refuse_type(&c->arrays[i], role, lk_type_name(like.type));
        lk_py_axes axes;
        lk_py_frames_shape(&c->batch.frames[i].batch, &c->batch.frames[i].first, &axes);
        if (!check_shape(role, &axes, &wanted))
            return false;
    }
    return true;
}

static bool take_plan(call *c, lk_py_shelf *shelf, const lk_py_order *order,
                      PyObject *const *inputs) {
    for (int i = 0; i < c->operation->input_count; i++) {
        const char *role = c->operation->inputs[i];
        if (!(is_mask(c, i) ? bind_mask(c, i, inputs[i], role)
                            : bind_input(c, i, inputs[i], role, order->channel_axis)))
            return false;
    }
    lk_py_request request;
    memcpy(&request, &order->request, sizeof request);
    request.format = format_of(c);
    if (!check_inputs(c, order->request.format.type ? &order->request.format : &request.format))
        return false;
    if (order->request.format.type)
        request.format.cuda = order->request.format.cuda;
    c->batch.plan = lk_py_shelf_take(shelf, &request, c->batch.frames[0].count);
    return c->batch.plan;
}

static bool bind_result(call *c, int place, PyObject *out) {
    const int inputs = c->operation->input_count;
    const lk_array *result = &c->batch.plan->results[place];
    lk_py_array *array = &c->arrays[inputs + place];
    lk_py_axes wanted;
    lk_py_frames_shape(&c->batch.frames[0].batch, result, &wanted);
    if (!lk_py_array_result(&c->site, out, result->type, &wanted, array))
        return false;
    for (int i = 0; out != Py_None && i < c->batch.plan->array_count; i++)
        if (c->arrays[i].object && &c->arrays[i] != array &&
            lk_py_arrays_overlap(array, &c->arrays[i]))
            return LK_PY_REFUSE("out overlaps the memory that %s spans",
                                i < inputs ? c->operation->inputs[i] : "another out");
    return check_shape("out", &array->axes, &wanted) &&
           lk_py_frames_find(array, "out", LK_PY_CHANNELS_NONE, &c->batch.frames[inputs + place]);
}

static bool bind_results(call *c, const lk_py_picks *picks, PyObject *out) {
    const bool listed = picks->tuple && out != Py_None;
    if (listed &&
        (!(PyTuple_Check(out) || PyList_Check(out)) || PySequence_Size(out) != picks->count))
        return LK_PY_REFUSE("out must be a tuple with an array for each of the %d outputs",
                            picks->count);
    bool done = true;
    for (int i = 0; done && i < picks->count; i++) {
        PyObject *one = listed ? PySequence_GetItem(out, i) : Py_NewRef(out);
        done = one && bind_result(c, picks->places[i], one);
        Py_XDECREF(one);
    }
    return done;
}

static PyObject *collect_results(const call *c, const lk_py_picks *picks) {
    const lk_py_array *results = &c->arrays[c->operation->input_count];
    if (!picks->tuple)
        return Py_XNewRef(results->object);
    PyObject *tuple = PyTuple_New(picks->count);
    for (int i = 0; tuple && i < picks->count; i++)
        PyTuple_SetItem(tuple, i, Py_NewRef(results[picks->places[i]].object));
    return tuple;
}

/* A GPU still uses them after the call, so they come from the framework, whose allocator follows
 * the order of its stream. */
static bool create_spares(call *c) {
    static const lk_py_axes no_batch;
    for (int i = 0; c->site.cuda != LK_PY_HOST && i < c->batch.plan->array_count; i++) {
        const lk_array *image = &c->batch.frames[i].first;
        lk_py_axes axes;
        lk_py_frames_shape(&no_batch, image, &axes);
        if (lk_py_batch_repacks(&c->batch, i) &&
            !lk_py_array_create(&c->site, image->type, &axes, &c->spares[i]))
            return false;
        c->batch.spares[i] = c->spares[i].data;
    }
    return true;
}

PyObject *lk_py_call(lk_py_shelf *shelf, const lk_py_order *order, PyObject *const *inputs,
                     PyObject *out) {
    call c = {.operation = order->request.operation, .batch.site = &c.site};
    const bool done = take_plan(&c, shelf, order, inputs) && bind_results(&c, &order->picks, out) &&
                      create_spares(&c) && lk_py_batch_run(&c.batch);
    PyObject *result = done ? collect_results(&c, &order->picks) : NULL;
    if (c.batch.plan)
        lk_py_shelf_put(shelf, c.batch.plan);
    release(&c);
    return result;
}
