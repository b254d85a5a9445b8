/* Making SGM's planes on the CPU, in plain loops that the compiler vectorises. */
#ifndef LK_STEREO_CPU_CENSUS_H
#define LK_STEREO_CPU_CENSUS_H

#include "stereo/cpu/planes.h"

enum {
    CENSUS_SIDE = 2 * STEREO_CENSUS_REACH + 1
};

/* The rows of levels that a code reads, with their ends repeated, so that no loop has a tail. A
 * level takes twice a pixel's bytes. `pixel_bytes` is a constant at each call below. */
typedef struct neighbourhood {
    void *rows[CENSUS_SIDE]; /* each points to its first repeated level */
} neighbourhood;

LK_INLINE int64_t padded_row_bytes(const stereo_settings *settings) {
    return lk_round_up(2L * (settings->width + CENSUS_SIDE) * settings->pixel_bytes, LK_CACHE_LINE);
}

LK_INLINE int level_at(const void *row, int pixel_bytes, int64_t x) {
    return pixel_bytes == 1 ? ((const int16_t *)row)[x] : ((const int32_t *)row)[x];
}

LK_INLINE void set_level(void *row, int pixel_bytes, int64_t x, int level) {
    if (pixel_bytes == 1)
        ((int16_t *)row)[x] = (int16_t)level;
    else
        ((int32_t *)row)[x] = level;
}

/* Moves the neighbourhood down, so that its last row is row y, which may be outside the image. */
LK_INLINE void enter_row(const stereo_settings *settings, int pixel_bytes, stereo_image image,
                         int y, neighbourhood *n) {
    const int width = settings->width, reach = STEREO_CENSUS_REACH;
    const int above = (int)lk_clamp(y - 1, 0, settings->height - 1);
    const int middle = (int)lk_clamp(y, 0, settings->height - 1);
    const int below = (int)lk_clamp(y + 1, 0, settings->height - 1);
    void *row = n->rows[0];
    for (int i = 0; i < CENSUS_SIDE; i++)
        n->rows[i] = i + 1 < CENSUS_SIDE ? n->rows[i + 1] : row;
    for (int x = 0; x < width; x++)
        set_level(row, pixel_bytes, reach + x,
                  stereo_blur(stereo_pixel(image, pixel_bytes, x, above),
                              stereo_pixel(image, pixel_bytes, x, middle),
                              stereo_pixel(image, pixel_bytes, x, below)));
    for (int i = 0; i < reach; i++) {
        set_level(row, pixel_bytes, i, level_at(row, pixel_bytes, reach));
        set_level(row, pixel_bytes, reach + width + i,
                  level_at(row, pixel_bytes, reach + width - 1));
    }
}

LK_INLINE int near_level(const neighbourhood *n, int pixel_bytes, int x, int dx, int dy) {
    return level_at(n->rows[STEREO_CENSUS_REACH + dy], pixel_bytes, x + STEREO_CENSUS_REACH + dx);
}

/* Four bits of stereo_census(), whose order does not matter. `nibble` is a constant too. */
LK_INLINE uchar nibble_at(const neighbourhood *n, int pixel_bytes, int nibble, int x) {
    const int centre = near_level(n, pixel_bytes, x, 0, 0);
    uint16_t bits = 0;
    int bit = 0;
#pragma GCC unroll 64
    for (int i = 0; i < CENSUS_SIDE * CENSUS_SIDE; i++) {
        const int dx = i % CENSUS_SIDE - STEREO_CENSUS_REACH;
        const int dy = i / CENSUS_SIDE - STEREO_CENSUS_REACH;
        if (stereo_census_takes(dx, dy) && bit++ / 4 == nibble)
            bits = (uint16_t)(2 * bits + (near_level(n, pixel_bytes, x, dx, dy) < centre));
    }
    return (uchar)bits;
}

/* Pixels [from, to) of one plane. */
LK_INLINE void encode_nibble(neighbourhood n, int pixel_bytes, int nibble, int from, int to,
                             uchar step, uchar *restrict plane) {
    for (int x = from; x < to; x++)
        plane[x - from] = (uchar)(nibble_at(&n, pixel_bytes, nibble, x) * step);
}

