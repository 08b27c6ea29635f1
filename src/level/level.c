#include "level/level.h"

#include "passes/pose.h"

typedef struct node_role {
    bool is_hidden, is_passable, is_joint;
    const char *surface; /* or NULL */
} node_role;

static bool is_flagged(const pk_tree *properties, const char *key)
{
    const pk_tree *flag = pk_find_child(properties, key);
    if (flag && flag->kind == PK_TREE_TEXT)
        return pk_find_name(flag->text, (const char *[]){"1", "true", "yes"}, 3) >= 0;
    return flag && flag->number != 0;
}

static const char *stated_surface(pk_arena *arena, const pk_tree *properties, const char *otherwise)
{
    const pk_tree *surface = pk_find_child(properties, "surface");
    if (surface && pk_is_number(surface))
        return pk_format(arena, "%.10g", surface->number);
    return surface && surface->kind == PK_TREE_TEXT ? surface->text : otherwise;
}

static bool has_solid_name(const char *name)
{
    static const char *const prefixes[] = {"coll_", "@collision", "UCX_"};
    for (size_t i = 0; i < PK_COUNT(prefixes); i++)
        if (pk_starts_ignoring_case(name, prefixes[i]))
            return true;
    return false;
}

/* A node with no mesh is a group, and hands its role down. */
static node_role *find_roles(pk_arena *arena, const pk_scene *scene)
{
    node_role *roles = PK_NEW(arena, node_role, scene->nodes.count);
    for (uint32_t i = 0; i < scene->nodes.count; i++) {
        const pk_node *node = &scene->nodes.items[i];
        node_role *role = &roles[i];
        if (node->parent != PK_NONE && scene->nodes.items[node->parent].mesh == PK_NONE)
            *role = roles[node->parent];
        role->is_hidden |=
            has_solid_name(node->name) || is_flagged(node->properties, "ignore_render");
        role->is_passable |= is_flagged(node->properties, "ignore_collision");
        role->surface = stated_surface(arena, node->properties, role->surface);
    }
    for (uint32_t i = 0; i < scene->skins.count; i++)
        for (uint32_t k = 0; k < scene->skins.items[i].joint_count; k++)
            roles[scene->skins.items[i].joints[k]].is_joint = true;
    return roles;
}

static bool has_faces(const pk_scene *scene, uint32_t node)
{
    uint32_t mesh = scene->nodes.items[node].mesh;
    return mesh != PK_NONE && scene->meshes.items[mesh].triangle_count;
}

/* Those that only steer the build, or that Fast64 gives every object, make no marker of a mesh. */
static bool has_own_properties(const pk_node *node)
{
    static const char *const steering[] = {"ignore_render", "ignore_collision", "surface",
                                           "use_f3d_culling", "fast64"};
    for (const pk_tree *each = node->properties ? node->properties->first : NULL; each;
         each = each->next)
        if (each->key && pk_find_name(each->key, steering, PK_COUNT(steering)) < 0)
            return true;
    return false;
}

static pk_marker_kind kind_of(const pk_node *node, const node_role *role)
{
    if (node->is_camera)
        return PK_MARKER_CAMERA;
    if (node->light != PK_NONE)
        return PK_MARKER_LIGHT;
    if (node->mesh != PK_NONE)
        return PK_MARKER_MESH;
    return role->is_joint ? PK_MARKER_BONE : PK_MARKER_EMPTY;
}

/* Many formats hang everything from one root of their own, which marks nothing. */
static bool starts_with_wrapper(const pk_scene *scene)
{
    for (uint32_t i = 1; i < scene->nodes.count; i++)
        if (scene->nodes.items[i].parent == PK_NONE)
            return false;
    return pk_is_zero(scene->nodes.items[0].transform.translation);
}

static void find_markers(pk_arena *arena, const pk_scene *scene, const node_role *roles,
                         pk_level *level)
{
    const pk_mat4 *world = pk_world_matrices(arena, scene);
    for (uint32_t i = 0; i < scene->nodes.count; i++) {
        const pk_node *node = &scene->nodes.items[i];
        pk_marker_kind kind = kind_of(node, &roles[i]);
        if (kind == PK_MARKER_CAMERA || kind == PK_MARKER_LIGHT || has_own_properties(node) ||
            (kind == PK_MARKER_EMPTY && *node->name && (i > 0 || !starts_with_wrapper(scene))))
            PK_PUSH(arena, &level->markers,
                    (pk_level_marker){node->name, kind, world[i], node->properties});
    }
}

/* Leaves meshes only on the nodes that collide, and returns whether there are any. */
static bool keep_solid_nodes(pk_scene *scene, const node_role *roles)
{
    bool has_hidden = false, has_any = false;
    for (uint32_t i = 0; i < scene->nodes.count; i++)
        has_hidden |= has_faces(scene, i) && roles[i].is_hidden && !roles[i].is_passable;
    for (uint32_t i = 0; i < scene->nodes.count; i++) {
        if (roles[i].is_passable || roles[i].is_hidden != has_hidden)
            scene->nodes.items[i].mesh = PK_NONE;
        has_any |= has_faces(scene, i);
    }
    return has_any;
}

