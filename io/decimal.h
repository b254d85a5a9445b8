/* Printing numbers by the million. */
#ifndef LK_IO_DECIMAL_H
#define LK_IO_DECIMAL_H

#include <stdint.h>

/* About as "%.*g" prints it, with `end` after it, but in any locale and many times as fast. Of up
 * to 15 digits the last may be 1 off, which nine leave a float room for. Returns the end of the
 * text, and may write 16 bytes past that. */
char *lk_decimal_put(char *text, double value, int digits, char end);

/* With the fewest digits that give back the value: as a float, if `single`. It may write 16 bytes
 * past the end too. Call lk_tens_prepare() before either of these. */
char *lk_decimal_put_exact(char *text, double value, bool single);

/* A number below 10^16. It may write 16 bytes past the end too. */
char *lk_decimal_put_whole(char *text, uint64_t whole);

/* Those digits of a finite value above 0, perhaps with zeros after them, and their power of ten. */
uint64_t lk_decimal_shorten(double value, bool single, int *power);

#endif
