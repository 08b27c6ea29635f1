/* Every track of a clip gets one tolerance, as a distance at the far end of what it moves. Errors
 * add up along a limb in a way that depends on the motion, so that tolerance is searched for: each
 * try is played by the runtime's own sampler and compared with the source. */
#include "animation/pack.h"

#include "animation/hulls_kernel.h"
#include "animation/pack_track.h"
#include "base/parallel.h"

enum {
    SLOWEST_FRAME_TICKS = PK_TICKS_PER_SECOND / 20,
    CHECKS_PER_SECOND = 90, /* besides those at the keys */
    MOST_TRIES = 16,
    KEYS_FOR_THREADS = 4000,
};

typedef struct packing {
    pk_rig *rig;
    const pk_skeleton *skeleton;
    const pk_hull *hulls;
    float bound_metres;
    pk_instruction_set instruction_set;
    int tries; /* that may go to making a clip smaller */
    pk_bounds *clip_bounds;
} packing;

typedef struct clip_work {
    const packing *all;
    const pk_clip *clip;
    pk_arena *scratch;
    uint32_t frame_ticks;
    pk_curve *curves;
    float resampled_metres;             /* the curves' tolerance */
    uint32_t *check_ticks, check_count; /* whole batches */
    pk_bone_places *exact;              /* every bone's, for each batch of checks */
    pk_bone_places *played;
    pk_bone_poses *batch;
    pk_bone_pose *pose;
    pk_track_cursor *cursors;
} clip_work;

/* What all key times are multiples of, divided until it is no longer than a frame. */
static uint32_t find_frame_ticks(const pk_clip *clip)
{
    uint32_t ticks = 0;
    for (uint32_t i = 0; i < clip->tracks.count; i++) {
        const pk_track *track = &clip->tracks.items[i];
        for (uint32_t key = 0; key < track->key_count; key++)
            ticks = pk_common_divisor(pk_nearest_tick(track->times_seconds[key]), ticks);
    }
    uint32_t frame = SLOWEST_FRAME_TICKS;
    while (ticks % frame)
        frame--;
    return frame;
}

static float track_tolerance(const clip_work *work, const pk_track *track, float metres)
{
    float reach = work->all->hulls[track->node].reach_metres;
    return track->channel == PK_TRANSLATION ? metres : metres / pk_maxf(reach, 4 * metres);
}

static void resample(clip_work *work, float metres)
{
    work->resampled_metres = metres;
    for (uint32_t i = 0; i < work->clip->tracks.count; i++) {
        const pk_track *track = &work->clip->tracks.items[i];
        work->curves[i] = pk_resample_track(work->scratch, track, work->frame_ticks,
                                            track_tolerance(work, track, metres));
    }
}

/* The times of the keys, and more between those that are far apart. Their number follows the keys
 * of the busiest track, so that neither unaligned tracks nor long pauses multiply the work. */
static void choose_checks(clip_work *work)
{
    const pk_clip *clip = work->clip;
    uint32_t end = pk_nearest_tick(clip->duration_seconds), busiest = 0;
    for (uint32_t i = 0; i < clip->tracks.count; i++)
        busiest = pk_max(busiest, work->curves[i].count);
    uint32_t most = 256 + 4 * busiest, cell_ticks = 1 + end / most;
    uint32_t *cells = PK_NEW(work->scratch, uint32_t, most + 1); /* a key's tick, plus one */
    for (uint32_t i = 0; i < clip->tracks.count; i++) {
        const pk_track *track = &clip->tracks.items[i];
        for (uint32_t key = 0; key < track->key_count; key++) {
            uint32_t tick = pk_nearest_tick(track->times_seconds[key]);
            cells[pk_min(tick, end) / cell_ticks] = tick + 1;
        }
    }
    cells[end / cell_ticks] = end + 1;

    uint32_t widest = pk_max(cell_ticks, PK_TICKS_PER_SECOND / CHECKS_PER_SECOND), last = 0;
    PK_LIST(uint32_t) ticks = {0};
    PK_PUSH(work->scratch, &ticks, 0);
    for (uint32_t cell = 0; cell <= most; cell++) {
        if (cells[cell] <= last + 1)
            continue;
        uint32_t gap = cells[cell] - 1 - last, parts = (gap + widest - 1) / widest;
        for (uint32_t part = 1; part <= parts; part++)
            PK_PUSH(work->scratch, &ticks, last + (uint32_t)((uint64_t)gap * part / parts));
        last += gap;
    }
    while (ticks.count % PK_TIMES_TOGETHER)
        PK_PUSH(work->scratch, &ticks, last);
    work->check_ticks = ticks.items;
    work->check_count = ticks.count;
}

static void add_pose_to_batch(const clip_work *work, int place)
{
    const pk_bone_pose *pose = work->pose, *end = pose + work->all->rig->bones.count;
    for (pk_bone_poses *batch = work->batch; pose < end; pose++, batch++) {
#pragma GCC unroll 3
        for (int i = 0; i < 3; i++) {
            batch->translation[i][place] = pose->translation[i];
            batch->rotation[i][place] = pose->rotation[i];
            batch->scale[i][place] = pose->scale[i];
        }
        batch->rotation[3][place] = pose->rotation[3];
    }
}

