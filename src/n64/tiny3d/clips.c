#include "n64/tiny3d/clips.h"

#include "animation/hulls.h"
#include "base/limits.h"
#include "n64/tiny3d/stream.h"
#include "passes/tracks.h"

/* Errors add up along a limb, so each channel gets only a share of what is allowed. */
static const float share_of_error = 0.4f;
/* A stored rotation may be this far off, so no more keys would meet a finer tolerance. */
static const float rotation_step_radians = 0.003f;

enum { CHANNEL_KINDS = 3 };

/* A rotation, or one axis of another track, that some clip moves. */
typedef struct mover {
    uint32_t bone; /* of the rig */
    pk_channel channel;
    int axis;
    float tolerance;
} mover;

typedef struct clip_maker {
    const pk_t3d_outlet *outlet;
    const pk_rig *rig;
    const uint32_t *numbers;
    float units_per_metre;
    PK_LIST(mover) movers; /* the rotations first */
    uint32_t rotation_count;
} clip_maker;

/* A mover's values at every tick. A scalar is the first part of its value. */
typedef struct samples {
    const mover *of;
    pk_t3d_channel *channel;
    float unit; /* of a scalar */
    pk_value *values;
    uint32_t last_tick;
} samples;

static uint32_t code_at(const samples *from, uint32_t tick)
{
    const float *parts = from->values[tick].parts;
    const pk_t3d_channel *channel = from->channel;
    if (from->of->channel == PK_ROTATION)
        return pk_t3d_pack_rotation(parts);
    return channel->step > 0
               ? pk_round(pk_clampf((parts[0] * from->unit - channel->least) / channel->step, 0,
                                    UINT16_MAX))
               : 0;
}

static pk_value stored_at(const samples *from, uint32_t tick)
{
    pk_value value = from->values[tick];
    if (from->of->channel == PK_ROTATION)
        pk_t3d_unpack_rotation(code_at(from, tick), value.parts);
    return value;
}

static bool can_skip_between(const samples *from, uint32_t first, uint32_t last)
{
    pk_channel channel = from->of->channel;
    pk_value start = stored_at(from, first), end = stored_at(from, last);
    for (uint32_t tick = first + 1; tick < last; tick++) {
        pk_value played =
            pk_mix_values(channel, start, end, (float)(tick - first) / (float)(last - first));
        if (!pk_values_are_near(channel, played, from->values[tick], from->of->tolerance))
            return false;
    }
    return true;
}

/* Strides double until one is too long, and then halve. */
static uint32_t next_key(const samples *from, uint32_t tick)
{
    uint32_t reached = tick + 1,
             furthest = pk_min((int)from->last_tick, (int)tick + PK_T3D_LONGEST_GAP_TICKS);
    bool is_growing = true;
    for (int stride = 1; stride > 0 && reached < furthest;
         stride = is_growing ? 2 * stride : stride / 2) {
        uint32_t tried = pk_min((int)reached + stride, (int)furthest);
        if (can_skip_between(from, tick, tried))
            reached = tried;
        else
            is_growing = false;
    }
    return reached;
}

static void sample(const clip_maker *maker, const pk_track *track, samples *into)
{
    const mover *of = into->of;
    pk_value rest = pk_channel_value(&maker->rig->bones.items[of->bone].rest, of->channel);
    float least = INFINITY, most = -INFINITY;
    for (uint32_t tick = 0; tick <= into->last_tick; tick++) {
        pk_value value =
            track ? pk_evaluate_track(track, (float)tick / PK_T3D_TICKS_PER_SECOND) : rest;
        into->values[tick] = of->channel == PK_ROTATION ? pk_unit_rotation(value)
                                                        : (pk_value){{value.parts[of->axis]}};
        least = pk_minf(least, value.parts[of->axis]);
        most = pk_maxf(most, value.parts[of->axis]);
    }
    if (of->channel != PK_ROTATION) {
        into->channel->least = least * into->unit;
        into->channel->step = (most - least) * into->unit / UINT16_MAX;
    }
}

static pk_t3d_channel make_channel(const clip_maker *maker, const mover *of, const pk_track *track,
                                   pk_value *room, uint32_t last_tick)
{
    static const uint8_t properties[] = {[PK_TRANSLATION] = PK_T3D_TRANSLATION,
                                         [PK_ROTATION] = PK_T3D_ROTATION,
                                         [PK_SCALE] = PK_T3D_SCALE};
    pk_arena *arena = &maker->outlet->job->arena;
    pk_t3d_channel channel = {maker->numbers[of->bone], properties[of->channel], of->axis};
    samples taken = {of, &channel, of->channel == PK_TRANSLATION ? maker->units_per_metre : 1, room,
                     last_tick};
    sample(maker, track, &taken);
    for (uint32_t tick = 0; tick < last_tick; tick = next_key(&taken, tick))
        PK_PUSH(arena, &channel.keys, (pk_t3d_key){tick, code_at(&taken, tick)});
    PK_PUSH(arena, &channel.keys, (pk_t3d_key){last_tick, code_at(&taken, last_tick)});
    return channel;
}

