#include "import/assimp/convert.h"

#include "import/highlight.h"

#include <assimp/material.h>

typedef struct material_reader {
    pk_conversion *conversion;
    const struct aiMaterial *source;
    const pk_library_material *entry; /* NULL unless it comes from an OBJ's library */
    pk_material material;
    pk_uv_mapping uv;
    bool has_map;
} material_reader;

static float get_float(const material_reader *reader, const char *key, unsigned type,
                       unsigned index, float fallback)
{
    aiGetMaterialFloatArray(reader->source, key, type, index, &fallback, NULL);
    return fallback;
}

static int get_integer(const material_reader *reader, const char *key, unsigned type,
                       unsigned index, int fallback)
{
    aiGetMaterialIntegerArray(reader->source, key, type, index, &fallback, NULL);
    return fallback;
}

static pk_color get_color(const material_reader *reader, const char *key, unsigned type,
                          unsigned index, float fallback)
{
    struct aiColor4D color;
    if (aiGetMaterialColor(reader->source, key, type, index, &color) != aiReturn_SUCCESS)
        return (pk_color){fallback, fallback, fallback, 1};
    return pk_color_from(color, reader->conversion->traits & PK_LINEAR_MATERIALS);
}

/* Scales, turns about `pivot` and moves, all with V up as in every Assimp scene; then flips V. */
static pk_uv_mapping make_mapping(uint32_t set, pk_vec2 scale, float angle_radians, float pivot,
                                  pk_vec2 offset)
{
    float cosine = cosf(angle_radians), sine = sinf(angle_radians);
    return (pk_uv_mapping){
        set,
        {scale.x * cosine, -scale.x * sine},
        {-scale.y * sine, -scale.y * cosine},
        {offset.x + pivot * (1 - cosine + sine), 1 - offset.y - pivot * (1 - cosine - sine)}};
}

static pk_uv_mapping read_mapping(const material_reader *reader, enum aiTextureType type)
{
    uint32_t set = (uint32_t)get_integer(reader, AI_MATKEY_UVWSRC(type, 0), 0);
    if (reader->entry)
        return make_mapping(set, reader->entry->uv_scale, 0, 0, reader->entry->uv_offset);

    float values[] = {0, 0, 1, 1, 0}; /* laid out as an aiUVTransform */
    unsigned count = PK_COUNT(values);
    aiGetMaterialFloatArray(reader->source, AI_MATKEY_UVTRANSFORM(type, 0), values, &count);
    pk_vec2 offset = {values[0], values[1]};
    pk_vec2 scale = {values[2] != 0 ? values[2] : 1, values[3] != 0 ? values[3] : 1};
    float angle = values[4];
    if (reader->conversion->dialect != PK_DIALECT_FBX)
        return make_mapping(set, scale, angle, 0.5f, offset);
    /* FBX's angle is in degrees, but Blender writes radians, and inverts the turn and the scale. */
    if (reader->conversion->blender_version)
        return make_mapping(set, (pk_vec2){1 / scale.x, 1 / scale.y}, -angle, 0, offset);
    return make_mapping(set, scale, pk_radians(angle), 0.5f, offset);
}

static pk_wrap wrap_from(int mode)
{
    return mode == aiTextureMapMode_Mirror                                    ? PK_WRAP_MIRROR
           : mode == aiTextureMapMode_Clamp || mode == aiTextureMapMode_Decal ? PK_WRAP_CLAMP
                                                                              : PK_WRAP_REPEAT;
}

/* Fills a role from a texture of that type, if there is one. The first map decides the UVs. */
static bool read_map(material_reader *reader, pk_map_role role, enum aiTextureType type)
{
    struct aiString path;
    if (aiGetMaterialString(reader->source, AI_MATKEY_TEXTURE(type, 0), &path) !=
            aiReturn_SUCCESS ||
        !path.length)
        return false;
    uint32_t image = pk_use_image(reader->conversion, reader->entry, path.data);
    if (image == PK_NONE)
        return false;
    reader->material.maps[role] = (pk_map){
        .image = image,
        .wrap_u = wrap_from(get_integer(reader, AI_MATKEY_MAPPINGMODE_U(type, 0), 0)),
        .wrap_v = wrap_from(get_integer(reader, AI_MATKEY_MAPPINGMODE_V(type, 0), 0)),
    };
    if (!reader->has_map)
        reader->uv = read_mapping(reader, type);
    reader->has_map = true;
    return true;
}

