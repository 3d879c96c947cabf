; Cartridge header, interrupt vectors and start-up.
; Work RAM: 0xC000-0xC0FF is left free for a copy of OAM, variables follow, the stack is on top.

        .module crt0
        .globl  _main, _irq_handlers
        .globl  s__DATA, l__DATA, s__INITIALIZED, s__INITIALIZER, l__INITIALIZER

        .macro  vector source
        .org    0x40 + 8 * source
        push    af
        push    hl
        ld      hl, #_irq_handlers + 2 * source
        jr      dispatch
        .endm

        .area   _HEADER (ABS)
        vector  0
        vector  1
        vector  2
        vector  3
        vector  4

; Calls the handler that hl points at, if there is one.
dispatch:
        push    bc
        push    de
        ld      a, (hl+)
        ld      h, (hl)
        ld      l, a
        or      a, h
        call    nz, jump_hl
        pop     de
        pop     bc
        pop     hl
        pop     af
        reti
jump_hl:
        jp      (hl)

        .org    0x100
        nop
        jp      reset
        .db     0xCE, 0xED, 0x66, 0x66  ; mGBA looks for these; rgbfix adds the rest for hardware

        .org    0x150
reset:
        di
        ld      sp, #0xE000
        xor     a, a
        ldh     (0xFF), a               ; IE
        ldh     (0x0F), a               ; IF

        ld      hl, #s__DATA
        ld      bc, #l__DATA
clear:
        ld      a, b
        or      a, c
        jr      z, cleared
        xor     a, a
        ld      (hl+), a
        dec     bc
        jr      clear
cleared:
        ld      hl, #s__INITIALIZER
        ld      de, #s__INITIALIZED
        ld      bc, #l__INITIALIZER
copy:
        ld      a, b
        or      a, c
        jr      z, copied
        ld      a, (hl+)
        ld      (de), a
        inc     de
        dec     bc
        jr      copy
copied:
        call    gsinit
        call    _main
stop:
        halt
        jr      stop

; The linker lays areas out in the order in which it first meets them.
        .area   _CODE
        .area   _HOME
        .area   _INITIALIZER
        .area   _GSINIT
gsinit:
        .area   _GSFINAL
        ret
        .area   _DATA
        .area   _INITIALIZED
