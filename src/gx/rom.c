#include "gx/rom.h"

#include "runtime/gx/registers.h"

/* The header has a word for each section in each of three tables. runtime/gx/console/dol.ld uses
 * the first of the 7 sections of code and the first of the 11 of data. */
enum {
    FILE_OFFSETS = 0x00,
    ADDRESSES = 0x48,
    SIZES = 0x90,
    ZEROED_ADDRESS = 0xD8,
    ZEROED_SIZE = 0xDC,
    BLOCK_SECTION = 8,
};

/* Loaders run from here up while they load, on both consoles, and none is bound to accept a section
 * in the Wii's second memory. */
#define LOADER_ADDRESS 0x81200000u

bool pk_write_dol(pk_job *job, pk_bytes demo, pk_bytes block, const char *path, pk_bytes *dol)
{
    if (!demo.size)
        return pk_fail(job,
                       "%s: this polykiln was built without clang and lld, so it has no demo to "
                       "put in a .dol; install them and build it again, or write a .dff, which "
                       "Dolphin plays",
                       path);

    uint32_t address = pk_read32(demo.data + ZEROED_ADDRESS) + pk_read32(demo.data + ZEROED_SIZE);
    size_t size = pk_round_up(block.size, PK_GX_ALIGNMENT), room = LOADER_ADDRESS - address;
    if (size > room)
        return pk_fail(job,
                       "%s: the model takes %zu bytes, and a .dol has room for %zu; use fewer "
                       "triangles or smaller textures, or write a .bin for a game to load",
                       path, size, room);

    pk_writer out = {.arena = &job->arena};
    pk_reserve(&out, demo.size + size);
    pk_put_bytes(&out, demo.data, demo.size);
    pk_put_bytes(&out, block.data, block.size);
    pk_put_zeros(&out, size - block.size);
    uint8_t *entry = out.data + 4 * BLOCK_SECTION;
    pk_write32(entry + FILE_OFFSETS, (uint32_t)demo.size);
    pk_write32(entry + ADDRESSES, address);
    pk_write32(entry + SIZES, (uint32_t)size);
    *dol = pk_written(&out);
    return true;
}
