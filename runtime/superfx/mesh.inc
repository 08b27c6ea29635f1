; The core for a mesh: a walk through its BSP tree from far to near. Each node has a record for
; either side on which the eye may be: the far subtree, the faces that are seen, the near subtree.

RECTANGLES = 0                  ; they are rare in a mesh, and the cache has no room

vertex:
    rotate_vertex
    getb r6
    inc r14
    mult r0, r6, r4
    sub r7, r1, r0
    mult r0, r6, r5
    add r8, r0, r2
    mult r0, r6, r9
    add r3
    project
    repeat_until_points_end vertex
     nop
    jump walk
     nop

; Reads a subtree's offset, and goes down it if there is one.
subtree:
    read_offset
    beq close_node
     nop
enter_node:
    lms r14, Scratch::mesh
    add r14, r0, r14
open_node:
    ibt r3, 0
    add_term Scratch::facing_x
    add_term Scratch::facing_y
    add_term Scratch::facing_z
    lms r0, Scratch::scale
    getb r4
    inc r14
    mult r4
    asr
    asr
    asr
    add r4, r0, r3
    read_offset
    moves r4, r4
    bmi :+                      ; the eye is in front, and that record comes first
     nop
    lms r14, Scratch::mesh
    add r14, r0, r14
:   moves r0, r3
    bpl :+
     nop
    not
:   hib
    lms r3, Scratch::ramp_length
    umult r3
    umult #8
    hib r3, r0
    read_offset
    beq faces
     nop
    lms r1, Scratch::stack
    stw r14, r1
    inc r1
    inc r1
    stw r3, r1
    inc r1
    inc r1
    sms r1, Scratch::stack
    bra enter_node
     nop

close_node:
    lms r0, Scratch::stack
    sub r1, r0, #2
    ldw r3, r1
    sub #4
    sms r0, Scratch::stack
    ldw r0, r0
    moves r14, r0
    bne faces
     nop
    jump next_command
     nop

faces:
    sms r3, Scratch::step
next_face:
    getb
    inc r14
    add r9, r0, r0
    bne :+
     getb
    jump subtree
     nop
:   inc r14
    lms r1, Scratch::step
    add r1
    set_ink
    gather_corners r9, 2
    .include "fill.inc"
cached_end:

; A zero at the bottom of the stack ends the walk.
walk:
    resume_at next_face
    iwt r1, STACK
    sub r0
    stw r0, r1
    add r0, r1, #4
    sms r0, Scratch::stack
    jump open_node
     nop
