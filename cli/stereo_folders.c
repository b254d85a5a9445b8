/* `lockstep stereo` on two folders of frames: pairing them, and each pair's steps. */
#include "stereo.h"

#include "core/array.h"
#include "files.h"
#include "frames.h"
#include "names.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    /* About: for the images, the disparities and a plan; and for each further output. */
    BYTES_A_PIXEL = 24,
    BYTES_AN_OUTPUT = 8
};

typedef struct pair {
    const lk_name *sides[2]; /* one is null if the other has no partner */
} pair;

typedef struct folders {
    lk_stereo_job *job;
    lk_names sides[2];
    pair *pairs;
    int64_t count, matched;
} folders;

/* What a worker holds: a job for one pair, whose plan and maps outlast it. */
typedef struct frame {
    lk_stereo_job job;
    lk_array planned;
    char outputs[LK_STEREO_OUTPUTS][PATH_MAX];
} frame;

static void pair_by_key(folders *f, const char *clash) {
    const lk_names *left = &f->sides[LK_LEFT], *right = &f->sides[LK_RIGHT];
    lk_names_sort(&f->sides[LK_LEFT], clash);
    lk_names_sort(&f->sides[LK_RIGHT], clash);
    f->count = f->matched = 0;
    for (int64_t l = 0, r = 0; l < left->count || r < right->count;) {
        int order = l == left->count ? 1 : -1;
        if (l < left->count && r < right->count)
            order = strverscmp(left->list[l].key, right->list[r].key);
        f->pairs[f->count++] =
            (pair){{order <= 0 ? &left->list[l++] : NULL, order >= 0 ? &right->list[r++] : NULL}};
        f->matched += order == 0;
    }
}

/* The key becomes the value of the first or last number in the stem, where there is one. */
static void key_by_number(lk_name *name, bool first) {
    static const char digits[] = "0123456789";
    for (const char *number = strpbrk(name->stem, digits); number;) {
        const char *end = number + strspn(number, digits);
        number += lk_min((int64_t)strspn(number, "0"), end - number - 1);
        *(char *)mempcpy(name->key, number, end - number) = '\0';
        number = first ? NULL : strpbrk(end, digits);
    }
}

/* A last number that does not change is the camera's. */
static void key_by_numbers(const lk_names *names) {
    bool constant = names->count > 1;
    for (int64_t i = 0; i < names->count; i++) {
        key_by_number(&names->list[i], false);
        constant &= strcmp(names->list[i].key, names->list[0].key) == 0;
    }
    for (int64_t i = 0; constant && i < names->count; i++)
        key_by_number(&names->list[i], true);
}

static lk_status find_pairs(folders *f) {
    const lk_stereo_job *job = f->job;
    for (int side = LK_LEFT; side <= LK_RIGHT; side++)
        LK_TRY(lk_names_add(&job->common, job->inputs[side], &f->sides[side]));
    f->pairs = lk_allocate((f->sides[0].count + f->sides[1].count) * (int64_t)sizeof *f->pairs);
    if (!f->pairs)
        return LK_ERROR_MEMORY;
    pair_by_key(f, "are frames of the same name");
    if (f->matched)
        return LK_OK;
    for (int side = LK_LEFT; side <= LK_RIGHT; side++)
        key_by_numbers(&f->sides[side]);
    pair_by_key(f, "have the same number, so the frames cannot be paired");
    if (f->matched)
        return LK_OK;
    return LK_FAIL(LK_ERROR_FILE, "no frame in %s has the name, or the number, of one in %s",
                   job->inputs[LK_LEFT], job->inputs[LK_RIGHT]);
}

static lk_status find_output(const folders *f, const lk_name *left, int output, char *path) {
    return lk_path_join(path, f->job->outputs[output], left->stem, NULL,
                        lk_stereo_job_extension(f->job, output));
}

static lk_status protect_inputs(const folders *f, int output) {
    for (int64_t i = 0; i < f->sides[LK_LEFT].count; i++) {
        char path[PATH_MAX];
        LK_TRY(find_output(f, &f->sides[LK_LEFT].list[i], output, path));
        lk_names_protect(&f->sides[LK_LEFT], path);
        lk_names_protect(&f->sides[LK_RIGHT], path);
        lk_files_protect(path, f->job->inputs, LK_STEREO_INPUTS);
    }
    return LK_OK;
}

