/* Every stereo kernel takes the same arguments, and makes a stereo_frame of them. */
#define STEREO_VIEW(name) LK_GLOBAL uchar *name, lk_long name##_offset, lk_long name##_stride
#define STEREO_IMAGE(name) {name + name##_offset, name##_stride}

#define STEREO_PARAMETERS                                                                     \
    stereo_settings given, int part, STEREO_VIEW(left), STEREO_VIEW(right),                   \
        STEREO_VIEW(disparity), STEREO_VIEW(mask), STEREO_VIEW(confidence),                   \
        LK_GLOBAL STEREO_SAMPLE *left_plane, LK_GLOBAL STEREO_SAMPLE *right_plane,            \
        LK_GLOBAL stereo_contrast *contrast, LK_GLOBAL uint *claims, LK_GLOBAL uint *parents, \
        LK_GLOBAL uint *sizes, LK_GLOBAL float *spare, LK_GLOBAL uchar *volume,               \
        LK_GLOBAL uchar *lines

#define STEREO_FRAME           \
    {given,                    \
     STEREO_IMAGE(left),       \
     STEREO_IMAGE(right),      \
     STEREO_IMAGE(disparity),  \
     STEREO_IMAGE(mask),       \
     STEREO_IMAGE(confidence), \
     left_plane,               \
     right_plane,              \
     contrast,                 \
     claims,                   \
     parents,                  \
     sizes,                    \
     spare,                    \
     volume,                   \
     lines}
