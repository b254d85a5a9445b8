/* Writing a file through a temporary beside it and a rename. */
#include "output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    MOST_LINKS = 40,        /* as many as Linux follows */
    BUFFER_BYTES = 1 << 18, /* few system calls, yet within the cache */
};

lk_status lk_output_fail(int error) {
    return LK_FAIL(LK_ERROR_FILE, "cannot write: %s", strerror(error));
}

lk_status lk_output_put(FILE *stream, const void *data, size_t size) {
    return fwrite(data, 1, size, stream) == size ? LK_OK : lk_output_fail(errno);
}

lk_status lk_output_print(FILE *stream, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const int length = vfprintf(stream, format, arguments);
    va_end(arguments);
    return length < 0 ? lk_output_fail(errno) : LK_OK;
}

static bool is_standard(const char *path) {
    return strcmp(path, "-") == 0;
}

bool lk_output_is_stream(const char *path) {
    struct stat file;
    return is_standard(path) ||
           (stat(path, &file) == 0 && !S_ISREG(file.st_mode) && !S_ISDIR(file.st_mode));
}

lk_status lk_output_name_failure(const char *path, lk_status status) {
    if (status == LK_OK)
        return LK_OK;
    if (!path || !*path)
        return LK_FAIL(LK_ERROR_ARGUMENT, "the name of the file to write is empty");
    return LK_FAIL(status, "%s: %s", is_standard(path) ? "standard output" : path,
                   lk_error_message());
}

/* Makes `path` the path of `name` as seen from the folder that holds `path`. */
static lk_status move_beside(char path[PATH_MAX], const char *name) {
    const char *slash = strrchr(path, '/');
    const size_t folder = slash && name[0] != '/' ? (size_t)(slash + 1 - path) : 0;
    if (folder + strlen(name) >= PATH_MAX)
        return lk_output_fail(ENAMETOOLONG);
    memcpy(path + folder, name, strlen(name) + 1);
    return LK_OK;
}

/* Unlike realpath(), this follows a link whose target does not exist yet. */
static lk_status follow_links(char path[PATH_MAX]) {
    for (int links = 0; links <= MOST_LINKS; links++) {
        char target[PATH_MAX];
        const ssize_t length = readlink(path, target, sizeof target - 1);
        if (length < 0)
            return LK_OK;
        target[length] = '\0';
        LK_TRY(move_beside(path, target));
    }
    return lk_output_fail(ELOOP);
}

/* mkstemp() would ignore the umask, which cannot be read without a race between threads. */
static lk_status create_beside(char path[PATH_MAX], mode_t mode, int *descriptor) {
    static atomic_uint serial;
    do {
        char name[64];
        (void)snprintf(name, sizeof name, ".lockstep-%ld-%u.tmp", (long)getpid(), serial++);
        LK_TRY(move_beside(path, name));
        *descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    } while (*descriptor < 0 && errno == EEXIST);
    return *descriptor < 0 ? lk_output_fail(errno) : LK_OK;
}

static lk_status create_temporary(const char *path, lk_output *output, int *descriptor) {
    LK_TRY(move_beside(output->target, path));
    LK_TRY(follow_links(output->target));
    struct stat old;
    const bool exists = stat(output->target, &old) == 0;
    /* A rename would replace even a file that is protected from writing. */
    if (exists && faccessat(AT_FDCWD, output->target, W_OK, AT_EACCESS) != 0)
        return lk_output_fail(errno);

    char temporary[PATH_MAX];
    memcpy(temporary, output->target, sizeof temporary);
    const mode_t mode = exists ? old.st_mode & ACCESSPERMS : DEFFILEMODE;
    LK_TRY(create_beside(temporary, mode, descriptor));
    memcpy(output->temporary, temporary, sizeof temporary);
    /* Gives back what the umask took. File systems that have no modes refuse, harmlessly. */
    if (exists)
        (void)fchmod(*descriptor, mode);
    return LK_OK;
}

lk_status lk_output_open(const char *path, lk_output *output) {
    *output = (lk_output){0};
    if (!path || !*path)
        return LK_ERROR_ARGUMENT;
    if (is_standard(path)) {
        output->stream = stdout;
        return LK_OK;
    }
    int descriptor;
    if (lk_output_is_stream(path))
        descriptor = open(path, O_WRONLY | O_NOCTTY | O_CLOEXEC);
    else
        LK_TRY(create_temporary(path, output, &descriptor));
    if (descriptor < 0)
        return lk_output_fail(errno);
    output->stream = fdopen(descriptor, "wb");
    if (!output->stream) {
        const lk_status status = lk_output_fail(errno);
        (void)close(descriptor);
        return status;
    }
    output->buffer = malloc(BUFFER_BYTES); /* if null, stdio finds a small one itself */
    (void)setvbuf(output->stream, output->buffer, _IOFBF, BUFFER_BYTES);
    return LK_OK;
}

lk_status lk_output_close(lk_output *output, lk_status status) {
    FILE *stream = output->stream;
    if (stream && (stream == stdout ? fflush(stream) : fclose(stream)) != 0 && status == LK_OK)
        status = lk_output_fail(errno);
    free(output->buffer);
    if (!*output->temporary)
        return status;
    if (status == LK_OK && rename(output->temporary, output->target) != 0)
        status = lk_output_fail(errno);
    if (status != LK_OK)
        (void)unlink(output->temporary);
    return status;
}

lk_status lk_output_write(const char *path, lk_encoder encode, const void *contents) {
    lk_output output;
    lk_status status = lk_output_open(path, &output);
    if (status == LK_OK)
        status = encode(output.stream, contents);
    return lk_output_name_failure(path, lk_output_close(&output, status));
}
