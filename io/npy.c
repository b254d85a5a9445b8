/* Reading images from NumPy's npy files, and writing any array as one. */
#include "npy.h"

#include "core/base.h"
#include "formats.h"
#include "image.h"
#include "output.h"
#include "samples.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    WRITTEN_HEADER_BYTES = 128 /* room for any shape that can be addressed; NumPy aligns to 64 */
};

static lk_status find_samples(const lk_npy_header *header, lk_samples *samples) {
    static const char known[] = "b1 u1 u2 u4 u8 i1 i2 i4 i8 f2 f4 f8";
    const char *code = header->code;
    if (strlen(code) != 2 || !strstr(known, code))
        return LK_FAIL(LK_ERROR_FILE,
                       "npy type '%s%s' is not a bool, integer or real of up to 64 bits",
                       header->order, code);
    *samples = (lk_samples){.bytes = code[1] - '0',
                            .swapped = header->big_endian == LK_LITTLE_ENDIAN,
                            .maximum = UINT16_MAX};
    if (code[0] == 'f')
        samples->number = LK_NUMBER_FLOAT;
    else if (code[0] == 'i')
        samples->number = LK_NUMBER_SIGNED;
    return LK_OK;
}

static lk_status find_size(const lk_npy_header *header, lk_raster *raster) {
    const int64_t *shape = header->shape;
    if (header->rank < 2 || (shape[2] != 1 && shape[2] != 3 && shape[2] != 4))
        return LK_FAIL(LK_ERROR_FILE,
                       "an image has shape (H, W), (H, W, 1), (H, W, 3) or (H, W, 4), not %s",
                       header->shape_text);
    raster->rows = shape[0];
    raster->columns = shape[1];
    raster->channels = (int)shape[2];
    return LK_OK;
}

/* In Fortran order the channels follow one another, and each is a transposed image. */
static lk_status read_fortran(lk_input *input, const lk_raster *raster, lk_array *image) {
    const bool colour = raster->channels >= 3;
    const lk_raster stacked = {raster->samples, raster->columns * (colour ? 3 : 1), raster->rows, 1,
                               false};
    LK_TRY(lk_raster_read(input, &stacked, image));
    if (colour) {
        const lk_array planes = *image;
        const int64_t pixels = raster->rows * raster->columns;
        lk_status status =
            lk_image_allocate(planes.type, raster->columns, raster->rows, input->colour, image);
        if (status == LK_OK)
            status = lk_pixels_convert((lk_layout){planes.type, true, 1, pixels}, planes.data,
                                       pixels, image, image->data);
        free(planes.data);
        LK_TRY(status);
    }
    return lk_image_orient(image, LK_ORIENTATION_TRANSPOSED);
}

lk_status lk_npy_read(lk_input *input, lk_array *image) {
    lk_npy_header header;
    lk_raster raster = {0};
    LK_TRY(lk_npy_read_header(input, &header));
    LK_TRY(find_samples(&header, &raster.samples));
    LK_TRY(find_size(&header, &raster));
    LK_TRY(lk_raster_check(input, &raster));
    return header.fortran ? read_fortran(input, &raster, image)
                          : lk_raster_read(input, &raster, image);
}

lk_status lk_npy_put_header(FILE *stream, const lk_array *array) {
    return lk_npy_put_header_as(stream, array, false);
}

lk_status lk_npy_put_header_as(FILE *stream, const lk_array *array, bool is_bool) {
    char header[WRITTEN_HEADER_BYTES];
    const char order = LK_LITTLE_ENDIAN ? '<' : '>';
    const size_t size = lk_type_size(array->type);
    int used =
        snprintf(header, sizeof header,
                 "\x93NUMPY\x01%c%c%c{'descr': '%c%c%zu', 'fortran_order': False, 'shape': (", 0, 0,
                 0, size == 1 ? '|' : order, is_bool ? 'b' : lk_type_name(array->type)[0], size);
    for (int axis = 0; axis < array->rank; axis++)
        used += snprintf(header + used, sizeof header - (size_t)used, "%s%" PRId64,
                         axis ? ", " : "", array->shape[axis]);
    used += snprintf(header + used, sizeof header - (size_t)used, "%s), }",
                     array->rank == 1 ? "," : "");
    memset(header + used, ' ', sizeof header - (size_t)used);
    header[sizeof header - 1] = '\n';
    header[LK_NPY_MAGIC_BYTES + 2] = (char)(sizeof header - (LK_NPY_MAGIC_BYTES + 4));
    return lk_output_put(stream, header, sizeof header);
}

lk_status lk_npy_put_values(FILE *stream, const lk_array *array) {
    /* Trailing axes that are dense go out as one run, which for a dense array is all of it. */
    int64_t run = (int64_t)lk_type_size(array->type);
    int outer = array->rank;
    while (outer > 0 && (array->shape[outer - 1] == 1 || lk_array_stride(array, outer - 1) == run))
        run *= array->shape[--outer];
    int64_t runs = 1;
    for (int axis = 0; axis < outer; axis++)
        runs *= array->shape[axis];
    for (int64_t i = 0; i < runs; i++) {
        int64_t offset = array->offset;
        int64_t rest = i;
        for (int axis = outer - 1; axis >= 0; rest /= array->shape[axis--])
            offset += rest % array->shape[axis] * lk_array_stride(array, axis);
        LK_TRY(lk_output_put(stream, (const char *)array->data + offset, (size_t)run));
    }
    return LK_OK;
}

lk_status lk_npy_encode(FILE *stream, const void *contents) {
    LK_TRY(lk_npy_put_header(stream, contents));
    return lk_npy_put_values(stream, contents);
}
