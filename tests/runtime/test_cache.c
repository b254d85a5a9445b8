/* The kernel cache's files. */
#include "gpu/cache.h"
#include "support.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static const lk_cache_key key = {"a device", "some text"};
static const lk_gpu_binary binary = {"a\0binary", 8};

static bool hits(const lk_cache_key *wanted) {
    lk_gpu_binary found = {0};
    if (!lk_cache_read(wanted, &found))
        return false;
    assert_int_equal(found.bytes, binary.bytes);
    assert_memory_equal(found.data, binary.data, binary.bytes);
    free(found.data);
    return true;
}

static struct stat status_of(const char *path) {
    struct stat file;
    assert_int_equal(stat(path, &file), 0);
    return file;
}

static void store_in_new_cache(char path[PATH_MAX]) {
    use_new_cache();
    assert_false(hits(&key));
    assert_true(lk_cache_prepare());
    lk_cache_write(&key, &binary);
    assert_int_equal(list_cache(path), 1);
    assert_true(hits(&key));
}

static void entries_are_private_and_keyed(void **) {
    char path[PATH_MAX];
    store_in_new_cache(path);
    assert_false(hits(&(lk_cache_key){"a device", "more text"}));
    assert_false(hits(&(lk_cache_key){"b device", "some text"}));
    assert_int_equal(status_of(path).st_mode & ALLPERMS, S_IRUSR | S_IWUSR);
    assert_int_equal(chmod(path, DEFFILEMODE), 0);
    assert_false(hits(&key));
    *strrchr(path, '/') = '\0';
    assert_int_equal(status_of(path).st_mode & ACCESSPERMS, S_IRWXU);
}

static void any_damage_is_a_miss(void **) {
    char path[PATH_MAX];
    store_in_new_cache(path);
    const long bytes = status_of(path).st_size;
    for (long offset = 0; offset < bytes; offset++) {
        flip_byte(path, offset);
        assert_false(hits(&key));
        flip_byte(path, offset);
    }
    assert_true(hits(&key));
    for (long length = bytes - 1; length >= 0; length--) {
        assert_int_equal(truncate(path, length), 0);
        assert_false(hits(&key));
    }
}

static void folder_follows_the_environment(void **) {
    const char *const places[][3] = {{"HOME", "home", "home/.cache/lockstep"},
                                     {"XDG_CACHE_HOME", "xdg", "xdg/lockstep"},
                                     {"LOCKSTEP_CACHE", "own", "own"}};
    for (int i = 0; i < LK_COUNT(places); i++)
        unsetenv(places[i][0]);
    assert_false(lk_cache_prepare());
    for (int i = 0; i < LK_COUNT(places); i++) {
        setenv(places[i][0], scratch_path(places[i][1]), 1);
        assert_true(lk_cache_prepare());
        assert_true(S_ISDIR(status_of(scratch_path(places[i][2])).st_mode));
    }
}

static void oldest_entries_make_room(void **) {
    const struct {
        const char *name;
        bool stays;
    } files[] = {{"full/not-an-entry", true},
                 {"full/000000000000000a.lkbin.Ab12Cd", false},
                 {"full/000000000000000b.lkbin", false},
                 {"full/000000000000000c.lkbin", true}};
    for (int i = 0; i < LK_COUNT(files); i++) {
        const struct timespec times[2] = {{.tv_sec = i}, {.tv_sec = i}};
        write_scratch(files[i].name, "");
        const char *path = scratch_path(files[i].name);
        assert_int_equal(chmod(path, S_IRUSR | S_IWUSR), 0);
        assert_int_equal(truncate(path, LK_CACHE_BYTES / 2), 0);
        assert_int_equal(utimensat(AT_FDCWD, path, times, 0), 0);
    }
    setenv("LOCKSTEP_CACHE", scratch_path("full"), 1);
    lk_cache_write(&key, &binary);
    assert_true(hits(&key));
    for (int i = 0; i < LK_COUNT(files); i++)
        assert_int_equal(access(scratch_path(files[i].name), F_OK) == 0, files[i].stays);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(entries_are_private_and_keyed),
        cmocka_unit_test(any_damage_is_a_miss),
        cmocka_unit_test(folder_follows_the_environment),
        cmocka_unit_test(oldest_entries_make_room),
    };
    isolate();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
