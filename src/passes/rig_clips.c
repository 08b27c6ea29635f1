#include "passes/rig_clips.h"

#include "base/limits.h"
#include "passes/tracks.h"

/* Cuts the first pattern off a list; NULL at its end. */
static const char *take_pattern(pk_arena *arena, const char **list)
{
    if (!*list)
        return NULL;
    const char *start = *list + strspn(*list, " ");
    size_t length = strcspn(start, ",");
    *list = start[length] ? start + length + 1 : NULL;
    return pk_format(arena, "%.*s", (int)length, start);
}

bool pk_is_listed(pk_arena *arena, const char *patterns, const char *name)
{
    for (const char *pattern; (pattern = take_pattern(arena, &patterns));)
        if (pk_matches_pattern(pattern, name))
            return true;
    return false;
}

bool pk_check_listed(pk_job *job, const char *patterns, const char *kind, const char *const *names,
                     uint32_t count)
{
    for (const char *pattern; (pattern = take_pattern(&job->arena, &patterns));) {
        uint32_t i = 0;
        while (i < count && !pk_matches_pattern(pattern, names[i]))
            i++;
        if (i == count)
            return pk_fail(job, "no %s is named '%s'; %s", kind, pattern,
                           count ? pk_suggest(&job->arena, pattern, names, count)
                                 : "the model has none");
    }
    return true;
}

static bool choose_clips(pk_job *job, const char *patterns, pk_scene *scene)
{
    uint32_t count = scene->clips.count;
    const char **names = PK_NEW(&job->arena, const char *, count);
    scene->clips.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        names[i] = scene->clips.items[i].name;
        if (pk_is_listed(&job->arena, patterns, names[i]))
            scene->clips.items[scene->clips.count++] = scene->clips.items[i];
    }
    return pk_check_listed(job, patterns, "clip", names, count);
}

/* The tolerances are above the noise that exporters leave in a track of a bone at rest. */
static bool repeats_rest(const pk_track *track, const pk_node *node, const pk_mat4 *world)
{
    const float share = 2e-5f, least_metres = 1e-6f;
    pk_value rest = pk_channel_value(&node->transform, track->channel);
    float tolerance = share * sqrtf(pk_dot_values(rest, rest));
    if (track->channel == PK_TRANSLATION) {
        pk_mat4 parent = node->parent == PK_NONE ? PK_IDENTITY : world[node->parent];
        tolerance += least_metres / pk_length((pk_vec3){parent.m[0], parent.m[1], parent.m[2]});
    }
    for (uint32_t i = 0; i < pk_stored_value_count(track); i++)
        if (!pk_values_are_near(track->channel, pk_stored_value(track, i),
                                pk_is_tangent(track, i) ? (pk_value){{0}} : rest, tolerance))
            return false;
    return true;
}

/* Some formats can start a clip before time 0. */
static void round_times(pk_arena *arena, pk_clip *clip, float start_seconds)
{
    clip->duration_seconds =
        pk_tick_seconds(pk_nearest_tick(clip->duration_seconds - start_seconds));
    for (uint32_t i = 0; i < clip->tracks.count; i++) {
        pk_track *track = &clip->tracks.items[i];
        float *times = PK_NEW(arena, float, track->key_count);
        for (uint32_t key = 0; key < track->key_count; key++)
            times[key] =
                pk_tick_seconds(pk_nearest_tick(track->times_seconds[key] - start_seconds));
        track->times_seconds = times;
    }
}

static bool prepare_clip(pk_job *job, const pk_scene *scene, const pk_mat4 *world, pk_clip *clip)
{
    float start = 0;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < clip->tracks.count; i++) {
        pk_track track = clip->tracks.items[i];
        if (!track.key_count || repeats_rest(&track, &scene->nodes.items[track.node], world))
            continue;
        start = pk_minf(start, track.times_seconds[0]);
        clip->duration_seconds =
            pk_maxf(clip->duration_seconds, track.times_seconds[track.key_count - 1]);
        clip->tracks.items[kept++] = track;
    }
    clip->tracks.count = kept;
    if (!(clip->duration_seconds - start <= PK_MAX_CLIP_SECONDS))
        return pk_fail(job,
                       "clip '%s' lasts %g s, and the limit is %d; cut it, or leave it out with "
                       "--clips",
                       clip->name, clip->duration_seconds - start, PK_MAX_CLIP_SECONDS);
    round_times(&job->arena, clip, start);
    return true;
}

