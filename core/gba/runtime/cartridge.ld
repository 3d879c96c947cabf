ENTRY(_start)

MEMORY {
    /* A download takes the place of the ROM, and leaves no room for EWRAM_BSS. */
    rom   : ORIGIN = DEFINED(__multiboot) ? 0x02000000 : 0x08000000,
            LENGTH = DEFINED(__multiboot) ? 256K : 32M
    ewram : ORIGIN = 0x02000000, LENGTH = DEFINED(__multiboot) ? 0 : 256K
    iwram : ORIGIN = 0x03000000, LENGTH = 28K /* the stacks have the last 4K */
}

SECTIONS {
    .text : {
        KEEP(*(.crt0))
        *(.text .text.* .glue_7 .glue_7t .v4_bx)
        *(.rodata .rodata.*)
        . = ALIGN(4);
    } > rom

    .data : ALIGN(4) {
        __data_start = .;
        *(.iwram .data .data.*)
        . = ALIGN(4);
        __data_end = .;
    } > iwram AT > rom
    __data_load = LOADADDR(.data);

    .ewram (NOLOAD) : ALIGN(4) {
        __ewram_start = .;
        *(.bss.ewram)
        . = ALIGN(4);
        __ewram_end = .;
    } > ewram

    .bss (NOLOAD) : ALIGN(4) {
        __bss_start = .;
        *(.bss .bss.* COMMON)
        . = ALIGN(4);
        __bss_end = .;
    } > iwram

    /DISCARD/ : { *(.ARM.exidx*) }
}
