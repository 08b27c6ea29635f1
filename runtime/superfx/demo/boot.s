; The cartridge's header, and the way from reset to a known machine.

.include "demo.inc"
.import __RESIDENT_LOAD__, __RESIDENT_RUN__, __RESIDENT_SIZE__

.segment "HEADER"
    .byte "00", "PKLN"      ; maker and game
    .res 7
    .byte 6                 ; the GSU has 64 KiB of RAM
    .res 2
    .res 21, ' '            ; title
    .byte $20               ; LoROM
    .byte $14               ; a GSU and RAM, with no battery
    .byte 6                 ; 64 KiB of ROM
    .byte 0                 ; no save RAM
    .byte 1                 ; North America
    .byte $33               ; the first 16 bytes above are in use
    .byte 0                 ; version
    .word $FFFF, $0000      ; the checksum's complement, and the checksum
    .addr 0, 0, ignore, ignore, ignore, ignore, 0, irq
    .addr 0, 0, ignore, 0, ignore, ignore, reset, ignore

.code
ignore:
    rti

zero:
    .byte 0

.proc reset
    sei
    clc
    xce
    rep #$38                ; wide registers, and binary arithmetic
    .a16
    ldx #$1FFF
    txs
    lda #0
    tcd
    ldx #$00FE
:   stz 0, x
    dex
    dex
    bpl :-
    ldx #__RESIDENT_LOAD__
    ldy #__RESIDENT_RUN__
    lda #__RESIDENT_SIZE__ - 1
    mvn #0, #0              ; which also selects data bank 0

    bytes
    jsr reset_registers
    jsr clear_vram
    jsr load_palette
    jsr set_up_background
    jsr set_up_gsu
    jmp main
.endproc

; A console's registers hold anything at power-on. Some take two writes, and the rest bear them.
.proc reset_registers
    .a8
    lda #FORCED_BLANK
    sta INIDISP
    ldx #SETINI - INIDISP
:   stz INIDISP, x
    stz INIDISP, x
    dex
    bne :-
    lda #NEVER_BLEND
    sta CGWSEL
    lda #ALL_PLANES
    sta COLDATA
    ldx #MEMSEL - NMITIMEN
:   stz NMITIMEN, x
    dex
    bpl :-
    lda #$FF
    sta WRIO
    rts
.endproc

.proc clear_vram
    .a8
    lda #STEP_AFTER_HIGH
    sta VMAIN
    lda #TWO_REGISTERS | FIXED_SOURCE
    sta DMAP0
    lda #<VMDATA
    sta BBAD0
    ldx #zero
    stx A1T0
    stz A1B0
    ldx #0
    stx VMADD
    stx DAS0                ; stands for 64 KiB
    lda #1
    sta MDMAEN
    rts
.endproc

.proc load_palette
    .a8
    stz CGADD
    ldx #0
:   lda stage + Stage::palette, x
    sta CGDATA
    inx
    cpx #.sizeof(Stage::palette)
    bne :-
    rts
.endproc

.proc set_up_background
    .a8
    lda #1
    sta BGMODE              ; in which BG1 has 4 bits a pixel
    sta TM
    lda #>TILE_MAP
    sta BG1SC
    lda #<-FIRST_LINE
    sta BG1VOFS
    lda #>-FIRST_LINE
    sta BG1VOFS

    words
    lda #TILE_MAP
    sta VMADD
    ldy #0
row:
    tya
:   sta VMDATA
    clc
    adc #ROWS
    cmp #COLUMNS * ROWS
    bcc :-
    iny
    cpy #ROWS
    bne row
    bytes
    rts
.endproc

.proc set_up_gsu
    .a8
    stz SFR
    stz SCMR
    lda #^pk_gsu_init
    sta PBR
    lda #1
    sta CLSR                ; 21 MHz
    lda #GSU_NO_IRQ
    sta CFGR
    lda #BITMAP / 1024
    sta SCBR

    words
    lda #0
    ldx #BITMAP
:   sta f:GSU_RAM, x
    inx
    inx
    bne :-
    .assert BITMAP + COLUMNS * COLUMN_BYTES = $10000, error, "the bitmap must end the bank"
    ldx #.loword(pk_gsu_init)
    jmp run_gsu
.endproc
