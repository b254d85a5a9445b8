/* Draws the stereo pairs that the cases name. */
#include "bench/scene.h"
#include "bench/stereo.h"

#include "core/base.h"

#include <math.h>

typedef struct pixel {
    const lk_case *c;
    uint32_t seed;
    int x, y;
    bool right;
} pixel;

static float level_at(uint32_t seed, int x, int y) {
    return (float)lk_random_at(seed, x, y) * 0x1p-32F;
}

static float noise(const pixel *p) {
    return level_at(2 * p->seed + p->right, p->x, p->y);
}

/* A texture that the left image sees `steps` into the range. The little noise keeps the best cost
 * above 0, where the uniqueness test could not fail. */
static float shifted(const pixel *p, int steps) {
    const int disparity = p->right ? 0 : p->c->options.stereo.min_disparity + steps;
    return 0.97F * level_at(~p->seed, p->x - disparity, p->y) + 0.03F * noise(p);
}

static float terraces(const pixel *p) {
    const int count = p->c->options.stereo.disparities;
    const int size = (int)lk_max(p->c->options.stereo.window, 3) + 4;
    const int across = p->x / (2 * size);
    const int down = p->y / size;
    const int turn = (across + down) % 5; /* two blocks in five are at the ends of the range */
    if (turn < 2)
        return shifted(p, turn * (count - 1));
    return shifted(p, (int)(lk_random_at(p->seed, across, down) % (uint32_t)count));
}

static float spiral(const pixel *p) {
    const double turns = 4;
    const double across = 2.0 * p->x / p->c->columns - 1;
    const double down = 2.0 * p->y / p->c->rows - 1;
    const double phase = turns * fmax(fabs(across), fabs(down)) + atan2(down, across) / (2 * M_PI);
    return shifted(p, phase - floor(phase) < 0.5 ? 1 : 6);
}

static float fading(const pixel *p) {
    const float share = (float)(p->x + p->y) / (float)(p->c->columns + p->c->rows);
    return 0.5F + share * share * share * (shifted(p, p->c->options.stereo.disparities / 2) - 0.5F);
}

static float flat(const pixel *p) {
    return level_at(p->seed, 1, 1);
}

static float periodic(const pixel *p) {
    return level_at(p->seed, (p->x + 2 * p->right) % 5, p->y % 3);
}

/* The upper half is pure. Below it more and more pixels flip, so that sums lie on both sides of
 * any limit, and one that wraps or saturates changes the winner. */
static float sprinkled(const pixel *p, bool white) {
    return (float)(white != (noise(p) < (float)p->y / (float)p->c->rows - 0.5F));
}

static float opposite(const pixel *p) {
    return sprinkled(p, !p->right);
}

static float checkers(const pixel *p) {
    return sprinkled(p, (p->x / 2 + p->y / 2 + p->right) % 2);
}

static float binary(const pixel *p) {
    return roundf(noise(p));
}

static const struct {
    const char *name;
    float (*level)(const pixel *p);
} patterns[LK_PAIR_COUNT] = {
    [LK_PAIR_SCENE] = {"scene", NULL},           [LK_PAIR_NOISE] = {"noise", noise},
    [LK_PAIR_TERRACES] = {"terraces", terraces}, [LK_PAIR_SPIRAL] = {"spiral", spiral},
    [LK_PAIR_FADING] = {"fading", fading},       [LK_PAIR_FLAT] = {"flat", flat},
    [LK_PAIR_PERIODIC] = {"periodic", periodic}, [LK_PAIR_OPPOSITE] = {"opposite", opposite},
    [LK_PAIR_CHECKERS] = {"checkers", checkers}, [LK_PAIR_BINARY] = {"binary", binary},
};

const char *lk_stereo_pattern_name(int pattern) {
    return patterns[pattern].name;
}

/* Blocks and single pixels are left out, and any value but 0 stands for the rest. */
static void draw_mask(const lk_case *c, uint32_t seed, const lk_array *mask) {
    for (int y = 0; y < c->rows; y++) {
        uint8_t *row = lk_array_row(mask, y);
        for (int x = 0; x < c->columns; x++)
            row[x] = lk_random_at(seed, x / 11, y / 7) % 6 ? lk_random_at(~seed, x, y) % 64 * 4 : 0;
    }
}

void lk_stereo_generate(const lk_case *c, uint32_t seed, const lk_array *inputs) {
    draw_mask(c, seed, &inputs[LK_PAIR_MASK]);
    if (c->pattern == LK_PAIR_SCENE) {
        lk_scene_draw(&inputs[0], &inputs[1], NULL, c->options.stereo.min_disparity,
                      c->options.stereo.disparities, seed);
        return;
    }
    for (int side = 0; side < 2; side++)
        for (int y = 0; y < c->rows; y++) {
            void *row = lk_array_row(&inputs[side], y);
            for (int x = 0; x < c->columns; x++)
                lk_pixel_store(row, c->type, x,
                               patterns[c->pattern].level(&(pixel){c, seed, x, y, side == 1}));
        }
}
