/* A first N-queens counter. To check it:
 *
 *   recurlab judge queens examples/queens.c
 */
#include <stdio.h>
#include <stdlib.h>

enum { MAX_N = 32 };

static int is_safe(const int *columns, int row, int column) {
    for (int above = 0; above < row; above++) {
        if (columns[above] == column) return 0;
        if (columns[above] - above == column - row) return 0;
        if (columns[above] + above == column + row) return 0;
    }
    return 1;
}

static long long count(int n, int *columns, int row) {
    if (row == n) return 1;
    long long total = 0;
    for (int column = 0; column < n; column++) {
        if (!is_safe(columns, row, column)) continue;
        columns[row] = column;
        total += count(n, columns, row + 1);
    }
    return total;
}

int main(int argc, char **argv) {
    int columns[MAX_N], n = argc == 2 ? atoi(argv[1]) : 0;
    if (n < 1 || n > MAX_N) {
        fprintf(stderr, "usage: queens N, with N from 1 to %d\n", MAX_N);
        return 2;
    }
    printf("N = %d: %lld solutions\n", n, count(n, columns, 0));
    return 0;
}