/* There is a surface for each material, and then one for each node. */
static void assign_surfaces(pk_arena *arena, const pk_scene *scene, const node_role *roles,
                            pk_level *level)
{
    bool *is_passable = PK_NEW(arena, bool, scene->materials.count);
    for (uint32_t i = 0; i < scene->materials.count; i++) {
        const pk_material *material = &scene->materials.items[i];
        is_passable[i] = is_flagged(material->properties, "ignore_collision");
        PK_PUSH(arena, &level->surface_names,
                stated_surface(arena, material->properties, material->name));
    }
    for (uint32_t i = 0; i < scene->nodes.count; i++)
        PK_PUSH(arena, &level->surface_names, roles[i].surface ? roles[i].surface : "");

    const pk_mesh *mesh = &scene->meshes.items[0];
    pk_mesh *solid = &level->solid;
    *solid = *mesh;
    solid->triangle_count = 0;
    level->solid_bounds = PK_EMPTY_BOUNDS;
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        uint32_t material = mesh->materials[i], node = mesh->nodes[i];
        if (is_passable[material])
            continue;
        uint32_t kept = solid->triangle_count++;
        solid->materials[kept] = roles[node].surface ? scene->materials.count + node : material;
        for (int k = 0; k < 3; k++) {
            solid->indices[3 * kept + k] = mesh->indices[3 * i + k];
            pk_enclose(&level->solid_bounds, mesh->positions[mesh->indices[3 * i + k]]);
        }
    }
}

/* It is posed by the pass that poses the drawn mesh, so the two agree to the bit. */
static bool find_solid(pk_job *job, pk_scene *copy, const node_role *roles, pk_level *level)
{
    copy->meshes.items = PK_COPY(&job->arena, copy->meshes.items, copy->meshes.count);
    if (keep_solid_nodes(copy, roles)) {
        if (!pk_bake_rest_pose(job, copy))
            return false;
        assign_surfaces(&job->arena, copy, roles, level);
    }
    return level->solid.triangle_count ||
           pk_fail(job, "--collision finds no faces; export a mesh that is not flagged "
                        "ignore_collision");
}

static void hide_nodes(pk_job *job, const pk_options *options, const node_role *roles,
                       pk_scene *scene)
{
    enum { NAMED = 4 };
    bool has_drawn = false;
    for (uint32_t i = 0; i < scene->nodes.count; i++)
        has_drawn |= has_faces(scene, i) && !roles[i].is_hidden;
    pk_writer names = {.arena = &job->arena};
    uint32_t count = 0;
    for (uint32_t i = 0; has_drawn && i < scene->nodes.count; i++) {
        pk_node *node = &scene->nodes.items[i];
        if (node->mesh == PK_NONE || !roles[i].is_hidden)
            continue;
        node->mesh = node->skin = PK_NONE;
        if (count++ < NAMED)
            pk_print(&names, "%s'%s'", count > 1 ? ", " : "", node->name);
    }
    if (count > NAMED)
        pk_print(&names, " and %u more", count - NAMED);
    if (count)
        pk_note(job, "not drawn, being named as collision or flagged ignore_render: %s%s",
                pk_written_text(&names),
                options->has_collision ? "" : "; --collision keeps such nodes for a game");
}

static void set_level(pk_scene *scene, const pk_level *level)
{
    scene->level = level->markers.count || level->solid.triangle_count ? level : NULL;
    scene->collision_bounds = level->solid.triangle_count ? &level->solid_bounds : NULL;
}

bool pk_take_level(pk_job *job, const pk_options *options, const pk_mat4 *above, pk_scene *scene)
{
    pk_level *level = PK_NEW(&job->arena, pk_level, 1);
    const node_role *roles = find_roles(&job->arena, scene);
    pk_scene copy = *scene;
    copy.nodes.items = PK_COPY(&job->arena, scene->nodes.items, scene->nodes.count);
    pk_transform_roots(&copy, above);
    if (!options->no_markers)
        find_markers(&job->arena, &copy, roles, level);
    if (options->has_collision && !find_solid(job, &copy, roles, level))
        return false;
    hide_nodes(job, options, roles, scene);
    set_level(scene, level);
    return true;
}

void pk_move_level(pk_arena *arena, pk_scene *scene, pk_vec3 offset)
{
    if (!scene->level)
        return;
    pk_level *level = PK_COPY(arena, scene->level, 1);
    pk_transform move = PK_IDENTITY_TRANSFORM;
    move.translation = offset;
    pk_mat4 matrix = pk_compose(&move);
    for (uint32_t i = 0; i < level->markers.count; i++)
        level->markers.items[i].world = pk_multiply(&matrix, &level->markers.items[i].world);
    for (uint32_t i = 0; i < level->solid.vertex_count; i++)
        level->solid.positions[i] = pk_add(level->solid.positions[i], offset);
    level->solid_bounds = (pk_bounds){pk_add(level->solid_bounds.min, offset),
                                      pk_add(level->solid_bounds.max, offset)};
    set_level(scene, level);
}
