/* The kernel cache. An entry is one file, named by a hash of its key: the binary, then the whole
 * key, so that a collision is only a miss, then a checksum. */
#include "gpu/cache.h"

#include "core/base.h"

#include <dirent.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#define SUFFIX ".lkbin"

enum {
    HASH_DIGITS = 16,
    FOLDER_BYTES = PATH_MAX - 64 /* leaves room for an entry's name */
};

static const uint64_t hash_seed = 0xcbf29ce484222325;

/* FNV-1a: any one changed byte changes it. */
static uint64_t hash_more(uint64_t hash, const void *data, size_t bytes) {
    for (size_t i = 0; i < bytes; i++)
        hash = (hash ^ ((const uint8_t *)data)[i]) * 0x100000001b3;
    return hash;
}

static bool find_folder(char folder[FOLDER_BYTES]) {
    static const char *const places[][2] = {
        {"LOCKSTEP_CACHE", ""}, {"XDG_CACHE_HOME", "/lockstep"}, {"HOME", "/.cache/lockstep"}};
    for (int i = 0; i < LK_COUNT(places); i++) {
        const char *base = getenv(places[i][0]);
        if (base && *base)
            return snprintf(folder, FOLDER_BYTES, "%s%s", base, places[i][1]) < FOLDER_BYTES;
    }
    return false;
}

static void name_entry(const char *folder, const lk_cache_key *key, const char *ending,
                       char path[PATH_MAX]) {
    uint64_t hash = hash_more(hash_seed, key->target, strlen(key->target) + 1);
    hash = hash_more(hash, key->text, strlen(key->text));
    (void)snprintf(path, PATH_MAX, "%s/%016" PRIx64 SUFFIX "%s", folder, hash, ending);
}

/* An entry is code that will run, so one that another user could have written is not read. */
static bool is_private(const struct stat *file) {
    return S_ISREG(file->st_mode) && file->st_uid == geteuid() &&
           !(file->st_mode & (S_IWGRP | S_IWOTH));
}

static bool read_entry(int descriptor, const lk_cache_key *key, lk_gpu_binary *binary) {
    const size_t target_bytes = strlen(key->target) + 1;
    const size_t text_bytes = strlen(key->text);
    const size_t trailer = target_bytes + text_bytes + sizeof(uint64_t);
    struct stat file;
    if (fstat(descriptor, &file) != 0 || !is_private(&file) || (size_t)file.st_size <= trailer ||
        file.st_size > LK_CACHE_BYTES)
        return false;
    const size_t bytes = (size_t)file.st_size - trailer;
    char *data = lk_allocate(file.st_size);
    if (data && read(descriptor, data, (size_t)file.st_size) == file.st_size) {
        const uint64_t checksum = hash_more(hash_seed, data, bytes);
        if (memcmp(data + bytes, key->target, target_bytes) == 0 &&
            memcmp(data + bytes + target_bytes, key->text, text_bytes) == 0 &&
            memcmp(data + bytes + target_bytes + text_bytes, &checksum, sizeof checksum) == 0) {
            *binary = (lk_gpu_binary){data, bytes};
            return true;
        }
    }
    free(data);
    return false;
}

bool lk_cache_read(const lk_cache_key *key, lk_gpu_binary *binary) {
    char folder[FOLDER_BYTES];
    char path[PATH_MAX];
    if (!find_folder(folder))
        return false;
    name_entry(folder, key, "", path);
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    if (descriptor < 0)
        return false;
    const bool hit = read_entry(descriptor, key, binary);
    if (hit)
        futimens(descriptor, NULL); /* the time of last use, which trim() goes by */
    close(descriptor);
    return hit;
}

bool lk_cache_prepare(void) {
    char folder[FOLDER_BYTES];
    if (!find_folder(folder))
        return false;
    for (char *slash = strchr(folder + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(folder, S_IRWXU);
        *slash = '/';
    }
    mkdir(folder, S_IRWXU);
    return access(folder, W_OK | X_OK) == 0;
}

/* The folder may hold other files. Those of a writer that was killed count as entries. */
static bool is_entry_name(const char *name) {
    return strspn(name, "0123456789abcdef") == HASH_DIGITS &&
           strncmp(name + HASH_DIGITS, SUFFIX, strlen(SUFFIX)) == 0;
}

/* Adds up the entries' sizes and names the one used longest ago. */
static int64_t survey(DIR *folder, char oldest[NAME_MAX + 1]) {
    int64_t total = 0;
    time_t oldest_time = INT64_MAX;
    rewinddir(folder);
    for (const struct dirent *entry; (entry = readdir(folder));) {
        struct stat file;
        if (!is_entry_name(entry->d_name) ||
            // NOLINTNEXTLINE(*.StdCLibraryFunctions): an open folder has a descriptor
            fstatat(dirfd(folder), entry->d_name, &file, AT_SYMLINK_NOFOLLOW) != 0 ||
            !is_private(&file))
            continue;
        total += file.st_size;
        if (file.st_mtime < oldest_time) {
            oldest_time = file.st_mtime;
            memcpy(oldest, entry->d_name, strlen(entry->d_name) + 1);
        }
    }
    return total;
}

static void trim(const char *path) {
    char oldest[NAME_MAX + 1] = "";
    DIR *folder = opendir(path);
    if (!folder)
        return;
    while (survey(folder, oldest) > LK_CACHE_BYTES)
        // NOLINTNEXTLINE(*.StdCLibraryFunctions): an open folder has a descriptor
        if (unlinkat(dirfd(folder), oldest, 0) != 0)
            break;
    closedir(folder);
}

void lk_cache_write(const lk_cache_key *key, const lk_gpu_binary *binary) {
    char folder[FOLDER_BYTES];
    char path[PATH_MAX];
    char draft[PATH_MAX];
    if (!find_folder(folder))
        return;
    name_entry(folder, key, "", path);
    name_entry(folder, key, ".XXXXXX", draft);
    const int descriptor = mkostemp(draft, O_CLOEXEC);
    if (descriptor < 0)
        return;
    uint64_t checksum = hash_more(hash_seed, binary->data, binary->bytes);
    const struct iovec parts[] = {{binary->data, binary->bytes},
                                  {(void *)key->target, strlen(key->target) + 1},
                                  {(void *)key->text, strlen(key->text)},
                                  {&checksum, sizeof checksum}};
    size_t bytes = 0;
    for (int i = 0; i < LK_COUNT(parts); i++)
        bytes += parts[i].iov_len;
    const bool whole = writev(descriptor, parts, LK_COUNT(parts)) == (ssize_t)bytes;
    if (close(descriptor) != 0 || !whole || rename(draft, path) != 0)
        unlink(draft);
    trim(folder);
}
