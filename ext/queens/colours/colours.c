#define _DEFAULT_SOURCE /* for madvise */
#ifdef __linux__
#include <sys/mman.h>
#endif

#include "../cpu.h"
#include "workspace.h"

static Kernel *const KERNELS[] = EVERY_KERNEL(colours);

/* The kernel reads all over its room, which is quicker in a few large pages than in many small
 * ones. A small board is counted in less time than it takes to clear one. */
static void ask_for_large_pages(Room room) {
#ifdef MADV_HUGEPAGE
    enum { LARGE_PAGE = 2 << 20 };
    if (bytes_in(room) < 50 * LARGE_PAGE) return;
    char *first = room.at + -(uintptr_t)room.at % LARGE_PAGE;
    madvise(first, (size_t)(room.end - first), MADV_HUGEPAGE);
#else
    (void)room;
#endif
}

/* Pages of the room that are never used cost nothing. */
Colours *colours_new(int n, const ColoursPuzzle *puzzle, int isa, size_t room, const int *stop) {
    Colours *colours = calloc(1, sizeof(Colours));
    if (!colours) return NULL;
    colours->kernel = KERNELS[isa];
    colours->stop = stop;
    colours->board = board_of(n, puzzle);
    colours->units = unit_total(&colours->board, &colours->unit);
    if (!(colours->memory = malloc(room + WIDEST_VECTOR))) {
        free(colours);
        return NULL;
    }
    colours->room.at = colours->memory + -(uintptr_t)colours->memory % WIDEST_VECTOR;
    colours->room.end = colours->room.at + room;
    ask_for_large_pages(colours->room);
    return colours;
}

void colours_free(Colours *colours) {
    if (colours) free(colours->memory);
    free(colours);
}

ColoursStatus colours_status(const Colours *colours) { return colours->status; }

uint32_t colours_unit_total(const Colours *colours) { return colours->units; }

static void take_unit(Colours *colours, uint32_t number, Span spans[FAMILIES]) {
    Unit *unit = &colours->unit;
    unit_numbered(&colours->board, number, colours->units, unit);
    spans[EVEN_ROWS] = (Span){0, unit->members};
    spans[ODD_ROWS] = (Span){unit->first, unit->end};
    for (int family = EVEN_COLUMNS; family < FAMILIES; family++)
        spans[family] = (Span){0, sets_allowed(unit, unit->member[unit->members - 1], family)};
}

uint64_t colours_count_unit(Colours *colours, uint32_t number) {
    Span spans[FAMILIES];
    take_unit(colours, number, spans);
    return colours->kernel(colours, spans);
}

/* A state costs about the same in every balance, except in the very lopsided ones. */
double colours_unit_work(Colours *colours, uint32_t number) {
    Span spans[FAMILIES];
    take_unit(colours, number, spans);
    int gap = abs(colours->unit.balance.queens[WHITE] - colours->unit.balance.queens[BLACK]);
    double work = 1 + gap * gap * gap / 512.0;
    for (int family = 0; family < FAMILIES; family++)
        work *= spans[family].end - spans[family].first;
    return work;
}

uint64_t colours_count_part(Colours *colours, uint32_t number, const Span part[FAMILIES]) {
    Span spans[FAMILIES];
    return colours_take_part(colours, number, part, spans) ? colours->kernel(colours, spans) : 0;
}

const Unit *colours_take_part(Colours *colours, uint32_t number, const Span part[FAMILIES],
                              Span spans[FAMILIES]) {
    take_unit(colours, number, spans);
    for (int family = 0; family < FAMILIES; family++) {
        Span *span = &spans[family];
        if (span->first < part[family].first) span->first = part[family].first;
        if (span->end > part[family].end) span->end = part[family].end;
        if (span->first >= span->end) return NULL;
    }
    return &colours->unit;
}
