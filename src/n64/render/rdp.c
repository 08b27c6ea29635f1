/* The RDP's front: it reads commands, keeps the registers and TMEM, checks every address, and
 * gathers primitives into passes. */
#include "n64/render/rdp.h"

#include "base/bytes.h"
#include "base/maths.h"
#include "n64/render/rdp_pass.h"
#include "n64/render/rdp_primitive.h"

enum { SLACK_BYTES = 16, ADDRESS_BITS = 24, PIXEL_BYTES = 2 };

/* Each state may hold a copy of TMEM, so these bound the memory of a pass. */
enum { MAX_PASS_STATES = 256, MAX_PASS_CALLS = 1 << 16 };

typedef struct rdp_machine {
    pk_job *job;
    const pk_rdp_frame *frame;
    const pk_gfx *words; /* the command in hand */
    size_t word_number;  /* of its first word, through all the runs */
    pk_rdp_counts *counts;

    pk_rdp_registers registers;
    uint8_t tmem[PK_TMEM_BYTES + SLACK_BYTES];

    pk_rdp_pass pass;
    bool state_is_current;    /* the pass's last one has these registers, TMEM and counts */
    const uint8_t *tmem_copy; /* in the pass, or NULL if it has none that is current */
} rdp_machine;

pk_rdram pk_make_rdram(pk_arena *arena, uint32_t size_bytes)
{
    return (pk_rdram){PK_NEW(arena, uint8_t, (size_t)size_bytes + SLACK_BYTES),
                      PK_NEW(arena, uint8_t, size_bytes / 2 + SLACK_BYTES), size_bytes};
}

static const char *command_name(pk_gfx command)
{
    static const char *const names[256] = {
        [PK_G_TEXRECT] = "TextureRectangle", [PK_G_TEXRECTFLIP] = "TextureRectangleFlip",
        [PK_G_FILLRECT] = "FillRectangle",   [PK_G_SETSCISSOR] = "SetScissor",
        [PK_G_LOADTLUT] = "LoadTLUT",        [PK_G_LOADBLOCK] = "LoadBlock",
        [PK_G_LOADTILE] = "LoadTile",        [PK_G_SETZIMG] = "SetDepthImage",
        [PK_G_SETCIMG] = "SetColorImage"};
    const char *name = pk_rdp_is_triangle(command) ? "Triangle" : names[pk_rdp_opcode(command)];
    return name ? name : "command";
}

static bool refuse(const rdp_machine *rdp, const char *cause)
{
    return pk_fail(rdp->job, "the preview's RDP cannot run %s 0x%02X at word %zu: %s",
                   command_name(*rdp->words), pk_gfx_opcode(*rdp->words), rdp->word_number, cause);
}

static void draw_pass(rdp_machine *rdp)
{
    pk_draw_rdp_pass(rdp->job, rdp->frame, &rdp->pass);
    rdp->state_is_current = false;
    rdp->tmem_copy = NULL;
}

static bool is_in_memory(const rdp_machine *rdp, uint32_t address, uint32_t size_bytes)
{
    return (uint64_t)address + size_bytes <= rdp->frame->memory.size_bytes;
}

static uint32_t pass_image_bytes(const rdp_machine *rdp)
{
    return rdp->pass.end_row * rdp->registers.image_width * PIXEL_BYTES;
}

static bool overlaps_image(const rdp_machine *rdp, uint32_t image, uint32_t start, uint32_t end)
{
    return start < image + pass_image_bytes(rdp) && image < end;
}

static bool check_images(const rdp_machine *rdp)
{
    const pk_rdp_registers *registers = &rdp->registers;
    uint32_t size_bytes = pass_image_bytes(rdp), depth = registers->depth_address;
    if (registers->scissor.right > registers->image_width * 4)
        return refuse(rdp, "the scissor is wider than the colour image");
    if (!is_in_memory(rdp, registers->color_address, size_bytes))
        return refuse(rdp, "the colour image lies outside the memory");
    if (rdp->pass.uses_depth && !is_in_memory(rdp, depth, size_bytes))
        return refuse(rdp, "the depth image lies outside the memory");
    if (rdp->pass.uses_depth &&
        overlaps_image(rdp, registers->color_address, depth, depth + size_bytes))
        return refuse(rdp, "the depth image overlaps the colour image");
    return true;
}

