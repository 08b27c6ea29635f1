/* Checking the animation of a block, so that the runtime, which trusts it, can be run on it. */
#include "animation/sections.h"

#include "base/limits.h"

enum { LONGEST_TRACK_HEADER_BYTES = 32 };

static bool ends_inside(pk_bytes bytes, size_t text_offset)
{
    return text_offset < bytes.size &&
           memchr(bytes.data + text_offset, 0, bytes.size - text_offset);
}

/* These give the fault, or NULL. */

static const char *check_bone(pk_bytes section, const pk_stored_bone *bone, uint32_t index)
{
    uint32_t parent = pk_value16(&bone->parent);
    if (parent != PK_NO_PARENT && parent >= index)
        return "a bone comes before its parent";
    if (!ends_inside(section, pk_value32(&bone->name)))
        return "a bone's name leaves the section";
    if (!pk_are_finite(bone->translation, 3) || !pk_are_finite(bone->rotation, 4) ||
        !pk_are_finite(bone->scale, 3))
        return "a bone's rest pose is not a number";
    return NULL;
}

static const char *check_blend(const pk_stored_blend *blend, uint32_t skinning_count)
{
    int total = 0;
    for (int i = 0; i < PK_BLEND_BONES && blend->weights[i]; i++) {
        if (pk_value16(&blend->bones[i]) >= skinning_count)
            return "a blend names a bone that has no matrix";
        total += blend->weights[i];
    }
    return total == PK_BLEND_TOTAL ? NULL : "a blend's weights do not add up";
}

static const char *check_skeleton(pk_bytes section)
{
    const pk_skeleton *skeleton = (const pk_skeleton *)section.data;
    if (section.size < sizeof *skeleton)
        return "the skeleton is cut off";
    size_t bones = pk_value16(&skeleton->bone_count), blends = pk_value16(&skeleton->blend_count);
    uint32_t skinning = pk_value16(&skeleton->skinning_count);
    if (skinning == 0 || skinning > bones || bones > PK_MAX_BONES)
        return "the skeleton's counts of bones are wrong";
    if (section.size < sizeof *skeleton + bones * sizeof(pk_stored_bone) +
                           skinning * sizeof(pk_stored_matrix) + blends * sizeof(pk_stored_blend))
        return "the skeleton is cut off";
    if (!pk_are_finite(&skeleton->units_per_metre, 1) ||
        !pk_are_finite(&skeleton->worst_weight_error, 1) ||
        !pk_are_finite(&skeleton->rms_weight_error, 1) ||
        !pk_are_finite((const pk_aligned32 *)pk_inverse_binds(skeleton), 12 * skinning))
        return "the skeleton's scale or a bind matrix is not a number";
    const char *fault = NULL;
    for (uint32_t i = 0; i < bones && !fault; i++)
        fault = check_bone(section, &pk_stored_bones(skeleton)[i], i);
    for (uint32_t i = 0; i < blends && !fault; i++)
        fault = check_blend(&pk_stored_blends(skeleton)[i], skinning);
    return fault;
}

/* `stream` can be read for a track's header beyond `bit_count`. */
static const char *check_tracks(const pk_packed_clip *clip, const uint8_t *stream,
                                uint64_t bit_count, uint32_t bone_count)
{
    uint32_t count = pk_value16(&clip->track_count), bit = 0, channel = 0;
    if (count > PK_TRACKS_PER_BONE * bone_count)
        return "it has more tracks than its bones can";
    for (uint32_t i = 0; i < count; i++) {
        pk_track_header track;
        pk_take_track_header(clip, stream, &bit, &track);
        if (track.bone >= bone_count)
            return "a track names a bone that the skeleton lacks";
        if (track.channel < channel || track.channel > PK_SCALE_TRACK)
            return "its tracks are out of order";
        channel = track.channel;
        if (!isfinite(track.step) || (track.later_keys && !track.widths[3]))
            return "a track's step or times are not numbers";
        uint64_t end = bit + (uint64_t)track.later_keys * pk_key_bits(&track);
        if (end > bit_count || end > INT32_MAX)
            return "a track is cut off";
        bit = (uint32_t)end;
    }
    return NULL;
}

