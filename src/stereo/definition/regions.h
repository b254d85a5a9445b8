/* Connected regions as a forest that many threads may grow at once: each member points to one with
 * a smaller number, and a region's root to itself.
 *
 * OpenCL C 1.2 has no pointer that serves two address spaces, so a kernel that wants these in local
 * memory defines the two macros below and has this file joined in again. */
#ifndef STEREO_FOREST_SPACE
#define STEREO_FOREST_SPACE LK_GLOBAL
#define STEREO_FOREST(verb) stereo_region_##verb
#endif

/* Shortens the path on its way, which keeps later searches quick. */
LK_INLINE uint STEREO_FOREST(root)(volatile STEREO_FOREST_SPACE uint *parents, uint member) {
    uint parent = lk_atomic_load(parents + member);
    for (;;) {
        const uint grandparent = lk_atomic_load(parents + parent);
        if (grandparent == parent)
            return parent;
        lk_atomic_min(parents + member, grandparent);
        member = parent;
        parent = grandparent;
    }
}

LK_INLINE void STEREO_FOREST(join)(volatile STEREO_FOREST_SPACE uint *parents, uint a, uint b) {
    for (;;) {
        a = STEREO_FOREST(root)(parents, a);
        b = STEREO_FOREST(root)(parents, b);
        if (a == b)
            return;
        const uint child = max(a, b);
        b = min(a, b);
        /* If another thread gave `child` a parent first, that one remains to be joined. */
        a = lk_atomic_min(parents + child, b);
        if (a == child)
            return;
    }
}

#undef STEREO_FOREST_SPACE
#undef STEREO_FOREST