static lk_status prepare(folders *f) {
    LK_TRY(lk_stereo_job_read_shared(f->job));
    LK_TRY(find_pairs(f));
    for (int output = 0; output < LK_STEREO_OUTPUTS; output++)
        if (f->job->outputs[output])
            LK_TRY(protect_inputs(f, output));
    return lk_stereo_job_create_folders(f->job);
}

static int64_t estimate_bytes(const lk_stereo_job *job) {
    const int64_t *shape = job->images[LK_LEFT].shape;
    int64_t bytes = BYTES_A_PIXEL;
    for (int output = LK_CONFIDENCE; output < LK_STEREO_OUTPUTS; output++)
        bytes += job->outputs[output] ? BYTES_AN_OUTPUT : 0;
    if (job->options.method == LK_STEREO_SGM) /* it keeps a byte for each disparity */
        bytes += job->options.disparities ? job->options.disparities : shape[1] / 4;
    return shape[0] * shape[1] * bytes;
}

static lk_status read_pair(void *context, lk_worker *worker) {
    const folders *f = context;
    frame *state = worker->state;
    lk_stereo_job *job = &state->job;
    const lk_name *const *sides = f->pairs[worker->index].sides;
    worker->input = sides[!sides[LK_LEFT]]->path;
    if (!sides[LK_LEFT] || !sides[LK_RIGHT])
        return LK_FAIL(LK_ERROR_FILE, "%s: it has no partner in %s", worker->input,
                       f->job->inputs[!!sides[LK_LEFT]]);
    lk_stereo_job next = *f->job;
    next.plan = job->plan;
    memcpy(next.maps, job->maps, sizeof next.maps);
    free(job->colours.data);
    for (int side = LK_LEFT; side <= LK_RIGHT; side++) {
        free(job->images[side].data);
        next.inputs[side] = sides[side]->path;
    }
    *job = next;
    for (int i = 0; i < LK_STEREO_OUTPUTS; i++)
        if (job->outputs[i]) {
            LK_TRY(find_output(f, sides[LK_LEFT], i, state->outputs[i]));
            job->outputs[i] = state->outputs[i];
        }
    LK_TRY(lk_stereo_job_read(job, worker->device));
    worker->bytes = estimate_bytes(job);
    return LK_OK;
}

static lk_status plan(void *, lk_worker *worker) {
    frame *state = worker->state;
    if (!lk_images_are_alike(&state->job.images[LK_LEFT], &state->planned)) {
        state->planned = (lk_array){0};
        LK_TRY(lk_stereo_job_plan(&state->job, worker->device));
        state->planned = state->job.images[LK_LEFT];
    }
    worker->chosen = lk_stereo_plan_device(state->job.plan);
    return LK_OK;
}

static lk_status match(void *, lk_worker *worker) {
    return lk_stereo_job_match(&((frame *)worker->state)->job);
}

static lk_status check(void *, lk_worker *worker) {
    lk_stereo_job *job = &((frame *)worker->state)->job;
    LK_TRY(lk_stereo_job_check(job));
    worker->check = job->check;
    return LK_OK;
}

static lk_status write_outputs(void *, lk_worker *worker) {
    return lk_stereo_job_write(&((frame *)worker->state)->job, worker->device);
}

static void release(void *state) {
    lk_stereo_job_release(&((frame *)state)->job);
}

int lk_stereo_match_folders(lk_stereo_job *job) {
    folders f = {.job = job};
    lk_status status = prepare(&f);
    lk_frames frames = {.common = &job->common,
                        .output = job->outputs[LK_DISPARITY],
                        .count = f.count,
                        .job = &f,
                        .state_bytes = sizeof(frame),
                        .steps = {read_pair, plan, match, check, NULL, write_outputs},
                        .release = release};
    if (status == LK_OK)
        status = lk_frames_run(&frames);
    char what[PATH_MAX + 32];
    snprintf(what, sizeof what, "%s: %s files", job->outputs[LK_DISPARITY], job->extension.text);
    const int exit_status = status != LK_OK
                                ? lk_cli_exit_status(status)
                                : lk_frames_report(&frames, what, lk_stereo_job_json(job));
    lk_names_free(&f.sides[LK_LEFT]);
    lk_names_free(&f.sides[LK_RIGHT]);
    free(f.pairs);
    return exit_status;
}
