#include "animation/weights.h"

#include "animation/blends.h"
#include "animation/skeleton.h"
#include "animation/weights_kernel.h"
#include "passes/tracks.h"

enum { POSES_PER_SECOND = 15 };

typedef struct reduction {
    pk_job *job;
    pk_arena *scratch;
    const pk_rig *rig;
    const pk_mesh *mesh;
    pk_posed_bones poses;
    uint32_t *leaders; /* for each vertex, the first that it must agree with */
} reduction;

static const pk_influence *influences_of(const pk_mesh *mesh, uint32_t vertex)
{
    return mesh->influences + (size_t)vertex * mesh->influences_per_vertex;
}

/* Poses at even times along all the clips together; with no clip, the rest pose. */
static pk_posed_bones sample_poses(pk_arena *arena, const pk_rig *rig)
{
    float total = 0, least = 1.0f / POSES_PER_SECOND;
    for (uint32_t i = 0; i < rig->clips.count; i++)
        total += rig->clips.items[i].duration_seconds + least;
    uint32_t count = (uint32_t)pk_round_up(
        (size_t)pk_clampf(total * POSES_PER_SECOND, 4 * PK_POSE_GROUP, PK_MOST_POSES),
        PK_POSE_GROUP);
    float *elements = PK_NEW(arena, float, (size_t)rig->skinning_count * 12 * count);
    const pk_skeleton *skeleton = pk_make_working_skeleton(arena, rig);
    pk_bone_pose *pose = PK_NEW(arena, pk_bone_pose, rig->bones.count);
    pk_matrix *matrices = PK_NEW(arena, pk_matrix, rig->bones.count);

    const pk_clip *clip = rig->clips.count ? rig->clips.items : NULL;
    float seconds = 0;
    for (uint32_t i = 0; i < count; i++) {
        while (clip && seconds >= clip->duration_seconds + least &&
               clip + 1 < rig->clips.items + rig->clips.count)
            seconds -= clip++->duration_seconds + least;
        pk_evaluate_clip(rig, clip, seconds, pose);
        pk_skinning_matrices(skeleton, pose, matrices);
        for (size_t k = 0; k < (size_t)rig->skinning_count * 12; k++)
            elements[k * count + i] = matrices[k / 12].rows[k / 4 % 3][k % 4] / rig->size_metres;
        seconds += total / (float)count;
    }
    return (pk_posed_bones){elements, count};
}

static float shared_weight(const pk_mesh *mesh, uint32_t a, uint32_t b)
{
    const pk_influence *first = influences_of(mesh, a), *second = influences_of(mesh, b);
    float sum = 0;
    for (uint32_t i = 0; i < mesh->influences_per_vertex; i++)
        for (uint32_t k = 0; k < mesh->influences_per_vertex; k++)
            if (first[i].joint == second[k].joint)
                sum += pk_minf(first[i].weight, second[k].weight);
    return sum;
}

/* Parts that only touch, such as lips, or a sword and a hand, share little weight and stay apart.
 */
static uint32_t *find_leaders(pk_arena *scratch, const pk_mesh *mesh)
{
    const float least_shared = 0.9f;
    uint32_t count = mesh->vertex_count;
    pk_vec3 *points = PK_NEW(scratch, pk_vec3, count);
    for (uint32_t i = 0; i < count; i++)
        points[i] = pk_add(mesh->positions[i], (pk_vec3){0, 0, 0}); /* -0 becomes 0 */
    uint32_t *numbers = PK_NEW(scratch, uint32_t, count),
             *leaders = PK_NEW(scratch, uint32_t, count);
    pk_number_distinct(scratch, points, count, sizeof *points, numbers);

    /* The leaders at each position are a list, of vertices plus one. */
    uint32_t *heads = PK_NEW(scratch, uint32_t, count), *next = PK_NEW(scratch, uint32_t, count);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t *link = &heads[numbers[i]];
        while (*link && shared_weight(mesh, i, *link - 1) < least_shared)
            link = &next[*link - 1];
        if (!*link)
            *link = i + 1;
        leaders[i] = *link - 1;
    }
    return leaders;
}

