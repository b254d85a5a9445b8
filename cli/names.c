/* Listing folders of images, and making the paths of outputs. */
#include "names.h"

#include "core/base.h"
#include "lockstep/io.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static const char image_extensions[] = "png|jpg|jpeg|tif|tiff|pbm|pgm|ppm|pnm|pfm|npy";

bool lk_path_is_folder(const char *path) {
    struct stat file;
    return strcmp(path, "-") != 0 && stat(path, &file) == 0 && S_ISDIR(file.st_mode);
}

static lk_status fail_for_memory(void) {
    return LK_FAIL(LK_ERROR_MEMORY, "out of host memory for the names of the files");
}

static lk_status add_file(const char *path, lk_names *names) {
    if (names->count == names->capacity) {
        names->capacity = 2 * names->capacity + 64;
        lk_name *list = reallocarray(names->list, names->capacity, sizeof *list);
        names->list = list ? list : names->list;
        lk_identity *files = reallocarray(names->files, names->capacity, sizeof *files);
        names->files = files ? files : names->files;
        if (!list || !files)
            return fail_for_memory();
    }
    const char *file = basename(path), *dot = strrchr(file, '.');
    const size_t stem = dot && dot > file ? (size_t)(dot - file) : strlen(file);
    lk_name *name = &names->list[names->count];
    *name = (lk_name){strdup(path), strndup(file, stem), strndup(file, stem)};
    struct stat found = {0};
    (void)stat(path, &found); /* a missing file is reported when its turn comes */
    names->files[names->count++] = (lk_identity){found.st_dev, found.st_ino, name->path};
    return name->path && name->stem && name->key ? LK_OK : fail_for_memory();
}

static lk_status add_entries(const lk_common *common, const char *folder, DIR *entries,
                             lk_names *names) {
    const int64_t before = names->count;
    char path[PATH_MAX], other[NAME_MAX + 1] = "";
    long others = 0;
    for (const struct dirent *entry; (errno = 0, entry = readdir(entries));) {
        LK_TRY(lk_path_join(path, folder, entry->d_name, NULL, NULL));
        if (entry->d_name[0] == '.' || lk_path_is_folder(path))
            continue;
        if (lk_has_extension(path, image_extensions))
            LK_TRY(add_file(path, names));
        else if (others++ == 0)
            snprintf(other, sizeof other, "%s", entry->d_name);
    }
    if (errno)
        return LK_FAIL(LK_ERROR_FILE, "%s: cannot read: %s", folder, strerror(errno));
    if (names->count == before)
        return LK_FAIL(LK_ERROR_FILE, "%s: the folder has no file that ends in %s", folder,
                       image_extensions);
    if (others)
        lk_cli_note(common, "%s: skipping %ld %s not named as an image, such as %s", folder, others,
                    others == 1 ? "file that is" : "files that are", other);
    return LK_OK;
}

lk_status lk_names_add(const lk_common *common, const char *path, lk_names *names) {
    if (!lk_path_is_folder(path))
        return add_file(path, names);
    DIR *entries = opendir(path);
    if (!entries)
        return LK_FAIL(LK_ERROR_FILE, "%s: cannot read: %s", path, strerror(errno));
    const lk_status status = add_entries(common, path, entries, names);
    closedir(entries);
    return status;
}

static int compare_keys(const void *a, const void *b) {
    return strverscmp(((const lk_name *)a)->key, ((const lk_name *)b)->key);
}

static int compare_files(const void *first, const void *second) {
    const lk_identity *a = first, *b = second;
    if (a->device != b->device)
        return a->device < b->device ? -1 : 1;
    return (a->inode > b->inode) - (a->inode < b->inode);
}

void lk_names_sort(lk_names *names, const char *clash) {
    qsort(names->list, names->count, sizeof *names->list, compare_keys);
    qsort(names->files, names->count, sizeof *names->files, compare_files);
    for (const lk_name *name = names->list + 1; name < names->list + names->count; name++)
        if (compare_keys(name - 1, name) == 0)
            lk_cli_misuse("'%s' and '%s' %s", name[-1].path, name->path, clash);
}

void lk_names_free(lk_names *names) {
    for (int64_t i = 0; i < names->count; i++) {
        free(names->list[i].path);
        free(names->list[i].stem);
        free(names->list[i].key);
    }
    free(names->list);
    free(names->files);
}

void lk_names_protect(const lk_names *inputs, const char *output) {
    struct stat file;
    if (stat(output, &file) != 0)
        return;
    const lk_identity *input = bsearch(&(lk_identity){file.st_dev, file.st_ino, NULL},
                                       inputs->files, inputs->count, sizeof *input, compare_files);
    if (input)
        lk_cli_misuse("the output '%s' would overwrite the input '%s'", output, input->path);
}

lk_status lk_path_join(char path[PATH_MAX], const char *folder, const char *stem, const char *part,
                       const char *extension) {
    const bool slash = folder && folder[strlen(folder) - 1] != '/';
    if (snprintf(path, PATH_MAX, "%s%s%s%s%s%s%s", folder ? folder : "", slash ? "/" : "", stem,
                 part ? "." : "", part ? part : "", extension ? "." : "",
                 extension ? extension : "") >= PATH_MAX)
        return LK_FAIL(LK_ERROR_FILE, "%.200s...: %s", path, strerror(ENAMETOOLONG));
    return LK_OK;
}

void lk_folder_check_name(const char *path) {
    lk_format format;
    if (!lk_path_is_folder(path) &&
        (lk_format_from_path(path, &format) == LK_OK || lk_has_extension(path, "ply")))
        lk_cli_misuse("the output '%s' names one file, but this job writes a folder of them; "
                      "--format sets their type",
                      path);
}

lk_status lk_folder_create(const char *path) {
    char partial[PATH_MAX];
    LK_TRY(lk_path_join(partial, path, "", NULL, NULL));
    int error = 0;
    for (char *slash = strchr(partial + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (!error && mkdir(partial, ACCESSPERMS) != 0 && errno != EEXIST)
            error = errno;
        *slash = '/';
    }
    if (access(partial, W_OK | X_OK) == 0)
        return LK_OK;
    return LK_FAIL(LK_ERROR_FILE, "%s: cannot write: %s", path, strerror(error ? error : errno));
}
