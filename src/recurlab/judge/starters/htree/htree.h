/* The H-tree. Leave this file as it is: the judge has the same one. */
#ifndef HTREE_H
#define HTREE_H

#ifndef RECURLAB_NO_PROTOTYPES
void htree(double x, double y, double width, void (*draw_h)(double x, double y, double width));
#endif

#endif
