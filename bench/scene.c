/* Ray-traces the generated stereo scene.
 *
 * The left camera is at the origin and looks along z, with y down. The right one is beside it, with
 * its principal point moved, so a point at depth z has the disparity gain / z + shift. Every ray
 * advances 1 along z, so the distance to a hit is its depth. */
#include "bench/scene.h"

#include "bench/random.h"
#include "core/base.h"
#include "cpu/pool.h"

#include <math.h>

typedef struct vector {
    float x, y, z;
} vector;

typedef struct hit {
    float distance;
    vector normal;
    float albedo; /* 0 for the floor and the wall, which have patterns */
} hit;

typedef struct view {
    const lk_array *images[2];
    const lk_array *truth;
    float width, height;
    float gain, shift;
    uint32_t seed;
    bool plain;
} view;

/* The picture is 1 wide at depth 1, and is stretched to the image's shape. */
static const float view_top = -0.2F, view_height = 0.5625F;
static const float nearest = 2.75F, farthest = 10;
static const float floor_y = 1, wall_z = 8, wall_slant = 0.35F;
static const vector to_light = {-0.48F, -0.64F, -0.6F};
static const vector box_centre = {1.45F, 0.3F, 5.6F}, box_half = {0.55F, 0.7F, 0.55F};
static const float box_cosine = 0.87758F, box_sine = 0.47943F;
static const vector board_centre = {-0.1F, -0.55F, 0}, board_half = {1.2F, 0.7F, 0};
static const float board_albedo = 0.85F;
static const float plain_roughness = 0.1F; /* it leaves a grain about as faint as the noise */
static const struct {
    vector centre;
    float radius, albedo;
} balls[] = {
    {{-1.35F, 0.2F, 5.3F}, 0.8F, 0.9F},
    {{-0.12F, 0.6F, 3.9F}, 0.4F, 0.6F},
    {{1.45F, -0.68F, 5.6F}, 0.28F, 0.95F},
    {{1.1F, 0.78F, 3.5F}, 0.22F, 0.85F},
};

