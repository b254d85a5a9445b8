/* What the runtime's tests share. */
#ifndef LK_TESTS_RUNTIME_SUPPORT_H
#define LK_TESTS_RUNTIME_SUPPORT_H

#include "core/base.h"
#include "device/device.h"

#include <limits.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

/* `call` succeeds; or fails with this status and a message that holds `words`. */
#define assert_ok(call) check_outcome(call, LK_OK, "", __FILE__, __LINE__)
#define assert_fails(call, status, words) check_outcome(call, status, words, __FILE__, __LINE__)
void check_outcome(lk_status got, lk_status wanted, const char *words, const char *file, int line);

/* Runs assertions in a forked child, whose failure or hang fails the test. */
void in_child(void (*body)(void));

/* Makes a folder that is removed at exit, points the kernel cache into it, and clears the
 * library's other environment variables but for LOCKSTEP_NVRTC. Call it first in main(). */
void isolate(void);

/* The path of `name` in that folder, valid until the next call. */
const char *scratch_path(const char *name);

/* Writes a file there, and makes the folders above it. */
void write_scratch(const char *name, const char *text);

/* Points the kernel cache at a folder there that does not exist yet, and returns its path. */
const char *use_new_cache(void);

/* How many files the cache's folder has; `path` gets one of them. */
int list_cache(char path[PATH_MAX]);

/* Changes the byte at `offset` of a file. */
void flip_byte(const char *path, long offset);

/* A host image of seeded random bytes with the given row stride, which may be negative, inside a
 * block that has no byte to spare. Release its `data` with free(). */
lk_array random_image(int64_t rows, int64_t columns, int64_t stride, uint32_t seed);

/* Every byte of `to` is that of `from` plus `amount`. */
void assert_shifted(const lk_array *to, const lk_array *from, int amount);

#endif
