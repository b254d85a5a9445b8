/* A generated stereo pair whose true disparity is known. */
#ifndef LK_BENCH_SCENE_H
#define LK_BENCH_SCENE_H

#include "lockstep/core.h"

/* Draws a room with a few objects in it, as two rectified cameras with a little noise and unequal
 * gain see it. The images are in host memory and have one shape and type, LK_U8 or LK_U16. `truth`
 * is LK_F32, or null. The disparities fill most of the range, but span at most a quarter of the
 * width. The seed changes textures and noise, not the geometry. */
LK_API void lk_scene_draw(const lk_array *left, const lk_array *right, const lk_array *truth,
                          int min_disparity, int disparities, uint32_t seed);

/* The same room, with its objects and a board on the wall painted almost plain. */
void lk_scene_draw_plain(const lk_array *left, const lk_array *right, const lk_array *truth,
                         int min_disparity, int disparities, uint32_t seed);

/* Stores a level, from 0 for black to 1 for white, in an LK_U8 or LK_U16 image's row. */
static inline void lk_pixel_store(void *row, lk_type type, int64_t x, float level) {
    const float clipped = level < 0 ? 0 : (level > 1 ? 1 : level);
    if (type == LK_U8)
        ((uint8_t *)row)[x] = (uint8_t)(clipped * UINT8_MAX + 0.5F);
    else
        ((uint16_t *)row)[x] = (uint16_t)(clipped * UINT16_MAX + 0.5F);
}

#endif
