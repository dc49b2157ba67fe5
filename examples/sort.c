/* Read whole numbers until the input ends, and print them in order. */
#include <stdio.h>
#include <stdlib.h>

static int compare(const void *a, const void *b) {
    int x = *(const int *)a, y = *(const int *)b;
    return (x > y) - (x < y);
}

int main(void) {
    int *items = NULL, item;
    size_t count = 0, room = 0;
    while (scanf("%d", &item) == 1) {
        if (count == room) {
            room = 2 * room + 1;
            items = realloc(items, room * sizeof *items);
            if (!items) return 1;
        }
        items[count++] = item;
    }
    if (count) qsort(items, count, sizeof *items, compare);
    for (size_t i = 0; i < count; i++) printf("%d\n", items[i]);
    free(items);
    return 0;
}
