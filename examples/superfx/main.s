; The least that a game does to show a polykiln model: one letter turns in the middle of the screen.

.p816
.i16
.include "polykiln.inc"
.include "demo/snes.inc"
.import letter_palette, letter_shape_0
.import __RESIDENT_LOAD__, __RESIDENT_RUN__, __RESIDENT_SIZE__

; The bitmap is 10 columns of 16 tiles, which one vertical blank can copy.
COLUMNS      = 10
ROWS         = 16
COLUMN_BYTES = ROWS * 32
GSU_4BPP_128 = $01
HVBJOY       = $4212

; In the GSU's RAM.
LIST   = PK_GSU_WORK + PK_GSU_WORK_BYTES
OBJECT = LIST + .sizeof(PkBitmap) + .sizeof(PkClear)
BITMAP = $2000

; In VRAM, counted in words. The bitmap is at 0, and the tile after it stays empty.
TILE_MAP   = $1000
EMPTY_TILE = COLUMNS * ROWS
TOP_LEFT   = TILE_MAP + 6 * 32 + 11

.rodata
list:
    .word BITMAP, COLUMN_BYTES, 32, 8 * COLUMNS, 8 * ROWS
    .word PK_CLEAR, 0, 0, COLUMNS, ROWS
    .word PK_GLYPH, ^letter_shape_0, .loword(letter_shape_0)
    .word 4 * COLUMNS, 4 * ROWS     ; its centre
    .word 12, 0, 100                ; its angles about x and y, and its scale
    .word PK_END
list_end:

.code
.proc reset
    sei
    clc
    xce
    rep #$38
    .a16
    ldx #$01FF
    txs
    ldx #__RESIDENT_LOAD__
    ldy #__RESIDENT_RUN__
    lda #__RESIDENT_SIZE__ - 1
    mvn #0, #0
    jsr set_up_screen
    jsr set_up_gsu

frame:
    lda f:GSU_RAM + OBJECT + PkObject::angle_y
    inc
    sta f:GSU_RAM + OBJECT + PkObject::angle_y
    lda #LIST
    sta GSU_R1
    ldx #.loword(pk_gsu_draw)
    jsr run_gsu
    jsr copy_bitmap
    bra frame
.endproc

.proc set_up_gsu
    bytes
    stz SCMR
    lda #^pk_gsu_init
    sta PBR
    lda #1
    sta CLSR                        ; 21 MHz
    lda #GSU_NO_IRQ
    sta CFGR
    lda #BITMAP / 1024
    sta SCBR
    words
    ldx #list_end - list - 2
:   lda list, x
    sta f:GSU_RAM + LIST, x
    dex
    dex
    bpl :-
    ldx #.loword(pk_gsu_init)
    jmp run_gsu
.endproc

.proc set_up_screen
    bytes
    lda #FORCED_BLANK
    sta INIDISP
    ldx #SETINI - INIDISP           ; some of these registers take two writes
:   stz INIDISP, x
    stz INIDISP, x
    dex
    bne :-
    lda #STEP_AFTER_HIGH
    sta VMAIN
    lda #>TILE_MAP
    sta BG1SC
    lda #1
    sta BGMODE                      ; in which BG1 has 4 bits a pixel
    sta TM
    stz CGADD
:   lda letter_palette, x
    sta CGDATA
    inx
    cpx #32
    bne :-
    words
    stz VMADD
    ldx #TILE_MAP
:   stz VMDATA
    dex
    bne :-
    lda #EMPTY_TILE
    ldx #32 * 32
:   sta VMDATA
    dex
    bne :-

    ; The GSU's tiles run down each column.
    ldy #0
    lda #TOP_LEFT
row:
    sta VMADD
    pha
    tya
:   sta VMDATA
    clc
    adc #ROWS
    cmp #COLUMNS * ROWS
    bcc :-
    pla
    clc
    adc #32
    iny
    cpy #ROWS
    bne row
    rts
.endproc

; Waits for a vertical blank to start, and copies the bitmap to VRAM in it.
.proc copy_bitmap
    .a16
    lda #<VMDATA << 8 | TWO_REGISTERS
    sta DMAP0
    lda #BITMAP
    sta A1T0
    lda #COLUMNS * COLUMN_BYTES
    sta DAS0
    bytes
    lda #^GSU_RAM
    sta A1B0
:   bit HVBJOY
    bmi :-
:   bit HVBJOY
    bpl :-
    stz VMADD
    stz VMADD + 1
    lda #1
    sta MDMAEN
    lda #FULL_BRIGHTNESS
    sta INIDISP
    words
    rts
.endproc

; Runs the GSU from X. This lies in work RAM, since the CPU cannot read the ROM meanwhile.
.segment "RESIDENT"
.proc run_gsu
    bytes
    lda #GSU_4BPP_128 | GSU_OWNS_BUSES
    sta SCMR
    stx GSU_R15
    lda #GSU_RUNNING
:   bit SFR
    bne :-
    stz SCMR
    words
    rts
.endproc

.segment "HEADER"
    .res 13
    .byte 6                         ; the GSU has 64 KiB of RAM
    .res 2
    .byte "A POLYKILN LETTER    "
    .byte $20, $14, 5, 0, 1, $33, 0 ; LoROM, a GSU and RAM, 32 KiB of ROM
    .word $FFFF, 0                  ; no checksum
    .res 28
    .addr reset, 0
