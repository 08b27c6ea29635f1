/* The RSP's side of the decoder: the flow of the list, the slots and the geometry mode. */
#include "n64/format/decode.h"

#include "base/index.h"
#include "base/limits.h"
#include "n64/format/machine.h"

/* Lists may be called more than once, so a loop shows only as too much work. */
enum { COMMANDS_PER_STORED_COMMAND = 4, SPARE_COMMANDS = 1 << 16 };

typedef struct list_walk {
    pk_n64_machine machine;
    const pk_n64_dialect *dialect;
    pk_n64_visitor visitor;
    uint32_t next_offset;
    bool has_ended;
    uint32_t depth, returns[PK_N64_MOST_NESTING];

    uint64_t loaded_slots;
    uint64_t scaled_slots; /* loaded since the list first set the texture's scale */
    bool has_scale;
    bool is_posed;   /* by its entry point */
    bool has_pushed; /* the game's matrix is on the stack, and a bone's or a copy's is in use */

    uint32_t culling_depths; /* a bit for each open list that may have ended at a cull */
    uint32_t branch_target;  /* 0 while none is set */
    /* The walk passes `level` depth branches after a load, and takes the next. */
    uint32_t level, passed_branches;
    bool has_branched;

    pk_n64_span span; /* the offsets for which `state.material` holds */
} list_walk;

static void fill_slots(pk_n64_machine *machine, uint32_t offset, int first_slot, int count)
{
    pk_n64_state *state = &machine->state;
    const uint8_t *bytes = machine->block->bytes.data + offset;
    uint32_t index = (offset - machine->block->vertices.offset) / PK_VERTEX_BYTES;
    for (int i = 0; i < count; i++)
        state->slots[first_slot + i] =
            (pk_n64_slot){pk_load_n64_vertex(bytes + i * PK_VERTEX_BYTES),
                          index + i,
                          state->geometry_mode,
                          state->texture.scale_s,
                          state->texture.scale_t,
                          state->bone};
}

static bool load_vertices(list_walk *walk, const pk_n64_command *command)
{
    pk_n64_machine *machine = &walk->machine;
    const pk_section *vertices = &machine->block->vertices;
    int first = command->load.first_slot, count = command->load.count;
    if (count == 0 || first < 0 || first + count > walk->dialect->slots)
        return pk_n64_refuse(machine,
                             "%d vertices are loaded at slot %d, and slots run from 0 to %d", count,
                             first, walk->dialect->slots - 1);
    if (walk->is_posed && machine->block->table.bone_count && !walk->has_pushed)
        return pk_n64_refuse(machine, "a posed list loads vertices with no bone's matrix");
    uint32_t offset;
    if (!pk_n64_resolve(machine, "vertices", command->load.address, count * PK_VERTEX_BYTES,
                        vertices, &offset))
        return false;
    if ((offset - vertices->offset) % PK_VERTEX_BYTES != 0)
        return pk_n64_refuse(machine, "the load starts in the middle of a vertex");

    uint64_t slots = (((uint64_t)1 << count) - 1) << first;
    walk->loaded_slots |= slots;
    walk->passed_branches = 0;
    if (walk->has_scale)
        walk->scaled_slots |= slots;
    if (walk->visitor.command || walk->visitor.triangle)
        fill_slots(machine, offset, first, count);
    return true;
}

static bool load_bone(list_walk *walk, const pk_n64_command *command)
{
    pk_n64_machine *machine = &walk->machine;
    const pk_n64_table *table = &machine->block->table;
    uint32_t offset = command->matrix.address - pk_segmented(table->bone_segment, 0);
    if (offset % PK_MATRIX_BYTES != 0 || offset / PK_MATRIX_BYTES >= table->bone_count)
        return pk_n64_refuse(machine,
                             "the matrix at 0x%08X is none of the %u in the bones' segment, %u",
                             command->matrix.address, table->bone_count, table->bone_segment);
    if (command->matrix.flags != (walk->has_pushed ? PK_G_MTX_LOAD : PK_G_MTX_LOAD | PK_G_MTX_PUSH))
        return pk_n64_refuse(machine,
                             "a bone's matrix must replace the model-view matrix, and only "
                             "the first must push the game's");
    walk->has_pushed = true;
    machine->state.bone = offset / PK_MATRIX_BYTES;
    return true;
}

