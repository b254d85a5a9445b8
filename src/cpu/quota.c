/* Finds the process's cgroup through /proc and reads the limits on the way up from it. */
#include "cpu/quota.h"

#include "core/base.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOUNT_ROOT_FIELD = 3,
    MOUNT_POINT_FIELD = 4
};

static FILE *open_in(const char *folder, const char *name) {
    char path[PATH_MAX];
    return snprintf(path, sizeof path, "%s/%s", folder, name) < PATH_MAX ? fopen(path, "re") : NULL;
}

/* Field `index` of a file's first line as a number; 0 for "max" or a missing file. */
static int64_t read_number(const char *folder, const char *name, int index) {
    char line[64];
    int64_t number = 0;
    FILE *file = open_in(folder, name);
    if (!file)
        return 0;
    char *cursor = fgets(line, sizeof line, file);
    for (int field = 0; cursor && field <= index; field++)
        number = strtoll(cursor, &cursor, 10);
    (void)fclose(file);
    return number;
}

static int64_t cpus_of_group(const char *folder, bool unified) {
    const int64_t quota = read_number(folder, unified ? "cpu.max" : "cpu.cfs_quota_us", 0);
    if (quota <= 0)
        return INT_MAX;
    const int64_t period = read_number(folder, unified ? "cpu.max" : "cpu.cfs_period_us", unified);
    return period > 0 ? (quota - 1) / period + 1 : INT_MAX;
}

static int64_t bytes_of_group(const char *folder, bool unified) {
    const int64_t bytes = read_number(folder, unified ? "memory.max" : "memory.limit_in_bytes", 0);
    return bytes > 0 ? bytes : INT64_MAX;
}

typedef struct resource {
    const char *root, *controller;
    int64_t (*limit_of_group)(const char *folder, bool unified);
} resource;

static bool is_listed(const resource *r, char *names) {
    while (names)
        if (strcmp(strsep(&names, ",\n"), r->controller) == 0)
            return true;
    return false;
}

/* Lines of /proc/self/cgroup read "id:controllers:path", with no controllers in version 2. */
static void find_group(const resource *r, bool unified, char group[PATH_MAX]) {
    char line[PATH_MAX];
    group[0] = '\0';
    FILE *file = open_in(r->root, "proc/self/cgroup");
    if (!file)
        return;
    while (fgets(line, sizeof line, file)) {
        char *rest = line;
        strsep(&rest, ":");
        char *controllers = strsep(&rest, ":");
        if (rest && (unified ? !*controllers : is_listed(r, controllers)))
            (void)snprintf(group, PATH_MAX, "%s", strsep(&rest, "\n"));
    }
    (void)fclose(file);
}

/* A container's mount shows only the subtree at `top`, so that much of the path is dropped. */
static int64_t limit_of_mount(const resource *r, const char *top, const char *point, bool unified) {
    char group[PATH_MAX];
    char folder[PATH_MAX];
    find_group(r, unified, group);
    const size_t hidden = strcmp(top, "/") == 0 ? 0 : strlen(top);
    const char *below = strncmp(group, top, hidden) == 0 ? group + hidden : "";
    if (snprintf(folder, sizeof folder, "%s%s%s/", r->root, point, below) >= PATH_MAX)
        return INT64_MAX;
    char *const mounted = folder + strlen(r->root) + strlen(point);
    int64_t limit = INT64_MAX;
    for (char *slash; (slash = strrchr(mounted, '/'));) {
        *slash = '\0';
        limit = lk_min(limit, r->limit_of_group(folder, unified));
    }
    return limit;
}

/* A line of mountinfo reads "id parent device root point ... - type source options". */
static int64_t limit_of_line(const resource *r, char *line) {
    char *system = strstr(line, " - cgroup");
    if (!system)
        return INT64_MAX;
    const bool unified = strstr(system, " - cgroup2 ") == system;
    if (!unified && !is_listed(r, strrchr(system, ' ') + 1))
        return INT64_MAX;
    const char *fields[MOUNT_POINT_FIELD + 1];
    for (int i = 0; i < LK_COUNT(fields); i++)
        fields[i] = strsep(&line, " ");
    if (!line)
        return INT64_MAX;
    return limit_of_mount(r, fields[MOUNT_ROOT_FIELD], fields[MOUNT_POINT_FIELD], unified);
}

static int64_t find_limit(const resource *r) {
    char line[PATH_MAX];
    int64_t limit = INT64_MAX;
    FILE *mounts = open_in(r->root, "proc/self/mountinfo");
    if (!mounts)
        return INT64_MAX;
    while (fgets(line, sizeof line, mounts))
        limit = lk_min(limit, limit_of_line(r, line));
    (void)fclose(mounts);
    return limit;
}

int lk_quota_cpus(const char *root) {
    return (int)lk_min(find_limit(&(resource){root, "cpu", cpus_of_group}), INT_MAX);
}

int64_t lk_quota_bytes(const char *root) {
    return find_limit(&(resource){root, "memory", bytes_of_group});
}
