#include "superfx/stage.h"

enum {
    TILE_PIXELS = 8,
    ROUNDING_PIXELS = 2,
    BUFFER_COUNT = 2,
    TILES_IN_ONE_BLANK = 264, /* what runtime/superfx/demo/display.s copies, with some to spare */
    MESH_TILT = -14,          /* its top towards the viewer */
};

/* In pixels from the middle of the bitmap. `right` and `bottom` lie outside. */
typedef struct extent {
    int left, top, right, bottom;
} extent;

/* All that the actors can cover as they turn. */
static extent sweep(const pk_sfx_stage *stage, int scale)
{
    float radius = (float)(stage->radius * scale) / 256, sine = radius / PK_SFX_FOCAL_PIXELS;
    int reach = (int)(radius / sqrtf(1 - sine * sine)) + ROUNDING_PIXELS;
    extent all = {0};
    for (uint32_t i = 0; i < stage->actors.count; i++) {
        int x = stage->actors.items[i].x * scale >> 8, y = stage->actors.items[i].y * scale >> 8;
        all = (extent){pk_min(all.left, x - reach), pk_min(all.top, y - reach),
                       pk_max(all.right, x + reach + 1), pk_max(all.bottom, y + reach + 1)};
    }
    return all;
}

static int tile_at(int from_middle, int size)
{
    return pk_clamp(size / 2 + from_middle, 0, size - 1) / TILE_PIXELS;
}

pk_sfx_tiles pk_sfx_tiles_in_use(const pk_sfx_stage *stage, int scale)
{
    extent all = sweep(stage, pk_min(scale + BUFFER_COUNT, PK_SFX_MAX_SCALE));
    int column = tile_at(all.left, PK_STAGE_WIDTH), row = tile_at(all.top, PK_STAGE_HEIGHT);
    return (pk_sfx_tiles){column, row, tile_at(all.right - 1, PK_STAGE_WIDTH) + 1 - column,
                          tile_at(all.bottom - 1, PK_STAGE_HEIGHT) + 1 - row};
}

static bool is_in_view(extent all)
{
    return pk_max(-all.left, all.right) <= PK_STAGE_WIDTH / 2 &&
           pk_max(-all.top, all.bottom) <= PK_STAGE_HEIGHT / 2;
}

/* The largest that keeps all in view, less up to a third if a picture then goes in one blank. */
static int choose_scale(const pk_sfx_stage *stage)
{
    int largest = PK_SFX_MAX_SCALE;
    while (largest > 1 && !is_in_view(sweep(stage, largest)))
        largest--;
    for (int scale = largest; 3 * scale >= 2 * largest; scale--) {
        pk_sfx_tiles tiles = pk_sfx_tiles_in_use(stage, scale);
        if (tiles.columns * tiles.rows <= TILES_IN_ONE_BLANK)
            return scale;
    }
    return largest;
}

pk_sfx_stage pk_sfx_set_stage(pk_arena *arena, const pk_sfx_block *block)
{
    pk_sfx_stage stage = {.radius = block->radius, .spin_y = 1};
    const pk_sfx_text *text = &block->text;
    for (uint32_t i = 0; i < text->placements.count; i++) {
        pk_sfx_placement at = text->placements.items[i];
        uint32_t offset = text->glyphs.items[at.glyph].offset;
        if (offset)
            PK_PUSH(arena, &stage.actors, (pk_sfx_actor){offset, at.x, at.y});
    }
    if (block->mesh_offset) {
        stage.kind = PK_SFX_MESH;
        stage.angle_x = MESH_TILT;
        PK_PUSH(arena, &stage.actors, (pk_sfx_actor){block->mesh_offset});
    } else {
        /* Letters tumble. A drawing, which has no characters, only turns. */
        stage.kind = PK_SFX_GLYPH;
        for (uint32_t i = 0; i < text->glyphs.count; i++)
            stage.spin_x |= text->glyphs.items[i].code_point != 0;
    }
    stage.scale = choose_scale(&stage);
    return stage;
}
