/* Writing a cloud of coloured points as binary little-endian PLY. */
#include "lockstep/io.h"

#include "image.h"
#include "output.h"

#include <endian.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum {
    VERTEX_BYTES = 3 * sizeof(float) + 3
};

typedef struct cloud {
    const lk_array *points, *colours;
} cloud;

static bool is_dense_in_rows(const lk_array *image) {
    return image->rank == 2 || image->shape[1] == 1 ||
           lk_array_stride(image, 1) == 3 * (int64_t)lk_type_size(image->type);
}

static lk_status check_cloud(const lk_array *points, const lk_array *colours) {
    LK_TRY(lk_host_array_check(points));
    LK_TRY(lk_host_array_check(colours));
    if (points->type != LK_F32 || points->rank != 3 || points->shape[2] != 3 ||
        !is_dense_in_rows(points))
        return LK_FAIL(LK_ERROR_ARGUMENT,
                       "the points must be float32 of shape (rows, columns, 3), with dense rows");
    if ((colours->type != LK_U8 && colours->type != LK_U16) ||
        (colours->rank != 2 && (colours->rank != 3 || colours->shape[2] != 3)) ||
        colours->shape[0] != points->shape[0] || colours->shape[1] != points->shape[1] ||
        !is_dense_in_rows(colours))
        return LK_FAIL(LK_ERROR_ARGUMENT, "the colours must be a grey or RGB image of the points' "
                                          "size, uint8 or uint16, with dense rows");
    return LK_OK;
}

static bool is_finite(const float *point) {
    return (fabsf(point[0]) < INFINITY) & (fabsf(point[1]) < INFINITY) &
           (fabsf(point[2]) < INFINITY);
}

static int64_t count_points(const lk_array *points) {
    int64_t count = 0;
    for (int64_t y = 0; y < points->shape[0]; y++) {
        const float *row = lk_array_row(points, y);
        for (int64_t x = 0; x < points->shape[1]; x++)
            count += is_finite(row + 3 * x);
    }
    return count;
}

/* How many low bits the colours lose. The top byte of 10- or 12-bit data would be all but black. */
static int find_shift(const lk_array *colours) {
    const int64_t samples = colours->shape[1] * lk_image_channels(colours);
    unsigned bits = UINT8_MAX;
    for (int64_t y = 0; colours->type == LK_U16 && y < colours->shape[0]; y++) {
        const uint16_t *row = lk_array_row(colours, y);
        for (int64_t i = 0; i < samples; i++)
            bits |= row[i];
    }
    return 24 - __builtin_clz(bits);
}

/* Every pixel is stored, and the next overwrites one that is not finite, so no branch can miss. */
static size_t pack_row(const cloud *c, int64_t y, int shift, uint8_t *restrict vertices) {
    const float *point = lk_array_row(c->points, y);
    const void *colours = lk_array_row(c->colours, y);
    const bool wide = c->colours->type == LK_U16;
    const int64_t columns = c->points->shape[1], channels = lk_image_channels(c->colours);
    uint8_t *next = vertices;
    for (int64_t x = 0; x < columns; x++, point += 3) {
        for (int i = 0; i < 3; i++) {
            const uint32_t bits = htole32(lk_float_bits(point[i]));
            const int64_t at = channels == 3 ? 3 * x + i : x;
            memcpy(next + i * sizeof bits, &bits, sizeof bits);
            next[3 * sizeof bits + i] =
                wide ? ((const uint16_t *)colours)[at] >> shift : ((const uint8_t *)colours)[at];
        }
        next += (size_t)is_finite(point) * VERTEX_BYTES;
    }
    return (size_t)(next - vertices);
}

static lk_status encode(FILE *stream, const void *contents) {
    const cloud *c = contents;
    LK_TRY(lk_output_print(stream,
                           "ply\nformat binary_little_endian 1.0\n"
                           "element vertex %" PRId64 "\n"
                           "property float x\nproperty float y\nproperty float z\n"
                           "property uchar red\nproperty uchar green\nproperty uchar blue\n"
                           "end_header\n",
                           count_points(c->points)));
    const int shift = find_shift(c->colours);
    uint8_t *vertices = lk_buffer_allocate(c->points->shape[1] * VERTEX_BYTES);
    lk_status status = vertices ? LK_OK : LK_ERROR_MEMORY;
    for (int64_t y = 0; status == LK_OK && y < c->points->shape[0]; y++)
        status = lk_output_put(stream, vertices, pack_row(c, y, shift, vertices));
    free(vertices);
    return status;
}

lk_status lk_cloud_write(const char *path, const lk_array *points, const lk_array *colours) {
    LK_TRY(lk_output_name_failure(path, check_cloud(points, colours)));
    return lk_output_write(path, encode, &(cloud){points, colours});
}
