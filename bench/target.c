/* Lists and opens targets. */
#include "bench/target.h"

#include "core/base.h"

#include <stdio.h>
#include <string.h>

static lk_target *add(lk_targets *targets, const lk_device_info *info, const char *suffix,
                      lk_variant variant, bool on_host) {
    lk_target *target = &targets->list[targets->count++];
    *target = (lk_target){.info = *info,
                          .variant = variant,
                          .on_host = on_host,
                          .plain = variant == LK_VARIANT_BASIC};
    snprintf(target->name, sizeof target->name, "%s%s%s", info->name, *suffix ? ":" : "", suffix);
    return target;
}

static lk_status describe(const char *name, int threads, lk_device_info *info) {
    lk_device *device = NULL;
    LK_TRY(lk_device_open(&(lk_device_options){.name = name, .threads = threads}, &device));
    lk_device_describe(device, info);
    lk_device_close(device);
    return LK_OK;
}

static lk_status add_host(int threads, lk_targets *targets) {
    lk_device_info info;
    LK_TRY(describe("reference", threads, &info));
    add(targets, &info, "", LK_VARIANT_BASIC, true);
    LK_TRY(describe("cpu", threads, &info));
    add(targets, &info, "basic", LK_VARIANT_BASIC, true);
    for (lk_isa isa = 0; isa < LK_ISA_COUNT; isa++) {
        lk_target *target = add(targets, &info, lk_isa_name(isa), LK_VARIANT_TUNED, true);
        target->isa = lk_isa_name(isa);
        target->plain = isa == LK_ISA_SCALAR;
        target->info.available = lk_isa_supported(isa);
        if (!target->info.available)
            snprintf(target->info.description, sizeof info.description, "this CPU lacks it");
    }
    return LK_OK;
}

lk_status lk_targets_list(bool host_only, int threads, lk_targets *targets) {
    targets->count = 0;
    LK_TRY(add_host(threads, targets));
    if (host_only)
        return LK_OK;
    lk_device_info devices[LK_MAX_DEVICES];
    int count = 0;
    LK_TRY(lk_device_list(devices, LK_MAX_DEVICES, &count));
    for (int i = 0; i < lk_min(count, LK_MAX_DEVICES); i++) {
        if (strcmp(devices[i].name, "cpu") == 0 || strcmp(devices[i].name, "reference") == 0)
            continue;
        if (devices[i].available)
            add(targets, &devices[i], "basic", LK_VARIANT_BASIC, false);
        add(targets, &devices[i], devices[i].available ? "tuned" : "", LK_VARIANT_TUNED, false);
    }
    return LK_OK;
}

bool lk_target_matches(const lk_target *target, const char *words) {
    const size_t length = strlen(words);
    for (const char *at = target->name; *at; at++)
        if ((at == target->name || at[-1] == ':') && strncmp(at, words, length) == 0 &&
            (at[length] == ':' || at[length] == '\0'))
            return true;
    return false;
}

lk_status lk_target_open(const lk_target *target, int threads, lk_device **device) {
    const lk_device_options options = {.name = target->info.name,
                                       .variant = target->variant,
                                       .threads = threads,
                                       .isa = target->isa};
    return lk_device_open(&options, device);
}
