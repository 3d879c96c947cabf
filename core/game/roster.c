#include "game/roster.h"

/* clang-format off */
const struct build builds[FIGHTER_KINDS] = {
    /* height crouch advance retreat leap lift shot speed, life */
    {  44,    29,    3,      2,      3,   18,  2,          80},  /* Volt */
    {  46,    31,    2,      2,      3,   15,  2,          36},  /* Ohm */
    {  38,    26,    4,      3,      4,   20,  4,          14},  /* Pico */
    {  47,    30,    2,      3,      2,   19,  1,          140}, /* Flux */
};

static const struct attack attacks[FIGHTER_KINDS * ATTACK_COUNT] = {
    /* strikes recovers ends reach height damage stun traits */
    /* Volt has no weakness and no strength. */
    {  4,      8,       14,  21,   35,    6,     14,  0},
    {  8,      13,      24,  25,   28,    10,    18,  0},
    {  4,      8,       14,  20,   20,    4,     12,  0},
    {  8,      13,      30,  26,   4,     8,     14,  TRAIT_LOW | TRAIT_TOPPLES},
    {  3,      14,      20,  17,   22,    7,     15,  TRAIT_OVERHEAD},
    {  5,      22,      28,  21,   12,    9,     18,  TRAIT_OVERHEAD},
    {  3,      5,       26,  13,   24,    13,    0,   TRAIT_GRAB | TRAIT_TOPPLES},
    {  11,     22,      34,  20,   27,    9,     18,  0},
    /* Ohm is slow, hits hardest, throws from afar and sends a wave along the floor. */
    {  6,      10,      17,  24,   36,    10,    16,  0},
    {  10,     15,      27,  26,   28,    14,    18,  TRAIT_TOPPLES},
    {  6,      10,      19,  22,   21,    7,     14,  0},
    {  10,     15,      32,  26,   4,     12,    14,  TRAIT_LOW | TRAIT_TOPPLES},
    {  4,      16,      22,  19,   22,    10,    17,  TRAIT_OVERHEAD},
    {  6,      22,      28,  21,   12,    12,    18,  TRAIT_OVERHEAD},
    {  3,      6,       30,  19,   24,    20,    0,   TRAIT_GRAB | TRAIT_TOPPLES},
    {  13,     24,      34,  20,   6,     11,    16,  TRAIT_LOW | TRAIT_TOPPLES},
    /* Pico is the quickest and the weakest, and has to get close. */
    {  2,      5,       9,   17,   30,    4,     13,  0},
    {  5,      9,       17,  21,   24,    8,     17,  0},
    {  2,      5,       9,   17,   17,    3,     12,  0},
    {  6,      10,      23,  22,   4,     6,     12,  TRAIT_LOW | TRAIT_TOPPLES},
    {  2,      12,      16,  15,   19,    6,     15,  TRAIT_OVERHEAD},
    {  3,      22,      26,  19,   10,    8,     18,  TRAIT_OVERHEAD},
    {  2,      4,       22,  12,   22,    10,    0,   TRAIT_GRAB | TRAIT_TOPPLES},
    {  6,      13,      21,  17,   23,    6,     15,  0},
    /* Flux keeps her distance with long limbs and a slow orb that she can walk behind. */
    {  6,      10,      19,  27,   38,    6,     14,  0},
    {  10,     15,      29,  31,   30,    9,     17,  0},
    {  6,      10,      19,  26,   21,    4,     12,  0},
    {  10,     15,      34,  32,   4,     7,     14,  TRAIT_LOW | TRAIT_TOPPLES},
    {  4,      16,      22,  22,   23,    6,     15,  TRAIT_OVERHEAD},
    {  6,      24,      30,  26,   12,    8,     17,  TRAIT_OVERHEAD},
    {  4,      6,       28,  13,   24,    11,    0,   TRAIT_GRAB | TRAIT_TOPPLES},
    {  12,     20,      30,  24,   28,    10,    22,  0},
};
/* clang-format on */

const struct attack *attack_of(uint8_t kind, uint8_t action) {
    const uint8_t index = (uint8_t)(kind * ATTACK_COUNT + action - ACTION_PUNCH);
    return &attacks[index];
}
