/* To try this file: make && ./htree > tree.svg        To check it: make judge */
#include "htree.h"

/* An H is centred on (x, y), and is as tall as it is wide. An H-tree is an H, with an H-tree of
 * half the width centred on each of its four tips. Call draw_h once for each H whose width is 8
 * or more, in any order. */
void htree(double x, double y, double width, void (*draw_h)(double x, double y, double width)) {
    (void)x, (void)y, (void)width, (void)draw_h; /* Write this. */
}