/* Makes the pass's last state the one for the primitive in hand. */
static bool update_state(rdp_machine *rdp)
{
    pk_rdp_pass *pass = &rdp->pass;
    pk_gfx command = *rdp->words;
    uint8_t tile = 0, last_level = 0;
    if (pk_rdp_is_triangle(command)) {
        tile = (uint8_t)pk_gfx_field(command, 48, 3);
        last_level = (uint8_t)pk_gfx_field(command, 51, 3);
    } else if (pk_rdp_opcode(command) != PK_G_FILLRECT) {
        tile = (uint8_t)pk_gfx_tile(command);
    }
    if (rdp->state_is_current) {
        const pk_rdp_state *last = &pass->states.items[pass->states.count - 1];
        if (last->first_tile == tile && last->last_level == last_level)
            return true;
    }
    pk_rdp_state state = {rdp->registers, tile, last_level, .counts = rdp->counts};
    const char *cause = pk_derive_rdp_state(&state);
    if (cause)
        return refuse(rdp, cause);
    if (pk_rdp_uses_texels(&state)) {
        if (!rdp->tmem_copy)
            rdp->tmem_copy = PK_COPY(&pass->arena, rdp->tmem, sizeof rdp->tmem);
        state.tmem = rdp->tmem_copy;
    }
    PK_PUSH(&pass->arena, &pass->states, state);
    pass->uses_depth |= (rdp->registers.mode_low & (PK_Z_CMP | PK_Z_UPD)) != 0;
    return rdp->state_is_current = true;
}

static bool add_primitive(rdp_machine *rdp)
{
    pk_rdp_pass *pass = &rdp->pass;
    if (pass->states.count >= MAX_PASS_STATES || pass->calls.count >= MAX_PASS_CALLS)
        draw_pass(rdp);
    if (!update_state(rdp))
        return false;
    pk_texel_area scissor = rdp->registers.scissor;
    pk_rdp_extent extent = pk_read_rdp_extent(*rdp->words);
    int top = pk_max(extent.top, scissor.top), bottom = pk_min(extent.bottom, scissor.bottom);
    if (top >= bottom || scissor.left >= scissor.right)
        return true;
    pk_rdp_draw_call call = {rdp->words, pass->states.count - 1, top / 4, (bottom + 3) / 4};
    pass->end_row = pk_max((int)pass->end_row, call.end_row);
    PK_PUSH(&pass->arena, &pass->calls, call);
    return check_images(rdp);
}

/* The fill colour is two pixels, for even and odd addresses. The hidden bits copy a pixel's last.
 */
static void fill_pixels(const pk_rdram *memory, uint32_t address, uint32_t count, uint32_t color)
{
    enum { PATTERN_PIXELS = 16 };
    uint8_t bytes[PATTERN_PIXELS * PIXEL_BYTES], hidden[PATTERN_PIXELS];
    for (uint32_t i = 0; i < PATTERN_PIXELS; i++) {
        uint32_t pixel = (address / PIXEL_BYTES + i) % 2 ? color : color >> 16;
        pk_write16(bytes + i * PIXEL_BYTES, pixel);
        hidden[i] = pixel & 1 ? 3 : 0;
    }
    for (; count >= PATTERN_PIXELS; count -= PATTERN_PIXELS, address += sizeof bytes) {
        memcpy(memory->bytes + address, bytes, sizeof bytes);
        memcpy(memory->hidden_bits + address / PIXEL_BYTES, hidden, sizeof hidden);
    }
    memcpy(memory->bytes + address, bytes, count * PIXEL_BYTES);
    memcpy(memory->hidden_bits + address / PIXEL_BYTES, hidden, count);
}

/* Fill mode has no coverage. It writes every pixel that an edge lies in, even the scissor's right.
 */
static bool fill_rectangle(rdp_machine *rdp)
{
    const pk_rdp_registers *registers = &rdp->registers;
    if (registers->mode_low & (PK_IM_RD | PK_Z_CMP | PK_Z_UPD))
        return refuse(rdp, "reading colour or using depth in fill mode hangs a console");
    pk_texel_area scissor = registers->scissor;
    pk_rdp_extent extent = pk_read_rdp_extent(*rdp->words);
    int left = (int)pk_gfx_field(*rdp->words, 12, 12),
        right = (int)pk_gfx_field(*rdp->words, 44, 12);
    int top = pk_max(extent.top, scissor.top), bottom = pk_min(extent.bottom | 3, scissor.bottom);
    if (top >= bottom || right < pk_max(left, scissor.left) ||
        pk_max(left, scissor.left) >= scissor.right)
        return true;
    uint32_t first_x = pk_max(left, scissor.left) / 4, end_x = pk_min(right, scissor.right) / 4 + 1;
    uint32_t first_row = top / 4, last_row = (bottom - 1) / 4, width = registers->image_width;
    if (!is_in_memory(rdp, registers->color_address, (last_row * width + end_x) * PIXEL_BYTES))
        return refuse(rdp, "the colour image lies outside the memory");

    draw_pass(rdp);
    for (uint32_t row = first_row; row <= last_row; row++)
        fill_pixels(&rdp->frame->memory,
                    registers->color_address + (row * width + first_x) * PIXEL_BYTES,
                    end_x - first_x, registers->fill_color);
    rdp->counts->spans += last_row - first_row + 1;
    rdp->counts->fill_pixels += (last_row - first_row + 1) * (end_x - first_x);
    return true;
}

