/* Choosing the kernels of a tuned transform. */
#include "signal/gpu/shape.h"

#include "signal/twiddles.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    LONGEST_FRAME = 8192, /* in one kernel */
    LONGEST_COLUMN = 512, /* so that a group has 8 of them, and reads whole sectors of memory */
    GROUP_POINTS = 4096,
    USUAL_POINTS = 16, /* of a member */
    MOST_POINTS = 36,
    UNIT_REGISTERS = 65536,
    UNIT_LOCAL_BYTES = 200 << 10,
    LEAST_LOCAL_BYTES = 24 << 10
};

bool lk_signal_shape_fits(const lk_gpu_limits *limits) {
    return limits->group_items >= SIGNAL_ITEMS && limits->local_bytes >= LEAST_LOCAL_BYTES;
}

static bool is_power_of_two(int n) {
    return (n & (n - 1)) == 0;
}

/* Odd radices first, and then the fewest and most even powers of two up to `largest`. */
static void choose_radices(lk_signal_shape *s, int largest) {
    int left = s->part;
    s->passes = 0;
    for (int radix = SIGNAL_LARGEST_FACTOR; radix > 1; radix -= 2)
        for (; left % radix == 0; left /= radix)
            s->radices[s->passes++] = radix;
    int bits = __builtin_ctz(left);
    for (int passes = (int)lk_divide_up(bits, __builtin_ctz(largest)); passes > 0; passes--) {
        const int taken =
            s->passes ? (int)lk_divide_up(bits, passes) : (int)lk_min(bits, __builtin_ctz(largest));
        s->radices[s->passes++] = 1 << taken;
        bits -= taken;
    }
}

static int count_points(const lk_signal_shape *s, int team, int pass) {
    return (int)lk_divide_up(s->part / s->radices[pass], team) * s->radices[pass];
}

static void set_team(lk_signal_shape *s, int team, int most_items, int lanes) {
    s->team = team;
    s->points = 0;
    for (int pass = 0; pass < s->passes; pass++)
        s->points = (int)lk_max(s->points, count_points(s, team, pass));
    s->teams = (int)lk_max(lk_min(most_items / team, GROUP_POINTS / s->part), 1);
    (void)lanes;
}

/* The team that leaves the fewest lanes idle, with about the usual number of points each. */
static void choose_team(lk_signal_shape *s, const lk_gpu_limits *limits) {
    const int most_items = (int)lk_min(limits->group_items, 2 * SIGNAL_ITEMS);
    double least_cost = INFINITY;
    int best = most_items;
    for (int team = 1; team <= lk_min(most_items, s->part); team++) {
        set_team(s, team, SIGNAL_ITEMS, limits->lanes);
        double cost = 0;
        for (int pass = 0; pass < s->passes; pass++)
            cost += count_points(s, team, pass);
        cost *= (double)lk_round_up(team * s->teams, limits->lanes) / s->teams;
        cost *= 1 + 0.02 * abs(s->points - USUAL_POINTS);
        if (s->points <= MOST_POINTS && cost < least_cost) {
            least_cost = cost;
            best = team;
        }
    }
    set_team(s, best, SIGNAL_ITEMS, limits->lanes);
}

static int tweak(const char *name, int value) {
    const char *text = getenv(name);
    return text ? atoi(text) : value;
}

/* What a member keeps from frame to frame, as far as its registers go. */
static void choose_kept(const lk_signal_setup *setup, lk_signal_shape *s) {
    const bool raw = s->source == SIGNAL_FROM_SAMPLES;
    const int first = count_points(s, s->team, 0), items = s->team * s->teams;
    const int words = raw ? (int)lk_divide_up(setup->coding.bytes * setup->coding.parts, 4) : 2;
    s->groups =
        (int)lk_max(UNIT_REGISTERS / (s->points > 20 ? 256 : 128) / lk_round_up(items, 32), 1);
    s->groups = tweak("T_GROUPS", s->groups);
    int spare =
        (int)lk_min(UNIT_REGISTERS / s->groups / lk_round_up(items, 32), 255) - 16 - 2 * s->points;
    if (s->sink == SIGNAL_TO_SUMS)
        spare -= count_points(s, s->team, s->passes - 1);
    s->ahead = words * first <= spare && words <= 2;
    s->ahead = tweak("T_AHEAD", s->ahead);
    spare -= s->ahead * words * first;
    if (raw)
        spare -= setup->length > setup->bins.size || setup->options.window != LK_SIGNAL_BOXCAR
                     ? first
                     : 0;
    for (int pass = 0, span = 1; pass < s->passes; span *= s->radices[pass++]) {
        const int rounds = s->team % span ? count_points(s, s->team, pass) / s->radices[pass] : 1;
        spare -= span * s->span > 1 ? 2 * rounds * signal_count_twiddles(s->radices[pass]) : 0;
        s->kept_passes += spare >= 0;
    }
    s->kept_passes = (int)lk_min(tweak("T_KEPT", s->kept_passes), s->passes);
}

