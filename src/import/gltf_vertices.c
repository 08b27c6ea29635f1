#include "import/gltf_vertices.h"

#include "import/gltf_accessor.h"
#include "import/gltf_parts.h"

enum { INFLUENCES_PER_SET = 4 };

/* NULL if the file asks for too much. */
static void *allocate(pk_gltf *gltf, pk_arena *arena, size_t count, size_t item_bytes)
{
    return pk_gltf_spend(gltf, count * item_bytes) ? pk_allocate(arena, count, item_bytes) : NULL;
}

static void *allocate_attribute(pk_gltf *gltf, const pk_mesh *mesh, size_t item_bytes)
{
    return allocate(gltf, &gltf->job->arena, mesh->vertex_count, item_bytes);
}

static const char *name_in_set(pk_gltf *gltf, const char *attribute, uint32_t set)
{
    return pk_format(&gltf->scratch, "%s_%u", attribute, set);
}

/* Decodes the primitive's vertices of one attribute to `width` floats each. False if it is absent
 * or bad. */
static bool read_attribute(pk_gltf *gltf, const pk_gltf_primitive *primitive,
                           const json_t *attributes, const char *key, uint32_t width, void *out)
{
    bool is_color = strncmp(key, "COLOR_", strlen("COLOR_")) == 0;
    pk_gltf_accessor accessor;
    if (!pk_gltf_open_accessor(gltf, attributes, key, is_color ? 3 : width, width, &accessor))
        return false;
    if (accessor.count != primitive->element_count)
        return pk_gltf_fail(gltf, "\"%s\" has %u elements where \"POSITION\" has %u", key,
                            accessor.count, primitive->element_count);
    /* Colours in whole numbers can mean nothing else, and some exporters forget the flag. */
    accessor.normalised |= is_color;
    return pk_gltf_read_floats(gltf, &accessor, primitive->picks, primitive->vertex_count, out,
                               width);
}

static void read_normals(pk_gltf *gltf, const pk_gltf_primitive *primitive, pk_mesh *mesh)
{
    if (!json_object_get(primitive->attributes, "NORMAL"))
        return;
    if (!mesh->normals)
        mesh->normals = allocate_attribute(gltf, mesh, sizeof(pk_vec3));
    if (mesh->normals)
        read_attribute(gltf, primitive, primitive->attributes, "NORMAL", 3,
                       mesh->normals + primitive->first_vertex);
}

/* Fast64 paints alpha in grey on a layer of its own, which Blender exports after the colours. */
static void read_alpha_layer(pk_gltf *gltf, const pk_gltf_primitive *primitive, pk_color *colors)
{
    if (primitive->material == PK_NONE ||
        !gltf->scene->materials.items[primitive->material].fast64 ||
        !json_object_get(primitive->attributes, "COLOR_1") ||
        json_object_get(primitive->attributes, "COLOR_2"))
        return;
    uint32_t count = primitive->vertex_count;
    if (!pk_gltf_spend(gltf, count * sizeof(pk_color)))
        return;
    pk_color *layer = PK_NEW(&gltf->scratch, pk_color, count);
    bool is_alpha = read_attribute(gltf, primitive, primitive->attributes, "COLOR_1", 4, layer);
    for (uint32_t i = 0; i < count; i++)
        is_alpha &= layer[i].r == layer[i].g && layer[i].g == layer[i].b && colors[i].a == 1;
    for (uint32_t i = 0; is_alpha && i < count; i++)
        colors[i].a = pk_linear_to_srgb(pk_clampf(layer[i].r, 0, 1));
}

