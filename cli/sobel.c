/* lockstep sobel: plan, filter and check each frame, and report. */
#include "sobel.h"

#include "files.h"
#include "sobel/words.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static void free_arrays(lk_array *arrays) {
    for (int i = 0; i < LK_SOBEL_OUTPUTS; i++) {
        free(arrays[i].data);
        arrays[i].data = NULL;
    }
}

static void drop_plan(lk_sobel_frame *frame) {
    lk_sobel_plan_destroy(frame->plan);
    frame->plan = NULL;
    frame->planned = (lk_array){0};
    free_arrays(frame->results);
    free_arrays(frame->greys);
}

static void release(void *state) {
    drop_plan(state);
    free(((lk_sobel_frame *)state)->image.data);
}

static lk_status create_plan(const lk_sobel_job *job, const lk_device *device,
                             const lk_array *image, lk_sobel_plan **plan, lk_array *results) {
    LK_TRY(lk_sobel_plan_create(device, image, &job->options, plan));
    for (int i = 0; i < job->count; i++)
        LK_TRY(lk_cli_allocate(lk_sobel_plan_result(*plan, job->outputs[i]), &results[i]));
    return LK_OK;
}

static lk_status plan(void *job, lk_worker *worker) {
    lk_sobel_frame *frame = worker->state;
    if (!lk_images_are_alike(&frame->image, &frame->planned)) {
        drop_plan(frame);
        LK_TRY(create_plan(job, worker->device, &frame->image, &frame->plan, frame->results));
        frame->planned = frame->image;
    }
    worker->chosen = lk_sobel_plan_device(frame->plan);
    return LK_OK;
}

static lk_status run(void *, lk_worker *worker) {
    const lk_sobel_frame *frame = worker->state;
    return lk_sobel_run(frame->plan, &frame->image, frame->results, NULL);
}

static lk_status check(void *context, lk_worker *worker) {
    const lk_sobel_job *job = context;
    const lk_sobel_frame *frame = worker->state;
    lk_device *device = NULL;
    LK_TRY(lk_check_open_reference(&device));
    lk_sobel_frame reference = {0};
    lk_timing timing = {0};
    lk_status status = create_plan(job, device, &frame->image, &reference.plan, reference.results);
    if (status == LK_OK)
        status = lk_sobel_run(reference.plan, &frame->image, reference.results,
                              &(lk_run){.timing = &timing});
    for (int i = 0; status == LK_OK && i < job->count; i++)
        lk_check_add(&worker->check,
                     &(lk_check){lk_compare_images(&frame->results[i], &reference.results[i]),
                                 .output = lk_word_at(LK_SOBEL_OUTPUT_WORDS, job->outputs[i])});
    worker->check.reference_seconds = timing.compute;
    drop_plan(&reference);
    lk_device_close(device);
    return status;
}

static json_t *json_job(const lk_sobel_job *job) {
    const lk_sobel_options *o = &job->options;
    json_t *outputs = json_array(), *files = json_array();
    for (int i = 0; i < job->count; i++) {
        json_array_append_new(outputs,
                              json_string(lk_word_at(LK_SOBEL_OUTPUT_WORDS, job->outputs[i]).text));
        json_array_append_new(files, lk_json_text(job->paths[i]));
    }
    json_t *report = json_pack("{s:{s:o, s:i, s:b, s:s, s:s, s:o, s:b}}", "options", "output",
                               outputs, "size", o->size, "scharr", o->scharr, "norm",
                               lk_word_at(LK_SOBEL_NORM_WORDS, o->norm).text, "border",
                               lk_word_at(LK_SOBEL_BORDER_WORDS, o->border).text, "threshold",
                               o->outputs >> LK_SOBEL_MASK ? json_real(o->threshold) : json_null(),
                               "saturate", o->saturate);
    if (job->seen.type) {
        json_object_set_new(report, "input", lk_json_text(job->inputs.list[0].path));
        json_object_set(report, "files", files);
        json_object_set_new(report, "width", json_integer(job->seen.shape[1]));
        json_object_set_new(report, "height", json_integer(job->seen.shape[0]));
        json_object_set_new(report, "type", json_string(lk_type_name(job->seen.type)));
        json_object_set_new(report, "white",
                            job->picture ? json_real(job->seen_white) : json_null());
    }
    json_decref(files);
    return report;
}

/* As in "edges.dx.png, edges.dy.png: from 640x480 uint8". */
static void describe(const lk_sobel_job *job, FILE *text) {
    for (int i = 0; i < (job->seen.type ? job->count : 0); i++)
        fprintf(text, "%s%s", i ? ", " : "", job->paths[i]);
    if (job->seen.type)
        fprintf(text, ": from %" PRId64 "x%" PRId64 " %s", job->seen.shape[1], job->seen.shape[0],
                lk_type_name(job->seen.type));
    else
        fprintf(text, "%s: %s files", job->output, job->extension.text);
}

static int carry_out(lk_sobel_job *job) {
    lk_frames frames = {
        .common = &job->common,
        .output = job->output,
        .count = job->video ? job->video->frames : job->inputs.count,
        .video = job->video,
        .job = job,
        .state_bytes = sizeof(lk_sobel_frame),
        .steps = {lk_sobel_job_read, plan, run, check, lk_sobel_job_shade, lk_sobel_job_write},
        .release = release};
    const lk_status status = lk_frames_run(&frames);
    if (status != LK_OK)
        return lk_cli_exit_status(status);
    if (lk_cli_exit_status(lk_sobel_job_finish(job, !frames.unwritten)) != LK_EXIT_DONE)
        frames.unwritten = true;
    if (job->reader && (frames.unwritten || (frames.failed && !frames.done))) {
        json_decref(frames.failures);
        return LK_EXIT_FAILURE;
    }
    char what[LK_SOBEL_OUTPUTS * PATH_MAX] = "";
    FILE *text = fmemopen(what, sizeof what, "w");
    if (text) {
        describe(job, text);
        fclose(text);
    }
    return lk_frames_report(&frames, what, json_job(job));
}

int lk_command_sobel(int argc, char **argv) {
    lk_sobel_job job = {0};
    lk_sobel_job_parse(&job, argc, argv);
    const lk_status status = lk_sobel_job_open(&job);
    const int exit_status = status == LK_OK ? carry_out(&job) : lk_cli_exit_status(status);
    lk_reader_close(job.reader);
    lk_names_free(&job.inputs);
    return exit_status;
}