static const char *check_clip(pk_arena *scratch, pk_bytes bytes, const pk_skeleton *skeleton)
{
    const pk_packed_clip *clip = (const pk_packed_clip *)bytes.data;
    if (!ends_inside(bytes, sizeof *clip))
        return "it is cut off";
    size_t stream_bytes = (size_t)(bytes.data + bytes.size - pk_clip_tracks(clip));
    if (stream_bytes < PK_CLIP_SPARE_BYTES)
        return "it is cut off";
    if (!(pk_clip_seconds(clip) >= 0 && pk_clip_seconds(clip) <= PK_MAX_CLIP_SECONDS) ||
        !pk_are_finite(&clip->error, 1))
        return "its length or error is out of range";
    if (skeleton && !pk_clip_fits(clip, skeleton))
        return "it was built for another skeleton";
    uint8_t *stream = PK_NEW(scratch, uint8_t, stream_bytes + LONGEST_TRACK_HEADER_BYTES);
    memcpy(stream, pk_clip_tracks(clip), stream_bytes);
    return check_tracks(clip, stream, 8 * (uint64_t)(stream_bytes - PK_CLIP_SPARE_BYTES),
                        skeleton ? pk_bone_count(skeleton) : PK_MAX_BONES);
}

static bool read_clips(pk_job *job, pk_animation *animation)
{
    pk_bytes section = animation->clips_section;
    size_t start = (size_t)(section.data - animation->block.data);
    uint32_t count = section.size >= 4 ? pk_read32(section.data) : UINT32_MAX;
    if (!pk_contains(section, 4, 4 * (uint64_t)count))
        return pk_fail(job, "at offset 0x%zX: the table of clips is cut off", start);
    pk_clip_list *list = &animation->clips;
    *list = (pk_clip_list){PK_NEW(&job->arena, const char *, count),
                           PK_NEW(&job->arena, float, count), count};
    pk_arena scratch = pk_scratch(&job->arena);
    size_t offset = 4 + 4 * (size_t)count;
    for (uint32_t i = 0; i < count; i++) {
        pk_bytes bytes = {section.data + offset,
                          pk_contains(section, offset, 4) ? pk_read32(section.data + offset) : 0};
        const char *fault = pk_read32(section.data + 4 + 4 * (size_t)i) != offset ||
                                    bytes.size % 4 || !pk_contains(section, offset, bytes.size)
                                ? "it is not where the table says"
                                : check_clip(&scratch, bytes, animation->skeleton);
        if (fault) {
            pk_fail(job, "at offset 0x%zX: clip %u: %s", start + offset, i, fault);
            break;
        }
        const pk_packed_clip *clip = (const pk_packed_clip *)bytes.data;
        list->names[i] = pk_printable_text(&job->arena, pk_clip_name(clip));
        list->durations_seconds[i] = pk_clip_seconds(clip);
        offset += bytes.size;
    }
    pk_release(&scratch);
    return !job->error;
}

static bool find_bytes(pk_job *job, pk_bytes block, const pk_block_header *header, const char *tag,
                       pk_bytes *bytes)
{
    const pk_section *section = pk_find_section(header, tag);
    if (!section || !section->size_bytes)
        return true;
    *bytes = (pk_bytes){block.data + section->offset, section->size_bytes};
    return section->offset % 4 == 0 ||
           pk_fail(job, "at offset 0x%X: section %s is not aligned to 4 bytes", section->offset,
                   tag);
}

bool pk_read_animation(pk_job *job, pk_bytes block, const pk_block_header *header,
                       pk_animation *animation)
{
    if ((uintptr_t)block.data % 4)
        block.data = PK_COPY(&job->arena, block.data, block.size);
    *animation = (pk_animation){.block = block};
    if (!find_bytes(job, block, header, PK_SKELETON_TAG, &animation->skeleton_section) ||
        !find_bytes(job, block, header, PK_CLIPS_TAG, &animation->clips_section))
        return false;
    pk_bytes section = animation->skeleton_section;
    if (section.size) {
        const char *fault = check_skeleton(section);
        if (fault)
            return pk_fail(job, "at offset 0x%tX: %s", section.data - block.data, fault);
        animation->skeleton = (const pk_skeleton *)section.data;
        animation->matrix_count = pk_matrix_count(animation->skeleton);
    }
    return !animation->clips_section.size || read_clips(job, animation);
}

