/* Writing the animation of a block, as bytes and as C. */
#include "animation/sections.h"

#include "animation/skeleton.h"

enum { ALIGNMENT = 4, DMA_ALIGNMENT = 8 };
/* Of a clip in its file's name, where a byte beyond ASCII takes two. */
enum { LONGEST_NAME_BYTES = 48 };

static void put_clips(pk_writer *out, pk_block_header *header, const pk_bytes *clips,
                      uint32_t count)
{
    pk_begin_section(out, header, PK_CLIPS_TAG, ALIGNMENT);
    pk_put32(out, count);
    size_t offset = sizeof(pk_aligned32) * (1 + count);
    for (uint32_t i = 0; i < count; i++) {
        pk_put32(out, (uint32_t)offset);
        offset += clips[i].size;
    }
    for (uint32_t i = 0; i < count; i++)
        pk_put_bytes(out, clips[i].data, clips[i].size);
    pk_end_section(out, header);
}

void pk_put_animation(pk_writer *out, pk_block_header *header, const pk_rig *rig,
                      const pk_skinning *skinning)
{
    pk_begin_section(out, header, PK_SKELETON_TAG, ALIGNMENT);
    pk_put_skeleton(out, rig, skinning, header->units_per_metre);
    pk_end_section(out, header);
    put_clips(out, header, rig->packed_clips, rig->has_clip_files ? 0 : rig->clips.count);
}

void pk_add_clip_files(pk_arena *arena, const pk_rig *rig, const char *path, pk_artifact *artifact)
{
    pk_c_names names = {.arena = arena};
    int stem_length = (int)(pk_path_ending(path) - path);
    for (uint32_t i = 0; i < rig->clips.count; i++) {
        pk_writer out = {.arena = arena};
        pk_block_header header = {.kind = PK_BLOCK_ANIMATION};
        pk_reserve_block_header(&out, 1);
        put_clips(&out, &header, &rig->packed_clips[i], 1);
        /* An identifier is a safe file name, and is unique where letter case is ignored. */
        const char *name = pk_c_identifier(
            &names, pk_format(arena, "%.*s", LONGEST_NAME_BYTES, rig->clips.items[i].name));
        pk_file file = {pk_format(arena, "%.*s.%s.clip", stem_length, path, name),
                        pk_finish_block(&out, &header, DMA_ALIGNMENT)};
        PK_PUSH(arena, &artifact->files, file);
    }
}

void pk_declare_c_animation(pk_c_files *files, const pk_animation *animation)
{
    if (!animation->skeleton)
        return;
    int bone_count = pk_bone_count(animation->skeleton);
    pk_put_text(&files->header, "\n/* For polykiln_animation.h. */\nenum {\n");
    pk_put_c_constant(files, "bone", "count", bone_count);
    pk_put_c_constant(files, "matrix", "count", animation->matrix_count);
    pk_put_c_constant(files, "clip", "count", animation->clips.count);
    for (int i = 0; i < bone_count; i++)
        if (*pk_bone_name(animation->skeleton, i))
            pk_put_c_constant(files, "bone", pk_bone_name(animation->skeleton, i), i);
    for (uint32_t i = 0; i < animation->clips.count; i++)
        pk_put_c_constant(files, "clip", animation->clips.names[i], i);
    pk_put_text(&files->header, "};\n");
}

void pk_declare_c_animation_block(pk_c_files *files, const pk_animation *animation)
{
    if (animation->skeleton)
        pk_print(&files->header,
                 "\n/* The skeleton and the clips: a block for polykiln_animation.h. */\n"
                 "extern const unsigned char %s_animation[];\n",
                 files->prefix);
}

void pk_define_c_animation_block(pk_c_files *files, const pk_block_header *header,
                                 const pk_animation *animation)
{
    static const char *const tags[] = {PK_SKELETON_TAG, PK_CLIPS_TAG, NULL};
    pk_writer *out = &files->source;
    if (!animation->skeleton)
        return;
    pk_put8(out, '\n');
    pk_put_c_array(out, pk_format(out->arena, "%s_animation", files->prefix),
                   pk_extract_sections(out->arena, animation->block, header, PK_BLOCK_ANIMATION,
                                       tags, ALIGNMENT),
                   ALIGNMENT);
}
