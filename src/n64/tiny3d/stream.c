#include "n64/tiny3d/stream.h"

#include "base/index.h"
#include "n64/texture/sprite.h"

enum { NEXT_IS_LONG = 0x8000, PART_BITS = 10, PART_STEPS = (1 << PART_BITS) - 1 };

/* No part of a unit quaternion but its largest exceeds this. */
static const float part_limit = 0.70710678f;

uint32_t pk_t3d_pack_rotation(const float parts[4])
{
    uint32_t largest = 0;
    for (uint32_t i = 1; i < 4; i++)
        if (fabsf(parts[i]) > fabsf(parts[largest]))
            largest = i;
    uint32_t code = largest;
    for (uint32_t i = 1; i < 4; i++) {
        float part = parts[(largest + i) % 4] * (parts[largest] < 0 ? -1.0f : 1.0f);
        code = code << PART_BITS |
               pk_clamp(pk_round((part / part_limit + 1) * PART_STEPS / 2), 0, PART_STEPS);
    }
    return code;
}

void pk_t3d_unpack_rotation(uint32_t code, float parts[4])
{
    uint32_t largest = code >> 3 * PART_BITS;
    float rest = 1;
    for (uint32_t i = 3; i > 0; i--, code >>= PART_BITS) {
        float part = ((float)(code & PART_STEPS) * 2 / PART_STEPS - 1) * part_limit;
        parts[(largest + i) % 4] = part;
        rest -= part * part;
    }
    parts[largest] = sqrtf(pk_maxf(rest, 0));
}

pk_bytes pk_t3d_write_stream(pk_arena *arena, const pk_t3d_clip *clip)
{
    pk_arena scratch = pk_scratch(arena);
    uint64_t *order = PK_NEW(&scratch, uint64_t, clip->key_count), *next = order;
    for (uint32_t i = 0; i < clip->channels.count; i++)
        for (uint32_t key = 0; key < clip->channels.items[i].keys.count; key++)
            *next++ =
                (uint64_t)(key ? clip->channels.items[i].keys.items[key - 1].tick : 0) << 32 | i;
    pk_sort_keys(&scratch, order, clip->key_count);

    pk_writer out = {.arena = arena};
    uint32_t *written = PK_NEW(&scratch, uint32_t, clip->channels.count);
    for (uint32_t i = 0; i < clip->key_count; i++) {
        uint32_t channel = (uint32_t)order[i];
        pk_t3d_key key = clip->channels.items[channel].keys.items[written[channel]++];
        bool next_is_long =
            i + 1 < clip->key_count && (uint32_t)order[i + 1] < clip->rotation_count;
        pk_put16(&out, (key.tick - (uint32_t)(order[i] >> 32)) | (next_is_long ? NEXT_IS_LONG : 0));
        pk_put16(&out, channel);
        if (channel < clip->rotation_count)
            pk_put32(&out, key.code);
        else if (i == 0) /* the first record is always long */
            pk_put32(&out, key.code << 16);
        else
            pk_put16(&out, key.code);
    }
    pk_release(&scratch);
    return pk_written(&out);
}

bool pk_t3d_read_stream(pk_job *job, pk_bytes stream, pk_t3d_clip *clip)
{
    if (!pk_check_asset_is_plain(job, stream))
        return false;
    pk_reader in = {.bytes = stream};
    bool is_long = true;
    for (uint32_t i = 0; i < clip->key_count; i++) {
        size_t offset = in.offset;
        uint32_t gap = pk_get16(&in), index = pk_get16(&in), code = pk_get16(&in);
        uint32_t low = is_long ? pk_get16(&in) : 0;
        bool is_rotation = index < clip->rotation_count;
        if (in.overrun || index >= clip->channels.count || (is_rotation && !is_long))
            return pk_fail(
                job, "at offset 0x%zX: these are not the keys of clip '%s', or they are cut off",
                offset, clip->name);
        pk_t3d_channel *channel = &clip->channels.items[index];
        uint32_t tick = channel->keys.count ? channel->keys.items[channel->keys.count - 1].tick : 0;
        PK_PUSH(&job->arena, &channel->keys,
                (pk_t3d_key){tick + (gap & ~NEXT_IS_LONG), is_rotation ? code << 16 | low : code});
        is_long = gap & NEXT_IS_LONG;
    }
    for (uint32_t i = 0; i < clip->channels.count; i++)
        if (clip->channels.items[i].keys.count == 0)
            return pk_fail(job, "channel %u of clip '%s' has no keys", i, clip->name);
    return true;
}

