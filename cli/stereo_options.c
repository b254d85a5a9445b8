/* The command line of `lockstep stereo`. */
#include "stereo.h"

#include "names.h"

#include <string.h>

#define FORMAT_WORDS "png|tif|npy|pfm"

/* For --help. */
static const lk_stereo_options usual = {.prefilter = LK_STEREO_DEFAULT_PREFILTER,
                                        .subpixel = LK_ON,
                                        .texture = LK_STEREO_DEFAULT_TEXTURE,
                                        .uniqueness = LK_STEREO_DEFAULT_UNIQUENESS,
                                        .left_right = LK_STEREO_DEFAULT_LEFT_RIGHT,
                                        .speckle = LK_STEREO_DEFAULT_SPECKLE,
                                        .speckle_range = LK_STEREO_DEFAULT_SPECKLE_RANGE};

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

static void check_folders(lk_stereo_job *job) {
    const char *const *inputs = job->inputs;
    job->folders = lk_path_is_folder(inputs[LK_LEFT]) && lk_path_is_folder(inputs[LK_RIGHT]);
    for (int side = LK_LEFT; !job->folders && side <= LK_RIGHT; side++)
        if (lk_path_is_folder(inputs[side]))
            lk_cli_misuse("'%s' is a folder, but there is no folder '%s'", inputs[side],
                          inputs[!side]);
    if (!job->folders) {
        if (*job->extension.text)
            lk_cli_misuse("--format is for two folders; one pair's is that of its -o");
        return;
    }
    lk_folder_check_name(job->output);
    if (inputs[LK_TRUTH])
        lk_cli_misuse("--truth is for one pair, not for folders");
    if (inputs[LK_CALIBRATION] && strcmp(inputs[LK_CALIBRATION], "-") == 0)
        lk_cli_misuse("with folders, --calib must be a file");
    if (!*job->extension.text)
        job->extension = (lk_word){"png"};
}

static void check_usage(lk_stereo_job *job, const char *method) {
    if (strcmp(method, "sgm") == 0)
        lk_cli_misuse("--method sgm is not in this version; use --method sad");
    if (strcmp(method, "sad") != 0)
        lk_cli_misuse("--method takes sad, not '%s'", method);
    if (try_options(&job->options) == LK_ERROR_ARGUMENT)
        lk_cli_misuse("%s", lk_error_message());
    if (!job->output)
        lk_cli_misuse("name the output with -o, such as '-o disparity.png'");
    char name[PATH_MAX]; /* of a file like those that will be written */
    check_folders(job);
    if (lk_path_join(name, NULL, job->output, NULL, job->folders ? job->extension.text : NULL) !=
            LK_OK ||
        lk_format_from_path(name, &job->format) != LK_OK || job->format > LK_FORMAT_TIFF)
        lk_cli_misuse("%s: the name must end in .png, .tif, .npy or .pfm", job->output);
    if (job->kitti && job->folders && job->format != LK_FORMAT_PNG)
        lk_cli_misuse("--kitti writes PNG, not --format %s", job->extension.text);
    if (job->kitti && job->format != LK_FORMAT_PNG)
        lk_cli_misuse("--kitti writes a PNG, so '%s' must end in .png", name);
    if (job->truth_scale > 0 && !job->inputs[LK_TRUTH])
        lk_cli_misuse("--truth-scale needs --truth");
}

void lk_stereo_job_parse(lk_stereo_job *job, int argc, char **argv) {
    lk_stereo_options *o = &job->options;
    const char *method = "sad";
    int format = -1;
    const lk_option options[] = {
        {"output", "OUT", ".png is a colour picture; .tif, .npy, .pfm and - (npy) are exact", 'o',
         .text = &job->output},
        {"format", FORMAT_WORDS, "of the files for two folders (default png)", .choice = &format},
        {"kitti", NULL, "make the PNG 16-bit: 256 a pixel of disparity, 0 where invalid",
         .flag = &job->kitti},
        {"method", "sad", "the sum of absolute differences over a window", .text = &method},
        {"disparities", "N", "how many (default: --calib's ndisp, else a quarter of the width)",
         .integer = &o->disparities, .low = 1, .high = LK_STEREO_MAX_DISPARITIES},
        {"min-disparity", "N", "the first one; may be negative", .integer = &o->min_disparity,
         .low = -LK_STEREO_MAX_SHIFT, .high = LK_STEREO_MAX_SHIFT, .shown = &usual.min_disparity},
        {"window", "N", "its side: odd, 3 to 31 (default: 7 to 15, by the image's size)",
         .integer = &o->window, .low = LK_STEREO_MIN_WINDOW, .high = LK_STEREO_MAX_WINDOW},
        {"raw", NULL, "the textbook method: the six steps below are off unless given",
         .flag = &o->raw},
        {"prefilter", "N|off", "match local contrast, clipped to N levels", .step = &o->prefilter,
         .high = LK_STEREO_MAX_PREFILTER, .shown = &usual.prefilter},
        {"subpixel", "on|off", "interpolate between disparities", .toggle = &o->subpixel,
         .shown = &usual.subpixel},
        {"texture", "N|off", "drop windows with a mean step under N% of a level",
         .step = &o->texture, .high = LK_STEREO_MAX_TEXTURE, .shown = &usual.texture},
        {"uniqueness", "N|off", "drop matches with a rival within N% of their cost",
         .step = &o->uniqueness, .high = LK_STEREO_MAX_UNIQUENESS, .shown = &usual.uniqueness},
        {"left-right", "N|off", "drop matches over N pixels from the right view's",
         .step = &o->left_right, .low = 1, .high = LK_STEREO_MAX_DISPARITIES,
         .shown = &usual.left_right},
        {"speckle", "N|off", "drop connected regions of at most N pixels", .step = &o->speckle,
         .high = LK_STEREO_MAX_PIXELS, .shown = &usual.speckle},
        {"speckle-range", "N", "neighbours within N of disparity are connected",
         .integer = &o->speckle_range, .low = 1, .high = LK_STEREO_MAX_DISPARITIES,
         .shown = &usual.speckle_range},
        {"fill", NULL, "give each hole the smaller of its nearest neighbours in the row",
         .flag = &o->fill},
        {"calib", "FILE", "Middlebury's calib.txt, for the range",
         .text = &job->inputs[LK_CALIBRATION]},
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
                 "Two folders of frames give a folder of results.",
        .example = "lockstep stereo left.png right.png -o disparity.png --disparities 64 --fill",
        .min_operands = 2,
        .max_operands = 2,
        .options = options};
    job->common = lk_cli_parse(&usage, argc, argv);
    job->inputs[LK_LEFT] = job->common.operands[0];
    job->inputs[LK_RIGHT] = job->common.operands[1];
    if (format >= 0)
        job->extension = lk_word_at(FORMAT_WORDS, format);
    check_usage(job, method);
}
