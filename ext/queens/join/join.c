#include "../cpu.h"
#include "workspace.h"

static const Kernel *const KERNELS[] = EVERY_KERNEL(kernel);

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
    join->kernel = KERNELS[isa];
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
