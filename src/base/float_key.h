/* Sorting by floats with pk_sort_keys. */
#pragma once

#include <stdint.h>
#include <string.h>

/* Sorts as the value does, and then by the index, which is its low half. */
static inline uint64_t pk_float_key(float value, uint32_t index)
{
    uint32_t bits;
    value += 0.0f; /* -0 becomes 0 */
    memcpy(&bits, &value, sizeof bits);
    return (uint64_t)(bits >> 31 ? ~bits : bits | 1u << 31) << 32 | index;
}
