/* Animations. Keys are kept as they are; nothing is resampled here. */
#include "base/limits.h"
#include "import/gltf_accessor.h"
#include "import/gltf_parts.h"

#include <stdlib.h>

/* NULL if the file asks for too much. */
static float *read_all(pk_gltf *gltf, const pk_gltf_accessor *accessor)
{
    size_t count = (size_t)accessor->count * accessor->width;
    if (!pk_gltf_spend(gltf, count * sizeof(float)))
        return NULL;
    float *values = PK_NEW(&gltf->job->arena, float, count);
    pk_gltf_read_floats(gltf, accessor, NULL, accessor->count, values, accessor->width);
    return values;
}

static bool read_keys(pk_gltf *gltf, const json_t *sampler, uint64_t *key_total, pk_track *track)
{
    static const char *const names[] = {"LINEAR", "STEP", "CUBICSPLINE", NULL};
    static const pk_interpolation interpolations[] = {PK_LINEAR, PK_STEP, PK_CUBIC};
    track->interpolation = interpolations[pk_gltf_choice(gltf, sampler, "interpolation", names)];
    uint32_t width = track->channel == PK_ROTATION ? 4 : 3;
    pk_gltf_accessor times, values;
    if (!pk_gltf_require(gltf, sampler, "input") || !pk_gltf_require(gltf, sampler, "output") ||
        !pk_gltf_open_accessor(gltf, sampler, "input", 1, 1, &times) ||
        !pk_gltf_open_accessor(gltf, sampler, "output", width, width, &values))
        return false;
    *key_total += times.count;
    if (*key_total > PK_MAX_KEYS)
        return pk_gltf_fail(gltf, "it takes the file past the limit of %d keys", PK_MAX_KEYS);
    if (times.count == 0 ||
        values.count != times.count * (track->interpolation == PK_CUBIC ? 3 : 1))
        return pk_gltf_fail(gltf, "a track has %u values for %u key times", values.count,
                            times.count);
    track->key_count = times.count;
    track->times_seconds = read_all(gltf, &times);
    track->values = read_all(gltf, &values);
    if (!pk_gltf_ok(gltf))
        return false;

    for (uint32_t i = 1; i < track->key_count; i++)
        if (track->times_seconds[i] < track->times_seconds[i - 1])
            return pk_gltf_fail(gltf, "the key times of node '%s' run backwards at key %u",
                                gltf->scene->nodes.items[track->node].name, i);
    if (track->channel == PK_ROTATION && track->interpolation != PK_CUBIC) {
        pk_quat *rotations = (pk_quat *)track->values;
        for (uint32_t i = 0; i < track->key_count; i++)
            rotations[i] = pk_gltf_unit_rotation(rotations[i]);
    }
    return true;
}

/* KHR_animation_pointer has another way to name a node's channel: "/nodes/3/scale". */
static void follow_pointer(pk_gltf *gltf, const json_t *target, uint32_t *node, const char **path)
{
    static const char start[] = "/nodes/";
    const char *pointer =
        pk_gltf_text(gltf, pk_gltf_extension(gltf, target, "KHR_animation_pointer"), "pointer");
    if (!pointer)
        return;
    *path = pointer;
    if (strncmp(pointer, start, strlen(start)) != 0)
        return;
    char *end;
    unsigned long index = strtoul(pointer + strlen(start), &end, 10);
    if (*end == '/' && index < gltf->tables[PK_GLTF_NODE].count) {
        *node = (uint32_t)index;
        *path = end + 1;
    }
}

static void read_clip(pk_gltf *gltf, uint32_t index, uint64_t *key_total)
{
    static const char *const paths[] = {
        [PK_TRANSLATION] = "translation", [PK_ROTATION] = "rotation", [PK_SCALE] = "scale"};
    const json_t *source = pk_gltf_enter(gltf, PK_GLTF_CLIP, index);
    const json_t *channels = pk_gltf_array(gltf, source, "channels");
    const json_t *samplers = pk_gltf_array(gltf, source, "samplers");
    pk_clip clip = {.name = pk_gltf_name(gltf, PK_GLTF_CLIP, index)};
    const char *other_path = NULL;
    for (size_t i = 0; i < json_array_size(channels); i++) {
        const json_t *channel = json_array_get(channels, i);
        const json_t *target = pk_gltf_object(gltf, channel, "target");
        const char *path = pk_gltf_text(gltf, target, "path");
        uint32_t node = pk_gltf_link(gltf, target, "node", PK_GLTF_NODE);
        const json_t *sampler =
            json_array_get(samplers, pk_gltf_whole(gltf, channel, "sampler", PK_NONE));
        if (!path || !sampler) {
            pk_gltf_fail(gltf, "channel %zu has no valid %s", i, path ? "sampler" : "target");
            return;
        }
        follow_pointer(gltf, target, &node, &path);
        int moved = pk_find_name(path, paths, PK_COUNT(paths));
        if (moved < 0)
            other_path = path;
        if (moved < 0 || node == PK_NONE || gltf->tables[PK_GLTF_NODE].in_scene[node] == PK_NONE)
            continue;
        pk_track track = {.node = gltf->tables[PK_GLTF_NODE].in_scene[node], .channel = moved};
        if (!read_keys(gltf, sampler, key_total, &track))
            return;
        clip.duration_seconds =
            pk_maxf(clip.duration_seconds, track.times_seconds[track.key_count - 1]);
        PK_PUSH(&gltf->job->arena, &clip.tracks, track);
    }
    if (other_path)
        pk_gltf_note(gltf, "its \"%s\" tracks are left out", other_path);
    if (clip.tracks.count > 0)
        PK_PUSH(&gltf->job->arena, &gltf->scene->clips, clip);
}

bool pk_gltf_read_clips(pk_gltf *gltf)
{
    if (gltf->tables[PK_GLTF_CLIP].count > PK_MAX_CLIPS)
        return pk_fail(gltf->job, "the file has %u clips, and the limit is %d",
                       gltf->tables[PK_GLTF_CLIP].count, PK_MAX_CLIPS);
    uint64_t key_total = 0;
    for (uint32_t i = 0; i < gltf->tables[PK_GLTF_CLIP].count && pk_gltf_ok(gltf); i++)
        read_clip(gltf, i, &key_total);
    return pk_gltf_ok(gltf);
}
