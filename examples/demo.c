/* Runs each part of the demo, with a folder for its pictures. */
#include "demo.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

const char *demo_path(char path[PATH_MAX], const char *folder, const char *name) {
    snprintf(path, PATH_MAX, "%s/%s", folder, name);
    return path;
}

void demo_print_device(const lk_device *device) {
    lk_device_info info;
    lk_device_describe(device, &info);
    printf("device  %s: %s (%s)\n", info.name, info.description, info.detail);
}

int main(int argc, char **argv) {
    if (argc != 2 || argv[1][0] == '-') {
        fputs("usage: demo OUTPUT_FOLDER\n", stderr);
        return 2;
    }
    const char *folder = argv[1];
    if (mkdir(folder, 0777) != 0 && errno != EEXIST) {
        fprintf(stderr, "demo: %s: %s\n", folder, strerror(errno));
        return 1;
    }
    lk_device *device = NULL;
    const bool done = lk_device_open(NULL, &device) == LK_OK && demo_stereo(device, folder) &&
                      demo_signal(device, folder);
    if (!done)
        fprintf(stderr, "demo: %s\n", lk_error_message());
    lk_device_close(device);
    return !done;
}
