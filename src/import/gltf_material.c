/* Physically based materials, reduced to what fixed-function hardware can mean by them. */
#include "base/limits.h"
#include "import/fast64_gltf.h"
#include "import/find.h"
#include "import/gltf_buffer.h"
#include "import/gltf_parts.h"
#include "import/highlight.h"

enum { GL_NEAREST = 9728, GL_REPEAT = 10497, GL_CLAMP_TO_EDGE = 33071, GL_MIRRORED_REPEAT = 33648 };

/* Only the model's own bytes outlive the reader, so a view of anything else is copied. */
static pk_bytes lasting_view(pk_gltf *gltf, uint32_t view)
{
    pk_bytes bytes = {0};
    if (!pk_gltf_view(gltf, view, &bytes))
        return (pk_bytes){0};
    if ((uintptr_t)bytes.data - (uintptr_t)gltf->binary_chunk.data < gltf->binary_chunk.size)
        return bytes;
    if (!pk_gltf_spend(gltf, bytes.size))
        return (pk_bytes){0};
    return (pk_bytes){PK_COPY(&gltf->job->arena, bytes.data, bytes.size), bytes.size};
}

uint32_t pk_gltf_read_image(pk_gltf *gltf, uint32_t index)
{
    uint32_t *in_scene = &gltf->tables[PK_GLTF_IMAGE].in_scene[index];
    if (*in_scene != PK_NONE)
        return *in_scene;
    pk_arena *arena = &gltf->job->arena;
    const json_t *source = pk_gltf_item(gltf, PK_GLTF_IMAGE, index);
    const char *uri = pk_gltf_text(gltf, source, "uri");
    uint32_t view = pk_gltf_link(gltf, source, "bufferView", PK_GLTF_VIEW);
    pk_image image = {.name = pk_gltf_name(gltf, PK_GLTF_IMAGE, index)};
    if (view != PK_NONE) {
        image.encoded = lasting_view(gltf, view);
    } else if (!uri) {
        pk_gltf_fail(gltf, "image %u has neither a \"uri\" nor a \"bufferView\"", index);
    } else if (pk_gltf_is_data_uri(uri)) {
        pk_gltf_decode_data_uri(gltf, arena, uri, &image.encoded);
    } else {
        image.reference = pk_gltf_uri_path(gltf, uri);
        const char *name = pk_reference_name(image.reference);
        image.name = pk_printable_text(arena, name);
    }
    *in_scene = gltf->scene->images.count;
    PK_PUSH(arena, &gltf->scene->images, image);
    return *in_scene;
}

pk_wrap pk_gltf_read_wrap(pk_gltf *gltf, const json_t *sampler, const char *key)
{
    uint32_t mode = pk_gltf_whole(gltf, sampler, key, GL_REPEAT);
    if (mode == GL_CLAMP_TO_EDGE)
        return PK_WRAP_CLAMP;
    if (mode == GL_MIRRORED_REPEAT)
        return PK_WRAP_MIRROR;
    if (mode != GL_REPEAT)
        pk_gltf_fail(gltf, "\"%s\" cannot be %u", key, mode);
    return PK_WRAP_REPEAT;
}

/* KHR_texture_transform scales, then turns anticlockwise as seen with V down, then moves. */
static pk_gltf_mapping read_mapping(pk_gltf *gltf, const json_t *use)
{
    const json_t *transform = pk_gltf_extension(gltf, use, "KHR_texture_transform");
    pk_vec2 scale = {1, 1}, offset = {0, 0};
    pk_gltf_numbers(gltf, transform, "scale", &scale, 2);
    pk_gltf_numbers(gltf, transform, "offset", &offset, 2);
    float angle_radians = pk_gltf_number(gltf, transform, "rotation", 0);
    float cosine = cosf(angle_radians), sine = sinf(angle_radians);
    return (pk_gltf_mapping){
        .is_sampled = true,
        .set = pk_gltf_whole(gltf, transform, "texCoord", pk_gltf_whole(gltf, use, "texCoord", 0)),
        .u_axis = {cosine * scale.x, -sine * scale.x},
        .v_axis = {sine * scale.y, cosine * scale.y},
        .offset = offset,
    };
}

static bool is_same_mapping(const pk_gltf_mapping *a, const pk_gltf_mapping *b)
{
    return a->set == b->set && a->u_axis.x == b->u_axis.x && a->u_axis.y == b->u_axis.y &&
           a->v_axis.x == b->v_axis.x && a->v_axis.y == b->v_axis.y && a->offset.x == b->offset.x &&
           a->offset.y == b->offset.y;
}

/* A mesh has one set of UVs, so a material's first map settles `mapping`. False if the map is there
 * but must be left out. */
