/* Which points of a transform a work-item has in each pass, and how they change hands.
 *
 * A team of work-items transforms SIGNAL_PART points. That is a whole frame, or one column of a
 * frame that takes several kernels; earlier ones have then made transforms of SIGNAL_SPAN points.
 * In each pass a member does one butterfly in each round. */
typedef float signal_lane;
typedef signal_complex signal_point;
#define signal_splat(value) ((float)(value))
#define signal_fuse_off(a, b, c) lk_fuse(-(a), b, c)
#define signal_fuse(a, b, c) lk_fuse(a, b, c)

#define SIGNAL_COLUMNS (SIGNAL_LENGTH / SIGNAL_PART)
#define SIGNAL_LAST (SIGNAL_PASSES - 1)

LK_INLINE int signal_radix(int pass) {
    return (int)((lk_ulong)SIGNAL_RADICES >> 8 * pass & 0xFF);
}

/* The length of the team's transforms before a pass. */
LK_INLINE int signal_span(int pass) {
    int span = 1;
    LK_UNROLL
    for (int earlier = 0; earlier < SIGNAL_PASSES; earlier++)
        span *= earlier < pass ? signal_radix(earlier) : 1;
    return span;
}

LK_INLINE int signal_butterflies(int pass) {
    return SIGNAL_PART / signal_radix(pass);
}

LK_INLINE int signal_rounds(int pass) {
    return (signal_butterflies(pass) + SIGNAL_TEAM - 1) / SIGNAL_TEAM;
}

LK_INLINE int signal_points(int pass) {
    return signal_rounds(pass) * signal_radix(pass);
}

typedef struct signal_member {
    uint team, place, column;
    signal_share share;
} signal_member;

/* Neighbouring work-items are in one team or, if `across`, in the teams of neighbouring columns. */
LK_INLINE signal_member signal_find_member(const signal_split *split, bool across) {
    const uint item = lk_item_x();
    const uint team = across || SIGNAL_TEAMS == 1 ? item % SIGNAL_TEAMS : item / SIGNAL_TEAM;
    const uint among_all = lk_group_x() * SIGNAL_TEAMS + team;
    const signal_member member = {team, across ? item / SIGNAL_TEAMS : item % SIGNAL_TEAM,
                                  among_all % SIGNAL_COLUMNS,
                                  signal_find_share(split, among_all / SIGNAL_COLUMNS)};
    return member;
}

/* How far the butterfly of a member's point i is from its first. */
LK_INLINE int signal_butterfly_offset(int pass, int i) {
    return i / signal_radix(pass) * SIGNAL_TEAM;
}

/* Whether its point i is in use: a pass's last round may leave members idle. */
LK_INLINE bool signal_has_point(const signal_member *m, int pass, int i) {
    const int left = signal_butterflies(pass) - signal_butterfly_offset(pass, i);
    return left >= SIGNAL_TEAM || m->place < left;
}

/* How far point i is from its first, as a pass reads them, and as the last one leaves them. */
LK_INLINE int signal_point_offset(int pass, int i) {
    return signal_butterfly_offset(pass, i) + i % signal_radix(pass) * signal_butterflies(pass);
}

/* For a power of two, a gap after each of the first pass's butterflies spreads them over the banks.
 * An index's parts then share no bit, so each can be padded alone. Other lengths start with an odd
 * radix, which needs none. */
LK_INLINE uint signal_pad(uint index) {
    return SIGNAL_PADDED ? index + index / signal_radix(0) : index;
}

/* Where a pass leaves the first point of a butterfly. */
LK_INLINE uint signal_spread(int pass, uint butterfly) {
    const uint span = signal_span(pass);
    return butterfly / span * span * signal_radix(pass) + butterfly % span;
}

/* Points cross local memory whole or, if they would not fit, one part after the other. */
#if SIGNAL_HALVED
typedef float signal_cell;
#define signal_part(point, part) (*((part) ? &(point).im : &(point).re))
#else
typedef signal_point signal_cell;
#define signal_part(point, part) (point)
#endif

/* Teams keep to their own cells only if they lie one after another and have no idle points. */
LK_INLINE void signal_await_team(void) {
    lk_barrier_within(SIGNAL_COLUMNS == 1 && SIGNAL_PADDED ? SIGNAL_TEAM : 0);
}

/* Where a pass leaves a member's point i: a pointer that it keeps, and a constant. */
LK_INLINE LK_LOCAL signal_cell *signal_cell_after(LK_LOCAL signal_cell *board,
                                                  const signal_member *m, int pass, int i) {
    const uint round = signal_butterfly_offset(pass, i), span = signal_span(pass);
    const uint apart = SIGNAL_PADDED || SIGNAL_TEAM % span == 0 ? round : 0;
    board += m->team * SIGNAL_PITCH + signal_pad(signal_spread(pass, m->place + round - apart));
    return board + signal_pad(signal_spread(pass, apart) + i % signal_radix(pass) * span);
}

/* From the places after a pass to those before the next. */
LK_INLINE void signal_exchange(LK_LOCAL signal_cell *board, const signal_member *giver,
                               const signal_member *taker, int pass, signal_point *v) {
    LK_LOCAL const signal_cell *own =
        board + (taker->team * SIGNAL_PITCH + signal_pad(taker->place));
    LK_UNROLL
    for (int part = 0; part <= SIGNAL_HALVED; part++) {
        signal_await_team();
        LK_UNROLL
        for (int i = 0; i < signal_points(pass); i++)
            if (signal_has_point(giver, pass, i))
                *signal_cell_after(board, giver, pass, i) = signal_part(v[i], part);
        signal_await_team();
        LK_UNROLL
        for (int i = 0; i < signal_points(pass + 1); i++) /* idle points read what is there */
            signal_part(v[i], part) = own[signal_pad(signal_point_offset(pass + 1, i))];
    }
}