static bool place_copy(list_walk *walk, const pk_n64_command *command)
{
    const pk_n64_machine *machine = &walk->machine;
    const pk_section *placements = &machine->block->table.parts.placements;
    uint32_t offset;
    if (!pk_n64_resolve(machine, "matrices", command->matrix.address, PK_MATRIX_BYTES, placements,
                        &offset))
        return false;
    if (walk->has_pushed || command->matrix.flags != PK_G_MTX_PUSH)
        return pk_n64_refuse(machine, "a copy's matrix must push the game's, and multiply it");
    walk->has_pushed = true;
    return true;
}

static bool pop_matrix(list_walk *walk, const pk_n64_command *command)
{
    if (!walk->has_pushed || command->count != 1)
        return pk_n64_refuse(&walk->machine, "the list pops a matrix that it did not push");
    walk->has_pushed = false;
    return true;
}

static bool refuse_slot(const list_walk *walk, uint32_t slot)
{
    if (slot >= walk->dialect->slots)
        return pk_n64_refuse(&walk->machine, "a triangle uses slot %u, and slots run from 0 to %d",
                             slot, walk->dialect->slots - 1);
    if (!(walk->loaded_slots >> slot & 1))
        return pk_n64_refuse(&walk->machine, "a triangle uses slot %u, which was never loaded",
                             slot);
    return pk_n64_refuse(&walk->machine,
                         "a textured triangle uses slot %u, which was loaded before gsSPTexture "
                         "set the scale",
                         slot);
}

static bool draw_triangles(list_walk *walk, const pk_n64_command *command)
{
    pk_n64_machine *machine = &walk->machine;
    if (!machine->modes_are_checked && !pk_n64_check_modes(machine))
        return false;
    uint64_t usable = machine->tiles_in_use ? walk->scaled_slots : walk->loaded_slots;
    for (int i = 0; i < command->triangles.count; i++)
        for (int corner = 0; corner < 3; corner++) {
            uint32_t slot = command->triangles.slots[i][corner];
            if (slot >= walk->dialect->slots || !(usable >> slot & 1))
                return refuse_slot(walk, slot);
        }
    machine->pipe_is_busy = true;
    machine->tmem_is_busy |= machine->tiles_in_use != 0;
    machine->busy_tiles |= machine->tiles_in_use;
    return true;
}

static void visit_triangles(const list_walk *walk, const pk_n64_command *command)
{
    const pk_n64_state *state = &walk->machine.state;
    bool is_smooth = state->geometry_mode & PK_G_SHADING_SMOOTH;
    for (int i = 0; i < command->triangles.count; i++) {
        pk_n64_triangle triangle;
        for (int corner = 0; corner < 3; corner++) {
            triangle.corners[corner] = &state->slots[command->triangles.slots[i][corner]];
            triangle.shades[corner] = triangle.corners[is_smooth ? corner : 0];
            triangle.alphas[corner] =
                walk->dialect->flattens_alpha ? triangle.shades[corner] : triangle.corners[corner];
        }
        walk->visitor.triangle(walk->visitor.context, state, &triangle);
    }
}

static bool is_live_call(const list_walk *walk, const pk_n64_command *command)
{
    const pk_live_list *live = &walk->machine.block->table.live;
    return walk->is_posed && live->count && command->operation == PK_N64_CALL &&
           command->list_address / PK_SEGMENT_BYTES == live->segment;
}

