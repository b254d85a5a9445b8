/* Every stereo kernel takes the same arguments, and makes a stereo_frame of them. */
#define STEREO_PARAMETERS                                                                        \
    stereo_settings given, int part, LK_GLOBAL uchar *left, lk_long left_offset,                 \
        lk_long left_stride, LK_GLOBAL uchar *right, lk_long right_offset, lk_long right_stride, \
        LK_GLOBAL uchar *disparity, lk_long disparity_offset, lk_long disparity_stride,          \
        LK_GLOBAL STEREO_SAMPLE *left_plane, LK_GLOBAL STEREO_SAMPLE *right_plane,               \
        LK_GLOBAL uint *claims, LK_GLOBAL uint *parents, LK_GLOBAL uint *sizes

#define STEREO_FRAME                                   \
    {given,                                            \
     {left + left_offset, left_stride},                \
     {right + right_offset, right_stride},             \
     {disparity + disparity_offset, disparity_stride}, \
     left_plane,                                       \
     right_plane,                                      \
     claims,                                           \
     parents,                                          \
     sizes}
