// Sends a program to consoles that have no cartridge. It owns the serial port meanwhile.
#ifndef GBA_MULTIBOOT_H
#define GBA_MULTIBOOT_H

#include <stdint.h>

// The BIOS's numbers. Normal mode needs a Game Boy cable.
enum multiboot_wire {
    MULTIBOOT_NORMAL,
    MULTIBOOT_MULTI_PLAYER,
    MULTIBOOT_NORMAL_FAST,
};

enum multiboot_result {
    MULTIBOOT_SENT,
    MULTIBOOT_NOBODY, // known within a frame
    MULTIBOOT_FAILED, // the receivers start over once the cable has been quiet for half a second
};

// Sends the cartridge's own header, which holds the logo that hardware asks for, and then what
// follows the header in `image`. Its size is a multiple of 16.
enum multiboot_result multiboot_send(const uint8_t *image, const uint8_t *end,
                                     enum multiboot_wire wire);

#endif
