/* What the runtime's tests share. */
#include "support.h"

#include <dirent.h>
#include <ftw.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    CHILD_SECONDS = 120,
    OPEN_FOLDERS = 16
};

static char scratch[256];

void check_outcome(lk_status got, lk_status wanted, const char *words, const char *file, int line) {
    if (got == wanted && strstr(lk_error_message(), words))
        return;
    print_error("status %d, not %d with '%s': %s\n", got, wanted, words, lk_error_message());
    _fail(file, line);
}

void in_child(void (*body)(void)) {
    (void)fflush(NULL);
    const pid_t child = fork();
    assert_true(child >= 0);
    if (child == 0) {
        setenv("CMOCKA_TEST_ABORT", "1", 1);
        alarm(CHILD_SECONDS);
        body();
        _exit(0);
    }
    int status = -1;
    waitpid(child, &status, 0);
    assert_int_equal(status, 0);
}

static int remove_one(const char *path, const struct stat *, int, struct FTW *) {
    return remove(path);
}

static void remove_scratch(void) {
    nftw(scratch, remove_one, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

void isolate(void) {
    const char *base = getenv("TMPDIR");
    (void)snprintf(scratch, sizeof scratch, "%s/lockstep-test-XXXXXX", base ? base : "/tmp");
    if (!mkdtemp(scratch) || atexit(remove_scratch) != 0)
        abort();
    use_new_cache();
    unsetenv("LOCKSTEP_DEVICE");
    unsetenv("LOCKSTEP_ISA");
    unsetenv("LOCKSTEP_PORTABLE");
}

const char *scratch_path(const char *name) {
    static char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/%s", scratch, name);
    return path;
}

void write_scratch(const char *name, const char *text) {
    char *path = (char *)scratch_path(name);
    for (char *slash = path + strlen(scratch); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, S_IRWXU);
        *slash = '/';
    }
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    assert_true(fputs(text, file) >= 0);
    assert_int_equal(fclose(file), 0);
}

const char *use_new_cache(void) {
    static int count;
    char name[32];
    (void)snprintf(name, sizeof name, "caches/%d", count++);
    setenv("LOCKSTEP_CACHE", scratch_path(name), 1);
    return scratch_path(name);
}

int list_cache(char path[PATH_MAX]) {
    const char *name = getenv("LOCKSTEP_CACHE");
    DIR *folder = name ? opendir(name) : NULL;
    if (!folder)
        return 0;
    int count = 0;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        if (entry->d_name[0] == '.')
            continue;
        (void)snprintf(path, PATH_MAX, "%s/%s", name, entry->d_name);
        count++;
    }
    closedir(folder);
    return count;
}

void flip_byte(const char *path, long offset) {
    FILE *file = fopen(path, "r+");
    assert_non_null(file);
    assert_int_equal(fseek(file, offset, SEEK_SET), 0);
    const int byte = fgetc(file);
    assert_int_equal(fseek(file, offset, SEEK_SET), 0);
    assert_int_equal(fputc(byte ^ 1, file), byte ^ 1);
    assert_int_equal(fclose(file), 0);
}

lk_array random_image(int64_t rows, int64_t columns, int64_t stride, uint32_t seed) {
    const int64_t bytes = (rows - 1) * llabs(stride) + columns;
    uint8_t *data = lk_allocate(bytes);
    assert_non_null(data);
    for (int64_t i = 0; i < bytes; i++) {
        seed = seed * 1664525 + 1013904223;
        data[i] = (uint8_t)(seed >> 24);
    }
    lk_array image = lk_array_image(data, LK_U8, rows, columns);
    image.strides[0] = stride;
    image.strides[1] = 1;
    image.offset = stride < 0 ? bytes - columns : 0;
    return image;
}

void assert_shifted(const lk_array *to, const lk_array *from, int amount) {
    for (int y = 0; y < to->shape[0]; y++) {
        const uint8_t *got = lk_array_row(to, y);
        const uint8_t *source = lk_array_row(from, y);
        for (int x = 0; x < to->shape[1]; x++)
            if (got[x] != (uint8_t)(source[x] + amount))
                fail_msg("(%d, %d) is %d, not %d + %d", x, y, got[x], source[x], amount);
    }
}
