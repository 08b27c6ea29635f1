/* The inside of the decoder: decode.c is the RSP, rdp_state.c the RDP's registers, and
 * tmem_state.c its texture memory. */
#pragma once

#include "n64/format/decode.h"
#include "n64/format/tmem_load.h"

typedef struct pk_n64_machine {
    pk_job *job;
    const pk_n64_block *block;
    uint32_t offset; /* of the command in hand */
    pk_n64_state state;

    /* Bits that the list has set. The others are the game's, and are taken to be right. */
    uint32_t known_geometry_mode, known_other_mode_high;
    bool has_image;

    /* What earlier work may still be reading. */
    bool pipe_is_busy, tmem_is_busy;
    uint8_t busy_tiles;

    /* Triangles check the state only if it has changed. */
    bool modes_are_checked;
    uint8_t checked_tiles, tiles_in_use;

    uint8_t tmem_contents[PK_TMEM_WORDS];
    uint32_t tmem_load_offsets[PK_TMEM_WORDS];
    uint32_t tile_bytes[PK_TILE_COUNT]; /* of the checked tiles, without a palette */
    uint32_t palette_bytes[PK_TILE_COUNT];
    uint32_t tmem_work; /* words loaded and texels checked so far */
} pk_n64_machine;

/* Fails with the offset of the command in hand. */
bool pk_n64_refuse(const pk_n64_machine *machine, const char *format, ...) PK_PRINTF(2, 3);

/* Turns a segmented address into an offset from which `size_bytes` lie inside `section`. `what`
 * is a plural, for the message. */
bool pk_n64_resolve(const pk_n64_machine *machine, const char *what, uint32_t address,
                    uint32_t size_bytes, const pk_section *section, uint32_t *offset);

bool pk_n64_run_rdp_command(pk_n64_machine *machine, pk_gfx command);
bool pk_n64_change_other_mode(pk_n64_machine *machine, bool is_high, uint32_t clear, uint32_t set);

/* Checks that the modes, the combiner and the tiles that it samples can draw a triangle. */
bool pk_n64_check_modes(pk_n64_machine *machine);

/* Runs LoadBlock, LoadTile or LoadTLUT, whose tile and image have been set. */
bool pk_n64_load_tmem(pk_n64_machine *machine, pk_gfx command);

/* Checks that all that a tile can read has been loaded, in the way that it is read. */
bool pk_n64_check_tile(pk_n64_machine *machine, uint32_t index);
