/* The `blocks` of platform.h. GX needs each at a multiple of 32. */
    .macro block name
    .pushsection .rodata.blocks, "a"
    .balign 32
\name:
    .incbin "\name\().bin"
\name\()_end:
    .popsection
    .long \name, \name\()_end - \name
    .endm

    .section .rodata
    .balign 4
    .globl blocks
blocks:
    block lagoon
    block potter
    block pot
    block shadow
