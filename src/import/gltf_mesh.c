/* A glTF mesh is a list of primitives, each with one material. They become one mesh of triangles.
 */
#include "base/limits.h"
#include "import/gltf_accessor.h"
#include "import/gltf_parts.h"
#include "import/gltf_vertices.h"
#include "import/model.h"

enum { MODE_TRIANGLES = 4, MODE_STRIP = 5, MODE_FAN = 6 }; /* points and lines come before */

/* What is known of one of the file's meshes before any of it is decoded. */
typedef struct mesh_survey {
    bool is_done;
    bool has_shape; /* an accessor with no data behind it puts every corner at the origin */
    uint64_t triangle_count;
} mesh_survey;

typedef struct mesh_reader {
    pk_gltf *gltf;
    mesh_survey *surveys;
    PK_LIST(uint32_t) joints_needed; /* by each of the scene's meshes */
    uint32_t default_material;
    /* For each element, one more than its vertex's number; all zeros between primitives. */
    uint32_t *numbers;
    size_t number_capacity;
} mesh_reader;

typedef struct topology {
    uint32_t mode, element_count, corner_count, triangle_count;
    bool has_positions;
    pk_gltf_accessor indices; /* with no data if the elements come in order */
} topology;

/* Points, lines and primitives with no positions have no triangles. */
static topology read_topology(pk_gltf *gltf, const json_t *source)
{
    topology shape = {.mode = pk_gltf_whole(gltf, source, "mode", MODE_TRIANGLES)};
    if (shape.mode > MODE_FAN)
        pk_gltf_fail(gltf, "a primitive's \"mode\" cannot be %u", shape.mode);
    pk_gltf_require(gltf, source, "attributes");
    const json_t *attributes = pk_gltf_object(gltf, source, "attributes");
    pk_gltf_accessor positions;
    if (shape.mode < MODE_TRIANGLES ||
        !pk_gltf_open_accessor(gltf, attributes, "POSITION", 3, 3, &positions))
        return shape;
    shape.has_positions = positions.stride_bytes > 0;
    if (!shape.has_positions && pk_gltf_extension(gltf, source, "KHR_draco_mesh_compression"))
        pk_gltf_fail(gltf, "it exists only as KHR_draco_mesh_compression, which polykiln does not "
                           "read; export without compression");
    shape.element_count = shape.corner_count = positions.count;
    if (pk_gltf_open_accessor(gltf, source, "indices", 1, 1, &shape.indices))
        shape.corner_count = shape.indices.count;
    if (shape.mode != MODE_TRIANGLES)
        shape.triangle_count = shape.corner_count < 3 ? 0 : shape.corner_count - 2;
    else if (shape.corner_count % 3 == 0)
        shape.triangle_count = shape.corner_count / 3;
    else
        pk_gltf_fail(gltf, "%u corners do not make whole triangles", shape.corner_count);
    return shape;
}

static uint64_t survey_mesh(mesh_reader *reader, uint32_t index)
{
    pk_gltf *gltf = reader->gltf;
    mesh_survey *survey = &reader->surveys[index];
    if (survey->is_done)
        return survey->triangle_count;
    survey->is_done = true;
    const json_t *source = pk_gltf_enter(gltf, PK_GLTF_MESH, index);
    pk_gltf_require(gltf, source, "primitives");
    const json_t *primitives = pk_gltf_array(gltf, source, "primitives");
    bool has_loose_parts = false, has_morphs = false;
    for (size_t i = 0; i < json_array_size(primitives); i++) {
        const json_t *primitive = json_array_get(primitives, i);
        topology shape = read_topology(gltf, primitive);
        survey->triangle_count += shape.triangle_count;
        survey->has_shape |= shape.has_positions;
        has_loose_parts |= shape.mode < MODE_TRIANGLES;
        has_morphs |= json_array_size(pk_gltf_array(gltf, primitive, "targets")) > 0;
    }
    survey->has_shape |= has_morphs;
    if (survey->triangle_count > 0 && !survey->has_shape)
        pk_gltf_note(gltf, "it is left out, as its positions have no data");
    if (has_loose_parts)
        pk_gltf_note(gltf, "its points and lines are left out");
    if (has_morphs)
        pk_gltf_note(gltf, "its morph targets are left out; it keeps the shape of their default "
                           "weights");
    return survey->triangle_count;
}

/* Turns the corners of a strip or a fan into a list of triangles, in place: from the back, a
 * triangle lands beyond every corner that is still to be read. */
static void expand_to_triangles(const topology *shape, uint32_t *corners)
{
    for (uint32_t i = shape->triangle_count; i-- > 0;) {
        uint32_t odd = i & 1;
        const uint32_t strip[3] = {corners[i], corners[i + 1 + odd], corners[i + 2 - odd]};
        const uint32_t fan[3] = {corners[i + 1], corners[i + 2], corners[0]};
        memcpy(corners + 3 * i, shape->mode == MODE_STRIP ? strip : fan, sizeof strip);
    }
}

/* Gives the primitive a vertex for each element that its corners use, in order of first use, and
 * renumbers the corners to match. */
