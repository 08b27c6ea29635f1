#include "passes/choose_nodes.h"

/* For each node, whether a pattern names it or a node above it. */
static bool *find_named(pk_job *job, const char *option, pk_texts patterns, const pk_scene *scene)
{
    uint32_t count = scene->nodes.count;
    bool *is_named = PK_NEW(&job->arena, bool, count);
    const char **names = PK_NEW(&job->arena, const char *, count);
    for (uint32_t i = 0; i < count; i++)
        names[i] = scene->nodes.items[i].name;
    for (uint32_t i = 0; i < patterns.count; i++)
        pk_mark_matches(job, option, "node", patterns.items[i], names, count, is_named);
    for (uint32_t i = 0; i < count; i++)
        if (scene->nodes.items[i].parent != PK_NONE)
            is_named[i] |= is_named[scene->nodes.items[i].parent];
    return is_named;
}

static bool *find_needed(pk_arena *arena, const pk_scene *scene, const bool *is_chosen)
{
    bool *is_needed = PK_COPY(arena, is_chosen, scene->nodes.count);
    bool *is_skin_used = PK_NEW(arena, bool, scene->skins.count);
    for (uint32_t i = 0; i < scene->nodes.count; i++)
        if (is_chosen[i] && scene->nodes.items[i].skin != PK_NONE)
            is_skin_used[scene->nodes.items[i].skin] = true;
    for (uint32_t i = 0; i < scene->skins.count; i++)
        for (uint32_t k = 0; is_skin_used[i] && k < scene->skins.items[i].joint_count; k++)
            is_needed[scene->skins.items[i].joints[k]] = true;
    for (uint32_t i = scene->nodes.count; i-- > 0;)
        if (is_needed[i] && scene->nodes.items[i].parent != PK_NONE)
            is_needed[scene->nodes.items[i].parent] = true;
    return is_needed;
}

static pk_node bare_node(const pk_node *node)
{
    pk_node bare = pk_default_node(node->name);
    bare.parent = node->parent;
    bare.local = node->local;
    bare.transform = node->transform;
    return bare;
}

/* Returns each node's new index, or PK_NONE. */
static const uint32_t *remove_nodes(pk_arena *arena, const bool *is_chosen, pk_scene *scene)
{
    const bool *is_needed = find_needed(arena, scene, is_chosen);
    uint32_t *numbers = PK_NEW(arena, uint32_t, scene->nodes.count), kept = 0;
    for (uint32_t i = 0; i < scene->nodes.count; i++) {
        numbers[i] = is_needed[i] ? kept : PK_NONE;
        if (!is_needed[i])
            continue;
        pk_node node = is_chosen[i] ? scene->nodes.items[i] : bare_node(&scene->nodes.items[i]);
        if (node.parent != PK_NONE)
            node.parent = numbers[node.parent];
        scene->nodes.items[kept++] = node;
    }
    scene->nodes.count = kept;
    return numbers;
}

/* A skin that loses a joint is one that no node uses any more. */
static void renumber_joints(pk_arena *arena, const uint32_t *numbers, pk_skin *skin)
{
    const uint32_t *joints = skin->joints;
    uint32_t kept = 0;
    skin->joints = PK_NEW(arena, uint32_t, skin->joint_count);
    for (uint32_t i = 0; i < skin->joint_count; i++)
        if (numbers[joints[i]] != PK_NONE)
            skin->joints[kept++] = numbers[joints[i]];
    skin->joint_count = kept;
}

static void renumber_tracks(const uint32_t *numbers, pk_clip *clip)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < clip->tracks.count; i++) {
        pk_track track = clip->tracks.items[i];
        track.node = numbers[track.node];
        if (track.node != PK_NONE)
            clip->tracks.items[kept++] = track;
    }
    clip->tracks.count = kept;
}

bool pk_choose_nodes(pk_job *job, const pk_options *options, pk_scene *scene)
{
    if (!options->only.count && !options->exclude.count)
        return true;
    bool *is_chosen = find_named(job, "--only", options->only, scene), shows_any = false;
    const bool *is_excluded = find_named(job, "--exclude", options->exclude, scene);
    if (job->error)
        return false;
    for (uint32_t i = 0; i < scene->nodes.count; i++) {
        const pk_node *node = &scene->nodes.items[i];
        is_chosen[i] = (is_chosen[i] || !options->only.count) && !is_excluded[i];
        shows_any |= is_chosen[i] && (node->mesh != PK_NONE || node->prism != PK_NONE);
    }
    if (!shows_any)
        return pk_fail(job, "--only and --exclude leave no node that has a mesh; "
                            "`polykiln info` without them lists the nodes");

    const uint32_t *numbers = remove_nodes(&job->arena, is_chosen, scene);
    for (uint32_t i = 0; i < scene->skins.count; i++)
        renumber_joints(&job->arena, numbers, &scene->skins.items[i]);
    for (uint32_t i = 0; i < scene->clips.count; i++)
        renumber_tracks(numbers, &scene->clips.items[i]);
    return true;
}

/* For each node, its row in a listing that goes depth first. */
static uint32_t *find_rows(pk_arena *arena, const pk_scene *scene)
{
    uint32_t *parents = PK_NEW(arena, uint32_t, scene->nodes.count);
    for (uint32_t i = 0; i < scene->nodes.count; i++)
        parents[i] = scene->nodes.items[i].parent;
    return pk_number_depth_first(arena, parents, scene->nodes.count);
}

void pk_describe_nodes(const pk_scene *scene, pk_tree *report)
{
    const pk_mesh *mesh = scene->meshes.items;
    uint32_t count = scene->nodes.count;
    if (!count || !scene->meshes.count || !mesh->nodes)
        return;
    struct row {
        const char *name;
        uint32_t depth, triangle_count;
    } *table = PK_NEW(report->arena, struct row, count);
    const uint32_t *rows = find_rows(report->arena, scene);
    for (uint32_t i = 0; i < count; i++) {
        const pk_node *node = &scene->nodes.items[i];
        table[rows[i]] = (struct row){
            node->name, node->parent == PK_NONE ? 0 : table[rows[node->parent]].depth + 1};
    }
    for (uint32_t i = 0; i < mesh->triangle_count; i++)
        table[rows[mesh->nodes[i]]].triangle_count++;

    pk_tree *list = pk_add_list(report, "nodes");
    for (uint32_t i = 0; i < count; i++) {
        pk_tree *row = pk_add_map(list, NULL);
        pk_add_text(row, "name", table[i].name);
        pk_add_integer(row, "depth", table[i].depth);
        pk_add_integer(row, "triangles", table[i].triangle_count);
    }
}
