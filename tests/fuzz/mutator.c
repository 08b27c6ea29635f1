/* Half of all mutations give one number an extreme value and keep the file well formed, which
 * libFuzzer's own seldom do. */
#include "base/bytes.h"

#include <ctype.h>

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed);

enum { GLB_SIZE_OFFSET = 8, GLB_JSON_SIZE_OFFSET = 12, GLB_JSON_OFFSET = 20, GLB_ALIGNMENT = 4 };

static size_t pick(uint64_t *state, size_t count)
{
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    return (size_t)(*state >> 33) % count;
}

static uint32_t load32_le(const uint8_t *at)
{
    return __builtin_bswap32(pk_read32(at));
}

static void add32_le(uint8_t *at, size_t amount)
{
    pk_write32(at, __builtin_bswap32(load32_le(at) + (uint32_t)amount));
}

static void change_word(uint64_t *state, uint8_t *data, size_t size, bool is_little_endian)
{
    /* As floats, the last ones are 1e9, the greatest, the least, infinity and not a number. */
    static const uint32_t words[] = {0,          1,          0x7FFF,     0x8000,     0xFFFF,
                                     0x7FFFFFFF, 0x80000000, 0xFFFFFFFF, 0x4E6E6B28, 0x7F7FFFFF,
                                     0xFF7FFFFF, 0x7F800000, 0x7FC00000};
    uint32_t word = words[pick(state, PK_COUNT(words))];
    if (word <= UINT16_MAX && pick(state, 2))
        pk_write16(data + 2 * pick(state, size / 2), word);
    else
        pk_write32(data + 4 * pick(state, size / 4),
                   is_little_endian ? __builtin_bswap32(word) : word);
}

static bool is_of_number(uint8_t character)
{
    return isdigit(character) || character == '.' || character == '-';
}

/* The text is data[first] to data[end - 1]. Gives the new size, which changes by whole words. */
static size_t change_number(uint64_t *state, pk_writer file, size_t first, size_t end)
{
    static const char *const numbers[] = {
        "0",    "1",     "2",    "3",   "-1",    "255",        "65536",      "1e-30", "1e-44",
        "1e-6", "30000", "1e19", "1e9", "-3e38", "2147483647", "4294967295", "3e38",  "1e300"};
    size_t start = first + pick(state, end - first);
    while (start < end && !isdigit(file.data[start]))
        start++;
    size_t stop = start;
    while (start > first && is_of_number(file.data[start - 1]))
        start--;
    while (stop < end && is_of_number(file.data[stop]))
        stop++;
    const char *number = numbers[pick(state, PK_COUNT(numbers))];
    size_t length = strlen(number), room = stop - start;
    size_t growth = length > room ? pk_round_up(length - room, GLB_ALIGNMENT) : 0;
    if (file.size + growth > file.capacity)
        return file.size;
    memmove(file.data + stop + growth, file.data + stop, file.size - stop);
    for (size_t i = 0; i < room + growth; i++)
        file.data[start + i] = i < length ? (uint8_t)number[i] : ' ';
    return file.size + growth;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed)
{
    uint64_t state = seed;
    if (size <= GLB_JSON_OFFSET || pick(&state, 2))
        return LLVMFuzzerMutate(data, size, max_size);
    pk_writer file = {.data = data, .size = size, .capacity = max_size};
    if (data[0] == '<' || data[0] == '{')
        return change_number(&state, file, 0, size);

    bool is_glb = pk_starts_with(pk_written(&file), "glTF");
    size_t json_bytes = is_glb ? load32_le(data + GLB_JSON_SIZE_OFFSET) : 0;
    if (!json_bytes || json_bytes > size - GLB_JSON_OFFSET || !pick(&state, 4)) {
        change_word(&state, data, size, is_glb);
        return size;
    }
    size_t new_size = change_number(&state, file, GLB_JSON_OFFSET, GLB_JSON_OFFSET + json_bytes);
    add32_le(data + GLB_SIZE_OFFSET, new_size - size);
    add32_le(data + GLB_JSON_SIZE_OFFSET, new_size - size);
    return new_size;
}
