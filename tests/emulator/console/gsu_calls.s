; Makes the calls that gsu_calls.c leaves in the GSU's RAM, and notes the beam's place around each.

.p816
.include "polykiln.inc"
.import __SERVER_LOAD__, __SERVER_RUN__, __SERVER_SIZE__

MAILBOX = $701000               ; the number of calls, which becomes 0 when they are done
CALLS   = MAILBOX + 2

.struct Call
    list        .addr           ; 0 for a call that only stops
    screen_base .byte
    screen_mode .byte
    is_cold     .word
    start       .word 2         ; the dot and the line
    finish      .word 2
.endstruct

GSU_R1 = $3002
GSU_R15 = $301E
SFR = $3030
BRAMR = $3033
PBR = $3034
CFGR = $3037
SCBR = $3038
CLSR = $3039
SCMR = $303A
GO = $20
GSU_OWNS_ROM_AND_RAM = $18
NO_IRQ = $80

INIDISP = $2100
SLHV = $2137
OPHCT = $213C
OPVCT = $213D
STAT78 = $213F
WRIO = $4201

.code
reset:
    sei
    clc
    xce
    rep #$30
    .a16
    .i16
    ldx #$01FF
    txs
    ldx #__SERVER_LOAD__
    ldy #__SERVER_RUN__
    lda #__SERVER_SIZE__ - 1
    mvn #0, #0
    sep #$20
    .a8
    lda #$80
    sta INIDISP
    sta WRIO
    lda #1
    sta BRAMR
    sta CLSR
    lda #NO_IRQ
    sta CFGR
    stz PBR
    jmp serve

; The 65816 cannot read ROM while the GSU runs.
.segment "SERVER"
beam = 0                        ; two places, in the direct page
calls_left = 8

.macro read_beam place
    lda SLHV
    lda STAT78
    .repeat 4, index
        lda OPHCT + index / 2
        sta place + index
    .endrepeat
.endmacro

; Runs the GSU from Y in the mode A.
run:
    ora #GSU_OWNS_ROM_AND_RAM
    sta SCMR
    read_beam beam
    sty GSU_R15
    lda #GO
:   bit SFR
    bne :-
    read_beam beam + 4
    stz SCMR
    rts

serve:
    ldy #pk_gsu_init
    lda #0
    jsr run
wait:
    lda MAILBOX
    beq wait
    bmi wait                    ; the RAM starts as $FF
    sta calls_left
    ldx #0
next_call:
    lda CALLS + Call::is_cold, x
    beq :+
    stz PBR                     ; which empties the cache
:   lda CALLS + Call::screen_base, x
    sta SCBR
    ldy #only_stop
    rep #$20
    lda CALLS + Call::list, x
    sta GSU_R1
    sep #$20
    beq :+
    ldy #pk_gsu_draw
:   lda CALLS + Call::screen_mode, x
    jsr run
    .repeat 8, index
        lda beam + index
        sta CALLS + Call::start + index, x
    .endrepeat
    .repeat .sizeof(Call)
        inx
    .endrepeat
    dec calls_left
    beq :+
    jmp next_call
:   lda #0
    sta MAILBOX
    jmp wait

.segment "GSUCODE"
only_stop:
    .byte $00, $01

.segment "HEADER"
    .res 13
    .byte 6                     ; 64 KiB of GSU RAM
    .res 2
    .byte "GSU CALLS            "
    .byte $20, $15, 8, 0, 1, $33, 0 ; LoROM, a GSU with a battery, 256 KiB
    .word $FFFF, 0
    .res 28
    .addr reset, reset
