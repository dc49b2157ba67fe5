/* Stands in for the MLV graphics library. Colours and keys are defined as a program needs them. */
#ifndef RECURLAB_MLV_H
#define RECURLAB_MLV_H

#include <stdio.h>
#include <stdlib.h>

typedef unsigned char Uint8;
typedef unsigned MLV_Color, MLV_Keyboard_button, MLV_Keyboard_modifier, MLV_Mouse_button;
typedef enum { MLV_NONE, MLV_KEY, MLV_INPUT_BOX, MLV_MOUSE_BUTTON, MLV_MOUSE_MOTION } MLV_Event;
typedef enum { MLV_PRESSED, MLV_RELEASED } MLV_Button_state;

void MLV_create_window(const char *title, const char *icon, unsigned width, unsigned height);
int MLV_get_window_width(void);
int MLV_get_window_height(void);
void MLV_get_window_size(unsigned *width, unsigned *height);
int MLV_get_desktop_width(void);
int MLV_get_desktop_height(void);
void MLV_clear_window(MLV_Color color);
void MLV_actualise_window(void);
void MLV_update_window(void);
void MLV_free_window(void);

void MLV_draw_line(int x1, int y1, int x2, int y2, MLV_Color color);
void MLV_draw_rectangle(int x, int y, int width, int height, MLV_Color color);
void MLV_draw_filled_rectangle(int x, int y, int width, int height, MLV_Color color);
void MLV_draw_circle(int x, int y, int radius, MLV_Color color);
void MLV_draw_filled_circle(int x, int y, int radius, MLV_Color color);
void MLV_draw_point(int x, int y, MLV_Color color);
void MLV_draw_pixel(int x, int y, MLV_Color color);
void MLV_draw_text(int x, int y, const char *text, MLV_Color color, ...);
MLV_Color MLV_rgba(Uint8 red, Uint8 green, Uint8 blue, Uint8 alpha);
MLV_Color MLV_convert_rgba_to_color(Uint8 red, Uint8 green, Uint8 blue, Uint8 alpha);
int MLV_get_random_integer(int begin, int end);

void MLV_wait_seconds(int seconds);
void MLV_wait_milliseconds(int milliseconds);
void MLV_change_frame_rate(int rate);
void MLV_delay_according_to_frame_rate(void);
void MLV_wait_mouse(int *x, int *y);
void MLV_wait_keyboard(MLV_Keyboard_button *key, MLV_Keyboard_modifier *held, int *unicode);
MLV_Event MLV_wait_mouse_or_seconds(int *x, int *y, int seconds);
MLV_Event MLV_wait_keyboard_or_seconds(MLV_Keyboard_button *key, MLV_Keyboard_modifier *held,
                                       int *unicode, int seconds);
MLV_Event MLV_wait_keyboard_or_mouse(MLV_Keyboard_button *key, MLV_Keyboard_modifier *held,
                                     int *unicode, int *x, int *y);
MLV_Button_state MLV_get_keyboard_state(MLV_Keyboard_button key);
MLV_Button_state MLV_get_mouse_button_state(MLV_Mouse_button button);

#endif
