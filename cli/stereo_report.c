/* What `lockstep stereo` says about its result, for people or as JSON. */
#include "stereo.h"

#include "core/base.h"
#include "files.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    MAX_HINTS = 3, /* about the rows, the range and the mask */
    RANGE_STEP = 16,
    SPARSE_DENSITY = 35 /* percent; good pairs have about twice this */
};

typedef struct hint {
    const char *kind;
    char text[320];
} hint;

/* The options for a range that holds the sampled matches, with a margin for those not sampled. It
 * starts at 0, which is usual, unless they lie below that or the user began higher. */
static void suggest_range(const lk_stereo_job *job, char *text, size_t size) {
    const lk_stereo_hints *h = &job->hints;
    const int margin = lk_max(abs(h->lowest), abs(h->highest)) / 5 + 2;
    const int least = h->lowest < 0 ? -LK_STEREO_MAX_SHIFT : 0;
    const int first = lk_clamp(h->lowest - margin, least, lk_max(job->options.min_disparity, 0));
    const int count =
        lk_min(lk_round_up(h->highest + margin - first, RANGE_STEP), LK_STEREO_MAX_DISPARITIES);
    if (first == 0 && job->options.min_disparity == 0)
        snprintf(text, size, "--disparities %d", count);
    else
        snprintf(text, size, "--min-disparity %d --disparities %d", first, count);
}

static double share_kept(const lk_array *mask) {
    int64_t kept = 0;
    for (int64_t y = 0; y < mask->shape[0]; y++) {
        const uint8_t *row = lk_array_row(mask, y);
        for (int64_t x = 0; x < mask->shape[1]; x++)
            kept += row[x] != 0;
    }
    return (double)kept / (double)(mask->shape[0] * mask->shape[1]);
}

static int word_hints(const lk_stereo_job *job, hint hints[MAX_HINTS]) {
    const lk_stereo_hints *h = &job->hints;
    const lk_stereo_options *o = lk_stereo_plan_options(job->plan);
    char range[64];
    suggest_range(job, range, sizeof range);
    hint *next = hints;
    if (h->unrectified) {
        snprintf(next->text, sizeof next->text,
                 "the pair looks unrectified: features lie about %d rows %s in the right image. "
                 "Rectify the images first",
                 abs(h->row_offset), h->row_offset > 0 ? "lower" : "higher");
        next++->kind = "unrectified";
    }
    if (h->swapped) {
        snprintf(next->text, sizeof next->text,
                 "the images look swapped: matches lie at negative disparities. Give the left "
                 "image first or, if the order is right, try %s",
                 range);
        next++->kind = "swapped";
    } else if (h->range_short) {
        snprintf(next->text, sizeof next->text,
                 "the range looks too short: matches lie from %d to %d, but %d to %d was searched. "
                 "Try %s",
                 h->lowest, h->highest, o->min_disparity, o->min_disparity + o->disparities - 1,
                 range);
        next++->kind = "range_short";
    }
    const double kept = o->mask ? share_kept(&job->mask) : 1;
    if (next == hints && job->scores.density < SPARSE_DENSITY * kept) {
        snprintf(
            next->text, sizeof next->text,
            "few pixels matched. Check that the pair is rectified, that the left image comes first "
            "and that the range is long enough; for plain or noisy images, try %s",
            o->method == LK_STEREO_SAD ? "--method sgm or a larger --window"
                                       : "a larger --p1 and --p2");
        next++->kind = "sparse";
    }
    if (o->mask && (kept == 0 || kept == 1))
        *next++ =
            (hint){"mask", "the mask keeps every pixel or none. It must be black where pixels are "
                           "to be left out, and transparency does not count"};
    return (int)(next - hints);
}

static json_t *json_step(int value) {
    return value == LK_OFF ? json_false() : json_integer(value);
}

static json_t *json_options(const lk_stereo_options *o) {
    json_t *options =
        json_pack("{s:s, s:i, s:i, s:b, s:b, s:o, s:o, s:b, s:o, s:i, s:b}", "method",
                  lk_word_at(LK_METHOD_WORDS, o->method).text, "disparities", o->disparities,
                  "min_disparity", o->min_disparity, "raw", o->raw, "subpixel",
                  o->subpixel == LK_ON, "uniqueness", json_step(o->uniqueness), "left_right",
                  json_step(o->left_right), "median", o->median == LK_ON, "speckle",
                  json_step(o->speckle), "speckle_range", o->speckle_range, "fill", o->fill);
    json_object_update_new(
        options, o->method == LK_STEREO_SGM
                     ? json_pack("{s:i, s:i, s:i}", "paths", o->paths, "p1", o->p1, "p2", o->p2)
                     : json_pack("{s:i, s:o, s:o}", "window", o->window, "prefilter",
                                 json_step(o->prefilter), "texture", json_step(o->texture)));
    return options;
}

static json_t *json_camera(const lk_camera *c) {
    return json_pack("{s:f, s:f, s:f, s:f, s:o}", "focal", c->focal, "focal_y", c->focal_y,
                     "baseline", c->baseline, "doffs", c->doffs, "principal",
                     c->has_principal ? json_pack("[f, f]", c->principal[0], c->principal[1])
                                      : json_null());
}

