#include "shell/meter.h"

#include "shell/platform.h"

struct frame_meter frame_meter;
volatile uint8_t frame_count;

static uint8_t begun_at;

void meter_begin_frame(void) {
    begun_at = frame_count;
}

uint8_t meter_frames_late(void) {
    return (uint8_t)(frame_count - begun_at);
}

void meter_end_frame(uint8_t lines) {
    const uint8_t late = meter_frames_late();
    if (late) {
        frame_meter.missed += late;
        lines = UINT8_MAX;
    }
    frame_meter.last_line = lines;
    if (lines > frame_meter.worst_line) {
        frame_meter.worst_line = lines;
    }
}