static const char *find_load_fault(pk_gfx command, const pk_tile *tile,
                                   const pk_n64_texture_image *image)
{
    pk_texel_area area = pk_unpack_area(command);
    if (pk_gfx_opcode(command) == PK_G_LOADBLOCK) {
        if (area.left || area.top || area.right >= PK_LOAD_BLOCK_MAX_TEXELS)
            return "it does not start at texel 0, or has too many texels";
    } else if (area.right / 4 < area.left / 4 || (area.bottom | 3) <= area.top) {
        return "its area is empty";
    }
    if (pk_gfx_opcode(command) == PK_G_LOADTLUT)
        return image->size == PK_G_IM_SIZ_16B && image->address % 2 == 0 && area.bottom < 4
                   ? NULL
                   : "a palette must be the first row of an aligned 16-bit image";
    if (image->size == PK_G_IM_SIZ_4B || image->size != tile->size)
        return "the image has 4-bit texels, or a size other than the tile's";
    if (tile->format == PK_G_IM_FMT_YUV ||
        (tile->size == PK_G_IM_SIZ_32B && tile->format != PK_G_IM_FMT_RGBA))
        return "the tile is YUV, or has a format and a size that do not go together";
    return NULL;
}

static bool load_tmem(rdp_machine *rdp, pk_gfx command)
{
    pk_rdp_registers *registers = &rdp->registers;
    pk_rdp_tile *tile = &registers->tiles[pk_gfx_tile(command)];
    const char *cause = find_load_fault(command, &tile->tile, &registers->texture_image);
    if (cause)
        return refuse(rdp, cause);
    pk_tmem_load load = pk_plan_tmem_load(command, &tile->tile, &registers->texture_image);
    uint32_t image = registers->texture_image.address;
    if (!is_in_memory(rdp, image, load.end_bytes))
        return refuse(rdp, "the texels lie outside the memory");
    uint32_t start = image + load.start_bytes, end = image + load.end_bytes;
    if (overlaps_image(rdp, registers->color_address, start, end) ||
        overlaps_image(rdp, registers->depth_address, start, end))
        draw_pass(rdp);

    pk_run_tmem_load(&load, rdp->frame->memory.bytes + image, rdp->tmem, NULL, NULL);
    tile->area = pk_unpack_area(command);
    rdp->tmem_copy = NULL;
    rdp->counts->tmem_loads++;
    rdp->counts->tmem_bytes += load.rows * load.steps * load.step_bytes;
    return true;
}

static bool set_image(rdp_machine *rdp, pk_gfx command)
{
    uint32_t address = pk_gfx_field(command, 0, ADDRESS_BITS);
    if (address % PIXEL_BYTES)
        return refuse(rdp, "the address is odd");
    draw_pass(rdp);
    if (pk_gfx_opcode(command) == PK_G_SETZIMG) {
        rdp->registers.depth_address = address;
        return true;
    }
    if (pk_gfx_field(command, 53, 3) != PK_G_IM_FMT_RGBA ||
        pk_gfx_field(command, 51, 2) != PK_G_IM_SIZ_16B)
        return refuse(rdp, "the image is not RGBA16");
    rdp->registers.color_address = address;
    rdp->registers.image_width = pk_gfx_field(command, 32, 10) + 1;
    return true;
}