static float dot(vector a, vector b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static vector advance(vector from, vector along, float distance) {
    return (vector){from.x + distance * along.x, from.y + distance * along.y,
                    from.z + distance * along.z};
}

static vector turn(vector v, float cosine, float sine) {
    return (vector){cosine * v.x + sine * v.z, v.y, cosine * v.z - sine * v.x};
}

static void meet_balls(vector from, vector along, hit *first) {
    const float length = dot(along, along);
    for (int i = 0; i < LK_COUNT(balls); i++) {
        const vector offset = advance(from, balls[i].centre, -1);
        const float radius = balls[i].radius;
        const float half = dot(offset, along);
        const float square = half * half - length * (dot(offset, offset) - radius * radius);
        if (square <= 0)
            continue;
        const float distance = (-half - sqrtf(square)) / length;
        if (distance > 0 && distance < first->distance) {
            const vector outward = advance(offset, along, distance);
            *first = (hit){distance, advance((vector){0}, outward, 1 / radius), balls[i].albedo};
        }
    }
}

/* A ray is inside the box where it is between all three pairs of faces. */
static void meet_box(vector from, vector along, hit *first) {
    static const vector axes[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    const vector start = turn(advance(from, box_centre, -1), box_cosine, box_sine);
    const vector step = turn(along, box_cosine, box_sine);
    hit entry = {0, {0}, 0.8F};
    float leave = first->distance;
    for (int i = 0; i < LK_COUNT(axes) && entry.distance < leave; i++) {
        const float rate = 1 / dot(step, axes[i]);
        const float middle = -dot(start, axes[i]) * rate;
        const float reach = dot(box_half, axes[i]) * fabsf(rate);
        if (middle - reach > entry.distance) {
            entry.distance = middle - reach;
            entry.normal = advance((vector){0}, axes[i], rate > 0 ? -1 : 1);
        }
        if (middle + reach < leave)
            leave = middle + reach;
    }
    entry.normal = turn(entry.normal, box_cosine, -box_sine);
    if (entry.distance > 0 && entry.distance < leave)
        *first = entry;
}

static hit meet_objects(vector from, vector along, hit behind) {
    meet_balls(from, along, &behind);
    meet_box(from, along, &behind);
    return behind;
}

static hit meet_room(vector from, vector along) {
    /* The limit keeps a ray that a large shift turns away from the wall at a finite depth. */
    const float closing = 1 - wall_slant * along.x;
    const float wall = (wall_z + wall_slant * from.x) / (closing > 0.1F ? closing : 0.1F);
    if (along.y * wall > floor_y)
        return (hit){floor_y / along.y, {0, -1, 0}, 0};
    return (hit){wall, {0.33F, 0, -0.94F}, 0};
}

static int64_t round_down(float value) {
    const int64_t whole = (int64_t)value;
    return whole - (value < (float)whole);
}

/* From -0.5 to 0.5. */
static float noise(uint32_t seed, int64_t x, int64_t y) {
    return (float)lk_random_at(seed, x, y) * 0x1p-32F - 0.5F;
}

static float smooth_noise(uint32_t seed, float x, float y) {
    const int64_t i = round_down(x);
    const int64_t j = round_down(y);
    const float s = x - (float)i;
    const float t = y - (float)j;
    return (1 - t) * ((1 - s) * noise(seed, i, j) + s * noise(seed, i + 1, j)) +
           t * ((1 - s) * noise(seed, i, j + 1) + s * noise(seed, i + 1, j + 1));
}

/* Bricks or floorboards of unit size: each has its own tone, and a soft dark joint. */
static float courses(uint32_t seed, float along, float across, float length) {
    const int64_t course = round_down(across);
    const float position = along / length + noise(seed, 0, course);
    const int64_t piece = round_down(position);
    const float to_end = (0.5F - fabsf(position - (float)piece - 0.5F)) * length;
    const float to_side = 0.5F - fabsf(across - (float)course - 0.5F);
    const float joint = (to_end < to_side ? to_end : to_side) * 12;
    return (1 + 0.3F * noise(seed, piece, course)) * (joint < 1 ? 0.55F + 0.45F * joint : 1);
}

static bool is_on_board(vector point) {
    return fabsf(point.x - board_centre.x) < board_half.x &&
           fabsf(point.y - board_centre.y) < board_half.y;
}

static float shade(const view *v, vector point, const hit *surface) {
    float albedo = surface->albedo;
    if (v->plain && albedo == 0 && is_on_board(point))
        albedo = board_albedo;
    const float roughness = v->plain && albedo != 0 ? plain_roughness : 1;
    if (albedo == 0)
        albedo = surface->normal.y < 0 ? 0.66F * courses(v->seed, point.z, point.x * 3, 6)
                                       : 0.62F * courses(v->seed, point.x * 3, point.y * 3, 2.4F);
    /* Grain is laid out in the left image, so that it is as fine as the pixels at any depth. */
    const float x = point.x / point.z * v->width;
    const float y = point.y / point.z * v->height / view_height;
    const float grain = 0.3F * smooth_noise(v->seed + 1, x * 0.55F, y * 0.55F) +
                        0.16F * smooth_noise(v->seed + 2, x * 0.17F, y * 0.17F);
    const float facing = dot(surface->normal, to_light);
    const vector above = advance(point, surface->normal, 1e-3F);
    const bool lit =
        facing > 0 && meet_objects(above, to_light, (hit){.distance = INFINITY}).albedo == 0;
    return albedo * (1 + roughness * grain) * (0.42F + (lit ? 0.62F * facing : 0));
}

static void draw_row(void *context, int64_t index, int) {
    const view *v = context;
    const int64_t y = index / 2;
    const bool right = index % 2;
    const lk_array *image = v->images[right];
    void *row = lk_array_row(image, y);
    float *truth = v->truth && !right ? lk_array_row(v->truth, y) : NULL;
    const vector from = {right ? v->gain / v->width : 0, 0, 0};
    for (int64_t x = 0; x < image->shape[1]; x++) {
        const vector along = {((float)x + 0.5F + (right ? v->shift : 0)) / v->width - 0.5F,
                              view_top + ((float)y + 0.5F) / v->height * view_height, 1};
        const hit surface = meet_objects(from, along, meet_room(from, along));
        const float level = shade(v, advance(from, along, surface.distance), &surface);
        lk_pixel_store(row, image->type, x,
                       level * (right ? 0.92F : 1) + 0.012F * noise(v->seed + 3, x, index));
        if (truth)
            truth[x] = v->gain / surface.distance + v->shift;
    }
}

static void draw(view v, int min_disparity, int disparities, uint32_t seed) {
    v.width = (float)v.images[0]->shape[1];
    v.height = (float)v.images[0]->shape[0];
    v.seed = seed * 4;
    const float span = fminf(0.85F * (float)(disparities - 1), v.width / 4);
    v.gain = span / (1 / nearest - 1 / farthest);
    v.shift = (float)min_disparity + 0.1F * span - v.gain / farthest;
    lk_parallel_for(lk_pool_default_threads(), 2 * v.images[0]->shape[0], draw_row, &v);
}

void lk_scene_draw(const lk_array *left, const lk_array *right, const lk_array *truth,
                   int min_disparity, int disparities, uint32_t seed) {
    draw((view){{left, right}, truth, .plain = false}, min_disparity, disparities, seed);
}

void lk_scene_draw_plain(const lk_array *left, const lk_array *right, const lk_array *truth,
                         int min_disparity, int disparities, uint32_t seed) {
    draw((view){{left, right}, truth, .plain = true}, min_disparity, disparities, seed);
}
