/* Printing numbers by the million. */
#ifndef LK_IO_DECIMAL_H
#define LK_IO_DECIMAL_H

/* About as "%.*g" prints it, with `end` after it, but in any locale and many times as fast. Of up
 * to 15 digits the last may be 1 off, which nine leave a float room for. Returns the end of the
 * text, and may write 16 bytes past that. */
char *lk_decimal_put(char *text, double value, int digits, char end);

#endif
