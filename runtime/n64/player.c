/* The flow of a list, and the state that the RSP only keeps or passes on. */
#include "player.h"

#include "stages.h"

#include <stddef.h>

static bool stop(pk_n64_player *player, pk_n64_fault fault)
{
    player->fault = fault;
    return false;
}

static uint32_t physical(const pk_n64_player *player, uint32_t address)
{
    uint32_t base = player->segments[address / PK_SEGMENT_BYTES % PK_SEGMENT_COUNT];
    return (base + address) % PK_SEGMENT_BYTES;
}

/* NULL, with a fault, unless the bytes lie in one window. */
static inline const uint8_t *find_bytes(pk_n64_player *player, uint32_t physical_address,
                                        uint32_t size_bytes)
{
    for (int i = 0; i < PK_N64_WINDOWS; i++) {
        const pk_n64_window *window = &player->windows[i];
        uint32_t offset = physical_address - window->address;
        if (offset < window->size_bytes && size_bytes <= window->size_bytes - offset)
            return window->bytes + offset;
    }
    stop(player, PK_N64_STRAY_ADDRESS);
    return NULL;
}

static bool load_vertices(pk_n64_player *player, const pk_n64_command *command)
{
    int first = command->load.first_slot, count = command->load.count;
    if (first < 0 || first + count > player->dialect->slots)
        return stop(player, PK_N64_NO_SUCH_SLOT);
    const uint8_t *bytes =
        find_bytes(player, physical(player, command->load.address), count * PK_VERTEX_BYTES);
    if (bytes)
        pk_n64_load_points(player, bytes, &player->slots[first], count);
    return bytes != NULL;
}

static inline void submit_triangle(pk_n64_player *player, const pk_n64_point *a,
                                   const pk_n64_point *b, const pk_n64_point *c)
{
    const pk_n64_point *corners[3] = {a, b, c};
    if (a->outside & b->outside & c->outside)
        player->triangles.off_screen++;
    else if ((a->outside | b->outside | c->outside) & PK_N64_CLIPPING_PLANES)
        pk_n64_clip_triangle(player, corners, a);
    else
        pk_n64_draw_triangle(player, corners, a);
}

void pk_n64_submit_triangle(pk_n64_player *player, const pk_n64_point *points,
                            const uint8_t slots[3])
{
    submit_triangle(player, &points[slots[0]], &points[slots[1]], &points[slots[2]]);
}

static inline bool draw_triangle(pk_n64_player *player, const uint8_t slots[3])
{
    uint8_t limit = player->dialect->slots;
    if (slots[0] >= limit || slots[1] >= limit || slots[2] >= limit)
        return stop(player, PK_N64_NO_SUCH_SLOT);
    submit_triangle(player, &player->slots[slots[0]], &player->slots[slots[1]],
                    &player->slots[slots[2]]);
    return true;
}

/* The RDP can only take both words of its modes at once, so the RSP keeps a copy. */
static void change_other_mode(pk_n64_player *player, uint32_t *word, const pk_n64_command *command)
{
    *word = (*word & ~command->mode.clear) | command->mode.set;
    pk_n64_send(&player->output,
                pk_dp_set_other_mode(player->other_mode_high, player->other_mode_low));
}

static void pass_on(pk_n64_player *player, pk_gfx word)
{
    uint32_t opcode = pk_gfx_opcode(word);
    if (opcode == PK_G_SETTIMG || opcode == PK_G_SETZIMG || opcode == PK_G_SETCIMG)
        word = word >> 32 << 32 | physical(player, (uint32_t)word);
    if (opcode == PK_G_RDPSETOTHERMODE) {
        player->other_mode_high = pk_gfx_field(word, 32, 24);
        player->other_mode_low = (uint32_t)word;
    }
    pk_n64_send(&player->output, word);
}

static bool load_matrix(pk_n64_player *player, const pk_n64_command *command)
{
    const uint8_t *bytes =
        find_bytes(player, physical(player, command->matrix.address), PK_MATRIX_BYTES);
    return bytes && (pk_n64_apply_matrix(player, bytes, command->matrix.flags) ||
                     stop(player, PK_N64_MATRIX_STACK_FULL));
}

static bool load_entry(pk_n64_player *player, const pk_n64_command *command)
{
    _Static_assert(PK_VIEWPORT_BYTES == PK_LIGHT_BYTES, "one size serves for all three");
    bool is_joined = command->operation == PK_N64_LOOK_AT && player->dialect->joins_look_at;
    const uint8_t *bytes =
        find_bytes(player, physical(player, command->entry.address),
                   is_joined ? PK_LOOK_AT_COUNT * PK_DIRECTION_BYTES : PK_LIGHT_BYTES);
    if (!bytes)
        return false;
    if (command->operation == PK_N64_VIEWPORT)
        pk_n64_load_viewport(player, bytes);
    else if (command->operation == PK_N64_LOOK_AT)
        pk_n64_load_look_at(player, command->entry.index, bytes);
    else
        pk_n64_load_light(player, &player->lights[command->entry.index], bytes);
    return true;
}