static pk_t3d_clip make_clip(const clip_maker *maker, uint32_t index)
{
    pk_arena *arena = &maker->outlet->job->arena, scratch = pk_scratch(arena);
    const pk_clip *source = &maker->rig->clips.items[index];
    const pk_track **tracks =
        PK_NEW(&scratch, const pk_track *, CHANNEL_KINDS *(size_t)maker->rig->bones.count);
    for (uint32_t i = 0; i < source->tracks.count; i++)
        tracks[CHANNEL_KINDS * source->tracks.items[i].node + source->tracks.items[i].channel] =
            &source->tracks.items[i];

    /* The player divides by the time between keys, so even a still pose lasts a tick. */
    const float tick_seconds = 1.0f / PK_T3D_TICKS_PER_SECOND;
    uint32_t last_tick = pk_max((int)ceilf(source->duration_seconds / tick_seconds - 0.01f), 1);
    pk_t3d_clip clip = {.name = source->name,
                        .rotation_count = maker->rotation_count,
                        .duration_seconds = pk_clampf(source->duration_seconds, tick_seconds,
                                                      (float)last_tick * tick_seconds)};
    pk_value *room = PK_NEW(&scratch, pk_value, last_tick + 1);
    for (uint32_t i = 0; i < maker->movers.count; i++) {
        const mover *of = &maker->movers.items[i];
        PK_PUSH(arena, &clip.channels,
                make_channel(maker, of, tracks[CHANNEL_KINDS * of->bone + of->channel], room,
                             last_tick));
        clip.key_count += clip.channels.items[i].keys.count;
    }
    clip.path = pk_t3d_add_asset(maker->outlet, pk_format(arena, ".%u.sdata", index),
                                 pk_t3d_write_stream(arena, &clip));
    pk_release(&scratch);
    return clip;
}

/* A bit for each axis along which the track leaves the rest pose; a rotation has only the first. */
static int moved_axes(const pk_track *track, pk_value rest, float tolerance)
{
    if (track->channel == PK_ROTATION)
        return 1;
    int axes = 0;
    for (uint32_t i = 0; i < pk_stored_value_count(track); i++) {
        pk_value gap =
            pk_weigh_values(pk_stored_value(track, i), 1, rest, pk_is_tangent(track, i) ? 0 : -1);
        for (int axis = 0; axis < 3; axis++)
            axes |= (fabsf(gap.parts[axis]) > tolerance / 4) << axis;
    }
    return axes;
}

static float tolerance_of(const pk_hull *hull, pk_channel channel, float metres)
{
    float share = metres / pk_maxf(hull->reach_metres, 4 * metres);
    return channel == PK_TRANSLATION
               ? metres
               : pk_maxf(share, channel == PK_ROTATION ? rotation_step_radians : 0);
}

/* Tiny3D leaves alone what a clip has no channel for. So that no clip inherits a part of the last
 * one's pose, each gets a channel for all that any of them moves. */
static void find_movers(pk_arena *arena, clip_maker *maker, float metres)
{
    static const pk_channel order[CHANNEL_KINDS] = {PK_ROTATION, PK_TRANSLATION, PK_SCALE};
    const pk_rig *rig = maker->rig;
    const pk_hull *hulls =
        pk_make_hulls(arena, rig, &maker->outlet->request->scene->meshes.items[0]);
    uint8_t *axes = PK_NEW(arena, uint8_t, CHANNEL_KINDS * (size_t)rig->bones.count);
    for (const pk_clip *clip = rig->clips.items; clip != rig->clips.items + rig->clips.count;
         clip++) {
        for (uint32_t i = 0; i < clip->tracks.count; i++) {
            const pk_track *track = &clip->tracks.items[i];
            axes[CHANNEL_KINDS * track->node + track->channel] |= moved_axes(
                track, pk_channel_value(&rig->bones.items[track->node].rest, track->channel),
                tolerance_of(&hulls[track->node], track->channel, metres));
        }
    }
    for (const pk_channel *channel = order; channel < order + CHANNEL_KINDS; channel++) {
        for (uint32_t bone = 0; bone < rig->bones.count; bone++)
            for (int axis = 0; axis < 3; axis++)
                if (axes[CHANNEL_KINDS * bone + *channel] >> axis & 1)
                    PK_PUSH(arena, &maker->movers,
                            (mover){bone, *channel, axis,
                                    tolerance_of(&hulls[bone], *channel, metres)});
        if (*channel == PK_ROTATION)
            maker->rotation_count = maker->movers.count;
    }
}

bool pk_t3d_make_clips(const pk_t3d_outlet *outlet, const uint32_t *numbers, float units_per_metre,
                       pk_t3d_model *model)
{
    pk_job *job = outlet->job;
    const pk_rig *rig = &outlet->request->scene->rig;
    if (!rig->clips.count)
        return true;
    clip_maker maker = {outlet, rig, numbers, units_per_metre};
    find_movers(&job->arena, &maker,
                share_of_error * outlet->request->options->clip_error_percent / 100 *
                    rig->size_metres);
    double ticks = 0;
    for (uint32_t i = 0; i < rig->clips.count; i++)
        ticks += 2 + (double)rig->clips.items[i].duration_seconds * PK_T3D_TICKS_PER_SECOND;
    if (maker.movers.count > UINT16_MAX || ticks * (maker.movers.count + 1) > PK_MAX_KEYS)
        return pk_fail(job,
                       "the clips have %u channels over %.0f frames, and the limits are %d "
                       "channels and %d values; choose some with --clips",
                       maker.movers.count, ticks, UINT16_MAX, PK_MAX_KEYS);
    for (uint32_t i = 0; i < rig->clips.count; i++)
        PK_PUSH(&job->arena, &model->clips, make_clip(&maker, i));
    return true;
}
