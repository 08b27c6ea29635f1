; What the demo's files share: where things lie, and what src/superfx/rom.c writes.

.p816
.i16
.include "polykiln.inc"
.include "snes.inc"

; The bitmap is 256 by 192 pixels, as tiles that run down each column.
COLUMNS      = 32
ROWS         = 24
TILE_BYTES   = 32
COLUMN_BYTES = ROWS * TILE_BYTES
FIRST_LINE   = 17

; In the GSU's RAM.
LIST   = PK_GSU_WORK + PK_GSU_WORK_BYTES
BITMAP = $A000

; In VRAM, counted in words. The first buffer is at 0.
SECOND_BUFFER = COLUMNS * COLUMN_BYTES / 2
TILE_MAP      = 2 * SECOND_BUFFER

BLOCK_BANK = 1
MAX_SCALE  = 127

.struct Tiles
    column      .word
    row         .word
    columns     .word
    rows        .word
.endstruct

.struct Actor
    model       .addr
    offset_x    .word   ; in units from the middle of the bitmap, signed
    offset_y    .word
.endstruct

; The actors follow it.
.struct Stage
    palette     .word 16
    kind        .word
    actor_count .word
    scale       .word
    angle_x     .word
    angle_y     .word
    spin_x      .word   ; for each frame
    spin_y      .word
    tiles       .res (::MAX_SCALE + 1) * .sizeof(Tiles)   ; what to clear and copy at each scale
.endstruct

.import __STAGE_START__
stage  = __STAGE_START__
actors = stage + .sizeof(Stage)

.global main, irq, start_display, present, run_gsu
.globalzp pad, period, tiles