LK_INLINE void encode_links(const stereo_frame *frame, int pixel_bytes, int axis, int y,
                            uchar *restrict links) {
    const int width = frame->settings.width, p2 = frame->settings.p2;
    const stereo_contrast contrast = *frame->contrast;
    const stereo_image image = frame->left;
    const int dx = stereo_axis_dx(axis), from_y = max(y - (axis != STEREO_ROWS), 0);
    for (int x = 1; x < width - 1; x++)
        links[x] = (uchar)stereo_jump(p2, contrast, stereo_pixel(image, pixel_bytes, x, y),
                                      stereo_pixel(image, pixel_bytes, x - dx, from_y));
    links[0] = (uchar)stereo_link(frame, axis, 0, y);
    links[width - 1] = (uchar)stereo_link(frame, axis, width - 1, y);
    links[-1] = links[width] = 0;
}

LK_INLINE void encode_row(const stereo_frame *frame, int pixel_bytes, const neighbourhood *left,
                          const neighbourhood *right, int y) {
    const stereo_settings *settings = &frame->settings;
    const planes p = planes_of(settings, frame->left_plane);
    const int origin = stereo_plane_origin(settings, true);
#pragma GCC unroll 8
    for (int nibble = 0; nibble < NIBBLES; nibble++) {
        uchar *plane = plane_row(&p, RIGHT_PLANES + nibble, y);
        memset(plane, nibble_at(right, pixel_bytes, nibble, 0), (size_t)p.from);
        encode_nibble(*right, pixel_bytes, nibble, origin + (int)p.from, origin + (int)p.to, 1,
                      plane + p.from);
        memset(plane + p.to, nibble_at(right, pixel_bytes, nibble, settings->width - 1),
               (size_t)(p.pitch - p.to));
        encode_nibble(*left, pixel_bytes, nibble, 0, settings->width, TABLE_STEP,
                      plane_row(&p, LEFT_PLANES + nibble, y));
    }
    for (int axis = 0; axis < settings->paths / 2; axis++)
        encode_links(frame, pixel_bytes, axis, y, plane_row(&p, LINK_PLANES + axis, y));
}

static void mask_row(const stereo_frame *given, int y) {
    const stereo_frame frame = *given;
    const planes p = planes_of(&frame.settings, frame.left_plane);
    for (int nibble = 0; nibble < NIBBLES; nibble++) {
        uchar *plane = plane_row(&p, LEFT_PLANES + nibble, y);
        for (int x = 0; x < frame.settings.width; x++)
            plane[x] = stereo_is_masked(&frame, x, y) ? MASKED_NIBBLE * TABLE_STEP : plane[x];
    }
}

LK_INLINE int64_t encode_bytes(const stereo_settings *settings) {
    return padded_row_bytes(settings) * 2 * CENSUS_SIDE;
}

LK_INLINE void encode_with(const stereo_frame *frame, int pixel_bytes, lk_stereo_band band,
                           void *scratch) {
    const stereo_settings *settings = &frame->settings;
    neighbourhood left, right;
    for (int i = 0; i < CENSUS_SIDE; i++) {
        left.rows[i] = (uchar *)scratch + i * padded_row_bytes(settings);
        right.rows[i] = (uchar *)left.rows[i] + CENSUS_SIDE * padded_row_bytes(settings);
    }
    for (int y = band.top - CENSUS_SIDE + 1; y < band.top + band.rows; y++) {
        enter_row(settings, pixel_bytes, frame->left, y + STEREO_CENSUS_REACH, &left);
        enter_row(settings, pixel_bytes, frame->right, y + STEREO_CENSUS_REACH, &right);
        if (y < band.top)
            continue;
        encode_row(frame, pixel_bytes, &left, &right, y);
        if (settings->mask)
            mask_row(frame, y);
    }
}

static void cap_costs(const stereo_frame *frame) {
    const planes p = planes_of(&frame->settings, frame->left_plane);
    const int origin = stereo_plane_origin(&frame->settings, true);
    for (int column = 0; column < p.pitch; column++)
        most_costs(&p)[column] = (uchar)stereo_most_cost(frame, true, origin + column, 0);
}

static void encode(const stereo_frame *frame, lk_stereo_band band, void *scratch) {
    if (frame->settings.pixel_bytes == 1)
        encode_with(frame, 1, band, scratch);
    else
        encode_with(frame, 2, band, scratch);
}

#endif
