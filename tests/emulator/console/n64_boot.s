# A ROM header and a boot block for emulators. It sets up neither RDRAM nor the caches, and does not
# match a CIC's checksum, so no console runs it.
    .set noreorder
    .section .boot, "ax"

    .word 0x80371240, 0x0000000F    # the cartridge's bus timings and clock rate
    .word 0x80000400                # the entry point
    .org 0x20
    .ascii "SHOT"
    .org 0x3E
    .ascii "E"                      # NTSC

    .equ PI, 0xA4600000
    .equ PI_RAM_ADDRESS, 0x00
    .equ PI_ROM_ADDRESS, 0x04
    .equ PI_WRITE_LENGTH, 0x0C
    .equ PI_STATUS, 0x10
    .equ PI_BUSY, 3

    .org 0x40
    li $t0, PI
    li $t1, 0x400
    sw $t1, PI_RAM_ADDRESS($t0)
    li $t1, 0x10001000
    sw $t1, PI_ROM_ADDRESS($t0)
    li $t1, 0x600000 - 1            # all that fits below the frame buffer
    sw $t1, PI_WRITE_LENGTH($t0)
1:  lw $t1, PI_STATUS($t0)
    andi $t1, $t1, PI_BUSY
    bnez $t1, 1b
    nop
    li $sp, 0x807F0000
    la $t0, main
    jr $t0
    nop
    .org 0x1000
