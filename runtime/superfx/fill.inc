; Fills the polygon in the ring, which no row may cross twice, and goes on at Scratch::resume with
; R14 as it was. The colour is set, and is in Scratch::ink too. Each core includes its own variant.
;
; Corners lie between pixels. A pixel is filled if its middle is inside, so polygons that share an
; edge neither overlap nor leave a gap. The rows of the corners cut the polygon into trapezoids.

pen_x       = r1
pen_y       = r2
left_slope  = r3
right_slope = r4
reciprocals = r5
rows        = r6
right_x     = r7                ; in 256ths: the high byte is the row's last pixel
left_x      = r8                ; and its first
left_end    = r9                ; in the ring, the corner at which each edge ends
right_end   = r10
minus_half  = r11

fill:
    load_fill_constants
    ibt pen_y, -1
    lms left_end, Scratch::last_corner
    ldw r0, left_end
find_top:
    lob
    sub pen_y
    bcs :+
     dec left_end
    add pen_y, r0, pen_y
    move right_end, left_end
:   dec left_end
    bpl find_top
     ldw r0, left_end
    inc right_end
    move left_end, right_end
    bra first_left_edge
     to left_x

filled:
    lms r15, Scratch::resume
     nop

; Each row is a run of PLOTs.
trapezoid:
.if CLIPPED
    lms r0, Scratch::offset_y
    add pen_y, r0, pen_y
    lms r5, Scratch::offset_x
    lms r11, Scratch::bitmap + PkBitmap::width
row:
    lms r0, Scratch::bitmap + PkBitmap::height
    sub r0, pen_y, r0
    bcs row_done
     from left_x
    hib
    add pen_x, r0, r5
    bpl :+
     from right_x
    ibt pen_x, 0
    from right_x
:   hib
    add r5
    sub r11
    bmi :+
     add r11
    move r0, r11
    dec r0
:   sub r12, r0, pen_x
.else
row:
    merge
    lob pen_x, r0
    hib
    sub r12, r0, pen_x
.endif
    bmi row_done
     inc r12
pixel:
    loop
     plot
row_done:
    add left_x, left_x, left_slope
    add right_x, right_x, right_slope
    dec rows
    bne row
     inc pen_y
.if CLIPPED
    lms r0, Scratch::offset_y
    sub pen_y, pen_y, r0
    load_fill_constants
.endif

next_trapezoid:
    ldw r0, left_end
    lob
    sub pen_y
    bne right_edge + 1
     ldw r0, right_end          ; its first byte
left_edge_ended:
    sub r0, left_end, right_end
    beq filled
     to left_x
first_left_edge:
    ldw r0, left_end
    dec left_end
    bpl :+
     dec left_end
    lms left_end, Scratch::last_corner
:   start_edge left_x, left_slope, left_end, left_edge_ended
    sub minus_half
    add left_x, r0, left_x

right_edge:
    ldw r0, right_end
    lob
    sub pen_y
    bne count_rows + 1
     ldw r0, left_end           ; its first byte
right_edge_ended:
    ldw right_x, right_end
    lms r0, Scratch::last_corner
    sub right_end
    bne :+
     inc right_end
    ibt right_end, -1
:   inc right_end
    start_edge right_x, right_slope, right_end, right_edge_ended
    add minus_half
    add right_x, r0, right_x

count_rows:
    ldw r0, left_end
    lob rows, r0
    ldw r0, right_end
    lob
    sub rows
    bcs :+
     with rows
    add r0
    with rows
:   sub pen_y
.if !RECTANGLES
    jump trapezoid
     nop
.else
.if FLAT                        ; whose edges take less code, so that a branch reaches
    or r0, left_slope, right_slope
    bne row + 1
     merge                      ; the row's first byte
    lms r0, Scratch::short_rows
    sub rows
    bcs row + 1
     merge
.else
    or r0, left_slope, right_slope
    bne :+
     nop
    lms r0, Scratch::short_rows
    sub rows
    bcc rectangle
     nop
:   jump row + 1
     merge                      ; the row's first byte
.endif

; A tall rectangle is merged into the bitplanes a column of tiles at a time. PLOT would read and
; write each byte as well, and take a clock or two for every pixel and a dozen for every row besides.
address     = r3
pixels      = r4
low_planes  = r5                ; those of `pixels` that the colour leaves at 0
high_planes = r11
sixteen     = r6                ; from a row's low planes to its high planes

rectangle:
    sms rows, Scratch::rows
    ibt sixteen, 16
    hib pen_x, left_x
    rpix
column:
    hib r0, right_x
    sub pen_x
    bmi rectangle_done
     inc r0
    and r4, pen_x, #7
    sub pen_x, pen_x, r4
    iwt r5, PIXELS_FROM
    add r4
    add r0
    add r5
    ldw r3, r0
    add r0, r4, r4
    add r5
    ldw r0, r0
    sub pixels, r0, r3

    lms r0, Scratch::ink
    umult #4
    iwt r3, EMPTY_PLANES
    add r3, r0, r3
    ldw r0, r3
    and low_planes, r0, pixels
    inc r3
    inc r3
    ldw r0, r3
    and high_planes, r0, pixels

    lms r0, Scratch::column_eighth
    umult pen_x
    lms address, Scratch::bitmap + PkBitmap::address
    add address, r0, address
    bic r0, pen_y, #7
    add pen_y
    add r0
    add address, r0, address
    lms r12, Scratch::rows
    ldw r0, address
    move r13, r15
    or pixels
    sub low_planes
    sbk
    add r0, address, sixteen
    add address, r0, #2         ; past a tile's last row, this carries into the next tile
    ldw r0, r0
    or pixels
    sub high_planes
    sbk
    bic address, address, sixteen
    loop
     ldw r0, address
    add pen_x, pen_x, #7
    bra column
     inc pen_x

rectangle_done:
    lms r0, Scratch::rows
    add pen_y, r0, pen_y
    ibt left_slope, 0
    ibt right_slope, 0
    load_fill_constants
    jump next_trapezoid
     nop
.endif