/* The game's list sets what the model has just set, so the state stays the model's. */
static bool check_live_call(const pk_n64_machine *machine, const pk_n64_command *command)
{
    const pk_live_list *live = &machine->block->table.live;
    uint32_t offset = command->list_address % PK_SEGMENT_BYTES;
    if (offset % PK_N64_LIVE_BYTES != 0 || offset / PK_N64_LIVE_BYTES >= live->count)
        return pk_n64_refuse(machine, "the list at 0x%08X is that of no live material",
                             command->list_address);
    const uint8_t *periods = live->records[offset / PK_N64_LIVE_BYTES].periods;
    if ((periods[0] || periods[1]) && machine->busy_tiles >> PK_G_TX_RENDERTILE & 1)
        return pk_n64_refuse(
            machine, "a texture scrolls while the RDP may be using it; gsDPTileSync is missing");
    return true;
}

static bool jump(list_walk *walk, const pk_n64_command *command)
{
    const pk_n64_machine *machine = &walk->machine;
    if (is_live_call(walk, command))
        return check_live_call(machine, command);
    if (command->operation == PK_N64_CALL) {
        if (walk->depth == walk->dialect->nesting)
            return pk_n64_refuse(machine, "lists are nested more than %d deep",
                                 walk->dialect->nesting);
        walk->returns[walk->depth++] = walk->next_offset;
    }
    /* The header's own commands were checked when the block was read. */
    if (machine->offset < pk_n64_header_bytes(&machine->block->table)) {
        walk->next_offset = command->list_address % PK_SEGMENT_BYTES;
        return true;
    }
    return pk_n64_resolve(machine, "commands", command->list_address, PK_GFX_BYTES,
                          &machine->block->commands, &walk->next_offset);
}

static bool check_tested_slots(const list_walk *walk, uint32_t first, uint32_t last)
{
    for (uint32_t slot = first; slot <= last; slot++)
        if (!(walk->loaded_slots >> slot & 1))
            return pk_n64_refuse(&walk->machine, "a test reads slot %u, which was never loaded",
                                 slot);
    return true;
}

static bool cull(list_walk *walk, const pk_n64_command *command)
{
    if (walk->has_pushed && walk->depth == 0)
        return pk_n64_refuse(&walk->machine,
                             "a cull could end the list with a matrix still pushed");
    walk->culling_depths |= 1u << walk->depth;
    return check_tested_slots(walk, command->cull.first_slot, command->cull.last_slot);
}

static bool branch_on_depth(list_walk *walk, const pk_n64_command *command)
{
    const pk_n64_machine *machine = &walk->machine;
    if (!check_tested_slots(walk, command->depth_branch.slot, command->depth_branch.slot))
        return false;
    if (!walk->branch_target)
        return pk_n64_refuse(machine, "a depth branch has no address before it");
    if (walk->passed_branches + 1 >= PK_MAX_DETAIL_LEVELS)
        return pk_n64_refuse(machine, "there are more than %d levels of detail",
                             PK_MAX_DETAIL_LEVELS);
    if (walk->passed_branches++ != walk->level)
        return true;
    walk->has_branched = true;
    return pk_n64_resolve(machine, "commands", walk->branch_target, PK_GFX_BYTES,
                          &machine->block->commands, &walk->next_offset);
}

/* What a list loads after a cull cannot be relied on by its caller. */
static void end_list(list_walk *walk)
{
    if (walk->culling_depths >> walk->depth & 1)
        walk->loaded_slots = walk->scaled_slots = 0;
    walk->culling_depths &= ~(1u << walk->depth);
    walk->has_ended = walk->depth == 0;
    if (!walk->has_ended)
        walk->next_offset = walk->returns[--walk->depth];
}

