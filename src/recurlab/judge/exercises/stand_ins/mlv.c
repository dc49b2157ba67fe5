/* Stands in for the MLV graphics library. Only lines are recorded. */
#include <MLV/MLV_all.h>
#include <stdio.h>
#include <stdlib.h>

static int window_width, window_height, waits;

/* A program that asks again and again, and draws nothing more, is waiting to be closed. */
static MLV_Event wait_for_user(void) {
    if (++waits > 1000) exit(0);
    return MLV_NONE;
}

void MLV_create_window(const char *title, const char *icon, unsigned width, unsigned height) {
    window_width = width, window_height = height;
}
int MLV_get_window_width(void) { return window_width; }
int MLV_get_window_height(void) { return window_height; }
void MLV_get_window_size(unsigned *width, unsigned *height) {
    *width = window_width, *height = window_height;
}
int MLV_get_desktop_width(void) { return 1920; }
int MLV_get_desktop_height(void) { return 1080; }
void MLV_clear_window(MLV_Color color) { puts("\fclear"); }
void MLV_actualise_window(void) {}
void MLV_update_window(void) {}
void MLV_free_window(void) {}

void MLV_draw_line(int x1, int y1, int x2, int y2, MLV_Color color) {
    printf("\fline %d %d %d %d\n", x1, y1, x2, y2);
    fflush(stdout); /* the program may never end */
    waits = 0;
}
void MLV_draw_rectangle(int x, int y, int width, int height, MLV_Color color) {}
void MLV_draw_filled_rectangle(int x, int y, int width, int height, MLV_Color color) {}
void MLV_draw_circle(int x, int y, int radius, MLV_Color color) {}
void MLV_draw_filled_circle(int x, int y, int radius, MLV_Color color) {}
void MLV_draw_point(int x, int y, MLV_Color color) {}
void MLV_draw_pixel(int x, int y, MLV_Color color) {}
void MLV_draw_text(int x, int y, const char *text, MLV_Color color, ...) {}
MLV_Color MLV_rgba(Uint8 red, Uint8 green, Uint8 blue, Uint8 alpha) { return red; }
MLV_Color MLV_convert_rgba_to_color(Uint8 red, Uint8 green, Uint8 blue, Uint8 alpha) { return red; }
int MLV_get_random_integer(int begin, int end) {
    return end > begin ? begin + rand() % (end - begin) : begin;
}

void MLV_wait_seconds(int seconds) {}
void MLV_wait_milliseconds(int milliseconds) {}
void MLV_change_frame_rate(int rate) {}
void MLV_delay_according_to_frame_rate(void) {}
void MLV_wait_mouse(int *x, int *y) {
    wait_for_user();
    if (x) *x = window_width / 2;
    if (y) *y = window_height / 2;
}
void MLV_wait_keyboard(MLV_Keyboard_button *key, MLV_Keyboard_modifier *held, int *unicode) {
    wait_for_user();
}
MLV_Event MLV_wait_mouse_or_seconds(int *x, int *y, int seconds) { return wait_for_user(); }
MLV_Event MLV_wait_keyboard_or_seconds(MLV_Keyboard_button *key, MLV_Keyboard_modifier *held,
                                       int *unicode, int seconds) {
    return wait_for_user();
}
MLV_Event MLV_wait_keyboard_or_mouse(MLV_Keyboard_button *key, MLV_Keyboard_modifier *held,
                                     int *unicode, int *x, int *y) {
    return wait_for_user();
}
MLV_Button_state MLV_get_keyboard_state(MLV_Keyboard_button key) {
    wait_for_user();
    return MLV_RELEASED;
}
MLV_Button_state MLV_get_mouse_button_state(MLV_Mouse_button button) {
    wait_for_user();
    return MLV_RELEASED;
}
