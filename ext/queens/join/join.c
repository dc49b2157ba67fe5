#include "workspace.h"

#if defined(__x86_64__)
#include <cpuid.h>

static bool has_all(uint32_t found, uint32_t wanted) { return (found & wanted) == wanted; }

#ifdef __APPLE__
#include <sys/sysctl.h>

/* macOS starts to save these registers only when a thread first uses them, so XCR0 cannot tell.
 * Early releases of its kernel 21, and those before, lost the mask registers in a signal. */
static bool saves_avx512(uint32_t saved) {
    char release[64] = "";
    int has = 0;
    sysctlbyname("kern.osrelease", release, &(size_t){sizeof release - 1}, NULL, 0);
    sysctlbyname("hw.optional.avx512f", &has, &(size_t){sizeof has}, NULL, 0);
    return has_all(saved, 0x06) && has && atoi(release) > 21;
}
#else
static bool saves_avx512(uint32_t saved) { return has_all(saved, 0xe6); }
#endif

/* How many of avx2, avx512 and avx512vbmi this CPU runs. Each needs the one before it, and an
 * operating system that saves the wide registers. __builtin_cpu_supports would do, but it says
 * no to everything when zig links it. */
static int x86_level(void) {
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

static const struct { const char *name; const Kernel *kernel; } ISAS[] = {
    {"portable", &kernel_portable},
#if defined(__x86_64__)
    {"avx2", &kernel_avx2},
    {"avx512", &kernel_avx512},
    {"avx512vbmi", &kernel_avx512vbmi},
#elif defined(__aarch64__)
    {"neon", &kernel_neon},
#endif
};

const char *join_isa_name(int isa) {
#if defined(__x86_64__)
    if (isa > x86_level()) return NULL;
#endif
    return (size_t)isa < sizeof ISAS / sizeof *ISAS ? ISAS[isa].name : NULL;
}

/* One allocation holds the leaf's tables and the room. Pages that are never used cost nothing. */
static bool allocate_room(Join *join, size_t bytes) {
    join->memory = malloc(WIDEST_VECTOR + FIELDS * TABLE_BYTES + bytes);
    if (!join->memory) return false;
    join->tables = join->memory + -(uintptr_t)join->memory % WIDEST_VECTOR;
    join->room.at = join->tables + FIELDS * TABLE_BYTES;
    join->room.end = join->room.at + bytes - bytes % WIDEST_VECTOR;
    return true;
}

Join *join_new(int n, const JoinPuzzle *puzzle, int isa, size_t room, const int *stop) {
    Join *join = calloc(1, sizeof(Join));
    if (!join) return NULL;
    join->n = n;
    join->kernel = ISAS[isa].kernel;
    join->stop = stop;
    join->units = units_of(n, puzzle);
    if (board_init(&join->board, n, puzzle) && allocate_room(join, room)) return join;
    join_free(join);
    return NULL;
}

void join_free(Join *join) {
    if (!join) return;
    board_free(&join->board);
    for (int layer = 0; layer < MAX_LAYERS; layer++) free(join->far[layer].at);
    free(join->tied.at);
    free(join->some_near.at);
    free(join->some_far.at);
    free(join->memory);
    free(join);
}

JoinStatus join_status(const Join *join) { return join->status; }

uint32_t join_unit_total(int n, const JoinPuzzle *puzzle) { return units_of(n, puzzle).total; }

/* A kernel counts each pair twice, for its reflection. A puzzle's solutions have none. */
uint64_t join_count_unit(Join *join, uint32_t number) {
    Unit unit = unit_numbered(&join->units, number);
    return unit.weight ? join->kernel->count_unit(join, &unit) / (join->board.empty ? 1 : 2) : 0;
}

void join_measure_unit(Join *join, uint32_t number, int stride, uint64_t sizes[2]) {
    Unit unit = unit_numbered(&join->units, number);
    sizes[0] = sizes[1] = 0;
    if (unit.weight) join->kernel->measure_unit(join, &unit, stride, sizes);
}

void join_unit_columns(int n, uint32_t number, uint32_t *top, uint32_t *bottom) {
    Units units = units_of(n, NULL);
    Unit unit = unit_numbered(&units, number);
    *top = unit.top.columns;
    *bottom = unit.bottom.columns;
}

uint64_t join_count_part(Join *join, uint32_t number, int top_word, int bottom_word) {
    Unit unit = unit_numbered(&join->units, number);
    Words none = {0, -1};
    unit.top = (Half){unit.top.columns, none, 1, {top_word}};
    unit.bottom = (Half){unit.bottom.columns, none, 1, {bottom_word}};
    unit.weight = 1;
    return join->kernel->count_unit(join, &unit);
}
