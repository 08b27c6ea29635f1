; What a game needs to call polykiln's Super FX routine, from the 65816 or from its own GSU code.
; docs/superfx-runtime.md walks through a frame.

.ifndef PK_GSU_INCLUDED
PK_GSU_INCLUDED = 1

; Entry points, for R15. They lie in the segment GSUCODE, whose bank goes in PBR. Each ends with
; STOP, and may change every register, ROMBR, the colour and the plot mode.
.global pk_gsu_init     ; Once, before any drawing: fills the work area with tables.
.global pk_gsu_draw     ; R1: where a PkBitmap lies in RAM. Commands follow it, up to PK_END.

; In the RAM bank of the list and the bitmap, a call overwrites the first PK_GSU_SCRATCH_BYTES, and
; the work area must be left alone after pk_gsu_init. To move the work area, define PK_GSU_WORK as
; an even address when assembling.
PK_GSU_SCRATCH_BYTES = $70
.ifndef PK_GSU_WORK
PK_GSU_WORK = PK_GSU_SCRATCH_BYTES
.endif
PK_GSU_WORK_BYTES = $0F90

; A 4 bpp bitmap. It must be the one that SCBR and SCMR describe. Nothing is drawn outside it.
.struct PkBitmap
    address         .word   ; SCBR * 1024
    column_bytes    .word   ; from a tile to the next on its right: 4 * the rows of SCMR's mode
    row_bytes       .word   ; from a tile to the next below: 32
    width           .word   ; in pixels, 1 to 256
    height          .word   ; in pixels, 1 to the rows of SCMR's mode
.endstruct
; The sprite layout has column_bytes 32 and row_bytes 512, and is at most 128 by 128.

.enum
    PK_END                  ; a single word
    PK_CLEAR                ; a PkClear
    PK_GLYPH                ; a PkObject whose model is a glyph in a .bin
    PK_LETTER               ; a PkObject whose model is .letter data
    PK_MESH                 ; a PkObject whose model is the mesh in a .bin
    PK_NEXT_GLYPH           ; a quicker PK_GLYPH, after one of the same pose, depth and colours
.endenum

; Later objects cover earlier ones.
.struct PkObject
    kind            .word
    bank            .word   ; the model lies in ROM, within one bank
    model           .addr
    centre_x        .word   ; in pixels, signed, -16384 to 16383
    centre_y        .word
    angle_x         .word   ; about the x axis, 256 to a turn; the high byte is ignored
    angle_y         .word   ; about the y axis, which comes first
    scale           .word   ; 0 to 127; a unit is scale / 256 pixels
.endstruct

; Sets whole tiles to colour 0. They must lie in the bitmap.
.struct PkClear
    kind            .word
    column          .word
    row             .word
    columns         .word   ; at least 1
    rows            .word   ; at least 1
.endstruct

.endif
