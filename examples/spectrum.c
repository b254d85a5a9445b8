/* Streams a tone as a radio's bytes, a chunk at a time, and finds the peak of its spectrum. */
#include <lockstep.h>

#include <math.h>
#include <stdio.h>

enum {
    RATE = 2048000,
    TONE = 300000,
    SIZE = 1024,
    CHUNK = 10000, /* samples; a chunk need not hold whole frames */
    CHUNKS = 20
};

/* Stands in for the radio: I, then Q, at half of full scale. */
static void receive(uint8_t bytes[CHUNK][2], int first) {
    for (int i = 0; i < CHUNK; i++) {
        const double angle = 6.283185307179586 * TONE / RATE * (first + i);
        bytes[i][0] = (uint8_t)lround(127.4 + 64 * cos(angle));
        bytes[i][1] = (uint8_t)lround(127.4 + 64 * sin(angle));
    }
}

int main(void) {
    static uint8_t bytes[CHUNK][2];
    static float power[SIZE];
    const lk_array chunk = {bytes, LK_U8, .rank = 1, .shape = {sizeof bytes}};
    const lk_array spectrum = {power, LK_F32, .rank = 1, .shape = {SIZE}};
    lk_signal_options options = {.operation = LK_SIGNAL_SPECTRUM, .size = SIZE, .rate = RATE};

    lk_device *device = NULL;
    lk_signal_stream *stream = NULL;
    bool done = lk_signal_format_parse("cu8", &options.format) == LK_OK &&
                lk_device_open(NULL, &device) == LK_OK &&
                lk_signal_stream_create(device, &chunk, &options, 0, &stream) == LK_OK;
    for (int i = 0; done && i < CHUNKS; i++) {
        receive(bytes, i * CHUNK);
        done = lk_signal_stream_push(stream, &chunk, NULL, NULL) == LK_OK;
    }
    done = done && lk_signal_stream_spectrum(stream, &spectrum, NULL) == LK_OK;
    if (done) {
        int peak = 0;
        for (int i = 0; i < SIZE; i++)
            peak = power[i] > power[peak] ? i : peak;
        /* The lowest frequency comes first, so the centre is halfway along. */
        printf("peak: %.1f dB/Hz at %.0f Hz\n", 10 * log10f(power[peak]),
               ((double)peak / SIZE - 0.5) * RATE);
    } else {
        fprintf(stderr, "%s\n", lk_error_message());
    }
    lk_signal_stream_destroy(stream);
    lk_device_close(device);
    return !done;
}