/* All but the commands that jump. */
static bool run_command(pk_n64_player *player, const pk_n64_command *command)
{
    switch (command->operation) {
    case PK_N64_TRIANGLES:
        for (int i = 0; i < command->triangles.count; i++)
            if (!draw_triangle(player, command->triangles.slots[i]))
                return false;
        return true;
    case PK_N64_LOAD_VERTICES:
        return load_vertices(player, command);
    case PK_N64_TEXTURE:
        player->texture = command->texture;
        return true;
    case PK_N64_GEOMETRY_MODE:
        player->geometry_mode = (player->geometry_mode & ~command->mode.clear) |
                                (command->mode.set & player->dialect->geometry_modes);
        return true;
    case PK_N64_OTHER_MODE_HIGH:
        change_other_mode(player, &player->other_mode_high, command);
        return true;
    case PK_N64_OTHER_MODE_LOW:
        change_other_mode(player, &player->other_mode_low, command);
        return true;
    case PK_N64_RDP:
    case PK_N64_RDP_FRAME:
        pass_on(player, command->word);
        return true;
    case PK_N64_MATRIX:
        return load_matrix(player, command);
    case PK_N64_POP_MATRICES:
        pk_n64_pop_matrices(player, command->count);
        return true;
    case PK_N64_VIEWPORT:
    case PK_N64_LOOK_AT:
    case PK_N64_LIGHT:
        return load_entry(player, command);
    case PK_N64_LIGHT_COUNT:
        player->light_count = command->count;
        player->are_lights_turned = false;
        return true;
    case PK_N64_SEGMENT:
        player->segments[command->entry.index] = command->entry.address;
        return true;
    case PK_N64_FOG_FACTOR:
        player->fog_scale = command->fog.scale;
        player->fog_offset = command->fog.offset;
        return true;
    default:
        return stop(player, PK_N64_UNKNOWN_COMMAND);
    }
}

/* If the address is stray, the command that led there stays in hand. */
static bool fetch(pk_n64_player *player, uint32_t physical_address)
{
    const uint8_t *bytes = find_bytes(player, physical_address, PK_GFX_BYTES);
    if (!bytes)
        return false;
    player->command.word = pk_load_gfx(bytes);
    player->command.offset = physical_address;
    pk_n64_parse(player->dialect, &player->command);
    if (player->observer.command)
        player->observer.command(player->observer.context, &player->command);
    return true;
}

static bool is_culled(const pk_n64_player *player, const pk_n64_command *command)
{
    uint32_t outside = PK_N64_VIEW_PLANES;
    for (uint32_t slot = command->cull.first_slot; slot <= command->cull.last_slot; slot++)
        outside &= player->slots[slot].outside;
    return outside != 0;
}

static bool is_nearer(const pk_n64_player *player, const pk_n64_command *command)
{
    float depth = (float)(int32_t)command->depth_branch.depth * 0x1p-16f;
    return player->slots[command->depth_branch.slot].projected[3] <
           depth * (float)player->dialect->viewport_z_factor;
}

bool pk_n64_play(pk_n64_player *player, uint32_t address, uint32_t most_commands)
{
    const pk_n64_command *command = &player->command;
    uint32_t next = physical(player, address), returns[PK_N64_MOST_NESTING], depth = 0;
    uint32_t branch_target = 0;
    player->fault = PK_N64_NO_FAULT;
    player->command.operation = PK_N64_UNKNOWN;
    for (uint32_t count = 0; count < most_commands; count++) {
        if (!fetch(player, next))
            return false;
        next += PK_GFX_BYTES;
        if (command->operation == PK_N64_CALL) {
            if (depth == player->dialect->nesting)
                return stop(player, PK_N64_NESTED_TOO_DEEPLY);
            returns[depth++] = next;
            next = physical(player, command->list_address);
        } else if (command->operation == PK_N64_BRANCH) {
            next = physical(player, command->list_address);
        } else if (command->operation == PK_N64_BRANCH_TARGET) {
            branch_target = command->list_address;
        } else if (command->operation == PK_N64_DEPTH_BRANCH) {
            next = is_nearer(player, command) ? physical(player, branch_target) : next;
        } else if (command->operation == PK_N64_END || command->operation == PK_N64_CULL) {
            if (command->operation == PK_N64_CULL && !is_culled(player, command))
                continue;
            if (depth == 0)
                return true;
            next = returns[--depth];
        } else if (!run_command(player, command)) {
            return false;
        }
    }
    return stop(player, PK_N64_ENDLESS_LIST);
}

const char *pk_n64_fault_text(pk_n64_fault fault)
{
    static const char *const texts[] = {
        [PK_N64_NO_FAULT] = "was played",
        [PK_N64_UNKNOWN_COMMAND] = "is not a command that the player knows",
        [PK_N64_STRAY_ADDRESS] = "leads outside the memory",
        [PK_N64_NO_SUCH_SLOT] = "names a vertex slot that the microcode lacks",
        [PK_N64_NESTED_TOO_DEEPLY] = "nests lists too deeply",
        [PK_N64_MATRIX_STACK_FULL] = "overflows the matrix stack",
        [PK_N64_ENDLESS_LIST] = "is in a list that does not end",
    };
    return texts[fault];
}
