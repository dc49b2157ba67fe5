/* Runs the join without Python, for the sanitizers and for emulated CPUs.
 *
 *     driver N UNITS      print each instruction set's name, and its counts of the first units
 *     driver N starve     fail each allocation in turn, and print how many failures were reported
 *
 * Link with -Wl,--wrap=calloc,--wrap=realloc,--wrap=aligned_alloc.
 */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "join.h"

static long allocations_left = -1; /* until one fails */

void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *old, size_t size);
void *__real_aligned_alloc(size_t alignment, size_t size);

static bool granted(void) { return allocations_left-- != 0; }
void *__wrap_calloc(size_t n, size_t size) { return granted() ? __real_calloc(n, size) : NULL; }
void *__wrap_realloc(void *old, size_t size) { return granted() ? __real_realloc(old, size) : NULL; }
void *__wrap_aligned_alloc(size_t to, size_t size) {
    return granted() ? __real_aligned_alloc(to, size) : NULL;
}

static const int never_stop = 0;

static int print_counts(int n, uint32_t units) {
    for (int isa = 0; join_isa_name(isa); isa++) {
        Join *join = join_new(n, isa, &never_stop);
        printf("%s", join_isa_name(isa));
        for (uint32_t unit = 0; unit < units; unit++) printf(" %" PRIu64, join_count_unit(join, unit));
        printf("\n");
        join_free(join);
    }
    return 0;
}

static int starve(int n) {
    for (long failures = 0;; failures++) {
        allocations_left = failures;
        Join *join = join_new(n, 0, &never_stop);
        for (uint32_t unit = 0; join && unit < 2; unit++) join_count_unit(join, unit);
        bool reported = !join || join_status(join) == JOIN_NO_MEMORY;
        bool failed = allocations_left < 0;
        join_free(join);
        if (reported != failed) return 1;
        if (!failed) return printf("%ld\n", failures) < 0;
    }
}

int main(int argc, char **argv) {
    if (argc != 3) return 2;
    int n = atoi(argv[1]);
    return strcmp(argv[2], "starve") ? print_counts(n, (uint32_t)atoi(argv[2])) : starve(n);
}
