/* What the entries of a calibration file say about a rectified pair of its cameras. */
#include "calibration.h"

#include "image.h"

#include <math.h>

/* Focal lengths that differ by more than this share are not those of a rectified pair. */
static constexpr double FOCAL_TOLERANCE = 1e-3;

/* Takes the intrinsics from the first three columns of a matrix of `columns`. */
static lk_status read_lens(const lk_entry *entry, int columns, lk_camera *lens, int64_t *line) {
    const double *top = entry->values, *middle = top + columns, *bottom = middle + columns;
    *line = entry->line;
    if (top[0] <= 0 || middle[1] <= 0 || bottom[0] != 0 || bottom[1] != 0 || bottom[2] != 1)
        return LK_FAIL(LK_ERROR_FILE,
                       "%s is not a rectified camera's matrix, whose rows start f 0 cx; 0 f cy; "
                       "0 0 1, with f above 0",
                       entry->key);
    *lens = (lk_camera){top[0], middle[1], .principal = {top[2], middle[2]}, .has_principal = true};
    return LK_OK;
}

/* All but the baseline. */
static lk_status read_lenses(const lk_entry *left, const lk_entry *right, int columns,
                             lk_camera *camera, int64_t *line) {
    lk_camera other;
    LK_TRY(read_lens(left, columns, camera, line));
    if (!right->line)
        return LK_OK;
    LK_TRY(read_lens(right, columns, &other, line));
    if (fabs(other.focal - camera->focal) > FOCAL_TOLERANCE * camera->focal)
        return LK_FAIL(LK_ERROR_FILE,
                       "the cameras are not rectified: the focal length is %g in %s but %g in %s",
                       other.focal, right->key, camera->focal, left->key);
    camera->doffs = other.principal[0] - camera->principal[0];
    return LK_OK;
}

static lk_status read_middlebury(const lk_entry *entries, const int *cameras, lk_camera *camera,
                                 int64_t *line) {
    const lk_entry *left = &entries[LK_ENTRY_INTRINSICS], *baseline = &entries[LK_ENTRY_BASELINE];
    if (cameras && (cameras[0] != 0 || cameras[1] != 1))
        return LK_FAIL(LK_ERROR_FILE,
                       "the cameras of Middlebury's files are 0 and 1, not %d and %d", cameras[0],
                       cameras[1]);
    if (left->line)
        LK_TRY(read_lenses(left, left + 1, 3, camera, line));
    if (entries[LK_ENTRY_DOFFS].line)
        camera->doffs = entries[LK_ENTRY_DOFFS].values[0];
    *line = baseline->line;
    if (baseline->line && baseline->values[0] <= 0)
        return LK_FAIL(LK_ERROR_FILE, "%s must be above 0 millimetres, not %g", baseline->key,
                       baseline->values[0]);
    camera->baseline = baseline->values[0] / 1000;
    return LK_OK;
}

/* Takes the place of any `width` or `height` line. */
static lk_status read_size(const lk_entry *size, lk_calibration *calibration, int64_t *line) {
    int *const sides[] = {&calibration->width, &calibration->height};
    *line = size->line;
    for (int i = 0; size->line && i < 2; i++) {
        const double side = size->values[i];
        if (side < 1 || side > LK_MOST_SIDE || side != floor(side))
            return LK_FAIL(LK_ERROR_FILE, "%s must have whole numbers from 1 to %d, not %g",
                           size->key, LK_MOST_SIDE, side);
        *sides[i] = (int)side;
    }
    return LK_OK;
}

/* A matrix's fourth column starts with -f times its camera's place along the rig, in metres. */
static lk_status read_kitti(const lk_entry *entries, const int *cameras, const char *present,
                            lk_calibration *calibration, int64_t *line) {
    const lk_entry *left = &entries[LK_ENTRY_PROJECTION + cameras[0]];
    const lk_entry *right = &entries[LK_ENTRY_PROJECTION + cameras[1]];
    if (!left->line || !right->line)
        return LK_FAIL(LK_ERROR_FILE, "there is no projection matrix for camera %d, only for%s",
                       cameras[left->line != 0], present);
    lk_camera *camera = &calibration->camera;
    LK_TRY(read_lenses(left, right, 4, camera, line));
    camera->baseline = (left->values[3] - right->values[3]) / camera->focal;
    if (camera->baseline <= 0)
        return LK_FAIL(LK_ERROR_FILE,
                       "the baseline is %g m: camera %d must be to the right of camera %d",
                       camera->baseline, cameras[1], cameras[0]);
    return read_size(&entries[LK_ENTRY_SIZE + cameras[0]], calibration, line);
}

lk_status lk_entries_interpret(const lk_entry entries[LK_ENTRIES], const int *cameras,
                               lk_calibration *calibration, int64_t *line) {
    calibration->width = (int)entries[LK_ENTRY_WIDTH].values[0];
    calibration->height = (int)entries[LK_ENTRY_HEIGHT].values[0];
    calibration->disparities = (int)entries[LK_ENTRY_NDISP].values[0];
    char present[2 * LK_CALIBRATION_CAMERAS + 1] = "", *end = present;
    for (int i = 0; i < LK_CALIBRATION_CAMERAS; i++)
        if (entries[LK_ENTRY_PROJECTION + i].line)
            end = mempcpy(end, (char[]){' ', (char)('0' + i)}, 2);
    *line = 0;
    if (!*present)
        return read_middlebury(entries, cameras, &calibration->camera, line);
    return read_kitti(entries, cameras ? cameras : (const int[]){2, 3}, present, calibration, line);
}
