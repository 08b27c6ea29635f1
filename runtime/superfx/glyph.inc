; The core for a .bin's glyph. Its walls are stored from far to near, whichever of them are seen,
; and the cap that is seen covers them all.

RECTANGLES = !CLIPPED

    project_prism
     nop
    ibt r0, 6
    sms r0, Scratch::last_corner
    resume_at next_wall

next_wall:
    getb
    inc r14
    add r11, r0, r0
    bne :+
     to r6
    jump caps
:    getb
    inc r14
    iwt r5, POINTS
    getb
    inc r14
    draw_wall next_wall
    .include "fill.inc"

next_cap:
    getb
    inc r14
    add r9, r0, r0
    beq done
     nop
    gather_corners r9
    jump fill
     nop
cached_end:

done:
    jump next_command
     nop

caps:
    lms r0, Scratch::slots
    set_ink
    resume_at next_cap
    lms r0, Scratch::facing_z
    add r0
    bcc :+
     getb                       ; the length of the front cap's list
    add r14, r0, r14
:   bra next_cap
     inc r14