static void complete_shape(const lk_signal_setup *setup, const lk_gpu_limits *limits,
                           lk_signal_shape *s) {
    const bool whole = s->part == setup->length;
    s->padded = is_power_of_two(s->part);
    if (s->padded) {
        /* A short frame is spread over 4 or 8 members, so that they write whole sectors. */
        int points = s->part > GROUP_POINTS ? 32 : s->part > 64 ? 16 : s->part > 16 ? 8 : 4;
        points = (int)lk_min(tweak("T_POINTS", points), s->part);
        choose_radices(s, points);
        set_team(s, s->part / points, tweak("T_ITEMS", SIGNAL_ITEMS), limits->lanes);
    } else {
        choose_radices(s, tweak("T_RADIX", USUAL_POINTS));
        choose_team(s, limits);
    }
    s->pitch = (s->part + (s->padded ? s->part / s->radices[0] : 0)) | !whole;
    s->halved = s->teams * s->pitch * 8 > limits->local_bytes;
    choose_kept(setup, s);
    if (getenv("T_SHOW"))
        fprintf(stderr,
                "part %d r %d %d %d %d (%d) team %d x%d groups %d points %d kept %d ahead %d "
                "halved %d\n",
                s->part, s->radices[0], s->radices[1], s->radices[2], s->radices[3], s->passes,
                s->team, s->teams, s->groups, s->points, s->kept_passes, s->ahead, s->halved);
}

/* Splits a length into `count` factors of which the largest is least, and returns that. */
static int split_length(int length, int count, int *parts) {
    int best = INT32_MAX;
    parts[0] = length;
    if (count == 1)
        return length;
    for (int part = LONGEST_COLUMN; part > 1 && pow(part, count) >= length; part--) {
        int rest[LK_SIGNAL_MOST_PARTS];
        if (length % part || split_length(length / part, count - 1, rest) > part)
            continue;
        best = parts[0] = part;
        memcpy(parts + 1, rest, (size_t)(count - 1) * sizeof *rest);
    }
    return best;
}

int lk_signal_shapes_choose(const lk_signal_setup *setup, const lk_gpu_limits *limits,
                            lk_signal_shape shapes[2 * LK_SIGNAL_MOST_PARTS]) {
    int parts[LK_SIGNAL_MOST_PARTS] = {setup->length};
    int count = 1;
    if (setup->length > lk_min(LONGEST_FRAME, limits->local_bytes / 5))
        for (count = 2; split_length(setup->length, count, parts) > LONGEST_COLUMN;)
            count++;
    const int total = setup->length > setup->bins.size ? 2 * count : count;
    const int last = setup->options.operation == LK_SIGNAL_FFT ? SIGNAL_TO_RESULT : SIGNAL_TO_SUMS;
    for (int i = 0, span = 1; i < total; i++) {
        const int sink = i == total - 1   ? last
                         : i == count - 1 ? SIGNAL_TO_FILTER
                                          : SIGNAL_TO_POINTS;
        shapes[i] = (lk_signal_shape){i ? SIGNAL_FROM_POINTS : SIGNAL_FROM_SAMPLES, sink,
                                      .part = parts[i % count], .span = span};
        complete_shape(setup, limits, &shapes[i]);
        span = i == count - 1 ? 1 : span * parts[i % count];
    }
    return total;
}
