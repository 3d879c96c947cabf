@ What crosses the cable: the guest, packed, behind a few instructions that unpack it over
@ themselves. pack.c makes the packed file.

    .syntax unified
    .section .rodata
    .arm

    .set    WORK_RAM, 0x02000000
    .set    WORK_RAM_SIZE, 0x40000
    .set    FAST_RAM, 0x03000000

    .balign 16
    .global guest_image, guest_image_end
guest_image:
    .space  0xC0                    @ the cartridge's own header is sent in its place
    b       move_up
    .word   0                       @ the receiver notes here how the image came

move_up:
    adr     r1, packed
    ldr     r2, packed_size
    mov     r0, #WORK_RAM
    add     r0, r0, #WORK_RAM_SIZE
1:  subs    r2, r2, #4
    ldr     r3, [r1, r2]
    str     r3, [r0, #-4]!
    bne     1b

    adr     r1, unpack
    ldm     r1, {r2, r3}
    mov     r4, #FAST_RAM
    stm     r4, {r2, r3}
    mov     r1, #WORK_RAM
    bx      r4

unpack:                             @ runs from fast RAM
    swi     0x110000                @ LZ77UnCompWram, from r0 to r1
    mov     pc, #WORK_RAM

packed_size:
    .word   packed_end - packed
packed:
    .incbin "clash-guest.lz"
packed_end:
    .balign 16
guest_image_end:
