/* Validating a Sobel plan's image and options, and the settings and types that follow from them. */
#include "sobel/body.h"

#include <inttypes.h>
#include <math.h>

static_assert(+LK_SOBEL_MASK == +SOBEL_MASK && +LK_SOBEL_VALID == +SOBEL_VALID,
              "the definition numbers outputs and borders as the API does");

static int taps_of(const lk_sobel_options *o) {
    return o->scharr ? SOBEL_SCHARR : o->size == 7 ? SOBEL_7 : o->size == 5 ? SOBEL_5 : SOBEL_3;
}

int lk_sobel_gain(const lk_sobel_options *options) {
    return sobel_gain(options ? taps_of(options) : SOBEL_3);
}

static lk_status check_options(const lk_sobel_options *o) {
    if (o->outputs >> LK_SOBEL_OUTPUTS)
        return LK_FAIL(LK_ERROR_ARGUMENT, "outputs is 0x%x, which has a bit that is no output",
                       o->outputs);
    if (o->size != 3 && o->size != 5 && o->size != 7)
        return LK_FAIL(LK_ERROR_ARGUMENT, "size must be 3, 5 or 7, not %d", o->size);
    if (o->scharr && o->size != 3)
        return LK_FAIL(LK_ERROR_ARGUMENT, "scharr has size 3, not %d", o->size);
    if ((unsigned)o->norm > LK_SOBEL_L1)
        return LK_FAIL(LK_ERROR_ARGUMENT, "norm %d is neither L2 nor L1", (int)o->norm);
    if ((unsigned)o->border > LK_SOBEL_VALID)
        return LK_FAIL(LK_ERROR_ARGUMENT, "there is no border %d", (int)o->border);
    if (!isfinite(o->threshold) || o->threshold < 0)
        return LK_FAIL(LK_ERROR_ARGUMENT, "threshold must be finite and not negative, not %g",
                       o->threshold);
    return LK_OK;
}

lk_status lk_sobel_check_image(const lk_array *image) {
    LK_TRY(lk_array_check_shape(image, "the image"));
    if (image->type != LK_U8 && image->type != LK_U16 && image->type != LK_F32)
        return LK_FAIL(LK_ERROR_ARGUMENT, "the image must be uint8, uint16 or float32, not %s",
                       lk_type_name(image->type));
    if (image->rank < 2)
        return LK_FAIL(LK_ERROR_ARGUMENT, "the image has rank 1, not 2 to 4");
    if (image->rank > 2 && image->shape[image->rank - 1] > 4)
        return LK_FAIL(LK_ERROR_ARGUMENT,
                       "the image has %" PRId64 " channels, not 1 to 4; a grey batch has shape "
                       "{frames, rows, columns, 1}",
                       image->shape[image->rank - 1]);
    return LK_OK;
}

static lk_status check_like(const lk_array *like, const lk_sobel_options *o) {
    LK_TRY(lk_sobel_check_image(like));
    const int64_t *shape = &like->shape[like->rank == 4];
    if (lk_max(shape[0], shape[1]) > LK_SOBEL_MAX_SIDE)
        return LK_FAIL(LK_ERROR_ARGUMENT,
                       "the image is %" PRId64 "x%" PRId64 ", past the limit of %d a side",
                       shape[1], shape[0], LK_SOBEL_MAX_SIDE);
    if (o->border == LK_SOBEL_VALID && lk_min(shape[0], shape[1]) < o->size)
        return LK_FAIL(LK_ERROR_ARGUMENT,
                       "the image is %" PRId64 "x%" PRId64
                       ", so with the border 'valid' no pixel has its %dx%d window",
                       shape[1], shape[0], o->size, o->size);
    return LK_OK;
}

static sobel_settings settings_of(const lk_array *like, const lk_sobel_options *o) {
    const int64_t *shape = &like->shape[like->rank == 4];
    sobel_settings s = {.bytes = (int)lk_type_size(like->type),
                        .taps = taps_of(o),
                        .outputs = (int)o->outputs,
                        .colour = like->rank > 2 && shape[2] >= 3,
                        .l1 = o->norm == LK_SOBEL_L1,
                        .saturate = o->saturate,
                        .border = (int)o->border,
                        .height = (int)shape[0],
                        .width = (int)shape[1],
                        .float_threshold = (float)o->threshold};
    s.rows = s.height - 2 * sobel_inset(&s);
    s.columns = s.width - 2 * sobel_inset(&s);
    s.threshold = (int)fmin(o->threshold, 2.0 * sobel_largest(&s));
    return s;
}

lk_status lk_sobel_setup_create(const lk_array *like, const lk_sobel_options *options,
                                lk_sobel_setup *setup) {
    lk_sobel_options o = options ? *options : (lk_sobel_options){0};
    o.outputs = o.outputs ? o.outputs : 1 << LK_SOBEL_MAGNITUDE;
    o.size = o.size ? o.size : 3;
    LK_TRY(check_options(&o));
    LK_TRY(check_like(like, &o));
    *setup =
        (lk_sobel_setup){*like, o, settings_of(like, &o), like->rank == 4 ? like->shape[0] : 1};
    return LK_OK;
}

lk_type lk_sobel_result_type(const sobel_settings *settings, int output) {
    const int bytes = sobel_result_bytes(settings, output);
    if (bytes < 4)
        return bytes == 1 ? LK_U8 : LK_S16;
    return output == SOBEL_ANGLE || settings->bytes == 4 ? LK_F32 : LK_S32;
}

lk_array lk_sobel_result(const lk_sobel_setup *setup, int output) {
    const sobel_settings *s = &setup->settings;
    const lk_type type = lk_sobel_result_type(s, output);
    if (setup->like.rank < 4)
        return lk_array_image(NULL, type, s->rows, s->columns);
    return (lk_array){.type = type, .rank = 3, .shape = {setup->frames, s->rows, s->columns}};
}

int lk_sobel_pixel_bytes(const sobel_settings *settings) {
    int bytes = 0;
    for (int output = 0; output < SOBEL_OUTPUTS; output++)
        bytes += (settings->outputs >> output & 1) * sobel_result_bytes(settings, output);
    return bytes;
}
