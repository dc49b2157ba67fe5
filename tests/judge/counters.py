"""Right N-queens counters, to plant habits and bugs in."""

C = """
#include <stdio.h>
#include <stdlib.h>
int n, file[40], up[80], down[80];
long count(int row) {
    if (row == n) return 1;
    long total = 0;
    for (int c = 0; c < n; c++) {
        if (file[c] || up[row + c] || down[row - c + 40]) continue;
        file[c] = up[row + c] = down[row - c + 40] = 1;
        total += count(row + 1);
        file[c] = up[row + c] = down[row - c + 40] = 0;
    }
    return total;
}
int main(int argc, char **argv) { n = atoi(argv[1]); printf("%ld\\n", count(0)); }
"""
SEARCH = """
    long go(int n, int file, int up, int down) {
        long total = file == (1 << n) - 1 ? 1 : 0;
        for (int q = 1; q < 1 << n; q *= 2)
            if (((file | up | down) & q) == 0) total += go(n, file | q, (up | q) * 2, (down | q) / 2);
        return total;
    }
"""
PY = """import sys
def count(n, row=0, files=0, up=0, down=0):
    if row == n: return 1
    taken = files | up | down
    return sum([count(n, row + 1, files | 1 << c, (up | 1 << c) * 2, (down | 1 << c) // 2) for c in range(n) if not taken >> c & 1])
"""
PY_MAIN = PY + "print(count(int(sys.argv[1])))\n"
JAVA_MAIN = "public static void main(String[] a) { System.out.println(go(Integer.parseInt(a[0]), 0, 0, 0)); }"
JAVA = f"public class Queens {{ static {SEARCH} {JAVA_MAIN} }}"