/* In these formats a texture replaces the colour beside it, which exporters leave at some grey. */
static void read_color(material_reader *reader)
{
    if (!read_map(reader, PK_MAP_COLOR, aiTextureType_DIFFUSE) &&
        !read_map(reader, PK_MAP_COLOR, aiTextureType_BASE_COLOR))
        reader->material.color = get_color(reader, AI_MATKEY_COLOR_DIFFUSE, 1);
}

/* The colour's own alpha counts only where there is no opacity, since some formats give both,
 * and only if it is not zero, which is what Assimp leaves where there is none. */
static void read_opacity(material_reader *reader)
{
    pk_material *material = &reader->material;
    float opacity =
        get_float(reader, AI_MATKEY_OPACITY, material->color.a != 0 ? material->color.a : 1);
    bool has_map = read_map(reader, PK_MAP_OPACITY, aiTextureType_OPACITY);
    if (opacity == 0 && !has_map && reader->conversion->dialect == PK_DIALECT_COLLADA) {
        pk_note(reader->conversion->job,
                "material '%s' would be invisible, so its transparency is taken as inverted",
                material->name);
        opacity = 1;
    }
    material->color.a = opacity == 0 && has_map ? 1 : pk_minf(1, pk_maxf(0, opacity));
    material->alpha_mode = material->color.a < 1 ? PK_ALPHA_BLEND : PK_ALPHA_UNSTATED;
    if (get_integer(reader, AI_MATKEY_BLEND_FUNC, aiBlendMode_Default) == aiBlendMode_Additive)
        material->alpha_mode = PK_ALPHA_ADDITIVE;
}

/* Blender writes its physically based settings into the Phong fields. Read back, they give the same
 * highlight as its glTF does. */
static void read_blender_specular(material_reader *reader, float shininess)
{
    pk_material *material = &reader->material;
    bool is_obj = reader->entry;
    float roughness = 1 - sqrtf(shininess / (is_obj ? 1000 : 100));
    float specular = is_obj ? 2 * get_color(reader, AI_MATKEY_COLOR_SPECULAR, 0).r
                            : 4 * get_float(reader, AI_MATKEY_SHININESS_STRENGTH, 0);
    int illumination = get_integer(reader, "$mat.illum", 0, 0, 0);
    bool has_mirror = illumination == 3 || illumination == 6;
    float metallic = !is_obj      ? get_float(reader, AI_MATKEY_REFLECTIVITY, 0)
                     : has_mirror ? get_color(reader, AI_MATKEY_COLOR_AMBIENT, 0).r
                                  : 0;
    pk_set_highlight(material, pk_reflectance(material->color, metallic, specular),
                     pk_maxf(roughness, 0));
}

/* Assimp invents a specular colour for matte materials, so the shading model decides. */
static void read_specular(material_reader *reader, int shading)
{
    float shininess = get_float(reader, AI_MATKEY_SHININESS, 0);
    if (shininess <= 0 || shading == aiShadingMode_Gouraud || shading == aiShadingMode_Flat)
        return;
    if (reader->entry ? reader->entry->is_from_blender
                      : reader->conversion->dialect == PK_DIALECT_FBX &&
                            reader->conversion->blender_version) {
        read_blender_specular(reader, shininess);
        return;
    }
    pk_material *material = &reader->material;
    float strength = get_float(reader, AI_MATKEY_SHININESS_STRENGTH, 1);
    material->specular = read_map(reader, PK_MAP_SPECULAR, aiTextureType_SPECULAR)
                             ? PK_WHITE
                             : get_color(reader, AI_MATKEY_COLOR_SPECULAR, 0);
    material->specular =
        pk_modulate(material->specular, (pk_color){strength, strength, strength, 1});
    material->shininess = shininess;
}

