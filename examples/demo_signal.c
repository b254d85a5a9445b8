/* Finds the spectrum and the spectrogram of a generated radio band, and draws them. */
#include "bench/random.h"
#include "demo.h"

#include <lockstep/plot.h>

#include <complex.h>
#include <math.h>
#include <stdio.h>

enum {
    RATE = 2400000,
    CENTER = 433920000,
    TONE = -675000, /* from the centre, in hertz, of the strongest signal */
    SAMPLES = RATE,
    SIZE = 1024,
    ROWS = 192
};

static uint8_t bytes[SAMPLES][2];
static float spectrum[SIZE], spectrogram[ROWS][SIZE];

static float complex wave(double amplitude, double turns) {
    const float angle = (float)(2 * M_PI * (turns - floor(turns)));
    return (float)amplitude * (cosf(angle) + sinf(angle) * I);
}

/* A steady tone, a warbling one, a chirp, and bursts that hop among four channels. */
static float complex band(double time) {
    const double slot = floor(24 * time), rise = sin(M_PI * (24 * time - slot));
    const double channel = 550e3 + 130e3 * (lk_random_at(1, (int64_t)slot, 0) % 4);
    return wave(0.25, TONE * time) + wave(0.06, -950e3 * time + 2400 * sin(2 * M_PI * 4 * time)) +
           wave(0.12, (-450e3 + 400e3 * time) * time) +
           wave(0.3 * rise * rise * rise * rise, channel * time + 0.6 * sin(2 * M_PI * 7e3 * time));
}

/* As an RTL-SDR would record it, with noise. */
static void record(void) {
    for (int i = 0; i < SAMPLES; i++) {
        const float complex sample = band((double)i / RATE);
        for (int part = 0; part < 2; part++) {
            const double noise = 0.04 * (lk_random_at(2, i, part) / (double)UINT32_MAX - 0.5);
            const double value = (part ? cimagf(sample) : crealf(sample)) + noise;
            bytes[i][part] = (uint8_t)lrint(127.4 + 128 * value);
        }
    }
}

static void report(const lk_signal_plan *plan, const lk_plot *plot, const lk_timing *timing) {
    int peak = 0;
    for (int i = 0; i < SIZE; i++)
        peak = spectrum[i] > spectrum[peak] ? i : peak;
    const double seconds = timing->upload + timing->compute + timing->download;
    printf("\nsignal  %.1f million cu8 samples, in frames of %d\n", SAMPLES / 1e6, SIZE);
    demo_print_device(lk_signal_plan_device(plan));
    printf("time    %.2f ms a spectrum, or %.0f million samples a second\n", 1e3 * seconds,
           SAMPLES / seconds / 1e6);
    printf("peak    %.3f MHz; the strongest tone is at %.3f MHz\n",
           (CENTER + (double)(plot->counts.first_bin + peak) * RATE / SIZE) / 1e6,
           (CENTER + TONE) / 1e6);
}

/* With no rows, the spectrum. */
static bool draw(const lk_device *device, int rows, const char *path) {
    const lk_signal_options options = {.operation = LK_SIGNAL_SPECTRUM,
                                       .format = {.type = LK_SIGNAL_U8, .is_complex = true},
                                       .size = SIZE,
                                       .rate = RATE,
                                       .rows = rows};
    const lk_array samples = {bytes, LK_U8, .rank = 1, .shape = {sizeof bytes}};
    const lk_array power = rows ? lk_array_image(spectrogram, LK_F32, rows, SIZE)
                                : (lk_array){spectrum, LK_F32, .rank = 1, .shape = {SIZE}};
    lk_signal_plan *plan = NULL;
    lk_timing timing;
    /* The second run is the one to time. */
    bool done = lk_signal_plan_create(device, &samples, &options, &plan) == LK_OK &&
                lk_signal_run(plan, &samples, &power, NULL) == LK_OK &&
                lk_signal_run(plan, &samples, &power, &(lk_run){.timing = &timing}) == LK_OK;
    if (done) {
        const lk_plot plot = {"Two tones, a chirp, hopping bursts and noise", CENTER, RATE, SIZE,
                              .counts =
                                  lk_signal_count(lk_signal_plan_options(plan), sizeof bytes)};
        if (!rows)
            report(plan, &plot, &timing);
        done = lk_plot_write(device, path, &power, &plot) == LK_OK;
    }
    lk_signal_plan_destroy(plan);
    return done;
}

bool demo_signal(const lk_device *device, const char *folder) {
    char path[PATH_MAX];
    record();
    if (!draw(device, 0, demo_path(path, folder, "spectrum.png")) ||
        !draw(device, ROWS, demo_path(path, folder, "waterfall.png")))
        return false;
    printf("picture %s, beside spectrum.png\n", path);
    return true;
}
