; The registers that the demo uses, by their usual names.

INIDISP  = $2100
BGMODE   = $2105
BG1SC    = $2107
BG12NBA  = $210B
BG1VOFS  = $210E
VMAIN    = $2115
VMADD    = $2116
VMDATA   = $2118
M7A      = $211B
M7B      = $211C
CGADD    = $2121
CGDATA   = $2122
TM       = $212C
CGWSEL   = $2130
COLDATA  = $2132
SETINI   = $2133
MPYM     = $2135    ; with the next byte, M7A * M7B >> 8, signed

NMITIMEN = $4200
WRIO     = $4201
HTIME    = $4207
VTIME    = $4209
MDMAEN   = $420B
MEMSEL   = $420D
TIMEUP   = $4211
JOY1     = $4218
DMAP0    = $4300
BBAD0    = $4301
A1T0     = $4302
A1B0     = $4304
DAS0     = $4305

GSU_R1   = $3002
GSU_R15  = $301E
SFR      = $3030
PBR      = $3034
CFGR     = $3037
SCBR     = $3038
CLSR     = $3039
SCMR     = $303A
GSU_RAM  = $700000

FORCED_BLANK     = $80  ; INIDISP
FULL_BRIGHTNESS  = $0F
STEP_AFTER_HIGH  = $80  ; VMAIN
NEVER_BLEND      = $30  ; CGWSEL
ALL_PLANES       = $E0  ; COLDATA
IRQ_AT_POSITION  = $30  ; NMITIMEN
READ_PADS        = $01
TWO_REGISTERS    = $01  ; DMAP0
FIXED_SOURCE     = $08
GSU_RUNNING      = $20  ; SFR
GSU_NO_IRQ       = $80  ; CFGR
GSU_OWNS_BUSES   = $18  ; SCMR
GSU_4BPP_192     = $21

PAD_R     = $0010
PAD_L     = $0020
PAD_A     = $0080
PAD_RIGHT = $0100
PAD_LEFT  = $0200
PAD_DOWN  = $0400
PAD_UP    = $0800
PAD_START = $1000
PAD_B     = $8000

; The accumulator's width. The index registers are always 16 bits wide.
.macro bytes
    sep #$20
    .a8
.endmacro

.macro words
    rep #$20
    .a16
.endmacro
