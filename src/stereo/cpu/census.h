/* Making SGM's planes on the CPU, in plain loops that the compiler vectorises. */
#ifndef LK_STEREO_CPU_CENSUS_H
#define LK_STEREO_CPU_CENSUS_H

#include "stereo/cpu/planes.h"

enum {
    CENSUS_SIDE = 2 * STEREO_CENSUS_REACH + 1
};

/* The rows that a code reads, with their edge pixels repeated, so that no loop has a tail. */
typedef struct neighbourhood {
    uchar *rows[CENSUS_SIDE]; /* a ring; each points to its first repeated pixel */
} neighbourhood;

LK_INLINE int64_t padded_row_bytes(const stereo_settings *settings) {
    return lk_round_up((int64_t)(settings->width + CENSUS_SIDE) * settings->pixel_bytes,
                       LK_CACHE_LINE);
}

/* Moves the neighbourhood down, so that its last row is row y of the image, or the nearest. */
static void enter_row(const stereo_settings *settings, stereo_image image, int y,
                      neighbourhood *n) {
    const int64_t bytes = settings->pixel_bytes, width = settings->width;
    const uchar *from = image.pixels + lk_clamp(y, 0, settings->height - 1) * image.stride;
    uchar *row = n->rows[0];
    memmove((void *)n->rows, (void *)(n->rows + 1), (CENSUS_SIDE - 1) * sizeof *n->rows);
    n->rows[CENSUS_SIDE - 1] = row;
    memcpy(row + STEREO_CENSUS_REACH * bytes, from, (size_t)(width * bytes));
    for (int64_t i = 0; i < STEREO_CENSUS_REACH * bytes; i++) {
        row[i] = from[i % bytes];
        row[(STEREO_CENSUS_REACH + width) * bytes + i] = from[(width - 1) * bytes + i % bytes];
    }
}

LK_INLINE int near_pixel(const neighbourhood *n, int pixel_bytes, int x, int dx, int dy) {
    const stereo_image row = {n->rows[STEREO_CENSUS_REACH + dy], 0};
    return stereo_pixel(row, pixel_bytes, x + STEREO_CENSUS_REACH + dx, 0);
}

/* Pixels [from, to) of one plane. `pixel_bytes` and `nibble` are constants at each call. */
LK_INLINE void encode_nibble(neighbourhood n, int pixel_bytes, int nibble, int from, int to,
                             uchar step, uchar *restrict plane) {
    for (int x = from; x < to; x++) {
        const int centre = near_pixel(&n, pixel_bytes, x, 0, 0);
        uchar bits = 0;
        int bit = 0;
#pragma GCC unroll 64
        for (int i = 0; i < CENSUS_SIDE * CENSUS_SIDE; i++) {
            const int dx = i % CENSUS_SIDE - STEREO_CENSUS_REACH;
            const int dy = i / CENSUS_SIDE - STEREO_CENSUS_REACH;
            if (stereo_census_takes(dx, dy) && bit++ / 4 == nibble)
                bits = (uchar)(2 * bits + (near_pixel(&n, pixel_bytes, x, dx, dy) < centre));
        }
        plane[x - from] = (uchar)(bits * step);
    }
}

LK_INLINE void encode_links(neighbourhood n, int pixel_bytes, const stereo_frame *frame, int axis,
                            int y, uchar *restrict links) {
    const int width = frame->settings.width, p2 = frame->settings.p2;
    const stereo_contrast contrast = *frame->contrast;
    const int dx = stereo_axis_dx(axis), dy = axis != STEREO_ROWS;
    for (int x = 0; x < width; x++)
        links[x] = (uchar)stereo_jump(p2, contrast, near_pixel(&n, pixel_bytes, x, 0, 0),
                                      near_pixel(&n, pixel_bytes, x, -dx, -dy));
    links[0] = (uchar)stereo_link(frame, axis, 0, y);
    links[width - 1] = (uchar)stereo_link(frame, axis, width - 1, y);
    links[-1] = links[width] = 0;
}

LK_INLINE void encode_row(const stereo_frame *frame, int pixel_bytes, const neighbourhood *left,
                          const neighbourhood *right, int y) {
    const stereo_settings *settings = &frame->settings;
    const planes p = planes_of(settings, frame->left_plane);
    const int origin = stereo_plane_origin(settings, true);
    const int from = (int)lk_clamp(0, origin, origin + p.pitch);
    const int to = (int)lk_clamp(settings->width, from, origin + p.pitch);
#pragma GCC unroll 8
    for (int nibble = 0; nibble < NIBBLES; nibble++) {
        uchar *plane = plane_row(&p, RIGHT_PLANES + nibble, y);
        memset(plane, OUTSIDE_NIBBLE, (size_t)(from - origin));
        encode_nibble(*right, pixel_bytes, nibble, from, to, 1, plane + (from - origin));
        memset(plane + (to - origin), OUTSIDE_NIBBLE, (size_t)(origin + p.pitch - to));
        encode_nibble(*left, pixel_bytes, nibble, 0, settings->width, TABLE_STEP,
                      plane_row(&p, LEFT_PLANES + nibble, y));
    }
    for (int axis = 0; axis < settings->paths / 2; axis++)
        encode_links(*left, pixel_bytes, frame, axis, y, plane_row(&p, LINK_PLANES + axis, y));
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

static void encode(const stereo_frame *frame, lk_stereo_band band, void *scratch) {
    const stereo_settings *settings = &frame->settings;
    neighbourhood left, right;
    for (int i = 0; i < CENSUS_SIDE; i++) {
        left.rows[i] = (uchar *)scratch + i * padded_row_bytes(settings);
        right.rows[i] = left.rows[i] + CENSUS_SIDE * padded_row_bytes(settings);
    }
    for (int y = band.top - CENSUS_SIDE + 1; y < band.top + band.rows; y++) {
        enter_row(settings, frame->left, y + STEREO_CENSUS_REACH, &left);
        enter_row(settings, frame->right, y + STEREO_CENSUS_REACH, &right);
        if (y < band.top)
            continue;
        if (settings->pixel_bytes == 1)
            encode_row(frame, 1, &left, &right, y);
        else
            encode_row(frame, 2, &left, &right, y);
        if (settings->mask)
            mask_row(frame, y);
    }
}

#endif
