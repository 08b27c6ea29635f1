#include "poses.h"

#include "animation/skeleton.h"
#include "driver/driver.h"
#include "passes/tracks.h"

#include <stdlib.h>

bool load_rigged(pk_job *job, pk_file source, const pk_options *options, pk_scene *scene)
{
    return pk_load_scene_for(job, &(pk_target){.accepts_bones = true}, source, options, scene);
}

pk_bytes make_animation_block(pk_job *job, const pk_rig *rig, float units_per_metre)
{
    pk_writer out = {.arena = &job->arena};
    pk_block_header header = {.kind = PK_BLOCK_ANIMATION, .units_per_metre = units_per_metre};
    pk_reserve_block_header(&out, PK_ANIMATION_SECTIONS);
    pk_put_animation(&out, &header, rig, &(pk_skinning){0});
    return pk_finish_block(&out, &header, 4);
}

pk_vec3 *skin_mesh(pk_arena *arena, const pk_mesh *mesh, const pk_matrix *matrices)
{
    pk_vec3 *points = PK_NEW(arena, pk_vec3, mesh->vertex_count);
    const pk_influence *influence = mesh->influences;
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        for (uint32_t k = 0; k < mesh->influences_per_vertex; k++, influence++) {
            pk_vec3 moved = pk_apply_matrix(&matrices[influence->joint], mesh->positions[i]);
            points[i] = pk_add(points[i], pk_scale(moved, influence->weight));
        }
    }
    return points;
}

pk_vec3 *pose_packed(pk_arena *arena, const pk_scene *rigged, const pk_animation *animation,
                     int clip, float seconds)
{
    pk_view view = {.clip = clip, .time_seconds = seconds};
    return skin_mesh(arena, rigged->meshes.items, pk_pose_for_view(arena, animation, &view));
}

pk_vec3 *pose_imported(pk_job *job, const pk_scene *imported, const pk_clip *clip, float seconds,
                       const pk_options *options)
{
    pk_scene scene = *imported;
    scene.nodes.items = PK_COPY(&job->arena, scene.nodes.items, scene.nodes.count);
    scene.meshes.items = PK_COPY(&job->arena, scene.meshes.items, scene.meshes.count);
    for (uint32_t i = 0; i < clip->tracks.count; i++) {
        const pk_track *track = &clip->tracks.items[i];
        pk_node *node = &scene.nodes.items[track->node];
        void *parts[] = {&node->transform.translation, &node->transform.rotation,
                         &node->transform.scale};
        pk_value value = pk_evaluate_track(track, seconds);
        memcpy(parts[track->channel], &value,
               track->channel == PK_ROTATION ? sizeof(pk_quat) : sizeof(pk_vec3));
        node->local = pk_compose(&node->transform);
    }
    pk_options baked = *options;
    baked.is_static = true;
    baked.origin = PK_ORIGIN_KEEP;
    pk_lower_meshes(job, &baked, &scene);
    return scene.meshes.items[0].positions;
}

float worst_distance(const pk_vec3 *a, const pk_vec3 *b, uint32_t count)
{
    float worst = 0;
    for (uint32_t i = 0; i < count; i++) {
        float distance = pk_length(pk_subtract(a[i], b[i]));
        worst = isnan(distance) ? INFINITY : pk_maxf(worst, distance);
    }
    return worst;
}

static float nearest_distance(const pk_vec3 *points, uint32_t count, pk_vec3 to)
{
    float nearest = INFINITY;
    for (uint32_t i = 0; i < count; i++)
        nearest = pk_minf(pk_length(pk_subtract(points[i], to)), nearest);
    return nearest;
}

float distance_from_table(pk_job *job, const pk_scene *rigged, pk_bytes table, const char *clip)
{
    pk_bytes block = make_animation_block(job, &rigged->rig, 1);
    pk_block_header header;
    pk_animation animation;
    if (!pk_read_block_header(job, block, &header) ||
        !pk_read_animation(job, block, &header, &animation))
        return INFINITY;
    float worst = -1;
    char *at = pk_format(&job->arena, "%.*s", (int)table.size, (const char *)table.data);
    for (char *tab; (tab = strchr(at, '\t')); at++) {
        *tab = 0;
        const char *name = at;
        pk_view view = {.time_seconds = strtof(tab + 1, &at)};
        pk_vec3 point;
        point.x = strtof(at, &at);
        point.y = strtof(at, &at);
        point.z = strtof(at, &at);
        if (clip ? strcmp(name, clip) != 0 : !pk_choose_clip(job, &animation.clips, name, &view))
            continue;
        pk_arena scratch = pk_scratch(&job->arena);
        const pk_vec3 *posed =
            pose_packed(&scratch, rigged, &animation, view.clip, view.time_seconds);
        worst = pk_maxf(worst, nearest_distance(posed, rigged->meshes.items->vertex_count, point));
        pk_release(&scratch);
    }
    return worst < 0 ? INFINITY : worst / rigged->rig.size_metres;
}
