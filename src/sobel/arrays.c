/* Checking a Sobel run's arrays against its plan and each other, and finding their steps. */
#include "sobel/body.h"

#include <inttypes.h>
#include <stdlib.h>

const char *const lk_sobel_roles[LK_SOBEL_ARRAYS] = {"the magnitude", "dx",       "dy",
                                                     "the angle",     "the mask", "the image"};

/* An array as frames, rows, columns and channels. An axis of length 1 has a dense one's step. */
typedef struct axes {
    int64_t shape[4];
    int64_t steps[4];
} axes;

static axes axes_of(const lk_array *array, bool batch) {
    axes a;
    int64_t dense = (int64_t)lk_type_size(array->type);
    for (int i = 3; i >= 0; i--) {
        const int axis = i - !batch;
        a.shape[i] = axis >= 0 && axis < array->rank ? array->shape[axis] : 1;
        a.steps[i] = a.shape[i] > 1 ? lk_array_stride(array, axis) : dense;
        dense *= a.shape[i];
    }
    return a;
}

static lk_status bind(const lk_array *array, int index, lk_type type, int rows, int columns,
                      const axes *a, lk_sobel_arrays *arrays) {
    const char *role = lk_sobel_roles[index];
    lk_array frame = lk_array_image(NULL, array->type, a->shape[1], a->shape[2]);
    LK_TRY(lk_image_check_shape(&frame, role, type, rows, columns));
    lk_span span;
    LK_TRY(lk_array_find_span(array, role, &span));
    arrays->spans[index] = span.bytes;
    arrays->steps[index] =
        (sobel_steps){span.first, a->steps[0], a->steps[1], a->steps[2], a->steps[3]};
    return LK_OK;
}

static lk_status bind_image(const lk_sobel_setup *setup, const lk_array *image,
                            lk_sobel_arrays *arrays) {
    const sobel_settings *s = &setup->settings;
    LK_TRY(lk_sobel_check_image(image));
    const axes a = axes_of(image, image->rank == 4);
    if ((a.shape[3] >= 3) != s->colour)
        return LK_FAIL(LK_ERROR_ARGUMENT, "the image is %s, but the plan is for %s",
                       s->colour ? "grey" : "colour", s->colour ? "colour" : "grey");
    arrays->frames = a.shape[0];
    return bind(image, LK_SOBEL_IMAGE, setup->like.type, s->height, s->width, &a, arrays);
}

/* Of frames and rows, the closer together must clear a row, and the others all of those. */
static bool overlaps_itself(const axes *a) {
    const int inner = a->shape[0] > 1 && llabs(a->steps[0]) < llabs(a->steps[1]) ? 0 : 1;
    const int64_t row = a->shape[2] * a->steps[2];
    const int64_t slice = (a->shape[inner] - 1) * llabs(a->steps[inner]) + row;
    return llabs(a->steps[inner]) < row ||
           (a->shape[!inner] > 1 && llabs(a->steps[!inner]) < slice);
}

static lk_status bind_result(const sobel_settings *s, const lk_array *result, int output,
                             bool batch, lk_sobel_arrays *arrays) {
    const char *role = lk_sobel_roles[output];
    LK_TRY(lk_array_check(result, role));
    if (result->rank != 2 + batch)
        return LK_FAIL(LK_ERROR_ARGUMENT, "%s has rank %d, but for %s must have %d", role,
                       result->rank, batch ? "a batch" : "one image", 2 + batch);
    const axes a = axes_of(result, batch);
    if (a.shape[0] != arrays->frames)
        return LK_FAIL(LK_ERROR_ARGUMENT, "%s has %" PRId64 " frames, but the image has %" PRId64,
                       role, a.shape[0], arrays->frames);
    LK_TRY(bind(result, output, lk_sobel_result_type(s, output), s->rows, s->columns, &a, arrays));
    return overlaps_itself(&a)
               ? LK_FAIL(LK_ERROR_ARGUMENT, "the rows of %s overlap each other", role)
               : LK_OK;
}

lk_status lk_sobel_arrays_bind(const lk_sobel_setup *setup, const lk_array *image,
                               const lk_array *results, lk_sobel_arrays *arrays) {
    *arrays = (lk_sobel_arrays){0};
    LK_TRY(bind_image(setup, image, arrays));
    const lk_array *given[LK_SOBEL_ARRAYS] = {[LK_SOBEL_IMAGE] = image};
    for (int output = 0; output < SOBEL_OUTPUTS; output++) {
        if (!(setup->settings.outputs >> output & 1))
            continue;
        LK_TRY(bind_result(&setup->settings, results, output, image->rank == 4, arrays));
        for (int other = 0; other < LK_SOBEL_ARRAYS; other++)
            if (given[other] && lk_arrays_overlap(results, given[other]))
                return LK_FAIL(LK_ERROR_ARGUMENT, "%s overlaps %s", lk_sobel_roles[output],
                               lk_sobel_roles[other]);
        given[output] = results++;
    }
    return LK_OK;
}
