#include "n64/compile/encode.h"

#include "n64/compile/cull.h"
#include "n64/compile/painted_lists.h"
#include "n64/compile/parts.h"
#include "n64/compile/set_state.h"
#include "n64/compile/triangles.h"
#include "n64/format/layout.h"

/* The batches of one state whose faces lie in chunks. */
typedef struct division {
    uint32_t end_batch; /* 0 for none */
    pk_n64_chunk_span chunks;
    bool colors_vary, shadings_vary; /* so its leaves set them, and may have been skipped */
} division;

typedef struct encoder {
    const pk_n64_model *model;
    const pk_n64_dialect *dialect;
    pk_writer out;
    pk_n64_table table;
    uint32_t vertices_address, probe_address;
    pk_n64_culler culler;
    division *divisions; /* for each batch, the one that starts there */
    int chunk_order;     /* in the list being written */
    pk_n64_texture_place *places;
    uint32_t *table_entries;         /* for each of the scene's materials, its index plus one */
    bool is_posed;                   /* the list being written reads the game's segments */
    uint32_t bone;                   /* whose matrix it loaded last, or PK_NONE */
    uint32_t first_batch, end_batch; /* those that it may draw */
} encoder;

static uint32_t next_address(const encoder *state)
{
    return pk_segmented(state->table.segment, (uint32_t)state->out.size);
}

static void put_vertices(encoder *state)
{
    const pk_n64_model *model = state->model;
    state->vertices_address = next_address(state);
    for (uint32_t i = 0; i < model->plan.vertices.count; i++)
        pk_put_n64_vertex(&state->out, &model->vertices[model->plan.vertices.items[i]]);
    state->culler =
        pk_n64_put_boxes(&state->out, state->dialect, state->table.segment, model->chunks);
    state->probe_address = next_address(state);
    if (model->detail.level_count > 1)
        pk_put_n64_vertex(&state->out, &model->detail.probe);
}

static uint32_t put_aligned(encoder *state, const uint8_t *bytes, size_t size)
{
    uint32_t address = next_address(state);
    pk_put_bytes(&state->out, bytes, size);
    pk_pad_to(&state->out, PK_DMA_ALIGNMENT);
    return address;
}

static bool same_palette(const pk_n64_texture *a, const pk_n64_texture *b)
{
    return a->color_count == b->color_count && !memcmp(a->palette, b->palette, sizeof a->palette);
}

/* Stores the textures that are drawn. Those that follow each other may share a palette. */
static void put_textures(encoder *state)
{
    const pk_n64_model *model = state->model;
    const pk_n64_texture *textures = model->fitted->textures.items;
    uint32_t previous = PK_NONE;
    for (uint32_t i = 0; i < 2 * model->plan.batches.count; i++) {
        const pk_n64_draw_state *drawn =
            &model->draws[model->plan.batches.items[i / 2].group].state;
        uint32_t index =
            i % 2 && drawn->tiling.count == 2 ? drawn->tiling.second_texture : drawn->texture;
        if (index == PK_NONE || state->places[index].texels)
            continue;
        const pk_n64_texture *texture = &textures[index];
        pk_n64_texture_place *place = &state->places[index];
        place->texels =
            put_aligned(state, texture->texels, pk_n64_row_bytes(texture) * texture->height);
        if (previous != PK_NONE && same_palette(texture, &textures[previous]))
            place->palette = state->places[previous].palette;
        else
            place->palette = put_aligned(state, texture->palette, 2 * texture->color_count);
        previous = index;
    }
}

/* Records in the table that the commands from here on serve a surface's material. */
static void begin_run(encoder *state, uint32_t surface)
{
    const pk_n64_model *model = state->model;
    pk_n64_table *table = &state->table;
    const pk_n64_material *lowered = &model->fitted->surfaces.items[surface].material;
    uint32_t source = lowered->source;
    if (!state->table_entries[source]) {
        PK_PUSH(state->out.arena, &table->material_names, lowered->name);
        state->table_entries[source] = table->material_names.count;
    }
    uint32_t material = state->table_entries[source] - 1;
    if (table->runs.count == 0 || table->runs.items[table->runs.count - 1].material != material)
        PK_PUSH(state->out.arena, &table->runs, (pk_n64_run){(uint32_t)state->out.size, material});
}

