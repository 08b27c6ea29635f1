/* The entry point, and the few things that C cannot say to a Gekko or a Broadway. */

#define HID0 1008
#define HID0_INSTRUCTION_CACHE 0x8000
#define HID0_DATA_CACHE 0x4000
#define HID2 920
#define HID2_GATHER_PIPE 0x40000000
#define HID4 1011
#define HID4_MORE_BATS 0x02000000
#define GATHER_ADDRESS 921

#define MSR_FLOATS 0x2000
#define MSR_TRANSLATION 0x0030

/* A block address translation is two registers. Each of ours maps 256 MB for reading and writing. */
#define IBAT(n) (528 + 2 * n)
#define DBAT(n) (536 + 2 * n)
#define WII_DBAT(n) (560 + 2 * n)
#define BAT_256_MB 0x1FFF
#define BAT_CACHED 0x02
#define BAT_UNCACHED 0x2A

.macro load register, value
    lis \register, (\value)@h
    ori \register, \register, (\value)@l
.endm

.macro map bat, virtual, physical, caching
    load 3, \physical + \caching
    load 4, \virtual + BAT_256_MB
    mtspr \bat + 1, 3
    mtspr \bat, 4
.endm

/* Goes on at `address` with a new machine state, and interrupts off. */
.macro continue_at address, state
    load 3, \address
    li 4, \state
    mtsrr0 3
    mtsrr1 4
    rfi
.endm

/* Loaders differ in what they leave mapped, and some leave translation or the caches off. A BAT is
 * safe to change only while translation is off. */
    .section .text.start, "ax"
    .globl pk_console_start
pk_console_start:
    continue_at untranslated - 0x80000000, MSR_FLOATS
untranslated:
    li 0, 0
    .irp bat, IBAT(1), IBAT(2), IBAT(3), DBAT(2), DBAT(3)
    mtspr \bat, 0
    .endr
    map IBAT(0), 0x80000000, 0, BAT_CACHED
    map DBAT(0), 0x80000000, 0, BAT_CACHED
    map DBAT(1), 0xC0000000, 0, BAT_UNCACHED
#ifdef HW_RVL
    /* The second 64 MB. This write to HID4 is also how Dolphin tells a Wii program. */
    mfspr 3, HID4
    oris 3, 3, HID4_MORE_BATS@h
    mtspr HID4, 3
    isync
    map WII_DBAT(4), 0x90000000, 0x10000000, BAT_CACHED
    map WII_DBAT(5), 0xD0000000, 0x10000000, BAT_UNCACHED
#endif

    /* A cache that is off holds rubbish, and one that is on may hold this program. So only one that
     * is off is emptied, by the bit that lies four below its own. */
    mfspr 3, HID0
    not 4, 3
    andi. 4, 4, HID0_INSTRUCTION_CACHE | HID0_DATA_CACHE
    or 3, 3, 4
    srwi 4, 4, 4
    or 3, 3, 4
    sync
    mtspr HID0, 3
    isync
    continue_at translated, MSR_FLOATS | MSR_TRANSLATION

translated:
    /* Round to nearest, and raise no exceptions. */
    mtfsfi 6, 0
    mtfsfi 7, 0
    load 1, stack_top
    stwu 0, -16(1)
    load 3, bss_start
    li 4, 0
    load 5, bss_size
    bl memset
    bl main
    b pk_console_exit

    .text
    .globl pk_read_ticks
pk_read_ticks:
    mftb 3
    blr

/* Setting the pipe's address also empties it. */
    .globl pk_enable_gather_pipe
pk_enable_gather_pipe:
    sync
    load 4, 0x0C008000
    mtspr GATHER_ADDRESS, 4
    mfspr 4, HID2
    lis 5, HID2_GATHER_PIPE@h
    andc 4, 4, 5
    mullw 5, 5, 3
    or 4, 4, 5
    mtspr HID2, 4
    isync
    blr