static void evaluate_batch(const clip_work *work, const uint32_t *ticks)
{
    float seconds[PK_TIMES_TOGETHER];
    for (int i = 0; i < PK_TIMES_TOGETHER; i++)
        seconds[i] = pk_tick_seconds(ticks[i]);
    for (uint32_t i = 0; i < work->clip->tracks.count; i++) {
        const pk_track *track = &work->clip->tracks.items[i];
        pk_bone_poses *bone = &work->batch[track->node];
        pk_evaluate_track_along(track, seconds, PK_TIMES_TOGETHER,
                                track->channel == PK_ROTATION ? *bone->rotation
                                : track->channel == PK_SCALE  ? *bone->scale
                                                              : *bone->translation);
    }
}

static pk_bounds pose_source(clip_work *work)
{
    const packing *all = work->all;
    uint32_t bones = all->rig->bones.count;
    pk_evaluate_clip(all->rig, NULL, 0, work->pose);
    for (int place = 0; place < PK_TIMES_TOGETHER; place++)
        add_pose_to_batch(work, place);
    pk_bounds bounds = PK_EMPTY_BOUNDS;
    pk_bone_places *exact = work->exact = PK_NEW(
        work->scratch, pk_bone_places, (size_t)work->check_count / PK_TIMES_TOGETHER * bones);
    for (uint32_t i = 0; i < work->check_count; i += PK_TIMES_TOGETHER, exact += bones) {
        evaluate_batch(work, work->check_ticks + i);
        PK_DISPATCH(all->instruction_set, pk_place_bones)(all->hulls, bones, work->batch, exact);
        PK_DISPATCH(all->instruction_set, pk_enclose_hulls)
        (all->hulls, all->rig->skinning_count, exact, &bounds);
    }
    return bounds;
}

static pk_writer encode_clip(const clip_work *work, pk_arena *arena, float metres)
{
    static const pk_channel order[] = {PK_ROTATION, PK_TRANSLATION, PK_SCALE};
    const pk_clip *clip = work->clip;
    pk_bit_writer out = {.bytes = {.arena = arena}};
    pk_put_zeros(&out.bytes, sizeof(pk_packed_clip));
    pk_put_bytes(&out.bytes, clip->name, strlen(clip->name) + 1);
    uint32_t track_count = 0;
    for (size_t k = 0; k < PK_COUNT(order); k++) {
        for (uint32_t i = 0; i < clip->tracks.count; i++) {
            const pk_track *track = &clip->tracks.items[i];
            if (track->channel != order[k])
                continue;
            const pk_bone *bone = &work->all->rig->bones.items[track->node];
            pk_track_goal goal = {track->node, track->channel,
                                  pk_channel_value(&bone->rest, track->channel),
                                  track_tolerance(work, track, metres), work->frame_ticks};
            track_count += pk_pack_track(arena, &out, &goal, &work->curves[i]);
        }
    }
    pk_flush_bits(&out);
    pk_put_zeros(&out.bytes, PK_CLIP_SPARE_BYTES);
    pk_pad_to(&out.bytes, 4);

    pk_packed_clip *header = (pk_packed_clip *)out.bytes.data;
    pk_write32(header->size_bytes.bytes, (uint32_t)out.bytes.size);
    header->signature = work->all->skeleton->signature;
    pk_store_float(header->seconds.bytes, clip->duration_seconds);
    pk_write16(header->track_count.bytes, track_count);
    pk_write16(header->frame_ticks.bytes, work->frame_ticks);
    return out.bytes;
}

static float measure_error(const clip_work *work, const pk_packed_clip *packed)
{
    const packing *all = work->all;
    uint32_t bones = all->rig->bones.count;
    pk_sampler sampler;
    pk_start_sampler(&sampler, all->skeleton, packed, work->pose, work->cursors);
    float worst = 0;
    const pk_bone_places *exact = work->exact;
    for (uint32_t i = 0; i < work->check_count; i += PK_TIMES_TOGETHER, exact += bones) {
        for (int place = 0; place < PK_TIMES_TOGETHER; place++) {
            pk_sample(&sampler, pk_tick_seconds(work->check_ticks[i + place]));
            add_pose_to_batch(work, place);
        }
        PK_DISPATCH(all->instruction_set, pk_place_bones)
        (all->hulls, bones, work->batch, work->played);
        worst = pk_maxf(worst, PK_DISPATCH(all->instruction_set, pk_hull_distance)(
                                   all->hulls, bones, work->played, exact));
    }
    return worst;
}

typedef struct attempt {
    pk_bytes bytes;
    float error_metres;
} attempt;

static bool is_better(attempt a, attempt b, float bound)
{
    return a.error_metres <= bound && b.error_metres <= bound ? a.bytes.size < b.bytes.size
                                                              : a.error_metres < b.error_metres;
}

/* The error is nearly in proportion to the tolerance. The aim is a little under the bound, and
 * lower after each miss. */
