; What is done once for each object. It runs from ROM at five clocks a byte, so bytes count.

command     = r1
sine_x      = r2
cosine_x    = r3
sine_y      = r4
cosine_y    = r7
scale       = r10
name_point_registers

.macro next_field
    inc command
    inc command
.endmacro

.macro read_angle sine, cosine
    next_field
    ldb r0, command
    add r0
    add r11
    ldw sine, r0
    sub r5
    ldw cosine, r0
.endmacro

; Reads the PkObject at `command` up to its centre, and points R14 at its model.
.macro read_place
    next_field
    ldw r0, command
    romb
    next_field
    ldw r14, command
    next_field
    ldw centre_x, command
    next_field
    ldw centre_y, command
.endmacro

.macro read_scale
    ldw scale, command
    next_field
    sms command, Scratch::command
.endmacro

.macro read_object
    read_place
    iwt r11, SINES
    ibt r5, -128
    read_angle sine_x, cosine_x
    read_angle sine_y, cosine_y
    next_field
    read_scale
.endmacro

; destination = source * R6 / 65536, to the nearest.
.macro scale_by_r6 destination, source
    fmult r0, source
    adc destination, r0, #0
.endmacro

.macro store_scaled variable, source
    scale_by_r6 r0, source
    sms r0, variable
.endmacro

; Stores the rotation's XX, YX and YY, and leaves in R4 and R5 what a unit of z takes from x and adds
; to y. The line of sight is (R1, -R2 / 2, R8).
.macro make_flat_rotation
    move r6, cosine_x
    fmult r1, sine_y
    fmult r8, cosine_y
    move r6, sine_x
    fmult r11, sine_y
    fmult r5, cosine_y
    add r6, scale, scale
    store_scaled Scratch::xx, cosine_y
    store_scaled Scratch::yy, cosine_x
    scale_by_r6 r4, sine_y
    add r6, r6, r6
    store_scaled Scratch::yx, r11
    scale_by_r6 r5, r5
.endmacro

; The same, with the row for depth, which perspective needs. R9 is what a unit of z adds to it.
.macro make_rotation
    make_flat_rotation
    store_scaled Scratch::zx, r1
    scale_by_r6 r9, r8
    sub r0
    sub scale
    add r6, r0, r0
    store_scaled Scratch::zy, sine_x
.endmacro

.macro read_byte destination
    getb destination
    inc r14
.endmacro

; Multiplies the rotation's third column by the half depth at R14.
.macro read_depth
    read_byte r0
    mult r4, r4, r0
    mult r5, r5, r0
    sms r4, Scratch::depth_x
    sms r5, Scratch::depth_y
.endmacro

.macro store_shade slot, ramp
    hib
    add r7
    ldw r0, r0
    add ramp
    sms r0, 2 * slot
.endmacro

; A slot's shade is how nearly its vector lies along the line of sight. In (x, y, z) the vectors are
; (45, -32, 32), (0, 45, 45), (45, 32, -32), (32, -9, -54) and (-32, -54, -9), so all five follow
; from the line's x and the sum and the difference of its z and y.
; These three macros run in turn, and the last two take the register that holds their ramp.
.macro start_shading
    sms r8, Scratch::facing_z
    asr r0, r2
    add r3, r0, r8
    sub r0, r8, r0
    hib r2, r0                  ; z + y
    hib r3, r3                  ; z - y
    hib r1, r1
.endmacro

.macro shade_caps ramp
    iwt r7, SHADES
    ibt r6, 45
    ibt r0, 32
    mult r8, r0, r3
    mult r3, r3, r6
    mult r0, r6, r1
    add r8
    store_shade $20, ramp
.endmacro

.macro shade_walls ramp
    mult r0, r6, r1
    sub r8
    store_shade $22, ramp
    mult r0, r6, r2
    store_shade $21, ramp
    asr r3, r3
    ibt r0, 32
    mult r1
    sub r3, r0, r3
    ibt r0, 63
    mult r2
    asr r2, r0
    sub r0, r3, r2
    store_shade $23, ramp
    add r0, r3, r2
    store_shade $24, ramp
.endmacro

; Reads the vertex count at R14. A prism's is a byte, and each vertex makes 4 bytes of points; a
; mesh's is a word, and each makes 2.
.macro start_points bytes
    getb
    inc r14
    iwt point, POINTS
.if bytes = 4
    umult #4
.else
    getbh
    inc r14
    add r0
.endif
    add point
    sms r0, Scratch::points_end
    iwt perspective, PERSPECTIVE
.endmacro

; Goes to `clipped` unless a circle of R0 units around the centre lies well inside the bitmap.
; The next byte is executed on both paths.
.macro test_extent clipped
    umult scale
    hib
    add r6, r0, #4
    sub r7, centre_x, r6
    sub r0, centre_y, r6
    or r7, r0, r7
    lms r0, Scratch::bitmap + PkBitmap::width
    sub centre_x
    sub r6
    or r7, r0, r7
    lms r0, Scratch::bitmap + PkBitmap::height
    sub centre_y
    sub r6
    or r7
    bmi clipped
.endmacro

; An object that may cross the bitmap's edge is projected about the middle of a frame of its own, so
; that its points still fit in bytes.
.macro enter_own_frame
    iwt r0, 128
    sub centre_x, centre_x, r0
    sub centre_y, centre_y, r0
    sms centre_x, Scratch::offset_x
    sms centre_y, Scratch::offset_y
    move centre_x, r0
    move centre_y, r0
.endmacro

; Runs one of the two cores of `kind`. R0 is the model's reach in units, perspective included.
.macro enter_core kind, point_bytes
    .local clipped
    test_extent clipped
     nop
    start_core kind, point_bytes
clipped:
    enter_own_frame
    start_core .ident(.concat("clipped_", .string(kind))), point_bytes
.endmacro

; The same for a flat glyph, whose cores have two entries.
.macro enter_flat_core entry
    .local clipped
    test_extent clipped
     nop
    iwt point, POINTS
    jump flat_glyph_core + entry
     nop
clipped:
    enter_own_frame
    iwt point, POINTS
    jump clipped_flat_glyph_core + entry
     nop
.endmacro

.macro start_core core, point_bytes
    ibt r1, -128
    swap r0, centre_x
    sub centre_x, r0, r1
    swap r0, centre_y
    sub centre_y, r0, r1
    start_points point_bytes
    jump core
     nop
.endmacro

; A core is the code that runs many times for each object. It fits the cache, and stays there for
; as long as objects of its kind follow each other, even from one call to the next.
.macro begin_core name, is_clipped, is_flat
    .align 16
    .proc name
    CLIPPED = is_clipped
    FLAT = .not .blank(is_flat)
    name_point_registers
core_start:
    cache
.endmacro

.macro end_core
    .assert cached_end - core_start <= 512, error, "a core has outgrown the cache"
    .endproc
.endmacro
