/* Lays out guarded images and finds what a kernel did wrong to one. */
#include "bench/guarded.h"

#include "bench/compare.h"
#include "core/base.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    GUARD_BYTES = 1024, /* more than any vector or row of a tile */
    POISON = 0xA5       /* as a float, -2.9e-16: no kernel's answer */
};

static const struct {
    const char *name;
    int before, after; /* guard bytes */
    int skew;          /* elements added to the start and to each row */
    int pitch;         /* rows are a multiple of this many bytes apart */
} layouts[LK_LAYOUT_COUNT] = {
    [LK_LAYOUT_DENSE] = {"dense", GUARD_BYTES, GUARD_BYTES, 0, 1},
    [LK_LAYOUT_PADDED] = {"padded", GUARD_BYTES, GUARD_BYTES, 7, 8},
    [LK_LAYOUT_FLIPPED] = {"flipped", GUARD_BYTES, GUARD_BYTES, 1, 8},
    [LK_LAYOUT_PITCHED] = {"pitched", GUARD_BYTES, GUARD_BYTES, 0, 256},
    [LK_LAYOUT_AT_START] = {"at a page's start", 0, GUARD_BYTES, 0, 1},
    [LK_LAYOUT_AT_END] = {"at a page's end", GUARD_BYTES, 0, 0, 1},
};

const char *lk_layout_name(lk_layout layout) {
    return layouts[layout].name;
}

static int64_t row_bytes(const lk_array *image) {
    return image->shape[1] * (int64_t)lk_type_size(image->type);
}

static lk_status map_block(lk_guarded *guarded, int64_t bytes, bool at_end) {
    const int64_t page = sysconf(_SC_PAGESIZE);
    const int64_t usable = lk_round_up(bytes, page);
    guarded->mapped_bytes = (size_t)(usable + 2 * page);
    char *mapping =
        mmap(NULL, guarded->mapped_bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    guarded->mapping = mapping == MAP_FAILED ? NULL : mapping;
    if (!guarded->mapping || mprotect(mapping + page, (size_t)usable, PROT_READ | PROT_WRITE) != 0)
        return LK_FAIL(LK_ERROR_MEMORY, "cannot map %.1f MB for an image", (double)bytes / 1e6);
    char *start = mapping + page + (at_end ? usable - bytes : 0);
    guarded->block = (lk_array){.data = start, .type = LK_U8, .rank = 1, .shape = {bytes}};
    memset(start, POISON, (size_t)bytes);
    return LK_OK;
}

lk_status lk_guarded_create(const lk_array *like, lk_layout layout, const lk_device *device,
                            lk_guarded *guarded) {
    *guarded = (lk_guarded){.device = device};
    const int64_t size = (int64_t)lk_type_size(like->type);
    const int64_t skew = layouts[layout].skew * size;
    const int64_t stride = lk_round_up(row_bytes(like), layouts[layout].pitch) + skew;
    const int64_t first = layouts[layout].before + skew;
    const int64_t last = first + (like->shape[0] - 1) * stride;
    LK_TRY(map_block(guarded, last + row_bytes(like) + layouts[layout].after,
                     layout == LK_LAYOUT_AT_END));

    lk_array *host = &guarded->host;
    *host = lk_array_image(guarded->block.data, like->type, like->shape[0], like->shape[1]);
    host->offset = layout == LK_LAYOUT_FLIPPED ? last : first;
    host->strides[0] = layout == LK_LAYOUT_FLIPPED ? -stride : stride;
    host->strides[1] = size;
    for (int64_t y = 0; like->data && y < like->shape[0]; y++)
        memcpy(lk_array_row(host, y), lk_array_row(like, y), (size_t)row_bytes(like));
    guarded->image = *host;
    if (!device)
        return LK_OK;

    LK_TRY(lk_array_create(device, &guarded->block, &guarded->resident));
    guarded->image.data = guarded->resident.data;
    guarded->image.memory = guarded->resident.memory;
    guarded->image.offset += guarded->resident.offset;
    return lk_array_copy(device, &guarded->resident, &guarded->block);
}

void lk_guarded_destroy(lk_guarded *guarded) {
    if (guarded->device)
        lk_array_destroy(guarded->device, &guarded->resident);
    if (guarded->mapping)
        munmap(guarded->mapping, guarded->mapped_bytes);
    *guarded = (lk_guarded){0};
}

static bool elements_match(const lk_array *image, const lk_array *expected) {
    const lk_comparison c = lk_compare_images(image, expected);
    if (c.differences)
        lk_error_set("%" PRId64 " of %" PRId64 " elements differ; the first, at x %" PRId64
                     ", y %" PRId64 ", is %.9g (0x%08" PRIx32 "), not %.9g (0x%08" PRIx32 ")",
                     c.differences, c.elements, c.x, c.y, c.found.value, c.found.bits,
                     c.expected.value, c.expected.bits);
    return c.differences == 0;
}

/* Poison is so near to zero that it could pass within a tolerance. */
static bool floats_written(const lk_array *image) {
    const int64_t count = row_bytes(image) / (int64_t)sizeof(uint32_t);
    for (int64_t y = 0; y < image->shape[0]; y++) {
        const uint32_t *words = lk_array_row(image, y);
        for (int64_t i = 0; i < count; i++)
            if (words[i] == POISON * 0x01010101U)
                return LK_FAIL(false, "float %" PRId64 " was not written", y * count + i);
    }
    return true;
}

/* Looks at the gap before each row, in rising order of address, and at the one after the last. */
static bool guards_intact(const lk_guarded *guarded) {
    const lk_array *image = &guarded->host;
    const int64_t rows = image->shape[0];
    const int64_t lowest = image->offset + lk_min(0, (rows - 1) * image->strides[0]);
    const uint8_t *bytes = guarded->block.data;
    int64_t at = 0;
    for (int64_t row = 0; row <= rows; row++, at += row_bytes(image)) {
        const int64_t end =
            row < rows ? lowest + row * llabs(image->strides[0]) : guarded->block.shape[0];
        for (; at < end; at++)
            if (bytes[at] != POISON) {
                lk_error_set("a guard was overwritten, %" PRId64 " bytes from the first element",
                             at - image->offset);
                return false;
            }
    }
    return true;
}

lk_status lk_guarded_verify(const lk_guarded *guarded, const lk_array *expected, bool *matched) {
    if (guarded->device)
        LK_TRY(lk_array_copy(guarded->device, &guarded->block, &guarded->resident));
    const lk_array *host = &guarded->host;
    if (!(expected ? elements_match(host, expected) : floats_written(host)) ||
        !guards_intact(guarded))
        *matched = false;
    return LK_OK;
}
