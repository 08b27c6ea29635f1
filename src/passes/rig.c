#include "passes/rig.h"

#include "base/limits.h"
#include "passes/pose.h"
#include "passes/rig_clips.h"
#include "passes/tracks.h"

#include <float.h>

/* What the pass learns of a node. */
typedef struct node_facts {
    bool moves, moves_below;
    bool is_named;    /* by --bones */
    bool is_joint;    /* of any skin */
    bool is_drawn;    /* it has weights, or a mesh without a skin */
    bool has_drawn;   /* it or a node below it is drawn */
    bool is_pivot;    /* it cannot be folded: it moves, or scales unevenly above one that does */
    uint32_t owner;   /* the nearest pivot at or above it, or PK_NONE */
    pk_mat4 to_owner; /* from its space to the owner's, or to the model's */
    pk_mat4 solid;    /* to model space at rest, ignoring scales of 0 */
    float unit;       /* the scale of `solid`, which its bone leaves out */
} node_facts;

typedef struct rigging {
    pk_job *job;
    pk_arena *scratch;
    pk_scene *scene;
    const pk_mat4 *above;
    node_facts *facts;
    pk_fold *folds;
    pk_binding *bindings;
    bool is_bound[PK_MAX_BONES + 1]; /* whether a bone's inverse bind matrix is settled */
    uint32_t still_bone;             /* for what nothing moves; PK_NONE until it is needed */
} rigging;

static bool is_skinned(const pk_scene *scene, const pk_node *node)
{
    return node->skin != PK_NONE && scene->meshes.items[node->mesh].influences;
}

static pk_vec3 axis_of(const pk_mat4 *matrix, int axis)
{
    return (pk_vec3){matrix->m[4 * axis], matrix->m[4 * axis + 1], matrix->m[4 * axis + 2]};
}

static float largest_scale(const pk_mat4 *matrix)
{
    return pk_maxf(pk_length(axis_of(matrix, 0)),
                   pk_maxf(pk_length(axis_of(matrix, 1)), pk_length(axis_of(matrix, 2))));
}

static pk_mat4 scaled_by(float factor, pk_mat4 matrix)
{
    for (int i = 0; i < 16; i++)
        matrix.m[i] *= i % 4 == 3 ? 1 : factor;
    return matrix;
}

/* `reach_metres` is how far from the origin the matrices are used. */
static bool matrices_agree(const pk_mat4 *a, const pk_mat4 *b, float reach_metres)
{
    float tolerance = 1e-4f * largest_scale(a);
    for (int axis = 0; axis < 4; axis++)
        if (!(pk_length(pk_subtract(axis_of(a, axis), axis_of(b, axis))) <=
              tolerance * (axis == 3 ? reach_metres : 1)))
            return false;
    return true;
}

static bool has_shear(const pk_node *node)
{
    pk_mat4 composed = pk_compose(&node->transform);
    return !matrices_agree(&node->local, &composed, FLT_MAX);
}

static bool scales_evenly(const pk_node *node)
{
    pk_vec3 scale = node->transform.scale;
    float most = pk_maxf(fabsf(scale.x), pk_maxf(fabsf(scale.y), fabsf(scale.z)));
    float least = pk_minf(fabsf(scale.x), pk_minf(fabsf(scale.y), fabsf(scale.z)));
    return most - least < 1e-4f * most && !has_shear(node);
}

static bool *find_used_joints(pk_arena *arena, const pk_mesh *mesh, const pk_skin *skin)
{
    bool *used = PK_NEW(arena, bool, skin->joint_count), has_strays = false;
    const pk_influence *influence = mesh->influences;
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        bool weighted = false;
        for (uint32_t i = 0; i < mesh->influences_per_vertex; i++, influence++)
            if (influence->weight > 0)
                weighted = used[influence->joint] = true;
        has_strays |= !weighted;
    }
    used[pk_root_joint(skin)] |= has_strays;
    return used;
}

