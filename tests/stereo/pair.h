/* A small 8-bit pair that a test paints and matches on the tuned CPU. */
#ifndef LK_TESTS_STEREO_PAIR_H
#define LK_TESTS_STEREO_PAIR_H

#include "bench/random.h"
#include "lockstep.h"
#include "tests/runtime/support.h"

#include <math.h>

enum {
    ROWS = 60,
    COLUMNS = 101
};

typedef struct pair {
    uint8_t left[ROWS][COLUMNS], right[ROWS][COLUMNS];
    float found[ROWS][COLUMNS];
} pair;

typedef struct box {
    int x, y, width, height;
} box;

static const box everywhere = {0, 0, COLUMNS, ROWS};

/* Clear of the borders, for the shifts and windows used here. */
static const box interior = {24, 8, COLUMNS - 48, ROWS - 16};
static const box card = {45, 15, 30, 30};

/* Paints random dots in front of what is there, at `where` in the left image. */
void paint(pair *p, box where, int disparity);

/* A wall of dots that fills both images. */
pair wall_at(int disparity);

/* That card at 14, before a wall at 2. */
pair card_before_wall(void);

lk_stereo_plan *plan_on(const char *device, const lk_array *like, const lk_stereo_options *options);
lk_status run_pair(lk_stereo_plan *plan, pair *p, const lk_run *run);
void match(pair *p, lk_stereo_options options);

/* How many results in the box are within `tolerance` of `disparity`; for NaN, how many are NaN. */
int count_near(const pair *p, box where, float disparity, float tolerance);

#define assert_all_near(p, where, disparity, tolerance) \
    assert_int_equal(count_near(p, where, disparity, tolerance), (where).width *(where).height)

#endif
