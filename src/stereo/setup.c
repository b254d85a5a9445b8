/* Stereo options: their limits, their defaults, and the settings that they become. */
#include "stereo/body.h"

#include "core/array.h"

#include <inttypes.h>
#include <limits.h>
#include <math.h>

enum {
    /* A finer image has less texture a pixel, so the default window is a hundredth of its mean
     * side, within limits. */
    SIDE_A_WINDOW = 100,
    LEAST_DEFAULT_WINDOW = 7,
    MOST_DEFAULT_WINDOW = 15
};

static_assert(LK_STEREO_MAX_DISPARITIES <= 1 << STEREO_INDEX_BITS, "a claim holds an index");
static_assert(STEREO_CENSUS_BITS + LK_STEREO_MAX_PENALTY < UINT8_MAX, "a byte holds a path's sum");

static lk_status check_images(const lk_array *like) {
    LK_TRY(lk_array_check_shape(like, "the image"));
    if (like->rank != 2)
        return LK_FAIL(LK_ERROR_ARGUMENT, "stereo takes grey images of rank 2, not rank %d",
                       like->rank);
    if (like->type != LK_U8 && like->type != LK_U16)
        return LK_FAIL(LK_ERROR_ARGUMENT, "stereo takes uint8 or uint16 images, not %s",
                       lk_type_name(like->type));
    if (lk_max(like->shape[0], like->shape[1]) > LK_STEREO_MAX_SIDE ||
        like->shape[0] * like->shape[1] > LK_STEREO_MAX_PIXELS)
        return LK_FAIL(LK_ERROR_ARGUMENT,
                       "the image is %" PRId64 "x%" PRId64
                       ", but stereo takes at most %d pixels a side and %d in all",
                       like->shape[1], like->shape[0], LK_STEREO_MAX_SIDE, LK_STEREO_MAX_PIXELS);
    return LK_OK;
}

static lk_status settle_number(const char *name, int *value, int preset, int low, int high) {
    if (*value == 0)
        *value = preset;
    if (*value < low || *value > high)
        return LK_FAIL(LK_ERROR_ARGUMENT, "%s is %d but must be from %d to %d", name, *value, low,
                       high);
    return LK_OK;
}

static lk_status settle_step(const char *name, int *value, bool raw, int preset, int high) {
    if (*value == 0 && raw)
        *value = LK_OFF;
    return *value == LK_OFF ? LK_OK : settle_number(name, value, preset, 1, high);
}

/* An option of the other method would do nothing, which is not what its user expects. */
static lk_status refuse(const char *name, bool given, const char *method) {
    return given ? LK_FAIL(LK_ERROR_ARGUMENT, "%s is only for the method %s", name, method) : LK_OK;
}

static lk_status settle_sad(lk_stereo_options *o, int64_t pixels) {
    const int64_t side = (int64_t)sqrt((double)pixels);
    const int window =
        (int)lk_clamp(side / SIDE_A_WINDOW | 1, LEAST_DEFAULT_WINDOW, MOST_DEFAULT_WINDOW);
    LK_TRY(refuse("paths", o->paths, "sgm"));
    LK_TRY(refuse("p1", o->p1, "sgm"));
    LK_TRY(refuse("p2", o->p2, "sgm"));
    LK_TRY(settle_number("window", &o->window, window, LK_STEREO_MIN_WINDOW, LK_STEREO_MAX_WINDOW));
    if (o->window % 2 == 0)
        return LK_FAIL(LK_ERROR_ARGUMENT, "window is %d but must be odd", o->window);
    LK_TRY(settle_step("prefilter", &o->prefilter, o->raw, LK_STEREO_DEFAULT_PREFILTER,
                       LK_STEREO_MAX_PREFILTER));
    return settle_step("texture", &o->texture, o->raw, LK_STEREO_DEFAULT_TEXTURE,
                       LK_STEREO_MAX_TEXTURE);
}

static lk_status settle_sgm(lk_stereo_options *o) {
    LK_TRY(refuse("window", o->window, "sad"));
    LK_TRY(refuse("prefilter", o->prefilter && o->prefilter != LK_OFF, "sad"));
    LK_TRY(refuse("texture", o->texture && o->texture != LK_OFF, "sad"));
    o->prefilter = o->texture = LK_OFF;
    o->paths = o->paths ? o->paths : LK_STEREO_DEFAULT_PATHS;
    if (o->paths != 4 && o->paths != 8)
        return LK_FAIL(LK_ERROR_ARGUMENT, "paths is %d but must be 4 or 8", o->paths);
    /* A penalty that is left to its default gives way to one that is set. */
    const int p1 = o->p2 > 0 ? min(o->p2, LK_STEREO_DEFAULT_P1) : LK_STEREO_DEFAULT_P1;
    LK_TRY(settle_number("p1", &o->p1, p1, 1, LK_STEREO_MAX_PENALTY));
    return settle_number("p2", &o->p2, max(o->p1, LK_STEREO_DEFAULT_P2), o->p1,
                         LK_STEREO_MAX_PENALTY);
}