static bool pick_vertices(mesh_reader *reader, pk_gltf_primitive *primitive, uint32_t *corners,
                          uint32_t corner_count)
{
    pk_gltf *gltf = reader->gltf;
    size_t element_count = primitive->element_count;
    if (element_count > reader->number_capacity) {
        reader->number_capacity += element_count;
        if (!pk_gltf_spend(gltf, reader->number_capacity * sizeof(uint32_t)))
            return false;
        reader->numbers = PK_NEW(&gltf->scratch, uint32_t, reader->number_capacity);
    }
    size_t most = element_count < corner_count ? element_count : corner_count;
    if (!pk_gltf_spend(gltf, most * sizeof(uint32_t)))
        return false;
    uint32_t *picks = PK_NEW(&gltf->scratch, uint32_t, most), *numbers = reader->numbers;
    uint32_t count = 0, first = primitive->first_vertex;
    for (uint32_t i = 0; i < corner_count; i++) {
        uint32_t element = corners[i];
        if (numbers[element] == 0) {
            picks[count++] = element;
            numbers[element] = count;
        }
        corners[i] = first + numbers[element] - 1;
    }
    for (uint32_t i = 0; i < count; i++)
        numbers[picks[i]] = 0;
    primitive->picks = picks;
    primitive->vertex_count = count;
    return true;
}

static uint32_t material_in_scene(mesh_reader *reader, uint32_t material)
{
    if (material != PK_NONE)
        return material;
    if (reader->default_material == PK_NONE) {
        pk_scene *scene = reader->gltf->scene;
        reader->default_material = scene->materials.count;
        PK_PUSH(&reader->gltf->job->arena, &scene->materials, pk_default_material("default"));
    }
    return reader->default_material;
}

/* Appends a primitive's triangles to the mesh. False if it has none, or is bad. */
static bool add_triangles(mesh_reader *reader, const json_t *source, pk_mesh *mesh,
                          pk_gltf_primitive *primitive)
{
    pk_gltf *gltf = reader->gltf;
    topology shape = read_topology(gltf, source);
    *primitive = (pk_gltf_primitive){
        .attributes = json_object_get(source, "attributes"),
        .targets = json_object_get(source, "targets"),
        .material = pk_gltf_link(gltf, source, "material", PK_GLTF_MATERIAL),
        .element_count = shape.element_count,
        .first_vertex = mesh->vertex_count,
    };
    if (shape.triangle_count == 0 || !pk_gltf_ok(gltf))
        return false;
    uint32_t *corners = mesh->indices + 3 * mesh->triangle_count;
    if (!shape.indices.data) {
        for (uint32_t i = 0; i < shape.corner_count; i++)
            corners[i] = i;
    } else if (!pk_gltf_read_indices(gltf, &shape.indices, shape.element_count, corners)) {
        return false;
    }
    if (!pick_vertices(reader, primitive, corners, shape.corner_count))
        return false;
    if (shape.mode != MODE_TRIANGLES)
        expand_to_triangles(&shape, corners);

    uint32_t material = material_in_scene(reader, primitive->material);
    for (uint32_t i = 0; i < shape.triangle_count; i++)
        mesh->materials[mesh->triangle_count + i] = material;
    mesh->triangle_count += shape.triangle_count;
    mesh->vertex_count += primitive->vertex_count;
    return true;
}

static uint32_t count_joints_needed(const pk_mesh *mesh)
{
    uint32_t needed = 0;
    for (size_t i = 0; i < (size_t)mesh->vertex_count * mesh->influences_per_vertex; i++)
        if (mesh->influences[i].joint >= needed)
            needed = mesh->influences[i].joint + 1;
    return needed;
}

/* Returns the new mesh's index in the scene, or PK_NONE. `morph` is the node or mesh whose morph
 * weights apply. */
static uint32_t read_mesh(mesh_reader *reader, uint32_t index, const json_t *morph)
{
    pk_gltf *gltf = reader->gltf;
    pk_arena *arena = &gltf->job->arena;
    const json_t *sources = json_object_get(pk_gltf_item(gltf, PK_GLTF_MESH, index), "primitives");
    size_t source_count = json_array_size(sources);
    size_t triangle_count = reader->surveys[index].triangle_count;
    if (triangle_count == 0 || !reader->surveys[index].has_shape)
        return PK_NONE;
    pk_mesh mesh = {.name = pk_gltf_name(gltf, PK_GLTF_MESH, index)};
    if (!pk_gltf_spend(gltf, strlen(mesh.name) + source_count * sizeof(pk_gltf_primitive) +
                                 triangle_count * 4 * sizeof(uint32_t)))
        return PK_NONE;
    mesh.indices = PK_NEW(arena, uint32_t, 3 * triangle_count);
    mesh.materials = PK_NEW(arena, uint32_t, triangle_count);
    pk_gltf_primitive *primitives = PK_NEW(&gltf->scratch, pk_gltf_primitive, source_count);
    uint32_t count = 0;
    for (size_t i = 0; i < source_count; i++)
        count += add_triangles(reader, json_array_get(sources, i), &mesh, &primitives[count]);
    if (!pk_gltf_read_vertices(gltf, primitives, count, morph, &mesh))
        return PK_NONE;
    PK_PUSH(&gltf->scratch, &reader->joints_needed, count_joints_needed(&mesh));
    PK_PUSH(arena, &gltf->scene->meshes, mesh);
    return gltf->scene->meshes.count - 1;
}