json_t *lk_stereo_job_json(const lk_stereo_job *job) {
    json_t *report = json_object();
    json_object_set_new(report, "left", lk_json_text(job->inputs[LK_LEFT]));
    json_object_set_new(report, "right", lk_json_text(job->inputs[LK_RIGHT]));
    if (job->inputs[LK_MASK])
        json_object_set_new(report, "mask", lk_json_text(job->inputs[LK_MASK]));
    for (int i = 0; i < LK_STEREO_OUTPUTS; i++)
        if (job->outputs[i])
            json_object_set_new(report,
                                i == LK_DISPARITY ? "output" : lk_word_at(LK_OUTPUT_WORDS, i).text,
                                lk_json_text(job->outputs[i]));
    if (lk_stereo_job_needs_camera(job))
        json_object_set_new(report, "camera", json_camera(&job->calibration.camera));
    return report;
}

static json_t *json_report(const lk_stereo_job *job, const lk_device_info *device,
                           const hint *hints, int hint_count) {
    const lk_array *left = &job->images[LK_LEFT];
    json_t *report = lk_stereo_job_json(job), *list = json_array();
    json_object_set_new(report, "device", json_string(device->name));
    json_object_set_new(report, "device_info", lk_json_device(device));
    json_object_set_new(report, "width", json_integer(left->shape[1]));
    json_object_set_new(report, "height", json_integer(left->shape[0]));
    json_object_set_new(report, "type", json_string(lk_type_name(left->type)));
    json_object_set_new(report, "options", json_options(lk_stereo_plan_options(job->plan)));
    json_object_set_new(report, "times", lk_json_stages(&job->seconds, &job->timing));
    json_object_set_new(report, "density", lk_json_number(job->scores.density));
    if (job->inputs[LK_TRUTH]) {
        json_object_set_new(report, "bad2", lk_json_number(job->scores.bad2));
        json_object_set_new(report, "bad2_valid", lk_json_number(job->scores.bad2_valid));
    }
    for (int i = 0; i < hint_count; i++)
        json_array_append_new(
            list, json_pack("{s:s, s:s}", "kind", hints[i].kind, "text", hints[i].text));
    json_object_set_new(report, "hints", list);
    if (job->common.check)
        json_object_set_new(report, "check", lk_check_json(&job->check));
    return report;
}

/* The output that the summary must keep clear of: one on standard output, if there is any. */
static const char *find_piped(const lk_stereo_job *job) {
    for (int i = 0; i < LK_STEREO_OUTPUTS; i++)
        if (job->outputs[i] && lk_path_is_standard_output(job->outputs[i]))
            return job->outputs[i];
    return job->outputs[LK_DISPARITY];
}

/* It shows a baseline in the wrong unit, and disparities that have no depth. */
static void word_nearest(const lk_stereo_job *job, char *text, size_t size) {
    const lk_array *map = &job->maps[LK_DISPARITY];
    float largest = -INFINITY, depth = NAN;
    for (int64_t y = 0; y < map->shape[0]; y++) {
        const float *row = lk_array_row(map, y);
        for (int64_t x = 0; x < map->shape[1]; x++)
            largest = row[x] > largest ? row[x] : largest;
    }
    const lk_array from = lk_array_image(&largest, LK_F32, 1, 1);
    const lk_array to = lk_array_image(&depth, LK_F32, 1, 1);
    if (lk_depth_compute(NULL, &job->calibration.camera, &from, &to, NULL) == LK_OK &&
        !isnan(depth))
        snprintf(text, size, "the nearest point is at %.4g m", depth);
    else
        snprintf(text, size, "no pixel has a depth");
}

static void say_result(const lk_stereo_job *job, const char *piped, const lk_device_info *device) {
    const lk_common *common = &job->common;
    const lk_stereo_options *o = lk_stereo_plan_options(job->plan);
    const lk_stereo_scores *scores = &job->scores;
    const int64_t *shape = job->images[LK_LEFT].shape;
    const lk_camera *camera = &job->calibration.camera;
    lk_cli_say(common, piped,
               "%s: %" PRId64 "x%" PRId64 ", disparities %d to %d, density %.1f%%, %.2f ms on %s",
               job->outputs[LK_DISPARITY], shape[1], shape[0], o->min_disparity,
               o->min_disparity + o->disparities - 1, scores->density, 1e3 * job->seconds.run,
               device->name);
    char nearest[64] = "";
    if (lk_stereo_job_needs_camera(job) && !common->quiet)
        word_nearest(job, nearest, sizeof nearest);
    for (int i = LK_DEPTH; i < LK_STEREO_OUTPUTS; i++)
        if (job->outputs[i])
            lk_cli_say(common, piped, "%s: focal length %g, baseline %g m, doffs %g; %s",
                       job->outputs[i], camera->focal, camera->baseline, camera->doffs, nearest);
    if (!job->inputs[LK_TRUTH])
        return;
    if (isnan(scores->bad2))
        lk_cli_say(common, piped, "truth: no pixel is known");
    else if (isnan(scores->bad2_valid))
        lk_cli_say(common, piped, "truth: bad2 %.2f%%, none valid", scores->bad2);
    else
        lk_cli_say(common, piped, "truth: bad2 %.2f%%, %.2f%% among valid pixels", scores->bad2,
                   scores->bad2_valid);
}

int lk_stereo_job_report(const lk_stereo_job *job) {
    const lk_common *common = &job->common;
    lk_device_info device;
    lk_device_describe(lk_stereo_plan_device(job->plan), &device);
    hint hints[MAX_HINTS];
    const int hint_count = word_hints(job, hints);
    const char *piped = find_piped(job);

    say_result(job, piped, &device);
    for (int i = 0; i < hint_count; i++)
        lk_cli_note(common, "hint: %s", hints[i].text);
    if (common->json && lk_json_print(json_report(job, &device, hints, hint_count)) != LK_EXIT_DONE)
        return LK_EXIT_FAILURE;
    return common->check ? lk_check_report(common, piped, device.name, &job->check) : LK_EXIT_DONE;
}