static bool run_command(list_walk *walk, const pk_n64_command *command)
{
    pk_n64_machine *machine = &walk->machine;
    pk_n64_state *state = &machine->state;
    switch (command->operation) {
    case PK_N64_TRIANGLES:
        return draw_triangles(walk, command);
    case PK_N64_LOAD_VERTICES:
        return load_vertices(walk, command);
    case PK_N64_MATRIX:
        if (walk->is_posed && machine->block->table.bone_count)
            return load_bone(walk, command);
        if (machine->block->table.parts.placements.size_bytes)
            return place_copy(walk, command);
        break;
    case PK_N64_POP_MATRICES:
        if (walk->is_posed || walk->has_pushed)
            return pop_matrix(walk, command);
        break;
    case PK_N64_CALL:
    case PK_N64_BRANCH:
        return jump(walk, command);
    case PK_N64_END:
        end_list(walk);
        return true;
    case PK_N64_CULL:
        return cull(walk, command);
    case PK_N64_BRANCH_TARGET:
        walk->branch_target = command->list_address;
        return true;
    case PK_N64_DEPTH_BRANCH:
        return branch_on_depth(walk, command);
    case PK_N64_TEXTURE:
        state->texture = command->texture;
        walk->has_scale = true;
        machine->modes_are_checked = false;
        return true;
    case PK_N64_GEOMETRY_MODE:
        state->geometry_mode = (state->geometry_mode & ~command->mode.clear) |
                               (command->mode.set & walk->dialect->geometry_modes);
        machine->known_geometry_mode |= command->mode.clear | command->mode.set;
        machine->modes_are_checked = false;
        return true;
    case PK_N64_OTHER_MODE_HIGH:
    case PK_N64_OTHER_MODE_LOW:
        return pk_n64_change_other_mode(machine, command->operation == PK_N64_OTHER_MODE_HIGH,
                                        command->mode.clear, command->mode.set);
    case PK_N64_RDP:
        return pk_n64_run_rdp_command(machine, command->word);
    default:
        break;
    }
    return pk_n64_refuse(machine, "%08X %08X is not a command that a model can hold",
                         (uint32_t)(command->word >> 32), (uint32_t)command->word);
}

static void visit(list_walk *walk, const pk_n64_command *command)
{
    if (command->offset < walk->span.start || command->offset >= walk->span.end) {
        walk->span = pk_n64_find_span(&walk->machine.block->table, command->offset);
        walk->machine.state.material = walk->span.material;
    }
    if (walk->visitor.command)
        walk->visitor.command(walk->visitor.context, &walk->machine.state, command);
    if (walk->visitor.triangle && command->operation == PK_N64_TRIANGLES)
        visit_triangles(walk, command);
}

static uint32_t most_commands(const pk_n64_block *block)
{
    return block->commands.size_bytes / PK_GFX_BYTES * COMMANDS_PER_STORED_COMMAND + SPARE_COMMANDS;
}

/* Takes the commands that it runs from `budget`. */
static bool walk_level(pk_job *job, const pk_n64_block *block, uint32_t entry, bool is_posed,
                       uint32_t level, const pk_n64_visitor *visitor, uint32_t *budget,
                       bool *has_coarser)
{
    /* The game may have drawn just before the call. */
    list_walk walk = {.machine = {.job = job,
                                  .block = block,
                                  .pipe_is_busy = true,
                                  .tmem_is_busy = true,
                                  .busy_tiles = UINT8_MAX},
                      .dialect = pk_n64_dialect_of(&block->table),
                      .visitor = visitor ? *visitor : (pk_n64_visitor){0},
                      .next_offset = entry,
                      .level = level,
                      .is_posed = is_posed};
    uint32_t end = block->commands.offset + block->commands.size_bytes;
    pk_n64_command command = {0};
    for (uint32_t count = 0; !walk.has_ended; count++) {
        if (walk.next_offset >= end)
            return pk_n64_refuse(&walk.machine, "the list runs past the last command with no end");
        if ((*budget)-- == 0)
            return pk_n64_refuse(&walk.machine,
                                 "the list loops: it has not ended after %u commands", count);
        command.word = pk_load_gfx(block->bytes.data + walk.next_offset);
        command.offset = walk.next_offset;
        walk.machine.offset = command.offset;
        walk.next_offset += PK_GFX_BYTES;
        pk_n64_parse(walk.dialect, &command);
        if (!run_command(&walk, &command))
            return false;
        if (visitor)
            visit(&walk, &command);
    }
    if (walk.has_pushed)
        return pk_n64_refuse(&walk.machine, "the list ends without popping the game's matrix");
    *has_coarser = walk.has_branched;
    return true;
}

