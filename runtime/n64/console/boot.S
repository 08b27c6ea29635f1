/* A ROM header and a boot block for emulators. It sets up neither RDRAM nor the caches, and does not
 * match a CIC's checksum, so no console runs it. The linker script gives pk_boot_load_bytes. */
    .set noreorder
    .section .boot, "ax"

    .word 0x80371240, 0x0000000F    /* the cartridge's bus timings and clock rate */
    .word 0x80000400                /* the entry point */
    .org 0x20
    .ascii "POLYKILN            "
    .org 0x3B
    .ascii "NPKE"                   /* a cartridge, its code, and NTSC */

    .equ PI, 0xA4600000
    .equ PI_RAM_ADDRESS, 0x00
    .equ PI_ROM_ADDRESS, 0x04
    .equ PI_WRITE_LENGTH, 0x0C
    .equ PI_STATUS, 0x10
    .equ PI_BUSY, 3
    .equ HEADER_ENTRY, 0xB0000008
    .equ TELEVISION, 0xA0000300
    .equ NTSC, 1

    .org 0x40
    li $t0, PI
    li $t1, 0x400
    sw $t1, PI_RAM_ADDRESS($t0)
    li $t1, 0x10001000
    sw $t1, PI_ROM_ADDRESS($t0)
    la $t1, pk_boot_load_bytes - 1
    sw $t1, PI_WRITE_LENGTH($t0)
1:  lw $t1, PI_STATUS($t0)
    andi $t1, $t1, PI_BUSY
    bnez $t1, 1b
    li $t1, NTSC
    li $t0, TELEVISION
    sw $t1, 0($t0)
    li $t0, HEADER_ENTRY
    lw $t0, 0($t0)
    jr $t0
    nop
    .org 0x1000
