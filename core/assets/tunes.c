/* One drum beat for every tune: there is no music yet. */
#include "assets/assets.h"
static const uint8_t beat[] = {0, 1, 20};
const struct tune_data tunes[TUNE_COUNT] = {
    {beat, 1, 30, true},  {beat, 1, 30, true},  {beat, 1, 30, true},  {beat, 1, 30, true},
    {beat, 1, 30, true},  {beat, 1, 30, true},  {beat, 1, 30, true},  {beat, 1, 30, false},
    {beat, 1, 30, false}, {beat, 1, 30, false}, {beat, 1, 30, false}, {beat, 1, 30, false},
    {beat, 1, 30, false}, {beat, 1, 30, false}, {beat, 1, 30, false},
};
