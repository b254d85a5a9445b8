/* The command line of `lockstep sobel`. */
#include "sobel.h"

#include "sobel/words.h"

#define FORMAT_WORDS "png|jpg|pgm|tif|npy|pfm|y4m"

static void check_usage(lk_sobel_job *job, double threshold) {
    lk_sobel_options *o = &job->options;
    o->threshold = threshold < 0 ? 0 : threshold;
    if (lk_sobel_apply_threshold(threshold >= 0, &o->outputs) != LK_OK)
        lk_cli_misuse("%s", lk_error_message());
    if (o->scharr && o->size != 3)
        lk_cli_misuse("--scharr has size 3, not %d", o->size);
    if (!job->output)
        lk_cli_misuse("name the output with -o, such as '-o edges.png'");
    for (int output = 0; output < LK_SOBEL_OUTPUTS; output++)
        if (o->outputs >> output & 1)
            job->outputs[job->count++] = (lk_sobel_output)output;
}

void lk_sobel_job_parse(lk_sobel_job *job, int argc, char **argv) {
    lk_sobel_options *o = &job->options;
    int size = 0, norm = 0, border = 0, format = -1;
    double threshold = -1;
    const lk_option options[] = {
        {"out", "OUT", "a file, - or a folder; .tif and .npy hold exact values", 'o',
         .text = &job->output},
        {"output", LK_SOBEL_OUTPUT_WORDS, "one or more, as in dx,dy (default magnitude)",
         .set = &o->outputs},
        {"threshold", "T", "make the magnitude a mask: 255 above T, else 0", .number = &threshold},
        {"size", "3|5|7", "the window's side (default 3)", .choice = &size},
        {"scharr", NULL, "Scharr's 3x3 weights, which give truer angles", .flag = &o->scharr},
        {"norm", LK_SOBEL_NORM_WORDS, "the root of dx^2 + dy^2 (default), or |dx| + |dy|",
         .choice = &norm},
        {"border", LK_SOBEL_BORDER_WORDS, "what lies beyond the edge (default mirror)",
         .choice = &border},
        {"saturate", NULL, "give dx, dy and the magnitude as min(|value|, 255)",
         .flag = &o->saturate},
        {"white", "V", "a picture's brightest value (default: that of a full step)",
         .positive = &job->white},
        {"format", FORMAT_WORDS, "of the files in a folder (default png)", .choice = &format},
        {0},
    };
    const lk_usage usage = {
        .synopsis = "IMAGE... -o OUT",
        .about = "Finds the gradient of an image, of many or a folder of them, or of a Y4M video.\n"
                 "Reads PNG, JPEG, TIFF, PNM, PFM and npy. PNG, JPEG, PGM and Y4M get a picture.\n"
                 "Several outputs go to names such as edges.dx.png and edges.dy.png.",
        .example = "lockstep sobel photo.jpg -o edges.png\n  " LK_SOBEL_PIPELINE,
        .min_operands = 1,
        .max_operands = INT_MAX,
        .options = options};
    job->common = lk_cli_parse(&usage, argc, argv);
    o->size = 3 + 2 * size;
    o->norm = (lk_sobel_norm)norm;
    o->border = (lk_sobel_border)border;
    if (format >= 0)
        job->extension = lk_word_at(FORMAT_WORDS, format);
    check_usage(job, threshold);
}