static void mark_drawn(rigging *work, uint32_t index)
{
    const pk_scene *scene = work->scene;
    const pk_node *node = &scene->nodes.items[index];
    if (!is_skinned(scene, node)) {
        work->facts[index].is_drawn = true;
        return;
    }
    const pk_skin *skin = &scene->skins.items[node->skin];
    const bool *used = find_used_joints(work->scratch, &scene->meshes.items[node->mesh], skin);
    for (uint32_t i = 0; i < skin->joint_count; i++) {
        work->facts[skin->joints[i]].is_joint = true;
        work->facts[skin->joints[i]].is_drawn |= used[i];
    }
}

static bool mark_named(rigging *work, const char *patterns)
{
    uint32_t count = work->scene->nodes.count;
    const char **names = PK_NEW(work->scratch, const char *, count);
    for (uint32_t i = 0; i < count; i++) {
        names[i] = work->scene->nodes.items[i].name;
        work->facts[i].moves = work->facts[i].is_named =
            pk_is_listed(work->scratch, patterns, names[i]);
    }
    return pk_check_listed(work->job, patterns, "bone or node", names, count);
}

/* Returns whether anything that is drawn moves. */
static bool mark_uses(rigging *work)
{
    const pk_scene *scene = work->scene;
    for (uint32_t i = 0; i < scene->clips.count; i++)
        for (uint32_t k = 0; k < scene->clips.items[i].tracks.count; k++)
            work->facts[scene->clips.items[i].tracks.items[k].node].moves = true;
    for (uint32_t i = 0; i < scene->nodes.count; i++)
        if (scene->nodes.items[i].mesh != PK_NONE)
            mark_drawn(work, i);

    bool is_animated = false;
    for (uint32_t i = scene->nodes.count; i-- > 0;) {
        node_facts *facts = &work->facts[i];
        facts->has_drawn |= facts->is_drawn;
        is_animated |= facts->moves && facts->has_drawn;
        uint32_t parent = scene->nodes.items[i].parent;
        if (parent != PK_NONE) {
            work->facts[parent].has_drawn |= facts->has_drawn;
            work->facts[parent].moves_below |= facts->moves || facts->moves_below;
        }
    }
    return is_animated;
}

static pk_mat4 solid_local(const pk_node *node)
{
    pk_mat4 inverse;
    if (pk_invert(&node->local, &inverse))
        return node->local;
    pk_transform unscaled = node->transform;
    unscaled.scale = PK_IDENTITY_TRANSFORM.scale;
    return pk_compose(&unscaled);
}

static void find_owners(rigging *work)
{
    const node_facts top = {.owner = PK_NONE, .to_owner = *work->above, .solid = *work->above};
    for (uint32_t i = 0; i < work->scene->nodes.count; i++) {
        const pk_node *node = &work->scene->nodes.items[i];
        const node_facts *parent = node->parent == PK_NONE ? &top : &work->facts[node->parent];
        node_facts *facts = &work->facts[i];
        pk_mat4 local = solid_local(node);
        facts->solid = pk_multiply(&parent->solid, &local);
        facts->unit = largest_scale(&facts->solid);
        facts->is_pivot = facts->moves || (facts->moves_below && !scales_evenly(node));
        facts->owner = facts->is_pivot ? i : parent->owner;
        facts->to_owner = facts->is_pivot ? scaled_by(facts->unit, PK_IDENTITY)
                                          : pk_multiply(&parent->to_owner, &node->local);
        work->folds[i].bone = PK_NONE;
    }
}

/* Past the limit it fails, and gives a bone that is safe to use. */
static uint32_t add_bone(rigging *work, pk_bone bone)
{
    pk_rig *rig = &work->scene->rig;
    if (rig->bones.count == PK_MAX_BONES) {
        pk_fail(work->job,
                "bone '%s' is past the limit of %d bones; choose fewer clips with --clips, or use "
                "--static",
                bone.name, PK_MAX_BONES);
        return 0;
    }
    PK_PUSH(&work->job->arena, &rig->bones, bone);
    return rig->bones.count - 1;
}

