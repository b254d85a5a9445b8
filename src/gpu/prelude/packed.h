/* Operations on bytes and 16-bit halves packed in a word, lowest first. LK_PTX is NVIDIA's compute
 * capability where inline PTX can be used, in CUDA and OpenCL alike, and 0 elsewhere. */

/* Bytes `first` to `first + 3` of the eight in two words; `first` is 0 to 3. */
LK_INLINE uint lk_bytes_from(uint low, uint high, int first) {
    if (first == 0)
        return low;
#if LK_PTX
    uint result;
    asm("prmt.b32 %0, %1, %2, %3;"
        : "=r"(result)
        : "r"(low), "r"(high), "r"(0x3210 + 0x1111 * first));
    return result;
#else
    return low >> (8 * first) | high << (32 - 8 * first);
#endif
}

/* The same for a `first` that is known only at run time. */
LK_INLINE uint lk_bytes_shifted(uint low, uint high, int first) {
#if LK_PTX
    uint result;
    asm("prmt.b32.f4e %0, %1, %2, %3;" : "=r"(result) : "r"(low), "r"(high), "r"(first));
    return result;
#else
    return (uint)(((lk_ulong)high << 32 | low) >> (8 * first));
#endif
}

/* The 1 or 2 bytes from byte `first` on. */
LK_INLINE uint lk_word_part(uint word, int bytes, int first) {
#if LK_PTX
    uint result;
    asm("prmt.b32 %0, %1, 0, %2;"
        : "=r"(result)
        : "r"(word), "r"(bytes == 1 ? 0x4440 + first : 0x4410 + 0x11 * first));
    return result;
#else
    return word >> (8 * first) & (bytes == 1 ? 0xFF : 0xFFFF);
#endif
}

/* The first `count` bytes of `word`, 1 to 3, followed by the lowest of `more`. */
LK_INLINE uint lk_word_extend(uint word, uint more, int count) {
#if LK_PTX
    uint result;
    asm("prmt.b32 %0, %1, %2, %3;"
        : "=r"(result)
        : "r"(word), "r"(more),
          "r"(count == 1   ? 0x6540
              : count == 2 ? 0x5410
                           : 0x4210));
    return result;
#else
    return (word & ((1U << (8 * count)) - 1)) | more << (8 * count);
#endif
}

LK_INLINE uint lk_distance(int a, int b) {
#if LK_PTX
    uint result;
    asm("sad.s32 %0, %1, %2, 0;" : "=r"(result) : "r"(a), "r"(b));
    return result;
#else
    return (uint)abs(a - b);
#endif
}

LK_INLINE uint lk_bytes_distance(uint a, uint b) {
    uint result = 0;
#if LK_PTX
    asm("vabsdiff4.u32.u32.u32 %0, %1, %2, %3;" : "=r"(result) : "r"(a), "r"(b), "r"(0));
#else
    LK_UNROLL
    for (int shift = 0; shift < 32; shift += 8)
        result |= lk_distance((int)(a >> shift & 0xFF), (int)(b >> shift & 0xFF)) << shift;
#endif
    return result;
}

/* Byte `index` of `a` and of `b`, widened to the two halves. It is cheaper if the caller knows at
 * compile time that both are under 128, as PTX then zeroes the upper bytes with their sign bits. */
LK_INLINE uint lk_bytes_to_halves(uint a, uint b, int index, bool under_128) {
#if LK_PTX
    uint result;
    asm("prmt.b32 %0, %1, %2, %3;" : "=r"(result) : "r"(a), "r"(b), "r"(0xC480 + 0x1111 * index));
    return under_128 ? result : result & 0x00FF00FF;
#else
    return (a >> (8 * index) & 0xFF) | (b >> (8 * index) & 0xFF) << 16;
#endif
}

LK_INLINE uint lk_halves_min(uint a, uint b) {
#if LK_PTX >= 90 && __CUDACC_VER_MAJOR__ != 11 /* it came with CUDA 12 */
    uint result;
    asm("min.u16x2 %0, %1, %2;" : "=r"(result) : "r"(a), "r"(b));
    return result;
#else
    return min(a & 0xFFFF, b & 0xFFFF) | (min(a, b) & 0xFFFF0000);
#endif
}

/* Of halves whose sums fit. Followed by lk_halves_min(), it makes one instruction with it. */
LK_INLINE uint lk_halves_add(uint a, uint b) {
#if LK_PTX >= 90 && __CUDACC_VER_MAJOR__ != 11
    uint result;
    asm("add.u16x2 %0, %1, %2;" : "=r"(result) : "r"(a), "r"(b));
    return result;
#else
    return a + b;
#endif
}

/* Byte i of the result is the one, of the eight in two words, that digit i of `places` numbers. */
LK_INLINE uint lk_bytes_pick(uint low, uint high, int places) {
    uint result = 0;
#if LK_PTX
    asm("prmt.b32 %0, %1, %2, %3;" : "=r"(result) : "r"(low), "r"(high), "r"(places));
#else
    LK_UNROLL
    for (int i = 0; i < 4; i++)
        result |= ((places >> 4 * i & 4 ? high : low) >> 8 * (places >> 4 * i & 3) & 0xFF) << 8 * i;
#endif
    return result;
}

/* Loads 1 or 2 bytes. Written in C, a value that outlives a loop's turn is widened a second time.
 */
LK_INLINE uint lk_load_narrow(LK_GLOBAL const uchar *at, int bytes) {
#if LK_PTX
    uint word;
    if (bytes == 1)
        asm volatile("ld.global.u8 %0, [%1];" : "=r"(word) : "l"(at));
    else
        asm volatile("ld.global.u16 %0, [%1];" : "=r"(word) : "l"(at));
    return word;
#else
    return bytes == 1 ? *at : *(LK_GLOBAL const ushort *)at;
#endif
}
