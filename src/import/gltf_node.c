/* The node tree, with its lights and skins. Nothing here recurses, however deep the tree is. */
#include "base/limits.h"
#include "import/gltf_accessor.h"
#include "import/gltf_parts.h"

typedef struct node_reader {
    pk_gltf *gltf;
    uint32_t count;     /* of the file's nodes, by which the arrays are indexed */
    uint32_t *parents;  /* indices in the file */
    uint32_t *in_scene; /* indices in the scene */
    bool *is_drawn, *is_hidden;
    PK_LIST(uint32_t) stack;
} node_reader;

pk_quat pk_gltf_unit_rotation(pk_quat rounded)
{
    double x = rounded.x, y = rounded.y, z = rounded.z, w = rounded.w;
    double length = sqrt(x * x + y * y + z * z + w * w);
    if (length == 0)
        return PK_IDENTITY_TRANSFORM.rotation;
    return (pk_quat){(float)(x / length), (float)(y / length), (float)(z / length),
                     (float)(w / length)};
}

static bool find_parents(node_reader *reader)
{
    pk_gltf *gltf = reader->gltf;
    reader->parents = PK_NEW(&gltf->scratch, uint32_t, reader->count);
    for (uint32_t i = 0; i < reader->count; i++)
        reader->parents[i] = PK_NONE;
    for (uint32_t i = 0; i < reader->count; i++) {
        const json_t *children =
            pk_gltf_array(gltf, pk_gltf_enter(gltf, PK_GLTF_NODE, i), "children");
        for (size_t k = 0; k < json_array_size(children); k++) {
            uint32_t child = pk_gltf_index(gltf, json_array_get(children, k), PK_GLTF_NODE);
            if (child == PK_NONE)
                return false;
            if (reader->parents[child] != PK_NONE) {
                pk_gltf_enter(gltf, PK_GLTF_NODE, child);
                return pk_gltf_fail(gltf, "it has two parents, nodes %u and %u",
                                    reader->parents[child], i);
            }
            reader->parents[child] = i;
        }
    }
    return pk_gltf_ok(gltf);
}

/* Each walk towards a root stops at a node that has been walked before: in a cycle, by itself. */
static bool check_for_cycles(node_reader *reader)
{
    uint32_t *walked_by = PK_NEW(&reader->gltf->scratch, uint32_t, reader->count);
    for (uint32_t walk = 1; walk <= reader->count; walk++) {
        uint32_t node = walk - 1;
        for (; node != PK_NONE && !walked_by[node]; node = reader->parents[node])
            walked_by[node] = walk;
        if (node != PK_NONE && walked_by[node] == walk) {
            pk_gltf_enter(reader->gltf, PK_GLTF_NODE, node);
            return pk_gltf_fail(reader->gltf, "it is its own ancestor: the nodes form a cycle");
        }
    }
    return true;
}

static void read_transform(pk_gltf *gltf, const json_t *source, pk_node *node)
{
    pk_transform *parts = &node->transform;
    if (pk_gltf_numbers(gltf, source, "matrix", &node->local, 16)) {
        *parts = pk_decompose(&node->local);
    } else {
        pk_gltf_numbers(gltf, source, "translation", &parts->translation, 3);
        pk_gltf_numbers(gltf, source, "scale", &parts->scale, 3);
        if (pk_gltf_numbers(gltf, source, "rotation", &parts->rotation, 4))
            parts->rotation = pk_gltf_unit_rotation(parts->rotation);
        node->local = pk_compose(parts);
    }
    if (!isfinite(pk_length(parts->scale)))
        pk_gltf_fail(gltf, "its scale is too large");
}

/* Adds a node with nothing attached. Its parent must be in the scene. */
static void place_node(node_reader *reader, uint32_t index)
{
    pk_gltf *gltf = reader->gltf;
    const json_t *source = pk_gltf_enter(gltf, PK_GLTF_NODE, index);
    pk_node node = pk_default_node(pk_gltf_name(gltf, PK_GLTF_NODE, index));
    if (reader->parents[index] != PK_NONE)
        node.parent = reader->in_scene[reader->parents[index]];
    const json_t *visibility = pk_gltf_extension(gltf, source, "KHR_node_visibility");
    reader->is_hidden[index] =
        json_is_false(json_object_get(visibility, "visible")) ||
        (node.parent != PK_NONE && reader->is_hidden[reader->parents[index]]);
    node.properties = pk_gltf_extras(gltf, source);
    read_transform(gltf, source, &node);
    reader->in_scene[index] = gltf->scene->nodes.count;
    PK_PUSH(&gltf->job->arena, &gltf->scene->nodes, node);
}