/* The runtime has multiplied each bone's matrix by the game's, so the RSP need only load it. */
static void load_bone(encoder *state, uint32_t bone)
{
    uint32_t address = pk_segmented(state->table.bone_segment, bone * PK_MATRIX_BYTES);
    uint32_t flags = state->bone == PK_NONE ? PK_G_MTX_LOAD | PK_G_MTX_PUSH : PK_G_MTX_LOAD;
    pk_put_gfx(&state->out, pk_sp_matrix(state->dialect, address, flags));
    state->bone = bone;
}

static void put_batch(encoder *state, const pk_batch *batch)
{
    const pk_batch_plan *plan = &state->model->plan;
    for (uint32_t i = 0; i < batch->load_count; i++) {
        pk_vertex_load load = plan->loads.items[batch->first_load + i];
        if (state->is_posed && state->table.bone_count && load.bone != state->bone)
            load_bone(state, load.bone);
        uint32_t address = state->vertices_address + load.first_vertex * PK_VERTEX_BYTES;
        pk_put_gfx(&state->out, pk_sp_vertex(state->dialect, address, load.count, load.first_slot));
    }
    bool is_flat = !(state->model->draws[batch->group].state.geometry_mode & PK_G_SHADING_SMOOTH);
    pk_n64_put_triangles(&state->out, state->dialect, &plan->triangles.items[batch->first_triangle],
                         batch->triangle_count, is_flat);
}

static pk_n64_list_writer begin_list(encoder *state)
{
    return (pk_n64_list_writer){.out = &state->out,
                                .dialect = state->dialect,
                                .textures = state->model->fitted->textures.items,
                                .places = state->places,
                                .live_segment = state->is_posed ? state->table.live.segment : 0};
}

static const pk_n64_draw *draw_of(const encoder *state, uint32_t batch)
{
    return &state->model->draws[state->model->plan.batches.items[batch].group];
}

static division find_division(const encoder *state, uint32_t first_batch, uint32_t first_chunk)
{
    const pk_n64_draw *first = draw_of(state, first_batch);
    division found = {.end_batch = first_batch, .chunks.first = first_chunk};
    for (; found.end_batch < state->model->plan.batches.count; found.end_batch++) {
        const pk_n64_draw *draw = draw_of(state, found.end_batch);
        if (!pk_n64_share_state(first, draw))
            break;
        found.chunks.end = draw->chunk + 1;
        found.colors_vary |= draw->state.primitive != first->state.primitive;
        found.shadings_vary |= draw->state.geometry_mode != first->state.geometry_mode;
    }
    return found;
}

/* Returns the batch after the leaf's last. */
static uint32_t put_leaf(encoder *state, const division *whole, uint32_t batch)
{
    const pk_n64_draw *first = draw_of(state, batch);
    pk_n64_list_writer list = begin_list(state);
    if (!whole->shadings_vary)
        list.known.geometry_mode = first->state.geometry_mode;
    begin_run(state, first->surface);
    pk_n64_begin_leaf(&state->culler, first->chunk);
    for (; batch < whole->end_batch && draw_of(state, batch)->chunk == first->chunk; batch++) {
        pk_n64_draw_state shading = draw_of(state, batch)->state;
        shading.uses_primitive &= whole->colors_vary;
        begin_run(state, draw_of(state, batch)->surface);
        pk_n64_set_shading(&list, &shading);
        put_batch(state, &state->model->plan.batches.items[batch]);
    }
    pk_put_gfx(&state->out, pk_sp_end_display_list(state->dialect));
    return batch;
}

/* Parts and levels of detail choose among lists already. */
static bool has_heading_lists(const pk_n64_model *model)
{
    return model->chunks.count && !model->parts.list.count && model->detail.level_count <= 1;
}

