/* The signal programs: their texts, and the constants that specialise the tuned ones. */
#include "signal/gpu/shape.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

extern const char lk_signal_basic_text[], lk_signal_convert_text[], lk_signal_transform_text[];

lk_gpu_source lk_signal_basic_source(void) {
    return (lk_gpu_source){"signal (basic)", NULL, lk_signal_basic_text};
}

typedef struct constant {
    const char *name;
    int64_t value;
} constant;

static void define(lk_signal_defines *defines, const constant *constants, int count) {
    for (int i = 0; i < count; i++) {
        const size_t used = strlen(defines->text);
        (void)snprintf(defines->text + used, sizeof defines->text - used,
                       "#define SIGNAL_%s %" PRId64 "\n", constants[i].name, constants[i].value);
    }
}

static void define_coding(const signal_coding *c, lk_signal_defines *defines) {
    const constant constants[] = {
        {"STEP", c->step},
        {"KIND", c->kind},
        {"BYTES", c->bytes},
        {"PARTS", c->parts},
        {"BIG_ENDIAN", c->big_endian},
        {"SWAP_IQ", c->swap_iq},
        {"HAS_NEAREST", c->nearest != 0},
        {"HAS_FRACTION", c->fraction != 0},
    };
    define(defines, constants, LK_COUNT(constants));
}

static void define_shape(const lk_signal_setup *s, const lk_signal_shape *shape,
                         lk_signal_defines *defines) {
    const bool raw = shape->source == SIGNAL_FROM_SAMPLES;
    const int multiple = raw ? s->multiple : 1;
    int64_t radices = 0;
    char *end = stpcpy(defines->text + strlen(defines->text), "#define SIGNAL_EACH_PASS(step)");
    for (int pass = 0; pass < shape->passes; pass++) {
        radices |= (int64_t)shape->radices[pass] << 8 * pass;
        end += sprintf(end, " step(%d)", pass);
    }
    (void)stpcpy(end, "\n");
    const constant constants[] = {
        {"SIZE", s->bins.size},
        {"LENGTH", s->length},
        {"BINS", s->bins.count},
        {"WINDOWED", raw && (s->options.window != LK_SIGNAL_BOXCAR || s->length > s->bins.size)},
        {"REMOVE_MEAN", raw && s->options.remove_mean},
        {"MAX_HOLD", shape->sink == SIGNAL_TO_SUMS && s->options.max_hold},
        {"MULTIPLE", multiple},
        {"MULTIPLE_ZERO",
         multiple > 1 ? llround(multiple * (0x1p15 + s->options.format.offset)) : 0},
        {"ROWS", shape->sink == SIGNAL_TO_SUMS && s->options.rows > 1},
        {"ONE_SIDED", s->bins.one_sided},
        {"SOURCE", shape->source},
        {"SINK", shape->sink},
        {"PART", shape->part},
        {"SPAN", shape->span},
        {"PASSES", shape->passes},
        {"RADICES", radices},
        {"TEAM", shape->team},
        {"TEAMS", shape->teams},
        {"GROUPS", shape->groups},
        {"POINTS", shape->points},
        {"PITCH", shape->pitch},
        {"PADDED", shape->padded},
        {"HALVED", shape->halved},
        {"KEPT_PASSES", shape->kept_passes},
        {"AHEAD", shape->ahead},
    };
    define(defines, constants, LK_COUNT(constants));
}

lk_gpu_source lk_signal_tuned_source(const lk_signal_setup *setup, const lk_signal_shape *shape,
                                     lk_signal_defines *defines) {
    /* Kernels that read no samples are then the same for every format. */
    static const signal_coding points = {.step = 8, .kind = SIGNAL_FLOAT, .bytes = 4, .parts = 2};
    defines->text[0] = 0;
    define_coding(shape && shape->source == SIGNAL_FROM_POINTS ? &points : &setup->coding, defines);
    if (!shape)
        return (lk_gpu_source){"signal (convert)", defines->text, lk_signal_convert_text};
    define_shape(setup, shape, defines);
    return (lk_gpu_source){"signal (transform)", defines->text, lk_signal_transform_text};
}
