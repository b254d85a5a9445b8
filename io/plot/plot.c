/* The spectrum's trace and the waterfall, and checking what they are drawn from. */
#include "lockstep/plot.h"

#include "../image.h"
#include "../output.h"
#include "core/base.h"
#include "levels.h"
#include "margins.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

/* In decibels. */
enum {
    ROUND = 5,         /* a scale's ends are multiples of this */
    LEAST_RANGE = 20,  /* so that a flat floor does not look like a signal */
    DEEPEST_DIP = 20,  /* under the floor, that a trace follows */
    TRACE_RANGE = 180, /* float32's rounding lies about this far under a peak */
    COLOUR_RANGE = 120
};

#define TRACE_WIDTH 1.4
#define PEAK_WIDTH 8.0
#define FILL_STRENGTH 0.1
#define MOST_HERTZ 1e100 /* keeps every axis's span finite, and above 0 */

typedef struct drawing {
    lk_canvas canvas;
    lk_levels levels;
} drawing;

static lk_axis power_axis(const lk_plot *plot, double low, double high, int widest) {
    const double top = ROUND * ceil(high / ROUND), bottom = ROUND * floor(low / ROUND);
    return lk_axis_power(plot, fmin(fmax(bottom, top - widest), top - LEAST_RANGE), top);
}

/* The point of a level at a share of the area's width. */
static lk_point locate(const lk_axis *scale, double across, double level) {
    const double down = fmin(fmax(lk_axis_share(scale, level), 0), 1);
    return (lk_point){LK_AREA_LEFT + across * LK_AREA_WIDTH, LK_AREA_TOP + down * LK_AREA_HEIGHT};
}

static void fill_under(lk_canvas *canvas, lk_point from, lk_point to) {
    for (int x = (int)ceil(from.x - 0.5); x + 0.5 < to.x; x++) {
        const int y = (int)(from.y + (to.y - from.y) * (x + 0.5 - from.x) / (to.x - from.x));
        lk_canvas_box(canvas, LK_INK_BLUE, FILL_STRENGTH, x, y, 1, LK_AREA_BOTTOM - y);
    }
}

/* Joins the middles of the columns. Without a neighbour, a level runs flat to its column's side. */
static void draw_trace(drawing *d, const lk_axis *scale) {
    const float *levels = d->levels.decibels[0];
    const int columns = d->levels.columns;
    for (int i = 0; i <= columns; i++) {
        const bool left = i > 0 && !isnan(levels[i - 1]), right = i < columns && !isnan(levels[i]);
        if (!left && !right)
            continue;
        const lk_point from = locate(scale, (i - 0.5 * left) / columns, levels[i - left]);
        const lk_point to = locate(scale, (i + 0.5 * right) / columns, levels[i - !right]);
        fill_under(&d->canvas, from, to);
        lk_canvas_line(&d->canvas, LK_INK_BLUE, TRACE_WIDTH, from, to);
    }
}

/* Marks the first of the largest bins, and words it. */
static lk_label mark_peak(lk_canvas *canvas, const lk_array *power, const lk_axis *frequency,
                          const lk_axis *scale) {
    const float *bins = lk_array_row(power, 0);
    const double count = (double)power->shape[0], span = frequency->to - frequency->from;
    float best = 0;
    int64_t peak = -1;
    for (int64_t i = 0; i < power->shape[0]; i++)
        if (bins[i] > best)
            best = bins[peak = i];
    lk_label note = {"No peak"};
    if (peak < 0)
        return note;
    const double across = ((double)peak + 0.5) / count, level = 10 * log10((double)best);
    const lk_point point = locate(scale, across, level);
    lk_canvas_line(canvas, LK_INK_RED, PEAK_WIDTH, point, point);
    LK_LABEL_PRINT(note, "Peak %.1f %.8s at %.24s %.16s", level, scale->unit.text,
                   lk_axis_label(frequency->from + across * span, span / count / 4).text,
                   frequency->unit.text);
    return note;
}