static void put_chunks(encoder *state)
{
    const pk_n64_model *model = state->model;
    state->divisions = PK_NEW(state->out.arena, division, model->plan.batches.count);
    for (uint32_t batch = 0, chunk = 0; chunk < model->chunks.count;) {
        while (draw_of(state, batch)->chunk == PK_NONE)
            batch++;
        const division *whole = &state->divisions[batch];
        state->divisions[batch] = find_division(state, batch, chunk);
        while (batch < whole->end_batch)
            batch = put_leaf(state, whole, batch);
        pk_n64_put_inner_chunks(&state->culler, whole->chunks,
                                has_heading_lists(model) ? 0 : PK_ANY_HEADING);
        chunk = whole->chunks.end;
    }
}

static void call_division(const encoder *state, pk_n64_list_writer *list, const division *whole)
{
    pk_n64_call_chunks(&state->culler, whole->chunks, state->chunk_order);
    if (whole->colors_vary)
        list->known.primitive = 0;
    if (whole->shadings_vary)
        list->known.geometry_mode = 0;
}

static void put_level(encoder *state, bool translucent, uint32_t level)
{
    const pk_n64_model *model = state->model;
    pk_n64_list_writer list = begin_list(state);
    uint32_t group = PK_NONE;
    for (uint32_t i = state->first_batch; i < state->end_batch; i++) {
        const pk_batch *batch = &model->plan.batches.items[i];
        const pk_n64_draw *draw = &model->draws[batch->group];
        if (draw->state.is_translucent != translucent || draw->subset != level)
            continue;
        if (batch->group != group) {
            group = batch->group;
            begin_run(state, draw->surface);
            pk_n64_set_state(&list, &draw->state);
        }
        if (draw->chunk == PK_NONE) {
            put_batch(state, batch);
        } else {
            call_division(state, &list, &state->divisions[i]);
            i = state->divisions[i].end_batch - 1;
        }
    }
    if (state->bone != PK_NONE)
        pk_put_gfx(&state->out, pk_sp_pop_matrices(state->dialect, 1));
    pk_n64_end_list(&list);
}

/* Each level but the last is reached by a branch that the probe's depth decides. The last follows
 * those branches, so the levels are stored from coarse to fine. */
static void put_levels(encoder *state, bool translucent)
{
    const pk_n64_detail *detail = &state->model->detail;
    if (state->is_posed && state->table.bone_count)
        load_bone(state, detail->probe_bone);
    pk_put_gfx(&state->out, pk_sp_vertex(state->dialect, state->probe_address, 1, 0));
    size_t branches = state->out.size;
    uint32_t last = detail->level_count - 1, bone = state->bone;
    for (uint32_t level = 0; level < last; level++) {
        pk_put_gfx(&state->out, 0);
        pk_put_gfx(&state->out, pk_sp_branch_less_z(state->dialect, 0, detail->depths[level]));
    }
    put_level(state, translucent, last);
    for (uint32_t level = last; level-- > 0;) {
        pk_store_gfx(state->out.data + branches + 2 * level * PK_GFX_BYTES,
                     pk_sp_branch_target(state->dialect, next_address(state)));
        state->bone = bone;
        put_level(state, translucent, level);
    }
}

/* Writes the opaque or the translucent list, and returns its offset, or 0 if it has nothing. */
static uint32_t put_list(encoder *state, bool translucent)
{
    const pk_n64_model *model = state->model;
    bool has_faces = false;
    for (uint32_t i = state->first_batch; i < state->end_batch && !has_faces; i++)
        has_faces =
            model->draws[model->plan.batches.items[i].group].state.is_translucent == translucent;
    if (!has_faces)
        return 0;
    uint32_t offset = (uint32_t)state->out.size;
    state->bone = PK_NONE;
    if (model->detail.level_count > 1)
        put_levels(state, translucent);
    else
        put_level(state, translucent, 0);
    return offset;
}

static void begin_painted_run(void *context, uint32_t surface)
{
    begin_run(context, surface);
}

static bool differs_when_posed(const encoder *state, bool translucent)
{
    const pk_n64_model *model = state->model;
    bool differs = state->table.bone_count > 0;
    for (uint32_t i = 0; i < model->plan.batches.count; i++) {
        const pk_n64_draw_state *drawn = &model->draws[model->plan.batches.items[i].group].state;
        differs |= drawn->live_number && drawn->is_translucent == translucent;
    }
    return differs;
}

