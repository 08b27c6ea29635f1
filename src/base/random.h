/* Repeatable random numbers: SplitMix64 (Steele, Lea and Flood, 2014). Any state is a good seed. */
#pragma once

#include <stdint.h>

typedef struct pk_random {
    uint64_t state;
} pk_random;

static inline uint64_t pk_random_bits(pk_random *random)
{
    uint64_t z = random->state += 0x9E3779B97F4A7C15u;
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9u;
    z = (z ^ z >> 27) * 0x94D049BB133111EBu;
    return z ^ z >> 31;
}

static inline uint32_t pk_random_below(pk_random *random, uint32_t limit)
{
    return (uint32_t)((pk_random_bits(random) >> 32) * limit >> 32);
}

static inline float pk_random_between(pk_random *random, float low, float high)
{
    return low + (high - low) * ((float)(pk_random_bits(random) >> 40) * 0x1p-24f);
}
