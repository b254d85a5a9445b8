/* Windows: their names and values. */
#include "signal/format.h"

#include <math.h>

enum {
    MOST_TERMS = 5
};

static const struct {
    const char *name;
    const char *other_names;
    double terms[MOST_TERMS]; /* of a sum of cosines */
    double usual, most;       /* of its parameter, if it has one */
} windows[] = {
    [LK_SIGNAL_HANN] = {"hann", "hanning", .terms = {0.5, -0.5}},
    [LK_SIGNAL_BOXCAR] = {"boxcar", "none|rect|rectangular", .terms = {1}},
    [LK_SIGNAL_HAMMING] = {"hamming", .terms = {0.54, -0.46}},
    [LK_SIGNAL_BLACKMAN] = {"blackman", .terms = {0.42, -0.5, 0.08}},
    [LK_SIGNAL_BLACKMAN_HARRIS] = {"blackmanharris",
                                   .terms = {0.35875, -0.48829, 0.14128, -0.01168}},
    [LK_SIGNAL_NUTTALL] = {"nuttall", .terms = {0.3635819, -0.4891775, 0.1365995, -0.0106411}},
    [LK_SIGNAL_FLATTOP] = {"flattop", .terms = {0.21557895, -0.41663158, 0.277263158, -0.083578947,
                                                0.006947368}},
    [LK_SIGNAL_BARTLETT] = {.name = "bartlett"},
    [LK_SIGNAL_KAISER] = {"kaiser", .usual = 8.6, .most = 700},
    [LK_SIGNAL_TUKEY] = {"tukey", .usual = 0.5, .most = 1},
};

static bool is_window(lk_signal_window window) {
    return (int)window > 0 && (int)window < LK_COUNT(windows);
}

lk_status lk_signal_window_parse(const char *name, lk_signal_window *window) {
    if (!name || !window)
        return LK_FAIL(LK_ERROR_ARGUMENT, "the window or its name is missing");
    const lk_signal_name folded = lk_signal_fold_name(name);
    for (int i = 1; i < LK_COUNT(windows); i++) {
        const char *others = windows[i].other_names;
        if (strcmp(folded.text, windows[i].name) == 0 ||
            (others && lk_find_word(others, folded.text, strlen(folded.text)) >= 0)) {
            *window = (lk_signal_window)i;
            return LK_OK;
        }
    }
    return LK_FAIL(LK_ERROR_ARGUMENT,
                   "'%.40s' is no window: use hann, hamming, blackman, blackmanharris, nuttall, "
                   "flattop, bartlett, kaiser, tukey or none",
                   name);
}

const char *lk_signal_window_name(lk_signal_window window) {
    return is_window(window) ? windows[window].name : "unknown";
}

lk_status lk_signal_window_complete(lk_signal_options *o) {
    if (!o->window)
        o->window = o->operation == LK_SIGNAL_FFT ? LK_SIGNAL_BOXCAR : LK_SIGNAL_HANN;
    if (!is_window(o->window))
        return LK_FAIL(LK_ERROR_ARGUMENT, "there is no window %d", (int)o->window);
    const char *name = windows[o->window].name;
    const double most = windows[o->window].most;
    if (o->window_parameter == 0)
        o->window_parameter = windows[o->window].usual;
    else if (most == 0)
        return LK_FAIL(LK_ERROR_ARGUMENT, "the %s window takes no parameter", name);
    else if (!(o->window_parameter > 0 && o->window_parameter <= most))
        return LK_FAIL(LK_ERROR_ARGUMENT,
                       "the %s window's parameter must be above 0 and at most %g, not %g", name,
                       most, o->window_parameter);
    return LK_OK;
}

/* The modified Bessel function I0, by its series, whose terms are all positive. */
static double bessel(double x) {
    double sum = 1;
    double term = 1;
    for (int k = 1; term > 1e-17 * sum; k++) {
        term *= x * x / (4.0 * k * k);
        sum += term;
    }
    return sum;
}

double lk_signal_window_divisor(const lk_signal_options *o) {
    return o->window == LK_SIGNAL_KAISER ? bessel(o->window_parameter) : 1;
}

double lk_signal_window_value(const lk_signal_options *o, int n, double cosine) {
    const double edge = 1 - fabs(2.0 * n / o->size - 1); /* 0 at the ends, 1 in the middle */
    const double parameter = o->window_parameter;
    if (o->window == LK_SIGNAL_BARTLETT)
        return edge;
    if (o->window == LK_SIGNAL_KAISER)
        return bessel(parameter * sqrt(edge * (2 - edge)));
    if (o->window == LK_SIGNAL_TUKEY)
        return edge < parameter ? 0.5 - 0.5 * cos(M_PI * edge / parameter) : 1;
    double sum = 0;
    double harmonic = 1;
    double previous = cosine;
    for (int k = 0; k < MOST_TERMS; k++) {
        sum += windows[o->window].terms[k] * harmonic;
        const double next = 2 * cosine * harmonic - previous;
        previous = harmonic;
        harmonic = next;
    }
    return sum;
}
