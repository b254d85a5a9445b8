/* The entries of a calibration file, between reading them and making a pair of cameras of them. */
#ifndef LK_IO_CALIBRATION_H
#define LK_IO_CALIBRATION_H

#include "lockstep/io.h"

/* Places in a table of entries. The last three kinds have one for each camera. */
enum {
    LK_ENTRY_WIDTH,
    LK_ENTRY_HEIGHT,
    LK_ENTRY_NDISP,
    LK_ENTRY_DOFFS,
    LK_ENTRY_BASELINE,
    LK_ENTRY_INTRINSICS,                                                /* Middlebury's, 3x3 */
    LK_ENTRY_PROJECTION = LK_ENTRY_INTRINSICS + LK_CALIBRATION_CAMERAS, /* KITTI's, 3x4 */
    LK_ENTRY_SIZE = LK_ENTRY_PROJECTION + LK_CALIBRATION_CAMERAS,
    LK_ENTRIES = LK_ENTRY_SIZE + LK_CALIBRATION_CAMERAS
};

/* All zero if the file has no such line. */
typedef struct lk_entry {
    int64_t line;
    char key[16];      /* as the file spells it */
    double values[12]; /* row by row */
} lk_entry;

/* Fills in a zeroed calibration. `cameras` are the left and right one's numbers, or null for the
 * format's usual pair. A failure sets `*line` to the line at fault, or to 0 if there is none. */
lk_status lk_entries_interpret(const lk_entry entries[LK_ENTRIES], const int *cameras,
                               lk_calibration *calibration, int64_t *line);

#endif
