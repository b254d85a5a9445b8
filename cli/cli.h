/* What every command shares: options, exit statuses, reports, JSON and the progress bar.
 *
 * A command is one file with one lk_command_*() function, and a row in the table in main.c. */
#ifndef LK_CLI_CLI_H
#define LK_CLI_CLI_H

#include "lockstep/device.h"

#include <jansson.h>

#define LK_PRINTF(position) __attribute__((format(printf, position, (position) + 1)))

enum {
    LK_EXIT_DONE = 0,
    LK_EXIT_FAILURE = 1, /* bad input, or something failed */
    LK_EXIT_USAGE = 2,
    LK_EXIT_DIFFERENCE = 3 /* --check found one */
};

/* Each returns an exit status. argv[0] is the command's name. */
int lk_command_devices(int argc, char **argv);
int lk_command_stereo(int argc, char **argv);
int lk_command_sobel(int argc, char **argv);
int lk_command_convert(int argc, char **argv);
int lk_command_fft(int argc, char **argv);
int lk_command_spectrum(int argc, char **argv);
int lk_command_spmv(int argc, char **argv);
int lk_command_closure(int argc, char **argv);
int lk_command_paths(int argc, char **argv);
int lk_command_bench(int argc, char **argv);

/* ---- Options (options.c, help.c) ---- */

/* One row both parses an option and describes it in --help. Set exactly one target, which is left
 * alone unless the option is given. A table ends with a zeroed row. */
typedef struct lk_option {
    const char *name;  /* without its dashes */
    const char *value; /* as --help shows it: "N", "FILE", "tuned|basic"; null for a flag */
    const char *help;
    char letter; /* of the short form, if there is one */

    bool *flag;
    const char **text;
    int *choice;      /* the position, from 0, of the word among those of `value` */
    unsigned *set;    /* a bit for each of such words, between commas; it may be given again */
    int *toggle;      /* "on" or "off", as LK_ON or LK_OFF */
    int *integer;     /* from `low` to `high` */
    int *step;        /* the same, or "off"; that and 0 are stored as LK_OFF */
    double *positive; /* a finite number above 0 */
    double *number;   /* the same, or 0 */
    int low, high;

    const int *shown; /* the default for --help to show, if any; LK_OFF shows as "off" */
} lk_option;

typedef struct lk_usage {
    const char *synopsis; /* what follows the command's name: "LEFT RIGHT -o OUT" */
    const char *about;
    const char *example; /* a whole command line */
    int min_operands, max_operands;
    const lk_option *options; /* the command's own; may be null */
} lk_usage;

/* The options that every command takes, and its operands. */
typedef struct lk_common {
    lk_device_options device; /* from --device, --variant and --threads */
    bool variant_given;
    bool check, json, quiet;
    char **operands;
    int operand_count;
} lk_common;

/* Parses a command line. It ends the process after --help, and on bad usage. */
lk_common lk_cli_parse(const lk_usage *usage, int argc, char **argv);

/* Reports bad usage of the command being run, points to its --help and exits with LK_EXIT_USAGE. */
[[noreturn]] void lk_cli_misuse(const char *format, ...) LK_PRINTF(1);

/* lk_device_open(), for which a malformed name is bad usage. */
lk_status lk_cli_open_device(const lk_common *common, lk_device **device);

/* Prints --help, given the rows of the common options. */
void lk_cli_help(const char *command, const lk_usage *usage, const lk_option *common);

/* ---- Reports (report.c) ---- */

/* Prints an error on standard error and returns LK_EXIT_FAILURE. */
int lk_cli_fail(const char *format, ...) LK_PRINTF(1);

/* LK_EXIT_DONE for LK_OK; otherwise prints the library's message and returns LK_EXIT_FAILURE. */
int lk_cli_exit_status(lk_status status);

/* Prints a line on standard error, unless --quiet. */
void lk_cli_note(const lk_common *common, const char *format, ...) LK_PRINTF(2);

/* Prints a line of the result for people, unless --quiet or --json: on standard output, or on
 * standard error if `output`, the path of any result itself, has taken that. */
void lk_cli_say(const lk_common *common, const char *output, const char *format, ...) LK_PRINTF(3);

/* JSON for any text, with U+FFFD for bytes that are not UTF-8, and for any number, with null for
 * one that is not finite. */
json_t *lk_json_text(const char *text);
json_t *lk_json_text_or_null(const char *text);
json_t *lk_json_number(double number);
json_t *lk_json_device(const lk_device_info *info);

/* An object of milliseconds, from a table that ends with a zeroed row. */
typedef struct lk_time {
    const char *name;
    double seconds;
} lk_time;

json_t *lk_json_times(const lk_time *times);

/* The seconds of each stage of a command that makes one run. */
typedef struct lk_stages {
    double open, read, plan, run, write, total;
} lk_stages;

/* The time since `*mark`, which becomes now. */
double lk_cli_lap(double *mark);

json_t *lk_json_stages(const lk_stages *seconds, const lk_timing *timing);

/* Prints `object` on standard output and releases it. Null, as json_pack() returns when memory
 * runs out, is a failure. Returns an exit status. */
int lk_json_print(json_t *object);
int lk_json_print_digits(json_t *object, int digits); /* of real numbers, instead of 15 */

/* ---- Ctrl-C, SIGTERM and SIGHUP (interrupt.c) ---- */

/* From now on the first of them is only noted, and a second ends the process. Call it before a
 * driver starts threads of its own. */
void lk_interrupt_catch(void);
int lk_interrupt_caught(void); /* its number, or 0 */
void lk_interrupt_raise(void); /* ends the process by it */

/* After one, an alarm each second interrupts a read that has stalled, in a thread that hears it. */
void lk_interrupt_hear_alarm(bool hears);

/* ---- The progress bar (progress.c) ---- */

/* Drawn on standard error if that is a terminal, once the work has lasted a moment. */
typedef struct lk_progress {
    const char *label;
    bool enabled;
    double started;
    int percent; /* as last drawn, or -1 */
} lk_progress;

lk_progress lk_progress_start(const lk_common *common, const char *label);
void lk_progress_update(void *progress, double fraction); /* fits lk_run.progress */
void lk_progress_finish(lk_progress *progress);           /* erases the bar */

#endif