static void read_colors(pk_gltf *gltf, const pk_gltf_primitive *primitive, pk_mesh *mesh)
{
    if (!json_object_get(primitive->attributes, "COLOR_0"))
        return;
    if (!mesh->colors) {
        mesh->colors = allocate_attribute(gltf, mesh, sizeof(pk_color));
        if (!mesh->colors)
            return;
        for (uint32_t i = 0; i < mesh->vertex_count; i++)
            mesh->colors[i] = PK_WHITE;
    }
    read_attribute(gltf, primitive, primitive->attributes, "COLOR_0", 4,
                   mesh->colors + primitive->first_vertex);
    read_alpha_layer(gltf, primitive, mesh->colors + primitive->first_vertex);
}

/* False if the material samples a set that the primitive lacks. */
static bool read_uvs(pk_gltf *gltf, const pk_gltf_primitive *primitive, pk_mesh *mesh)
{
    pk_gltf_mapping mapping =
        primitive->material == PK_NONE ? PK_GLTF_UNSAMPLED : gltf->mappings[primitive->material];
    const char *key = name_in_set(gltf, "TEXCOORD", mapping.set);
    if (!json_object_get(primitive->attributes, key))
        return !mapping.is_sampled;
    if (!mesh->uvs)
        mesh->uvs = allocate_attribute(gltf, mesh, sizeof(pk_vec2));
    if (!mesh->uvs)
        return true;
    pk_vec2 *uvs = mesh->uvs + primitive->first_vertex;
    read_attribute(gltf, primitive, primitive->attributes, key, 2, uvs);
    for (uint32_t i = 0; i < primitive->vertex_count; i++) {
        pk_vec2 uv = uvs[i];
        uvs[i].x = uv.x * mapping.u_axis.x + uv.y * mapping.v_axis.x + mapping.offset.x;
        uvs[i].y = uv.x * mapping.u_axis.y + uv.y * mapping.v_axis.y + mapping.offset.y;
        if (!isfinite(uvs[i].x) || !isfinite(uvs[i].y))
            pk_gltf_fail(gltf, "its texture transform makes a UV infinite");
    }
    return true;
}

static void add_morph_target(pk_gltf *gltf, const pk_gltf_primitive *primitive,
                             const json_t *target, const char *key, float weight, pk_vec3 *values)
{
    pk_arena scratch = pk_scratch(&gltf->scratch);
    pk_vec3 *moves = allocate(gltf, &scratch, primitive->vertex_count, sizeof *moves);
    if (moves && read_attribute(gltf, primitive, target, key, 3, moves)) {
        values += primitive->first_vertex;
        for (uint32_t i = 0; i < primitive->vertex_count; i++) {
            values[i] = pk_add(values[i], pk_scale(moves[i], weight));
            if (!pk_is_finite(values[i]))
                pk_gltf_fail(gltf, "a morph target makes a value of \"%s\" infinite", key);
        }
    }
    pk_release(&scratch);
}

static void add_morph_targets(pk_gltf *gltf, const pk_gltf_primitive *primitive,
                              const json_t *morph, pk_mesh *mesh)
{
    size_t count = json_array_size(primitive->targets);
    float *weights = allocate(gltf, &gltf->scratch, count, sizeof *weights);
    if (!weights || !pk_gltf_numbers(gltf, morph, "weights", weights, count))
        return;
    for (size_t i = 0; i < count; i++) {
        const json_t *target = json_array_get(primitive->targets, i);
        if (weights[i] != 0)
            add_morph_target(gltf, primitive, target, "POSITION", weights[i], mesh->positions);
        if (weights[i] != 0 && mesh->normals && json_object_get(primitive->attributes, "NORMAL"))
            add_morph_target(gltf, primitive, target, "NORMAL", weights[i], mesh->normals);
    }
}

static uint32_t count_influence_sets(pk_gltf *gltf, const pk_gltf_primitive *primitive)
{
    uint32_t count = 0;
    while (json_object_get(primitive->attributes, name_in_set(gltf, "JOINTS", count)))
        count++;
    return count;
}