/* Formats from the time of fixed-function lighting multiply all light by the texture. */
static void read_emission(material_reader *reader)
{
    pk_material *material = &reader->material;
    bool has_map = read_map(reader, PK_MAP_EMISSION, aiTextureType_EMISSIVE) ||
                   read_map(reader, PK_MAP_EMISSION, aiTextureType_EMISSION_COLOR);
    pk_color glow = has_map ? PK_WHITE : get_color(reader, AI_MATKEY_COLOR_EMISSIVE, 0);
    material->emission = glow;
    if (!has_map && !(reader->conversion->traits & PK_LINEAR_MATERIALS) &&
        glow.r + glow.g + glow.b > 0)
        material->maps[PK_MAP_EMISSION] = material->maps[PK_MAP_COLOR];
}

static void read_material(material_reader *reader)
{
    pk_material *material = &reader->material;
    pk_dialect dialect = reader->conversion->dialect;
    int shading = get_integer(reader, AI_MATKEY_SHADING_MODEL, aiShadingMode_Phong);
    material->lit = shading != aiShadingMode_NoShading;
    if (material->lit || dialect != PK_DIALECT_COLLADA)
        read_color(reader);
    else if (!read_map(reader, PK_MAP_COLOR, aiTextureType_EMISSIVE)) /* COLLADA's <constant> */
        material->color = get_color(reader, AI_MATKEY_COLOR_EMISSIVE, 1);
    read_opacity(reader);
    if (material->lit) {
        read_specular(reader, shading);
        read_emission(reader);
    }
    material->properties = pk_material_properties(reader->conversion, reader->source);
}

static struct aiString name_of(const struct aiMaterial *material)
{
    struct aiString name = {0};
    aiGetMaterialString(material, AI_MATKEY_NAME, &name);
    return name;
}

const pk_library_material *pk_library_entry(const pk_conversion *conversion,
                                            const struct aiMaterial *material)
{
    const pk_source_files *files = conversion->files;
    struct aiString name = name_of(material);
    for (uint32_t i = 0; i < files->library.count; i++)
        if (strcmp(files->library.items[i].name, name.data) == 0)
            return &files->library.items[i];
    return NULL;
}

/* What the file does not define, Assimp makes grey, which would darken vertex colours. Some of its
 * importers leave that material nameless, and some give its name to real ones. */
static bool is_invented(const material_reader *reader, bool is_default, bool is_nameless)
{
    const float usual_grey = 0.6f;
    if (reader->conversion->dialect == PK_DIALECT_OBJ)
        return !reader->entry;
    if (reader->conversion->dialect == PK_DIALECT_STL ||
        aiGetMaterialTextureCount(reader->source, aiTextureType_DIFFUSE))
        return false;
    struct aiColor4D color = {1, 1, 1, 1};
    aiGetMaterialColor(reader->source, AI_MATKEY_COLOR_DIFFUSE, &color);
    return color.r == color.g && color.g == color.b &&
           (is_default || (is_nameless && (color.r == usual_grey || color.r + color.a == 0)));
}

const pk_used_material *pk_use_material(pk_conversion *conversion, uint32_t source_index)
{
    pk_used_material *used = &conversion->materials[source_index];
    if (used->index != PK_NONE)
        return used;
    material_reader reader = {.conversion = conversion,
                              .source = conversion->source->mMaterials[source_index],
                              .uv = make_mapping(0, (pk_vec2){1, 1}, 0, 0, (pk_vec2){0, 0})};
    struct aiString name = name_of(reader.source);
    bool is_default =
        strcmp(name.data, AI_DEFAULT_MATERIAL_NAME) == 0 || strcmp(name.data, "%%%DEFAULT") == 0;
    reader.entry = pk_library_entry(conversion, reader.source);
    reader.material = pk_default_material(
        is_default || !name.length ? "default" : pk_format(conversion->arena, "%s", name.data));
    reader.material.alpha_mode = PK_ALPHA_UNSTATED;
    /* PLY cannot say, and Assimp makes all of it two-sided. */
    reader.material.two_sided =
        conversion->dialect != PK_DIALECT_PLY && get_integer(&reader, AI_MATKEY_TWOSIDED, 0);

    if (!is_invented(&reader, is_default, !name.length))
        read_material(&reader);
    else if (!is_default && name.length && !conversion->files->lacks_library)
        pk_note(conversion->job, "material '%s' is in no material library, so it is plain white",
                name.data);
    *used = (pk_used_material){conversion->scene->materials.count, reader.uv};
    PK_PUSH(conversion->arena, &conversion->scene->materials, reader.material);
    return used;
}
