/* Writing a file through a temporary beside it and a rename. */
#include "output.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    MOST_LINKS = 40,        /* as many as Linux follows */
    BUFFER_BYTES = 1 << 18, /* few system calls, yet within the cache */
};

static lk_status fail_to_write(int error) {
    return LK_FAIL(LK_ERROR_FILE, "cannot write: %s", strerror(error));
}

lk_status lk_output_put(FILE *stream, const void *data, size_t size) {
    return fwrite(data, 1, size, stream) == size ? LK_OK : fail_to_write(errno);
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
        return fail_to_write(ENAMETOOLONG);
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
    return fail_to_write(ELOOP);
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
    return *descriptor < 0 ? fail_to_write(errno) : LK_OK;
}

static lk_status encode_and_close(int descriptor, lk_encoder encode, const void *contents) {
    FILE *stream = fdopen(descriptor, "wb");
    if (!stream) {
        const lk_status status = fail_to_write(errno);
        (void)close(descriptor);
        return status;
    }
    char *buffer = malloc(BUFFER_BYTES); /* if null, stdio finds a small one itself */
    (void)setvbuf(stream, buffer, _IOFBF, BUFFER_BYTES);
    lk_status status = encode(stream, contents);
    if (fclose(stream) != 0 && status == LK_OK)
        status = fail_to_write(errno);
    free(buffer);
    return status;
}

static lk_status replace_file(const char *path, lk_encoder encode, const void *contents) {
    char target[PATH_MAX] = "";
    LK_TRY(move_beside(target, path));
    LK_TRY(follow_links(target));
    struct stat old;
    const bool exists = stat(target, &old) == 0;
    /* A rename would replace even a file that is protected from writing. */
    if (exists && faccessat(AT_FDCWD, target, W_OK, AT_EACCESS) != 0)
        return fail_to_write(errno);

    char temporary[PATH_MAX];
    memcpy(temporary, target, sizeof target);
    const mode_t mode = exists ? old.st_mode & ACCESSPERMS : DEFFILEMODE;
    int descriptor;
    LK_TRY(create_beside(temporary, mode, &descriptor));
    /* Gives back what the umask took. File systems that have no modes refuse, harmlessly. */
    if (exists)
        (void)fchmod(descriptor, mode);
    lk_status status = encode_and_close(descriptor, encode, contents);
    if (status == LK_OK && rename(temporary, target) != 0)
        status = fail_to_write(errno);
    if (status != LK_OK)
        (void)unlink(temporary);
    return status;
}

static lk_status write_to(const char *path, lk_encoder encode, const void *contents) {
    if (!path || !*path)
        return LK_ERROR_ARGUMENT;
    if (is_standard(path)) {
        LK_TRY(encode(stdout, contents));
        return fflush(stdout) == 0 ? LK_OK : fail_to_write(errno);
    }
    if (!lk_output_is_stream(path))
        return replace_file(path, encode, contents);
    const int descriptor = open(path, O_WRONLY | O_NOCTTY | O_CLOEXEC);
    return descriptor < 0 ? fail_to_write(errno) : encode_and_close(descriptor, encode, contents);
}

lk_status lk_output_write(const char *path, lk_encoder encode, const void *contents) {
    return lk_output_name_failure(path, write_to(path, encode, contents));
}