static bool read_map(pk_gltf *gltf, const json_t *owner, const char *key, pk_gltf_mapping *mapping,
                     pk_map *map)
{
    const json_t *use = pk_gltf_object(gltf, owner, key);
    if (!use || !pk_gltf_require(gltf, use, "index"))
        return true;
    const json_t *texture =
        pk_gltf_item(gltf, PK_GLTF_TEXTURE, pk_gltf_link(gltf, use, "index", PK_GLTF_TEXTURE));
    const json_t *sampler = pk_gltf_item(gltf, PK_GLTF_SAMPLER,
                                         pk_gltf_link(gltf, texture, "sampler", PK_GLTF_SAMPLER));
    uint32_t image = pk_gltf_link(gltf, texture, "source", PK_GLTF_IMAGE);
    pk_gltf_mapping wanted = read_mapping(gltf, use);
    if (!pk_gltf_ok(gltf))
        return false;
    if (image == PK_NONE || (mapping->is_sampled && !is_same_mapping(mapping, &wanted))) {
        pk_gltf_note(gltf, "\"%s\" is left out, because it %s", key,
                     image == PK_NONE ? "has no PNG or JPEG image"
                                      : "samples other UVs than the material's first texture");
        return false;
    }
    *mapping = wanted;
    map->image = pk_gltf_read_image(gltf, image);
    map->wrap_u = pk_gltf_read_wrap(gltf, sampler, "wrapS");
    map->wrap_v = pk_gltf_read_wrap(gltf, sampler, "wrapT");
    map->nearest = pk_gltf_whole(gltf, sampler, "magFilter", 0) == GL_NEAREST;
    return true;
}

static const pk_color black = {0, 0, 0, 0};

static bool is_black(pk_color color)
{
    return color.r <= 0 && color.g <= 0 && color.b <= 0;
}

static void read_metallic_highlight(pk_gltf *gltf, const json_t *source, const json_t *model,
                                    pk_material *material)
{
    const json_t *specular = pk_gltf_extension(gltf, source, "KHR_materials_specular");
    pk_color reflectance =
        pk_reflectance(material->color, pk_gltf_number(gltf, model, "metallicFactor", 1),
                       pk_gltf_number(gltf, specular, "specularFactor", 1));
    pk_set_highlight(material, reflectance, pk_gltf_number(gltf, model, "roughnessFactor", 1));
}

static void read_glossy_highlight(pk_gltf *gltf, const json_t *model, pk_gltf_mapping *mapping,
                                  pk_material *material)
{
    pk_color reflectance = PK_WHITE;
    pk_gltf_numbers(gltf, model, "specularFactor", &reflectance, 3);
    pk_set_highlight(material, reflectance, 1 - pk_gltf_number(gltf, model, "glossinessFactor", 1));
    if (!is_black(material->specular) && !read_map(gltf, model, "specularGlossinessTexture",
                                                   mapping, &material->maps[PK_MAP_SPECULAR]))
        material->specular = black;
}

static void read_emission(pk_gltf *gltf, const json_t *source, pk_gltf_mapping *mapping,
                          pk_material *material)
{
    const json_t *extension = pk_gltf_extension(gltf, source, "KHR_materials_emissive_strength");
    float strength = pk_gltf_number(gltf, extension, "emissiveStrength", 1);
    pk_color color = black;
    pk_gltf_numbers(gltf, source, "emissiveFactor", &color, 3);
    color = (pk_color){pk_clampf(color.r, 0, 1) * strength, pk_clampf(color.g, 0, 1) * strength,
                       pk_clampf(color.b, 0, 1) * strength, 1};
    if (!is_black(color) &&
        read_map(gltf, source, "emissiveTexture", mapping, &material->maps[PK_MAP_EMISSION]))
        material->emission = color;
}

/* Glass is blended, and keeps enough of itself to be seen. Where a texture says which parts are
 * glass, it is left solid. */
static void read_transmission(pk_gltf *gltf, const json_t *source, const json_t *model,
                              pk_material *material)
{
    const float clearest = 0.75f;
    const json_t *glass = pk_gltf_extension(gltf, source, "KHR_materials_transmission");
    float share = pk_clampf(pk_gltf_number(gltf, glass, "transmissionFactor", 0), 0, 1);
    if (!pk_gltf_object(gltf, model, "metallicRoughnessTexture"))
        share *= 1 - pk_clampf(pk_gltf_number(gltf, model, "metallicFactor", 1), 0, 1);
    if (share == 0)
        return;
    if (pk_gltf_object(gltf, glass, "transmissionTexture")) {
        pk_gltf_note(gltf, "\"transmissionTexture\" is left out, so it is not see-through");
        return;
    }
    if (material->alpha_mode == PK_ALPHA_OPAQUE)
        material->color.a = 1;
    material->color.a *= 1 - clearest * share;
    material->alpha_mode = PK_ALPHA_BLEND;
}

