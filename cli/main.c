/* The lockstep command: finds the command that is named and runs it. */
#include "cli.h"
#include "core/base.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

static const struct {
    const char *name;
    int (*run)(int argc, char **argv);
    const char *summary;
} commands[] = {
    {"devices", lk_command_devices, "list the devices, and say why a backend is missing"},
    {"stereo", lk_command_stereo, "find the disparity of each pixel of a rectified pair"},
    {"sobel", lk_command_sobel, "find the edges in an image, a folder or a video"},
    {"convert", lk_command_convert, "turn a recording's raw samples into floats"},
    {"fft", lk_command_fft, "transform each frame of a recording"},
    {"spectrum", lk_command_spectrum, "find a recording's power spectrum or spectrogram"},
    {"spmv", lk_command_spmv, "multiply a sparse matrix by a vector"},
    {"closure", lk_command_closure, "find which nodes of a graph reach which, and its cycles"},
    {"paths", lk_command_paths, "find the shortest paths between a graph's nodes"},
    {"bench", lk_command_bench, "time every device, variant and instruction set"},
};

static void print_help(FILE *stream) {
    fputs("usage: lockstep COMMAND [OPTION...]\n"
          "       lockstep --version\n\n"
          "Accelerated kernels that give the same answer on every device.\n\n"
          "Commands:\n",
          stream);
    for (int i = 0; i < LK_COUNT(commands); i++)
        fprintf(stream, "  %-10s%s\n", commands[i].name, commands[i].summary);
    fputs("\n'lockstep COMMAND --help' lists a command's options.\n\n"
          "Example:\n"
          "  lockstep stereo left.png right.png -o disparity.png --check\n",
          stream);
}

static int run(int argc, char **argv) {
    if (argc < 2) {
        print_help(stderr);
        return LK_EXIT_USAGE;
    }
    for (int i = 0; i < LK_COUNT(commands); i++)
        if (strcmp(argv[1], commands[i].name) == 0)
            return commands[i].run(argc - 1, argv + 1);
    if (strcmp(argv[1], "--version") == 0)
        puts("lockstep " LK_VERSION);
    else if (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0)
        print_help(stdout);
    else if (argv[1][0] == '-')
        lk_cli_misuse("a command must come first, not the option '%s'", argv[1]);
    else
        lk_cli_misuse("unknown command '%s'", argv[1]);
    return LK_EXIT_DONE;
}

int main(int argc, char **argv) {
    const int status = run(argc, argv);
    if (status == LK_EXIT_DONE && (fflush(stdout) != 0 || ferror(stdout)))
        return lk_cli_fail("standard output: cannot write: %s", strerror(errno));
    return status;
}
