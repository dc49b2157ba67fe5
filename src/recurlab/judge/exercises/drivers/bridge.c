/* Puts cases to the driver. What the student's code prints goes to stderr, and it gets no input. */
#include <unistd.h>

#undef main
FILE *fdopen(int, const char *); /* -ansi hides it */

long recurlab_blocks;
static FILE *cases, *answers;
static unsigned seed;

double recurlab_get(void) {
    double number;
    if (fscanf(cases, "%lf", &number) != 1) _exit(0);
    return number;
}

void recurlab_put(double number) { fprintf(answers, "%.17g ", number); }

time_t recurlab_time(time_t *now) {
    seed += 1009;
    if (now) *now = seed;
    return seed;
}

void *recurlab_counted(void *block) {
    if (block) recurlab_blocks++;
    return block;
}

void *recurlab_realloc(void *block, size_t size) {
    if (!block) recurlab_blocks++;
    return (realloc)(block, size);
}

void recurlab_free(void *block) {
    if (block) recurlab_blocks--;
    (free)(block);
}

int main(int argc, char **argv) {
    cases = fdopen(dup(0), "r");
    answers = fdopen(dup(1), "w");
    fclose(stdin);
    dup2(2, 1);
    srand(seed = (unsigned)atoi(argv[1])); /* as the starter's main does */
    for (;;) {
        fputc('\n', answers); /* the first line is empty, and says that we are ready */
        fflush(answers);
        recurlab_perform();
    }
}