/* Adds whichever of a node and its ancestors the scene lacks, with nothing attached. */
static void place_lineage(node_reader *reader, uint32_t node)
{
    for (; node != PK_NONE && reader->in_scene[node] == PK_NONE; node = reader->parents[node])
        PK_PUSH(&reader->gltf->scratch, &reader->stack, node);
    while (reader->stack.count > 0)
        place_node(reader, reader->stack.items[--reader->stack.count]);
}

static uint32_t read_light(pk_gltf *gltf, uint32_t index)
{
    static const char *const kinds[] = {[PK_LIGHT_DIRECTIONAL] = "directional",
                                        [PK_LIGHT_POINT] = "point",
                                        [PK_LIGHT_SPOT] = "spot",
                                        NULL};
    uint32_t *in_scene = &gltf->tables[PK_GLTF_LIGHT].in_scene[index];
    if (*in_scene != PK_NONE)
        return *in_scene;
    const json_t *source = pk_gltf_enter(gltf, PK_GLTF_LIGHT, index);
    const json_t *spot = pk_gltf_object(gltf, source, "spot");
    pk_light light = {.name = pk_gltf_name(gltf, PK_GLTF_LIGHT, index), .color = PK_WHITE};
    pk_gltf_require(gltf, source, "type");
    light.kind = pk_gltf_choice(gltf, source, "type", kinds);
    pk_gltf_numbers(gltf, source, "color", &light.color, 3);
    light.intensity = pk_gltf_number(gltf, source, "intensity", 1);
    light.range = pk_gltf_number(gltf, source, "range", 0);
    light.inner_cone_radians = pk_gltf_number(gltf, spot, "innerConeAngle", 0);
    light.outer_cone_radians = pk_gltf_number(gltf, spot, "outerConeAngle", pk_radians(45));
    *in_scene = gltf->scene->lights.count;
    PK_PUSH(&gltf->job->arena, &gltf->scene->lights, light);
    return *in_scene;
}

static void attach(const node_reader *reader, uint32_t index)
{
    pk_gltf *gltf = reader->gltf;
    pk_node *node = &gltf->scene->nodes.items[reader->in_scene[index]];
    const json_t *source = pk_gltf_enter(gltf, PK_GLTF_NODE, index);
    node->is_camera = pk_gltf_whole(gltf, source, "camera", PK_NONE) != PK_NONE;
    if (reader->is_hidden[index])
        return;
    node->mesh = pk_gltf_link(gltf, source, "mesh", PK_GLTF_MESH);
    node->skin = pk_gltf_link(gltf, source, "skin", PK_GLTF_SKIN);
    const json_t *lamp = pk_gltf_extension(gltf, source, "KHR_lights_punctual");
    uint32_t light = pk_gltf_link(gltf, lamp, "light", PK_GLTF_LIGHT);
    if (light != PK_NONE)
        node->light = read_light(gltf, light);
}

/* Fast64 leaves an object in Blender's scene that only holds its material templates. */
static bool is_fast64_library(const json_t *source)
{
    const char *name = json_string_value(json_object_get(source, "name"));
    const char *prefix = "fast64_f3d_material_library";
    return name && strncmp(name, prefix, strlen(prefix)) == 0;
}

/* Adds a node and all below it, depth first. Some exporters list a scene's nodes from below the
 * real root, or list children beside their parents; each is still drawn once, in its place. */
static void place_tree(node_reader *reader, uint32_t root)
{
    pk_gltf *gltf = reader->gltf;
    place_lineage(reader, reader->parents[root]);
    PK_PUSH(&gltf->scratch, &reader->stack, root);
    while (reader->stack.count > 0 && pk_gltf_ok(gltf)) {
        uint32_t index = reader->stack.items[--reader->stack.count];
        const json_t *source = pk_gltf_item(gltf, PK_GLTF_NODE, index);
        if (reader->is_drawn[index] || is_fast64_library(source))
            continue;
        reader->is_drawn[index] = true;
        if (reader->in_scene[index] == PK_NONE)
            place_node(reader, index);
        attach(reader, index);
        const json_t *children = json_object_get(source, "children");
        for (size_t k = json_array_size(children); k-- > 0;)
            PK_PUSH(&gltf->scratch, &reader->stack,
                    pk_gltf_index(gltf, json_array_get(children, k), PK_GLTF_NODE));
    }
}

static void place_scene(node_reader *reader, uint32_t scene)
{
    pk_gltf *gltf = reader->gltf;
    const json_t *source = pk_gltf_enter(gltf, PK_GLTF_SCENE, scene);
    uint32_t scene_count = gltf->tables[PK_GLTF_SCENE].count;
    if (scene_count > 1)
        pk_gltf_note(gltf, "only this, the default of the file's %u scenes, is read", scene_count);
    const json_t *roots = pk_gltf_array(gltf, source, "nodes");
    for (size_t i = 0; i < json_array_size(roots) && pk_gltf_ok(gltf); i++) {
        pk_gltf_enter(gltf, PK_GLTF_SCENE, scene);
        uint32_t root = pk_gltf_index(gltf, json_array_get(roots, i), PK_GLTF_NODE);
        if (root != PK_NONE)
            place_tree(reader, root);
    }
}

