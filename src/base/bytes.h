/* Writing and reading binary data. Numbers are big-endian unless a name ends in _le. */
#pragma once

#include "base/arena.h"
#include "base/maths.h"
#include "base/text.h"
#include "runtime/common/polykiln_bytes.h"

#include <string.h>

typedef struct pk_bytes {
    const uint8_t *data;
    size_t size;
} pk_bytes;

static inline void pk_store_float(uint8_t *at, float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    pk_write32(at, bits);
}

static inline void pk_store_vector(uint8_t at[3][4], pk_vec3 vector)
{
    pk_store_float(at[0], vector.x);
    pk_store_float(at[1], vector.y);
    pk_store_float(at[2], vector.z);
}

static inline size_t pk_round_up(size_t size, size_t multiple)
{
    return (size + multiple - 1) / multiple * multiple;
}

/* Whether `size` bytes from `offset` lie inside, without overflowing. */
static inline bool pk_contains(pk_bytes bytes, uint64_t offset, uint64_t size)
{
    return offset <= bytes.size && size <= bytes.size - offset;
}

static inline bool pk_starts_with(pk_bytes bytes, const char *magic)
{
    return bytes.size >= strlen(magic) && memcmp(bytes.data, magic, strlen(magic)) == 0;
}

/* Text without the UTF-8 byte-order mark that Windows editors put before it. */
pk_bytes pk_skip_byte_order_mark(pk_bytes text);

/* A growing block of bytes or text: start with `pk_writer out = {.arena = arena}`. */
typedef struct pk_writer {
    pk_arena *arena;
    uint8_t *data;
    size_t size, capacity;
} pk_writer;

/* Makes room for `size` more bytes, and so moves `data`. */
void pk_reserve(pk_writer *out, size_t size);

/* Appends `size` bytes for the caller to fill. */
static inline uint8_t *pk_extend(pk_writer *out, size_t size)
{
    if (size >= out->capacity - out->size)
        pk_reserve(out, size);
    out->size += size;
    return out->data + out->size - size;
}

static inline void pk_put8(pk_writer *out, uint32_t value)
{
    *pk_extend(out, 1) = (uint8_t)value;
}

static inline void pk_put16(pk_writer *out, uint32_t value)
{
    pk_write16(pk_extend(out, 2), value);
}

static inline void pk_put32(pk_writer *out, uint32_t value)
{
    pk_write32(pk_extend(out, 4), value);
}

static inline void pk_put_low_bytes(pk_writer *out, uint32_t value, int size)
{
    for (int shift = 8 * (size - 1); shift >= 0; shift -= 8)
        pk_put8(out, value >> shift);
}

static inline pk_bytes pk_written(const pk_writer *out)
{
    return (pk_bytes){out->data, out->size};
}

void pk_put16_le(pk_writer *out, uint32_t value);
void pk_put32_le(pk_writer *out, uint32_t value);
void pk_put_float(pk_writer *out, float value);
void pk_put_vector(pk_writer *out, pk_vec3 vector);
void pk_put_bytes(pk_writer *out, const void *data, size_t size);
void pk_put_zeros(pk_writer *out, size_t size);
void pk_pad_to(pk_writer *out, size_t multiple);

/* These append text with no terminator. */
void pk_put_text(pk_writer *out, const char *text);
void pk_print(pk_writer *out, const char *format, ...) PK_PRINTF(2, 3);

/* What was written, as a string that lasts until the next write. */
const char *pk_written_text(pk_writer *out);

/* A checked cursor. Reading past the end gives zeros and sets `overrun`, which stays set, so a
 * whole record can be read before one check. */
typedef struct pk_reader {
    pk_bytes bytes;
    size_t offset;
    bool overrun;
} pk_reader;

/* The next `size` bytes, or NULL. */
const uint8_t *pk_take(pk_reader *in, size_t size);
uint8_t pk_get8(pk_reader *in);
uint16_t pk_get16(pk_reader *in);
uint32_t pk_get32(pk_reader *in);
uint16_t pk_get16_le(pk_reader *in);
uint32_t pk_get32_le(pk_reader *in);
float pk_get_float(pk_reader *in);
