/* What the tests of file formats share: a scratch folder, and assertions on what a file reads as.
 */
#ifndef LK_TESTS_IO_SUPPORT_H
#define LK_TESTS_IO_SUPPORT_H

#include "core/base.h"
#include "lockstep/io.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

/* A test that runs in an empty folder of its own. */
#define TEST(function) cmocka_unit_test_setup_teardown(function, enter_scratch, leave_scratch)
int enter_scratch(void **state);
int leave_scratch(void **state);

/* The file that tests write and then read. Its name says nothing of its format. */
#define INPUT "input"

void save(const char *path, const void *data, size_t size);
void replace(const void *data, size_t size); /* INPUT, quickly */
#define SAVE(literal) save(INPUT, literal, sizeof(literal) - 1)

/* A file's bytes, valid until the next call. */
uint8_t *load(const char *path, size_t *size);

/* A fixed pseudo-random sample of this many bits. */
unsigned noise(int x, int y, int channel, int bits);

/* BT.601 in 16-bit fixed point, worked out apart from the library. */
unsigned grey(unsigned red, unsigned green, unsigned blue);

/* The grey of a pixel of noise that has this many channels. */
unsigned noise_grey(int x, int y, int channels, int bits);

double pixel(const lk_array *image, int64_t x, int64_t y);

/* Reads an image that must have this type and size. The caller frees its data. */
lk_array read_image(const char *path, lk_type type, int rows, int columns);

/* The file reads as these pixels, row by row. */
void assert_pixels(const char *path, lk_type type, int rows, int columns, const double *pixels);
#define ASSERT_PIXELS(type, rows, columns, ...) \
    assert_pixels(INPUT, type, rows, columns, (const double[(rows) * (columns)]){__VA_ARGS__})

/* INPUT, stored as these pixels, reads as they should be shown with this orientation tag. */
void assert_upright(int orientation, int rows, int columns, const double *stored);

void assert_failure(lk_status status, lk_status expected, const char *message);

/* INPUT is refused, with a message that starts like this one and with nothing printed. */
void assert_refused(const char *message);

/* INPUT is refused at every length that lacks more than its last `spare` bytes. */
void assert_truncations_refused(size_t spare);

#endif
