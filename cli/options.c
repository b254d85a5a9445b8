/* Parsing a command line from tables of options. */
#include "cli.h"
#include "core/base.h"
#include "cpu/pool.h"

#include <assert.h>
#include <getopt.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_OPTIONS = 64, /* of one command, the common ones included */
    OPERAND = 1,      /* what getopt_long() returns for one */
    FIRST_CODE = 256  /* and, from here on, for an option that has no letter */
};

static const char *command; /* whose --help a report of bad usage points to */

void lk_cli_misuse(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("lockstep: ", stderr);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fprintf(stderr, "\nSee 'lockstep %s%s--help'.\n", command ? command : "", command ? " " : "");
    exit(LK_EXIT_USAGE);
}

static int parse_choice(const lk_option *option, const char *words, const char *text) {
    const int position = lk_find_word(words, text, strlen(text));
    if (position < 0)
        lk_cli_misuse("--%s takes %s, not '%s'", option->name, words, text);
    return position;
}

static int parse_integer(const lk_option *option, const char *text) {
    if (option->step && strcmp(text, "off") == 0)
        return 0;
    char *end = NULL;
    const long long value = strtoll(text, &end, 10); /* on overflow, beyond any int */
    if (end == text || *end || value < option->low || value > option->high)
        lk_cli_misuse("--%s takes a whole number from %d to %d%s, not '%s'", option->name,
                      option->low, option->high, option->step ? ", or off" : "", text);
    return (int)value;
}

static unsigned parse_set(const lk_option *option, const char *text) {
    unsigned set = 0;
    for (const char *word = text;; word++) {
        const size_t length = strcspn(word, ",");
        const int position = lk_find_word(option->value, word, length);
        if (position < 0)
            lk_cli_misuse("--%s takes %s, or several with commas, not '%s'", option->name,
                          option->value, text);
        set |= 1U << position;
        word += length;
        if (!*word)
            return set;
    }
}

static double parse_number(const lk_option *option, const char *text) {
    char *end = NULL;
    const double value = strtod(text, &end);
    if (*end || !isfinite(value) || value < 0 || (value == 0 && option->positive))
        lk_cli_misuse("--%s takes a number %s, not '%s'", option->name,
                      option->positive ? "above 0" : "from 0 up", text);
    return value;
}

static void store(const lk_option *option, const char *text) {
    if (option->flag) {
        *option->flag = true;
    } else if (!*text) {
        lk_cli_misuse("--%s needs a value", option->name);
    } else if (option->text) {
        *option->text = text;
    } else if (option->choice) {
        *option->choice = parse_choice(option, option->value, text);
    } else if (option->set) {
        *option->set |= parse_set(option, text);
    } else if (option->toggle) {
        *option->toggle = parse_choice(option, "on|off", text) == 0 ? LK_ON : LK_OFF;
    } else if (option->integer) {
        *option->integer = parse_integer(option, text);
    } else if (option->step) {
        const int value = parse_integer(option, text);
        *option->step = value == 0 ? LK_OFF : value;
    } else {
        *(option->positive ? option->positive : option->number) = parse_number(option, text);
    }
}

/* The tables as getopt_long() wants them. */
typedef struct grammar {
    const lk_option *rows[MAX_OPTIONS];
    struct option names[MAX_OPTIONS + 1];
    char letters[2 * MAX_OPTIONS + 3];
    int count;
} grammar;

static void add_options(grammar *g, const lk_option *row) {
    for (; row && row->name; row++, g->count++) {
        assert(g->count < MAX_OPTIONS);
        g->rows[g->count] = row;
        g->names[g->count] =
            (struct option){row->name, row->flag ? no_argument : required_argument, NULL,
                            row->letter ? row->letter : FIRST_CODE + g->count};
        if (row->letter) {
            char *end = strchr(g->letters, '\0');
            end[0] = row->letter;
            end[1] = row->flag ? '\0' : ':';
        }
    }
}

static const lk_option *find_option(const grammar *g, int code) {
    for (int i = 0; i < g->count; i++)
        if (g->names[i].val == code)
            return g->rows[i];
    return NULL;
}

[[noreturn]] static void reject_option(const grammar *g, const char *word) {
    const lk_option *option = find_option(g, optopt);
    if (option)
        lk_cli_misuse("--%s %s value", option->name, option->flag ? "takes no" : "needs a");
    if (optopt)
        lk_cli_misuse("unknown option '-%c'", optopt);
    lk_cli_misuse("unknown option '%s'", word);
}

/* Stores the options, moves the operands to argv[1] onwards, and returns their number. */
static int parse_words(const grammar *g, int argc, char **argv) {
    int operands = 0, code;
    while ((code = getopt_long(argc, argv, g->letters, g->names, NULL)) != -1) {
        const lk_option *option = find_option(g, code);
        if (code == OPERAND)
            argv[++operands] = optarg;
        else if (option)
            store(option, optarg);
        else
            reject_option(g, argv[optind - 1]);
    }
    while (optind < argc) /* those after "--" */
        argv[++operands] = argv[optind++];
    return operands;
}

lk_common lk_cli_parse(const lk_usage *usage, int argc, char **argv) {
    command = argv[0];
    lk_common common = {.operands = argv + 1};
    int variant = -1;
    bool help = false;
    const lk_option options[] = {
        {"device", "NAME", "auto, cpu, reference, cuda[:N] or opencl[:N]; else $LOCKSTEP_DEVICE",
         .text = &common.device.name},
        {"variant", "tuned|basic", "basic is the plain definition, spread over the device",
         .choice = &variant},
        {"threads", "N", "host threads (default: all that this process may use)",
         .integer = &common.device.threads, .low = 1, .high = LK_MAX_THREADS},
        {"check", NULL, "compare with the serial reference; exit 3 if they differ",
         .flag = &common.check},
        {"json", NULL, "print one JSON object on standard output", .flag = &common.json},
        {"quiet", NULL, "print only errors, and what --json asks for", 'q', .flag = &common.quiet},
        {"help", NULL, "show this page", 'h', .flag = &help},
        {0},
    };
    grammar g = {.letters = "-:"}; /* operands come in order, and getopt_long() prints nothing */
    add_options(&g, usage->options);
    add_options(&g, options);
    common.operand_count = parse_words(&g, argc, argv);
    if (help) {
        lk_cli_help(command, usage, options);
        exit(LK_EXIT_DONE);
    }
    if (common.operand_count < usage->min_operands)
        lk_cli_misuse("too few arguments for 'lockstep %s %s'", command, usage->synopsis);
    if (common.operand_count > usage->max_operands)
        lk_cli_misuse("unexpected argument '%s'", common.operands[usage->max_operands]);
    common.variant_given = variant >= 0;
    common.device.variant = (lk_variant)lk_max(variant, LK_VARIANT_TUNED);
    return common;
}

lk_status lk_cli_open_device(const lk_common *common, lk_device **device) {
    const lk_status status = lk_device_open(&common->device, device);
    if (status == LK_ERROR_ARGUMENT)
        lk_cli_misuse("%s", lk_error_message());
    return status;
}
