#include "gx/compile/fast64_scene.h"

#include "runtime/n64/rdp.h"
#include "scene/fast64.h"
#include "texture/resize.h"

enum { LONGEST_SIDE = 1024 };

/* The image's column or row that a tile shows at a texel of its own. */
static int look_up(pk_tile_reach reach, int side, float texel)
{
    int at = (int)floorf(texel - reach.low);
    if (reach.clamps)
        at = pk_clamp(at, 0, (int)(reach.high - reach.low));
    if (reach.period == 0)
        return pk_min(at, side - 1);
    at = pk_wrap_index(at, reach.period, reach.mirrors ? PK_WRAP_MIRROR : PK_WRAP_REPEAT);
    return at * pk_min(side, reach.period) / reach.period;
}

/* What a tile shows over `spans`. A sphere map has the top of the model at its top on GX, and at
 * its bottom on the N64. */
static pk_pixels unroll(pk_arena *arena, const pk_scene *scene, const pk_material *material,
                        int tile, const float spans[2])
{
    pk_pixels image = scene->images.items[pk_tile_map(material, tile).image].pixels;
    int sides[2], *sources[2];
    for (int axis = 0; axis < 2; axis++) {
        pk_tile_reach reach = pk_reach_of(scene, material, tile, axis);
        float texels = ldexpf(spans[axis], -reach.shift);
        sides[axis] = pk_round(pk_clampf(texels, 1, LONGEST_SIDE));
        sources[axis] = PK_NEW(arena, int, sides[axis]);
        for (int i = 0; i < sides[axis]; i++)
            sources[axis][axis && material->fast64->texgen ? sides[axis] - 1 - i : i] =
                look_up(reach, axis ? image.height : image.width,
                        ((float)i + 0.5f) * texels / (float)sides[axis]);
    }
    pk_pixels unrolled = {sides[0], sides[1], PK_NEW(arena, pk_rgba, sides[0] * sides[1])};
    for (int y = 0; y < sides[1]; y++)
        for (int x = 0; x < sides[0]; x++)
            unrolled.rgba[y * sides[0] + x] =
                image.rgba[sources[1][y] * image.width + sources[0][x]];
    return unrolled;
}

/* The N64's formats I and IA are grey, and the first has its grey for its alpha. */
static void show_as_grey(pk_arena *arena, const char *format, pk_pixels *pixels)
{
    size_t count = (size_t)pixels->width * pixels->height;
    pixels->rgba = PK_COPY(arena, pixels->rgba, count);
    for (pk_rgba *pixel = pixels->rgba; pixel < pixels->rgba + count; pixel++) {
        uint8_t grey = (uint8_t)((54 * pixel->r + 183 * pixel->g + 19 * pixel->b + 128) >> 8);
        *pixel = (pk_rgba){grey, grey, grey, format[1] == 'A' ? pixel->a : grey};
    }
}

/* Gives what the material's UVs must be multiplied by. */
static pk_vec2 settle_maps(pk_arena *arena, const pk_material *source, pk_scene *scene,
                           pk_material *settled)
{
    const pk_fast64 *own = source->fast64;
    bool is_plain = pk_samples_plainly(scene, source);
    float spans[2] = {1, 1}, scales[2] = {1, 1};
    for (int axis = 0; axis < 2 && !is_plain; axis++) {
        float per_uv = pk_texels_per_uv(scene, source, axis);
        spans[axis] = own->texgen ? per_uv + 1 : pk_common_span(scene, source, axis);
        scales[axis] = own->texgen ? 1 : per_uv / spans[axis];
    }
    for (int tile = 0; tile < pk_texture_count(own); tile++) {
        pk_map *map = &settled->maps[tile ? PK_MAP_SECOND : PK_MAP_COLOR];
        pk_image image = scene->images.items[map->image];
        const char *format = own->tiles[tile].format;
        bool is_grey = format && format[0] == 'I';
        if (is_plain && !is_grey)
            continue;
        for (int axis = 0; axis < 2 && !is_plain; axis++) {
            bool clamps = own->texgen || pk_reach_of(scene, source, tile, axis).clamps;
            *(axis ? &map->wrap_v : &map->wrap_u) = clamps ? PK_WRAP_CLAMP : PK_WRAP_REPEAT;
        }
        if (!is_plain)
            image.pixels = unroll(arena, scene, source, tile, spans);
        if (is_grey)
            show_as_grey(arena, format, &image.pixels);
        map->image = scene->images.count;
        PK_PUSH(arena, &scene->images, image);
    }
    return (pk_vec2){scales[0], scales[1]};
}

