/* Numbers as blocks store them, read and written alike on any machine and at any address. */
#ifndef POLYKILN_BYTES_H
#define POLYKILN_BYTES_H

#include "polykiln_maths.h"

/* Big-endian. */
typedef uint8_t pk_stored16[2], pk_stored32[4], pk_stored_float[4];

static inline uint32_t pk_read16(const pk_stored16 bytes)
{
    return (uint32_t)bytes[0] << 8 | bytes[1];
}

static inline uint32_t pk_read32(const pk_stored32 bytes)
{
    return pk_read16(bytes) << 16 | pk_read16(bytes + 2);
}

static inline void pk_write16(pk_stored16 bytes, uint32_t value)
{
    bytes[0] = (uint8_t)(value >> 8);
    bytes[1] = (uint8_t)value;
}

static inline void pk_write32(pk_stored32 bytes, uint32_t value)
{
    pk_write16(bytes, value >> 16);
    pk_write16(bytes + 2, value);
}

static inline float pk_read_float(const pk_stored_float bytes)
{
    pk_float_bits both;
    both.bits = pk_read32(bytes);
    return both.real;
}

#endif