static void add_node_bone(rigging *work, uint32_t index)
{
    const pk_node *node = &work->scene->nodes.items[index];
    const node_facts *facts = &work->facts[index];
    const node_facts *parent = node->parent == PK_NONE ? NULL : &work->facts[node->parent];
    if (facts->is_pivot && facts->has_drawn && has_shear(node))
        pk_fail(work->job,
                "node '%s' is sheared, which a bone cannot be; apply its transform before "
                "exporting, or use --static",
                node->name);
    pk_fold *fold = &work->folds[index];
    *fold = pk_make_fold(PK_NONE, parent ? &parent->to_owner : work->above, 1 / facts->unit);
    pk_bone bone = {node->name, PK_NONE, pk_fold_transform(fold, &node->transform), PK_IDENTITY};
    if (parent && parent->owner != PK_NONE)
        bone.parent = work->folds[parent->owner].bone;
    if (pk_invert(&facts->solid, &bone.inverse_bind))
        bone.inverse_bind = scaled_by(facts->unit, bone.inverse_bind);
    fold->bone = add_bone(work, bone);
}

/* The bone that carries what is drawn at a node. */
static uint32_t owning_bone(rigging *work, uint32_t node)
{
    uint32_t owner = work->facts[node].owner;
    if (owner != PK_NONE)
        return work->folds[owner].bone;
    if (work->still_bone == PK_NONE) {
        work->still_bone =
            add_bone(work, (pk_bone){"", PK_NONE, PK_IDENTITY_TRANSFORM, PK_IDENTITY});
        work->is_bound[work->still_bone] = true;
    }
    return work->still_bone;
}

/* Where in model space a mesh must lie for a bone's inverse bind matrix to equal `to_bone`. */
static bool place_for(const rigging *work, uint32_t bone, const pk_mat4 *to_bone, pk_mat4 *place)
{
    pk_mat4 bind;
    if (!pk_invert(&work->scene->rig.bones.items[bone].inverse_bind, &bind))
        return false;
    *place = pk_multiply(&bind, to_bone);
    return true;
}

/* A bone has one inverse bind matrix. Where skins or folded joints disagree about it, the bone gets
 * a nameless child for each other one. */
static uint32_t bind_joint(rigging *work, uint32_t bone, const pk_mat4 *inverse_bind, float reach)
{
    pk_rig *rig = &work->scene->rig;
    if (!work->is_bound[bone])
        rig->bones.items[bone].inverse_bind = *inverse_bind;
    work->is_bound[bone] = true;
    for (uint32_t i = bone; i < rig->bones.count; i++) {
        const pk_bone *other = &rig->bones.items[i];
        if ((i == bone || (other->parent == bone && other->name == NULL)) &&
            matrices_agree(&other->inverse_bind, inverse_bind, reach))
            return i;
    }
    return add_bone(work, (pk_bone){NULL, bone, PK_IDENTITY_TRANSFORM, *inverse_bind});
}

static pk_mat4 joint_to_bone(const rigging *work, const pk_skin *skin, uint32_t joint)
{
    return pk_multiply(&work->facts[skin->joints[joint]].to_owner, &skin->inverse_bind[joint]);
}

/* Places a skin to agree with an earlier one that shares a bone, or else by its topmost joint. */
static pk_mat4 place_skin(const rigging *work, const pk_skin *skin, const bool *used,
                          const uint32_t *bones)
{
    uint32_t top = PK_NONE;
    for (uint32_t i = 0; i < skin->joint_count; i++) {
        if (!used[i])
            continue;
        pk_mat4 to_bone = joint_to_bone(work, skin, i), place, inverse;
        if (work->is_bound[bones[i]] && place_for(work, bones[i], &to_bone, &place) &&
            pk_invert(&place, &inverse))
            return place;
        if (top == PK_NONE || skin->joints[i] < skin->joints[top])
            top = i;
    }
    return top == PK_NONE
               ? PK_IDENTITY
               : pk_multiply(&work->facts[skin->joints[top]].solid, &skin->inverse_bind[top]);
}

