/* Files of sparse matrices and of vectors. This is a part of the second library, lockstep_io.
 *
 * Every function is thread-safe, and works on the host threads of `device`, or on the calling
 * thread alone if that is null. The path "-" is standard input or output. A file that is read is
 * known by its contents, and may be compressed with gzip, bzip2, xz or zstd. A failure's message
 * names the file and, in text, the line. */
#ifndef LOCKSTEP_MATRIX_H
#define LOCKSTEP_MATRIX_H

#include "lockstep/spmv.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Reads a Matrix Market file, or NAME/NAME.mtx in a tar, into the form of lk_sparse_compress(),
 * with LK_F64 or LK_C128 values. Symmetric entries are mirrored and duplicates added up. The
 * coordinate form keeps its zeros, and the array form does not. Free `csr` with
 * lk_sparse_destroy(); a failure leaves it zeroed. */
LK_API lk_status lk_matrix_read(const char *path, const lk_device *device, lk_sparse *csr);

/* Reads one row or one column from npy, text or Matrix Market, as a dense LK_F64 or LK_C128 vector
 * in host memory. The caller frees `vector->data` with free(); a failure leaves it null. */
LK_API lk_status lk_vector_read(const char *path, const lk_device *device, lk_array *vector);

typedef enum lk_vector_format {
    LK_VECTOR_BY_NAME = 0,
    LK_VECTOR_NPY,
    LK_VECTOR_TEXT,  /* .txt, .csv or .tsv: a value a line, such as 1.5 or 1.5-2j */
    LK_VECTOR_MARKET /* .mtx or .mm: an array of one column */
} lk_vector_format;

/* The format that a path's extension, in any letter case, asks for. Without a known one, npy for
 * "-", a pipe or a device, and an error for any other path. */
LK_API lk_status lk_vector_format_from_path(const char *path, lk_vector_format *format);

/* Writes a dense host vector of LK_F32, LK_F64, LK_C64 or LK_C128, which may be empty. Text has the
 * fewest digits that give back each value in that type. The file appears whole or not at all. */
LK_API lk_status lk_vector_write(const char *path, const lk_device *device, const lk_array *vector,
                                 lk_vector_format format);

#ifdef __cplusplus
}
#endif
#endif