pk_matrix *pk_pose_for_view(pk_arena *arena, const pk_animation *animation, const pk_view *view)
{
    const pk_skeleton *skeleton = animation->skeleton;
    if (!skeleton)
        return NULL;
    size_t bones = pk_bone_count(skeleton);
    const pk_packed_clip *clip = pk_clip_at(animation->block.data, view->clip);
    pk_sampler sampler;
    pk_start_sampler(&sampler, skeleton, clip, PK_NEW(arena, pk_bone_pose, bones),
                     PK_NEW(arena, pk_track_cursor, PK_TRACKS_PER_BONE * bones));
    float seconds = view->time_seconds;
    if (clip)
        pk_sample(&sampler,
                  seconds == pk_clip_seconds(clip) ? seconds : pk_loop_time(clip, seconds));
    pk_matrix *matrices = PK_NEW(arena, pk_matrix, animation->matrix_count);
    pk_skinning_matrices(skeleton, sampler.pose, matrices);

    /* Numbers that are each in range can still overflow together. */
    for (uint32_t i = 0; i < animation->matrix_count; i++)
        for (int k = 0; k < 12; k++)
            if (!isfinite(matrices[i].rows[k / 4][k % 4]))
                matrices[i] = (pk_matrix){0};
    return matrices;
}

static void add_percent(pk_tree *parent, const char *key, const pk_aligned32 *share)
{
    pk_add_real(parent, key, round(1e6 * pk_real(share)) / 1e4);
}

static void describe_skeleton(const pk_animation *animation, pk_tree *report)
{
    const pk_skeleton *skeleton = animation->skeleton;
    pk_add_integer(report, "bones", pk_bone_count(skeleton));
    pk_add_integer(report, "blends", pk_value16(&skeleton->blend_count));
    pk_add_integer(report, "matrices", animation->matrix_count);
    add_percent(report, "worst_weight_error_percent", &skeleton->worst_weight_error);
    add_percent(report, "rms_weight_error_percent", &skeleton->rms_weight_error);
    pk_tree *names = pk_add_list(report, "bone_names");
    for (int i = 0; i < pk_bone_count(skeleton); i++) {
        const char *name = pk_bone_name(skeleton, i);
        pk_add_text(names, NULL, pk_printable_text(report->arena, name));
    }
}

void pk_describe_animation(const pk_animation *animation, pk_tree *report)
{
    if (animation->skeleton)
        describe_skeleton(animation, pk_add_map(report, "skeleton"));
    pk_tree *clips = animation->clips.count ? pk_add_list(report, "clips") : NULL;
    for (uint32_t i = 0; i < animation->clips.count; i++) {
        const pk_packed_clip *clip = pk_clip_at(animation->block.data, (int)i);
        pk_tree *row = pk_add_map(clips, NULL);
        pk_add_text(row, "name", animation->clips.names[i]);
        pk_add_real(row, "seconds", round(1e4 * pk_clip_seconds(clip)) / 1e4);
        pk_add_integer(row, "tracks", pk_value16(&clip->track_count));
        pk_add_integer(row, "bytes", pk_value32(&clip->size_bytes));
        add_percent(row, "error_percent", &clip->error);
    }
}

static bool is_clip_file(pk_file file)
{
    return pk_is_block(file.bytes, PK_BLOCK_ANIMATION);
}

static bool describe_clip_file(pk_job *job, pk_bytes bytes, pk_tree *report)
{
    pk_block_header header;
    pk_animation animation;
    if (!pk_read_block_header(job, bytes, &header) ||
        !pk_read_animation(job, bytes, &header, &animation))
        return false;
    pk_add_text(report, "format", "clip");
    pk_describe_block_header(&header, report);
    pk_describe_animation(&animation, report);
    return true;
}

const pk_file_format pk_clip_file_format = {.probe = is_clip_file, .describe = describe_clip_file};