static pk_quat mix_rotations(uint32_t from_code, uint32_t to_code, float amount)
{
    float from[4], to[4], dot = 0, squares = 0;
    pk_t3d_unpack_rotation(from_code, from);
    pk_t3d_unpack_rotation(to_code, to);
    for (int i = 0; i < 4; i++)
        dot += from[i] * to[i];
    for (int i = 0; i < 4; i++) {
        to[i] = from[i] * (dot < 0 ? amount - 1 : 1 - amount) + to[i] * amount;
        squares += to[i] * to[i];
    }
    float length = sqrtf(squares);
    return (pk_quat){to[0] / length, to[1] / length, to[2] / length, to[3] / length};
}

static void apply_channel(const pk_t3d_channel *channel, float tick, pk_transform *transform)
{
    uint32_t low = 0, high = channel->keys.count - 1;
    while (high - low > 1) {
        uint32_t middle = (low + high) / 2;
        *((float)channel->keys.items[middle].tick <= tick ? &low : &high) = middle;
    }
    pk_t3d_key from = channel->keys.items[low], to = channel->keys.items[high];
    float amount = to.tick > from.tick
                       ? pk_clampf((tick - (float)from.tick) / (float)(to.tick - from.tick), 0, 1)
                       : 1;
    if (channel->property == PK_T3D_ROTATION) {
        transform->rotation = mix_rotations(from.code, to.code, amount);
        return;
    }
    pk_vec3 *vector =
        channel->property == PK_T3D_SCALE ? &transform->scale : &transform->translation;
    float *axes[3] = {&vector->x, &vector->y, &vector->z};
    *axes[channel->axis] = channel->least + channel->step * ((float)from.code * (1 - amount) +
                                                             (float)to.code * amount);
}

pk_mat4 *pk_t3d_pose(pk_arena *arena, const pk_t3d_model *model, const pk_t3d_clip *clip,
                     float seconds)
{
    pk_transform *transforms = PK_NEW(arena, pk_transform, model->bones.count);
    for (uint32_t i = 0; i < model->bones.count; i++)
        transforms[i] = model->bones.items[i].rest;
    if (clip)
        seconds -= floorf(seconds / clip->duration_seconds) * clip->duration_seconds;
    for (uint32_t i = 0; clip && i < clip->channels.count; i++)
        apply_channel(&clip->channels.items[i], seconds * PK_T3D_TICKS_PER_SECOND,
                      &transforms[clip->channels.items[i].bone]);

    pk_mat4 *matrices = PK_NEW(arena, pk_mat4, model->bones.count);
    for (uint32_t i = 0; i < model->bones.count; i++) {
        uint32_t parent = model->bones.items[i].parent;
        matrices[i] = pk_compose(&transforms[i]);
        if (parent != PK_T3D_NO_BONE)
            matrices[i] = pk_multiply(&matrices[parent], &matrices[i]);
    }
    return matrices;
}

pk_vec3 pk_t3d_posed_point(const pk_mat4 *pose, uint32_t bone, const int16_t position[3])
{
    pk_vec3 point = {position[0], position[1], position[2]};
    return bone == PK_T3D_NO_BONE ? point : pk_transform_point(&pose[bone], point);
}