static void draw_spectrum(drawing *d, const lk_array *power, const lk_plot *plot) {
    const lk_levels *levels = &d->levels;
    const int low = (int)lk_max(levels->least - 1, levels->floor - DEEPEST_DIP);
    const double headroom = 2 + fmin(levels->most - low, TRACE_RANGE) / 50;
    const lk_axis scale = power_axis(plot, low, levels->most + headroom, TRACE_RANGE);
    const lk_axis frequency = lk_axis_frequency(plot, power->shape[0]);
    lk_margins_axes(&d->canvas, &frequency, &scale, true);
    draw_trace(d, &scale);
    lk_margins_heading(&d->canvas, plot->title,
                       mark_peak(&d->canvas, power, &frequency, &scale).text);
}

/* It has no grid, which could hide a line one pixel wide. */
static void draw_waterfall(drawing *d, const lk_array *power, const lk_plot *plot) {
    const lk_levels *levels = &d->levels;
    const double high = fmax(levels->most + 1, levels->floor + LEAST_RANGE - ROUND);
    const lk_axis scale = power_axis(plot, levels->floor, high, COLOUR_RANGE);
    const lk_axis frequency = lk_axis_frequency(plot, power->shape[1]), time = lk_axis_time(plot);
    for (int y = 0; y < LK_AREA_HEIGHT; y++) {
        for (int x = 0; x < LK_AREA_WIDTH; x++) {
            const int column = (2 * x + 1) * levels->columns / (2 * LK_AREA_WIDTH);
            d->canvas.pixels[LK_AREA_TOP + y][LK_AREA_LEFT + x] =
                lk_canvas_colour(1 - lk_axis_share(&scale, levels->decibels[y][column]));
        }
    }
    lk_margins_axes(&d->canvas, &frequency, &time, false);
    lk_margins_colour_bar(&d->canvas, &scale);
    lk_margins_heading(&d->canvas, plot->title, "");
}

static lk_status check_rows(int64_t rows, const lk_plot *plot) {
    const int64_t frames = plot->counts.frames, each = plot->row_frames;
    if (plot->counts.hop < 1)
        return LK_FAIL(LK_ERROR_ARGUMENT, "a waterfall needs the hop between frames");
    if (rows > INT_MAX || frames < rows || each < 0 || (each && (frames - 1) / each != rows - 1))
        return LK_FAIL(LK_ERROR_ARGUMENT, "%" PRId64 " frames do not make %" PRId64 " such rows",
                       frames, rows);
    return LK_OK;
}

static lk_status check(const lk_array *power, const lk_plot *plot) {
    LK_TRY(lk_host_array_check(power));
    if (power->type != LK_F32 || power->rank > 2)
        return LK_FAIL(LK_ERROR_ARGUMENT, "a plot takes float32 of rank 1 or 2, not %s of rank %d",
                       lk_type_name(power->type), power->rank);
    if (!plot || plot->size < power->shape[power->rank - 1])
        return LK_FAIL(LK_ERROR_ARGUMENT, "a plot needs a frame size of at least its bins");
    if (plot->rate != 0 && !(plot->rate >= 1 / MOST_HERTZ && plot->rate <= MOST_HERTZ &&
                             fabs(plot->center) <= MOST_HERTZ))
        return LK_FAIL(LK_ERROR_ARGUMENT, "no axis can show a rate of %g Hz around %g Hz",
                       plot->rate, plot->center);
    return power->rank == 2 ? check_rows(power->shape[0], plot) : LK_OK;
}

lk_status lk_plot_write(const lk_device *device, const char *path, const lk_array *power,
                        const lk_plot *plot) {
    LK_TRY(lk_output_name_failure(path, check(power, plot)));
    drawing *d = lk_buffer_allocate(sizeof *d);
    if (!d)
        return lk_output_name_failure(path, LK_ERROR_MEMORY);
    memset(&d->canvas, 0, sizeof d->canvas);
    lk_levels_find(power, plot, &d->levels);
    (power->rank == 1 ? draw_spectrum : draw_waterfall)(d, power, plot);
    const lk_status status = lk_canvas_write(device, path, &d->canvas);
    free(d);
    return status;
}
