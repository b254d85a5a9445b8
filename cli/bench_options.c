/* The command line of `lockstep bench`. */
#include "bench.h"
#include "stereo.h"

#include <limits.h>
#include <stdlib.h>

/* The plan checks these against their limits. */
#define STEP(name, field) \
    {name, "N|off", "as for lockstep stereo", .step = &(field), .high = INT_MAX}

static const lk_case usual = {"custom", LK_U8, 1920, 1080,
                              .options.stereo = {.window = 11, .disparities = 128}};

static int given_or(int given, int otherwise) {
    return given ? given : otherwise;
}

/* Gives the case a name if any of its options was given, and fills in the others. */
static void complete_case(lk_case *c, int type, int method) {
    lk_stereo_options *o = &c->options.stereo;
    if (type >= 0 || method >= 0 || o->paths || o->median || c->columns || c->rows || o->window ||
        o->disparities || o->min_disparity || o->raw || o->prefilter || o->subpixel || o->texture ||
        o->uniqueness || o->left_right || o->speckle || o->fill)
        c->name = usual.name;
    c->type = type == 1 ? LK_U16 : usual.type;
    c->columns = given_or(c->columns, usual.columns);
    c->rows = given_or(c->rows, usual.rows);
    o->method = method == LK_STEREO_SGM ? LK_STEREO_SGM : LK_STEREO_SAD;
    if (o->method == LK_STEREO_SAD)
        o->window = given_or(o->window, usual.options.stereo.window);
    o->disparities = given_or(o->disparities, usual.options.stereo.disparities);
}

void lk_bench_parse(lk_bench_request *request, int argc, char **argv) {
    *request = (lk_bench_request){.effort = {.seconds = 0.2, .limit = 0.4}};
    lk_case *c = &request->custom;
    lk_stereo_options *o = &c->options.stereo;
    int type = -1, method = -1;
    const lk_option options[] = {
        {"case", "NAME", "time only this case of the table", .text = &request->case_name},
        {"isa", "NAME", "time only this instruction set of the CPU; else $LOCKSTEP_ISA",
         .text = &request->isa},
        {"seconds", "S", "time to spend on each figure (default 0.2)",
         .positive = &request->effort.seconds},
        {"limit", "S", "leave out what needs longer for one run (default 0.4)",
         .positive = &request->effort.limit},
        {"width", "N", "this and those below make a stereo case of your own",
         .integer = &c->columns, .low = 1, .high = LK_STEREO_MAX_SIDE, .shown = &usual.columns},
        {"height", "N", "of its images", .integer = &c->rows, .low = 1, .high = LK_STEREO_MAX_SIDE,
         .shown = &usual.rows},
        {"type", "u8|u16", "of their pixels (default u8)", .choice = &type},
        {"method", LK_METHOD_WORDS, "as for lockstep stereo", .choice = &method},
        {"paths", "4|8", "of sgm", .integer = &o->paths, .low = 1, .high = INT_MAX},
        {"window", "N", "its side, for sad", .integer = &o->window, .low = 1, .high = INT_MAX,
         .shown = &usual.options.stereo.window},
        {"disparities", "N", "how many", .integer = &o->disparities, .low = 1, .high = INT_MAX,
         .shown = &usual.options.stereo.disparities},
        {"min-disparity", "N", "the first one", .integer = &o->min_disparity, .low = INT_MIN,
         .high = INT_MAX},
        {"raw", NULL, "as for lockstep stereo", .flag = &o->raw},
        STEP("prefilter", o->prefilter),
        {"subpixel", "on|off", "as for lockstep stereo", .toggle = &o->subpixel},
        STEP("texture", o->texture),
        STEP("uniqueness", o->uniqueness),
        STEP("left-right", o->left_right),
        {"median", "on|off", "as for lockstep stereo", .toggle = &o->median},
        STEP("speckle", o->speckle),
        {"fill", NULL, "as for lockstep stereo", .flag = &o->fill},
        {0},
    };
    const lk_usage usage = {
        .synopsis = "[FAMILY...]",
        .about =
            "Times generated inputs on every device, variant and instruction set, or on those\n"
            "named. Outputs are compared with the reference's where that is quick or --check\n"
            "is given, and otherwise with the tuned CPU's.",
        .example = "lockstep bench stereo --device cpu --width 1280 --height 720 --window 9",
        .max_operands = argc,
        .options = options};
    request->common = lk_cli_parse(&usage, argc, argv);
    request->effort.threads = request->common.device.threads;
    if (!request->isa)
        request->isa = getenv("LOCKSTEP_ISA");
    complete_case(c, type, method);
    if (c->name && request->case_name)
        lk_cli_misuse("--case names a case of the table, which other options cannot change");
    for (int i = 0; i < request->common.operand_count; i++) {
        const char *name = request->common.operands[i];
        if (!lk_family_find(name))
            lk_cli_misuse("there is no family '%s'; try '%s'", name, lk_families[0]->name);
        if (c->name && lk_family_find(name) != &lk_stereo_family)
            lk_cli_misuse("the options from --width on make a stereo case, not one of %s", name);
    }
}
