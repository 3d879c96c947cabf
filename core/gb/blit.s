; See blit.h. This file must be linked below 0x4000, so it is the first in the list of sources.

        .module blit

LY      = 0x44
STAT    = 0x41
DMA     = 0x46
ROM_BANK = 0x2000
MIRRORED_BIT = 5
LAST_LOADING_LINE = 114                 ; as in blit.h

; High RAM.
oam_dma = 0xFF80
bank    = 0x90
chunks  = 0x91

_shadow_oam == 0xC000
_shadow_map == 0xD000                   ; aligned, and clear of both variables and stack

        .area   _DATA
_pen::
pen_sprite:     .ds 1
pen_cells:      .ds 1
pen_y:          .ds 1
pen_x:          .ds 1
pen_tile:       .ds 1
pen_attributes: .ds 1

        .area   _CODE

        .macro  enter_bank
        di
        ldh     a, (bank)
        ld      (ROM_BANK), a
        .endm

; Sets Z after the last chunk.
        .macro  leave_bank
        ld      a, #1
        ld      (ROM_BANK), a
        ei
        ldh     a, (chunks)
        dec     a
        ldh     (chunks), a
        .endm

; A chunk is aligned, so only its last byte can carry into d.
        .macro  move_bytes count
        .rept   count - 1
        ld      a, (de)
        ld      (hl+), a
        inc     e
        .endm
        ld      a, (de)
        ld      (hl+), a
        inc     de
        .endm

; Unpacks the struct copy at de: to in hl, from in de.
open_copy:
        ld      h, d
        ld      l, e
        ld      a, (hl+)
        ld      c, a
        ld      a, (hl+)
        ld      b, a
        ld      a, (hl+)
        ld      e, a
        ld      a, (hl+)
        ld      d, a
        ld      a, (hl+)
        ldh     (bank), a
        ld      a, (hl)
        ldh     (chunks), a
        ld      h, b
        ld      l, c
        ret

_copy_now::
        push    de
        call    open_copy
1$:     enter_bank
        move_bytes 8
        leave_bank
        jr      nz, 1$
        jr      close_copy

; Video RAM is free from the start of mode 0 to the end of mode 2: 44 cycles on a line with ten
; sprites. Two bytes wait in registers so that the last is written by then. The loop takes about
; 100 cycles, and so catches every line.
_copy_in_blanks::
        push    de
        call    open_copy
1$:     enter_bank
        ldh     a, (LY)
        cp      a, #LAST_LOADING_LINE + 1
        jr      nc, 4$
        ld      a, (de)
        ld      b, a
        inc     e
        ld      a, (de)
        ld      c, a
        inc     e
2$:     ldh     a, (STAT)
        cpl
        and     a, #3
        jr      nz, 2$                  ; until mode 3
3$:     ldh     a, (STAT)
        rra
        jr      c, 3$                   ; until mode 0
        ld      a, b
        ld      (hl+), a
        ld      a, c
        ld      (hl+), a
        move_bytes 6
        leave_bank
        jr      nz, 1$
        jr      close_copy
4$:     ld      a, #1
        ld      (ROM_BANK), a
        ei

close_copy:
        ld      b, h
        ld      a, l
        pop     hl
        ld      (hl+), a
        ld      a, b
        ld      (hl+), a
        ld      a, e
        ld      (hl+), a
        ld      a, d
        ld      (hl+), a
        inc     hl
        ldh     a, (chunks)
        ld      (hl), a
        ret

        .macro  place_cell flip
        ld      a, (de)
        inc     de
        add     a, b
        ld      (hl+), a
        ld      a, (de)
        inc     de
        .if     flip
        cpl
        .endif
        add     a, c
        ld      (hl+), a
        inc     l
        inc     l
        ldh     a, (chunks)
        cp      a, l
        .endm

; Places first, then tiles and attributes: there are too few registers for both at once.
_place_cells::
        ld      hl, #_pen
        ld      a, (hl+)
        ld      c, a
        ld      a, (hl+)
        add     a, a
        add     a, a
        add     a, c
        ld      (pen_sprite), a
        ldh     (chunks), a             ; where to stop
        ld      a, (hl+)
        ld      b, a
        ld      a, (hl)
        ld      l, c
        ld      h, #>_shadow_oam
        ld      c, a
        push    hl
        ld      a, (pen_attributes)
        bit     MIRRORED_BIT, a
        jr      nz, 2$
1$:     place_cell 0
        jr      nz, 1$
        jr      4$
2$:     ld      a, c
        sub     a, #7                   ; x - corner - 8, given the complement of the corner
        ld      c, a
3$:     place_cell 1
        jr      nz, 3$
4$:     ld      e, l
        ld      hl, #pen_tile
        ld      a, (hl+)
        ld      b, a
        ld      c, (hl)
        pop     hl
5$:     inc     l
        inc     l
        ld      a, b
        ld      (hl+), a
        ld      a, c
        ld      (hl+), a
        inc     b
        inc     b
        ld      a, l
        cp      a, e
        jr      nz, 5$
        ret

; During OAM DMA the CPU can read only high RAM.
dma_routine:
        ldh     (DMA), a
        ld      a, #40
1$:     dec     a
        jr      nz, 1$
        ret
dma_routine_end:

_install_oam_dma::
        ld      hl, #oam_dma
        ld      de, #dma_routine
        ld      b, #dma_routine_end - dma_routine
1$:     ld      a, (de)
        ld      (hl+), a
        inc     de
        dec     b
        jr      nz, 1$
        ret

_run_oam_dma::
        ld      a, #>_shadow_oam
        jp      oam_dma
