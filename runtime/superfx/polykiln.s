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

SHORT_ROWS = 4
LARGEST_FLAT_SCALE = 52         ; up to here, glyphs are too small to show perspective
FLAT_SHADING_ENTRY = 4
RISING_CAPS = 2                 ; places in a glyph's table of cap lists
CONVEX_CAPS = 4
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

next_glyph:
    read_place
    add command, command, #PkObject::scale - PkObject::centre_y
    read_scale
    lms r4, Scratch::depth_x
    lms r5, Scratch::depth_y
    add r14, r14, #3            ; past the ramps and the depth
    ibt r0, LARGEST_FLAT_SCALE
    sub scale
    read_byte r0                ; leaves the carry alone
    bcc next_large_glyph
     nop
    enter_flat_core 0
next_large_glyph:
    lms r9, Scratch::depth_z
    enter_core glyph_core, 4

; R0 is a command less PK_GLYPH, and the carry is set unless it is PK_END or PK_CLEAR.
other_command:
    bcs other_object
     inc r0
    bne end_of_list
     nop
    jump clear
     nop
end_of_list:
    rpix
    stop
    nop

other_object:
    sub #PK_MESH - PK_GLYPH + 1
    bmi :+
     nop
    bne :++
     nop
    jump mesh
     nop
:   jump letter
     nop
:   jump next_glyph
     nop

to_large_glyph:
    jump large_glyph
     nop

next_command:
    lms command, Scratch::command
    bra dispatch
     ldw r0, command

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
    ldw r0, command
dispatch:
    sub #PK_GLYPH
    bne other_command
     nop

    read_object
    ibt r0, LARGEST_FLAT_SCALE
    sub scale
    bcc to_large_glyph          ; its first prefix does the jump no harm
     make_flat_rotation
    start_shading
    read_byte r11
    read_byte r9
    read_depth
    read_byte r0
    enter_flat_core FLAT_SHADING_ENTRY

large_glyph:
    make_rotation
    start_shading
    read_byte r11
    shade_caps r11
    read_byte r11
    shade_walls r11
    read_depth
    mult r9, r9, r0
    sms r9, Scratch::depth_z
    read_byte r0
    enter_core glyph_core, 4

letter:
    read_object
    make_rotation
    start_shading
    ibt r11, LETTER_CAP_RAMP
    shade_caps r11
    ibt r11, LETTER_WALL_RAMP
    shade_walls r11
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

begin_core flat_glyph_core, 0, 1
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

begin_core clipped_flat_glyph_core, 1, 1
.include "glyph.inc"
end_core

begin_core clipped_letter_core, 1
.include "letter.inc"
end_core

begin_core clipped_mesh_core, 1
.include "mesh.inc"
end_core