static lk_status settle_options(lk_stereo_options *o, int64_t height, int64_t width) {
    const int quarter =
        (int)lk_min(lk_round_up(lk_divide_up(width, 4), 16), LK_STEREO_MAX_DISPARITIES);
    if (o->method != LK_STEREO_SAD && o->method != LK_STEREO_SGM)
        return LK_FAIL(LK_ERROR_ARGUMENT, "there is no stereo method number %d", (int)o->method);
    const bool is_sad = o->method == LK_STEREO_SAD;
    LK_TRY(settle_number("disparities", &o->disparities, quarter, 1, LK_STEREO_MAX_DISPARITIES));
    LK_TRY(settle_number("min_disparity", &o->min_disparity, 0, -LK_STEREO_MAX_SHIFT,
                         LK_STEREO_MAX_SHIFT));
    LK_TRY(is_sad ? settle_sad(o, height * width) : settle_sgm(o));
    LK_TRY(settle_step("subpixel", &o->subpixel, o->raw, LK_ON, LK_ON));
    LK_TRY(settle_step("uniqueness", &o->uniqueness, o->raw, LK_STEREO_DEFAULT_UNIQUENESS,
                       LK_STEREO_MAX_UNIQUENESS));
    LK_TRY(
        settle_step("left_right", &o->left_right, o->raw, LK_STEREO_DEFAULT_LEFT_RIGHT, INT_MAX));
    LK_TRY(settle_step("median", &o->median, o->raw || is_sad, LK_ON, LK_ON));
    LK_TRY(settle_step("speckle", &o->speckle, o->raw, LK_STEREO_DEFAULT_SPECKLE, INT_MAX));
    return settle_number("speckle_range", &o->speckle_range, LK_STEREO_DEFAULT_SPECKLE_RANGE, 1,
                         INT_MAX);
}

static int amount(int step) {
    return step == LK_OFF ? 0 : step;
}

lk_status lk_stereo_setup_create(const lk_array *like, const lk_stereo_options *options,
                                 lk_stereo_setup *setup) {
    LK_TRY(check_images(like));
    lk_stereo_options o = options ? *options : (lk_stereo_options){0};
    LK_TRY(settle_options(&o, like->shape[0], like->shape[1]));

    const int pixel_bytes = (int)lk_type_size(like->type);
    const int64_t area = (int64_t)o.window * o.window;
    const int spread = amount(o.prefilter) ? 8 * o.prefilter : (1 << 8 * pixel_bytes) - 1;
    int claim_shift = 0;
    while (spread * area >> claim_shift >> (32 - STEREO_INDEX_BITS))
        claim_shift++;
    int path_shift = 0;
    while (STEREO_CENSUS_BITS + o.paths * (o.p2 >> path_shift) > STEREO_MOST_TOTAL)
        path_shift++;
    const int window = max(o.window, 1);
    const stereo_settings settings = {
        .width = (int)like->shape[1],
        .height = (int)like->shape[0],
        .pixel_bytes = pixel_bytes,
        .disparities = o.disparities,
        .min_disparity = o.min_disparity,
        .window = window,
        .prefilter = amount(o.prefilter),
        .paths = o.paths,
        .p1 = o.p1,
        .p2 = o.p2,
        .path_shift = path_shift,
        .subpixel = amount(o.subpixel),
        .texture = (uint)lk_divide_up(amount(o.texture) * area, 100),
        .uniqueness = (uint)lk_divide_up((int64_t)amount(o.uniqueness) << 31, 100),
        .left_right = amount(o.left_right),
        .claim_shift = claim_shift,
        .median = amount(o.median),
        .speckle = (uint)amount(o.speckle),
        .speckle_range = (float)o.speckle_range,
        .fill = o.fill,
        .mask = o.mask,
        .confidence = o.confidence,
        .reach = o.disparities - 1,
        .pitch = (int)like->shape[1] + window + o.disparities - 1,
    };
    const lk_stereo_size fitting = spread < 64 ? LK_STEREO_SMALL : LK_STEREO_NARROW;
    *setup = (lk_stereo_setup){*like, o, settings,
                               spread * area < UINT16_MAX ? fitting : LK_STEREO_WIDE};
    return LK_OK;
}

lk_array lk_stereo_array_like(const lk_stereo_setup *setup, int array) {
    if ((array == LK_STEREO_MASK && !setup->options.mask) ||
        (array == LK_STEREO_CONFIDENCE && !setup->options.confidence))
        return (lk_array){0};
    const lk_type map_type = array == LK_STEREO_MASK ? LK_U8 : LK_F32;
    lk_array like = lk_array_image(NULL, array <= LK_STEREO_RIGHT ? setup->like.type : map_type,
                                   setup->like.shape[0], setup->like.shape[1]);
    like.memory = setup->like.memory;
    return like;
}
