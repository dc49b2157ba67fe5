/* The kernel for 64-bit ARM, which always has NEON. */
#include "workspace.h"
#ifdef __aarch64__
#include <arm_neon.h>

#define KERNEL_NAME colours_neon
#include "four_words.h"

INLINE WordSet zero_words(Vector words) {
    return (WordSet)vaddvq_u32(vceqzq_u32((uint32x4_t)words) & (uint32x4_t){1, 2, 4, 8});
}

/* Every word that is zero gets its own bit of the four sets. */
INLINE uint64_t zero_words_of_four(const Vector words[4]) {
    Vector bits = {0};
    for (int i = 0; i < 4; i++) bits |= (Vector)(words[i] == 0) & (Vector){1, 2, 4, 8} << 8 * i;
    return vaddvq_u32((uint32x4_t)bits);
}

/* Word p is the bytes 4p to 4p + 3. */
INLINE Vector pick(Vector words, Vector positions) {
    return (Vector)vqtbl1q_u8((uint8x16_t)words, (uint8x16_t)(positions * 0x04040404 + 0x03020100));
}

/* Where a and b differ, the old sum decides the carry. */
INLINE Vector add_two(Vector *sum, Vector a, Vector b) {
    Vector odd = a ^ b, before = *sum;
    *sum ^= odd;
    return (Vector)vbslq_u32((uint32x4_t)odd, (uint32x4_t)before, (uint32x4_t)a);
}

INLINE Nibbles count_bits(Vector bits) {
    return (Nibbles){(Bytes)vcntq_u8((uint8x16_t)(bits & 0x0f0f0f0f)),
                     (Bytes)vcntq_u8((uint8x16_t)(bits & 0xf0f0f0f0))};
}

INLINE Bytes add_bytes(Bytes a, Bytes b) { return (Bytes)vqaddq_u8((uint8x16_t)a, (uint8x16_t)b); }
INLINE Bytes zip_low(Bytes a, Bytes b) { return (Bytes)vzip1q_u8((uint8x16_t)a, (uint8x16_t)b); }
INLINE Bytes zip_high(Bytes a, Bytes b) { return (Bytes)vzip2q_u8((uint8x16_t)a, (uint8x16_t)b); }

INLINE void add_to_counts(uint16_t *counts, const uint8_t *bytes) {
    for (int i = 0; i < TILE; i += 8)
        vst1q_u16(counts + i, vqaddq_u16(vld1q_u16(counts + i), vmovl_u8(vld1_u8(bytes + i))));
}

#include "kernel.h"
#endif