static void note_losses(pk_job *job, const pk_material *material)
{
    const pk_fast64 *own = material->fast64;
    uint32_t mode = own->render_mode;
    const struct {
        bool is_lost;
        const char *text;
    } losses[] = {
        {own->fog, "its fog is left to the game's GX_SetFog"},
        {own->texgen == PK_TEXGEN_LINEAR, "its linear texture generation becomes spherical"},
        {own->texgen && pk_texture_count(own) == 2, "TEXEL1 follows the UVs, and not the normals"},
        {(mode & PK_ZMODE_MASK) == PK_ZMODE_DEC, "its decal is drawn as a plain surface"},
        {mode && !(mode & PK_Z_CMP), "it is tested against depth, which its render mode is not"},
        {(!own->sets_primitive && pk_combiner_reads(own, PK_IN_PRIMITIVE)) ||
             (!own->sets_environment && pk_combiner_reads_color(own, PK_IN_ENVIRONMENT)),
         "a colour that it leaves to the game is fixed as Fast64 shows it"},
    };
    for (size_t i = 0; i < PK_COUNT(losses); i++)
        if (losses[i].is_lost)
            pk_note(job, "material '%s': %s", material->name, losses[i].text);
}

/* No vertex belongs to two materials of a file, so each is scaled from its source's own UV. */
static void settle_mesh(pk_arena *arena, const pk_scene *scene, const pk_vec2 *scales,
                        pk_mesh *mesh)
{
    const pk_vec2 *uvs = mesh->uvs;
    mesh->uvs = uvs ? PK_COPY(arena, uvs, mesh->vertex_count) : NULL;
    mesh->indices = PK_COPY(arena, mesh->indices, 3 * (size_t)mesh->triangle_count);
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        const pk_material *material = &scene->materials.items[mesh->materials[i]];
        if (!material->fast64)
            continue;
        uint32_t *corners = &mesh->indices[3 * i], first = corners[0];
        pk_vec2 scale = scales[mesh->materials[i]];
        for (int k = 0; uvs && k < 3; k++)
            mesh->uvs[corners[k]] =
                (pk_vec2){uvs[corners[k]].x * scale.x, uvs[corners[k]].y * scale.y};
        if (material->fast64->culls_front) {
            corners[0] = corners[1];
            corners[1] = first;
        }
    }
}

const pk_scene *pk_gx_settle_fast64(pk_job *job, const pk_scene *scene)
{
    pk_arena *arena = &job->arena;
    uint32_t count = scene->materials.count;
    bool has_any = false;
    for (uint32_t i = 0; i < count; i++)
        has_any |= scene->materials.items[i].fast64 != NULL;
    if (!has_any)
        return scene;

    pk_scene *settled = PK_COPY(arena, scene, 1);
    pk_mesh *mesh = settled->meshes.items = PK_COPY(arena, scene->meshes.items, 1);
    settled->materials.items = PK_COPY(arena, scene->materials.items, count);
    settled->images.items = PK_COPY(arena, scene->images.items, scene->images.count);
    settled->images.capacity = settled->images.count;
    pk_groups groups = pk_group_by(arena, mesh->materials, mesh->triangle_count, count);
    pk_vec2 *scales = PK_NEW(arena, pk_vec2, count);
    for (uint32_t i = 0; i < count; i++) {
        const pk_material *source = &scene->materials.items[i];
        if (!source->fast64 || source->tev_stages || groups.first[i] == groups.first[i + 1]) {
            settled->materials.items[i].fast64 = NULL;
            continue;
        }
        if (!pk_check_combiner(job, source))
            return NULL;
        note_losses(job, source);
        scales[i] = settle_maps(arena, source, settled, &settled->materials.items[i]);
    }
    settle_mesh(arena, settled, scales, mesh);
    return settled;
}
