#include "shell/screens.h"

#include "game/cpu.h"
#include "game/rules.h"
#include "net/netcode.h"
#include "shell/audio.h"
#include "shell/session.h"
#include "shell/stagecraft.h"
#include "shell/view.h"

enum {
    MENU_ROW = TEXT_ROWS - 6,
    MENU_SPACING = 2,
    MENU_COLUMN = TEXT_COLUMNS / 2 - 3,
    HEADLINE_ROW = 3,
    ADVICE_ROW = TEXT_ROWS - 6,
    PROMPT_ROW = TEXT_ROWS - 3,
    LEFT_WING = 22,
    RIGHT_WING = 138,
    NOTICE_FRAMES = 120, /* So that the keys of a fight do not dismiss a notice unread. */
};

uint8_t screen;

static uint8_t pressed;
static uint8_t frames_shown;
static bool ladder_chosen;
static struct game ladder;
static struct cpu cpu;

static void enter(uint8_t next, uint8_t backdrop, uint8_t tune) {
    screen = next;
    frames_shown = 0;
    set_scene(backdrop);
    audio_music(tune);
}

static void draw_menu_cursor(void) {
    video_glyph(MENU_COLUMN - 1, MENU_ROW, ladder_chosen ? ' ' : GLYPH_POINT_RIGHT);
    video_glyph(MENU_COLUMN - 1, MENU_ROW + MENU_SPACING, ladder_chosen ? GLYPH_POINT_RIGHT : ' ');
}

static void pose_on_title(void) {
    const uint8_t pose = frame_count & 16 ? POSE_BREATHE : POSE_STAND;
    cast_fighter(0, FIGHTER_VOLT, pose, LEFT_WING);
    cast_fighter(1, FIGHTER_FLUX, pose, RIGHT_WING);
}

void screens_start(void) {
    enter(SCREEN_TITLE, BACKDROP_TITLE, TUNE_TITLE);
    ladder_chosen = false;
    video_text(MENU_COLUMN, MENU_ROW, "VERSUS");
    video_text(MENU_COLUMN, MENU_ROW + MENU_SPACING, "LADDER");
    draw_menu_cursor();
    pose_on_title();
    net_listen();
}

static void enter_notice(uint8_t next, const char *headline, const char *advice) {
    enter(next, BACKDROP_CABLE, TUNE_SILENCE);
    print_centred(HEADLINE_ROW, headline);
    print_centred(ADVICE_ROW, advice);
}

static void enter_link_error(void) {
    switch (net_status) {
    case NET_TIMED_OUT:
        enter_notice(SCREEN_LINK_ERROR, "NO ANSWER", "BOTH PICK VERSUS");
        break;
    case NET_DESYNCED:
        enter_notice(SCREEN_LINK_ERROR, "OUT OF SYNC", "THE GAMES DIFFER");
        break;
    default:
        enter_notice(SCREEN_LINK_ERROR, "LINK LOST", "CHECK THE CABLE");
        break;
    }
    audio_effect(TUNE_FALL);
}

static void enter_ladder(void) {
    net_close();
    screen = SCREEN_LADDER;
    game_start(&ladder, GAME_LADDER, frame_count);
    cpu_start(&cpu, frame_count);
    view_begin(&ladder, 0);
}

static void enter_ladder_over(void) {
    const bool champion = ladder.rung == LADDER_RUNGS;
    enter(SCREEN_LADDER_OVER, BACKDROP_TITLE, champion ? TUNE_TITLE : TUNE_SILENCE);
    print_centred(MENU_ROW, champion ? "CHAMPION!" : "GAME OVER");
    cast_fighter(0, ladder.fighters[0].kind, champion ? POSE_WIN : POSE_LOSE, LEFT_WING);
    cast_fighter(1, ladder.fighters[1].kind, champion ? POSE_LOSE : POSE_WIN, RIGHT_WING);
    actors[ACTOR_FIGHTER_2].style |= champion ? STYLE_OTHER_COLOURS : 0;
}

static void run_title(void) {
    pose_on_title();
    if (pressed & PAD_CONFIRM) {
        audio_effect(TUNE_CONFIRM);
        if (ladder_chosen) {
            enter_ladder();
        } else {
            enter_notice(SCREEN_CONNECTING, "CONNECTING", "AWAITING A RIVAL");
            net_connect();
        }
    } else if (pressed & (PAD_UP | PAD_DOWN)) {
        audio_effect(TUNE_CURSOR);
        ladder_chosen = !(pressed & PAD_UP);
        draw_menu_cursor();
    }
}

static void run_ladder(uint8_t keys) {
    game_step(&ladder, keys, cpu_pad(&cpu, &ladder));
    if (ladder.phase == PHASE_LADDER_OVER) {
        enter_ladder_over();
    } else {
        view_draw(&ladder);
    }
}

static void run_notice(void) {
    if (frames_shown < NOTICE_FRAMES) {
        if (++frames_shown == NOTICE_FRAMES) {
            print_centred(PROMPT_ROW, "PRESS A");
        }
    } else if (pressed & PAD_CONFIRM) {
        screens_start();
    }
}

/* The title is among the linked screens: with `classic`, the peer can start a game from there. */
static void run_linked(uint8_t keys) {
    if (net_status >= NET_TIMED_OUT) {
        enter_link_error();
    } else if (net_status == NET_PLAYING) {
        if (screen != SCREEN_VERSUS) {
            screen = SCREEN_VERSUS;
            session_begin();
            view_begin(&game, net_player);
        }
        if (session_step(keys)) {
            view_draw(&game);
        }
    } else if (screen == SCREEN_TITLE) {
        run_title();
    }
}

void screens_frame(uint8_t keys) {
    static uint8_t held;
    pressed = (uint8_t)(keys & ~held);
    held = keys;
    net_update(keys);
    if (screen <= SCREEN_VERSUS) {
        run_linked(keys);
    } else if (screen == SCREEN_LADDER) {
        run_ladder(keys);
    } else {
        run_notice();
    }
}
