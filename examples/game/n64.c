/* The N64. The lists run on the CPU as they are played, so what they read can lie on the stack. */
#include "platform.h"

#include "common/turntable.h"
#include "n64/console/console.h"

/* By default a model's bones, or with none its live materials, are in the segment after its own. */
enum { MODEL_SEGMENT = 1, NEXT_SEGMENT };
enum { OPAQUE_OFFSET = 0x80, TRANSLUCENT_OFFSET = 0x88 };

struct platform {
    pk_console console;
    const uint8_t *sky_color;
};

platform *open_platform(const uint8_t sky_color[3])
{
    static platform machine;
    pk_console_open(&machine.console);
    machine.sky_color = sky_color;
    return &machine;
}

controls read_controls(void)
{
    pk_pad pad = pk_console_read_pad();
    return (controls){.right = pad.stick_x,
                      .ahead = pad.stick_y,
                      .look_right = pk_buttons_as_axis(pad.buttons, PK_PAD_C_LEFT, PK_PAD_C_RIGHT),
                      .jump = pad.buttons & PK_PAD_A};
}

static void play(platform *machine, const void *list, uint32_t block_bytes)
{
    pk_n64_play(&machine->console.player, pk_physical(list), pk_n64_most_commands(block_bytes));
}

void begin_frame(platform *machine, const pk_camera *camera)
{
    const pk_console *console = &machine->console;
    pk_n64_frame frame;
    pk_n64_addresses addresses = {.frame = pk_physical(&frame),
                                  .color_image = console->color_image,
                                  .depth_image = console->depth_image};
    pk_n64_write_empty_frame(&frame, console->player.dialect, &addresses, camera,
                             machine->sky_color);
    play(machine, &frame, 0);
}

/* The posed entry points read the bones and the live materials, and the others neither. */
static uint32_t entry_point(const drawing *what)
{
    if (what->animator || what->live)
        return what->faces == OPAQUE ? PK_N64_POSED_OPAQUE_OFFSET : PK_N64_POSED_TRANSLUCENT_OFFSET;
    return what->faces == OPAQUE ? OPAQUE_OFFSET : TRANSLUCENT_OFFSET;
}

void draw_model(platform *machine, const drawing *what)
{
    const block *source = &blocks[what->which];
    _Alignas(PK_DMA_ALIGNMENT) uint8_t matrix[PK_MATRIX_BYTES], live[PK_N64_LIVE_BYTES],
        bones[MOST_MATRICES][PK_MATRIX_BYTES];
    float rows[4][4] = {[3][3] = 1};
    __builtin_memcpy(rows, &what->model_view, sizeof what->model_view);
    pk_n64_store_matrix(matrix, rows);
    if (what->animator) {
        const pk_skeleton *skeleton = what->animator->skeleton;
        pk_matrix skinning[MOST_MATRICES];
        pk_skinning_matrices(skeleton, what->animator->pose, skinning);
        pk_n64_store_bones(bones, skinning, pk_matrix_count(skeleton), &what->model_view);
    }
    if (what->live)
        pk_n64_store_live_materials(live, source->bytes, what->live);

    const pk_n64_dialect *dialect = machine->console.player.dialect;
    const pk_gfx list[] = {
        pk_sp_segment(dialect, MODEL_SEGMENT, pk_physical(source->bytes)),
        pk_sp_segment(dialect, NEXT_SEGMENT,
                      what->animator ? pk_physical(bones) : pk_physical(live)),
        pk_sp_matrix(dialect, pk_physical(matrix), PK_G_MTX_LOAD),
        pk_sp_display_list(dialect, pk_segmented(MODEL_SEGMENT, entry_point(what))),
        pk_sp_end_display_list(dialect),
    };
    play(machine, list, source->size_bytes);
}

float end_frame(platform *machine)
{
    return pk_console_show_frame(&machine->console);
}
