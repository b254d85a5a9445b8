/* Choosing the kernels of a tuned transform. */
#include "signal/gpu/shape.h"

#include "signal/twiddles.h"

#include <math.h>
#include <stdlib.h>

enum {
    /* In one kernel. Half of its points fit 48 KiB of local memory, or as many fewer as it has. */
    LONGEST_FRAME = 11200,
    USUAL_LOCAL_BYTES = 48 << 10,
    LEAST_LOCAL_BYTES = 24 << 10,
    LONGEST_COLUMN = 512, /* so that a group has 8 of them, and reads whole sectors of memory */
    GROUP_POINTS = 4096,
    /* Points of a member. 16 fit 128 registers. 32 take all 255, but save a pass. */
    USUAL_POINTS = 16,
    MOST_POINTS = 32,
    UNIT_POINTS = 12288, /* that a unit's registers hold beside all else */
    UNIT_REGISTERS = 65536,
    LANES = 32 /* that are given registers together */
};

bool lk_signal_shape_fits(const lk_gpu_limits *limits) {
    return limits->group_items >= SIGNAL_ITEMS && limits->local_bytes >= LEAST_LOCAL_BYTES;
}

static bool is_power_of_two(int n) {
    return (n & (n - 1)) == 0;
}

static int count_points(const lk_signal_shape *s, int team, int pass) {
    return (int)lk_divide_up(s->part / s->radices[pass], team) * s->radices[pass];
}

static void set_team(lk_signal_shape *s, int team, int most_items, int length) {
    s->team = team;
    s->points = 0;
    for (int pass = 0; pass < s->passes; pass++)
        s->points = (int)lk_max(s->points, count_points(s, team, pass));
    s->teams = (int)lk_max(lk_min(most_items / team, GROUP_POINTS / s->part), 1);
    while (s->part < length && s->teams & (s->teams - 1))
        s->teams &= s->teams - 1;
}

/* Lanes that a team occupies, times the work of each. Points that need more registers than there
 * are, and groups too narrow to read whole sectors, cost more. */
static double estimate_cost(const lk_signal_shape *s, int length, int lanes) {
    const double items = (double)lk_round_up(s->team * s->teams, lanes);
    double cost = 0;
    for (int pass = 0; pass < s->passes; pass++)
        cost += count_points(s, s->team, pass) * (3 + log2(s->radices[pass]));
    cost *= items / s->teams * (1 + 0.02 * abs(s->points - USUAL_POINTS));
    return cost * fmax(s->points * items / UNIT_POINTS, 1) *
           (s->part < length ? fmax(8.0 / s->teams, 1) : 1);
}

/* For a length that is no power of two, the cheapest of all teams. */
static void search_teams(lk_signal_shape *s, int length, const lk_gpu_limits *limits) {
    const int most_items = (int)lk_min(lk_min(limits->group_items, 2 * SIGNAL_ITEMS), s->part);
    double least_cost = INFINITY;
    lk_signal_shape tried = *s;
    for (int largest = USUAL_POINTS; largest >= 4; largest /= 2) {
        tried.passes = lk_signal_choose_radices(s->part, largest, true, tried.radices);
        for (int team = 1; team <= most_items; team++) {
            set_team(&tried, team, SIGNAL_ITEMS, length);
            const double cost = estimate_cost(&tried, length, limits->lanes);
            if (cost < least_cost && tried.passes <= LK_SIGNAL_MOST_PASSES) {
                least_cost = cost;
                *s = tried;
            }
        }
    }
}

/* For a power of two. A short frame is spread over 4 or 8 members, so that they write whole
 * sectors, and a long one has small groups, so that few members wait for each other. */
static void divide_team(lk_signal_shape *s, int length) {
    const int few = s->part > 64 ? USUAL_POINTS : s->part > 16 ? 8 : (int)lk_min(s->part, 4);
    const int points = s->part > 256 && s->part == length ? MOST_POINTS : few;
    s->passes = lk_signal_choose_radices(s->part, points, false, s->radices);
    set_team(s, s->part / points, points == MOST_POINTS ? 2 * LANES : SIGNAL_ITEMS, length);
}

/* What a member keeps from frame to frame, as far as its registers go. Some are left for addresses,
 * of which odd radices need many. */
static void choose_kept(const lk_signal_setup *setup, lk_signal_shape *s) {
    const bool raw = s->source == SIGNAL_FROM_SAMPLES, convolves = setup->length > setup->bins.size;
    const int first = count_points(s, s->team, 0);
    const int items = (int)lk_round_up(s->team * s->teams, LANES);
    const int words = raw ? (int)lk_divide_up(setup->coding.bytes * setup->coding.parts, 4) : 2;
    s->groups = (int)lk_max(UNIT_REGISTERS / (s->points > 20 ? 256 : 128) / items, 1);
    int spare = (int)lk_min(UNIT_REGISTERS / s->groups / items, 255) - 2 * s->points;
    spare -= s->padded ? 16 : convolves ? 40 : 60;
    if (s->sink == SIGNAL_TO_SUMS)
        spare -= count_points(s, s->team, s->passes - 1);
    s->ahead = words * first <= spare && words <= 2;
    spare -= s->ahead * words * first;
    if (raw && (convolves || setup->options.window != LK_SIGNAL_BOXCAR))
        spare -= first;
    for (int pass = 0, span = 1; pass < s->passes; span *= s->radices[pass++]) {
        const int rounds = s->team % span ? count_points(s, s->team, pass) / s->radices[pass] : 1;
        spare -= span * s->span > 1 ? 2 * rounds * signal_count_twiddles(s->radices[pass]) : 0;
        s->kept_passes += spare >= 0;
    }
}

static void complete_shape(const lk_signal_setup *setup, const lk_gpu_limits *limits,
                           lk_signal_shape *s) {
    s->padded = is_power_of_two(s->part);
    if (s->padded)
        divide_team(s, setup->length);
    else
        search_teams(s, setup->length, limits);
    /* An odd pitch spreads the teams of neighbouring columns over the banks. */
    s->pitch = (s->part + (s->padded ? s->part / s->radices[0] : 0)) | (s->part < setup->length);
    s->halved = (s->teams * s->pitch + s->team) * 8 > limits->local_bytes;
    choose_kept(setup, s);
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
    if (setup->length >
        LONGEST_FRAME * lk_min(limits->local_bytes, USUAL_LOCAL_BYTES) / USUAL_LOCAL_BYTES)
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
