/* The primitives that both AVX-512 kernels share. Each names its FEATURES first. */
#ifdef EMULATE_AVX512 /* so that the tests can run them on any x86 with AVX2 */
#define SIMDE_ENABLE_NATIVE_ALIASES
#include <simde/x86/avx512.h>
#include <simde/x86/gfni.h>
#define KERNEL static inline
#else
#include <immintrin.h>
#define KERNEL static inline __attribute__((target(FEATURES ",bmi,bmi2,popcnt")))
#endif

#define LANES 8
#include "vector.h"

/* Compressing in a register and storing it whole avoids the compress-store, slow on Zen 4. */
KERNEL Key *append_clear(Key *out, Vector keys, Vector clashes) {
    uint8_t clear = _mm512_cmpeq_epi64_mask((__m512i)clashes, _mm512_setzero_si512());
    store(out, (Vector)_mm512_mask_compress_epi64((__m512i)keys, clear, (__m512i)keys));
    return out + __builtin_popcount(clear);
}
