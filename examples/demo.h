/* The demo's parts, and what they share. */
#ifndef LK_EXAMPLES_DEMO_H
#define LK_EXAMPLES_DEMO_H

#include <lockstep.h>

#include <limits.h>

/* Each prints its figures and writes its pictures in the folder, or leaves lk_error_message(). */
bool demo_stereo(const lk_device *device, const char *folder);
bool demo_signal(const lk_device *device, const char *folder);

const char *demo_path(char path[PATH_MAX], const char *folder, const char *name);
void demo_print_device(const lk_device *device);

#endif
