/* lockstep devices: what there is to run on. */
#include "cli.h"
#include "core/base.h"

#include <stdio.h>

enum {
    MAX_DEVICES = 256
};

static lk_status describe_named(const lk_common *common, lk_device_info *info) {
    lk_device *device = NULL;
    LK_TRY(lk_cli_open_device(common, &device));
    lk_device_describe(device, info);
    lk_device_close(device);
    return LK_OK;
}

static void print_device(const lk_device_info *info) {
    printf("%-10s %s%s\n", info->name, info->available ? "" : "not available: ", info->description);
    if (!*info->detail)
        return;
    printf("%-10s %s", "", info->detail);
    if (info->is_gpu)
        printf(", %d compute units, %.1f GiB", info->units, (double)info->memory_bytes / (1 << 30));
    putchar('\n');
}

int lk_command_devices(int argc, char **argv) {
    static const lk_usage usage = {
        .synopsis = "",
        .about = "Lists the CPU, the reference and every CUDA and OpenCL device, and says why a\n"
                 "backend is missing. With --device, opens and shows that one alone, or fails.",
        .example = "lockstep devices --json"};
    const lk_common common = lk_cli_parse(&usage, argc, argv);
    static lk_device_info list[MAX_DEVICES];
    int count = 1;
    const lk_status status = common.device.name ? describe_named(&common, list)
                                                : lk_device_list(list, MAX_DEVICES, &count);
    if (status != LK_OK)
        return lk_cli_exit_status(status);
    count = lk_min(count, MAX_DEVICES);

    if (common.json) {
        json_t *devices = json_array();
        for (int i = 0; i < count; i++)
            json_array_append_new(devices, lk_json_device(&list[i]));
        return lk_json_print(json_pack("{s:o}", "devices", devices));
    }
    for (int i = 0; i < count && !common.quiet; i++)
        print_device(&list[i]);
    return LK_EXIT_DONE;
}
