#include "workspace.h"

typedef struct { const char *name; CountUnit *count_unit; } Isa;

/* The compiler's checks also ask whether the operating system saves the wide registers. */
static Isa available_isa(int index) {
    Isa found[3] = {{"portable", count_unit_portable}};
    int count = 1;
#if defined(__x86_64__)
    bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
                __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("popcnt");
    bool avx512 = avx2 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw");
#ifdef EMULATE_AVX512
    avx512 = avx2;
#endif
    if (avx2) found[count++] = (Isa){"avx2", count_unit_avx2};
    if (avx512) found[count++] = (Isa){"avx512", count_unit_avx512};
#elif defined(__aarch64__)
    found[count++] = (Isa){"neon", count_unit_neon};
#endif
    return index < count ? found[index] : (Isa){0};
}

const char *join_isa_name(int isa) { return available_isa(isa).name; }

/* The tables are staggered so that their busiest entries fall in different sets of the cache. */
static bool allocate_tables(Join *join) {
    enum { STAGGER = 21 };
    size_t size = (((size_t)1 << join->n / 2) + STAGGER) * WIDEST_VECTOR;
    char *memory = aligned_alloc(WIDEST_VECTOR, FIELDS * size);
    for (size_t field = 0; memory && field < FIELDS; field++)
        join->tables[field] = memory + field * size;
    return memory != NULL;
}

Join *join_new(int n, int isa, const int *stop) {
    Join *join = calloc(1, sizeof(Join));
    if (!join) return NULL;
    join->n = n;
    join->count_unit = available_isa(isa).count_unit;
    join->stop = stop;
    if (strips_init(&join->strips, n) && allocate_tables(join)) return join;
    join_free(join);
    return NULL;
}

void join_free(Join *join) {
    if (!join) return;
    strips_free(&join->strips);
    for (int depth = 0; depth < LIST_DEPTH; depth++) free(join->far[depth].at);
    for (int depth = 0; depth < SPLIT_DEPTH; depth++) {
        free(join->split[depth].with.at);
        free(join->split[depth].without.at);
        free(join->split[depth].partners.at);
    }
    free(join->tied.at);
    free(join->spare.at);
    free(join->tops.at);
    free(join->bottoms.at);
    free(join->tables[0]);
    free(join);
}

JoinStatus join_status(const Join *join) { return join->status; }

uint32_t join_unit_total(int n) { return unit_total(n); }

uint64_t join_count_unit(Join *join, uint32_t number) {
    Unit unit = unit_numbered(join->n, number);
    return unit.weight ? join->count_unit(join, &unit) : 0;
}

void join_unit_columns(int n, uint32_t number, uint32_t *top, uint32_t *bottom) {
    Unit unit = unit_numbered(n, number);
    *top = unit.top.columns;
    *bottom = unit.bottom.columns;
}

uint64_t join_count_part(Join *join, uint32_t number, int top_word, int bottom_word) {
    Unit unit = unit_numbered(join->n, number);
    Words none = {0, -1};
    unit.top = (Half){unit.top.columns, none, 1, {top_word}};
    unit.bottom = (Half){unit.bottom.columns, none, 1, {bottom_word}};
    unit.weight = 1;
    return join->count_unit(join, &unit);
}
