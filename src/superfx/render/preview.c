#include "superfx/render/preview.h"

#include "superfx/render/picture.h"
#include "superfx/stage.h"

enum { WIDTH = PK_SFX_PICTURE_WIDTH, HEIGHT = PK_SFX_PICTURE_HEIGHT };

/* Poses are the points of a Fibonacci lattice, which covers both angles evenly. */
enum { POSE_COUNT = 34, POSE_STRIDE = 21 };

typedef struct preview {
    pk_sfx_block block;
    pk_sfx_stage stage;
} preview;

static bool draw(pk_job *job, const void *model, const pk_view *view, pk_pixels picture)
{
    (void)job;
    const preview *shown = model;
    const pk_sfx_stage *stage = &shown->stage;
    uint8_t pixels[WIDTH * HEIGHT] = {0};
    pk_sfx_bitmap bitmap = {WIDTH, HEIGHT, pixels};
    for (uint32_t i = 0; i < stage->actors.count; i++) {
        pk_sfx_actor actor = stage->actors.items[i];
        pk_sfx_object object = pk_sfx_object_for(view, stage->scale);
        object.kind = stage->kind;
        object.model = shown->block.bytes.data + actor.model_offset;
        object.centre_x += actor.x * object.scale >> 8;
        object.centre_y += actor.y * object.scale >> 8;
        if (actor.model_offset)
            pk_sfx_draw(&bitmap, &object);
    }
    float beyond_the_chip = view->zoom * (float)stage->scale / PK_SFX_MAX_SCALE;
    pk_sfx_show(&bitmap, &shown->block.palette, pk_maxf(beyond_the_chip, 1), picture);
    return true;
}

bool pk_sfx_open_renderer(pk_job *job, pk_bytes bytes, pk_renderer *renderer)
{
    preview *shown = PK_NEW(&job->arena, preview, 1);
    if (!pk_sfx_read_block(job, bytes, &shown->block))
        return false;
    shown->stage = pk_sfx_set_stage(&job->arena, &shown->block);
    *renderer = (pk_renderer){WIDTH, HEIGHT, shown, draw};
    return true;
}

typedef struct cost {
    int64_t mean, most;
} cost;

/* The object is never clipped, and lies at each place within a tile in turn. */
static cost cost_of(pk_sfx_kind kind, const uint8_t *model, int scale)
{
    uint8_t pixels[WIDTH * HEIGHT];
    pk_sfx_bitmap bitmap = {WIDTH, HEIGHT, pixels};
    cost result = {0};
    for (int i = 0; i < POSE_COUNT; i++) {
        pk_sfx_object object = {kind, model, WIDTH / 2 + i % 8, HEIGHT / 2, .scale = scale};
        object.angle_x = (uint8_t)(256 * i / POSE_COUNT);
        object.angle_y = (uint8_t)(256 * i * POSE_STRIDE / POSE_COUNT);
        int clocks = (int)pk_sfx_draw(&bitmap, &object);
        result.mean += clocks;
        result.most = pk_max((int)result.most, clocks);
    }
    result.mean /= POSE_COUNT;
    return result;
}

/* `uses` says how often each of the `models` is drawn. */
static void predict(pk_sfx_kind kind, const uint8_t *const *models, const uint32_t *uses,
                    uint32_t count, pk_tree *report)
{
    static const int scales[] = {48, 96, PK_SFX_MAX_SCALE};
    pk_tree *rows = pk_add_list(report, "predicted_clocks");
    for (size_t s = 0; s < PK_COUNT(scales); s++) {
        cost all = {0};
        int64_t object_count = 0;
        for (uint32_t i = 0; i < count; i++) {
            cost one = uses[i] ? cost_of(kind, models[i], scales[s]) : (cost){0};
            all = (cost){all.mean + uses[i] * one.mean, all.most + uses[i] * one.most};
            object_count += uses[i];
        }
        pk_tree *row = pk_add_map(rows, NULL);
        pk_add_integer(row, "scale", scales[s]);
        pk_add_integer(row, "mean", all.mean);
        pk_add_integer(row, "most", all.most);
        if (object_count > 1)
            pk_add_integer(row, "mean_per_glyph", all.mean / object_count);
    }
}

void pk_sfx_predict_block(const pk_sfx_block *block, pk_tree *report)
{
    if (block->mesh_offset) {
        const uint8_t *mesh = block->bytes.data + block->mesh_offset;
        predict(PK_SFX_MESH, &mesh, &(uint32_t){1}, 1, report);
        return;
    }
    const pk_sfx_text *text = &block->text;
    const uint8_t **models = PK_NEW(report->arena, const uint8_t *, text->glyphs.count);
    uint32_t *uses = PK_NEW(report->arena, uint32_t, text->glyphs.count);
    for (uint32_t i = 0; i < text->placements.count; i++) {
        uint32_t glyph = text->placements.items[i].glyph, offset = text->glyphs.items[glyph].offset;
        models[glyph] = block->bytes.data + offset;
        uses[glyph] += offset != 0;
    }
    predict(PK_SFX_GLYPH, models, uses, text->glyphs.count, report);
}

void pk_sfx_predict_letter(pk_bytes letter, pk_tree *report)
{
    predict(PK_SFX_LETTER, &letter.data, &(uint32_t){1}, 1, report);
}
