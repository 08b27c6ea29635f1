#include "base/bytes.h"

#include <stdio.h>

pk_bytes pk_skip_byte_order_mark(pk_bytes text)
{
    return pk_starts_with(text, "\xEF\xBB\xBF") ? (pk_bytes){text.data + 3, text.size - 3} : text;
}

void pk_reserve(pk_writer *out, size_t size)
{
    /* One byte always stays spare, for a terminator. */
    if (size < out->capacity - out->size)
        return;
    size_t capacity = out->size + size + out->capacity / 2 + 256;
    out->data = pk_reallocate(out->arena, out->data, out->capacity, capacity);
    out->capacity = capacity;
}

void pk_put16_le(pk_writer *out, uint32_t value)
{
    pk_put16(out, __builtin_bswap16((uint16_t)value));
}

void pk_put32_le(pk_writer *out, uint32_t value)
{
    pk_put32(out, __builtin_bswap32(value));
}

void pk_put_float(pk_writer *out, float value)
{
    pk_store_float(pk_extend(out, 4), value);
}

void pk_put_vector(pk_writer *out, pk_vec3 vector)
{
    pk_put_float(out, vector.x);
    pk_put_float(out, vector.y);
    pk_put_float(out, vector.z);
}

void pk_put_bytes(pk_writer *out, const void *data, size_t size)
{
    if (size)
        memcpy(pk_extend(out, size), data, size);
}

void pk_put_zeros(pk_writer *out, size_t size)
{
    memset(pk_extend(out, size), 0, size);
}

void pk_pad_to(pk_writer *out, size_t multiple)
{
    pk_put_zeros(out, pk_round_up(out->size, multiple) - out->size);
}

void pk_put_text(pk_writer *out, const char *text)
{
    pk_put_bytes(out, text, strlen(text));
}

void pk_print(pk_writer *out, const char *format, ...)
{
    for (size_t length = 0;;) {
        pk_reserve(out, length);
        size_t room = out->capacity - out->size;
        va_list arguments;
        va_start(arguments, format);
        length = (size_t)vsnprintf((char *)out->data + out->size, room, format, arguments);
        va_end(arguments);
        if (length < room) {
            out->size += length;
            return;
        }
    }
}

const char *pk_written_text(pk_writer *out)
{
    pk_reserve(out, 0);
    out->data[out->size] = 0;
    return (const char *)out->data;
}

const uint8_t *pk_take(pk_reader *in, size_t size)
{
    in->overrun |= !pk_contains(in->bytes, in->offset, size);
    if (in->overrun)
        return NULL;
    in->offset += size;
    return in->bytes.data + in->offset - size;
}

uint8_t pk_get8(pk_reader *in)
{
    const uint8_t *at = pk_take(in, 1);
    return at ? *at : 0;
}

uint16_t pk_get16(pk_reader *in)
{
    const uint8_t *at = pk_take(in, 2);
    return at ? pk_read16(at) : 0;
}

uint32_t pk_get32(pk_reader *in)
{
    const uint8_t *at = pk_take(in, 4);
    return at ? pk_read32(at) : 0;
}

uint16_t pk_get16_le(pk_reader *in)
{
    return __builtin_bswap16(pk_get16(in));
}

uint32_t pk_get32_le(pk_reader *in)
{
    return __builtin_bswap32(pk_get32(in));
}

float pk_get_float(pk_reader *in)
{
    uint32_t bits = pk_get32(in);
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}