/* Vertices are stored in the rest pose, so the lists without their matrix commands draw that. */
static void put_lists(encoder *state)
{
    pk_n64_table *table = &state->table;
    table->opaque_list = put_list(state, false);
    table->translucent_list = put_list(state, true);
    if (!pk_n64_has_posed_lists(table))
        return;
    state->is_posed = true;
    table->posed_opaque_list =
        differs_when_posed(state, false) ? put_list(state, false) : table->opaque_list;
    table->posed_translucent_list =
        differs_when_posed(state, true) ? put_list(state, true) : table->translucent_list;
}

/* They are posed if the block has posed lists. */
static void put_heading_lists(encoder *state)
{
    uint32_t *lists = PK_NEW(state->out.arena, uint32_t, PK_N64_HEADING_LISTS);
    for (int i = 0; i < PK_N64_HEADING_LISTS; i++) {
        state->chunk_order = i == PK_N64_ALL_IN_VIEW ? PK_N64_UNTESTED : i;
        lists[i] = put_list(state, false);
    }
    state->table.heading_lists = lists;
}

static uint32_t put_part_batches(void *context, uint32_t first, uint32_t end, bool is_posed)
{
    encoder *state = context;
    const pk_n64_model *model = state->model;
    state->first_batch = first;
    state->end_batch = end;
    state->is_posed = is_posed;
    return put_list(state,
                    model->draws[model->plan.batches.items[first].group].state.is_translucent);
}

/* Enough for most blocks, so that the writer seldom has to move one. */
static size_t likely_bytes(const pk_n64_model *model)
{
    const pk_batch_plan *plan = &model->plan;
    size_t commands = plan->loads.count + plan->triangles.count / 2 + plan->batches.count;
    return (size_t)plan->vertices.count * PK_VERTEX_BYTES + commands * PK_GFX_BYTES +
           (model->fitted->textures.count + 1) * sizeof(pk_n64_texture);
}

pk_bytes pk_n64_encode(pk_arena *arena, const pk_n64_model *model)
{
    encoder state = {
        .model = model,
        .dialect = &pk_n64_dialects[model->microcode],
        .out = {.arena = arena},
        .table = {.microcode = model->microcode,
                  .segment = model->segment,
                  .bone_count = model->skinning.matrix_count,
                  .bone_segment = model->bone_segment,
                  .detail_view = model->detail.view,
                  .live = model->live,
                  .parts = pk_list_parts(arena, &model->parts)},
        .end_batch = model->plan.batches.count,
        .chunk_order = PK_ANY_HEADING,
        .places = PK_NEW(arena, pk_n64_texture_place, model->fitted->textures.count),
        .table_entries = PK_NEW(arena, uint32_t, model->material_count),
    };
    pk_block_header header = {.units_per_metre = model->units_per_metre, .bounds = model->bounds};
    pk_reserve(&state.out, likely_bytes(model));
    pk_n64_begin_block(&state.out, &state.table);

    pk_begin_section(&state.out, &header, PK_N64_VERTICES, PK_DMA_ALIGNMENT);
    put_vertices(&state);
    pk_end_section(&state.out, &header);

    pk_begin_section(&state.out, &header, PK_N64_TEXELS, PK_DMA_ALIGNMENT);
    put_textures(&state);
    pk_end_section(&state.out, &header);

    uint32_t placements = pk_n64_put_placements(&state.out, &header, &model->parts);
    pk_begin_section(&state.out, &header, PK_N64_COMMANDS, PK_DMA_ALIGNMENT);
    put_chunks(&state);
    if (model->painting)
        pk_n64_put_painted_lists(&(pk_n64_painted_writer){model, &state.table, begin_list(&state),
                                                          state.vertices_address, begin_painted_run,
                                                          &state});
    else if (state.table.parts.count)
        pk_n64_put_part_lists(&(pk_n64_part_writer){&state.out, model, &state.table, placements,
                                                    put_part_batches, &state});
    else
        put_lists(&state);
    if (has_heading_lists(model))
        put_heading_lists(&state);
    pk_end_section(&state.out, &header);

    if (state.table.bone_count)
        pk_put_animation(&state.out, &header, model->rig, &model->skinning);
    return pk_n64_finish_block(&state.out, &header, &state.table);
}
