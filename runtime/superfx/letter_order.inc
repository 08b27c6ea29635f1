; The parts of drawing .letter data that run from ROM: finding its pieces and their order.

; Goes to `oversized` if the letter at R14 leaves -64 to 64, with R7 as R14 was. Such a letter's
; edges may be too long for the arithmetic, and then only clipping keeps them in the bitmap.
.macro check_letter_size oversized
    .local coordinate
    move r7, r14
    getb
    add r2, r0, r0
    ibt r3, 64
    iwt r8, 129
    inc r14
coordinate:
    getb
    add r3
    lob
    sub r8
    bcs oversized
     dec r2
    bne coordinate
     inc r14
    move r14, r7
.endmacro

; Lists where each piece at R14 starts, and leaves R14 at the selectors.
.macro index_pieces
    getb r12
    inc r14
    sms r12, Scratch::pieces_left
    iwt r1, STACK
    move r13, r15
    stw r14, r1
    getb
    add r0
    inc r0
    add r14, r0, r14
    inc r1
    loop
     inc r1
.endmacro

; destination = the point whose number is the byte at R14, in the table at `points`.
.macro get_point destination, points
    getb
    add r0
    add points
    ldw destination, r0
.endmacro

; Sets Scratch::order to the column of the order table that the three selectors at R14 choose. A
; selector is a face, and its bit is 1 if the face's first three corners run clockwise.
.macro choose_order
    .local piece, cap, back_cap, test
    move r9, r14
    ibt r10, 0                  ; the column
    iwt r5, POINTS
    add r11, r5, #2             ; the back copies
    ibt r12, 3
    move r13, r15
    move r14, r9
    inc r9
    getb r4                     ; the face
    iwt r1, STACK
piece:
    ldw r14, r1
    inc r1
    getb r6                     ; the piece's corner count
    sub r0, r4, r6
    sub r4, r0, #2
    bpl piece
     inc r1
    add r0, r4, r6              ; the wall, or -2 and -1 for the caps
    bmi cap
     inc r14

    add r14, r0, r14
    get_point r1, r5
    inc r0
    inc r0
    ldw r2, r0
    inc r4
    bne :+
     inc r14
    sub r14, r14, r6
:   get_point r3, r11
    bra test
     nop

cap:
    inc r0
    beq back_cap
     nop
    get_point r1, r5
    inc r14
    get_point r2, r5
    inc r14
    get_point r3, r5
    bra test
     nop

back_cap:
    sub r0, r6, #3
    add r14, r0, r14
    get_point r3, r11
    inc r14
    get_point r2, r11
    inc r14
    get_point r1, r11

test:
    sub r7, r2, r1
    sub r8, r3, r2
    cross_r7_r8 r1
    add r0
    rol r10, r10
    loop
     nop
    add r0, r9, r10
    sms r0, Scratch::order
.endmacro

; Puts in the ring the cap that is seen, from the R12 corners at R14, and leaves R14 after them.
.macro gather_cap
    .local ready
    dec r12
    add r9, r12, r12
    sms r9, Scratch::last_corner
    iwt r5, POINTS + 2
    ibt r4, -2
    lms r0, Scratch::facing_z
    add r0
    bcs ready
     inc r12
    dec r5
    dec r5
    ibt r4, 2
    ibt r9, 0
ready:
    move r13, r15
    get_point r0, r5
    stw r0, r9
    add r9, r9, r4
    loop
     inc r14
.endmacro
