/* The kernel for x86 with AVX-512's count of the ones in a byte: Ice Lake, Zen 4, and later. */
#include "workspace.h"
#ifdef __x86_64__

#define FEATURES "avx512f,avx512bw,avx512bitalg"
#define KERNEL_NAME colours_avx512vbmi
#include "avx512.h"

INLINE Nibbles count_by_nibbles(Vector bits) {
    return (Nibbles){(Bytes)_mm512_popcnt_epi8((__m512i)(bits & 0x0f0f0f0f)),
                     (Bytes)_mm512_popcnt_epi8((__m512i)(bits & 0xf0f0f0f0))};
}

INLINE Bytes count_by_bytes(Vector bits) { return (Bytes)_mm512_popcnt_epi8((__m512i)bits); }

#include "kernel.h"
#endif
