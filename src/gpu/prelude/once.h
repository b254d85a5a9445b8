/* Loads of data that is read once. They leave the nearest cache to what is read again. */

/* 1, 2 or 4 bytes. */
LK_INLINE uint lk_load_once(LK_GLOBAL const uchar *at, int bytes) {
#if LK_PTX
    uint word;
    if (bytes == 1)
        asm volatile("ld.global.lu.u8 %0, [%1];" : "=r"(word) : "l"(at));
    else if (bytes == 2)
        asm volatile("ld.global.lu.u16 %0, [%1];" : "=r"(word) : "l"(at));
    else
        asm volatile("ld.global.lu.u32 %0, [%1];" : "=r"(word) : "l"(at));
    return word;
#else
    return bytes == 4 ? *(LK_GLOBAL const uint *)at : lk_load_narrow(at, bytes);
#endif
}

#if LK_HAS_DOUBLES
LK_INLINE double lk_load_double_once(LK_GLOBAL const uchar *at) {
#if LK_PTX
    double value;
    asm volatile("ld.global.lu.f64 %0, [%1];" : "=d"(value) : "l"(at));
    return value;
#else
    return *(LK_GLOBAL const double *)at;
#endif
}
#endif