static void read_influence_set(pk_gltf *gltf, const pk_gltf_primitive *primitive, uint32_t set,
                               pk_mesh *mesh)
{
    const json_t *attributes = primitive->attributes;
    const char *joints_key = name_in_set(gltf, "JOINTS", set);
    const char *weights_key = name_in_set(gltf, "WEIGHTS", set);
    pk_arena scratch = pk_scratch(&gltf->scratch);
    size_t count = (size_t)primitive->vertex_count * INFLUENCES_PER_SET;
    float *joints = PK_NEW(&scratch, float, count), *weights = PK_NEW(&scratch, float, count);
    pk_gltf_require(gltf, attributes, weights_key);
    read_attribute(gltf, primitive, attributes, joints_key, INFLUENCES_PER_SET, joints);
    read_attribute(gltf, primitive, attributes, weights_key, INFLUENCES_PER_SET, weights);
    for (size_t i = 0; i < count; i++) {
        /* The joint of an unused slot may be anything. */
        if (!(weights[i] > 0))
            continue;
        if (!(joints[i] >= 0 && joints[i] <= UINT16_MAX) || joints[i] != (uint16_t)joints[i]) {
            pk_gltf_fail(gltf, "a value of \"%s\" is not a joint index", joints_key);
            break;
        }
        size_t vertex = primitive->first_vertex + i / INFLUENCES_PER_SET;
        size_t slot = set * INFLUENCES_PER_SET + i % INFLUENCES_PER_SET;
        mesh->influences[vertex * mesh->influences_per_vertex + slot] =
            (pk_influence){(uint32_t)joints[i], weights[i]};
    }
    pk_release(&scratch);
}

static void normalise_weights(pk_influence *influences, uint32_t count)
{
    double sum = 0;
    for (uint32_t i = 0; i < count; i++)
        sum += influences[i].weight;
    for (uint32_t i = 0; sum > 0 && i < count; i++)
        influences[i].weight = (float)(influences[i].weight / sum);
}

static void read_influences(pk_gltf *gltf, const pk_gltf_primitive *primitives, uint32_t count,
                            pk_mesh *mesh)
{
    uint32_t *set_counts = PK_NEW(&gltf->scratch, uint32_t, count), width = 0;
    for (uint32_t i = 0; i < count; i++) {
        set_counts[i] = count_influence_sets(gltf, &primitives[i]);
        width = pk_max((int)width, (int)set_counts[i] * INFLUENCES_PER_SET);
    }
    if (width > 0)
        mesh->influences = allocate_attribute(gltf, mesh, width * sizeof(pk_influence));
    if (!mesh->influences)
        return;
    mesh->influences_per_vertex = width;
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t set = 0; set < set_counts[i] && pk_gltf_ok(gltf); set++)
            read_influence_set(gltf, &primitives[i], set, mesh);
    for (size_t vertex = 0; vertex < mesh->vertex_count; vertex++)
        normalise_weights(mesh->influences + vertex * width, width);
}

bool pk_gltf_read_vertices(pk_gltf *gltf, const pk_gltf_primitive *primitives, uint32_t count,
                           const json_t *morph, pk_mesh *mesh)
{
    mesh->positions = allocate_attribute(gltf, mesh, sizeof(pk_vec3));
    bool has_all_uvs = true;
    for (uint32_t i = 0; i < count && pk_gltf_ok(gltf); i++) {
        const pk_gltf_primitive *primitive = &primitives[i];
        read_attribute(gltf, primitive, primitive->attributes, "POSITION", 3,
                       mesh->positions + primitive->first_vertex);
        read_normals(gltf, primitive, mesh);
        read_colors(gltf, primitive, mesh);
        has_all_uvs &= read_uvs(gltf, primitive, mesh);
        add_morph_targets(gltf, primitive, morph, mesh);
    }
    read_influences(gltf, primitives, count, mesh);
    if (!has_all_uvs)
        pk_gltf_note(gltf, "it lacks the UVs that its texture needs, and shows a single texel");
    return pk_gltf_ok(gltf);
}
