/* For each set of 8 things, its members' numbers, a byte each and with no gaps: 00100110 gives
 * 5 2 1. AVX2 needs this to move some words of a vector to its front. */
#define PUSH(set, k, rest) ((rest) << 8 * ((set) >> k & 1) | k * ((set) >> k & 1))
#define PUSH_2(set, k, rest) PUSH(set, k, PUSH(set, (k + 1), rest))
#define MEMBERS(s) PUSH_2(s, 0, PUSH_2(s, 2, PUSH_2(s, 4, PUSH_2(s, 6, 0ull))))
#define SETS_4(s) MEMBERS(s), MEMBERS(s + 1), MEMBERS(s + 2), MEMBERS(s + 3)
#define SETS_16(s) SETS_4(s), SETS_4(s + 4), SETS_4(s + 8), SETS_4(s + 12)
#define SETS_64(s) SETS_16(s), SETS_16(s + 16), SETS_16(s + 32), SETS_16(s + 48)

static const uint64_t POSITIONS[256] = {SETS_64(0), SETS_64(64), SETS_64(128), SETS_64(192)};
