#include "context.h"

#include <stddef.h>

#if __STDC_HOSTED__
static _Thread_local pk_gx_context *current;
#else
static pk_gx_context *current;
#endif

pk_gx_context *pk_gx_current(void)
{
    return current;
}

void pk_gx_write(uint32_t value, int size_bytes)
{
    current->sink.write(current->sink.owner, value, size_bytes);
}

void pk_gx_write_float(float value)
{
    union {
        float real;
        uint32_t bits;
    } both = {value};
    pk_gx_write(both.bits, 4);
}

uint32_t pk_gx_physical_address(const void *memory)
{
    return current->sink.physical_address(current->sink.owner, memory);
}

uint32_t pk_gx_line_address(const void *memory)
{
    return pk_gx_physical_address(memory) / PK_GX_ALIGNMENT;
}

void DCFlushRange(void *start, u32 size_bytes)
{
#if __STDC_HOSTED__
    (void)start;
    (void)size_bytes;
#else
    uintptr_t line = (uintptr_t)start / PK_GX_ALIGNMENT * PK_GX_ALIGNMENT;
    for (; line < (uintptr_t)start + size_bytes; line += PK_GX_ALIGNMENT)
        __asm__ volatile("dcbf 0, %0" : : "r"(line) : "memory");
    __asm__ volatile("sync" : : : "memory");
#endif
}

void pk_gx_write_bp(int address, uint32_t value)
{
    pk_gx_write(PK_GX_LOAD_BP, 1);
    pk_gx_write((uint32_t)address << 24 | (value & 0xFFFFFF), 4);
}

static void write_cp(int address, uint32_t value)
{
    pk_gx_write(PK_GX_LOAD_CP << 8 | address, 2);
    pk_gx_write(value, 4);
}

void pk_gx_begin_xf(int address, int count)
{
    pk_gx_write(PK_GX_LOAD_XF, 1);
    pk_gx_write((uint32_t)(count - 1) << 16 | address, 4);
}

static void write_xf_register(int number, uint32_t value)
{
    pk_gx_begin_xf(PK_XF_FIRST_REGISTER + number, 1);
    pk_gx_write(value, 4);
}

void pk_gx_write_xf_rows(int address, Mtx matrix, int columns)
{
    pk_gx_begin_xf(address, 3 * columns);
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < columns; column++)
            pk_gx_write_float(matrix[row][column]);
}

static void set(pk_gx_shadow *shadow, int number, int field, uint32_t value)
{
    uint32_t word = pk_gx_replace(shadow->values[number], field, value), bit = 1u << number % 32;
    if (word != shadow->values[number] || !(shadow->known[number / 32] & bit))
        shadow->unsent[number / 32] |= bit;
    shadow->known[number / 32] |= bit;
    shadow->values[number] = word;
}

void pk_gx_set_bp(int address, int field, uint32_t value)
{
    set(&current->bp, address, field, value);
}

void pk_gx_set_cp(int address, int field, uint32_t value)
{
    set(&current->cp, address, field, value);
}

void pk_gx_set_xf(int address, int field, uint32_t value)
{
    set(&current->xf, address - PK_XF_FIRST_REGISTER, field, value);
}

static void forget(pk_gx_shadow *shadow, int number)
{
    shadow->known[number / 32] &= ~(1u << number % 32);
}

void pk_gx_forget_cp(int address)
{
    forget(&current->cp, address);
}

void pk_gx_forget_xf(int address)
{
    forget(&current->xf, address - PK_XF_FIRST_REGISTER);
}

uint32_t pk_gx_get_bp(int address, int field)
{
    return pk_gx_unpack(field, current->bp.values[address]);
}

uint32_t pk_gx_get_cp(int address, int field)
{
    return pk_gx_unpack(field, current->cp.values[address]);
}

void pk_gx_override_bp(int address, uint32_t value)
{
    if (value == current->bp.values[address])
        return;
    pk_gx_write_bp(address, value);
    current->bp.unsent[address / 32] |= 1u << address % 32;
}

static void send(pk_gx_shadow *shadow, void (*write)(int number, uint32_t value))
{
    for (int group = 0; group < PK_BP_REGISTER_COUNT / 32; group++) {
        for (uint32_t *rest = &shadow->unsent[group]; *rest; *rest &= *rest - 1) {
            int number = 32 * group + __builtin_ctz(*rest);
            write(number, shadow->values[number]);
        }
    }
}

void pk_gx_send_changes(void)
{
    send(&current->bp, pk_gx_write_bp);
    send(&current->cp, write_cp);
    send(&current->xf, write_xf_register);
}

/* The gather pipe passes commands on 32 bytes at a time. */
void GX_Flush(void)
{
    pk_gx_send_changes();
    for (int i = 0; i < PK_GX_ALIGNMENT / 4; i++)
        pk_gx_write(PK_GX_NOP, 4);
}

void pk_gx_open(pk_gx_context *context, pk_gx_sink sink)
{
    *context = (pk_gx_context){.sink = sink};
    current = context;
    pk_gx_reset();
}

void pk_gx_close(void)
{
    current = NULL;
}
