/* Binds a call's arrays, and then runs its plan on each frame without the GIL. */
#include "call.h"

#include "core/array.h"
#include "core/base.h"
#include "frames.h"

static const double seconds_between_signals = 0.05;

typedef struct operand {
    lk_py_array array;
    lk_py_frames frames;
    lk_array spare;     /* one dense frame, if the family cannot use them as they lie */
    lk_py_array holder; /* of the spare, on a GPU */
} operand;

typedef struct call {
    const lk_py_operation *operation;
    lk_py_site site;
    lk_py_plan *plan;
    operand operands[LK_PY_MAX_INPUTS + 1];
} call;

static void release(call *c) {
    for (int i = 0; i <= c->operation->input_count; i++) {
        lk_py_array_release(&c->operands[i].array);
        lk_py_array_release(&c->operands[i].holder);
    }
    lk_py_site_release(&c->site);
}

static bool check_shape(const char *role, const lk_py_axes *axes, const lk_py_axes *wanted) {
    if (axes->rank == wanted->rank &&
        memcmp(axes->shape, wanted->shape, (size_t)axes->rank * sizeof(int64_t)) == 0)
        return true;
    PyObject *shapes[] = {lk_py_shape(axes), lk_py_shape(wanted)};
    if (shapes[0] && shapes[1])
        PyErr_Format(PyExc_ValueError, "%s holds images of shape %R, but must hold %R", role,
                     shapes[0], shapes[1]);
    Py_XDECREF(shapes[0]);
    Py_XDECREF(shapes[1]);
    return false;
}

static bool bind_input(call *c, int index, PyObject *object, int channel_axis) {
    const char *role = c->operation->inputs[index];
    operand *o = &c->operands[index];
    if (!lk_py_array_read(&c->site, object, role, &o->array))
        return false;
    if (!o->array.type)
        return lk_py_array_refuse_type(&o->array, role, c->operation->types);
    return lk_py_frames_find(&o->array, role, channel_axis, &o->frames);
}

static lk_py_format format_of(const call *c) {
    const lk_array *image = &c->operands[0].frames.first;
    return (lk_py_format){image->type, c->site.cuda, image->shape[0], image->shape[1]};
}

bool lk_py_call_format(const lk_py_order *order, PyObject *input, lk_py_format *format) {
    call c = {.operation = order->request.operation};
    const bool done = bind_input(&c, 0, input, order->channel_axis);
    *format = format_of(&c);
    release(&c);
    return done;
}

/* Every input has the plan's format, and the batch of the first. */
static bool check_inputs(const call *c) {
    const lk_py_format *format = &c->plan->request.format;
    const lk_array like = lk_array_image(NULL, format->type, format->rows, format->columns);
    lk_py_axes wanted;
    lk_py_frames_shape(&c->operands[0].frames.batch, &like, &wanted);
    for (int i = 0; i < c->operation->input_count; i++) {
        const operand *o = &c->operands[i];
        lk_py_axes axes;
        lk_py_frames_shape(&o->frames.batch, &o->frames.first, &axes);
        if (o->array.type != like.type)
            return lk_py_array_refuse_type(&o->array, c->operation->inputs[i],
                                           lk_type_name(like.type));
        if (!check_shape(c->operation->inputs[i], &axes, &wanted))
            return false;
    }
    return true;
}

static bool bind_result(call *c, PyObject *out) {
    operand *o = &c->operands[c->operation->input_count];
    const lk_type type = c->plan->result.type;
    lk_py_axes wanted;
    lk_py_frames_shape(&c->operands[0].frames.batch, &c->plan->result, &wanted);
    if (out == Py_None ? !lk_py_array_create(&c->site, type, &wanted, &o->array)
                       : !lk_py_array_write(&c->site, out, "out", &o->array))
        return false;
    if (o->array.type != type)
        return lk_py_array_refuse_type(&o->array, "out", lk_type_name(type));
    return check_shape("out", &o->array.axes, &wanted) &&
           lk_py_frames_find(&o->array, "out", LK_PY_CHANNELS_NONE, &o->frames);
}

/* The plan keeps host memory, since fresh pages cost more than repacking does. A GPU's is in use
 * after the call, so it comes from the framework, whose allocator follows the stream's order. */
