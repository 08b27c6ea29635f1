; The core for a .bin's glyph. Its walls are stored from far to near, whichever of them are seen,
; and the cap that is seen covers them all.

RECTANGLES = !CLIPPED

.if FLAT
    bra shaded                  ; PK_NEXT_GLYPH enters at the start
     nop
    .assert * - core_start = FLAT_SHADING_ENTRY, error, "the entry has moved"
    cache
    shade_caps r11
    shade_walls r9
shaded:
    project_flat_prism
.else
    project_prism
     nop
.endif
    ibt r0, 6
    sms r0, Scratch::last_corner
    resume_here
    iwt r5, POINTS
next_wall:
    read_byte r0
    add r11, r0, r0
    bne :+
     getb
    jump caps
:    inc r14
    load_vertex r1, r2
    read_byte r0
    load_vertex r3, r4
    draw_wall next_wall
    .include "fill.inc"

next_cap:
    getb
    inc r14
    add r9, r0, r0
    beq done
     nop
    gather_corners r9, 1
    jump fill
     nop
cached_end:

done:
    lms command, Scratch::command
    jump dispatch
     ldw r0, command

; R14 is at the second byte of the table of cap lists, which is for a back. Without perspective, the
; way that rows slant across the glyph chooses a list in which pieces are merged.
caps:
.if FLAT
    lms r0, Scratch::yx
    lms r1, Scratch::yy
    mult r1
    bpl :+
     with r14
    add #RISING_CAPS
:
.else
    add r14, r14, #CONVEX_CAPS
.endif
    lms r0, Scratch::facing_z
    add r0
    bcs :+
     getb
    dec r14
    getb
:   add r14, r0, r14
    lms r0, Scratch::slots
    set_ink
    resume_at next_cap
    move r15, r0
     nop
