/* The names of the files and folders of `lockstep stereo`, which are checked before any work. */
#include "stereo.h"

#include "files.h"
#include "names.h"

#include <string.h>

static void find_folders(lk_stereo_job *job) {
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
    if (inputs[LK_TRUTH])
        lk_cli_misuse("--truth is for one pair, not for folders");
    if (inputs[LK_CALIBRATION] && strcmp(inputs[LK_CALIBRATION], "-") == 0)
        lk_cli_misuse("with folders, --calib must be a file");
    if (!*job->extension.text)
        job->extension = (lk_word){"png"};
}

const char *lk_stereo_job_extension(const lk_stereo_job *job, int output) {
    return output == LK_CLOUD ? "ply" : job->extension.text;
}

static void find_format(lk_stereo_job *job, int output) {
    const char *path = job->outputs[output];
    if (job->folders) {
        lk_folder_check_name(path);
        job->is_png[output] = strcmp(lk_stereo_job_extension(job, output), "png") == 0;
        return;
    }
    lk_format format = 0;
    const bool known = lk_format_from_path(path, &format) == LK_OK;
    const bool is_stream = known && format == LK_FORMAT_NPY && !lk_has_extension(path, "npy");
    if (output == LK_CLOUD && !is_stream && !lk_has_extension(path, "ply"))
        lk_cli_misuse("%s: the name of a cloud must end in .ply", path);
    if (output != LK_CLOUD && (!known || format > LK_FORMAT_TIFF))
        lk_cli_misuse("%s: the name must end in .png, .tif, .npy or .pfm", path);
    job->is_png[output] = format == LK_FORMAT_PNG;
}

void lk_stereo_job_parse_names(lk_stereo_job *job) {
    if (!job->outputs[LK_DISPARITY])
        lk_cli_misuse("name the output with -o, such as '-o disparity.png'");
    find_folders(job);
    for (int i = 0; i < LK_STEREO_OUTPUTS; i++)
        if (job->outputs[i])
            find_format(job, i);
    if (!job->kitti || job->is_png[LK_DISPARITY])
        return;
    if (job->folders)
        lk_cli_misuse("--kitti writes PNG, not --format %s", job->extension.text);
    lk_cli_misuse("--kitti writes a PNG, so '%s' must end in .png", job->outputs[LK_DISPARITY]);
}

/* Clouds have an extension of their own, so they may share a folder. */
static void check_collisions(const lk_stereo_job *job) {
    const char *const *paths = job->outputs;
    for (int i = 1; i < (job->folders ? LK_CLOUD : LK_STEREO_OUTPUTS); i++)
        for (int earlier = 0; paths[i] && earlier < i; earlier++)
            if (paths[earlier] && lk_outputs_collide(paths[earlier], paths[i]))
                lk_cli_misuse("the %s and the %s cannot both be written to '%s'",
                              lk_word_at(LK_OUTPUT_WORDS, earlier).text,
                              lk_word_at(LK_OUTPUT_WORDS, i).text, paths[i]);
}

lk_status lk_stereo_job_check_files(const lk_stereo_job *job) {
    check_collisions(job);
    for (int i = 0; i < LK_STEREO_OUTPUTS; i++)
        if (job->outputs[i])
            LK_TRY(lk_files_check(&job->common, job->outputs[i], job->inputs, LK_STEREO_INPUTS));
    return LK_OK;
}

lk_status lk_stereo_job_create_folders(const lk_stereo_job *job) {
    check_collisions(job);
    for (int i = 0; i < LK_STEREO_OUTPUTS; i++)
        if (job->outputs[i])
            LK_TRY(lk_folder_create(job->outputs[i]));
    check_collisions(job); /* two spellings of a new folder show only now */
    return LK_OK;
}
