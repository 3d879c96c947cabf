/* The names of what the converter makes from the text files beside this one. Its output uses them
 * as array indices, so a misspelt name in a source stops the build. */
#ifndef CLASH_ASSETS_H
#define CLASH_ASSETS_H

#include "game/game.h"

/* poses.txt */
enum pose {
    POSE_STAND,
    POSE_BREATHE,
    POSE_STRIDE,
    POSE_PASS,
    POSE_CROUCH,
    POSE_BLOCK,
    POSE_LOW_BLOCK,
    POSE_HURT,
    POSE_JUMP,
    POSE_TUCK,
    POSE_WIND_UP,
    POSE_PUNCH,
    POSE_CHAMBER,
    POSE_KICK,
    POSE_LOW_PUNCH,
    POSE_SWEEP,
    POSE_AIR_PUNCH,
    POSE_AIR_KICK,
    POSE_HEAVE,
    POSE_CAST,
    POSE_FALL,
    POSE_DOWN,
    POSE_WIN,
    POSE_LOSE,
    POSE_COUNT,
};

/* Each fighter in each pose, and then effects.txt. A shot has two pictures, in roster order. */
enum picture {
    PICTURE_FIRST_EFFECT = FIGHTER_KINDS * POSE_COUNT,
    PICTURE_BOLT = PICTURE_FIRST_EFFECT,
    PICTURE_BOLT_2,
    PICTURE_QUAKE,
    PICTURE_QUAKE_2,
    PICTURE_DART,
    PICTURE_DART_2,
    PICTURE_ORB,
    PICTURE_ORB_2,
    PICTURE_SPARK,
    PICTURE_SHIELD,
    PICTURE_COUNT,
    PICTURE_NONE = 0xFF,
};

/* backdrops/, beginning with the stages in their order. */
enum backdrop {
    BACKDROP_ROOFTOP,
    BACKDROP_HARBOUR,
    BACKDROP_DYNAMO,
    BACKDROP_TITLE,
    BACKDROP_SELECT,
    BACKDROP_CABLE,
    BACKDROP_COUNT,
};

/* font.txt has the characters from space to underscore. Symbols stand in for those it can spare. */
enum glyph {
    GLYPH_FIRST = ' ',
    GLYPH_COUNT = 64,
    GLYPH_BAR_RIGHT = '"', /* Nine cells of a health bar, with 0 to 8 pixels lit from the right. */
    GLYPH_BAR_LEFT = ':',  /* Seven, with 1 to 7 lit from the left. */
    GLYPH_POINT_LEFT = '[',
    GLYPH_RULE = '\\',
    GLYPH_POINT_RIGHT = ']',
    GLYPH_ROUND_OPEN = '^',
    GLYPH_ROUND_WON = '_',
};

/* sounds.txt */
enum tune {
    TUNE_SILENCE,
    TUNE_TITLE,
    TUNE_SELECT,
    TUNE_ROOFTOP,
    TUNE_HARBOUR,
    TUNE_DYNAMO,
    TUNE_RESULT,
    /* The effects, in the order of the bits of enum game_event. */
    TUNE_CURSOR,
    TUNE_CONFIRM,
    TUNE_SWING,
    TUNE_SHOT,
    TUNE_BLOCK,
    TUNE_HIT,
    TUNE_FALL,
    TUNE_BELL,
    TUNE_COUNT,
};

enum voice {
    VOICE_LEAD,
    VOICE_BASS,
    VOICE_EFFECT,
    VOICE_NOISE,
    VOICE_COUNT,
};

enum {
    NOTE_REST = 0, /* Lets the last note ring. Any other is 1 for C2, 2 for C#2, and so on. */
    NOTE_COUNT = 61,
    NOTES_PER_STEP = 3, /* Melody, bass and noise. */
};

struct tune_data {
    const uint8_t *notes;
    uint8_t steps;
    uint8_t frames_per_step;
    bool loops;
};

extern const struct tune_data tunes[TUNE_COUNT];

#endif
