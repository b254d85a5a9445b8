/* A command's --help, from its tables of options. */
#include "cli.h"

#include <stdio.h>

enum {
    HELP_COLUMN = 26
};

static void print_default(const lk_option *option) {
    const int value = *option->shown;
    if ((option->step || option->toggle) && value == LK_OFF)
        fputs(" (default off)", stdout);
    else if (option->toggle)
        fputs(" (default on)", stdout);
    else
        printf(" (default %d)", value);
}

static void print_options(const char *title, const lk_option *option) {
    printf("\n%s:\n", title);
    for (; option->name; option++) {
        int column = option->letter ? printf("  -%c, ", option->letter) : printf("  ");
        column += printf("--%s %s", option->name, option->value ? option->value : "");
        if (column >= HELP_COLUMN) {
            putchar('\n');
            column = 0;
        }
        printf("%*s%s", HELP_COLUMN - column, "", option->help);
        if (option->shown)
            print_default(option);
        putchar('\n');
    }
}

void lk_cli_help(const char *command, const lk_usage *usage, const lk_option *common) {
    printf("usage: lockstep %s %s%s[OPTION...]\n\n%s\n", command, usage->synopsis,
           *usage->synopsis ? " " : "", usage->about);
    if (usage->options)
        print_options("Options", usage->options);
    print_options("Common options", common);
    printf("\nExample:\n  %s\n", usage->example);
}
