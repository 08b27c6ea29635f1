#include "n64/rom_boot.h"

#include "base/platform.h"

#include <zlib.h>

enum { ENTRY = 0x08, CHECKSUMS = 0x10, BOOT_START = 0x40, BOOT_END = 0x1000 };
enum { BOOT_BYTES = BOOT_END - BOOT_START, CHECKED_BYTES = 1 << 20, TABLE_OF_6105 = 0x750 };

typedef struct lock_chip {
    int number;
    uint32_t boot_crc, seed;
    uint32_t entry_excess; /* its boot block takes this from the header's entry point */
} lock_chip;

/* The PAL chips 7101, 7103, 7105 and 7106 share the boot blocks of 6102, 6103, 6105 and 6106. */
static const lock_chip chips[] = {
    {6102, 0x90BB6CB5, 0xF8CA4DDC, 0},        {6101, 0x6170A4A1, 0xF8CA4DDC, 0},
    {6103, 0x0B050EE0, 0xA3886759, 0x100000}, {6105, 0x98BC2C86, 0xDF26F436, 0},
    {6106, 0xACC8580A, 0x1FEA617A, 0x200000}, {7102, 0x009E9EA3, 0xF8CA4DDC, 0},
};

/* Runs the CRC backwards from the wanted value, to find the four bytes that lead there. */
void pk_pass_for_6102(uint8_t *rom)
{
    const uint32_t polynomial = 0xEDB88320;
    uint32_t state = ~chips[0].boot_crc;
    for (int bit = 0; bit < 32; bit++)
        state = state >> 31 ? (state ^ polynomial) << 1 | 1 : state << 1;
    state ^= ~(uint32_t)crc32(0, rom + BOOT_START, BOOT_BYTES - 4);
    pk_write32(rom + BOOT_END - 4, __builtin_bswap32(state));
}

static uint32_t fold(const lock_chip *chip, uint32_t first, uint32_t second, uint32_t third)
{
    if (chip->number == 6106)
        return first * second + third;
    return chip->number == 6103 ? (first ^ second) + third : first ^ second ^ third;
}

/* Six running values over the program's words, folded into two. */
static void store_checksums(const lock_chip *chip, uint8_t *rom)
{
    uint32_t sum = chip->seed, carries = sum, parity = sum;
    uint32_t turned_sum = sum, chosen = sum, mixed = sum;
    for (uint32_t offset = 0; offset < CHECKED_BYTES; offset += 4) {
        uint32_t word = pk_read32(rom + BOOT_END + offset);
        uint32_t turned = word << word % 32 | word >> -word % 32;
        sum += word;
        carries += sum < word;
        parity ^= word;
        turned_sum += turned;
        chosen ^= word < chosen ? turned : sum ^ word;
        mixed += word ^ (chip->number == 6105 ? pk_read32(rom + TABLE_OF_6105 + offset % 256)
                                              : turned_sum);
    }
    pk_write32(rom + CHECKSUMS, fold(chip, sum, carries, parity));
    pk_write32(rom + CHECKSUMS + 4, fold(chip, turned_sum, chosen, mixed));
}

/* Dumps come with the bytes of each word in three orders, which the header's first byte shows. */
static bool copy_boot_block(pk_bytes file, uint8_t *rom)
{
    if (file.size == BOOT_BYTES) {
        memcpy(rom + BOOT_START, file.data, BOOT_BYTES);
        return true;
    }
    for (int swap = 0; swap < 4 && file.size >= BOOT_END; swap++)
        if (file.data[swap] == 0x80 && file.data[1 ^ swap] == 0x37) {
            for (int i = BOOT_START; i < BOOT_END; i++)
                rom[i] = file.data[i ^ swap];
            return true;
        }
    return false;
}

bool pk_install_ipl3(pk_job *job, const char *path, uint8_t *rom)
{
    pk_bytes file;
    if (!pk_read_file(job, &job->arena, path, &file))
        return false;
    if (!copy_boot_block(file, rom))
        return pk_fail(job,
                       "%s is no boot block; --ipl3 takes the %d bytes alone, or a file that "
                       "starts with a ROM's header and them",
                       path, BOOT_BYTES);
    uint32_t crc = (uint32_t)crc32(0, rom + BOOT_START, BOOT_BYTES);
    const lock_chip *chip = chips;
    while (chip < chips + PK_COUNT(chips) && chip->boot_crc != crc)
        chip++;

    if (chip == chips + PK_COUNT(chips)) {
        if (file.size > BOOT_END)
            return pk_fail(job,
                           "%s has boot code that polykiln does not know, which may go on past "
                           "4096 bytes; from libdragon, take ipl3_compat.z64",
                           path);
        pk_note(job,
                "%s is taken for a boot block that loads a mebibyte and checks no sum, as "
                "libdragon's ipl3_compat.z64 does",
                path);
        return true;
    }
    if (chip->number == 7102)
        return pk_fail(job,
                       "%s is the boot block of CIC 7102, which loads a program elsewhere; take "
                       "that of 6102 or 7101",
                       path);
    pk_write32(rom + ENTRY, pk_read32(rom + ENTRY) + chip->entry_excess);
    store_checksums(chip, rom);
    return true;
}
