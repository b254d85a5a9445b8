/* The readers of a vector's formats. Each fills a table of one field, which the caller frees, with
 * one double a value or two. */
#ifndef LK_IO_VECTOR_H
#define LK_IO_VECTOR_H

#include "table.h"

lk_status lk_vector_read_npy(lk_stream *stream, lk_table *values);
lk_status lk_vector_read_text(lk_text *text, const lk_device *device, lk_table *values);

/* lk_vector_read(), which gives lk_text's `unended`. */
lk_status lk_vector_read_file(const char *path, const lk_device *device, lk_array *vector,
                              bool *unended);

#endif
