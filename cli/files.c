/* Checking the names of a command's files, and reading images side by side. */
#include "files.h"

#include "core/status.h"
#include "cpu/pool.h"
#include "lockstep/io.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_dash(const char *path) {
    return strcmp(path, "-") == 0;
}

/* "-" stands for the descriptor `standard`. */
static bool find_file(const char *path, int standard, struct stat *file) {
    return (is_dash(path) ? fstat(standard, file) : stat(path, file)) == 0;
}

static bool is_same_file(const struct stat *a, const struct stat *b) {
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

bool lk_path_is_standard_output(const char *path) {
    struct stat file, standard;
    return is_dash(path) ||
           (stat(path, &file) == 0 && !S_ISCHR(file.st_mode) &&
            fstat(STDOUT_FILENO, &standard) == 0 && is_same_file(&file, &standard));
}

static bool would_replace(const char *output, const char *input) {
    struct stat written, read;
    return find_file(output, STDOUT_FILENO, &written) && S_ISREG(written.st_mode) &&
           find_file(input, STDIN_FILENO, &read) && is_same_file(&written, &read);
}

/* The errno that writing to `path` can be expected to fail with, or 0. */
static int foresee_error(const char *path) {
    struct stat file;
    if (stat(path, &file) == 0)
        return S_ISDIR(file.st_mode) ? EISDIR : access(path, W_OK) == 0 ? 0 : errno;
    if (errno != ENOENT)
        return errno;
    char copy[PATH_MAX]; /* stat() has refused a longer path */
    snprintf(copy, sizeof copy, "%s", path);
    return access(dirname(copy), W_OK | X_OK) == 0 ? 0 : errno;
}

lk_status lk_files_check(const lk_common *common, const char *output, const char *const *inputs,
                         int input_count) {
    int dashes = 0;
    for (int i = 0; i < input_count; i++) {
        if (inputs[i] && would_replace(output, inputs[i]))
            lk_cli_misuse("the output '%s' would overwrite the input '%s'", output, inputs[i]);
        dashes += inputs[i] && is_dash(inputs[i]);
    }
    if (dashes > 1)
        lk_cli_misuse("only one input can be '-', standard input");
    if (common->json && lk_path_is_standard_output(output))
        lk_cli_misuse("--json and '-o %s' cannot share standard output", output);
    if (is_dash(output) && isatty(STDOUT_FILENO))
        lk_cli_misuse("'-o -' would write binary data to the terminal; redirect it");
    const int error = is_dash(output) ? 0 : foresee_error(output);
    return error ? LK_FAIL(LK_ERROR_FILE, "%s: cannot write: %s", output, strerror(error)) : LK_OK;
}

typedef struct reading {
    const char *const *paths;
    lk_array *images;
    pthread_mutex_t lock; /* guards the failure, whose message would stay behind on its thread */
    int64_t failed;
    lk_status status;
    char message[2 * PATH_MAX];
} reading;

static void read_image(void *context, int64_t index, int worker) {
    (void)worker;
    reading *r = context;
    const lk_status status =
        r->paths[index] ? lk_image_read(r->paths[index], &r->images[index]) : LK_OK;
    pthread_mutex_lock(&r->lock);
    if (status != LK_OK && index < r->failed) {
        r->failed = index;
        r->status = status;
        snprintf(r->message, sizeof r->message, "%s", lk_error_message());
    }
    pthread_mutex_unlock(&r->lock);
}

lk_status lk_files_read_images(const lk_common *common, const char *const *paths, lk_array *images,
                               int count) {
    reading r = {paths, images, PTHREAD_MUTEX_INITIALIZER, .failed = count};
    const int threads = common->device.threads ? common->device.threads : lk_pool_default_threads();
    lk_parallel_for(threads, count, read_image, &r);
    return r.status == LK_OK ? LK_OK : LK_FAIL(r.status, "%s", r.message);
}