/* Nodes share their mesh, but for one with morph weights of its own. */
static void attach_mesh(mesh_reader *reader, const json_t *node_source, pk_node *node)
{
    pk_gltf *gltf = reader->gltf;
    const json_t *source = pk_gltf_enter(gltf, PK_GLTF_MESH, node->mesh);
    uint32_t *shared = &gltf->tables[PK_GLTF_MESH].in_scene[node->mesh];
    if (pk_gltf_array(gltf, node_source, "weights"))
        node->mesh = read_mesh(reader, node->mesh, node_source);
    else if (*shared == PK_NONE)
        node->mesh = *shared = read_mesh(reader, node->mesh, source);
    else
        node->mesh = *shared;

    uint32_t needed = node->mesh == PK_NONE ? 0 : reader->joints_needed.items[node->mesh];
    if (needed == 0)
        node->skin = PK_NONE;
    if (node->skin != PK_NONE && needed > gltf->scene->skins.items[node->skin].joint_count)
        pk_gltf_fail(gltf, "a joint is out of range: the skin of node '%s' has %u", node->name,
                     gltf->scene->skins.items[node->skin].joint_count);
}

/* Counts every instance's triangles before any is decoded. */
static bool survey_scene(mesh_reader *reader, const json_t *const *sources)
{
    pk_gltf *gltf = reader->gltf;
    uint64_t triangle_count = 0;
    for (uint32_t i = 0; i < gltf->scene->nodes.count && pk_gltf_ok(gltf); i++) {
        uint32_t mesh = gltf->scene->nodes.items[i].mesh;
        if (mesh == PK_NONE)
            continue;
        uint64_t own = survey_mesh(reader, mesh);
        pk_gltf_enter(gltf, PK_GLTF_MESH, mesh);
        triangle_count +=
            own > PK_MAX_TRIANGLES ? own : own * pk_gltf_count_instances(gltf, sources[i]);
        if (triangle_count > PK_MAX_TRIANGLES)
            return pk_gltf_fail(gltf, "it takes the scene past the limit of %d triangles",
                                PK_MAX_TRIANGLES);
    }
    return pk_gltf_ok(gltf) &&
           pk_check_triangle_count(gltf->job, triangle_count, gltf->input_bytes);
}

/* Later, each instance poses all its joints, and all vertices get room for as many weights as any
 * has. */
static bool spend_on_skins(pk_gltf *gltf)
{
    enum { USUAL_WEIGHTS = 4 };
    const pk_scene *scene = gltf->scene;
    uint64_t vertex_count = 0, joint_count = 0;
    int weights = USUAL_WEIGHTS;
    for (uint32_t i = 0; i < scene->nodes.count; i++) {
        const pk_node *node = &scene->nodes.items[i];
        if (node->mesh == PK_NONE)
            continue;
        vertex_count += scene->meshes.items[node->mesh].vertex_count;
        weights = pk_max(weights, (int)scene->meshes.items[node->mesh].influences_per_vertex);
        joint_count += node->skin == PK_NONE ? 0 : scene->skins.items[node->skin].joint_count;
    }
    pk_gltf_enter(gltf, PK_GLTF_SKIN, PK_NONE);
    return pk_gltf_spend(gltf, joint_count * sizeof(pk_mat4) +
                                   vertex_count * (weights - USUAL_WEIGHTS) * sizeof(pk_influence));
}

bool pk_gltf_read_meshes(pk_gltf *gltf)
{
    mesh_reader reader = {
        .gltf = gltf,
        .surveys = PK_NEW(&gltf->scratch, mesh_survey, gltf->tables[PK_GLTF_MESH].count),
        .default_material = PK_NONE,
    };
    pk_node *nodes = gltf->scene->nodes.items;
    uint32_t node_count = gltf->scene->nodes.count;
    const json_t **sources = PK_NEW(&gltf->scratch, const json_t *, node_count);
    const pk_gltf_table *table = &gltf->tables[PK_GLTF_NODE];
    for (uint32_t i = 0; i < table->count; i++)
        if (table->in_scene[i] != PK_NONE)
            sources[table->in_scene[i]] = pk_gltf_item(gltf, PK_GLTF_NODE, i);
    if (!survey_scene(&reader, sources))
        return false;

    for (uint32_t i = 0; i < node_count && pk_gltf_ok(gltf); i++) {
        if (nodes[i].mesh != PK_NONE)
            attach_mesh(&reader, sources[i], &nodes[i]);
        else
            nodes[i].skin = PK_NONE;
    }
    for (uint32_t i = 0; i < table->count && pk_gltf_ok(gltf); i++)
        if (table->in_scene[i] != PK_NONE)
            pk_gltf_add_instances(gltf, i);
    return pk_gltf_ok(gltf) && spend_on_skins(gltf);
}
