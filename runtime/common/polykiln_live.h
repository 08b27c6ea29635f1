/* Live materials: those whose texture a game scrolls, or whose colour it changes, while the block
 * stays as it is. The settings mark them with "scroll" and "recolor". Nothing is allocated.
 *
 *     pk_live_material live[LEVEL_LIVE_COUNT];
 *     pk_reset_live_materials(block, live);                                    once
 *     live[pk_find_live_material(block, "water")].scroll[0] += 0.2f * seconds; each frame
 *
 * pk_gx_set_live_materials, or pk_n64_store_live_materials, then hands them to the console.
 * A block is a model's `.bin` or an array of its `.c`, and is trusted. */
#ifndef POLYKILN_LIVE_H
#define POLYKILN_LIVE_H

#include "polykiln_block.h"
#include "polykiln_maths.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct pk_live_material {
    /* Added to the UVs, so 1 is a whole texture. An axis that clamps stays where it is. */
    float scroll[2];
    /* Replaces the material's colour: sRGB, and an alpha that only a blended material uses. */
    uint8_t color[4];
} pk_live_material;

int pk_live_material_count(const void *block);

/* Its index, or -1. Of several with one name, the first is found. */
int pk_find_live_material(const void *block, const char *name);

/* Sets each to what the model was built with. */
void pk_reset_live_materials(const void *block, pk_live_material *materials);

/* The rest is for the consoles' runtimes, and for the compiler. */

#define PK_LIVE_TAG "LIVE"

enum { PK_MAX_LIVE_MATERIALS = 255 };

typedef struct pk_live_record {
    pk_stored32 name; /* from the start of the section */
    uint8_t color[4];
    uint8_t periods[2]; /* in textures: 1 repeats, 2 mirrors, and 0 does not scroll */
    uint8_t recolors, unused;
    /* Only on the N64: what multiplies the colour, and the texture's size. */
    uint8_t factor[4];
    pk_stored16 sides[2];
} pk_live_record;

/* The start of the section. The records follow, and then their names. */
typedef struct pk_live_table {
    pk_stored16 count;
    uint8_t segment, end_opcode; /* only on the N64 */
} pk_live_table;

/* NULL if the block has no live material. */
static inline const pk_live_table *pk_find_live_table(const void *block)
{
    return (const pk_live_table *)pk_section_at(block, PK_LIVE_TAG);
}

static inline const pk_live_record *pk_live_records(const pk_live_table *table)
{
    return (const pk_live_record *)(table + 1);
}

/* A scroll brought within one period: from 0 up to it. */
static inline float pk_wrap_scroll(float scroll, int period)
{
    /* A larger float has no fraction. */
    if (!period || !(pk_absolute(scroll) < 0x1p24f))
        return 0;
    int32_t whole = (int32_t)scroll;
    float rest = scroll - (float)(whole - whole % period);
    return rest < 0 ? rest + (float)period : rest;
}

#ifdef __cplusplus
}
#endif

#endif
