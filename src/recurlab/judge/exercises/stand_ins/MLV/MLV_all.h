/* Stands in for the MLV graphics library. Only lines are recorded. Colours and keys are defined as
 * a program needs them. */
#ifndef RECURLAB_MLV_H
#define RECURLAB_MLV_H
#include <stdio.h>
#include <stdlib.h>

typedef unsigned char Uint8;
typedef unsigned MLV_Color, MLV_Keyboard_button, MLV_Keyboard_modifier, MLV_Mouse_button;
typedef enum { MLV_NONE, MLV_KEY, MLV_INPUT_BOX, MLV_MOUSE_BUTTON, MLV_MOUSE_MOTION } MLV_Event;
typedef enum { MLV_PRESSED, MLV_RELEASED } MLV_Button_state;

__attribute__((weak)) int recurlab_width, recurlab_height, recurlab_waits; /* one for all files */

static void MLV_draw_line(int x1, int y1, int x2, int y2, MLV_Color color) {
    printf("\fline %d %d %d %d\n", x1, y1, x2, y2);
    fflush(stdout); /* the program may never end */
    recurlab_waits = 0;
}

/* A program that asks again and again, and draws nothing more, is waiting to be closed. */
static MLV_Event recurlab_wait(void) {
    if (++recurlab_waits > 1000) exit(0);
    return MLV_NONE;
}

static void MLV_wait_mouse(int *x, int *y) {
    recurlab_wait();
    if (x) *x = recurlab_width / 2;
    if (y) *y = recurlab_height / 2;
}

static int recurlab_nothing(void) { return 0; }
static int MLV_get_random_integer(int a, int b) { return b > a ? a + rand() % (b - a) : a; }

#define MLV_create_window(title, icon, w, h) (recurlab_width = (w), recurlab_height = (h))
#define MLV_get_window_size(w, h) (*(w) = recurlab_width, *(h) = recurlab_height)
#define MLV_get_window_width() recurlab_width
#define MLV_get_window_height() recurlab_height
#define MLV_get_desktop_width() 1920
#define MLV_get_desktop_height() 1080
#define MLV_clear_window(color) puts("\fclear")
#define MLV_wait_keyboard(...) recurlab_wait()
#define MLV_wait_mouse_or_seconds(...) recurlab_wait()
#define MLV_wait_keyboard_or_seconds(...) recurlab_wait()
#define MLV_wait_keyboard_or_mouse(...) recurlab_wait()
#define MLV_get_keyboard_state(key) (recurlab_wait(), MLV_RELEASED)
#define MLV_get_mouse_button_state(button) (recurlab_wait(), MLV_RELEASED)
#endif
