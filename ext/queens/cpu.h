/* Which instruction sets this CPU runs. The join and the colour split have a kernel for each. */
#ifndef CPU_H
#define CPU_H

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

#if defined(__x86_64__)
#include <cpuid.h>

static inline bool has_all(uint32_t found, uint32_t wanted) { return (found & wanted) == wanted; }

#ifdef __APPLE__
#include <sys/sysctl.h>

/* macOS starts to save these registers only when a thread first uses them, so XCR0 cannot tell.
 * Early releases of its kernel 21, and those before, lost the mask registers in a signal. */
static inline bool saves_avx512(uint32_t saved) {
    char release[64] = "";
    int has = 0;
    sysctlbyname("kern.osrelease", release, &(size_t){sizeof release - 1}, NULL, 0);
    sysctlbyname("hw.optional.avx512f", &has, &(size_t){sizeof has}, NULL, 0);
    return has_all(saved, 0x06) && has && atoi(release) > 21;
}
#else
static inline bool saves_avx512(uint32_t saved) { return has_all(saved, 0xe6); }
#endif

/* How many of avx2, avx512 and avx512vbmi this CPU runs. Each needs the one before it, and an
 * operating system that saves the wide registers. __builtin_cpu_supports would do, but it says
 * no to everything when zig links it. */
static inline int x86_level(void) {
    uint32_t a, b, c, d, saved;
    __cpuid(1, a, b, c, d);
    if (!has_all(c, bit_OSXSAVE | bit_AVX | bit_POPCNT)) return 0;
    __asm__("xgetbv" : "=a"(saved), "=d"(d) : "c"(0));
    if (!__get_cpuid_count(7, 0, &a, &b, &c, &d)) return 0;
    if (!has_all(saved, 0x06) || !has_all(b, bit_AVX2 | bit_BMI | bit_BMI2)) return 0;
#ifdef EMULATE_AVX512
    return 3;
#endif
    if (!saves_avx512(saved) || !has_all(b, bit_AVX512F | bit_AVX512BW)) return 1;
    uint32_t on_bytes = bit_AVX512VBMI | bit_AVX512VBMI2 | bit_AVX512VNNI | bit_AVX512BITALG;
    return has_all(c, on_bytes | bit_GFNI) ? 3 : 2;
}
#endif

/* Slowest first, and NULL past the last. EVERY_KERNEL lists the kernels in the same order. */
static inline const char *isa_name(int isa) {
#if defined(__x86_64__)
#define EVERY_KERNEL(of) {&of##_portable, &of##_avx2, &of##_avx512, &of##_avx512vbmi}
    static const char *const names[] = {"portable", "avx2", "avx512", "avx512vbmi"};
    return isa <= x86_level() ? names[isa] : NULL;
#elif defined(__aarch64__)
#define EVERY_KERNEL(of) {&of##_portable, &of##_neon}
    return isa == 0 ? "portable" : isa == 1 ? "neon" : NULL;
#else
#define EVERY_KERNEL(of) {&of##_portable}
    return isa == 0 ? "portable" : NULL;
#endif
}

#endif
