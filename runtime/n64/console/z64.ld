/* Lays a program out as the start of a .z64, for `ld.lld --oformat binary`. A boot block copies the
 * mebibyte after itself to 0x80000400. The program, its buffers and its stack stay inside the first
 * mebibyte of memory, and leave the rest to data. */
ENTRY(pk_console_start)

SECTIONS
{
    pk_boot_load_bytes = 0x100000;
    /* It runs at any address. This one puts it just before the program in the file. */
    .boot 0x80000400 - 0x1000 : { KEEP(*(.boot)) }
    .program 0x80000400 : {
        *(.text.start) *(.text .text.*) *(.rodata .rodata.* .data .data.*) . = ALIGN(16);
    }
    .bss (NOLOAD) : { pk_zeros_start = .; *(.bss .bss.* COMMON) . = ALIGN(16); pk_zeros_end = .; }
    .buffers (NOLOAD) : { *(.noinit) . = ALIGN(16); . += 64K; pk_stack_top = .; }
    ASSERT(. <= 0x80100000, "the program does not fit the first mebibyte")

    /DISCARD/ : { *(.MIPS.* .reginfo .pdr .got .comment .note.* .eh_frame) }
}
