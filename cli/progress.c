/* The progress bar. */
#include "cli.h"
#include "core/base.h"

#include <stdio.h>
#include <unistd.h>

static const double delay_seconds = 0.3; /* shorter work would only make it flicker */
static const char full_bar[] = "##############################";

enum {
    BAR_WIDTH = sizeof full_bar - 1
};

lk_progress lk_progress_start(const lk_common *common, const char *label) {
    return (lk_progress){.label = label,
                         .enabled = !common->quiet && isatty(STDERR_FILENO),
                         .started = lk_seconds(),
                         .percent = -1};
}

void lk_progress_update(void *progress, double fraction) {
    lk_progress *bar = progress;
    const int percent = (int)(100 * fraction);
    if (!bar->enabled || percent == bar->percent || lk_seconds() - bar->started < delay_seconds)
        return;
    bar->percent = percent;
    fprintf(stderr, "\r%s [%-*.*s] %3d%%", bar->label, BAR_WIDTH, BAR_WIDTH * percent / 100,
            full_bar, percent);
}

void lk_progress_finish(lk_progress *progress) {
    if (progress->percent >= 0)
        fputs("\r\033[K", stderr);
    progress->percent = -1;
}
