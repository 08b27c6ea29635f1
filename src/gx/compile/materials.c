#include "gx/compile/materials.h"

#include "gx/compile/fast64_stages.h"
#include "gx/compile/stages.h"
#include "gx/format/tev.h"
#include "texture/choose.h"

enum { HALF_ALPHA = 128 };

/* What the mesh and the images hold. */
typedef struct survey {
    bool *is_used, *has_vertex_alpha; /* for each material */
    bool *is_surveyed, *has_alpha;    /* for each image */
} survey;

static survey survey_mesh(pk_arena *arena, const pk_scene *scene)
{
    const pk_mesh *mesh = &scene->meshes.items[0];
    survey found = {
        PK_NEW(arena, bool, scene->materials.count), PK_NEW(arena, bool, scene->materials.count),
        PK_NEW(arena, bool, scene->images.count), PK_NEW(arena, bool, scene->images.count)};
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        found.is_used[mesh->materials[i]] = true;
        for (int corner = 0; corner < 3 && mesh->colors; corner++)
            found.has_vertex_alpha[mesh->materials[i]] |=
                mesh->colors[mesh->indices[3 * i + corner]].a < 1;
    }
    return found;
}

static bool image_has_alpha(const survey *found, const pk_scene *scene, uint32_t image)
{
    if (image == PK_NONE)
        return false;
    if (!found->is_surveyed[image])
        found->has_alpha[image] =
            pk_transparency_of(scene->images.items[image].pixels) != PK_OPAQUE;
    found->is_surveyed[image] = true;
    return found->has_alpha[image];
}

static bool is_black(pk_color color)
{
    return pk_pack_rgba(pk_color_to_rgba(color)) >> 8 == 0;
}

/* d + b * c */
static pk_gx_formula_record add_product(int d, int b, int c, int zero)
{
    return (pk_gx_formula_record){.inputs = {zero, b, c, d}, .clamps = GX_TRUE};
}

/* Appends a stage that adds a map, if the material has it, times `factor` to the colour so far. */
static pk_gx_stage_record *add_stage(pk_gx_material *lowered, int map, int factor)
{
    bool has_map = lowered->maps[map].image != PK_NONE, is_first = !lowered->record.stage_count;
    pk_gx_stage_record *stage = &lowered->stages[lowered->record.stage_count++];
    *stage = (pk_gx_stage_record){
        .map = has_map ? map : GX_TEXMAP_NULL,
        .channel = GX_COLORNULL,
        .constant = PK_GX_MAX_CONSTANTS,
        .color = add_product(is_first ? GX_CC_ZERO : GX_CC_CPREV, has_map ? GX_CC_TEXC : GX_CC_ONE,
                             factor, GX_CC_ZERO),
        .alpha = add_product(GX_CA_APREV, GX_CA_ZERO, GX_CA_ZERO, GX_CA_ZERO),
    };
    return stage;
}

/* A cut that the colour map alone decides is made in its texels, so that one bit of alpha serves
 * and its mipmaps keep their cover. */
static pk_gx_formula_record lower_alpha(const pk_material *source, bool map_has_alpha,
                                        bool has_vertex_alpha, pk_gx_material *lowered)
{
    if (source->alpha_mode == PK_ALPHA_OPAQUE || !map_has_alpha)
        return add_product(GX_CA_RASA, GX_CA_ZERO, GX_CA_ZERO, GX_CA_ZERO);
    if (source->alpha_mode != PK_ALPHA_CUTOUT || has_vertex_alpha || source->alpha_cutoff <= 0 ||
        source->color.a < source->alpha_cutoff)
        return add_product(GX_CA_ZERO, GX_CA_TEXA, GX_CA_RASA, GX_CA_ZERO);
    lowered->texel_cutoff = source->alpha_cutoff / source->color.a;
    lowered->record.least_alpha = HALF_ALPHA;
    return add_product(GX_CA_TEXA, GX_CA_ZERO, GX_CA_ZERO, GX_CA_ZERO);
}