static void bind_skin(rigging *work, const pk_node *node, pk_binding *binding)
{
    const pk_skin *skin = &work->scene->skins.items[node->skin];
    const pk_mesh *mesh = &work->scene->meshes.items[node->mesh];
    const bool *used = find_used_joints(work->scratch, mesh, skin);
    uint32_t *bones = PK_NEW(work->scratch, uint32_t, skin->joint_count);
    pk_mat4 inverse;
    for (uint32_t i = 0; i < skin->joint_count; i++) {
        bones[i] = used[i] ? owning_bone(work, skin->joints[i]) : 0;
        if (used[i] && !pk_invert(&skin->inverse_bind[i], &inverse))
            pk_fail(work->job,
                    "bone '%s' has a singular bind matrix; give it a scale other than 0 and bind "
                    "the mesh again",
                    work->scene->nodes.items[skin->joints[i]].name);
    }
    binding->place = place_skin(work, skin, used, bones);
    if (!pk_invert(&binding->place, &inverse))
        binding->place = inverse = PK_IDENTITY;
    float reach = largest_scale(&binding->place) *
                  pk_longest_side(pk_bounds_of(mesh->positions, mesh->vertex_count));
    for (uint32_t i = 0; i < skin->joint_count; i++) {
        pk_mat4 to_bone = joint_to_bone(work, skin, i),
                inverse_bind = pk_multiply(&to_bone, &inverse);
        if (used[i])
            bones[i] = bind_joint(work, bones[i], &inverse_bind, reach);
    }
    binding->joint_bones = bones;
    binding->bone = bones[pk_root_joint(skin)];
}

/* Skins come first, since a rigid mesh can be placed to suit any bone. */
static void bind_meshes(rigging *work)
{
    const pk_scene *scene = work->scene;
    for (uint32_t i = 0; i < scene->nodes.count; i++)
        if (scene->nodes.items[i].mesh != PK_NONE && is_skinned(scene, &scene->nodes.items[i]))
            bind_skin(work, &scene->nodes.items[i], &work->bindings[i]);
    for (uint32_t i = 0; i < scene->nodes.count; i++) {
        pk_binding *binding = &work->bindings[i];
        if (scene->nodes.items[i].mesh == PK_NONE || binding->joint_bones)
            continue;
        binding->bone = owning_bone(work, i);
        if (!place_for(work, binding->bone, &work->facts[i].to_owner, &binding->place))
            binding->place = work->facts[i].solid;
    }
    for (uint32_t i = 0; i < scene->rig.bones.count; i++)
        if (!scene->rig.bones.items[i].name)
            scene->rig.bones.items[i].name = "";
}

/* A rig's controls hang from no drawn bone, and so are told from its slots. */
static bool keeps_name(const rigging *work, uint32_t index)
{
    const pk_node *node = &work->scene->nodes.items[index];
    const node_facts *facts = &work->facts[index];
    if (facts->is_named || (facts->is_joint && facts->has_drawn))
        return true;
    if (node->parent == PK_NONE || node->mesh != PK_NONE || !*node->name)
        return false;
    const node_facts *parent = &work->facts[node->parent];
    return parent->is_drawn && parent->owner != PK_NONE;
}

static void add_slots(rigging *work)
{
    const pk_scene *scene = work->scene;
    bool *is_kept = PK_NEW(work->scratch, bool, scene->nodes.count);
    for (uint32_t i = scene->nodes.count; i-- > 0;) {
        is_kept[i] |= keeps_name(work, i);
        uint32_t parent = scene->nodes.items[i].parent;
        if (is_kept[i] && parent != PK_NONE && work->facts[parent].owner != PK_NONE)
            is_kept[work->facts[parent].owner] = true;
    }
    for (uint32_t i = 0; i < scene->nodes.count; i++)
        if (is_kept[i] && work->folds[i].bone == PK_NONE)
            add_node_bone(work, i);
}

