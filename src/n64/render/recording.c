#include "n64/render/recording.h"

enum { CHUNK_WORDS = 4096 };

static void end_run(pk_n64_recording *recording)
{
    pk_gfx *start = recording->run_start, *end = recording->player.output.next;
    if (end != start)
        PK_PUSH(recording->arena, &recording->runs,
                (pk_rdp_run){start, (uint32_t)(end - start), recording->counts});
    recording->run_start = end;
}

static void add_chunk(pk_n64_output *output)
{
    pk_n64_recording *recording = output->context;
    end_run(recording);
    output->next = recording->run_start = PK_NEW(recording->arena, pk_gfx, CHUNK_WORDS);
    output->end = output->next + CHUNK_WORDS;
}

void pk_n64_count_into(pk_n64_recording *recording, pk_rdp_counts *counts)
{
    end_run(recording);
    recording->counts = counts;
}

/* The list by which a game would draw only some parts. It has at most `part_list_bytes`. */
static void store_shown_parts(uint8_t *list, const pk_n64_table *table, const bool *is_hidden)
{
    const pk_n64_dialect *dialect = pk_n64_dialect_of(table);
    for (int pass = 0; pass < PK_BOTH_PASSES; pass++) {
        for (uint32_t i = 0; i < table->parts.count; i++) {
            if (is_hidden[i])
                continue;
            uint32_t offset = pk_read32(table->parts.records[i].drawn.lists[1][pass]);
            pk_store_gfx(list, pk_sp_display_list(dialect, pk_segmented(table->segment, offset)));
            list += PK_GFX_BYTES;
        }
    }
    pk_store_gfx(list, pk_sp_end_display_list(dialect));
}

static uint32_t part_list_bytes(const pk_n64_table *table)
{
    return (PK_BOTH_PASSES * table->parts.count + 1) * PK_GFX_BYTES;
}

/* Writes the lists that a game supplies, at an address. */
static void store_game_lists(uint8_t *lists, uint32_t address, const pk_n64_block *block,
                             const pk_view *view, pk_n64_addresses *addresses)
{
    const pk_n64_table *table = &block->table;
    if (view && view->hidden_parts) {
        store_shown_parts(lists, table, view->hidden_parts);
        addresses->own_list = address;
    }
    if (table->live.count) {
        pk_n64_store_live_materials(lists + part_list_bytes(table), block->bytes.data,
                                    view ? view->live_materials : NULL);
        addresses->live_lists = address + part_list_bytes(table);
        addresses->live_segment = table->live.segment;
    }
}

bool pk_n64_record(pk_job *job, const pk_n64_block *block, const pk_camera *camera,
                   const pk_view *view, pk_n64_recording *recording)
{
    pk_n64_addresses addresses = {PK_PREVIEW_FRAME, PK_PREVIEW_COLOR, PK_PREVIEW_DEPTH,
                                  PK_PREVIEW_BLOCK};
    if (block->table.view_lists)
        addresses.order = pk_n64_order_for_camera(block->bytes.data, camera);
    uint32_t block_bytes = block->header.size_bytes;
    uint32_t bone_bytes = block->table.bone_count * PK_MATRIX_BYTES;
    uint32_t game_bytes =
        bone_bytes + part_list_bytes(&block->table) + block->table.live.count * PK_N64_LIVE_BYTES;
    if (block_bytes + game_bytes > PK_SEGMENT_BYTES - PK_PREVIEW_BLOCK - PK_DMA_ALIGNMENT)
        return pk_fail(job, "the block has %u bytes, and no N64 has the memory to draw it",
                       block_bytes);
    pk_n64_frame *frame = PK_NEW(recording->arena, pk_n64_frame, 1);
    pk_n64_bones bones = {.skinning = pk_pose_for_view(recording->arena, &block->animation, view),
                          .count = (int)block->table.bone_count,
                          .mtx_array =
                              PK_NEW(recording->arena, uint64_t, game_bytes / sizeof(uint64_t)),
                          .address = PK_PREVIEW_BLOCK + pk_round_up(block_bytes, PK_DMA_ALIGNMENT),
                          .segment = block->table.bone_segment};
    store_game_lists((uint8_t *)bones.mtx_array + bone_bytes, bones.address + bone_bytes, block,
                     view, &addresses);
    pk_n64_write_frame(frame, pk_n64_dialect_of(&block->table), &addresses, block->table.segment,
                       camera, bones.count ? &bones : NULL);

    pk_n64_player *player = &recording->player;
    player->dialect = pk_n64_dialect_of(&block->table);
    player->windows[0] = (pk_n64_window){block->bytes.data, PK_PREVIEW_BLOCK, block_bytes};
    player->windows[1] = (pk_n64_window){(const uint8_t *)frame, PK_PREVIEW_FRAME, sizeof *frame};
    player->windows[2] = (pk_n64_window){bones.mtx_array, bones.address, game_bytes};
    player->output = (pk_n64_output){.make_room = add_chunk, .context = recording};
    if (!pk_n64_play(player, PK_PREVIEW_FRAME, pk_n64_most_commands(block_bytes)))
        return pk_fail(job, "at offset 0x%X: %08X %08X %s",
                       player->command.offset - PK_PREVIEW_BLOCK,
                       (uint32_t)(player->command.word >> 32), (uint32_t)player->command.word,
                       pk_n64_fault_text(player->fault));
    if (recording->sequel)
        recording->sequel->play(job, recording->sequel->context, player);
    end_run(recording);
    return !job->error;
}

pk_rdp_frame pk_n64_rdp_frame(const pk_n64_block *block, const pk_n64_recording *recording)
{
    const pk_section *texels = &block->texels;
    uint32_t address = PK_PREVIEW_BLOCK + texels->offset;
    pk_rdram memory = pk_make_rdram(recording->arena,
                                    pk_round_up(address + texels->size_bytes, PK_DMA_ALIGNMENT));
    memcpy(memory.bytes + address, block->bytes.data + texels->offset, texels->size_bytes);
    return (pk_rdp_frame){memory, recording->runs.items, recording->runs.count};
}

pk_camera pk_n64_camera(const pk_n64_block *block, const pk_view *view)
{
    pk_camera camera = pk_camera_for(block->header.bounds, view);
    const pk_n64_detail_view *game = &block->table.detail_view;
    float distance = (camera.near + camera.far) / 2;
    float game_distance =
        distance * game->focal_lines / (camera.projection[1][1] * PK_N64_HEIGHT / 2);
    if (!(game->first_change > 0 && game_distance >= game->first_change))
        return camera;
    /* The game's planes, drawn in as much as the model is, give it the game's depth. Past the far
     * plane it is taken to be just before it. */
    float shrink = distance / pk_minf(game_distance, game->far * distance / camera.far);
    camera.near = pk_minf(camera.near, game->near * shrink);
    camera.far = game->far * shrink;
    camera.projection[2][2] = (camera.near + camera.far) / (camera.near - camera.far);
    camera.projection[2][3] = 2 * camera.near * (camera.far / (camera.near - camera.far));
    return camera;
}
