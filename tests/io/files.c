/* Where bytes come from and go to: pipes, links, modes, and writes that fail. */
#include "support.h"

#include <dirent.h>
#include <pthread.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static const lk_array tiny = {.data = "\1\2", .type = LK_U8, .rank = 2, .shape = {1, 2}};

static void assert_tiny(const char *path) {
    assert_pixels(path, LK_U8, 1, 2, (const double[]){1, 2});
}

static mode_t mode_of(const char *path) {
    struct stat file;
    assert_int_equal(lstat(path, &file), 0);
    return file.st_mode;
}

static int count_entries(void) {
    DIR *folder = opendir(".");
    int count = 0;
    while (folder && readdir(folder))
        count++;
    if (folder)
        closedir(folder);
    return count - 2;
}

static lk_array noise_image(int side) {
    uint16_t *data = malloc(sizeof *data * side * side);
    for (int i = 0; data && i < side * side; i++)
        data[i] = noise(i, 0, 0, 16);
    return lk_array_image(data, LK_U16, side, side);
}

static void unreadable_files_are_named(void **) {
    assert_refused("input: cannot read: No such file or directory");
    SAVE("");
    assert_refused("input: the file is empty");
    SAVE("GIF89a");
    assert_refused("input: not a PNG, JPEG, TIFF, PNM, PFM or npy file");
    lk_array image;
    assert_failure(lk_image_read(".", &image), LK_ERROR_FILE, ".: cannot read: Is a directory");
    assert_failure(lk_image_read("/dev/zero", &image), LK_ERROR_FILE, "/dev/zero: not a PNG");
    assert_int_equal(lk_image_read(NULL, &image), LK_ERROR_ARGUMENT);
    assert_int_equal(lk_image_read(INPUT, NULL), LK_ERROR_ARGUMENT);
}

static void *write_to_pipe(void *image) {
    return lk_image_write(NULL, "pipe.png", image) == LK_OK ? image : NULL;
}

static void a_named_pipe_carries_a_large_image(void **) {
    enum {
        SIDE = 1100 /* the reader's buffer must grow */
    };
    lk_array sent = noise_image(SIDE);
    assert_int_equal(mkfifo("pipe.png", 0600), 0);
    pthread_t thread;
    void *result;
    assert_int_equal(pthread_create(&thread, NULL, write_to_pipe, &sent), 0);
    const lk_array received = read_image("pipe.png", LK_U16, SIDE, SIDE);
    assert_int_equal(pthread_join(thread, &result), 0);
    assert_non_null(result);
    assert_memory_equal(received.data, sent.data, sizeof(uint16_t) * SIDE * SIDE);
    assert_true(S_ISFIFO(mode_of("pipe.png")));
    free(sent.data);
    free(received.data);
}

static void a_dash_is_the_standard_stream(void **) {
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    fflush(stdout);
    const int output = dup(STDOUT_FILENO);
    dup2(ends[1], STDOUT_FILENO);
    const lk_status status = lk_image_write(NULL, "-", &tiny);
    dup2(output, STDOUT_FILENO);
    dup2(ends[0], STDIN_FILENO);
    close(output);
    close(ends[0]);
    close(ends[1]);
    assert_int_equal(status, LK_OK);
    assert_tiny("-");
    lk_array image;
    assert_failure(lk_image_read("-", &image), LK_ERROR_FILE, "standard input: the file is empty");

    SAVE("#P2 2 1 9 1 2");
    assert_non_null(freopen(INPUT, "rb", stdin));
    assert_int_equal(getchar(), '#');
    assert_tiny("-");
    assert_int_equal(count_entries(), 1);
}

static void modes_are_respected(void **) {
    const mode_t mask = umask(027);
    assert_int_equal(lk_image_write(NULL, "a.png", &tiny), LK_OK);
    assert_int_equal(mode_of("a.png"), S_IFREG | 0640);
    assert_int_equal(chmod("a.png", 0606), 0);
    assert_int_equal(lk_image_write(NULL, "a.png", &tiny), LK_OK);
    assert_int_equal(mode_of("a.png"), S_IFREG | 0606);
    umask(mask);
    assert_int_equal(chmod("a.png", 0400), 0);
    if (access("a.png", W_OK) != 0) /* root may write anything */
        assert_failure(lk_image_write(NULL, "a.png", &tiny), LK_ERROR_FILE,
                       "a.png: cannot write: Permission denied");
}

static void links_are_written_through(void **) {
    assert_int_equal(mkdir("folder", 0700), 0);
    assert_int_equal(symlink("folder/second", "first.png"), 0);
    assert_int_equal(symlink("target", "folder/second"), 0);
    for (int round = 0; round < 2; round++) { /* dangling, then not */
        assert_int_equal(lk_image_write(NULL, "first.png", &tiny), LK_OK);
        assert_true(S_ISLNK(mode_of("first.png")) && S_ISLNK(mode_of("folder/second")));
        assert_tiny("folder/target");
        save("folder/target", "old", 3);
    }
    assert_int_equal(symlink("loop.png", "loop.png"), 0);
    assert_failure(lk_image_write(NULL, "loop.png", &tiny), LK_ERROR_FILE,
                   "loop.png: cannot write: Too many levels");
}

static void unwritable_paths_are_named(void **) {
    assert_failure(lk_image_write(NULL, "no/a.png", &tiny), LK_ERROR_FILE,
                   "no/a.png: cannot write: No such file or directory");
    assert_int_equal(mkdir("a.png", 0700), 0);
    assert_failure(lk_image_write(NULL, "a.png", &tiny), LK_ERROR_FILE,
                   "a.png: cannot write: Is a directory");
    assert_int_equal(count_entries(), 1);
}

static void a_failed_write_leaves_the_old_file(void **) {
    const lk_array large = noise_image(600); /* fails in a write; `tiny` fails in the close */
    struct rlimit limit;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &limit), 0);
    signal(SIGXFSZ, SIG_IGN);
    for (int i = 0; i < 4; i++) {
        const char *path = i % 2 ? "a.png" : "a.npy";
        save(path, "P2 2 1 9 1 2", 12);
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){20, limit.rlim_max});
        const lk_status status = lk_image_write(NULL, path, i < 2 ? &tiny : &large);
        setrlimit(RLIMIT_FSIZE, &limit);
        assert_failure(status, LK_ERROR_FILE, path);
        assert_non_null(strstr(lk_error_message(), ": cannot write: File too large"));
        assert_tiny(path);
    }
    assert_int_equal(count_entries(), 2);
    free(large.data);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(unreadable_files_are_named),        TEST(a_named_pipe_carries_a_large_image),
        TEST(a_dash_is_the_standard_stream),     TEST(modes_are_respected),
        TEST(links_are_written_through),         TEST(unwritable_paths_are_named),
        TEST(a_failed_write_leaves_the_old_file)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
