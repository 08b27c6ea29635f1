; polykiln's Super FX routine. Assemble this file alone; polykiln.inc is its interface.
;
; Code runs five times as fast from the chip's 512-byte cache as from ROM, and filling the cache
; takes a quarter as long as drawing a letter. So each kind of object has a core of its own, which
; holds all its loops and fits. src/superfx/render repeats the arithmetic bit for bit.

.include "polykiln.inc"
.setcpu "none"
.include "gsu.inc"

.segment "GSUCODE"
.include "memory.inc"
.include "polygon.inc"
.include "pose.inc"
.include "letter_order.inc"

SHORT_ROWS = 5
LETTER_WALL_RAMP = 8
LETTER_CAP_RAMP = 12
LETTER_HALF_DEPTH = 16
LETTER_REACH = 95               ; of a corner at (64, 64, 16)

pk_gsu_init:
    ibt r0, ^tables
    romb
    iwt r14, tables
    iwt r1, PK_GSU_WORK
    iwt r12, TABLE_BYTES / 2
    cache
    move r13, r15
    read_offset
    stw r0, r1
    inc r1
    loop
     inc r1
    stop
    nop

pk_gsu_draw:
    sub r0
    cmode
.repeat .sizeof(PkBitmap) / 2, field
    ldw r0, command
    sms r0, Scratch::bitmap + 2 * field
    .if 2 * field = PkBitmap::column_bytes
        lsr
        lsr
        lsr
        sms r0, Scratch::column_eighth
    .endif
    .if 2 * field = PkBitmap::row_bytes
        ibt r2, 32 - SHORT_ROWS ; in the sprite layout, every rectangle is then short
        sub r2
        sms r0, Scratch::short_rows
    .endif
    next_field
.endrepeat
    jump dispatch
     ldw r0, command

next_glyph:
    read_place
    add command, command, #PkObject::scale - PkObject::centre_y
    read_scale
    lms r4, Scratch::depth_x
    lms r5, Scratch::depth_y
    lms r9, Scratch::depth_z
    add r14, r14, #3            ; past the ramps and the depth
    getb
    inc r14
    enter_core glyph_core, 4

other_command:
    sub #PK_NEXT_GLYPH - PK_GLYPH
    bne :+
     nop
    jump next_glyph
     nop
:   add #PK_NEXT_GLYPH
    add r0
    add r0                      ; into a table with entries of four bytes
    inc r0                      ; past the NOP
    add r15, r0, r15
     nop
    rpix                        ; PK_END
    stop
    nop
    jump clear
     nop
    .res 4                      ; PK_GLYPH
    jump letter
     nop
    jump mesh
     nop

next_command:
    lms command, Scratch::command
    ldw r0, command
dispatch:
    sub #PK_GLYPH
    bne other_command
     nop

    read_object
    make_rotation
    shade_slots
    getb                        ; half the depth
    inc r14
    mult r4, r4, r0
    mult r5, r5, r0
    mult r9, r9, r0
    sms r4, Scratch::depth_x
    sms r5, Scratch::depth_y
    sms r9, Scratch::depth_z
    getb
    inc r14
    enter_core glyph_core, 4

letter:
    read_object
    make_rotation
    shade_slots LETTER_CAP_RAMP, LETTER_WALL_RAMP
    ibt r0, LETTER_HALF_DEPTH
    mult r4, r4, r0
    mult r5, r5, r0
    mult r9, r9, r0
    check_letter_size oversized_letter
    ibt r0, LETTER_REACH
    enter_core letter_core, 4
oversized_letter:
    move r14, r7
    enter_own_frame
    start_core clipped_letter_core, 4

mesh:
    read_object
    make_rotation
    sms r14, Scratch::mesh
    sms scale, Scratch::scale
    sms r1, Scratch::facing_x
    asr r0, r2
    not
    inc r0
    sms r0, Scratch::facing_y
    sms r8, Scratch::facing_z
    getb
    inc r14
    sms r0, Scratch::ramp_length
    getb
    inc r14
    enter_core mesh_core, 2

; The RAM takes a byte every five clocks, and the loop keeps up with it.
clear:
    next_field
    ldw r6, command
    lms r7, Scratch::bitmap + PkBitmap::column_bytes
    lms r0, Scratch::column_eighth
    umult r2, r0, r6
    next_field
    ldw r6, command
    lms r8, Scratch::bitmap + PkBitmap::row_bytes
    lsr r0, r8
    lsr
    lsr
    umult r6
    add r2
    add r0
    add r0
    add r0
    lms r2, Scratch::bitmap + PkBitmap::address
    add r2, r0, r2
    next_field
    ldw r3, command
    next_field
    ldw r4, command
    next_field
    sms command, Scratch::command
    rpix                        ; or pixels that are still held would land after the clear
    iwt r13, clear_word
    sub r0
    cache
clear_column:
    move r5, r2
    move r6, r4
clear_tile:
    move r1, r5
    ibt r12, 16
clear_word:
    stw r0, r1
    inc r1
    loop
     inc r1
    add r5, r5, r8
    dec r6
    bne clear_tile
     nop
    add r2, r2, r7
    dec r3
    bne clear_column
     nop
    jump next_command
     nop

begin_core glyph_core, 0
.include "glyph.inc"
end_core

begin_core letter_core, 0
.include "letter.inc"
end_core

begin_core mesh_core, 0
.include "mesh.inc"
end_core

begin_core clipped_glyph_core, 1
.include "glyph.inc"
end_core

begin_core clipped_letter_core, 1
.include "letter.inc"
end_core

begin_core clipped_mesh_core, 1
.include "mesh.inc"
end_core
