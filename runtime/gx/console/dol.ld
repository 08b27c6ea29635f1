/* Lays a program out as a .dol, header included, for `ld.lld --oformat binary`.
 *
 * Below 0x80004000 lie the exception vectors and the loader's stub. From 0x81200000 up lies the
 * loader itself, so nothing is loaded there; once the program runs, its stack and buffers are. */
ENTRY(pk_console_start)

SECTIONS
{
    /* 18 file offsets, 18 addresses and 18 sizes: 7 sections of code, then 11 of data. */
    .header 0x80003F00 : {
        LONG(ADDR(.text) - ADDR(.header))
        . = ADDR(.header) + 0x1C; LONG(ADDR(.data) - ADDR(.header))
        . = ADDR(.header) + 0x48; LONG(ADDR(.text))
        . = ADDR(.header) + 0x64; LONG(ADDR(.data))
        . = ADDR(.header) + 0x90; LONG(SIZEOF(.text))
        . = ADDR(.header) + 0xAC; LONG(SIZEOF(.data))
        . = ADDR(.header) + 0xD8; LONG(bss_start) LONG(bss_size) LONG(pk_console_start)
        . = ADDR(.header) + 0x100;
    } =0

    .text : { *(.text.start) *(.text .text.*) . = ALIGN(32); }
    .data : { *(.rodata .rodata.* .data .data.* .sdata .sdata.* .sdata2) . = ALIGN(32); }
    .bss (NOLOAD) : { bss_start = .; *(.bss .bss.* .sbss .sbss.* COMMON) . = ALIGN(32); }
    bss_size = SIZEOF(.bss);
    pk_console_program_end = .;
    ASSERT(. <= 0x81200000, "the program would be loaded on top of its loader")

    .buffers 0x81200000 (NOLOAD) : { *(.noinit) . += 1M; stack_top = .; }

    /DISCARD/ : { *(.comment .eh_frame .note.*) }
}
