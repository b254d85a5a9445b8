/* A command's files: checking their names before any work, and holding images. */
#ifndef LK_CLI_FILES_H
#define LK_CLI_FILES_H

#include "cli.h"

/* Whether writing to `path` writes to standard output: "-", or a name such as /dev/stdout. */
bool lk_path_is_standard_output(const char *path);

/* Whether two outputs, which need not exist yet, would be one file. */
bool lk_outputs_collide(const char *a, const char *b);

/* Ends the process as bad usage if standard input is named twice, or the output is an input. Null
 * paths are skipped. */
void lk_files_protect(const char *output, const char *const *inputs, int input_count);

/* The same, and also if the output is standard output and that is taken by --json or a terminal.
 * Fails if the output could not be written. */
lk_status lk_files_check(const lk_common *common, const char *output, const char *const *inputs,
                         int input_count);

/* The same for an output that may be text, which a terminal can take. */
lk_status lk_files_check_output(const lk_common *common, const char *output, bool is_text,
                                const char *const *inputs, int input_count);

/* A dense host array like `like`, whose data the caller frees. */
lk_status lk_cli_allocate(lk_array like, lk_array *array);

/* In type and size, so that one plan serves both. */
bool lk_images_are_alike(const lk_array *a, const lk_array *b);

#endif
