/* The boot block runs from the RSP's memory, and copies the rest of the ROM to 0x80000400. */
ENTRY(main)
SECTIONS {
    .boot 0xA4000000 : AT(0) { KEEP(*(.boot)) }
    .program 0x80000400 : AT(0x1000) { *(.text*) *(.rodata*) *(.data*) *(.bss*) }
    shot = 0x80000400 + 0x4000 - 0x1000;
    /DISCARD/ : { *(.MIPS.*) *(.reginfo) *(.pdr) *(.got) }
}
