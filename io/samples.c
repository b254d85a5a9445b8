/* Decoding stored numbers of any width and byte order, and reading rasters of them. */
#include "samples.h"

#include "core/base.h"
#include "image.h"
#include "number.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

lk_type lk_samples_type(lk_samples samples) {
    if (samples.number == LK_NUMBER_FLOAT)
        return LK_F32;
    return samples.bytes == 1 ? LK_U8 : LK_U16;
}

int64_t lk_samples_room(lk_samples samples, int64_t count) {
    return count * lk_max(samples.bytes, (int64_t)lk_type_size(lk_samples_type(samples)));
}

void lk_samples_swap(int bytes, void *data, int64_t count) {
    if (bytes == 2)
        for (uint16_t *s = data, *end = s + count; s < end; s++)
            *s = __builtin_bswap16(*s);
    else if (bytes == 4)
        for (uint32_t *s = data, *end = s + count; s < end; s++)
            *s = __builtin_bswap32(*s);
    else if (bytes == 8)
        for (uint64_t *s = data, *end = s + count; s < end; s++)
            *s = __builtin_bswap64(*s);
}

static float float_of_half(uint16_t half) {
    const int exponent = half >> 10 & 31;
    const int fraction = half & 1023;
    float size = fraction ? NAN : INFINITY;
    if (exponent == 0)
        size = (float)fraction * 0x1p-24F;
    else if (exponent < 31)
        size = (float)(fraction + 1024) * (float)(1 << exponent) * 0x1p-25F;
    return half >> 15 ? -size : size;
}

/* Old and new values overlap, so they pass through memcpy(), and widening runs backwards. */
static void decode_floats(int bytes, char *data, int64_t count) {
    if (bytes == 2) {
        for (int64_t i = count - 1; i >= 0; i--) {
            uint16_t half;
            memcpy(&half, data + 2 * i, sizeof half);
            memcpy(data + 4 * i, &(float){float_of_half(half)}, sizeof(float));
        }
    } else if (bytes == 8) {
        for (int64_t i = 0; i < count; i++) {
            double wide;
            memcpy(&wide, data + 8 * i, sizeof wide);
            memcpy(data + 4 * i, &(float){(float)wide}, sizeof(float));
        }
    }
}

static uint64_t load_bits(int bytes, const void *data, int64_t index) {
    switch (bytes) {
    case 1:
        return ((const uint8_t *)data)[index];
    case 2:
        return ((const uint16_t *)data)[index];
    case 4:
        return ((const uint32_t *)data)[index];
    default:
        return ((const uint64_t *)data)[index];
    }
}

static lk_status decode_integers(lk_samples samples, char *data, int64_t count) {
    const uint64_t ones = UINT64_MAX >> (64 - 8 * samples.bytes);
    /* Read as unsigned, negative numbers are those above the largest positive one. */
    const uint64_t positive = samples.number == LK_NUMBER_SIGNED ? ones / 2 : ones;
    const uint64_t most = positive < samples.maximum ? positive : samples.maximum;
    if (most == ones)
        return LK_OK;
    for (int64_t i = 0; i < count; i++) {
        const uint64_t bits = load_bits(samples.bytes, data, i);
        if (bits > most)
            return LK_FAIL(LK_ERROR_FILE, "the value %s%" PRIu64 " is outside 0 to %d",
                           bits > positive ? "-" : "", bits > positive ? ones - bits + 1 : bits,
                           samples.maximum);
        if (samples.bytes > 2)
            memcpy(data + 2 * i, &(uint16_t){(uint16_t)bits}, sizeof(uint16_t));
    }
    return LK_OK;
}

lk_status lk_samples_decode(lk_samples samples, void *data, int64_t count) {
    if (samples.swapped)
        lk_samples_swap(samples.bytes, data, count);
    if (samples.number != LK_NUMBER_FLOAT)
        return decode_integers(samples, data, count);
    decode_floats(samples.bytes, data, count);
    return LK_OK;
}

static lk_status widen_integers(lk_samples samples, const void *data, int64_t count,
                                double *values) {
    const uint64_t ones = UINT64_MAX >> (64 - 8 * samples.bytes);
    for (int64_t i = 0; i < count; i++) {
        const uint64_t bits = load_bits(samples.bytes, data, i);
        const bool negative = samples.number == LK_NUMBER_SIGNED && bits > ones / 2;
        const uint64_t size = negative ? ones - bits + 1 : bits;
        if (!lk_is_exact(size))
            return LK_FAIL(LK_ERROR_FILE,
                           "float64 does not hold the integer %s%" PRIu64
                           " exactly; save it as a real to have it rounded",
                           negative ? "-" : "", size);
        values[i] = negative ? -(double)size : (double)size;
    }
    return LK_OK;
}

static lk_status round_long_doubles(bool swapped, const char *data, int64_t count, double *values) {
    for (int64_t i = 0; i < count; i++, data += sizeof(long double)) {
        long double value;
        for (size_t byte = 0; byte < sizeof value; byte++)
            ((char *)&value)[byte] = data[swapped ? sizeof value - 1 - byte : byte];
        values[i] = (double)value;
        if (isinf(values[i]) && !isinf(value))
            return LK_FAIL(LK_ERROR_FILE, "the value %Lg overflows float64", value);
    }
    return LK_OK;
}

lk_status lk_samples_widen(lk_samples samples, void *data, int64_t count, double *values) {
    if (samples.bytes > 8)
        return round_long_doubles(samples.swapped, data, count, values);
    if (samples.swapped)
        lk_samples_swap(samples.bytes, data, count);
    if (samples.number != LK_NUMBER_FLOAT)
        return widen_integers(samples, data, count, values);
    for (int64_t i = 0; i < count; i++)
        values[i] = samples.bytes == 2   ? float_of_half(((const uint16_t *)data)[i])
                    : samples.bytes == 4 ? ((const float *)data)[i]
                                         : ((const double *)data)[i];
    return LK_OK;
}

int64_t lk_raster_bytes(const lk_raster *raster) {
    return raster->rows * raster->columns * raster->channels * raster->samples.bytes;
}

lk_status lk_raster_check(const lk_input *input, const lk_raster *raster) {
    LK_TRY(lk_image_check_size(raster->rows, raster->columns));
    return lk_input_check_claim(raster->rows, raster->columns, lk_raster_bytes(raster),
                                lk_input_remaining(input));
}

static lk_status read_rows(lk_input *input, const lk_raster *raster, void *row, lk_array *image) {
    const int64_t count = raster->columns * raster->channels;
    for (int64_t y = 0; y < raster->rows; y++) {
        LK_TRY(lk_input_read(input, row, (size_t)(count * raster->samples.bytes)));
        LK_TRY(lk_samples_decode(raster->samples, row, count));
        LK_TRY(lk_pixels_convert(
            lk_layout_interleaved(image->type, raster->channels), row, raster->columns, image,
            lk_array_row(image, raster->bottom_up ? raster->rows - 1 - y : y)));
    }
    return LK_OK;
}

lk_status lk_raster_read(lk_input *input, const lk_raster *raster, lk_array *image) {
    const lk_samples samples = raster->samples;
    LK_TRY(lk_image_allocate(lk_samples_type(samples), raster->rows, raster->columns,
                             input->colour && raster->channels >= 3, image));
    void *row = lk_buffer_allocate(lk_samples_room(samples, raster->columns * raster->channels));
    const lk_status status = row ? read_rows(input, raster, row, image) : LK_ERROR_MEMORY;
    free(row);
    return status;
}
