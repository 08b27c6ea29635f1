; The demo's loop: read the pad, list the actors, have the GSU draw them, and show the result.

.include "demo.inc"

.zeropage
tiles:       .tag Tiles
scale:       .res 2
angle_x:     .res 2
angle_y:     .res 2
is_spinning: .res 2
buttons:     .res 2     ; the pad, as it was when this picture began
remaining:   .res 2
ramps:       .res 2     ; the first word of the model before, which is never 0

.code
.a16
.proc main
    jsr start_list
    jsr take_first_pose
    jsr start_display
picture:
    jsr list_clear
    jsr list_actors
    lda #LIST
    sta GSU_R1
    ldx #.loword(pk_gsu_draw)
    jsr run_gsu
    jsr present
    lda pad
    sta buttons
    jsr zoom
    ldx period
:   jsr turn
    dex
    bne :-
    bra picture
.endproc

; All that the pad's Start button restores but the scale, which may only change by steps.
.proc restart_spin
    lda stage + Stage::angle_x
    sta angle_x
    lda stage + Stage::angle_y
    sta angle_y
    lda #1
    sta is_spinning
    rts
.endproc

.proc take_first_pose
    lda stage + Stage::scale
    sta scale
    lda #1
    sta period
    jmp restart_spin
.endproc

; One step for each picture, which Stage::tiles relies on to erase the pictures before.
.proc zoom
    ldx scale
    lda buttons
    bit #PAD_A | PAD_R
    beq :+
    inx
:   bit #PAD_B | PAD_L
    beq :+
    dex
:   cpx scale
    beq done
    cpx #0
    beq done
    cpx #MAX_SCALE + 1
    beq done
    stx scale
    lda #1
    sta period              ; the new size finds its own rate
done:
    rts
.endproc

.macro step_if button, step, angle
    bit #button
    beq :+
    step angle
    stz is_spinning
:
.endmacro

; One frame's worth of turning.
.proc turn
    lda buttons
    bit #PAD_START
    bne restart_spin
    step_if PAD_LEFT, dec, angle_y
    step_if PAD_RIGHT, inc, angle_y
    step_if PAD_UP, inc, angle_x
    step_if PAD_DOWN, dec, angle_x
    lda is_spinning
    beq done
    lda angle_x
    clc
    adc stage + Stage::spin_x
    sta angle_x
    lda angle_y
    clc
    adc stage + Stage::spin_y
    sta angle_y
done:
    rts
.endproc

; The list is a PkBitmap, a PkClear, a PkObject for each actor, and PK_END.
CLEAR   = GSU_RAM + LIST + .sizeof(PkBitmap)
OBJECTS = CLEAR + .sizeof(PkClear)

list_head:
    .word BITMAP, COLUMN_BYTES, TILE_BYTES, 8 * COLUMNS, 8 * ROWS
    .word PK_CLEAR

.proc start_list
    ldx #.sizeof(PkBitmap)
:   lda list_head, x
    sta f:GSU_RAM + LIST, x
    dex
    dex
    bpl :-
    rts
.endproc

.proc list_clear
    lda scale
    .repeat 3
        asl
    .endrepeat
    .assert .sizeof(Tiles) = 1 << 3, error, "the scale is multiplied by the size of Tiles"
    tay
    ldx #0
:   lda stage + Stage::tiles, y
    sta tiles, x
    sta f:CLEAR + PkClear::column, x
    iny
    iny
    inx
    inx
    cpx #.sizeof(Tiles)
    bne :-
    rts
.endproc

; Turns the units in A into pixels, on the PPU's multiplier, which is idle outside mode 7.
.proc to_pixels
    bytes
    sta M7A
    xba
    sta M7A
    lda scale
    sta M7B
    words
    lda MPYM
    clc
    rts
.endproc

; A = the command for actor Y. All share a pose and a depth, so a glyph reuses the set-up of the one
; before if it has the same colours.
.proc choose_kind
    phx
    ldx actors + Actor::model, y
    lda f:BLOCK_BANK << 16, x
    plx
    cmp ramps
    sta ramps
    beq :+
    lda stage + Stage::kind
    rts
:   lda #PK_NEXT_GLYPH
    rts
.endproc

.proc list_actors
    lda stage + Stage::actor_count
    sta remaining
    ldx #0
    ldy #0
    stz ramps
actor:
    jsr choose_kind
    sta f:OBJECTS + PkObject::kind, x
    lda #BLOCK_BANK
    sta f:OBJECTS + PkObject::bank, x
    lda actors + Actor::model, y
    sta f:OBJECTS + PkObject::model, x
    lda actors + Actor::offset_x, y
    jsr to_pixels
    adc #4 * COLUMNS
    sta f:OBJECTS + PkObject::centre_x, x
    lda actors + Actor::offset_y, y
    jsr to_pixels
    adc #4 * ROWS
    sta f:OBJECTS + PkObject::centre_y, x
    lda angle_x
    sta f:OBJECTS + PkObject::angle_x, x
    lda angle_y
    sta f:OBJECTS + PkObject::angle_y, x
    lda scale
    sta f:OBJECTS + PkObject::scale, x
    txa
    clc
    adc #.sizeof(PkObject)
    tax
    tya
    adc #.sizeof(Actor)
    tay
    dec remaining
    bne actor
    lda #PK_END
    sta f:OBJECTS, x
    rts
.endproc
