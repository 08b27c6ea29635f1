#include "superfx/rom.h"

#include "superfx/stage.h"

/* The demo's whole first bank, or nothing. */
extern const pk_bytes pk_sfx_demo;

/* Offsets in the file, as runtime/superfx/demo/demo.cfg lays it out. */
enum {
    STAGE_OFFSET = 0x4000,
    TITLE_OFFSET = 0x7FC0,
    TITLE_BYTES = 21,
    COMPLEMENT_OFFSET = 0x7FDC,
    BLOCK_OFFSET = PK_SFX_BANK_BYTES,
    ROM_BYTES = 2 * PK_SFX_BANK_BYTES,

    BLOCK_ADDRESS = 0x8000, /* in its bank */
    MAX_ACTORS = 2000,      /* their list fills the GSU's RAM up to the bitmap */
};

static void put_words(pk_writer *out, const int *words, size_t count)
{
    for (size_t i = 0; i < count; i++)
        pk_put16_le(out, (uint16_t)words[i]);
}

/* A Stage and its Actors, as in runtime/superfx/demo/demo.inc. */
static void put_stage(pk_writer *out, const pk_sfx_stage *stage, const pk_sfx_palette *palette)
{
    for (int i = 0; i < PK_SFX_COLORS; i++)
        pk_put16_le(out, palette->colors[i]);
    int head[] = {stage->kind,    (int)stage->actors.count, stage->scale,
                  stage->angle_x, stage->angle_y,           stage->spin_x,
                  stage->spin_y};
    put_words(out, head, PK_COUNT(head));
    for (int scale = 0; scale <= PK_SFX_MAX_SCALE; scale++) {
        pk_sfx_tiles tiles = pk_sfx_tiles_in_use(stage, scale);
        int words[] = {tiles.column, tiles.row, tiles.columns, tiles.rows};
        put_words(out, words, PK_COUNT(words));
    }
    for (uint32_t i = 0; i < stage->actors.count; i++) {
        pk_sfx_actor actor = stage->actors.items[i];
        int words[] = {BLOCK_ADDRESS + (int)actor.model_offset, actor.x, actor.y};
        put_words(out, words, PK_COUNT(words));
    }
}

static void set_title(uint8_t *rom, const char *title)
{
    for (int length = 0; *title && length < TITLE_BYTES; title++)
        if (*title >= ' ' && *title <= '~')
            rom[TITLE_OFFSET + length++] = (uint8_t)*title;
}

/* The four bytes add up to the same whatever the sum is, and the demo starts with a valid pair. */
static void set_checksum(pk_arena *arena, uint8_t *rom)
{
    uint16_t sum = 0;
    for (int i = 0; i < ROM_BYTES; i++)
        sum += rom[i];
    pk_writer pair = {.arena = arena};
    pk_put16_le(&pair, (uint16_t)~sum);
    pk_put16_le(&pair, sum);
    memcpy(rom + COMPLEMENT_OFFSET, pair.data, pair.size);
}

bool pk_sfx_make_rom(pk_job *job, pk_bytes block, const char *title, pk_bytes *rom)
{
    if (pk_sfx_demo.size == 0)
        return pk_fail(job, "this polykiln was built without ca65 and ld65, so it cannot write a "
                            ".sfc; install cc65 and build it again, or write a .bin");
    pk_sfx_block contents;
    if (!pk_sfx_read_block(job, block, &contents))
        return false;
    pk_sfx_stage stage = pk_sfx_set_stage(&job->arena, &contents);
    if (stage.actors.count == 0 || stage.actors.count > MAX_ACTORS)
        return pk_fail(job, "the demo shows 1 to %d glyphs, and this text has %u; write a .bin",
                       MAX_ACTORS, stage.actors.count);
    pk_writer table = {.arena = &job->arena};
    put_stage(&table, &stage, &contents.palette);

    uint8_t *bytes = PK_NEW(&job->arena, uint8_t, ROM_BYTES);
    memcpy(bytes, pk_sfx_demo.data, pk_sfx_demo.size);
    memcpy(bytes + STAGE_OFFSET, table.data, table.size);
    memcpy(bytes + BLOCK_OFFSET, block.data, block.size);
    set_title(bytes, title);
    set_checksum(&job->arena, bytes);
    *rom = (pk_bytes){bytes, ROM_BYTES};
    return true;
}
