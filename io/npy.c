/* Reading images from NumPy's npy files, and writing any array as one. */
#include "core/base.h"
#include "formats.h"
#include "image.h"
#include "output.h"
#include "samples.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAGIC_BYTES = 6,
    MOST_HEADER_BYTES = 10000, /* NumPy's own limit */
    WRITTEN_HEADER_BYTES = 128 /* room for any shape that can be addressed; NumPy aligns to 64 */
};

static lk_status read_header(lk_input *input, char text[MOST_HEADER_BYTES + 1]) {
    uint8_t start[MAGIC_BYTES + 2];
    LK_TRY(lk_input_read(input, start, sizeof start));
    const int version = start[MAGIC_BYTES];
    if (version < 1 || version > 3)
        return LK_FAIL(LK_ERROR_FILE, "npy version %d is not one of 1 to 3", version);
    uint8_t bytes[4] = {0};
    LK_TRY(lk_input_read(input, bytes, version == 1 ? 2 : 4));
    const size_t length = bytes[0] | bytes[1] << 8 | bytes[2] << 16 | (size_t)bytes[3] << 24;
    if (length > MOST_HEADER_BYTES)
        return LK_FAIL(LK_ERROR_FILE, "the npy header of %zu bytes is past the limit of %d", length,
                       MOST_HEADER_BYTES);
    text[length] = '\0';
    return lk_input_read(input, text, length);
}

/* The header is a Python dictionary. Returns the text from a key's value on; "" if it has none. */
static const char *value_of(const char *header, const char *key) {
    const char *found = strstr(header, key);
    const char *colon = found ? strchr(found, ':') : NULL;
    return colon ? colon + 1 + strspn(colon + 1, " ") : "";
}

static lk_status parse_type(const char *text, lk_samples *samples) {
    static const char known[] = "b1 u1 u2 u4 u8 i1 i2 i4 i8 f2 f4 f8";
    char order[2];
    char code[16];
    if (sscanf(text, "%*1['\"]%1[<>|=]%15[a-zA-Z0-9]", order, code) != 2)
        return LK_FAIL(LK_ERROR_FILE, "the npy header names no simple type; records are not read");
    if (strlen(code) != 2 || !strstr(known, code))
        return LK_FAIL(LK_ERROR_FILE,
                       "npy type '%s%s' is not a bool, integer or real of up to 64 bits", order,
                       code);
    *samples = (lk_samples){.bytes = code[1] - '0',
                            .swapped = order[0] == (LK_LITTLE_ENDIAN ? '>' : '<'),
                            .maximum = UINT16_MAX};
    if (code[0] == 'f')
        samples->number = LK_NUMBER_FLOAT;
    else if (code[0] == 'i')
        samples->number = LK_NUMBER_SIGNED;
    return LK_OK;
}

static lk_status parse_shape(const char *text, lk_raster *raster) {
    if (*text != '(')
        return LK_FAIL(LK_ERROR_FILE, "the npy header has no shape");
    int64_t shape[3] = {0, 0, 1};
    int rank = 0;
    const char *next = text + 1;
    for (char *end; rank < LK_COUNT(shape); rank++, next = end + strspn(end, "L, ")) {
        const int64_t length = strtoll(next, &end, 10);
        if (end == next)
            break;
        shape[rank] = length;
    }
    if (*next != ')' || rank < 2 || (shape[2] != 1 && shape[2] != 3 && shape[2] != 4))
        return LK_FAIL(LK_ERROR_FILE,
                       "an image has shape (H, W), (H, W, 1), (H, W, 3) or (H, W, 4), not %.*s)",
                       (int)strspn(text, "(0123456789L, -"), text);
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
        lk_status status = lk_image_allocate(planes.type, raster->columns, raster->rows, image);
        if (status == LK_OK)
            status = lk_grey_convert((lk_layout){planes.type, true, 1, pixels}, planes.data, pixels,
                                     image->data);
        free(planes.data);
        LK_TRY(status);
    }
    return lk_image_orient(image, LK_ORIENTATION_TRANSPOSED);
}

lk_status lk_npy_read(lk_input *input, lk_array *image) {
    char header[MOST_HEADER_BYTES + 1];
    lk_raster raster = {0};
    LK_TRY(read_header(input, header));
    LK_TRY(parse_type(value_of(header, "descr"), &raster.samples));
    LK_TRY(parse_shape(value_of(header, "shape"), &raster));
    const char *order = value_of(header, "fortran_order");
    const bool fortran = strncmp(order, "True", 4) == 0;
    if (!fortran && strncmp(order, "False", 5) != 0)
        return LK_FAIL(LK_ERROR_FILE, "the npy header has no fortran_order");
    LK_TRY(lk_raster_check(input, &raster));
    return fortran ? read_fortran(input, &raster, image) : lk_raster_read(input, &raster, image);
}

lk_status lk_npy_put_header(FILE *stream, const lk_array *array) {
    char header[WRITTEN_HEADER_BYTES];
    const char order = LK_LITTLE_ENDIAN ? '<' : '>';
    const size_t size = lk_type_size(array->type);
    int used =
        snprintf(header, sizeof header,
                 "\x93NUMPY\x01%c%c%c{'descr': '%c%c%zu', 'fortran_order': False, 'shape': (", 0, 0,
                 0, size == 1 ? '|' : order, lk_type_name(array->type)[0], size);
    for (int axis = 0; axis < array->rank; axis++)
        used += snprintf(header + used, sizeof header - (size_t)used, "%s%" PRId64,
                         axis ? ", " : "", array->shape[axis]);
    used += snprintf(header + used, sizeof header - (size_t)used, "%s), }",
                     array->rank == 1 ? "," : "");
    memset(header + used, ' ', sizeof header - (size_t)used);
    header[sizeof header - 1] = '\n';
    header[MAGIC_BYTES + 2] = (char)(sizeof header - (MAGIC_BYTES + 4));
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