static pk_place make_place(const pk_mesh *mesh, uint32_t vertex)
{
    pk_place place = {.position = mesh->positions[vertex]};
    const pk_influence *influences = influences_of(mesh, vertex);
    for (uint32_t i = 0; i < mesh->influences_per_vertex; i++) {
        if (influences[i].weight <= place.weights[PK_BLEND_BONES - 1])
            continue;
        uint32_t at = place.bone_count < PK_BLEND_BONES ? place.bone_count++ : PK_BLEND_BONES - 1;
        for (; at > 0 && place.weights[at - 1] < influences[i].weight; at--) {
            place.bones[at] = place.bones[at - 1];
            place.weights[at] = place.weights[at - 1];
        }
        place.bones[at] = influences[i].joint;
        place.weights[at] = influences[i].weight;
    }
    place.matrix = place.bones[0];
    return place;
}

static pk_skinned_point skinned_point(const pk_mesh *mesh, uint32_t vertex)
{
    return (pk_skinned_point){mesh->positions[vertex], influences_of(mesh, vertex),
                              mesh->influences_per_vertex};
}

/* The heaviest bone wins a tie, as where the clips never bend a joint. */
static void choose_bone(const reduction *work, uint32_t vertex, pk_place *place)
{
    const float noise = 1e-10f;
    PK_DISPATCH(work->job->instruction_set, pk_compare_bones)
    (&work->poses, skinned_point(work->mesh, vertex), place);
    place->error = place->gram[0][0];
    for (uint32_t i = 1; i < place->bone_count; i++) {
        if (place->gram[i][i] + noise < 0.999f * place->error) {
            place->error = place->gram[i][i];
            place->matrix = place->bones[i];
        }
    }
}

static float worst_error(const reduction *work, const pk_skinning *skinning, uint32_t vertex)
{
    uint32_t matrix = skinning->matrices[vertex], bone_count = work->rig->skinning_count;
    pk_blend blend = matrix < bone_count ? (pk_blend){{(uint16_t)matrix}, {PK_BLEND_TOTAL}}
                                         : skinning->blends[matrix - bone_count];
    return PK_DISPATCH(work->job->instruction_set, pk_worst_blend_error)(
        &work->poses, skinned_point(work->mesh, vertex), &blend);
}

static void reduce(reduction *work, uint32_t most_blends, pk_skinning *skinning)
{
    const pk_mesh *mesh = work->mesh;
    PK_LIST(pk_place) places = {0};
    PK_LIST(uint32_t) vertices = {0};
    uint32_t leader_count = 0;
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        if (work->leaders[i] != i)
            continue;
        leader_count++;
        pk_place place = make_place(mesh, i);
        skinning->matrices[i] = place.matrix;
        if (place.bone_count < 2)
            continue;
        if (!work->poses.count)
            work->poses = sample_poses(work->scratch, work->rig);
        choose_bone(work, i, &place);
        PK_PUSH(work->scratch, &places, place);
        PK_PUSH(work->scratch, &vertices, i);
    }
    if (most_blends && places.count)
        pk_choose_blends(&work->job->arena, places.items, places.count, work->rig->skinning_count,
                         most_blends, skinning);
    double sum = 0;
    for (uint32_t i = 0; i < places.count; i++) {
        skinning->matrices[vertices.items[i]] = places.items[i].matrix;
        skinning->worst_error =
            pk_maxf(skinning->worst_error, worst_error(work, skinning, vertices.items[i]));
        sum += pk_maxf(places.items[i].error, 0);
    }
    skinning->rms_error = (float)sqrt(sum / leader_count);
    for (uint32_t i = 0; i < mesh->vertex_count; i++)
        skinning->matrices[i] = skinning->matrices[work->leaders[i]];
}

pk_skinning pk_reduce_weights(pk_job *job, const pk_rig *rig, const pk_mesh *mesh,
                              uint32_t most_blends)
{
    if (!rig->bones.count)
        return (pk_skinning){0};
    pk_arena scratch = pk_scratch(&job->arena);
    pk_skinning skinning = {.matrices = PK_NEW(&job->arena, uint32_t, mesh->vertex_count)};
    reduction work = {job, &scratch, rig, mesh, .leaders = find_leaders(&scratch, mesh)};
    reduce(&work, most_blends, &skinning);
    skinning.matrix_count = rig->skinning_count + skinning.blend_count;
    pk_release(&scratch);
    return skinning;
}