static attempt search_tolerance(clip_work *work, float metres)
{
    float bound = work->all->bound_metres, aim = 0.96f;
    attempt best = {.error_metres = INFINITY};
    for (int tries = 1; tries <= MOST_TRIES; tries++) {
        if (metres < 1.5f * work->resampled_metres)
            resample(work, metres / 3);
        pk_arena arena = pk_scratch(work->scratch);
        pk_writer out = encode_clip(work, &arena, metres);
        pk_packed_clip *packed = (pk_packed_clip *)out.data;
        attempt tried = {pk_written(&out), measure_error(work, packed)};
        pk_store_float(packed->error.bytes, tried.error_metres / work->all->rig->size_metres);
        if (is_better(tried, best, bound)) {
            best = tried;
            best.bytes.data = PK_COPY(work->scratch, out.data, out.size);
        }
        pk_release(&arena);
        bool is_close = tried.error_metres <= bound && tried.error_metres > aim * aim * bound;
        if (!isfinite(tried.error_metres) ||
            (best.error_metres <= bound && (tries >= work->all->tries || is_close)))
            break;
        aim *= tried.error_metres > bound && tries > 1 ? 0.96f : 1;
        metres *= pk_clampf(aim * bound / pk_maxf(tried.error_metres, bound / 4), 0.1f, 2);
        metres = pk_maxf(metres, bound / 1000);
    }
    return best;
}

static void pack_clip(pk_job *job, void *context, uint32_t index)
{
    const packing *all = context;
    pk_rig *rig = all->rig;
    const pk_clip *clip = &rig->clips.items[index];
    pk_arena scratch = pk_scratch(&job->arena);
    clip_work work = {
        .all = all,
        .clip = clip,
        .scratch = &scratch,
        .frame_ticks = find_frame_ticks(clip),
        .curves = PK_NEW(&scratch, pk_curve, clip->tracks.count),
        .played = PK_NEW(&scratch, pk_bone_places, rig->bones.count),
        .batch = PK_NEW(&scratch, pk_bone_poses, rig->bones.count),
        .pose = PK_NEW(&scratch, pk_bone_pose, rig->bones.count),
        .cursors = PK_NEW(&scratch, pk_track_cursor, PK_TRACKS_PER_BONE * rig->bones.count),
    };
    float first_metres = all->bound_metres / 2.5f;
    resample(&work, first_metres / 3);
    choose_checks(&work);
    pk_bounds bounds = all->clip_bounds[index] = pose_source(&work);
    attempt best = {0};
    if (pk_longest_side(bounds) < 1e6f * rig->size_metres)
        best = search_tolerance(&work, first_metres);
    if (!best.bytes.data) {
        pk_fail(job, "clip '%s' moves the model too far to hold; check its keys", clip->name);
    } else {
        rig->packed_clips[index] =
            (pk_bytes){PK_COPY(&job->arena, best.bytes.data, best.bytes.size), best.bytes.size};
        if (best.error_metres > all->bound_metres)
            pk_note(job, "clip '%s' cannot be stored with less error than %.2g%%", clip->name,
                    100 * best.error_metres / rig->size_metres);
    }
    pk_release(&scratch);
}

static uint64_t count_keys(const pk_rig *rig)
{
    uint64_t count = 0;
    for (uint32_t i = 0; i < rig->clips.count; i++)
        for (uint32_t k = 0; k < rig->clips.items[i].tracks.count; k++)
            count += rig->clips.items[i].tracks.items[k].key_count;
    return count;
}

bool pk_pack_clips(pk_job *job, const pk_options *options, pk_scene *scene)
{
    static const int tries[] = {[PK_EFFORT_FAST] = 1, [PK_EFFORT_NORMAL] = 3, [PK_EFFORT_BEST] = 8};
    /* Between the times that are checked, the error can be a little larger. */
    const float margin = 0.95f;
    pk_rig *rig = &scene->rig;
    pk_arena scratch = pk_scratch(&job->arena);
    float allowed_metres = options->clip_error_percent / 100 * rig->size_metres;
    packing all = {rig,
                   pk_make_working_skeleton(&scratch, rig),
                   pk_make_hulls(&scratch, rig, &scene->meshes.items[0]),
                   margin * allowed_metres,
                   job->instruction_set,
                   tries[options->effort],
                   PK_NEW(&scratch, pk_bounds, rig->clips.count)};
    rig->packed_clips = PK_NEW(&job->arena, pk_bytes, rig->clips.count);
    if (count_keys(rig) >= KEYS_FOR_THREADS)
        pk_parallel_for(job, rig->clips.count, pack_clip, &all);
    else
        for (uint32_t i = 0; i < rig->clips.count; i++)
            pack_clip(job, &all, i);

    pk_vec3 slack = {allowed_metres, allowed_metres, allowed_metres};
    for (uint32_t i = 0; i < rig->clips.count && !job->error; i++) {
        pk_enclose(&rig->bounds, pk_subtract(all.clip_bounds[i].min, slack));
        pk_enclose(&rig->bounds, pk_add(all.clip_bounds[i].max, slack));
    }
    pk_release(&scratch);
    return !job->error;
}
