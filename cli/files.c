/* Checking the names of a command's files, and holding images. */
#include "files.h"

#include "core/array.h"
#include "core/base.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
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

static bool find_folder(const char *path, struct stat *folder) {
    char copy[PATH_MAX];
    snprintf(copy, sizeof copy, "%s", path);
    return stat(dirname(copy), folder) == 0;
}

bool lk_outputs_collide(const char *a, const char *b) {
    struct stat first, second;
    if (find_file(a, STDOUT_FILENO, &first) && find_file(b, STDOUT_FILENO, &second))
        return is_same_file(&first, &second) && (is_dash(a) || !S_ISCHR(first.st_mode));
    const char *name_a = strrchr(a, '/'), *name_b = strrchr(b, '/');
    return strcmp(name_a ? name_a + 1 : a, name_b ? name_b + 1 : b) == 0 &&
           find_folder(a, &first) && find_folder(b, &second) && is_same_file(&first, &second);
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

void lk_files_protect(const char *output, const char *const *inputs, int input_count) {
    int dashes = 0;
    for (int i = 0; i < input_count; i++) {
        if (output && inputs[i] && would_replace(output, inputs[i]))
            lk_cli_misuse("the output '%s' would overwrite the input '%s'", output, inputs[i]);
        dashes += inputs[i] && is_dash(inputs[i]);
    }
    if (dashes > 1)
        lk_cli_misuse("only one input can be '-', standard input");
}

lk_status lk_files_check(const lk_common *common, const char *output, const char *const *inputs,
                         int input_count) {
    return lk_files_check_output(common, output, false, inputs, input_count);
}

lk_status lk_files_check_output(const lk_common *common, const char *output, bool is_text,
                                const char *const *inputs, int input_count) {
    lk_files_protect(output, inputs, input_count);
    if (common->json && lk_path_is_standard_output(output))
        lk_cli_misuse("--json and the output '%s' cannot share standard output", output);
    if (!is_text && is_dash(output) && isatty(STDOUT_FILENO))
        lk_cli_misuse("the output '-' would write binary data to the terminal; redirect it");
    const int error = is_dash(output) ? 0 : foresee_error(output);
    return error ? LK_FAIL(LK_ERROR_FILE, "%s: cannot write: %s", output, strerror(error)) : LK_OK;
}

lk_status lk_cli_allocate(lk_array like, lk_array *array) {
    *array = like;
    array->data = lk_allocate(lk_array_bytes(&like));
    return array->data ? LK_OK : LK_ERROR_MEMORY;
}

bool lk_images_are_alike(const lk_array *a, const lk_array *b) {
    return a->type == b->type && a->shape[0] == b->shape[0] && a->shape[1] == b->shape[1];
}
