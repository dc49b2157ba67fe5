/* Prints an H-tree as an SVG picture, which a browser can show. */
#include <stdio.h>

#include "htree.h"

static void draw_h(double x, double y, double width) {
    double half = width / 2;
    printf("<path d='M%g %g h%g m0 %g v%g M%g %g v%g'/>\n", x - half, y, width, -half, width,
           x - half, y - half, width);
}

int main(void) {
    puts("<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 512 512' stroke='black'>");
    htree(256, 256, 256, draw_h);
    puts("</svg>");
    return 0;
}
