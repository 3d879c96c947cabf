/* A blank screen: there is no art yet. */
#include "gba/devices.h"

void video_init(void) {
}
void video_show_frame(void) {
}
void video_backdrop(uint8_t backdrop) {
    (void)backdrop;
}
void video_text(uint8_t column, uint8_t row, const char *text) {
    (void)column;
    (void)row;
    (void)text;
}
void video_glyph(uint8_t column, uint8_t row, uint8_t glyph) {
    (void)column;
    (void)row;
    (void)glyph;
}
void video_erase_row(uint8_t row) {
    (void)row;
}
void video_banner(const char *text, uint8_t length) {
    (void)text;
    (void)length;
}
