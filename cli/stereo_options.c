/* The command line of `lockstep stereo`. */
#include "stereo.h"

#define FORMAT_WORDS "png|tif|npy|pfm"

/* For --help. */
static const lk_stereo_options usual = {.prefilter = LK_STEREO_DEFAULT_PREFILTER,
                                        .subpixel = LK_ON,
                                        .texture = LK_STEREO_DEFAULT_TEXTURE,
                                        .uniqueness = LK_STEREO_DEFAULT_UNIQUENESS,
                                        .left_right = LK_STEREO_DEFAULT_LEFT_RIGHT,
                                        .speckle = LK_STEREO_DEFAULT_SPECKLE,
                                        .speckle_range = LK_STEREO_DEFAULT_SPECKLE_RANGE,
                                        .paths = LK_STEREO_DEFAULT_PATHS,
                                        .p1 = LK_STEREO_DEFAULT_P1,
                                        .p2 = LK_STEREO_DEFAULT_P2};

/* The library alone knows which options go together, so a plan for one pixel asks it before any
 * file is read. */
static lk_status try_options(const lk_stereo_options *options) {
    lk_device *device = NULL;
    LK_TRY(lk_device_open(&(lk_device_options){.name = "reference", .isa = "scalar"}, &device));
    const lk_array pixel = lk_array_image(NULL, LK_U8, 1, 1);
    lk_stereo_plan *plan = NULL;
    const lk_status status = lk_stereo_plan_create(device, &pixel, options, &plan);
    lk_stereo_plan_destroy(plan);
    lk_device_close(device);
    return status;
}

static void check_usage(lk_stereo_job *job) {
    if (try_options(&job->options) == LK_ERROR_ARGUMENT)
        lk_cli_misuse("%s", lk_error_message());
    lk_stereo_job_parse_names(job);
    lk_stereo_job_parse_rig(job);
    if (job->truth_scale > 0 && !job->inputs[LK_TRUTH])
        lk_cli_misuse("--truth-scale needs --truth");
}