static bool measure_rest_pose(rigging *work)
{
    pk_rig *rig = &work->scene->rig;
    pk_mat4 *matrices = PK_NEW(work->scratch, pk_mat4, rig->skinning_count);
    for (uint32_t i = 0; i < rig->skinning_count; i++) {
        const pk_bone *bone = &rig->bones.items[i];
        pk_mat4 local = pk_compose(&bone->rest);
        matrices[i] =
            bone->parent == PK_NONE ? local : pk_multiply(&matrices[bone->parent], &local);
    }
    for (uint32_t i = 0; i < rig->skinning_count; i++)
        matrices[i] = pk_multiply(&matrices[i], &rig->bones.items[i].inverse_bind);

    const pk_mesh *mesh = &work->scene->meshes.items[0];
    const pk_influence *influence = mesh->influences;
    rig->bounds = PK_EMPTY_BOUNDS;
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        pk_vec3 sum = {0};
        for (uint32_t i = 0; i < mesh->influences_per_vertex; i++, influence++)
            if (influence->weight > 0)
                sum = pk_add(sum, pk_scale(pk_transform_point(&matrices[influence->joint],
                                                              mesh->positions[vertex]),
                                           influence->weight));
        pk_enclose(&rig->bounds, sum);
    }
    /* A model may be scaled to nothing at rest, and grow in its clips. */
    rig->size_metres = pk_longest_side(rig->bounds);
    if (!(rig->size_metres > 0))
        rig->size_metres = pk_longest_side(pk_bounds_of(mesh->positions, mesh->vertex_count));
    return (rig->size_metres > 0 && isfinite(rig->size_metres)) ||
           pk_fail(work->job, "the model is %g m long, which cannot be drawn; check its scale",
                   rig->size_metres);
}

static bool rig_scene(rigging *work, const pk_options *options)
{
    pk_scene *scene = work->scene;
    const pk_mat4 *world = pk_world_matrices(work->scratch, scene);
    if (!pk_prepare_clips(work->job, options->clips, world, scene) ||
        (options->bones && !mark_named(work, options->bones)))
        return false;
    if (!mark_uses(work)) {
        if (scene->clips.count)
            pk_note(work->job, "no clip moves anything that is drawn, so the model has no bones");
        return true;
    }
    find_owners(work);
    for (uint32_t i = 0; i < scene->nodes.count; i++)
        if (work->facts[i].is_pivot && work->facts[i].has_drawn)
            add_node_bone(work, i);
    bind_meshes(work);
    scene->rig.skinning_count = scene->rig.bones.count;
    add_slots(work);
    if (work->job->error)
        return false;
    pk_fold_clips(&work->job->arena, work->folds, scene);
    return pk_merge_bound_meshes(work->job, work->bindings, scene) && measure_rest_pose(work);
}

bool pk_rig_scene(pk_job *job, const pk_options *options, const pk_mat4 *above, pk_scene *scene)
{
    if (!scene->clips.count && !options->clips && !options->bones)
        return true;
    pk_arena scratch = pk_scratch(&job->arena);
    uint32_t count = scene->nodes.count;
    rigging work = {job,
                    &scratch,
                    scene,
                    above,
                    PK_NEW(&scratch, node_facts, count),
                    PK_NEW(&scratch, pk_fold, count),
                    PK_NEW(&scratch, pk_binding, count),
                    .still_bone = PK_NONE};
    bool rigged = rig_scene(&work, options);
    pk_release(&scratch);
    return rigged;
}

static void move_track(pk_track *track, pk_vec3 offset)
{
    pk_value by = {{offset.x, offset.y, offset.z}};
    for (uint32_t i = 0; i < pk_stored_value_count(track); i++)
        if (!pk_is_tangent(track, i))
            pk_store_value(track, i, pk_weigh_values(pk_stored_value(track, i), 1, by, 1));
}

void pk_move_rig(pk_rig *rig, pk_vec3 offset)
{
    pk_transform back = PK_IDENTITY_TRANSFORM;
    back.translation = pk_scale(offset, -1);
    pk_mat4 undo = pk_compose(&back);
    for (uint32_t i = 0; i < rig->bones.count; i++) {
        pk_bone *bone = &rig->bones.items[i];
        bone->inverse_bind = pk_multiply(&bone->inverse_bind, &undo);
        if (bone->parent == PK_NONE)
            bone->rest.translation = pk_add(bone->rest.translation, offset);
    }
    for (uint32_t i = 0; i < rig->clips.count; i++) {
        for (uint32_t k = 0; k < rig->clips.items[i].tracks.count; k++) {
            pk_track *track = &rig->clips.items[i].tracks.items[k];
            if (track->channel == PK_TRANSLATION && rig->bones.items[track->node].parent == PK_NONE)
                move_track(track, offset);
        }
    }
    rig->bounds = (pk_bounds){pk_add(rig->bounds.min, offset), pk_add(rig->bounds.max, offset)};
}