/* A file with no scene is a library of parts: its root nodes or, lacking those, its meshes. */
static void place_everything(node_reader *reader)
{
    pk_gltf *gltf = reader->gltf;
    for (uint32_t i = 0; i < reader->count; i++)
        if (reader->parents[i] == PK_NONE)
            place_tree(reader, i);
    for (uint32_t i = 0; reader->count == 0 && i < gltf->tables[PK_GLTF_MESH].count; i++) {
        pk_node node = pk_default_node(pk_gltf_name(gltf, PK_GLTF_MESH, i));
        node.mesh = i;
        PK_PUSH(&gltf->job->arena, &gltf->scene->nodes, node);
    }
}

static void read_inverse_binds(pk_gltf *gltf, const json_t *source, pk_skin *skin)
{
    skin->inverse_bind = PK_NEW(&gltf->job->arena, pk_mat4, skin->joint_count);
    for (uint32_t i = 0; i < skin->joint_count; i++)
        skin->inverse_bind[i] = PK_IDENTITY;
    pk_gltf_accessor matrices;
    if (!pk_gltf_open_accessor(gltf, source, "inverseBindMatrices", 16, 16, &matrices))
        return;
    if (matrices.count < skin->joint_count)
        pk_gltf_fail(gltf, "it has %u joints but only %u inverse bind matrices", skin->joint_count,
                     matrices.count);
    else
        pk_gltf_read_floats(gltf, &matrices, NULL, skin->joint_count, skin->inverse_bind, 16);
}

static uint32_t read_skin(node_reader *reader, uint32_t index)
{
    pk_gltf *gltf = reader->gltf;
    uint32_t *in_scene = &gltf->tables[PK_GLTF_SKIN].in_scene[index];
    if (*in_scene != PK_NONE)
        return *in_scene;
    const json_t *source = pk_gltf_enter(gltf, PK_GLTF_SKIN, index);
    const json_t *joints = pk_gltf_array(gltf, source, "joints");
    pk_skin skin = {.joint_count = (uint32_t)json_array_size(joints)};
    if (skin.joint_count == 0)
        pk_gltf_fail(gltf, "it has no joints");
    read_inverse_binds(gltf, source, &skin);
    skin.joints = PK_NEW(&gltf->job->arena, uint32_t, skin.joint_count);
    for (uint32_t i = 0; i < skin.joint_count; i++)
        skin.joints[i] = pk_gltf_index(gltf, json_array_get(joints, i), PK_GLTF_NODE);
    /* A joint that the scene does not list still moves the mesh. */
    for (uint32_t i = 0; i < skin.joint_count && pk_gltf_ok(gltf); i++) {
        place_lineage(reader, skin.joints[i]);
        skin.joints[i] = reader->in_scene[skin.joints[i]];
    }
    *in_scene = gltf->scene->skins.count;
    PK_PUSH(&gltf->job->arena, &gltf->scene->skins, skin);
    return *in_scene;
}

bool pk_gltf_read_nodes(pk_gltf *gltf)
{
    const pk_gltf_table *table = &gltf->tables[PK_GLTF_NODE];
    uint32_t count = table->count ? table->count : gltf->tables[PK_GLTF_MESH].count;
    if (count > PK_MAX_NODES)
        return pk_fail(gltf->job, "the file has %u nodes, and the limit is %d", count,
                       PK_MAX_NODES);
    pk_gltf_enter(gltf, PK_GLTF_SCENE, PK_NONE);
    uint32_t scene = pk_gltf_link(gltf, gltf->root, "scene", PK_GLTF_SCENE);
    node_reader reader = {.gltf = gltf, .count = table->count, .in_scene = table->in_scene};
    reader.is_drawn = PK_NEW(&gltf->scratch, bool, reader.count);
    reader.is_hidden = PK_NEW(&gltf->scratch, bool, reader.count);
    if (!find_parents(&reader) || !check_for_cycles(&reader))
        return false;
    if (gltf->tables[PK_GLTF_SCENE].count > 0)
        place_scene(&reader, scene == PK_NONE ? 0 : scene);
    else
        place_everything(&reader);

    for (uint32_t i = 0; i < gltf->scene->nodes.count && pk_gltf_ok(gltf); i++) {
        uint32_t skin = gltf->scene->nodes.items[i].skin;
        if (skin != PK_NONE)
            skin = read_skin(&reader, skin);
        gltf->scene->nodes.items[i].skin = skin;
    }
    return pk_gltf_ok(gltf);
}
