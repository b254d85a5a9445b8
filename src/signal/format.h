/* Sample formats and windows, as the rest of the family needs them. */
#ifndef LK_SIGNAL_FORMAT_H
#define LK_SIGNAL_FORMAT_H

#include "signal/body.h"

/* A name in lower case, without hyphens and underscores, and cut if it is longer than any known. */
typedef struct lk_signal_name {
    char text[24];
} lk_signal_name;

static inline lk_signal_name lk_signal_fold_name(const char *name) {
    lk_signal_name folded = {{0}};
    for (char *to = folded.text; *name && to < folded.text + sizeof folded.text - 1; name++)
        if (*name != '-' && *name != '_')
            *to++ = *name >= 'A' && *name <= 'Z' ? *name - 'A' + 'a' : *name;
    return folded;
}

/* These check, and fill in the defaults. */
lk_status lk_signal_format_complete(lk_signal_format *format);
lk_status lk_signal_window_complete(lk_signal_options *options);

/* The rest take what those have completed. */
signal_coding lk_signal_format_coding(const lk_signal_format *format);

/* The window at point n of a frame, where `cosine` is cos(2 pi n / size), is the value over the
 * divisor. */
double lk_signal_window_divisor(const lk_signal_options *options);
double lk_signal_window_value(const lk_signal_options *options, int n, double cosine);

#endif
