/* Comes before each of the student's files, and before the exercise's driver. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

/* A case is a line of numbers, and so is its answer. */
double recurlab_get(void);
void recurlab_put(double number);
void recurlab_perform(void);

/* Our cases come faster than a player's games. So that a function which seeds rand from the clock
 * is not blamed for that, this clock moves on each time that it is read. */
time_t recurlab_time(time_t *now);
#define time(now) recurlab_time(now)

/* The blocks of memory that are not yet freed. */
extern long recurlab_blocks;
void *recurlab_counted(void *block);
void *recurlab_realloc(void *block, size_t size);
void recurlab_free(void *block);
#ifdef RECURLAB_LEAKS
#define malloc(size) recurlab_counted(malloc(size))
#define calloc(count, size) recurlab_counted(calloc(count, size))
#define realloc(block, size) recurlab_realloc(block, size)
#define free(block) recurlab_free(block)
#endif

#define main recurlab_their_main
