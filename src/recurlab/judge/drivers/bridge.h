/* Comes before an exercise's functions. A case is a line of numbers, and so is its answer. What
 * the functions print goes to standard error, and they get no input. */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

static FILE *recurlab_cases, *recurlab_answers;
static unsigned recurlab_seed;

static double recurlab_get(void) {
    double number;
    if (fscanf(recurlab_cases, "%lf", &number) != 1) _Exit(0);
    return number;
}

static void recurlab_put(double number) { fprintf(recurlab_answers, "%.17g ", number); }

static void recurlab_perform(void);

int main(int argc, char **argv) {
    recurlab_cases = fdopen(dup(0), "r");
    recurlab_answers = fdopen(dup(1), "w");
    fclose(stdin);
    dup2(2, 1);
    srand(recurlab_seed = (unsigned)atoi(argv[1])); /* as the starter's main does */
    for (;;) {
        recurlab_perform();
        fputc('\n', recurlab_answers);
        fflush(recurlab_answers);
    }
}

/* Our cases come faster than a player's games. So that a function which seeds rand from the clock
 * is not blamed for that, this clock moves on each time that it is read. */
static time_t recurlab_time(time_t *now) {
    time_t later = recurlab_seed += 1009;
    return now ? *now = later : later;
}
#define time(now) recurlab_time(now)
#define main recurlab_their_main
