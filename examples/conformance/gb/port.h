// What the Game Boy's console and checks share.
#ifndef GB_PORT_H
#define GB_PORT_H

#include "console.h"
#include "hardware.h"
#include "stopwatch.h"

bool is_color(void);
// On a Color, changes between single and double speed and keeps the beat.
void change_speed(void);

#endif
