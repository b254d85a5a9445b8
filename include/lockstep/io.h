/* File formats. This is a second library, lockstep_io, so that the kernels need no codec.
 *
 * Every function is thread-safe. The path "-" is standard input or output. A failure's message
 * names the file and, in a text file, the line. */
#ifndef LOCKSTEP_IO_H
#define LOCKSTEP_IO_H

#include "lockstep/core.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Reads a PNG, JPEG, TIFF, PNM, PFM or npy file, known by its contents, as an upright grey image:
 * dense, in host memory, LK_U8, LK_U16 or LK_F32. Colour becomes grey by BT.601, alpha is dropped,
 * and 16 bits stay 16 bits. The caller frees `image->data` with free(); a failure leaves it null.
 */
LK_API lk_status lk_image_read(const char *path, lk_array *image);

typedef enum lk_format {
    LK_FORMAT_NPY = 1,
    LK_FORMAT_PFM,
    LK_FORMAT_PNG
} lk_format;

/* The format that a path's extension, in any letter case, asks for. Without a known one, npy for
 * "-", a pipe or a device, and an error for any other path. */
LK_API lk_status lk_format_from_path(const char *path, lk_format *format);

/* Writes a host array's exact values in the format of its path: any array as npy, an LK_F32 image
 * as PFM, an LK_U8 or LK_U16 image as grey PNG. The file appears whole or not at all. */
LK_API lk_status lk_image_write(const char *path, const lk_array *image);

/* Writes an LK_F32 image as a PNG picture, from blue at `low` to red at `high`, black for NaN.
 * Values outside the range take the colour of its nearer end. */
LK_API lk_status lk_image_write_colours(const char *path, const lk_array *image, double low,
                                        double high);

/* Writes LK_F32 disparities as a 16-bit PNG in KITTI's convention: 256 a pixel, 0 where not
 * finite. A valid 0 is stored as 1. A disparity that this cannot hold is an error. */
LK_API lk_status lk_disparity_write_kitti(const char *path, const lk_array *disparity);

/* What a stereo calibration file says; 0 where it is silent. */
typedef struct lk_calibration {
    int width;
    int height;
    int disparities;
} lk_calibration;

/* Reads Middlebury's calib.txt. */
LK_API lk_status lk_calibration_read(const char *path, lk_calibration *calibration);

#ifdef __cplusplus
}
#endif
#endif
