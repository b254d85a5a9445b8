/* The files of a job on many images: finding them, and naming and protecting their outputs. */
#ifndef LK_CLI_NAMES_H
#define LK_CLI_NAMES_H

#include "cli.h"

#include <limits.h>
#include <sys/types.h>

typedef struct lk_name {
    char *path;
    char *stem; /* without folder or extension */
    char *key;  /* what it is sorted by: a copy of the stem, which may be shortened */
} lk_name;

typedef struct lk_identity {
    dev_t device;
    ino_t inode;
    const char *path;
} lk_identity;

/* All zero is an empty list. */
typedef struct lk_names {
    lk_name *list;
    lk_identity *files; /* in order of their own, once the list is sorted */
    int64_t count, capacity;
} lk_names;

bool lk_path_is_folder(const char *path);

/* Adds a file, or the images in a folder, which are known by their extensions. */
lk_status lk_names_add(const lk_common *common, const char *path, lk_names *names);

/* Sorts by key, with numbers in their order. Two of one key are bad usage, for the reason given. */
void lk_names_sort(lk_names *names, const char *clash);
void lk_names_free(lk_names *names);

/* It is bad usage if `output` is one of these sorted files. */
void lk_names_protect(const lk_names *inputs, const char *output);

/* Makes "folder/stem.part.extension", without any but the stem that is null. */
lk_status lk_path_join(char path[PATH_MAX], const char *folder, const char *stem, const char *part,
                       const char *extension);

/* Bad usage unless `path` may stand for a folder of outputs. */
void lk_folder_check_name(const char *path);

/* Creates the folder, and those above it, if need be. Fails if it cannot be written to. */
lk_status lk_folder_create(const char *path);

#endif
