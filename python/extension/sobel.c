/* Sobel gradients. */
#include "operation.h"

#include "sobel/words.h"

#define FIELD(name) LK_PY_FIELD(lk_sobel_options, name)

static const lk_py_option keywords[] = {
    {"output", offsetof(lk_sobel_options, outputs), LK_PY_SET, .choices = LK_SOBEL_OUTPUT_WORDS},
    {FIELD(size), LK_PY_INTEGER, 3, 7},
    {FIELD(scharr), LK_PY_FLAG},
    {FIELD(norm), LK_PY_CHOICE, .choices = LK_SOBEL_NORM_WORDS},
    {FIELD(border), LK_PY_CHOICE, .choices = LK_SOBEL_BORDER_WORDS},
    {FIELD(threshold), LK_PY_NUMBER},
    {FIELD(saturate), LK_PY_FLAG},
    {0},
};

static bool settle(PyObject *given, void *options, lk_py_picks *picks) {
    lk_sobel_options *o = options;
    PyObject *threshold = PyDict_GetItemString(given, "threshold");
    if (!lk_py_check(lk_sobel_apply_threshold(threshold && threshold != Py_None, &o->outputs)))
        return false;
    PyObject *output = PyDict_GetItemString(given, "output");
    if (!output || output == Py_None)
        return true;
    if (!lk_py_options_list(&keywords[0], output, picks))
        return false;
    for (int i = 0; i < picks->count; i++) {
        const int wanted = o->outputs >> picks->places[i] & 1 ? picks->places[i] : LK_SOBEL_MASK;
        picks->places[i] = __builtin_popcount(o->outputs & ((1U << wanted) - 1));
    }
    return true;
}

static lk_status create(const lk_device *device, const lk_array *like, const void *options,
                        void **plan) {
    lk_sobel_plan *made = NULL;
    const lk_status status = lk_sobel_plan_create(device, like, options, &made);
    *plan = made;
    return status;
}

static void destroy(void *plan) {
    lk_sobel_plan_destroy(plan);
}

static lk_status filter(void *plan, const lk_array *images, const lk_run *run) {
    return lk_sobel_run(plan, &images[0], &images[1], run);
}

static const lk_device *get_device(const void *plan) {
    return lk_sobel_plan_device(plan);
}

static const void *get_options(const void *plan) {
    return lk_sobel_plan_options(plan);
}

static int get_results(const void *plan, const lk_array *, lk_array *results) {
    int count = 0;
    for (int output = 0; output < LK_SOBEL_OUTPUTS; output++) {
        const lk_array batch = lk_sobel_plan_result(plan, (lk_sobel_output)output);
        if (lk_sobel_plan_options(plan)->outputs >> output & 1)
            results[count++] = lk_array_image(NULL, batch.type, batch.shape[1], batch.shape[2]);
    }
    return count;
}

const lk_py_operation lk_py_sobel = {
    .name = "sobel",
    .options = keywords,
    .settle = settle,
    .input_count = 1,
    .inputs = {"image"},
    .types = 1 << LK_U8 | 1 << LK_U16 | 1 << LK_F32,
    .type_names = "uint8, uint16 or float32",
    .takes_batches = true,
    .create = create,
    .destroy = destroy,
    .run = filter,
    .get_device = get_device,
    .get_options = get_options,
    .get_results = get_results,
};
