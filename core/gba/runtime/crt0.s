@ Cartridge header and start-up.

    .syntax unified
    .section .crt0, "ax"
    .arm

    .set header_sum, 0
    .macro summed bytes:vararg
    .irp value, \bytes
    .byte \value
    .set header_sum, header_sum + \value
    .endr
    .endm

    .global _start
_start:
    b       reset
    .space  156                     @ the logo, which gbafix adds for real hardware
    summed  'L', 'I', 'N', 'K', 'S', 'O', 'A', 'K', 0, 0, 0, 0
    summed  '0', '0', '0', '0', '0', '0', 0x96
    .space  10
    .byte   -(header_sum + 0x19) & 0xFF
    .space  2
    b       _start                  @ a backward branch here tells mGBA that this is not multiboot
    .space  28                      @ cartridge GPIO

reset:
    msr     cpsr_c, #0x12           @ IRQ mode gets 1 KB of stack, where the BIOS gives 160 bytes
    ldr     sp, =0x03007FA0
    msr     cpsr_c, #0x1F           @ system mode
    ldr     sp, =0x03007BA0

    ldr     r0, =0x04000204         @ WAITCNT: 3/1 wait states and prefetch
    ldr     r1, =0x4317
    strh    r1, [r0]

    ldr     r0, =__data_load
    ldr     r1, =__data_start
    ldr     r2, =__data_end
1:  cmp     r1, r2
    ldrlo   r3, [r0], #4
    strlo   r3, [r1], #4
    blo     1b

    ldr     r1, =__bss_start
    ldr     r2, =__bss_end
    bl      clear
    ldr     r1, =__ewram_start
    ldr     r2, =__ewram_end
    bl      clear

    ldr     r0, =0x03007FFC         @ the BIOS calls this address on an interrupt
    ldr     r1, =irq_dispatch
    str     r1, [r0]

    ldr     r0, =main
    mov     lr, pc
    bx      r0
2:  b       2b

@ Zeroes the words from r1 up to r2.
clear:
    mov     r3, #0
1:  cmp     r1, r2
    strlo   r3, [r1], #4
    blo     1b
    bx      lr