static bool create_spare(call *c, int index) {
    operand *o = &c->operands[index];
    const lk_array *image = &o->frames.first;
    o->spare = lk_array_image(NULL, image->type, image->shape[0], image->shape[1]);
    o->spare.memory = image->memory;
    if (image->memory == LK_MEMORY_HOST) {
        void **kept = &c->plan->spares[index];
        o->spare.data = *kept = *kept ? *kept : lk_allocate(lk_array_bytes(&o->spare));
        return lk_py_check(*kept ? LK_OK : LK_ERROR_MEMORY);
    }
    lk_py_axes axes;
    lk_py_frames_shape(&(lk_py_axes){0}, image, &axes);
    const bool done = lk_py_array_create(&c->site, image->type, &axes, &o->holder);
    o->spare.data = o->holder.data;
    return done;
}

static bool create_spares(call *c) {
    for (int i = 0; i <= c->operation->input_count; i++)
        if (c->operands[i].frames.first.rank != 2 && !create_spare(c, i))
            return false;
    return true;
}

static lk_status run_frame(const call *c, int64_t index) {
    const int last = c->operation->input_count;
    const lk_device *device = c->operation->get_device(c->plan->handle);
    lk_array given[LK_PY_MAX_INPUTS + 1];
    lk_array images[LK_PY_MAX_INPUTS + 1];
    for (int i = 0; i <= last; i++) {
        const operand *o = &c->operands[i];
        given[i] = lk_py_frames_at(&o->frames, index);
        images[i] = o->spare.data ? o->spare : given[i];
        if (o->spare.data && i < last)
            LK_TRY(lk_array_repack(device, &images[i], &given[i], c->site.stream));
    }
    LK_TRY(c->operation->run(c->plan->handle, images, &(lk_run){.stream = c->site.stream}));
    given[last].rank = 2;
    return c->operands[last].spare.data
               ? lk_array_repack(device, &given[last], &images[last], c->site.stream)
               : LK_OK;
}

/* Runs frames from `*next` on, until they end or it is time to look for Ctrl-C. */
static lk_status run_some(const call *c, int64_t *next) {
    const int64_t count = c->operands[0].frames.count;
    const double pause = count > 1 ? lk_seconds() + seconds_between_signals : 0;
    lk_status status = LK_OK;
    do
        status = run_frame(c, (*next)++);
    while (status == LK_OK && *next < count && lk_seconds() < pause);
    if (status != LK_OK || !c->site.must_wait || c->site.cuda == LK_PY_HOST)
        return status;
    return lk_device_wait(c->operation->get_device(c->plan->handle), c->site.stream);
}

static bool run_all(const call *c) {
    for (int64_t next = 0; next < c->operands[0].frames.count;) {
        if (next > 0 && PyErr_CheckSignals() < 0)
            return false;
        PyThreadState *thread = PyEval_SaveThread();
        const lk_status status = run_some(c, &next);
        PyEval_RestoreThread(thread);
        if (!lk_py_check(status))
            return false;
    }
    return true;
}

static bool take_plan(call *c, lk_py_shelf *shelf, const lk_py_order *order,
                      PyObject *const *inputs) {
    for (int i = 0; i < c->operation->input_count; i++)
        if (!bind_input(c, i, inputs[i], order->channel_axis))
            return false;
    lk_py_request request;
    memcpy(&request, &order->request, sizeof request);
    if (!request.format.type)
        request.format = format_of(c);
    c->plan = lk_py_shelf_take(shelf, &request, c->operands[0].frames.count);
    return c->plan;
}

PyObject *lk_py_call(lk_py_shelf *shelf, const lk_py_order *order, PyObject *const *inputs,
                     PyObject *out) {
    call c = {.operation = order->request.operation};
    const bool done = take_plan(&c, shelf, order, inputs) && check_inputs(&c) &&
                      bind_result(&c, out) && create_spares(&c) && run_all(&c);
    PyObject *result = done ? Py_NewRef(c.operands[c.operation->input_count].array.object) : NULL;
    if (c.plan)
        lk_py_shelf_put(shelf, c.plan);
    release(&c);
    return result;
}
