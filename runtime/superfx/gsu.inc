; The GSU's instructions as ca65 macros. Use them after `.setcpu "none"`.
;
; The chip takes an operation's source and destination from the prefixes FROM, TO and WITH, and
; uses R0 where there is none. These macros name both, destination first, and emit the prefixes:
;
;     add r3, r1, r2    ; r3 = r1 + r2:  FROM r1, TO r3, ADD r2
;     add #2            ; r0 = r0 + 2
;     hib r1, r8        ; r1 = r8 >> 8
;     ldw r2, r9        ; r2 = the word at r9
;
; The one byte after a branch, a jump or LOOP is executed on both paths. It is written indented.

.repeat 16, number
    .ident(.sprintf("GSU_R%d", number)) = number
.endrepeat
.define r0 ::GSU_R0
.define r1 ::GSU_R1
.define r2 ::GSU_R2
.define r3 ::GSU_R3
.define r4 ::GSU_R4
.define r5 ::GSU_R5
.define r6 ::GSU_R6
.define r7 ::GSU_R7
.define r8 ::GSU_R8
.define r9 ::GSU_R9
.define r10 ::GSU_R10
.define r11 ::GSU_R11
.define r12 ::GSU_R12
.define r13 ::GSU_R13
.define r14 ::GSU_R14
.define r15 ::GSU_R15

; ALT1 to ALT3 choose among the meanings of the opcode that follows. 0 emits nothing.
.macro gsu_opcode alt, opcode
    .if alt
        .byte $3C + alt
    .endif
    .byte opcode
.endmacro

.macro from source
    .byte $B0 + source
.endmacro

.macro to destination
    .byte $10 + destination
.endmacro

.macro with register
    .byte $20 + register
.endmacro

.macro gsu_prefixes destination, source
    .ifnblank destination
        .if destination = source && source <> r0
            with source
        .else
            .if source <> r0
                from source
            .endif
            .if destination <> r0
                to destination
            .endif
        .endif
    .endif
.endmacro

.macro gsu_unary alt, opcode, destination, source
    gsu_prefixes destination, source
    gsu_opcode alt, opcode
.endmacro

; The operand is a register, or #0 to #15. AND and OR have no form for R0.
.macro gsu_binary alt, opcode, first, second, third
    .ifnblank second
        gsu_prefixes first, second
        gsu_binary alt, opcode, third
    .elseif .match(.left(1, {first}), #)
        .assert (.right(.tcount({first}) - 1, {first})) < 16, error, "the constant is over 15"
        gsu_opcode alt + 2, opcode + (.right(.tcount({first}) - 1, {first}))
    .else
        .assert first <> r0 || (opcode <> $70 && opcode <> $C0), error, "R0 cannot stand here"
        gsu_opcode alt, opcode + first
    .endif
.endmacro

.macro gsu_branch opcode, target
    .byte opcode
    .assert target - (* + 1) >= -128 && target - (* + 1) < 128, error, "the branch is too long"
    .byte <(target - (* + 1))
.endmacro

.macro gsu_memory alt, opcode, destination, source, address
    .assert address < 12, error, "only R0 to R11 can hold an address"
    gsu_unary alt, opcode + address, destination, source
.endmacro

.macro gsu_short_address alt, register, address
    .assert (address) & $FE01 = 0, error, "a short address is even and below $200"
    gsu_opcode alt, $A0 + register
    .byte <((address) / 2)
.endmacro

; Control. LOOP counts R12 down and goes to R13 unless it reaches 0.
.define stop    gsu_opcode 0, $00
.define nop     gsu_opcode 0, $01
.define cache   gsu_opcode 0, $02
.define loop    gsu_opcode 0, $3C
.define bra     gsu_branch $05,
.define bne     gsu_branch $08,
.define beq     gsu_branch $09,
.define bpl     gsu_branch $0A,
.define bmi     gsu_branch $0B,
.define bcc     gsu_branch $0C,
.define bcs     gsu_branch $0D,
.define jump    iwt r15,

; R11 = the address that lies 1 to 4 bytes after the next instruction's.
.define link    gsu_opcode 0, $90 +

; Arithmetic. MULT and UMULT take the low bytes. FMULT multiplies by R6 and keeps the high word,
; with the next bit in the carry. MERGE joins the high bytes of R7 and R8.
.define add     gsu_binary 0, $50,
.define adc     gsu_binary 1, $50,
.define sub     gsu_binary 0, $60,
.define and     gsu_binary 0, $70,
.define bic     gsu_binary 1, $70,
.define mult    gsu_binary 0, $80,
.define umult   gsu_binary 1, $80,
.define or      gsu_binary 0, $C0,
.define lsr     gsu_unary 0, $03,
.define rol     gsu_unary 0, $04,
.define swap    gsu_unary 0, $4D,
.define not     gsu_unary 0, $4F,
.define merge   gsu_unary 0, $70,
.define sex     gsu_unary 0, $95,
.define asr     gsu_unary 0, $96,
.define lob     gsu_unary 0, $9E,
.define fmult   gsu_unary 0, $9F,
.define hib     gsu_unary 0, $C0,
.define inc     gsu_opcode 0, $D0 +
.define dec     gsu_opcode 0, $E0 +

; Pixels. PLOT draws at (R1, R2) and steps R1. RPIX writes out the pixels that PLOT still holds.
.define plot    gsu_opcode 0, $4C
.define rpix    gsu_opcode 1, $4C
.define color   gsu_opcode 0, $4E
.define cmode   gsu_opcode 1, $4E

; ROMB sets the bank that GETB reads, and SBK stores R0 where the last load came from.
.define romb    gsu_opcode 3, $DF
.define sbk     gsu_opcode 0, $90

; The ROM byte at R14, which arrives five clocks after R14 changes. These leave the flags alone.
.macro getb destination
    gsu_unary 0, $EF, destination, r0
.endmacro

; Replaces the high byte of R0.
.define getbh   gsu_opcode 1, $EF

.macro move destination, source
    with source
    to destination
.endmacro

; A move that sets the sign and zero flags.
.macro moves destination, source
    with destination
    from source
.endmacro

; A signed byte, and a word.
.macro ibt register, value
    .byte $A0 + register, <(value)
.endmacro

.macro iwt register, value
    .byte $F0 + register
    .word (value) & $FFFF
.endmacro

.macro ldw destination, address
    gsu_memory 0, $40, destination, r0, address
.endmacro

.macro ldb destination, address
    gsu_memory 1, $40, destination, r0, address
.endmacro

.macro stw source, address
    gsu_memory 0, $30, r0, source, address
.endmacro

.macro lms destination, address
    gsu_short_address 1, destination, address
.endmacro

.macro sms source, address
    gsu_short_address 2, source, address
.endmacro
