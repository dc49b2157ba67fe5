/* What every kernel needs. A WARP is 32 threads that vote and swap values in one step. Every
 * thread of a warp must reach each call that ends in _sync. */
typedef unsigned long long u64;
typedef unsigned int u32;
typedef unsigned short u16;
typedef unsigned char u8;

#define KERNEL extern "C" __global__ void __launch_bounds__(1024, 1)
#define DEVICE __device__ __forceinline__

enum : u32 { WARP = 32, ALL = 0xffffffff };

DEVICE u32 place_in_warp() { return threadIdx.x % WARP; }
DEVICE u32 warp_number() { return threadIdx.x / WARP; }
DEVICE u32 warps_in_block() { return blockDim.x / WARP; }
DEVICE u32 low_bits(u32 count) { return (1u << count) - 1; }
DEVICE u32 lowest_index(u32 bits) { return __ffs(bits) - 1; }

/* Threads that each have something to write pack it together, with no gaps:
 *
 *     thread    0 1 2 3 4 5
 *     writers   1 0 1 1 0 1
 *     place     0   1 2   3      how many writers come before this thread
 */
DEVICE u32 place_among(u32 writers) { return __popc(writers & low_bits(place_in_warp())); }

/* The warp's 32 words make a square of bits. Flip it, so that thread b gets bit b of every word.
 * Each step swaps two opposite quarters of every square, and the next works on smaller squares:
 *
 *     a b | c d        a b | i j        a e | i m
 *     e f | g h        e f | m n        b f | j n
 *     ----+----   ->   ----+----   ->   ----+----
 *     i j | k l        c d | k l        c g | k o
 *     m n | o p        g h | o p        d h | l p
 */
DEVICE u32 transposed(u32 bits) {
    u32 low_quarters = 0x0000ffff;
#pragma unroll
    for (u32 side = 16; side; side /= 2, low_quarters ^= low_quarters << side) {
        bool is_lower = place_in_warp() & side;
        u32 kept = is_lower ? ~low_quarters : low_quarters;
        u32 other = __shfl_xor_sync(ALL, bits, side);
        u32 moved = __funnelshift_r(other, other, is_lower ? side : 32 - side);
        bits = (bits & kept) | (moved & ~kept);
    }
    return bits;
}
