/* bench_animation MODEL ERROR_PERCENT BLOCK [TINY3D_STEM]
 *
 * Writes the model's animation to BLOCK, and prints its bones, the clips' bytes and the worst error
 * of a vertex in percent. With the stem of Tiny3D's files for the model, it prints their error. */
#include "import/model.h"
#include "passes/tracks.h"
#include "tests/animation/poses.h"

#include <stdio.h>
#include <stdlib.h>

static const float samples_per_second = 23, tiny3d_scale = 64;

typedef struct tiny3d_file {
    pk_bytes bytes;
    const char *stem;
} tiny3d_file;

static pk_reader find_chunk(const tiny3d_file *file, char type, uint32_t index)
{
    const uint8_t *chunk = file->bytes.data + 0x2C;
    while (*chunk != type || index--)
        chunk += 4;
    return (pk_reader){file->bytes, pk_read32(chunk) & 0xFFFFFF};
}

static uint32_t node_of_bone(const tiny3d_file *file, const pk_scene *scene, uint32_t bone)
{
    const uint8_t *data = file->bytes.data;
    uint32_t name = pk_read32(data + find_chunk(file, 'S', 0).offset + 4 + 48 * (size_t)bone),
             node = 0;
    while (strcmp(scene->nodes.items[node].name,
                  (const char *)data + pk_read32(data + 0x18) + name) != 0)
        node++;
    return node;
}

/* The three smallest parts, of 10 bits each, after the index of the largest. */
static pk_value unpack_rotation(uint32_t word)
{
    pk_value value = {0};
    for (uint32_t i = 1; i < 4; i++)
        value.parts[((word >> 30) + i) % 4] =
            ((float)(word >> (30 - 10 * i) & 1023) / 1023 - 0.5f) * sqrtf(2);
    value.parts[word >> 30] = sqrtf(1 - pk_dot_values(value, value));
    return value;
}

/* One of Tiny3D's channels: a rotation, or one axis of a vector, whose keys are in parts[0]. */
typedef struct channel {
    uint32_t node, axis, frame;
    pk_channel kind;
    float scale, offset;
    pk_curve keys; /* whose ticks are sixtieths */
} channel;

typedef PK_LIST(channel) channel_list;

static channel_list read_tiny3d_clip(pk_job *job, const tiny3d_file *file, const pk_scene *scene,
                                     uint32_t index)
{
    static const pk_channel kinds[] = {PK_TRANSLATION, PK_SCALE, PK_SCALE, PK_ROTATION};
    pk_reader in = find_chunk(file, 'A', index), keys = {0};
    pk_take(&in, 12);
    uint32_t count = pk_get16(&in);
    count += pk_get16(&in);
    pk_take(&in, 4);
    channel_list list = {PK_NEW(&job->arena, channel, count), count};
    for (channel *at = list.items; at < list.items + count; at++) {
        at->node = node_of_bone(file, scene, pk_get16(&in));
        at->kind = kinds[pk_get8(&in)];
        at->axis = pk_get8(&in);
        float unit = at->kind == PK_TRANSLATION ? tiny3d_scale : 1;
        at->scale = pk_get_float(&in) / unit;
        at->offset = pk_get_float(&in) / unit;
    }
    pk_read_file(job, &job->arena, pk_format(&job->arena, "%s.%u.sdata", file->stem, index),
                 &keys.bytes);
    for (bool is_long = true; keys.offset < keys.bytes.size;) {
        uint32_t time = pk_get16(&keys);
        channel *at = &list.items[pk_get16(&keys)];
        uint32_t word = is_long ? pk_get32(&keys) : (uint32_t)pk_get16(&keys) << 16;
        is_long = time >> 15;
        at->frame += time & 0x7FFF;
        pk_value scalar = {{(float)(word >> 16) * at->scale + at->offset}};
        PK_PUSH(&job->arena, &at->keys,
                (pk_key){at->frame, at->kind == PK_ROTATION ? unpack_rotation(word) : scalar});
    }
    return list;
}

