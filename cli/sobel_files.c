/* The inputs and outputs of `lockstep sobel`. */
#include "sobel.h"

#include "core/array.h"
#include "files.h"
#include "sobel/words.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    /* What Linux lets anyone have. Its usual 64 KiB wakes each side too often. */
    PIPE_BYTES = 1 << 20,
    BYTES_AN_OUTPUT = 5 /* a pixel, at most, with its grey */
};

/* The path of an input's output number `output`. */
static lk_status find_path(const lk_sobel_job *job, const lk_name *input, int output, char *path) {
    const lk_word word = lk_word_at(LK_SOBEL_OUTPUT_WORDS, job->outputs[output]);
    const char *part = job->count > 1 ? word.text : NULL;
    if (job->to_folder)
        return lk_path_join(path, job->output, input->stem, part, job->extension.text);
    char stem[PATH_MAX];
    LK_TRY(lk_path_join(stem, NULL, job->output, NULL, NULL));
    char *dot = strrchr(basename(stem), '.');
    if (part && !dot)
        lk_cli_misuse("'-o %s' takes one output, not %d", job->output, job->count);
    if (dot)
        *dot++ = '\0';
    return lk_path_join(path, NULL, stem, part, dot);
}

static bool is_for_folder(const lk_sobel_job *job) {
    if (job->common.operand_count > 1 || lk_path_is_folder(job->common.operands[0]) ||
        lk_path_is_folder(job->output) || job->output[strlen(job->output) - 1] == '/')
        return true;
    lk_format format;
    if (lk_has_extension(job->output, "mp4|mkv|webm|mov|avi|gif"))
        lk_cli_misuse("video is read and written as Y4M; for '%s', use\n  " LK_SOBEL_PIPELINE,
                      job->output);
    if (lk_format_from_path(job->output, &format) != LK_OK)
        lk_cli_misuse("%s, or in / for a folder", lk_error_message());
    if (*job->extension.text)
        lk_cli_misuse(
            "--format is for a folder; one output's is that of its name, and - gets npy or Y4M");
    return false;
}

static void choose_format(lk_sobel_job *job) {
    const char *path = job->paths[0];
    lk_format format = 0;
    (void)lk_format_from_path(path, &format); /* the name has passed already */
    if (job->video && format == LK_FORMAT_NPY && !lk_has_extension(path, "npy"))
        format = LK_FORMAT_Y4M;
    if (job->video && format != LK_FORMAT_Y4M && format != LK_FORMAT_NPY)
        lk_cli_misuse("a video goes to .y4m, .npy or -, not to '%s'", path);
    if (!job->video && format == LK_FORMAT_Y4M)
        lk_cli_misuse("'%s' would be a video, which takes one Y4M input, as from\n  ffmpeg -i "
                      "in.mp4 -f yuv4mpegpipe -",
                      path);
    job->picture = format != LK_FORMAT_NPY && format != LK_FORMAT_TIFF && format != LK_FORMAT_PFM;
    const unsigned scaled = 1 << LK_SOBEL_MAGNITUDE | 1 << LK_SOBEL_DX | 1 << LK_SOBEL_DY;
    if (job->white > 0 &&
        (!job->picture || job->options.saturate || !(job->options.outputs & scaled)))
        lk_cli_misuse("--white scales pictures of the magnitude, dx and dy, without --saturate");
}

static lk_status check_outputs(const lk_sobel_job *job) {
    for (const lk_name *input = job->inputs.list; input < job->inputs.list + job->inputs.count;
         input++)
        for (int output = 0; output < job->count; output++) {
            char path[PATH_MAX];
            LK_TRY(find_path(job, input, output, path));
            if (job->to_folder)
                lk_names_protect(&job->inputs, path);
            else
                LK_TRY(lk_files_check(&job->common, path, (const char *[]){input->path}, 1));
        }
    return LK_OK;
}

static lk_status list_inputs(lk_sobel_job *job) {
    if (job->to_folder)
        lk_folder_check_name(job->output);
    for (int i = 0; i < job->common.operand_count; i++) {
        const char *operand = job->common.operands[i];
        if (job->to_folder && strcmp(operand, "-") == 0)
            lk_cli_misuse("standard input has no name for a file in '%s'", job->output);
        LK_TRY(lk_names_add(&job->common, operand, &job->inputs));
    }
    lk_names_sort(&job->inputs, "would have outputs of the same name");
    return LK_OK;
}

lk_status lk_sobel_job_open(lk_sobel_job *job) {
    job->to_folder = is_for_folder(job);
    LK_TRY(list_inputs(job));
    if (!job->to_folder) /* before standard input is waited for */
        LK_TRY(check_outputs(job));
    if (job->common.operand_count == 1 && !lk_path_is_folder(job->common.operands[0]))
        LK_TRY(lk_reader_open(job->inputs.list[0].path, &job->reader));
    job->video = lk_reader_video(job->reader);
    if (!*job->extension.text)
        job->extension = job->video ? (lk_word){"y4m"} : (lk_word){"png"};
    for (int output = 0; output < job->count; output++)
        LK_TRY(find_path(job, &job->inputs.list[0], output, job->paths[output]));
    choose_format(job);
    for (int stream = STDIN_FILENO; job->video && stream <= STDOUT_FILENO; stream++)
        (void)fcntl(stream, F_SETPIPE_SZ, PIPE_BYTES);
    if (!job->to_folder)
        return LK_OK;
    LK_TRY(check_outputs(job));
    return lk_folder_create(job->output);
}

lk_status lk_sobel_job_read(void *context, lk_worker *worker) {
    const lk_sobel_job *job = context;
    lk_array *image = &((lk_sobel_frame *)worker->state)->image;
    worker->input = job->inputs.list[job->video ? 0 : worker->index].path;
    if (!job->reader)
        free(image->data);
    LK_TRY(job->reader ? lk_reader_next(job->reader, image) : lk_image_read(worker->input, image));
    if (image->data)
        worker->bytes = lk_array_bytes(image) +
                        image->shape[0] * image->shape[1] * BYTES_AN_OUTPUT * job->count;
    return LK_OK;
}

lk_status lk_sobel_job_write(void *context, lk_worker *worker) {
    lk_sobel_job *job = context;
    const lk_sobel_frame *frame = worker->state;
    if (job->reader) {
        job->seen = frame->planned;
        job->seen_white = frame->white;
    }
    for (int i = 0; i < job->count; i++) {
        const lk_array *contents = frame->greys[i].data ? &frame->greys[i] : &frame->results[i];
        char path[PATH_MAX];
        if (job->video) {
            if (!job->writers[i])
                LK_TRY(lk_writer_open(job->paths[i], job->video, contents, &job->writers[i]));
            LK_TRY(lk_writer_put(job->writers[i], contents));
        } else {
            LK_TRY(find_path(job, &job->inputs.list[worker->index], i, path));
            LK_TRY(lk_image_write(worker->device, path, contents));
        }
    }
    return LK_OK;
}

lk_status lk_sobel_job_finish(lk_sobel_job *job, bool keep) {
    lk_status status = LK_OK;
    for (int i = 0; i < job->count; i++) {
        const lk_status closed = lk_writer_close(job->writers[i], keep && status == LK_OK);
        status = status == LK_OK ? closed : status;
    }
    return status;
}
