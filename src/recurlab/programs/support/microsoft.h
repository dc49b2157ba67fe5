/* Visual Studio tells its users to write scanf_s for scanf. Only Windows has those functions. */
#if !defined(RECURLAB_MICROSOFT_H) && !defined(_WIN32)
#define RECURLAB_MICROSOFT_H
#include <stdarg.h>
#include <stdio.h> /* and not string.h, as a program may have its own `index` */

#define printf_s printf
#define fprintf_s fprintf
#define scanf_s(...) recurlab_scan(stdin, NULL, __VA_ARGS__)
#define fscanf_s(file, ...) recurlab_scan(file, NULL, __VA_ARGS__)
#define sscanf_s(text, ...) recurlab_scan(NULL, text, __VA_ARGS__)

/* They differ from scanf in one way: a size follows the pointer for each %c, %s and %[. */
static int recurlab_scan(FILE *file, const char *text, const char *format, ...) {
    void *to[8] = {0};
    int count = 0;
    const char *at = format;
    va_list rest;
    va_start(rest, format);
    while (count < 8 && (at = __builtin_strchr(at, '%'))) {
        int is_stored = at[1] != '%' && at[1] != '*';
        at += 1 + __builtin_strspn(at + 1, "*0123456789hlLjzt");
        if (!*at) break;
        if (is_stored) to[count++] = va_arg(rest, void *);
        if (is_stored && __builtin_strchr("cs[", *at)) (void)va_arg(rest, unsigned);
        at++;
    }
    va_end(rest);
    if (file) return fscanf(file, format, to[0], to[1], to[2], to[3], to[4], to[5], to[6], to[7]);
    return sscanf(text, format, to[0], to[1], to[2], to[3], to[4], to[5], to[6], to[7]);
}
#endif
