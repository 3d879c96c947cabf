/* The cartridge of one-cartridge play. Choosing versus first sends the game to a console that has
 * no cartridge, if there is one. */
#include "gba/devices.h"
#include "gba/multiboot.h"
#include "net/netcode.h"
#include "shell/audio.h"
#include "shell/screens.h"
#include "shell/stagecraft.h"

enum {
    NOTICE_ROW = TEXT_ROWS - 3,
    SOUND_DMA = 1,
    ATTEMPTS = 3,
    /* Time for the screen to be drawn, and for a receiver to give up on a spoilt download. */
    PAUSE_FRAMES = 30,
};

/* unpacker.s */
extern const uint8_t guest_image[], guest_image_end[];

static enum multiboot_result send_game(void) {
    for (unsigned frame = 0; frame < PAUSE_FRAMES; frame++) {
        platform_next_frame();
        audio_frame();
    }
    /* Nothing mixes sound meanwhile, so none may play. */
    interrupts_off();
    REG_DMACNT_H(SOUND_DMA) = 0;
    const enum multiboot_result result =
        multiboot_send(guest_image, guest_image_end, MULTIBOOT_MULTI_PLAYER);
    REG_IF = 1 << IRQ_VBLANK;
    interrupts_on();
    return result;
}

static void share_game(void) {
    net_close();
    print_centred(NOTICE_ROW, "SENDING THE GAME");
    for (unsigned attempt = 0; attempt < ATTEMPTS && send_game() == MULTIBOOT_FAILED; attempt++) {
    }
    video_erase_row(NOTICE_ROW);
    net_connect();
}

int main(void) {
    platform_init();
    screens_start();
    for (;;) {
        platform_next_frame();
        audio_frame();
        const uint8_t before = screen;
        screens_frame(platform_keys());
        if (before == SCREEN_TITLE && screen == SCREEN_CONNECTING) {
            share_game();
        }
    }
}
