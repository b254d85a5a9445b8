/* Makes the copy of definition/regions.h that follows work in local memory. */
#define STEREO_FOREST_SPACE LK_LOCAL
#define STEREO_FOREST(verb) tile_region_##verb
