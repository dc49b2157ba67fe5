/* Runs the colour split without Python, for the sanitizers and for emulated CPUs.
 *
 *     driver N UNITS ROOM [WHITE COLUMNS OPEN...]
 *         print each instruction set's name, and its counts of the first units of a board or puzzle
 *
 * From N = 17 on, it takes only a corner of each unit.
 */
#include <inttypes.h>
#include <stdio.h>

#include "../cpu.h"
#include "colours.h"

int main(int argc, char **argv) {
    if (argc < 4) return 2;
    int n = atoi(argv[1]), never_stop = 0, side = n < 17 ? 9999 : n < 20 ? 30 : n < 24 ? 60 : 4;
    const Span part[4] = {{0, side}, {0, 9999}, {0, side}, {0, side}};
    ColoursPuzzle puzzle = {0};
    if (argc > 5) puzzle = (ColoursPuzzle){(uint32_t)atol(argv[5]), {0}, atoi(argv[4])};
    for (int i = 6; i < argc; i++) puzzle.open[i - 6] = (uint32_t)atol(argv[i]);
    for (int isa = 0; isa_name(isa); isa++) {
        size_t room = (size_t)atol(argv[3]);
        Colours *colours = colours_new(n, argc > 5 ? &puzzle : NULL, isa, room, &never_stop);
        printf("%s", isa_name(isa));
        for (int unit = 0; unit < atoi(argv[2]); unit++)
            printf(" %" PRIu64, colours_count_part(colours, (uint32_t)unit, part));
        printf("\n");
        if (colours_status(colours) != COLOURS_OK) return 1;
        colours_free(colours);
    }
    return 0;
}
