// What the vandal ROMs do wrong. Each vice is on while its key is held, in the order of KEYINPUT.
// Their seed is unset RAM, so run them with the `ram-noise` fault.
#ifndef MISBEHAVE_VICES_H
#define MISBEHAVE_VICES_H

enum vice {
    VICE_PORT,      // A: any value in any serial register, by any means
    VICE_HARDWARE,  // B: the same for every other register, and for video memory
    VICE_STOP,      // Select: Stop mode
    VICE_DEAD_HALT, // Start: a halt that no interrupt can end
    VICE_SYSTEM,    // Right: BIOS calls on a GBA; the mapper, DMA and speed on a Game Boy
    VICE_FLOOD,     // Left: mGBA's debug log
    VICE_WILD_JUMP, // Up
    VICE_ILLEGAL,   // Down: an opcode that does not exist
    VICE_COUNT,
};

#endif