/* False if the command sets no plain register. */
static bool set_register(pk_rdp_registers *registers, pk_gfx command)
{
    switch (pk_gfx_opcode(command)) {
    case PK_G_RDPSETOTHERMODE:
        registers->mode_high = pk_gfx_field(command, 32, 24);
        registers->mode_low = (uint32_t)command;
        return true;
    case PK_G_SETCOMBINE:
        registers->combiner = command;
        return true;
    case PK_G_SETPRIMCOLOR:
        registers->prim_color = (uint32_t)command;
        registers->prim_lod_fraction = (uint8_t)pk_gfx_field(command, 32, 8);
        registers->min_lod = (uint8_t)pk_gfx_field(command, 40, 5);
        return true;
    case PK_G_SETENVCOLOR:
        registers->env_color = (uint32_t)command;
        return true;
    case PK_G_SETBLENDCOLOR:
        registers->blend_color = (uint32_t)command;
        return true;
    case PK_G_SETFOGCOLOR:
        registers->fog_color = (uint32_t)command;
        return true;
    case PK_G_SETFILLCOLOR:
        registers->fill_color = (uint32_t)command;
        return true;
    case PK_G_SETPRIMDEPTH:
        registers->prim_depth = (uint16_t)pk_gfx_field(command, 16, 15);
        registers->prim_depth_slope = (uint16_t)command;
        return true;
    case PK_G_SETTIMG:
        registers->texture_image = (pk_n64_texture_image){
            pk_gfx_field(command, 53, 3), pk_gfx_field(command, 51, 2),
            pk_gfx_field(command, 32, 10) + 1, pk_gfx_field(command, 0, ADDRESS_BITS)};
        return true;
    case PK_G_SETTILE:
        registers->tiles[pk_gfx_tile(command)].tile = pk_unpack_tile(command);
        return true;
    case PK_G_SETTILESIZE:
        registers->tiles[pk_gfx_tile(command)].area = pk_unpack_area(command);
        return true;
    default:
        return false;
    }
}

static bool change_state(rdp_machine *rdp, pk_gfx command)
{
    rdp->state_is_current = false;
    switch (pk_gfx_opcode(command)) {
    case PK_G_LOADBLOCK:
    case PK_G_LOADTILE:
    case PK_G_LOADTLUT:
        return load_tmem(rdp, command);
    case PK_G_SETCIMG:
    case PK_G_SETZIMG:
        return set_image(rdp, command);
    case PK_G_SETSCISSOR:
        rdp->registers.scissor = pk_unpack_area(command);
        return !pk_gfx_field(command, 25, 1) || refuse(rdp, "the scissor is interlaced");
    default:
        return set_register(&rdp->registers, command) || refuse(rdp, "the RDP has no such command");
    }
}

static bool run_command(rdp_machine *rdp)
{
    uint32_t opcode = pk_rdp_opcode(*rdp->words);
    if (pk_rdp_is_triangle(*rdp->words)) {
        rdp->counts->triangles++;
        return add_primitive(rdp);
    }
    bool is_filling = (rdp->registers.mode_high & PK_G_CYC_MASK) == PK_G_CYC_FILL;
    switch (opcode) {
    case PK_G_FILLRECT:
    case PK_G_TEXRECT:
    case PK_G_TEXRECTFLIP:
        rdp->counts->rectangles++;
        return is_filling ? fill_rectangle(rdp) : add_primitive(rdp);
    case PK_G_RDPNOOP:
    case PK_G_RDPLOADSYNC:
    case PK_G_RDPPIPESYNC:
    case PK_G_RDPTILESYNC:
    case PK_G_RDPFULLSYNC:
    case PK_G_SETKEYGB: /* the states that would read these three are refused */
    case PK_G_SETKEYR:
    case PK_G_SETCONVERT:
        return true;
    default:
        return change_state(rdp, *rdp->words | pk_gfx_command(opcode, 0));
    }
}

static bool run_commands(rdp_machine *rdp, const pk_rdp_run *run)
{
    for (uint32_t at = 0, length; at < run->word_count; at += length) {
        rdp->words = run->words + at;
        length = pk_rdp_command_words(*rdp->words);
        if (length > run->word_count - at)
            return refuse(rdp, "it is cut short");
        if (!run_command(rdp))
            return false;
        rdp->word_number += length;
    }
    return true;
}

bool pk_rdp_draw(pk_job *job, const pk_rdp_frame *frame)
{
    pk_rdp_counts unwanted = {0};
    rdp_machine rdp = {job, frame, .pass.arena = pk_scratch(&job->arena)};
    bool succeeded = true;
    for (uint32_t i = 0; succeeded && i < frame->run_count; i++) {
        pk_rdp_counts *counts = frame->runs[i].counts ? frame->runs[i].counts : &unwanted;
        rdp.state_is_current &= counts == rdp.counts;
        rdp.counts = counts;
        succeeded = run_commands(&rdp, &frame->runs[i]);
    }
    if (succeeded)
        draw_pass(&rdp);
    pk_release(&rdp.pass.arena);
    return succeeded;
}
