; See stopwatch.h. A byte argument comes in a, a word in de, and a word returns in bc.

        .module stopwatch
        .area   _CODE

_time_aligned_transfer::
        ldh     (0x04), a               ; DIV
_time_transfer::
        ldh     (0x02), a               ; SC
        ld      bc, #0
1$:     inc     bc                      ; 8 cycles
        ldh     a, (0x02)               ; 12
        rlca                            ; 4
        jr      c, 1$                   ; 12
        ret

_spend_turns::
        dec     de                      ; 8 cycles
        ld      a, d                    ; 4
        or      a, e                    ; 4
        nop                             ; 4
        nop                             ; 4
        jr      nz, _spend_turns        ; 12
        ret

_switch_speed::
        ld      a, #0x30
        ldh     (0x00), a               ; P1: no key may end the stop
        ld      a, #1
        ldh     (0x4D), a               ; KEY1
        stop
        nop
        ret
