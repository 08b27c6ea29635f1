/* The boot block runs from the RSP's memory, and copies the rest of the ROM to 0x80000400. */
ENTRY(pk_console_start)
SECTIONS {
    pk_boot_load_bytes = 0x600000; /* all that fits below the frame buffer */
    pk_stack_top = 0x807F0000;
    .boot 0x80000400 - 0x1000 : { KEEP(*(.boot)) }
    .program 0x80000400 : { *(.text.start) *(.text*) *(.rodata*) *(.data*) *(.bss*) }
    pk_zeros_start = .;
    pk_zeros_end = .;
    shot = 0x80000400 + 0x4000 - 0x1000;
    /DISCARD/ : { *(.MIPS.*) *(.reginfo) *(.pdr) *(.got) }
}
