; Gets bitmaps from the GSU's RAM to the screen, whole and at a steady rate.
;
; VRAM can be written only while the screen is blank, and a vertical blank moves about 6 KiB. So the
; lines above and below the bitmap are blanked too, which makes it 9. A bitmap goes to the hidden
; one of two buffers, over as many blanks as it needs, and they change places at the top of a frame.
;
; This all runs in WRAM, because the CPU cannot read the ROM while the GSU draws.

.include "demo.inc"

; Interrupts come near the end of these lines, so that INIDISP changes between two lines.
IRQ_DOT      = 220
SHOW_LINE    = FIRST_LINE - 1
BLANK_LINE   = SHOW_LINE + 8 * ROWS
FLIP_LINE    = SHOW_LINE - 1
CLOSING_LINE = FLIP_LINE - 6    ; a whole column takes five lines to copy

.zeropage
pad:        .res 2
period:     .res 2  ; frames for each picture: the most that one has needed
waited:     .res 2  ; frames since the buffers changed places
next_event: .res 2
may_copy:   .res 2
is_ready:   .res 2  ; the hidden buffer holds a whole picture
hidden:     .res 2  ; its address
source:     .res 2  ; of the next column to copy, as an offset in the bitmap

.segment "RESIDENT"
.proc irq
    .assert irq = $010C, lderror, "the GSU fixes where the handler lies"
    words
    pha
    bytes
    lda TIMEUP
    jmp (next_event)
.endproc

.proc blank
    .a8
    lda #FORCED_BLANK
    sta INIDISP
    words
    inc may_copy
    lda #close
    sta next_event
    lda #CLOSING_LINE
    bra leave_irq
.endproc

.proc close
    words
    stz may_copy
    lda JOY1
    sta pad
    lda #flip
    sta next_event
    lda #FLIP_LINE
    bra leave_irq
.endproc

.proc flip
    words
    inc waited
    lda is_ready
    beq done
    lda waited
    cmp period
    bcc done
    sta period
    stz waited
    stz is_ready
    lda hidden
    eor #SECOND_BUFFER
    sta hidden
    bytes
    beq :+
    stz BG12NBA
    bra done
:   lda #SECOND_BUFFER >> 12
    sta BG12NBA
done:
    words
    lda #show
    sta next_event
    lda #SHOW_LINE
    bra leave_irq
.endproc

.proc show
    .a8
    lda #FULL_BRIGHTNESS
    sta INIDISP
    words
    lda #blank
    sta next_event
    lda #BLANK_LINE
.endproc

leave_irq:
    sta VTIME
    pla
    rti

; Runs the GSU from the address in X until it stops.
.proc run_gsu
    bytes
    lda #GSU_4BPP_192 | GSU_OWNS_BUSES
    sta SCMR
    stx GSU_R15
    lda #GSU_RUNNING
:   bit SFR
    bne :-
    lda #GSU_4BPP_192
    sta SCMR
    words
    rts
.endproc

; Returns at the top of a frame, so that the first picture has as long as any other.
.proc start_display
    .a16
    lda #SECOND_BUFFER
    sta hidden
    lda #close
    sta next_event
    lda #IRQ_DOT
    sta HTIME
    lda #CLOSING_LINE
    sta VTIME
    bytes
    lda #TWO_REGISTERS
    sta DMAP0
    lda #^GSU_RAM
    sta A1B0
    lda #IRQ_AT_POSITION | READ_PADS
    sta NMITIMEN
    words
    cli
:   lda waited
    beq :-
    stz waited
    rts
.endproc

; Copies `tiles` to the hidden buffer, once the picture before has left it.
.proc present
    .a16
    lda tiles + Tiles::column
    asl
    adc tiles + Tiles::column
    .repeat 3
        asl
    .endrepeat
    .assert ROWS = 3 << 3, error, "the column is multiplied by ROWS"
    adc tiles + Tiles::row
    jsr tiles_to_bytes
    sta source
    lda tiles + Tiles::rows
    jsr tiles_to_bytes
    tax
    ldy tiles + Tiles::columns
:   lda is_ready
    bne :-

column:
    lda source
    clc
    adc #BITMAP
    sta A1T0
    stx DAS0
    lda source
    lsr
    adc hidden
    sta VMADD
:   lda may_copy
    beq :-
    lda #1                  ; and 0 for the HDMA channels, in the next register
    sta MDMAEN
    lda source
    adc #COLUMN_BYTES
    sta source
    dey
    bne column
    inc is_ready
    rts
.endproc

.proc tiles_to_bytes
    .repeat 5
        asl
    .endrepeat
    rts
.endproc