static pk_material read_material(pk_gltf *gltf, uint32_t index)
{
    static const char *const alpha_modes[] = {
        [PK_ALPHA_OPAQUE] = "OPAQUE", [PK_ALPHA_CUTOUT] = "MASK", [PK_ALPHA_BLEND] = "BLEND", NULL};
    const json_t *source = pk_gltf_enter(gltf, PK_GLTF_MATERIAL, index);
    pk_material material = pk_default_material(pk_gltf_name(gltf, PK_GLTF_MATERIAL, index));
    material.alpha_mode = pk_gltf_choice(gltf, source, "alphaMode", alpha_modes);
    material.alpha_cutoff = pk_gltf_number(gltf, source, "alphaCutoff", 0.5f);
    material.two_sided = pk_gltf_flag(gltf, source, "doubleSided");
    material.lit = !pk_gltf_extension(gltf, source, "KHR_materials_unlit");
    material.properties = pk_gltf_extras(gltf, source);

    pk_gltf_mapping *mapping = &gltf->mappings[index];
    *mapping = PK_GLTF_UNSAMPLED;
    const json_t *glossy = pk_gltf_extension(gltf, source, "KHR_materials_pbrSpecularGlossiness");
    const json_t *model = glossy ? glossy : pk_gltf_object(gltf, source, "pbrMetallicRoughness");
    pk_gltf_numbers(gltf, model, glossy ? "diffuseFactor" : "baseColorFactor", &material.color, 4);
    read_map(gltf, model, glossy ? "diffuseTexture" : "baseColorTexture", mapping,
             &material.maps[PK_MAP_COLOR]);
    if (!material.lit)
        return material;
    read_transmission(gltf, source, model, &material);
    read_emission(gltf, source, mapping, &material);
    if (glossy)
        read_glossy_highlight(gltf, model, mapping, &material);
    else
        read_metallic_highlight(gltf, source, model, &material);
    return material;
}

/* Fast64's tiles take the place of the texture transform that it writes for other readers. */
static void read_fast64(pk_gltf *gltf, uint32_t index, pk_material *material)
{
    const json_t *source = pk_gltf_item(gltf, PK_GLTF_MATERIAL, index);
    const json_t *extension = pk_gltf_extension(gltf, source, "FAST64_materials_n64");
    const json_t *extras = json_object_get(source, "extras");
    const json_t *properties = json_object_get(extras, "f3d_mat");
    if (extension)
        pk_gltf_read_fast64_extension(gltf, extension, material);
    else if (json_object_size(properties) > 0 &&
             pk_fast64_flag(gltf, extras, "is_f3d", json_object_get(properties, "combiner1")))
        pk_gltf_read_f3d_mat(gltf, properties, material);
    if (!material->fast64)
        return;
    gltf->mappings[index] = PK_GLTF_UNSAMPLED;
    gltf->mappings[index].is_sampled =
        pk_texture_count(material->fast64) > 0 && !material->fast64->texgen;
}

/* An output must not take the place of any file that the model names, though no console uses it. */
static void list_image_files(pk_gltf *gltf)
{
    for (uint32_t i = 0; i < gltf->tables[PK_GLTF_IMAGE].count; i++) {
        const json_t *source = pk_gltf_enter(gltf, PK_GLTF_IMAGE, i);
        const char *uri = json_string_value(json_object_get(source, "uri"));
        if (uri && !pk_gltf_is_data_uri(uri))
            pk_gltf_read_image(gltf, i);
    }
}

bool pk_gltf_read_materials(pk_gltf *gltf)
{
    uint32_t count = gltf->tables[PK_GLTF_MATERIAL].count;
    if (count > PK_MAX_MATERIALS)
        return pk_fail(gltf->job, "the file has %u materials, and the limit is %d", count,
                       PK_MAX_MATERIALS);
    if (gltf->tables[PK_GLTF_IMAGE].count > PK_MAX_IMAGES)
        return pk_fail(gltf->job, "the file has %u images, and the limit is %d",
                       gltf->tables[PK_GLTF_IMAGE].count, PK_MAX_IMAGES);
    for (uint32_t i = 0; i < count && pk_gltf_ok(gltf); i++) {
        pk_material material = read_material(gltf, i);
        if (!gltf->ignores_fast64 && pk_gltf_ok(gltf))
            read_fast64(gltf, i, &material);
        PK_PUSH(&gltf->job->arena, &gltf->scene->materials, material);
    }
    list_image_files(gltf);
    return pk_gltf_ok(gltf);
}