/* texture * diffuse + specular map * highlight + emission map * emission + environment */
static void derive_stages(const pk_material *source, pk_gx_formula_record alpha,
                          pk_gx_material *lowered)
{
    pk_gx_stage_record *first = add_stage(lowered, PK_GX_COLOR_MAP, GX_CC_RASC);
    first->channel = GX_COLOR0A0;
    first->alpha = alpha;
    if (source->lit && !is_black(source->specular))
        add_stage(lowered, PK_GX_SPECULAR_MAP, GX_CC_RASC)->channel = GX_COLOR1A1;
    if (!is_black(source->emission)) {
        pk_write32(lowered->record.constants[0], pk_pack_rgba(pk_color_to_rgba(source->emission)));
        if (lowered->maps[PK_GX_EMISSION_MAP].image != PK_NONE) {
            add_stage(lowered, PK_GX_EMISSION_MAP, GX_CC_KONST)->constant = 0;
        } else {
            first->color.inputs[3] = GX_CC_KONST;
            first->constant = 0;
        }
    }
    if (lowered->maps[PK_GX_ENVIRONMENT_MAP].image != PK_NONE)
        add_stage(lowered, PK_GX_ENVIRONMENT_MAP, GX_CC_ONE);
}

/* A stage in front multiplies the channel by the game's colour, for the first to read in its place.
 */
static void add_live_stage(const pk_material *source, pk_gx_material *lowered)
{
    pk_gx_stage_record *stages = lowered->stages;
    memmove(stages + 1, stages, lowered->record.stage_count++ * sizeof *stages);
    stages[0] =
        (pk_gx_stage_record){.map = GX_TEXMAP_NULL,
                             .channel = GX_COLOR0A0,
                             .constant = PK_GX_LIVE_CONSTANT,
                             .color = add_product(GX_CC_ZERO, GX_CC_RASC, GX_CC_KONST, GX_CC_ZERO),
                             .alpha = add_product(GX_CA_ZERO, GX_CA_RASA, GX_CA_KONST, GX_CA_ZERO)};
    pk_write32(lowered->record.constants[PK_GX_LIVE_CONSTANT], pk_pack_rgba(source->live_color));
    for (int i = 0; i < 4; i++) {
        if (stages[1].color.inputs[i] == GX_CC_RASC)
            stages[1].color.inputs[i] = GX_CC_CPREV;
        if (stages[1].alpha.inputs[i] == GX_CA_RASA && lowered->record.alpha >= PK_GX_BLEND)
            stages[1].alpha.inputs[i] = GX_CA_APREV;
    }
}

static bool has_input(const pk_gx_formula_record *formula, int input)
{
    return memchr(formula->inputs, input, sizeof formula->inputs);
}

/* Switches on the maps and channels that the stages read, and no others. */
static void supply_stages(const pk_material *source, pk_gx_material *lowered)
{
    for (int i = 0; i < lowered->record.stage_count; i++) {
        pk_gx_stage_record *stage = &lowered->stages[i];
        bool adds_light = stage->map == PK_GX_EMISSION_MAP || stage->map == PK_GX_ENVIRONMENT_MAP;
        stage->untextured = adds_light ? GX_CC_ZERO : GX_CC_ONE;
        if (stage->map != GX_TEXMAP_NULL && lowered->maps[stage->map].image != PK_NONE) {
            pk_write16(lowered->record.textures[stage->map], 0);
            if (has_input(&stage->color, GX_CC_TEXA) || has_input(&stage->alpha, GX_CA_TEXA))
                lowered->maps_with_alpha |= 1u << stage->map;
        }
        if (stage->channel == GX_COLOR1A1)
            lowered->record.flags |= PK_GX_HIGHLIGHTS;
        if (stage->channel != GX_COLOR0A0)
            continue;
        lowered->reads_color |= has_input(&stage->color, GX_CC_RASC);
        lowered->reads_alpha |=
            has_input(&stage->color, GX_CC_RASA) ||
            (has_input(&stage->alpha, GX_CA_RASA) && source->alpha_mode != PK_ALPHA_OPAQUE);
    }
    if (source->lit && lowered->reads_color)
        lowered->record.flags |= PK_GX_LIT;
}

