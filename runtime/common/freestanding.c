/* What a compiler calls by itself to fill and copy structures, for programs with no C library. */
#include <stddef.h>

#if !__STDC_HOSTED__

void *memset(void *destination, int value, size_t size);
void *memcpy(void *restrict destination, const void *restrict source, size_t size);

void *memset(void *destination, int value, size_t size)
{
    for (size_t i = 0; i < size; i++)
        ((unsigned char *)destination)[i] = (unsigned char)value;
    return destination;
}

void *memcpy(void *restrict destination, const void *restrict source, size_t size)
{
    for (size_t i = 0; i < size; i++)
        ((unsigned char *)destination)[i] = ((const unsigned char *)source)[i];
    return destination;
}

#endif
