/* The kernel for 64-bit ARM, which always has NEON. */
#include "workspace.h"
#ifdef __aarch64__
#include <arm_neon.h>

#define LANES 2
#define KERNEL static inline
#include "vector.h"

/* With two lanes there is one move to make: the second key goes first if the first clashes. */
KERNEL Key *append_clear(Key *out, Vector keys, Vector clashes) {
    uint64x2_t clear = vceqzq_u64((uint64x2_t)clashes), both = (uint64x2_t)keys;
    store(out, (Vector)vbslq_u64(clear, both, vdupq_laneq_u64(both, 1)));
    return out - vaddvq_s64(vreinterpretq_s64_u64(clear)); /* a clear lane is -1 */
}

KERNEL Vector count_bits(Vector vector) {
    return (Vector)vpaddlq_u32(vpaddlq_u16(vpaddlq_u8(vcntq_u8((uint8x16_t)vector))));
}

/* Where a and b differ, c decides. */
KERNEL Vector majority(Vector a, Vector b, Vector c) {
    return (Vector)vbslq_u64((uint64x2_t)(a ^ b), (uint64x2_t)c, (uint64x2_t)a);
}

#include "kernel.h"

uint64_t count_unit_neon(Join *join, const Unit *unit) { return count_unit(join, unit); }
#endif
