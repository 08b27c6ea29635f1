; The core for .letter data. Each piece is drawn whole, in the order that the letter's table gives.

RECTANGLES = !CLIPPED

    project_prism
     nop
    jump order_pieces
     nop

; R14 runs down the piece's corners. A wall's slot lies a corner count after its first corner.
next_wall:
    lms r0, Scratch::piece
    sub r14
    bne :+
     dec r14
    jump next_piece
     nop
:   lms r1, Scratch::corners
    getb
    add r14, r14, r1
    add r6, r0, r0
    lms r2, Scratch::next_corner
    getb
    sub r14, r14, r1
    add r11, r0, r0
    sms r6, Scratch::next_corner
    beq next_wall
     nop
    iwt r5, POINTS
    from r2
    load_vertex r3, r4
    from r6
    load_vertex r1, r2
    draw_wall next_wall
    .include "fill.inc"
cached_end:

order_pieces:
    index_pieces
    choose_order

next_piece:
    lms r0, Scratch::pieces_left
    dec r0
    bpl :+
     sbk
    jump next_command
     nop
:   lms r14, Scratch::order
    add r0, r14, #8
    sbk
    getb
    add r0
    iwt r1, STACK
    add r1
    ldw r14, r0
    getb r12
    inc r14
    sms r12, Scratch::corners
    sms r14, Scratch::piece
    getb
    add r0
    sms r0, Scratch::next_corner
    gather_cap
    lms r0, Scratch::slots
    set_ink
    resume_at walls
    jump fill
     nop

walls:
    ibt r0, 6
    sms r0, Scratch::last_corner
    resume_at next_wall
    jump next_wall
     nop
