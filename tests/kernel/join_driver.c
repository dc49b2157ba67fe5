/* Runs the join without Python, for the sanitizers and for emulated CPUs.
 *
 *     driver N UNITS ROOM [COLUMNS OPEN...]
 *         print each instruction set's name, and its counts of the first units of a board or puzzle
 *     driver N starve ROOM
 *         fail each allocation in turn, and print how many failures were reported
 *
 * Link with -Wl,--wrap=calloc,--wrap=realloc,--wrap=malloc.
 */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../cpu.h"
#include "join.h"

static long allocations_left = -1; /* until one fails */

void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *old, size_t size);
void *__real_malloc(size_t size);

static bool granted(void) { return allocations_left-- != 0; }
void *__wrap_calloc(size_t n, size_t size) { return granted() ? __real_calloc(n, size) : NULL; }
void *__wrap_realloc(void *old, size_t size) { return granted() ? __real_realloc(old, size) : NULL; }
void *__wrap_malloc(size_t size) { return granted() ? __real_malloc(size) : NULL; }

static const int never_stop = 0;

static int print_counts(int n, uint32_t units, size_t room, const JoinPuzzle *puzzle) {
    for (int isa = 0; isa_name(isa); isa++) {
        Join *join = join_new(n, puzzle, isa, room, &never_stop);
        printf("%s", isa_name(isa));
        for (uint32_t unit = 0; unit < units; unit++) printf(" %" PRIu64, join_count_unit(join, unit));
        printf("\n");
        join_free(join);
    }
    return 0;
}

static int starve(int n, size_t room) {
    for (long failures = 0;; failures++) {
        allocations_left = failures;
        Join *join = join_new(n, NULL, 0, room, &never_stop);
        for (uint32_t unit = 0; join && unit < 2; unit++) join_count_unit(join, unit);
        bool reported = !join || join_status(join) == JOIN_NO_MEMORY;
        bool failed = allocations_left < 0;
        join_free(join);
        if (reported != failed) return 1;
        if (!failed) return printf("%ld\n", failures) < 0;
    }
}

int main(int argc, char **argv) {
    if (argc < 4) return 2;
    int n = atoi(argv[1]);
    size_t room = (size_t)atol(argv[3]);
    if (!strcmp(argv[2], "starve")) return starve(n, room);
    JoinPuzzle puzzle = {.columns = argc > 4 ? (uint32_t)atol(argv[4]) : 0};
    for (int i = 5; i < argc; i++) puzzle.open[i - 5] = (uint32_t)atol(argv[i]);
    return print_counts(n, (uint32_t)atoi(argv[2]), room, argc > 4 ? &puzzle : NULL);
}
