/* What is said of a job on many frames, for people or as JSON. */
#include "frames.h"

#include <inttypes.h>

static void add_outcome(lk_frames *frames, json_t *report) {
    const double *seconds = frames->seconds;
    const lk_time times[] = {{"read_ms", seconds[LK_STEP_READ]},
                             {"plan_ms", seconds[LK_STEP_PLAN]},
                             {"run_ms", seconds[LK_STEP_RUN]},
                             {"write_ms", seconds[LK_STEP_ENCODE] + seconds[LK_STEP_WRITE]},
                             {"total_ms", frames->total_seconds},
                             {0}};
    json_object_set_new(report, "device",
                        frames->done ? json_string(frames->device.name) : json_null());
    json_object_set_new(report, "device_info",
                        frames->done ? lk_json_device(&frames->device) : json_null());
    json_object_set_new(report, "output", lk_json_text(frames->output));
    json_object_set_new(report, "frames", json_integer(frames->done));
    json_object_set(report, "failures", frames->failures);
    json_object_set_new(report, "times", lk_json_times(times));
    if (frames->common->check && frames->done)
        json_object_set_new(report, "check", lk_check_json(&frames->check));
}

static void say_outcome(const lk_frames *frames, const char *what) {
    if (frames->done == 1 && frames->count == 1 && !frames->video)
        lk_cli_say(frames->common, frames->output, "%s, %.2f ms on %s", what,
                   1e3 * frames->seconds[LK_STEP_RUN], frames->device.name);
    else if (frames->done)
        lk_cli_say(frames->common, frames->output, "%s, %" PRId64 " frame%s in %.2f s on %s", what,
                   frames->done, frames->done == 1 ? "" : "s", frames->total_seconds,
                   frames->device.name);
    if (frames->failed && frames->count > 1 && !frames->video)
        lk_cli_fail("%" PRId64 " of %" PRId64 " frames failed", frames->failed, frames->count);
}

int lk_frames_report(lk_frames *frames, const char *what, json_t *report) {
    const lk_common *common = frames->common;
    int status = frames->failed ? LK_EXIT_FAILURE : LK_EXIT_DONE;
    say_outcome(frames, what);
    if (lk_interrupt_caught()) {
        lk_cli_fail("stopped after %" PRId64 " frames", frames->done);
        lk_interrupt_raise();
    }
    add_outcome(frames, report);
    json_decref(frames->failures);
    if (!common->json)
        json_decref(report);
    else if (lk_json_print(report) != LK_EXIT_DONE)
        status = LK_EXIT_FAILURE;
    if (common->check && frames->done &&
        lk_check_report(common, frames->output, frames->device.name, &frames->check) !=
            LK_EXIT_DONE)
        return LK_EXIT_DIFFERENCE;
    return status;
}
