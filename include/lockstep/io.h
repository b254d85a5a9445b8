/* File formats. This is a second library, lockstep_io, so that the kernels need no codec.
 *
 * Every function is thread-safe. The path "-" is standard input or output. A failure's message
 * names the file and, in a text file, the line. */
#ifndef LOCKSTEP_IO_H
#define LOCKSTEP_IO_H

#include "lockstep/depth.h"
#include "lockstep/device.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Reads a PNG, JPEG, TIFF, PNM, PFM or npy file, known by its contents, as an upright grey image:
 * dense, in host memory, LK_U8, LK_U16 or LK_F32. Colour becomes grey by BT.601, alpha is dropped,
 * and 16 bits stay 16 bits. The caller frees `image->data` with free(); a failure leaves it null.
 */
LK_API lk_status lk_image_read(const char *path, lk_array *image);

/* The same, but a colour image keeps its red, green and blue, in shape {rows, columns, 3}. */
LK_API lk_status lk_image_read_colour(const char *path, lk_array *image);

typedef enum lk_format {
    LK_FORMAT_NPY = 1,
    LK_FORMAT_PFM,
    LK_FORMAT_PNG,
    LK_FORMAT_TIFF,
    LK_FORMAT_JPEG,
    LK_FORMAT_PGM,
    LK_FORMAT_Y4M
} lk_format;

/* The format that a path's extension, in any letter case, asks for. Without a known one, npy for
 * "-", a pipe or a device, and an error for any other path. */
LK_API lk_status lk_format_from_path(const char *path, lk_format *format);

/* Each of the next five writes a host array, and its file appears whole or not at all. A PNG is
 * compressed on the host threads of `device`, or on the calling thread if that is null. */

/* Writes in the format of the path: any array as npy, a real image of up to 32 bits as TIFF, an
 * LK_F32 one as PFM, an LK_U8 or LK_U16 one as PNG or PGM, and an LK_U8 one as JPEG. All but JPEG
 * hold exact values.
 */
LK_API lk_status lk_image_write(const lk_device *device, const char *path, const lk_array *image);

/* Writes an LK_F32 image as a PNG picture, from blue at `low` to red at `high`, black for NaN.
 * Values outside the range take the colour of its nearer end. */
LK_API lk_status lk_image_write_colours(const lk_device *device, const char *path,
                                        const lk_array *image, double low, double high);

/* Writes LK_F32 disparities as a 16-bit PNG in KITTI's convention: 256 a pixel, 0 where not
 * finite. A valid 0 is stored as 1. A disparity that this cannot hold is an error. */
LK_API lk_status lk_disparity_write_kitti(const lk_device *device, const char *path,
                                          const lk_array *disparity);

/* Writes LK_F32 depths, in metres, as a 16-bit PNG in millimetres, rounded to nearest: 0 where
 * they are NaN or more than it can hold. */
LK_API lk_status lk_depth_write_millimetres(const lk_device *device, const char *path,
                                            const lk_array *depth);

/* Writes the finite ones of lk_depth_compute_points()'s points, row by row, as a binary PLY file.
 * `colours` is a host image of their size, LK_U8 or LK_U16, as lk_image_read_colour() gives it. PLY
 * viewers take 8 bits, so LK_U16 loses as many low bits as its largest sample has over 8. */
LK_API lk_status lk_cloud_write(const char *path, const lk_array *points, const lk_array *colours);

/* Fills the LK_U8 image `greys` with a picture of a host image of a real type of up to 32 bits: 0
 * at `black` and 255 at `white`, rounded and clipped, and 0 for NaN. */
LK_API lk_status lk_image_shade(const lk_array *image, double black, double white,
                                const lk_array *greys);

/* What a Y4M video's header says. */
typedef struct lk_video {
    int64_t rows, columns;
    int bits;         /* of a sample: 8 to 16 */
    int rate[2];      /* frames a second, as a fraction; 0:0 if unknown */
    int aspect[2];    /* of a pixel, likewise */
    char interlacing; /* 'p'rogressive, 't'op or 'b'ottom field first, or 0 if unknown */
    int64_t frames;   /* about how many a file that is read has; 0 for a pipe */
} lk_video;

/* Reads the frames of a Y4M video one at a time, or any other image file as one frame. One thread
 * may use a reader or a writer at a time, and its `path` must last as long as it does. */
typedef struct lk_reader lk_reader;

LK_API lk_status lk_reader_open(const char *path, lk_reader **reader);
LK_API void lk_reader_close(lk_reader *reader);                  /* takes null */
LK_API const lk_video *lk_reader_video(const lk_reader *reader); /* null if it is no video */

/* Reads the next frame as lk_image_read() would; of a video, its luma as stored. `frame` is zeroed,
 * or holds an earlier frame, whose memory is used again or freed. At the end, and after a failure,
 * `frame->data` is null. */
LK_API lk_status lk_reader_next(lk_reader *reader, lk_array *frame);

/* Writes frames one at a time: LK_U8 ones as a grey, full-range Y4M video, which is what "-", a
 * pipe or a device gets, or any as an npy file of shape (frames, rows, columns). */
typedef struct lk_writer lk_writer;

/* Of `video`, the rate, aspect and interlacing count. Frames have the type and shape of `like`. */
LK_API lk_status lk_writer_open(const char *path, const lk_video *video, const lk_array *like,
                                lk_writer **writer);
LK_API lk_status lk_writer_put(lk_writer *writer, const lk_array *frame);

/* The file appears now, if `keep` is set and nothing failed to be written. Takes null. */
LK_API lk_status lk_writer_close(lk_writer *writer, bool keep);

enum {
    LK_CALIBRATION_CAMERAS = 10 /* their numbers are below this */
};

/* What a stereo calibration file says; 0 where it is silent. */
typedef struct lk_calibration {
    int width;
    int height;
    int disparities;
    lk_camera camera; /* its baseline is in metres, whatever the file's unit */
} lk_calibration;

/* Reads Middlebury's calib.txt, or KITTI's projection matrices of cameras 2 and 3. */
LK_API lk_status lk_calibration_read(const char *path, lk_calibration *calibration);

/* The same for the left and the right camera with these numbers. Middlebury's are 0 and 1. */
LK_API lk_status lk_calibration_read_cameras(const char *path, int left, int right,
                                             lk_calibration *calibration);

#ifdef __cplusplus
}
#endif
#endif