static pk_gx_material begin_material(const pk_material *source)
{
    static const uint8_t alphas[] = {[PK_ALPHA_OPAQUE] = PK_GX_OPAQUE,
                                     [PK_ALPHA_CUTOUT] = PK_GX_CUTOUT,
                                     [PK_ALPHA_BLEND] = PK_GX_BLEND,
                                     [PK_ALPHA_ADDITIVE] = PK_GX_ADDITIVE,
                                     [PK_ALPHA_UNSTATED] = PK_GX_OPAQUE};
    pk_gx_material lowered = {
        .record = {.flags = source->two_sided ? PK_GX_TWO_SIDED : 0,
                   .alpha = alphas[source->alpha_mode],
                   .least_alpha = pk_unit_to_byte(source->alpha_cutoff),
                   .live_number = (uint8_t)source->live_number},
        .maps = {source->maps[PK_MAP_COLOR], source->maps[PK_MAP_SPECULAR],
                 source->maps[PK_MAP_EMISSION], source->maps[PK_MAP_ENVIRONMENT]},
        .color_factor = source->color,
    };
    /* A sphere map's rim must not wrap round to the other side. */
    lowered.maps[PK_GX_ENVIRONMENT_MAP].wrap_u = PK_WRAP_CLAMP;
    lowered.maps[PK_GX_ENVIRONMENT_MAP].wrap_v = PK_WRAP_CLAMP;
    pk_write32(lowered.record.specular, pk_pack_rgba(pk_color_to_rgba(source->specular)) | 0xFF);
    pk_store_float(lowered.record.shininess, pk_maxf(source->shininess, 1));
    for (int map = 0; map < PK_GX_MAP_COUNT; map++)
        pk_write16(lowered.record.textures[map], PK_GX_NO_TEXTURE);
    return lowered;
}

static bool lower_material(pk_job *job, const pk_scene *scene, const survey *found, uint32_t index,
                           pk_gx_material *lowered)
{
    const pk_material *source = &scene->materials.items[index];
    *lowered = begin_material(source);
    if (!found->is_used[index])
        return true;
    if (source->fast64 && !source->tev_stages) {
        if (!pk_gx_translate_combiner(job, source, lowered))
            return false;
    } else if (!source->tev_stages) {
        bool map_has_alpha = source->alpha_mode != PK_ALPHA_OPAQUE &&
                             image_has_alpha(found, scene, source->maps[PK_MAP_COLOR].image);
        derive_stages(source,
                      lower_alpha(source, map_has_alpha, found->has_vertex_alpha[index], lowered),
                      lowered);
    } else if (!pk_gx_read_stages(job, source, &lowered->record, lowered->stages)) {
        return false;
    }
    if (source->recolors)
        add_live_stage(source, lowered);
    supply_stages(source, lowered);
    const char *fault = pk_gx_find_stage_fault(&job->arena, &lowered->record, lowered->stages);
    return !fault || pk_fail(job, "material '%s': in \"tev\", %s", source->name, fault);
}

bool pk_gx_lower_materials(pk_job *job, const pk_scene *scene, pk_gx_material **materials)
{
    survey found = survey_mesh(&job->arena, scene);
    *materials = PK_NEW(&job->arena, pk_gx_material, scene->materials.count);
    for (uint32_t i = 0; i < scene->materials.count; i++)
        if (!lower_material(job, scene, &found, i, &(*materials)[i]))
            return false;
    return true;
}

/* The wrap under which UVs may move without changing what either of two textures shows. */
static pk_wrap stricter(pk_wrap a, pk_wrap b)
{
    return a == PK_WRAP_CLAMP || b == PK_WRAP_REPEAT ? a : b;
}

pk_gx_vertex_needs pk_gx_needs_of(const pk_gx_material *material, pk_textures textures)
{
    pk_gx_vertex_needs needs = {
        .normals = pk_gx_uses_map(material, PK_GX_ENVIRONMENT_MAP) ? PK_GX_NORMALS_FOR_LOOKUP
                   : pk_gx_reads_normals(&material->record)        ? PK_GX_NORMALS_FOR_LIGHTING
                                                                   : PK_GX_NORMALS_UNUSED,
        .is_see_through = material->record.alpha != PK_GX_OPAQUE,
        .is_two_sided = material->record.flags & PK_GX_TWO_SIDED,
        .color = material->reads_color,
        .alpha = material->reads_alpha,
        .color_factor = material->color_factor,
        .wrap_u = PK_WRAP_REPEAT,
        .wrap_v = PK_WRAP_REPEAT,
        .takes_constant_uv = true,
    };
    for (int map = 0; map < PK_GX_ENVIRONMENT_MAP; map++) {
        if (!pk_gx_uses_map(material, map))
            continue;
        const pk_texture *texture = &textures.items[pk_read16(material->record.textures[map])];
        needs.texture_width = pk_max(needs.texture_width, texture->width);
        needs.texture_height = pk_max(needs.texture_height, texture->height);
        needs.wrap_u = stricter(needs.wrap_u, texture->wrap_u);
        needs.wrap_v = stricter(needs.wrap_v, texture->wrap_v);
    }
    return needs;
}
