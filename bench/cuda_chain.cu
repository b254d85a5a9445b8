/* The kernels before and after cuFFT in the signal family's peer. Each is bound by memory alone.
 * cuda_chain.py defines the capitals. FRAME and HOP count numbers, of which a sample may have two.
 */

struct alignas(4 * sizeof(TYPE)) numbers {
    TYPE x, y, z, w;
};

/* Frames of windowed floats, four numbers at a time, with all of a thread's loads in flight at
 * once. Overlapping frames are multiples of four, and `window` goes on for three numbers more. */
extern "C" __global__ void convert(const numbers *__restrict__ from,
                                   const float *__restrict__ window, float4 *__restrict__ to) {
    const unsigned first = blockIdx.x * blockDim.x * DEPTH + threadIdx.x;
    numbers loaded[DEPTH];
#pragma unroll
    for (int i = 0; i < DEPTH; i++) {
        const unsigned at = min(first + i * blockDim.x, QUADS - 1U);
        loaded[i] = from[HOP == FRAME ? at : (4 * at / FRAME * HOP + 4 * at % FRAME) / 4];
    }
#pragma unroll
    for (int i = 0; i < DEPTH; i++) {
        const unsigned at = first + i * blockDim.x;
        const float *w = window + 4 * at % FRAME;
        const float4 gain = !WINDOWED   ? make_float4(SCALE, SCALE, SCALE, SCALE)
                            : FRAME % 4 ? make_float4(w[0], w[1], w[2], w[3])
                                        : *(const float4 *)w;
        const numbers n = loaded[i];
        if (at < QUADS)
            to[at] = make_float4((n.x - OFFSET) * gain.x, (n.y - OFFSET) * gain.y,
                                 (n.z - OFFSET) * gain.z, (n.w - OFFSET) * gain.w);
    }
}

/* Sums of powers, in one pass. LANES threads share the frames of a row's bin, so that neighbours
 * read neighbours at any size. If there are several, `sums` starts as zero. */
extern "C" __global__ void reduce(const float2 *__restrict__ spectra, float *__restrict__ sums) {
    const unsigned thread = blockIdx.x * blockDim.x + threadIdx.x;
    const unsigned long long row = thread / (LANES * BINS);
    if (row >= ROWS)
        return;
    const unsigned end = (row + 1) * FRAMES / ROWS * BINS;
    unsigned at = row * FRAMES / ROWS * BINS + thread % (LANES * BINS);
    float sum = 0;
    for (; at + (DEPTH - 1) * LANES * BINS < end; at += DEPTH * LANES * BINS) {
        float2 z[DEPTH];
#pragma unroll
        for (int i = 0; i < DEPTH; i++)
            z[i] = spectra[at + i * LANES * BINS];
#pragma unroll
        for (int i = 0; i < DEPTH; i++)
            sum += z[i].x * z[i].x + z[i].y * z[i].y;
    }
    for (; at < end; at += LANES * BINS)
        sum += spectra[at].x * spectra[at].x + spectra[at].y * spectra[at].y;
    if (LANES > 1)
        atomicAdd(&sums[row * BINS + thread % BINS], sum);
    else
        sums[thread] = sum;
}
