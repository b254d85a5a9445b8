/* The speckle filter on the CPU.
 *
 * Vector comparisons turn each row into bit masks, and from there the work is by the run, not by
 * the pixel: a run's number is a count of start bits, and two rows are joined once for each stretch
 * along which the same two runs touch. */
#include "stereo/cpu/kernels.h"

#include "cpu/vector.h"

enum {
    LANES = LK_VECTOR_BYTES / sizeof(float)
};

/* Bit i says whether a[i] and b[i] are connected, for `count` pixels or 64, whichever is fewer. */
static inline uint64_t connections(const stereo_settings *settings, const float *a, const float *b,
                                   int count) {
    uint64_t bits = 0;
    if (count < 64) {
        for (int i = 0; i < count; i++)
            bits |= (uint64_t)stereo_connected(settings, a[i], b[i]) << i;
        return bits;
    }
    for (int i = 0; i < 64; i += LANES)
        bits |= lk_f32_within(*(const lk_f32_unaligned *)(a + i),
                              *(const lk_f32_unaligned *)(b + i), settings->speckle_range)
                << i;
    return bits;
}

static inline uint64_t *row_of(const lk_stereo_runs *runs, uint64_t *masks, int y) {
    return masks + (int64_t)y * runs->words;
}

static inline int run_end(const uint64_t *links, int start) {
    int word = (start + 1) / 64;
    uint64_t breaks = ~links[word] & ~0ULL << (start + 1) % 64;
    while (!breaks)
        breaks = ~links[++word];
    return 64 * word + __builtin_ctzll(breaks);
}

/* Makes each run of a row a region, numbered from `next`, and returns the number after them. */
static uint find_runs(const stereo_frame *frame, const lk_stereo_runs *runs, int y, uint next) {
    const stereo_settings *settings = &frame->settings;
    const float *row = stereo_disparity_row(frame, y);
    uint64_t *starts = row_of(runs, runs->starts, y);
    uint64_t *links = row_of(runs, runs->links, y);
    uint64_t carry = 0;
    for (int word = 0, x = 0; word < runs->words; word++, x += 64) {
        const uint64_t valid = connections(settings, row + x, row + x, settings->width - x);
        const uint64_t onward = connections(settings, row + x, row + x + (x < settings->width),
                                            settings->width - x - 1);
        links[word] = onward << 1 | carry;
        starts[word] = valid & ~links[word];
        carry = onward >> 63;
    }
    runs->first[y] = next;
    for (int word = 0; word < runs->words; word++)
        for (uint64_t bits = starts[word]; bits; bits &= bits - 1, next++) {
            const int start = 64 * word + __builtin_ctzll(bits);
            runs->parents[next] = next;
            runs->sizes[next] = (uint)(run_end(links, start) - start);
        }
    return next;
}

/* No other thread joins these regions meanwhile, so each root's size can be kept up to date. */
static inline void join_runs(const lk_stereo_runs *runs, uint a, uint b) {
    a = stereo_region_root(runs->parents, a);
    b = stereo_region_root(runs->parents, b);
    if (a == b)
        return;
    runs->parents[max(a, b)] = min(a, b);
    runs->sizes[min(a, b)] += runs->sizes[max(a, b)];
}

static void stitch(const stereo_frame *frame, const lk_stereo_runs *runs, int y) {
    const float *above = stereo_disparity_row(frame, y - 1);
    const float *row = stereo_disparity_row(frame, y);
    const uint64_t *starts_above = row_of(runs, runs->starts, y - 1);
    const uint64_t *starts = row_of(runs, runs->starts, y);
    uint last_above = runs->first[y - 1] - 1; /* the last run that starts before this word */
    uint last = runs->first[y] - 1;
    uint64_t carry = 0;
    for (int word = 0, x = 0; word < runs->words; word++, x += 64) {
        const uint64_t touches =
            connections(&frame->settings, above + x, row + x, frame->settings.width - x);
        const uint64_t repeats = (touches << 1 | carry) & ~(starts[word] | starts_above[word]);
        for (uint64_t bits = touches & ~repeats; bits; bits &= bits - 1) {
            const uint64_t so_far = bits ^ (bits - 1);
            join_runs(runs, last_above + (uint)__builtin_popcountll(starts_above[word] & so_far),
                      last + (uint)__builtin_popcountll(starts[word] & so_far));
        }
        last_above += (uint)__builtin_popcountll(starts_above[word]);
        last += (uint)__builtin_popcountll(starts[word]);
        carry = touches >> 63;
    }
}

static void label(const stereo_frame *frame, const lk_stereo_runs *runs, lk_stereo_band band) {
    uint next = (uint)stereo_place(frame, 0, band.top);
    for (int y = band.top; y < band.top + band.rows; y++) {
        next = find_runs(frame, runs, y, next);
        if (y > band.top)
            stitch(frame, runs, y);
    }
}

static void erase(const stereo_frame *frame, const lk_stereo_runs *runs, int y) {
    float *row = stereo_disparity_row(frame, y);
    const uint64_t *starts = row_of(runs, runs->starts, y);
    uint run = runs->first[y];
    for (int word = 0; word < runs->words; word++)
        for (uint64_t bits = starts[word]; bits; bits &= bits - 1, run++) {
            if (runs->sizes[stereo_region_root(runs->parents, run)] > frame->settings.speckle)
                continue;
            const int start = 64 * word + __builtin_ctzll(bits);
            const int end = run_end(row_of(runs, runs->links, y), start);
            for (int x = start; x < end; x++)
                row[x] = stereo_invalid();
        }
}

const lk_stereo_speckle LK_ISA_SYMBOL(lk_stereo_speckle) = {label, stitch, erase};
