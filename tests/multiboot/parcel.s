@ What the courier sends: a program that adds up the numbers 1 to 200 which follow it, and leaves
@ the sum at 0x02030000.

    .syntax unified
    .section .rodata
    .arm
    .balign 16
    .global parcel, parcel_end
parcel:
    .space  0xC0
    b       1f
    .word   0                       @ the boot mode and the child's number
1:  adr     r1, numbers
    mov     r0, #0
    mov     r2, #200
2:  ldr     r3, [r1], #4
    add     r0, r0, r3
    subs    r2, r2, #1
    bne     2b
    mov     r1, #0x02000000
    add     r1, r1, #0x30000
    str     r0, [r1]
3:  swi     0x20000
    b       3b
numbers:
    .set    number, 0
    .rept   200
    .set    number, number + 1
    .word   number
    .endr
    .balign 16
parcel_end:
