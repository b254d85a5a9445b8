/* The definition, with one work-item a pixel. */
LK_KERNEL sobel_basic(SOBEL_PARAMETERS) {
    const sobel_settings *s = &launch.settings;
    LK_GLOBAL uchar *results[SOBEL_OUTPUTS] = SOBEL_RESULTS;
    if ((uint)lk_global_x() >= launch.items)
        return;
    const sobel_corner at = sobel_find_corner(&launch, lk_global_x(), 1, 1);
    uint bits[SOBEL_OUTPUTS];
    sobel_pixel(s, image, &launch.steps[SOBEL_OUTPUTS], at.frame, at.x, at.y, bits);
    for (int output = 0; output < SOBEL_OUTPUTS; output++)
        if (s->outputs >> output & 1)
            repack_store(sobel_result_bytes(s, output),
                         results[output] +
                             sobel_offset(&launch.steps[output], at.frame, at.y, at.x),
                         bits[output]);
}