bool pk_prepare_clips(pk_job *job, const char *patterns, const pk_mat4 *world, pk_scene *scene)
{
    if (patterns && !choose_clips(job, patterns, scene))
        return false;
    for (uint32_t i = 0; i < scene->clips.count; i++)
        if (!prepare_clip(job, scene, world, &scene->clips.items[i]))
            return false;
    return true;
}

/* An even scale that mirrors is a negative one and a rotation. */
pk_fold pk_make_fold(uint32_t bone, const pk_mat4 *between, float unit_factor)
{
    float scale = cbrtf(pk_determinant(between));
    pk_mat4 upright = *between;
    for (int i = 0; i < 12 && scale < 0; i++)
        upright.m[i] = -upright.m[i];
    return (pk_fold){bone, *between, pk_decompose(&upright).rotation, scale * unit_factor};
}

static pk_value fold_value(const pk_fold *fold, pk_channel channel, pk_value value, bool is_tangent)
{
    pk_vec3 v = {value.parts[0], value.parts[1], value.parts[2]};
    float w = value.parts[3];
    if (channel == PK_SCALE) {
        v = pk_scale(v, fold->scale_factor);
    } else if (channel == PK_TRANSLATION) {
        v = (is_tangent ? pk_transform_direction : pk_transform_point)(&fold->between, v);
    } else {
        pk_quat by = fold->rotation;
        pk_vec3 axis = {by.x, by.y, by.z};
        float product_w = by.w * w - pk_dot(axis, v);
        v = pk_add(pk_add(pk_scale(v, by.w), pk_scale(axis, w)), pk_cross(axis, v));
        w = product_w;
    }
    return (pk_value){{v.x, v.y, v.z, w}};
}

pk_transform pk_fold_transform(const pk_fold *fold, const pk_transform *transform)
{
    pk_value q = fold_value(fold, PK_ROTATION, pk_channel_value(transform, PK_ROTATION), false);
    return (pk_transform){pk_transform_point(&fold->between, transform->translation),
                          {q.parts[0], q.parts[1], q.parts[2], q.parts[3]},
                          pk_scale(transform->scale, fold->scale_factor)};
}

static pk_track fold_track(pk_arena *arena, const pk_fold *fold, const pk_track *track)
{
    pk_track folded = *track;
    uint32_t count = pk_stored_value_count(track);
    folded.node = fold->bone;
    folded.values = PK_NEW(arena, float, (size_t)count * 4);
    for (uint32_t i = 0; i < count; i++)
        pk_store_value(
            &folded, i,
            fold_value(fold, track->channel, pk_stored_value(track, i), pk_is_tangent(track, i)));
    return folded;
}

void pk_fold_clips(pk_arena *arena, const pk_fold *folds, pk_scene *scene)
{
    /* For each channel of each bone, the last clip that had a track for it, plus one. */
    uint32_t *taken = PK_NEW(arena, uint32_t, PK_TRACKS_PER_BONE * scene->rig.bones.count);
    for (uint32_t i = 0; i < scene->clips.count; i++) {
        const pk_clip *source = &scene->clips.items[i];
        pk_clip clip = {source->name, source->duration_seconds};
        for (uint32_t k = 0; k < source->tracks.count; k++) {
            const pk_track *track = &source->tracks.items[k];
            const pk_fold *fold = &folds[track->node];
            uint32_t slot = PK_TRACKS_PER_BONE * fold->bone + track->channel;
            if (fold->bone == PK_NONE || taken[slot] == i + 1)
                continue;
            taken[slot] = i + 1;
            PK_PUSH(arena, &clip.tracks, fold_track(arena, fold, track));
        }
        PK_PUSH(arena, &scene->rig.clips, clip);
    }
}
