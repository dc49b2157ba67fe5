/* The kernel for x86 with AVX-512 F and BW. */
#include "workspace.h"
#ifdef __x86_64__

#define FEATURES "avx512f,avx512bw"
#define KERNEL_NAME colours_avx512
#include "avx512.h"

/* Look up each nibble's count. */
INLINE Nibbles count_by_nibbles(Vector bits) {
    __m512i ones_in = _mm512_broadcast_i32x4(
        _mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4));
    return (Nibbles){(Bytes)_mm512_shuffle_epi8(ones_in, (__m512i)(bits & 0x0f0f0f0f)),
                     (Bytes)_mm512_shuffle_epi8(ones_in, (__m512i)(bits >> 4 & 0x0f0f0f0f))};
}

INLINE Bytes count_by_bytes(Vector bits) { return count_both_nibbles(bits); }

#include "kernel.h"
#endif
