/* The tuned transform: from bytes to bins, or to sums of their powers, in registers.
 *
 * A team takes one frame after another and always has the same points of each. So its weights,
 * twiddles and sums stay in registers, the next frame's bytes arrive while it works, and memory
 * sees only those bytes. Between Stockham's passes the points change hands through local memory.
 * Issuing instructions is what bounds it.
 *
 * A longer frame takes several such kernels. Their passes are those of one long transform, so the
 * twiddles between the kernels are in the passes' own. */

/* Before which pass the next frame is fetched: the quicker way, as measured. */
#define SIGNAL_FETCHING_PASS \
    (SIGNAL_PADDED && SIGNAL_COLUMNS == 1 && SIGNAL_PASSES > 2 ? SIGNAL_LAST : 0)

typedef struct signal_twiddles {
    signal_point of[SIGNAL_PASSES][SIGNAL_POINTS];
} signal_twiddles;

LK_INLINE bool signal_is_turned(int pass) {
    return pass > 0 || SIGNAL_SPAN > 1;
}

/* A pass's table starts at its span, and has a row of that length for each twiddle. */
LK_INLINE void signal_load_twiddles(signal_twiddles *t, LK_GLOBAL const signal_complex *table,
                                    const signal_member *m, int pass) {
    const uint span = signal_span(pass), radix = signal_radix(pass);
    LK_UNROLL
    for (int i = 0; i < signal_points(pass); i++) {
        const uint offset = signal_butterfly_offset(pass, i) % span,
                   apart = SIGNAL_PADDED ? offset : 0;
        const uint place = (m->place + offset - apart) % span;
        LK_GLOBAL const signal_complex *own =
            table + (m->column % SIGNAL_SPAN + place * SIGNAL_SPAN);
        if (signal_is_turned(pass) && i % radix < signal_count_twiddles(radix))
            t->of[pass][i] = own[((1 + i % radix) * span + apart) * SIGNAL_SPAN];
    }
}

LK_INLINE void signal_run_pass(LK_LOCAL signal_cell *board, signal_twiddles *t,
                               LK_GLOBAL const signal_complex *table, const signal_member *in,
                               const signal_member *out, int pass, signal_point *v) {
    const signal_member *m = pass == SIGNAL_LAST ? out : in;
    if (pass >= SIGNAL_KEPT_PASSES)
        signal_load_twiddles(t, table, m, pass);
    if (pass > 0)
        signal_exchange(board, in, m, pass - 1, v);
    const int first_start = SIGNAL_JOINED ? SIGNAL_PAIRED : SIGNAL_PLAIN;
    LK_UNROLL
    for (int i = 0; i < signal_points(pass); i += signal_radix(pass))
        signal_butterfly(v + i, signal_radix(pass),
                         signal_is_turned(pass) ? SIGNAL_TURNED : first_start, t->of[pass] + i);
}

/* Samples are loaded by accesses of `unit` bytes at most. */
LK_INLINE void signal_take_turns(LK_LOCAL signal_cell *board, int unit, SIGNAL_PARAMETERS) {
    const signal_coding c = signal_get_coding(&launch);
    const int ways = launch.split.ways;
    const bool walks = SIGNAL_ROWS && launch.split.walk > 1;
    /* Neighbours read neighbouring columns. The first kernel writes each column as a row. */
    const signal_member in = signal_find_member(&launch.split, SIGNAL_COLUMNS > 1);
    const bool transposes = SIGNAL_COLUMNS > 1 && SIGNAL_SPAN == 1 && SIGNAL_PASSES > 1;
    const signal_member out = transposes ? signal_find_member(&launch.split, false) : in;
    signal_source source;
    signal_sink sink;
    signal_twiddles t;
    signal_source_open(&source, &in, &launch, samples, from);
    if (SIGNAL_KEPT_PASSES > 0)
        signal_source_load_weights(&source, &in, weights);
#define SIGNAL_KEEP(pass)          \
    if (pass < SIGNAL_KEPT_PASSES) \
        signal_load_twiddles(&t, twiddles, pass == SIGNAL_LAST ? &out : &in, pass);
    SIGNAL_EACH_PASS(SIGNAL_KEEP);
    lk_await_turn();
    signal_sink_open(&sink, &out, &launch.split, sums);
    if (SIGNAL_SINK == SIGNAL_TO_RESULT)
        to = (LK_GLOBAL signal_complex *)(result + launch.result_first);
    int frame = in.share.first;
    if (SIGNAL_AHEAD)
        signal_source_fetch(&source, &in, frame, unit);
    /* All teams of a group reach each barrier, so those with fewer frames take idle turns. */
    LK_ROLLED
    for (int turn = 0; turn < (SIGNAL_TEAMS == 1 ? in.share.count : launch.split.turns); turn++) {
        signal_point v[SIGNAL_POINTS];
        if (!SIGNAL_AHEAD)
            signal_source_fetch(&source, &in, frame, unit);
        if (SIGNAL_KEPT_PASSES == 0)
            signal_source_load_weights(&source, &in, weights);
        signal_source_decode(&source, &in, &c,
                             SIGNAL_REMOVE_MEAN ? centres[frame] : signal_fixed_centre(&c), v);
        frame += turn + 1 < in.share.count ? ways : 0;
#define SIGNAL_RUN(pass)                                \
    if (SIGNAL_AHEAD && pass == SIGNAL_FETCHING_PASS)   \
        signal_source_fetch(&source, &in, frame, unit); \
    signal_run_pass(board, &t, twiddles, &in, &out, pass, v);
        SIGNAL_EACH_PASS(SIGNAL_RUN);
        if (turn >= out.share.count)
            continue;
        if (SIGNAL_SINK != SIGNAL_TO_SUMS) {
            signal_sink_store(&sink, &out, v, to, out.share.first + turn * ways, factors);
            continue;
        }
        signal_sink_sum(&sink, v);
        if (walks)
            signal_sink_walk(&sink, &out, &launch, result, out.share.first + turn + 1);
        else
            signal_sink_settle(&sink, &out, sums + launch.settled_first, out.share.done + turn + 1);
    }
    if (!walks)
        signal_sink_close(&sink, &out, sums);
}

/* A branch between the two inside the loop would keep loads and arithmetic from interleaving. */
#define SIGNAL_KERNEL(name, unit)                                                                 \
    LK_KERNEL_SIZED(SIGNAL_TEAM *SIGNAL_TEAMS, SIGNAL_GROUPS) name(SIGNAL_PARAMETERS) {           \
        LK_SHARED signal_cell board[SIGNAL_TEAMS * SIGNAL_PITCH + SIGNAL_TEAM];                   \
        signal_take_turns(board, unit, launch, samples, result, from, to, sums, centres, weights, \
                          twiddles, factors);                                                     \
    }

SIGNAL_KERNEL(signal_transform, 16)
#if SIGNAL_RAW && SIGNAL_SAMPLE_BYTES > 1
SIGNAL_KERNEL(signal_unaligned_transform, 1)
#endif
