; Pieces that the cores share.

.macro load_fill_constants
    iwt reciprocals, RECIPROCALS
    ibt minus_half, -128
    iwt r13, pixel
.endmacro

; Finds the slope of the edge from the corner in `edge_x` to the one at `end`, and leaves in R0 what
; takes `edge_x` to the middle of the first row. Goes to `skip` unless the edge leads down.
;
; An edge of 8 rows or more that leans by one pixel is drawn upright. Perspective does that to most
; stems, and between upright edges whole bytes can be written.
.macro start_edge edge_x, slope, end, skip
    .local leaning
    ldw r0, end
    sub slope, r0, edge_x       ; the rows in its low byte make up for FMULT's rounding down
    lob
    sub pen_y
    dec r0
    bmi skip
     add r0
    add reciprocals
    ldw r6, r0
.if FLAT
    from slope
.else
    hib r0, r6
    bic #15
    bne leaning
     from slope
    hib
    mult r0
    lsr
    bne leaning
     from slope
    nop                         ; drops the FROM, and R0 is 0
.endif
leaning:
    fmult
    rol slope, r0
    sub pen_y
.endmacro

; Reads a polygon's corners at R14 into the ring. `last` is the place of the last, which comes first.
; A corner is a point's number in one byte, or its offset in two.
.macro gather_corners last, corner_bytes
    .local corner
    sms last, Scratch::last_corner
    iwt r5, POINTS
corner:
    getb
    inc r14
.if corner_bytes = 1
    add r0
.else
    getbh
    inc r14
.endif
    add r5
    ldw r0, r0
    stw r0, last
    dec last
    bpl corner
     dec last
.endmacro

.macro set_ink
    color
    sms r0, Scratch::ink
.endmacro

; The next polygon's filling ends at the instruction after this.
.macro resume_here
    link 3
    sms r11, Scratch::resume
.endmacro

.macro resume_at label
    iwt r0, label
    sms r0, Scratch::resume
.endmacro

; While points are projected.
.macro name_point_registers
    point       = r10
    perspective = r11
    centre_x    = r12           ; in 256ths, plus a half
    centre_y    = r13
.endmacro

; Stores the point (R7, R8, R0), in 256ths of a pixel from the centre.
.macro project
    hib
    add r0
    add perspective
    ldw r6, r0
    fmult r0, r7
    add r7
    add r7, r0, centre_x
    fmult r0, r8
    add r8
    add r8, r0, centre_y
    merge
    stw r0, point
    inc point
    inc point
.endmacro

; R1, R2 and R3 = the rotation of (R7, R8, 0), which is read at R14.
.macro rotate_vertex
    getb r7
    inc r14
    lms r0, Scratch::xx
    mult r1, r0, r7
    getb r8
    inc r14
    lms r0, Scratch::yx
    mult r2, r0, r7
    lms r0, Scratch::yy
    mult r8
    add r2, r0, r2
    lms r0, Scratch::zx
    mult r3, r0, r7
    lms r0, Scratch::zy
    mult r8
    add r3, r0, r3
.endmacro

.macro repeat_until_points_end label
    lms r0, Scratch::points_end
    sub point
    bne label
.endmacro

; Projects the front and the back copy of each vertex at R14. (-R4, R5, R9) is half the depth.
.macro project_prism
    .local vertex
vertex:
    rotate_vertex
    add r7, r1, r4
    sub r8, r2, r5
    sub r0, r3, r9
    project
    sub r7, r1, r4
    add r8, r2, r5
    add r0, r3, r9
    project
    repeat_until_points_end vertex
.endmacro

; The same without perspective, and from the vertex count on. The centre is in pixels.
.macro project_flat_prism
    ibt r6, -128
    swap r0, centre_x
    sub r6
    add r9, r0, r4
    swap r0, centre_y
    sub r6
    sub r11, r0, r5
    read_byte r12
    add r4, r4, r4
    add r5, r5, r5
    lms r1, Scratch::xx
    lms r2, Scratch::yx
    lms r3, Scratch::yy
    move r13, r15
    read_byte r0
    mult r8, r0, r2
    mult r1
    add r7, r0, r9
    read_byte r0
    mult r3
    add r8
    add r8, r0, r11
    merge
    stw r0, point
    inc point
    inc point
    sub r7, r7, r4
    add r8, r8, r5
    merge
    stw r0, point
    inc point
    loop
     inc point
.endmacro

; R0 is negative if the step R8 turns clockwise from the step R7. Both are differences of points.
.macro cross_r7_r8 spare
    ibt spare, -128                ; undoes the borrow from x
    sub r0, r7, spare
    hib
    mult r6, r0, r8
    sub r0, r8, spare
    hib
    mult r7
    sub r6
.endmacro

; Loads the two points of the vertex at offset R0. R5 is POINTS.
.macro load_vertex front, back
    add r5
    ldw front, r0
    inc r0
    inc r0
    ldw back, r0
.endmacro

; Fills the wall from the vertex in R1 and R2 to the one in R3 and R4, if its diagonals show it from
; outside. R11 is its slot's address. `fill` must follow.
.macro draw_wall hidden
    sub r7, r4, r1
    sub r8, r3, r2
    cross_r7_r8 r9
    bpl hidden
     ldw r0, r11
    set_ink
    sms r1, Scratch::ring
    sms r2, Scratch::ring + 2
    sms r4, Scratch::ring + 4
    sms r3, Scratch::ring + 6
.endmacro

; R0 = the word at R14, with the zero flag set by it.
.macro read_offset
    getb
    inc r14
    getbh
    inc r14
    add #0
.endmacro

; Adds to R3 the signed byte at R14 times `variable`, over 256.
.macro add_term variable
    lms r6, variable
    getb
    inc r14
    swap
    fmult
    add r3, r0, r3
.endmacro
