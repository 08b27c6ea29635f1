/* The ring of commands in main memory. The processor stores to one address, its gather pipe appends
 * to the ring 32 bytes at a time, and the command processor reads behind it. */
#include "hardware.h"

enum cp_register {
    CONTROL = 0x02,
    CLEAR = 0x04,
    /* Each of these is two halves, the low one first. */
    BASE = 0x20,
    END = 0x24,
    HIGH_MARK = 0x28,
    LOW_MARK = 0x2C,
    UNREAD_BYTES = 0x30,
    WRITE_POINTER = 0x34,
    READ_POINTER = 0x38,
};

enum { CONTROL_READS = 1 << 0, CONTROL_FOLLOWS_PROCESSOR = 1 << 4, CLEAR_BOTH_MARKS = 3 };
enum { PE_INTERRUPTS = 0x0A, PE_ENABLE_DONE = 1 << 1, PE_CLEAR_TOKEN_AND_DONE = 3 << 2 };
enum { RING_BYTES = 256 << 10, HIGH_MARK_BYTES = 192 << 10, CHECK_EVERY_BYTES = 32 << 10 };

static uint8_t ring[RING_BYTES] PK_BUFFER;

static void set_halves(int offset, uint32_t value)
{
    *pk_register16(PK_COMMAND_PROCESSOR, offset) = (uint16_t)value;
    *pk_register16(PK_COMMAND_PROCESSOR, offset + 2) = value >> 16;
}

/* Nothing in the hardware stops the writer from lapping the reader. The count's high half is enough
 * to tell, and can be read at once. */
static void wait_for_room(void)
{
    while (*pk_register16(PK_COMMAND_PROCESSOR, UNREAD_BYTES + 2) >= HIGH_MARK_BYTES >> 16) {
    }
}

static void write_to_pipe(void *owner, uint32_t value, int size_bytes)
{
    pk_console *console = owner;
    if (size_bytes == 4)
        *pk_register32(PK_GATHER_PIPE, 0) = value;
    else if (size_bytes == 2)
        *pk_register16(PK_GATHER_PIPE, 0) = (uint16_t)value;
    else
        *(volatile uint8_t *)pk_register16(PK_GATHER_PIPE, 0) = (uint8_t)value;

    console->unchecked_fifo_bytes += size_bytes;
    if (console->unchecked_fifo_bytes >= CHECK_EVERY_BYTES) {
        console->unchecked_fifo_bytes = 0;
        wait_for_room();
    }
}

static uint32_t address_for_gx(void *owner, const void *memory)
{
    (void)owner;
    return pk_physical_address(memory);
}

/* Two dividers in the texture unit follow the bus's clock, which is why no FIFO log sets them. */
static void set_clock_dividers(void)
{
    enum { FIRST = 0x69, FIRST_ENABLED = 1 << 10, SECOND = 0x46, SECOND_ENABLED = 1 << 9 };
    pk_gx_write_bp(FIRST, FIRST_ENABLED | PK_BUS_HERTZ / 500 / 2048);
    pk_gx_write_bp(SECOND, SECOND_ENABLED | PK_BUS_HERTZ / 500 / 4224);
}

void pk_fifo_open(pk_console *console)
{
    uint32_t base = pk_physical_address(ring), last_word = base + RING_BYTES - 4;
    DCFlushRange(ring, sizeof ring);
    *pk_register16(PK_COMMAND_PROCESSOR, CONTROL) = 0;
    set_halves(BASE, base);
    set_halves(END, last_word);
    set_halves(HIGH_MARK, HIGH_MARK_BYTES);
    set_halves(LOW_MARK, RING_BYTES / 2);
    set_halves(UNREAD_BYTES, 0);
    set_halves(WRITE_POINTER, base);
    set_halves(READ_POINTER, base);
    *pk_register32(PK_PROCESSOR_INTERFACE, PK_PI_FIFO_BASE) = base;
    *pk_register32(PK_PROCESSOR_INTERFACE, PK_PI_FIFO_END) = last_word;
    *pk_register32(PK_PROCESSOR_INTERFACE, PK_PI_FIFO_WRITE) = base;
    pk_enable_gather_pipe(true);
    *pk_register16(PK_COMMAND_PROCESSOR, CLEAR) = CLEAR_BOTH_MARKS;
    *pk_register16(PK_COMMAND_PROCESSOR, CONTROL) = CONTROL_READS | CONTROL_FOLLOWS_PROCESSOR;

    console->unchecked_fifo_bytes = 0;
    pk_gx_open(
        &console->gx,
        (pk_gx_sink){.write = write_to_pipe, .physical_address = address_for_gx, .owner = console});
    set_clock_dividers();
}

void pk_fifo_finish_drawing(void)
{
    enum { SIGNAL_WHEN_DONE = 2 };
    *pk_register16(PK_PIXEL_ENGINE, PE_INTERRUPTS) = PE_ENABLE_DONE | PE_CLEAR_TOKEN_AND_DONE;
    pk_gx_write_bp(PK_BP_DRAW_DONE, SIGNAL_WHEN_DONE);
    GX_Flush();
    while (!(*pk_register32(PK_PROCESSOR_INTERFACE, PK_PI_CAUSES) & PK_PI_DRAWING_DONE)) {
    }
}

/* This runs after main has returned, when its pk_console may be gone, so it sends no command. */
void pk_fifo_close(void)
{
    while (*pk_register16(PK_COMMAND_PROCESSOR, UNREAD_BYTES + 2) ||
           *pk_register16(PK_COMMAND_PROCESSOR, UNREAD_BYTES)) {
    }
    *pk_register16(PK_COMMAND_PROCESSOR, CONTROL) = 0;
    *pk_register16(PK_PIXEL_ENGINE, PE_INTERRUPTS) = PE_CLEAR_TOKEN_AND_DONE;
    pk_enable_gather_pipe(false);
    pk_gx_close();
}
