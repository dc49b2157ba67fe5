/* To check this file: recurlab judge queens queens.c */
#include <stdio.h>
#include <stdlib.h>

/* Return the number of ways to put n queens on an n by n board, none attacking another. */
long long count(int n) {
    (void)n; /* Write this. */
    return 0;
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fprintf(stderr, "usage: queens N\n");
        return 2;
    }
    printf("%lld\n", count(atoi(argv[1])));
    return 0;
}
