/* Keeps frame_meter, for both consoles. */
#ifndef CLASH_METER_H
#define CLASH_METER_H

#include <stdint.h>

/* Call on waking from the vertical blank. */
void meter_begin_frame(void);

/* How many vertical blanks have come since. */
uint8_t meter_frames_late(void);

/* Call before sleeping, with the scanlines since the last vertical blank began. */
void meter_end_frame(uint8_t lines);

#endif
