/* Stereo matching. */
#include "operation.h"

#define FIELD(name) LK_PY_FIELD(lk_stereo_options, name)

static const lk_py_option keywords[] = {
    {FIELD(method), LK_PY_CHOICE, .choices = "sad"},
    {FIELD(disparities), LK_PY_INTEGER, 1, LK_STEREO_MAX_DISPARITIES},
    {FIELD(min_disparity), LK_PY_INTEGER, -LK_STEREO_MAX_SHIFT, LK_STEREO_MAX_SHIFT},
    {FIELD(window), LK_PY_INTEGER, LK_STEREO_MIN_WINDOW, LK_STEREO_MAX_WINDOW},
    {FIELD(raw), LK_PY_FLAG},
    {FIELD(prefilter), LK_PY_STEP, 0, LK_STEREO_MAX_PREFILTER, LK_STEREO_DEFAULT_PREFILTER},
    {FIELD(subpixel), LK_PY_TOGGLE},
    {FIELD(texture), LK_PY_STEP, 0, LK_STEREO_MAX_TEXTURE, LK_STEREO_DEFAULT_TEXTURE},
    {FIELD(uniqueness), LK_PY_STEP, 0, LK_STEREO_MAX_UNIQUENESS, LK_STEREO_DEFAULT_UNIQUENESS},
    {FIELD(left_right), LK_PY_STEP, 1, LK_STEREO_MAX_DISPARITIES, LK_STEREO_DEFAULT_LEFT_RIGHT},
    {FIELD(speckle), LK_PY_STEP, 0, LK_STEREO_MAX_PIXELS, LK_STEREO_DEFAULT_SPECKLE},
    {FIELD(speckle_range), LK_PY_INTEGER, 1, LK_STEREO_MAX_DISPARITIES},
    {FIELD(fill), LK_PY_FLAG},
    {0},
};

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
    return lk_stereo_run(plan, &images[0], &images[1], &images[2], run);
}

static const lk_device *get_device(const void *plan) {
    return lk_stereo_plan_device(plan);
}

static const void *get_options(const void *plan) {
    return lk_stereo_plan_options(plan);
}

static int get_results(const void *, const lk_array *like, lk_array *results) {
    *results = lk_array_image(NULL, LK_F32, like->shape[0], like->shape[1]);
    return 1;
}

const lk_py_operation lk_py_stereo = {
    .name = "stereo",
    .options = keywords,
    .input_count = 2,
    .inputs = {"left", "right"},
    .types = 1 << LK_U8 | 1 << LK_U16,
    .type_names = "uint8 or uint16",
    .create = create,
    .destroy = destroy,
    .run = match,
    .get_device = get_device,
    .get_options = get_options,
    .get_results = get_results,
};