/* Level 0 alone, or with `takes_all` each in turn. */
static bool walk_entry(pk_job *job, const pk_n64_block *block, pk_n64_entry entry, bool takes_all,
                       const pk_n64_visitor *visitor)
{
    bool is_posed = entry >= PK_N64_DRAW_POSED && entry < pk_n64_header_bytes(&block->table);
    bool has_coarser = false;
    uint32_t level = 0;
    do {
        uint32_t budget = most_commands(block);
        if (!walk_level(job, block, entry, is_posed, level++, visitor, &budget, &has_coarser))
            return false;
    } while (takes_all && has_coarser);
    return true;
}

bool pk_n64_decode(pk_job *job, const pk_n64_block *block, pk_n64_entry entry,
                   const pk_n64_visitor *visitor)
{
    return walk_entry(job, block, entry, false, visitor);
}

bool pk_n64_decode_levels(pk_job *job, const pk_n64_block *block, pk_n64_entry entry,
                          const pk_n64_visitor *visitor)
{
    return walk_entry(job, block, entry, true, visitor);
}

/* The parts' lists together draw the model twice as built, and twice posed. */
bool pk_n64_decode_parts(pk_job *job, const pk_n64_block *block, const pk_n64_visitor *visitor)
{
    const pk_part_list *parts = &block->table.parts;
    uint32_t budget = 4 * most_commands(block);
    for (int is_posed = 0; is_posed <= pk_n64_has_posed_lists(&block->table); is_posed++)
        for (uint32_t i = 0; i < PK_PART_PASSES * parts->count; i++) {
            const pk_stored32 *lists = parts->records[i / PK_PART_PASSES].drawn.lists[is_posed];
            if (!walk_level(job, block, pk_read32(lists[i % PK_PART_PASSES]), is_posed, 0, visitor,
                            &budget, &(bool){false}))
                return false;
        }
    return true;
}

bool pk_n64_decode_orders(pk_job *job, const pk_n64_block *block, const pk_n64_visitor *visitor)
{
    const uint32_t *lists = block->table.view_lists;
    for (int cell = 0; lists && cell < PK_VIEW_CELL_COUNT; cell++) {
        int first = 0;
        while (lists[first] != lists[cell])
            first++;
        if (first == cell && !pk_n64_decode(job, block, lists[cell], visitor))
            return false;
    }
    for (int i = 0; block->table.heading_lists && i < PK_N64_HEADING_LISTS; i++)
        if (!walk_level(job, block, block->table.heading_lists[i],
                        pk_n64_has_posed_lists(&block->table), 0, visitor,
                        &(uint32_t){most_commands(block)}, &(bool){false}))
            return false;
    return true;
}

bool pk_n64_validate(pk_job *job, pk_bytes bytes, pk_n64_block *block)
{
    /* The opaque list starts the whole, so only its matrix stack needs a walk of its own. */
    static const pk_n64_entry entries[] = {PK_N64_DRAW_ALL, PK_N64_DRAW_TRANSLUCENT,
                                           PK_N64_DRAW_POSED, PK_N64_DRAW_POSED_OPAQUE,
                                           PK_N64_DRAW_POSED_TRANSLUCENT};
    if (!pk_n64_read_block(job, bytes, block))
        return false;
    for (size_t i = 0; i < PK_COUNT(entries); i++)
        if (entries[i] < pk_n64_header_bytes(&block->table) &&
            !pk_n64_decode_levels(job, block, entries[i], NULL))
            return false;
    return pk_n64_decode_orders(job, block, NULL) && pk_n64_decode_parts(job, block, NULL);
}
