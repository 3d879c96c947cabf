#include "shell/view.h"

#include "game/rules.h"
#include "shell/animation.h"
#include "shell/audio.h"
#include "shell/hud.h"
#include "shell/stagecraft.h"

enum {
    UNSHOWN = 0xFF,
    PORTRAIT_CELLS = TO_PIXELS(4),
    FIRST_PORTRAIT_COLUMN = TEXT_COLUMNS / 2 - 3 * PORTRAIT_CELLS / 2 - 1,
    CURSOR_ROW = 1,
    CURSOR_ROW_2 = CURSOR_ROW + PORTRAIT_CELLS + 1,
    NAME_ROW = TEXT_ROWS - 1,
    SHOUT_TICKS = 24,
    /* The words that follow a change of scene wait, to spread the work over several frames. */
    CAPTION_TICK = 2,
    BANNER_TICK = 4,
};

static uint8_t local_player;
static uint8_t shown_phase;
static uint8_t shown_stage;
static uint8_t shown_kinds[2];

static void show_stage(uint8_t stage) {
    if (stage != shown_stage) {
        shown_stage = stage;
        set_scene(stage);
    }
}

static void draw_choice(uint8_t player, uint8_t kind) {
    if (kind == shown_kinds[player]) {
        return;
    }
    shown_kinds[player] = kind;
    const uint8_t row = player ? CURSOR_ROW_2 : CURSOR_ROW;
    video_erase_row(row);
    video_text((uint8_t)(FIRST_PORTRAIT_COLUMN + kind * PORTRAIT_CELLS), row, player ? "2P" : "1P");
    const uint8_t column = player ? TO_PIXELS(14) - 2 : TO_PIXELS(6) - 2;
    video_glyph(column + 3, NAME_ROW, ' ');
    video_text(column, NAME_ROW, name_of(kind));
}

static void draw_fighter_select(const struct game *state) {
    if (state->clock == CAPTION_TICK) {
        print_centred(NAME_ROW, "VS");
        print_centred(0, local_player ? "YOU ARE 2P" : "YOU ARE 1P");
    } else if (state->clock > CAPTION_TICK) {
        draw_choice(0, state->fighters[0].kind);
        draw_choice(1, state->fighters[1].kind);
    }
}

static void draw_stage_select(const struct game *state) {
    static const char *const names[STAGE_COUNT] = {"[ ROOFTOPS ]", "[ HARBOUR ]", "[ DYNAMO ]"};
    static bool captioned;
    if (state->stage != shown_stage) {
        show_stage(state->stage);
        captioned = false;
    } else if (!captioned) {
        captioned = true;
        print_centred(0, "CHOOSE A STAGE");
        print_centred(1, names[state->stage]);
    }
}

static const char *round_title(const struct game *state) {
    static const char *const rounds[LAST_ROUND] = {"ROUND 1", "ROUND 2", "FINAL ROUND"};
    static const char *const rungs[LADDER_RUNGS] = {"FIRST BOUT", "SECOND BOUT", "THIRD BOUT",
                                                    "LAST BOUT"};
    if (state->mode == GAME_LADDER && state->round == 1) {
        return rungs[state->rung];
    }
    return rounds[state->round - 1];
}

static void draw_round_intro(const struct game *state) {
    switch (state->clock) {
    case 0:
        show_stage(state->stage);
        audio_music(TUNE_ROOFTOP + state->stage);
        break;
    case CAPTION_TICK:
        hud_reset(state);
        break;
    case BANNER_TICK:
        show_banner(round_title(state));
        break;
    case ROUND_INTRO_TICKS - SHOUT_TICKS:
        show_banner("FIGHT!");
        break;
    case ROUND_INTRO_TICKS - 1:
        hide_banner();
        break;
    default:
        if (state->clock > BANNER_TICK) {
            hud_update(state);
        }
        break;
    }
}

static void draw_round_end(const struct game *state) {
    if (state->clock == CAPTION_TICK) {
        hud_draw_rounds(state);
    } else if (state->clock == BANNER_TICK) {
        show_banner(state->knockout ? "K.O." : "TIME");
    } else if (state->clock == ROUND_END_TICKS / 2 && state->winner == WINNER_DRAW) {
        show_banner("DRAW");
    } else {
        hud_update(state);
    }
}

static void draw_result(const struct game *state) {
    static char score[] = "0 - 0";
    if (state->clock == 0) {
        audio_music(TUNE_RESULT);
        video_erase_row(HUD_BAR_ROW);
    } else if (state->clock == CAPTION_TICK) {
        score[0] = (char)('0' + state->fighters[0].rounds_won);
        score[4] = (char)('0' + state->fighters[1].rounds_won);
        print_centred(HUD_BAR_ROW, score);
    } else if (state->clock == BANNER_TICK) {
        if (state->winner == WINNER_DRAW) {
            show_banner("DRAW GAME");
        } else {
            show_banner(state->winner == local_player ? "YOU WIN!" : "YOU LOSE");
        }
    }
}

static void enter_fighter_select(void) {
    set_scene(BACKDROP_SELECT);
    audio_music(TUNE_SELECT);
    shown_stage = UNSHOWN;
    shown_kinds[0] = UNSHOWN;
    shown_kinds[1] = UNSHOWN;
}

void view_begin(const struct game *state, uint8_t player) {
    local_player = player;
    shown_phase = state->phase;
    enter_fighter_select();
}

void view_draw(const struct game *state) {
    const uint8_t phase = state->phase;
    const uint8_t events = state->events;
    if (events) {
        audio_events(events);
        /* A blow is the dearest tick to compute, and the freeze after it the cheapest, so that is
         * when it is drawn. */
        if (events & (EVENT_HIT | EVENT_BLOCK)) {
            animate_blow(state);
            return;
        }
    }
    switch (phase) {
    case PHASE_FIGHTER_SELECT:
        if (shown_phase != phase) {
            enter_fighter_select();
        }
        draw_fighter_select(state);
        break;
    case PHASE_STAGE_SELECT:
        draw_stage_select(state);
        break;
    case PHASE_ROUND_INTRO:
        draw_round_intro(state);
        break;
    case PHASE_FIGHT:
        hud_update(state);
        break;
    case PHASE_ROUND_END:
        draw_round_end(state);
        break;
    default:
        draw_result(state);
        break;
    }
    shown_phase = phase;
    animate_actors(state);
}
