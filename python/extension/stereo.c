/* Stereo matching. */
#include "operation.h"

#define FIELD(name) LK_PY_FIELD(lk_stereo_options, name)

static const lk_py_option keywords[] = {
    {FIELD(method), LK_PY_CHOICE, .choices = "sad|sgm"},
    {FIELD(disparities), LK_PY_INTEGER, 1, LK_STEREO_MAX_DISPARITIES},
    {FIELD(min_disparity), LK_PY_INTEGER, -LK_STEREO_MAX_SHIFT, LK_STEREO_MAX_SHIFT},
    {FIELD(window), LK_PY_INTEGER, LK_STEREO_MIN_WINDOW, LK_STEREO_MAX_WINDOW},
    {FIELD(paths), LK_PY_INTEGER, 4, 8},
    {FIELD(p1), LK_PY_INTEGER, 1, LK_STEREO_MAX_PENALTY},
    {FIELD(p2), LK_PY_INTEGER, 1, LK_STEREO_MAX_PENALTY},
    {FIELD(raw), LK_PY_FLAG},
    {FIELD(prefilter), LK_PY_STEP, 0, LK_STEREO_MAX_PREFILTER, LK_STEREO_DEFAULT_PREFILTER},
    {FIELD(subpixel), LK_PY_TOGGLE},
    {FIELD(texture), LK_PY_STEP, 0, LK_STEREO_MAX_TEXTURE, LK_STEREO_DEFAULT_TEXTURE},
    {FIELD(uniqueness), LK_PY_STEP, 0, LK_STEREO_MAX_UNIQUENESS, LK_STEREO_DEFAULT_UNIQUENESS},
    {FIELD(left_right), LK_PY_STEP, 1, LK_STEREO_MAX_DISPARITIES, LK_STEREO_DEFAULT_LEFT_RIGHT},
    {FIELD(median), LK_PY_TOGGLE},
    {FIELD(speckle), LK_PY_STEP, 0, LK_STEREO_MAX_PIXELS, LK_STEREO_DEFAULT_SPECKLE},
    {FIELD(speckle_range), LK_PY_INTEGER, 1, LK_STEREO_MAX_DISPARITIES},
    {FIELD(fill), LK_PY_FLAG},
    {FIELD(confidence), LK_PY_FLAG},
    {0},
};

static bool settle(PyObject *, void *options, lk_py_picks *picks) {
    if (((const lk_stereo_options *)options)->confidence)
        *picks = (lk_py_picks){.tuple = true, .count = 2, .places = {0, 1}};
    return true;
}

static bool settle_masked(PyObject *given, void *options, lk_py_picks *picks) {
    ((lk_stereo_options *)options)->mask = true;
    return settle(given, options, picks);
}

static lk_status create(const lk_device *device, const lk_array *like, const void *options,
                        void **plan) {
    lk_stereo_plan *made = NULL;
    const lk_status status = lk_stereo_plan_create(device, like, options, &made);
    *plan = made;
    return status;
}

static void destroy(void *plan) {
    lk_stereo_plan_destroy(plan);
}

static lk_status match(void *plan, const lk_array *images, const lk_run *run) {
    const lk_stereo_options *options = lk_stereo_plan_options(plan);
    const lk_array *results = &images[2 + options->mask];
    const lk_stereo_maps maps = {options->mask ? &images[2] : NULL,
                                 options->confidence ? &results[1] : NULL};
    return lk_stereo_run_maps(plan, &images[0], &images[1], &results[0], &maps, run);
}

static const lk_device *get_device(const void *plan) {
    return lk_stereo_plan_device(plan);
}

static const void *get_options(const void *plan) {
    return lk_stereo_plan_options(plan);
}

static int get_results(const void *plan, const lk_array *like, lk_array *results) {
    results[0] = results[1] = lk_array_image(NULL, LK_F32, like->shape[0], like->shape[1]);
    return 1 + lk_stereo_plan_options(plan)->confidence;
}

/* SGM keeps a byte for each candidate of each pixel, and a plan takes about four times what it
 * counts for. */
static int64_t get_bytes(const void *plan, const lk_array *like) {
    const lk_stereo_options *options = lk_stereo_plan_options(plan);
    const int64_t cells = like->shape[0] * like->shape[1] * options->disparities;
    return options->method == LK_STEREO_SGM ? cells / 4 : 0;
}

#define OPERATION(word, settler, masked)     \
    {                                        \
        .name = (word),                      \
        .options = keywords,                 \
        .settle = (settler),                 \
        .input_count = 2 + (masked),         \
        .inputs = {"left", "right", "mask"}, \
        .types = 1 << LK_U8 | 1 << LK_U16,   \
        .type_names = "uint8 or uint16",     \
        .takes_mask = (masked),              \
        .create = create,                    \
        .destroy = destroy,                  \
        .run = match,                        \
        .get_device = get_device,            \
        .get_options = get_options,          \
        .get_results = get_results,          \
        .get_bytes = get_bytes,              \
    }

const lk_py_operation lk_py_stereo = OPERATION("stereo", settle, false);
const lk_py_operation lk_py_masked_stereo = OPERATION("masked_stereo", settle_masked, true);