void lk_stereo_job_parse(lk_stereo_job *job, int argc, char **argv) {
    lk_stereo_options *o = &job->options;
    int method = LK_STEREO_SAD, paths = -1, format = -1;
    const lk_option options[] = {
        {"output", "OUT", ".png is a colour picture; .tif, .npy, .pfm and - (npy) are exact", 'o',
         .text = &job->outputs[LK_DISPARITY]},
        {"format", FORMAT_WORDS, "of the files for two folders (default png)", .choice = &format},
        {"kitti", NULL, "make the PNG 16-bit: 256 a pixel of disparity, 0 where invalid",
         .flag = &job->kitti},
        {"confidence", "FILE", "of each match, from 0 to 1; .png is grey",
         .text = &job->outputs[LK_CONFIDENCE]},
        {"depth", "FILE", "in metres; .png is 16-bit millimetres, 0 where invalid or too far",
         .text = &job->outputs[LK_DEPTH]},
        {"cloud", "FILE", "the points, in metres and in the left image's colours, as .ply",
         .text = &job->outputs[LK_CLOUD]},
        {"method", LK_METHOD_WORDS, "block matching, the default, or semi-global matching",
         .choice = &method},
        {"disparities", "N", "how many (default: --calib's ndisp, else a quarter of the width)",
         .integer = &o->disparities, .low = 1, .high = LK_STEREO_MAX_DISPARITIES},
        {"min-disparity", "N", "the first one; may be negative", .integer = &o->min_disparity,
         .low = -LK_STEREO_MAX_SHIFT, .high = LK_STEREO_MAX_SHIFT, .shown = &usual.min_disparity},
        {"window", "N", "sad: its side, odd, 3 to 31 (default: 7 to 15, by the image's size)",
         .integer = &o->window, .low = LK_STEREO_MIN_WINDOW, .high = LK_STEREO_MAX_WINDOW},
        {"paths", "4|8", "sgm: directions in which costs are summed", .choice = &paths,
         .shown = &usual.paths},
        {"p1", "N", "sgm: the penalty for a step of one disparity", .integer = &o->p1, .low = 1,
         .high = LK_STEREO_MAX_PENALTY, .shown = &usual.p1},
        {"p2", "N", "sgm: for a larger step; at least --p1", .integer = &o->p2, .low = 1,
         .high = LK_STEREO_MAX_PENALTY, .shown = &usual.p2},
        {"raw", NULL, "the textbook method: the seven steps below are off unless given",
         .flag = &o->raw},
        {"prefilter", "N|off", "sad: match local contrast, clipped to N levels",
         .step = &o->prefilter, .high = LK_STEREO_MAX_PREFILTER, .shown = &usual.prefilter},
        {"subpixel", "on|off", "interpolate between disparities", .toggle = &o->subpixel,
         .shown = &usual.subpixel},
        {"texture", "N|off", "sad: drop windows with a mean step under N% of a level",
         .step = &o->texture, .high = LK_STEREO_MAX_TEXTURE, .shown = &usual.texture},
        {"uniqueness", "N|off", "drop matches with a rival within N% of their cost",
         .step = &o->uniqueness, .high = LK_STEREO_MAX_UNIQUENESS, .shown = &usual.uniqueness},
        {"left-right", "N|off", "drop matches over N pixels from the right view's",
         .step = &o->left_right, .low = 1, .high = LK_STEREO_MAX_DISPARITIES,
         .shown = &usual.left_right},
        {"median", "on|off", "of 3x3 disparities (default: on for sgm, off for sad)",
         .toggle = &o->median},
        {"speckle", "N|off", "drop connected regions of at most N pixels", .step = &o->speckle,
         .high = LK_STEREO_MAX_PIXELS, .shown = &usual.speckle},
        {"speckle-range", "N", "neighbours within N of disparity are connected",
         .integer = &o->speckle_range, .low = 1, .high = LK_STEREO_MAX_DISPARITIES,
         .shown = &usual.speckle_range},
        {"fill", NULL, "close holes from the surface behind, keeping to the image's edges",
         .flag = &o->fill},
        {"mask", "FILE", "an image that is 0 at the left pixels to ignore",
         .text = &job->inputs[LK_MASK]},
        {"calib", "FILE", "Middlebury's calib.txt, or KITTI's projection matrices",
         .text = &job->inputs[LK_CALIBRATION]},
        {"cameras", "A,B", "the left and the right one of KITTI's (default: 2,3)",
         .text = &job->rig.cameras},
        {"focal", "F[,FY]", "in pixels; this and the next three take the place of --calib's",
         .text = &job->rig.focal},
        {"baseline", "B", "in metres", .text = &job->rig.baseline},
        {"doffs", "X", "added to each disparity for depth = F B / (d + X) (default: 0)",
         .text = &job->rig.doffs},
        {"principal", "X,Y", "the left image's principal point (default: its centre)",
         .text = &job->rig.principal},
        {"truth", "FILE", "score against this ground truth, in which 0 is unknown",
         .text = &job->inputs[LK_TRUTH]},
        {"truth-scale", "S", "what the truth stores for one pixel; integer truth needs it",
         .positive = &job->truth_scale},
        {0},
    };
    const lk_usage usage = {
        .synopsis = "LEFT RIGHT -o OUT",
        .about = "Finds the disparity d of each pixel of a rectified pair: left (x, y) matches\n"
                 "right (x - d, y). Reads PNG, JPEG, TIFF, PNM and npy, of 8 or 16 bits.\n"
                 "Two folders of frames give a folder for each output.",
        .example = "lockstep stereo left.png right.png -o disparity.png --disparities 64 --fill",
        .min_operands = 2,
        .max_operands = 2,
        .options = options};
    job->common = lk_cli_parse(&usage, argc, argv);
    job->inputs[LK_LEFT] = job->common.operands[0];
    job->inputs[LK_RIGHT] = job->common.operands[1];
    if (format >= 0)
        job->extension = lk_word_at(FORMAT_WORDS, format);
    o->method = (lk_stereo_method)method;
    o->paths = 4 * (paths + 1);
    o->mask = job->inputs[LK_MASK];
    o->confidence = job->outputs[LK_CONFIDENCE];
    check_usage(job);
}