static pk_scene pose_tiny3d(pk_arena *arena, pk_scene scene, channel_list list, float seconds)
{
    scene.nodes.items = PK_COPY(arena, scene.nodes.items, scene.nodes.count);
    float frame = 60 * seconds;
    for (const channel *at = list.items; at < list.items + list.count; at++) {
        const pk_key *from = at->keys.items, *last = from + at->keys.count - 1;
        while (from < last && (float)from[1].tick <= frame)
            from++;
        pk_value value =
            from == last
                ? from->value
                : pk_mix_values(at->kind, from->value, from[1].value,
                                (frame - (float)from->tick) / (float)(from[1].tick - from->tick));
        pk_node *node = &scene.nodes.items[at->node];
        pk_vec3 *vector =
            at->kind == PK_SCALE ? &node->transform.scale : &node->transform.translation;
        if (at->kind == PK_ROTATION)
            memcpy(&node->transform.rotation, &value, sizeof value);
        else
            *(float *[]){&vector->x, &vector->y, &vector->z}[at->axis] = value.parts[0];
        node->local = pk_compose(&node->transform);
    }
    return scene;
}

static void print_errors(pk_job *job, const pk_scene *source, const pk_scene *scene,
                         const pk_animation *animation, const tiny3d_file *peer)
{
    pk_options options = pk_default_options();
    uint32_t count = scene->meshes.items->vertex_count;
    float ours = 0, theirs = 0;
    for (uint32_t i = 0, peer_index = 0; i < source->clips.count; i++) {
        const pk_clip *clip = &source->clips.items[i];
        if (clip->duration_seconds == 0) /* Tiny3D leaves these out */
            continue;
        channel_list channels =
            peer->stem ? read_tiny3d_clip(job, peer, source, peer_index++) : (channel_list){0};
        for (int sample = 0; (float)sample < clip->duration_seconds * samples_per_second;
             sample++) {
            float seconds = (float)sample / samples_per_second;
            pk_job frame = {.arena = pk_scratch(&job->arena)};
            const pk_vec3 *exact = pose_imported(&frame, source, clip, seconds, &options);
            const pk_vec3 *played = pose_packed(&frame.arena, scene, animation, (int)i, seconds);
            ours = pk_maxf(ours, worst_distance(played, exact, count));
            if (peer->stem) {
                pk_scene posed = pose_tiny3d(&frame.arena, *source, channels, seconds);
                played = pose_imported(&frame, &posed, &(pk_clip){0}, 0, &options);
                theirs = pk_maxf(theirs, worst_distance(played, exact, count));
            }
            pk_release(&frame.arena);
        }
    }
    printf("%g %g\n", 100 * ours / scene->rig.size_metres, 100 * theirs / scene->rig.size_metres);
}

static bool compare(pk_job *job, int count, char **arguments)
{
    pk_file model = {arguments[1]};
    pk_options options = pk_default_options();
    options.clip_error_percent = strtof(arguments[2], NULL);
    tiny3d_file peer = {.stem = count > 4 ? arguments[4] : NULL};
    pk_scene source = {0}, scene;
    if (!pk_read_file(job, &job->arena, model.path, &model.bytes) ||
        !pk_import_model(job, model, false, &source) ||
        !load_rigged(job, model, &options, &scene) ||
        (peer.stem && !pk_read_file(job, &job->arena, pk_format(&job->arena, "%s.t3dm", peer.stem),
                                    &peer.bytes)))
        return false;
    pk_bytes block = make_animation_block(job, &scene.rig, 1);
    pk_block_header header;
    pk_animation animation;
    if (!pk_read_block_header(job, block, &header) ||
        !pk_read_animation(job, block, &header, &animation))
        return false;
    FILE *out = fopen(arguments[3], "wb");
    if (!out)
        return pk_fail(job, "%s cannot be written", arguments[3]);
    fwrite(block.data, 1, block.size, out);
    fclose(out);
    printf("%u %zu ", scene.rig.skinning_count, animation.clips_section.size);
    print_errors(job, &source, &scene, &animation, &peer);
    return !job->error;
}

int main(int count, char **arguments)
{
    pk_job job = pk_make_job();
    if (count >= 4 && compare(&job, count, arguments))
        return 0;
    fprintf(stderr, "%s\n", job.error ? job.error : "too few arguments");
    return 1;
}
