/* The inside of the viewer. */
#ifndef LSK_HOSTS_VIEWER_STATE_H
#define LSK_HOSTS_VIEWER_STATE_H

#include "hosts/viewer/viewer.h"

#include <SDL.h>

enum {
    LSK_EVERY_PLAYER = LSK_MAX_PLAYERS,
    LSK_KEYBOARD_HANDS = 2,
    LSK_STRIP_FRAMES = 512,
};

/* What the cable did in one frame. */
struct lsk_moment {
    uint32_t transfers;
    bool struck; /* by a fault other than a delay */
    bool unplugged;
    bool compared;
    bool failed;
};

struct lsk_viewer {
    struct lsk_take *take;
    struct lsk_moment strip[LSK_STRIP_FRAMES]; /* a ring, by frame */
    bool finished;

    bool paused;
    bool hurried;
    bool shows_help;
    bool quits;
    uint32_t steps; /* frames to run although paused */
    uint32_t heard; /* a player; none if it is the number of players */

    uint32_t typist; /* whom the keyboard's first hand plays, or LSK_EVERY_PLAYER */
    uint16_t hands[LSK_KEYBOARD_HANDS];
    SDL_GameController *controllers[LSK_MAX_PLAYERS];

    SDL_Window *window;
    SDL_Renderer *renderer;
    SDL_Texture *screens[LSK_MAX_PLAYERS];
    SDL_AudioDeviceID audio; /* zero if there is none */
};

/* controls.c */
extern const char LSK_VIEWER_HELP[];
void lsk_viewer_handle(struct lsk_viewer *viewer, const SDL_Event *event);
/* Whether that hand of the keyboard plays that console. */
bool lsk_viewer_hand_plays(const struct lsk_viewer *viewer, uint32_t hand, uint32_t player);

/* display.c */
bool lsk_viewer_open_window(struct lsk_viewer *viewer);
void lsk_viewer_draw(const struct lsk_viewer *viewer);

#endif
