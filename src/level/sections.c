/* Writing a level's block, as bytes and as C. */
#include "level/sections.h"

#include "level/write.h"
#include "runtime/common/polykiln_level_format.h"

/* GX's, which is also enough for the N64's DMA. */
enum { ALIGNMENT = 4, MODEL_ALIGNMENT = 32, DMA_ALIGNMENT = 8 };

bool pk_write_level(pk_job *job, const pk_level *level, float units_per_metre, pk_bounds bounds,
                    pk_bytes *block)
{
    pk_block_header header = {
        .kind = PK_BLOCK_LEVEL, .units_per_metre = units_per_metre, .bounds = bounds};
    pk_writer out = {.arena = &job->arena};
    pk_reserve_block_header(&out, (level->markers.count > 0) + (level->solid.triangle_count > 0));
    if (level->markers.count) {
        pk_begin_section(&out, &header, PK_MARKERS_TAG, ALIGNMENT);
        if (!pk_put_markers(job, &out, level, units_per_metre))
            return false;
        pk_end_section(&out, &header);
    }
    if (level->solid.triangle_count) {
        pk_begin_section(&out, &header, PK_COLLISION_TAG, ALIGNMENT);
        if (!pk_put_collision(job, &out, level, units_per_metre))
            return false;
        pk_end_section(&out, &header);
    }
    *block = pk_finish_block(&out, &header, DMA_ALIGNMENT);
    return true;
}

bool pk_append_level(pk_job *job, const pk_scene *scene, pk_bytes *block)
{
    if (!scene->level)
        return true;
    pk_block_header header;
    pk_bytes level;
    if (!pk_read_block_header(job, *block, &header) ||
        !pk_write_level(job, scene->level, header.units_per_metre, header.bounds, &level))
        return false;
    size_t size = pk_round_up(block->size + level.size + sizeof(pk_stored32), MODEL_ALIGNMENT);
    uint8_t *joined = PK_NEW(&job->arena, uint8_t, size);
    memcpy(joined, block->data, block->size);
    memcpy(joined + block->size, level.data, level.size);
    pk_write32(joined + size - sizeof(pk_stored32), (uint32_t)block->size);
    pk_write16(joined + PK_BLOCK_VERSION_OFFSET, PK_BLOCK_VERSION | PK_BLOCK_HAS_LEVEL);
    pk_write32(joined + PK_BLOCK_SIZE_OFFSET, (uint32_t)size);
    *block = (pk_bytes){joined, size};
    return true;
}

bool pk_add_level_file(pk_job *job, const pk_request *request, float units_per_metre,
                       pk_bounds bounds, pk_artifact *artifact)
{
    if (!request->scene->collision_bounds)
        return true;
    const char *path = request->output_path;
    pk_file file = {pk_replace_ending(&job->arena, path, ".level")};
    if (!pk_write_level(job, request->scene->level, units_per_metre, bounds, &file.bytes))
        return false;
    PK_PUSH(&job->arena, &artifact->files, file);
    return true;
}

void pk_declare_c_level(pk_c_files *files, const pk_checked_level *level)
{
    if (level->marker_count) {
        pk_put_text(&files->header, "\n/* For polykiln_markers.h. */\nenum {\n");
        pk_put_c_constant(files, "marker", "count", level->marker_count);
        for (int i = 0; i < level->marker_count; i++)
            pk_put_c_constant(files, "marker", pk_marker_name(pk_marker_at(level->block.data, i)),
                              i);
        pk_put_text(&files->header, "};\n");
    }
    if (level->collision) {
        pk_put_text(&files->header, "\n/* For polykiln_collision.h. */\nenum {\n");
        pk_put_c_constant(files, "surface", "count", pk_surface_count(level->collision));
        for (int i = 0; i < pk_surface_count(level->collision); i++)
            pk_put_c_constant(files, "surface", pk_surface_name(level->collision, i), i);
        pk_put_text(&files->header, "};\n");
    }
}

void pk_declare_c_level_block(pk_c_files *files, const pk_checked_level *level)
{
    if (level->block.size)
        pk_print(&files->header,
                 "\n/* The block that holds the markers and the collision. */\n"
                 "extern const unsigned char %s_level[];\n",
                 files->prefix);
}

void pk_define_c_level_block(pk_c_files *files, const pk_checked_level *level)
{
    if (!level->block.size)
        return;
    pk_put8(&files->source, '\n');
    pk_put_c_array(&files->source, pk_format(files->source.arena, "%s_level", files->prefix),
                   level->block, ALIGNMENT);
}
