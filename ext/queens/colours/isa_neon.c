/* The kernel for 64-bit ARM, which always has NEON. */
#include "workspace.h"
#ifdef __aarch64__
#include <arm_neon.h>

#define KERNEL_NAME colours_neon
#include "four_words.h"

INLINE WordSet zero_words(Vector words) {
    return (WordSet)vaddvq_u32(vceqzq_u32((uint32x4_t)words) & (uint32x4_t){1, 2, 4, 8});
}

/* Every word that is not zero gets its own bit of the four sets. */
INLINE void note_other_words(const Vector words[4], WordSet sets[4]) {
    Vector bits = {0};
    for (int i = 0; i < 4; i++) bits |= (Vector)(words[i] != 0) & (Vector){1, 2, 4, 8} << 8 * i;
    uint32_t others = vaddvq_u32((uint32x4_t)bits);
    memcpy(sets, &others, sizeof others);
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

INLINE Nibbles count_by_nibbles(Vector bits) {
    return (Nibbles){(Bytes)vcntq_u8((uint8x16_t)(bits & 0x0f0f0f0f)),
                     (Bytes)vcntq_u8((uint8x16_t)(bits & 0xf0f0f0f0))};
}

INLINE Bytes count_by_bytes(Vector bits) { return (Bytes)vcntq_u8((uint8x16_t)bits); }

INLINE Bytes add_bytes(Bytes a, Bytes b) { return (Bytes)vqaddq_u8((uint8x16_t)a, (uint8x16_t)b); }

INLINE Counts add_counts(Counts a, Counts b) {
    return (Counts)vqaddq_u16((uint16x8_t)a, (uint16x8_t)b);
}

INLINE Vector multiply_pairs(Counts a, Counts b) {
    uint16x8_t x = (uint16x8_t)a, y = (uint16x8_t)b;
    return (Vector)vpaddq_u32(vmull_u16(vget_low_u16(x), vget_low_u16(y)), vmull_high_u16(x, y));
}

#include "kernel.h"
#endif
