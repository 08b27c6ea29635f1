; The routine's variables and tables.

; The scratch area. Its ring must lie at 0, where stepping back from it sets the sign flag.
.struct Scratch
    ring            .word 16    ; a polygon's corners, clockwise: x in the high byte, y in the low
    last_corner     .word       ; where the ring's last corner lies
    ink             .word       ; the polygon's colour, in the low byte
    resume          .addr       ; where to go after the polygon
    rows            .word
    command         .addr       ; the list's next
    bitmap          .tag PkBitmap
    column_eighth   .word       ; of the bitmap's column_bytes
    offset_x        .word       ; for a clipped object: from its own frame to the bitmap
    offset_y        .word
    points_end      .addr
    facing_z        .word       ; of the line of sight in the model's space, where $4000 is 1
    piece           .addr       ; of a letter: where its first corner lies
    slots           .word 5     ; each shade slot's colour, at twice the slot's number

    ; The rotation, times the scale. `yx` is what a unit of x adds to y, in 256ths of a pixel.
    xx              .word
    yx              .word
    yy              .word
    zx              .word
    zy              .word

    short_rows      .word       ; a rectangle of no more rows is plotted

    .union
        .struct                 ; for a glyph: half its depth, rotated
            depth_x     .word
            depth_y     .word
            depth_z     .word
        .endstruct
        .struct                 ; for .letter data
            corners     .word
            next_corner .word
            order       .addr
            pieces_left .word
        .endstruct
        .struct                 ; for a mesh
            mesh        .addr
            facing_x    .word
            facing_y    .word
            scale       .word
            ramp_length .word
            step        .word
            stack       .addr
        .endstruct
    .endunion
.endstruct

FIRST_SLOT = $20
.assert Scratch::slots = 2 * FIRST_SLOT, error, "the slots have moved"
.assert .sizeof(Scratch) <= PK_GSU_SCRATCH_BYTES, error, "the scratch area has outgrown its place"

FOCAL_LENGTH = 256              ; in pixels
WIDEST_RECTANGLE = 128 + 7      ; counted from the start of its first tile

; 32767 times the sine, by its series to the seventh power. A turn is 256.
.macro sine angle
    .local folded, square, series
    folded = 64 - .max(angle .mod 128 - 64, 64 - angle .mod 128)
    square = folded * folded
    series = 205881 - square * (84665 - square * (10445 - square * 593 / 4096) / 4096) / 4096
    .word ((1 - (angle & 128) / 64) * (folded * series / 256)) & $FFFF
.endmacro

; pk_gsu_init copies these to the work area, so that R14 and ROMBR can stay with the model.
tables:

; A turn and a quarter, so that an angle's cosine lies 64 words after its sine.
SINES = PK_GSU_WORK + * - tables
.repeat 320, angle
    sine angle
.endrepeat

; For edges of 1 to 255 rows.
RECIPROCALS = PK_GSU_WORK + * - tables
.repeat 255, index
    .word 32767 / (index + 1)
.endrepeat

; For each depth in pixels, as a signed byte: the magnification, less one, in 65536ths.
PERSPECTIVE = PK_GSU_WORK + * - tables
.repeat 256, index
    .word .min(32767, 65536 * FOCAL_LENGTH / (FOCAL_LENGTH - 128 + (index ^ 128)) - 65536) & $FFFF
.endrepeat

; A tile's row from each pixel on, in two bitplanes.
PIXELS_FROM = PK_GSU_WORK + * - tables
.repeat WIDEST_RECTANGLE + 1, pixel
    .word ($FF >> .min(pixel, 8)) * $0101
.endrepeat

; For each colour, two words with $FF in the bitplanes where it has a 0.
EMPTY_PLANES = PK_GSU_WORK + * - tables
.repeat 16, ink
    .repeat 4, plane
        .byte (~ink >> plane & 1) * $FF
    .endrepeat
.endrepeat

; The step in a ramp, by a signed byte that is 16 when its slot's vector lies along the line of sight.
SHADES = PK_GSU_WORK + * - tables
.repeat 256, index
    .byte .min(.min(index, 255 - index) / 4, 3)
.endrepeat

TABLE_BYTES = * - tables

MOST_POINTS = 735
POINTS = PK_GSU_WORK + TABLE_BYTES  ; the projected vertices, packed as in the ring
STACK = POINTS + 2 * MOST_POINTS    ; a mesh's open nodes, or where a letter's pieces start
.assert STACK + 4 * 64 <= PK_GSU_WORK + PK_GSU_WORK_BYTES, error, "the work area is too small"
