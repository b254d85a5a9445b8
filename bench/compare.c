/* Finds the elements at which two images differ. */
#include "bench/compare.h"

#include <string.h>

static const void *address(const lk_array *image, int64_t x, int64_t y) {
    return (const char *)lk_array_row(image, y) + (size_t)x * lk_type_size(image->type);
}

lk_element lk_element_at(const lk_array *image, int64_t x, int64_t y) {
    const size_t size = lk_type_size(image->type);
    union {
        uint32_t bits;
        float f32;
        int32_t s32;
        int16_t s16;
    } e = {0};
    memcpy(&e, address(image, x, y), size < sizeof e ? size : sizeof e);
    switch (image->type) {
    case LK_F32:
        return (lk_element){e.f32, e.bits};
    case LK_S32:
        return (lk_element){e.s32, e.bits};
    case LK_S16:
        return (lk_element){e.s16, e.bits};
    default:
        return (lk_element){e.bits, e.bits};
    }
}

lk_comparison lk_compare_images(const lk_array *found, const lk_array *expected) {
    const size_t row_bytes = (size_t)found->shape[1] * lk_type_size(found->type);
    lk_comparison c = {.elements = found->shape[0] * found->shape[1]};
    for (int64_t y = 0; y < found->shape[0]; y++) {
        if (memcmp(lk_array_row(found, y), lk_array_row(expected, y), row_bytes) == 0)
            continue;
        for (int64_t x = 0; x < found->shape[1]; x++)
            if (memcmp(address(found, x, y), address(expected, x, y), lk_type_size(found->type)) !=
                    0 &&
                c.differences++ == 0)
                c = (lk_comparison){
                    c.elements, 1, x, y, lk_element_at(found, x, y), lk_element_at(expected, x, y)};
    }
    return c;
}
