/* The program in every .z64 that polykiln writes. */
#include "../../common/turntable.h"
#include "../console/console.h"
#include "exhibit.h"

#include <stddef.h>

enum { TEXT_LEFT = 24, TEXT_TOP = 20 }; /* inside what a television shows */

/* A model with no skeleton has no bones. */
typedef struct actor {
    pk_animator animator;
    pk_n64_bones bones;
} actor;

static pk_turntable_input input_from(pk_pad pad)
{
    uint32_t held = pad.buttons;
    return (pk_turntable_input){
        .right = pad.stick_x + pk_buttons_as_axis(held, PK_PAD_LEFT, PK_PAD_RIGHT),
        .up = pad.stick_y + pk_buttons_as_axis(held, PK_PAD_DOWN, PK_PAD_UP),
        .closer = pk_buttons_as_axis(held, PK_PAD_C_DOWN | PK_PAD_L, PK_PAD_C_UP | PK_PAD_R),
        .held = (held & PK_PAD_A ? PK_TURNTABLE_PAUSED : 0) |
                (held & PK_PAD_B ? PK_TURNTABLE_FRAME_TIME : 0) |
                (held & (PK_PAD_Z | PK_PAD_START) ? PK_TURNTABLE_NEXT_CLIP : 0),
    };
}

static void draw_frame_time(pk_console *console)
{
    char text[] = "    0.0 MS";
    uint32_t tenths = console->work_microseconds / 100;
    for (int place = 6; place >= 0 && tenths; place--)
        if (text[place] != '.') {
            text[place] = (char)('0' + tenths % 10);
            tenths /= 10;
        }
    pk_console_draw_text(console, TEXT_LEFT, TEXT_TOP, text);
}

static void draw_model(pk_console *console, const pk_exhibit *exhibit, const pk_view *view,
                       const pk_n64_bones *bones)
{
    float bounds_min[3], bounds_max[3];
    for (int axis = 0; axis < 3; axis++) {
        bounds_min[axis] = pk_read_float(exhibit->bounds_min[axis]);
        bounds_max[axis] = pk_read_float(exhibit->bounds_max[axis]);
    }
    pk_camera camera;
    pk_aim_camera(&camera, bounds_min, bounds_max, view);
    pk_n64_frame frame;
    pk_n64_addresses addresses = {pk_physical(&frame), console->color_image, console->depth_image,
                                  pk_physical(PK_CONSOLE_FREE_MEMORY),
                                  .order =
                                      pk_n64_order_for_camera(PK_CONSOLE_FREE_MEMORY, &camera)};
    const pk_live_table *live = pk_find_live_table(PK_CONSOLE_FREE_MEMORY);
    if (live && bones) {
        static _Alignas(PK_DMA_ALIGNMENT) uint8_t lists[PK_MAX_LIVE_MATERIALS][PK_N64_LIVE_BYTES];
        pk_n64_store_live_materials(lists, PK_CONSOLE_FREE_MEMORY, NULL);
        addresses.live_lists = pk_physical(lists);
        addresses.live_segment = live->segment;
    }
    pk_n64_write_frame(&frame, console->player.dialect, &addresses, pk_read32(exhibit->segment),
                       &camera, bones);
    if (!pk_n64_play(&console->player, addresses.frame,
                     pk_n64_most_commands(pk_read32(exhibit->block_bytes))))
        pk_console_draw_text(console, TEXT_LEFT, PK_N64_HEIGHT / 2, "THE MODEL IS DAMAGED");
}

/* False if the console lacks the memory. */
static bool load_model(const pk_console *console, const pk_exhibit *exhibit, actor *model)
{
    uint32_t block_bytes = pk_read32(exhibit->block_bytes);
    uint32_t free_bytes = console->memory_bytes - pk_physical(PK_CONSOLE_FREE_MEMORY);
    if (block_bytes > free_bytes)
        return false;
    pk_console_read_rom(PK_CONSOLE_FREE_MEMORY, PK_EXHIBIT_ROM_OFFSET + sizeof *exhibit,
                        block_bytes);
    const pk_skeleton *skeleton = pk_find_skeleton(PK_CONSOLE_FREE_MEMORY);
    if (pk_exhibit_pose_bytes(skeleton) > free_bytes - block_bytes)
        return false;
    if (skeleton) {
        uint8_t *matrices = PK_CONSOLE_FREE_MEMORY + block_bytes;
        int count = pk_matrix_count(skeleton);
        model->bones = (pk_n64_bones){(const pk_matrix *)matrices, count, matrices,
                                      pk_physical(matrices), pk_read32(exhibit->bone_segment)};
        pk_start_animator(&model->animator, skeleton,
                          (pk_animator_bone *)(matrices + count * PK_MATRIX_BYTES));
    }
    return true;
}

/* NULL for a model with no bones. */
static const pk_n64_bones *animate(actor *model, pk_turntable *turntable, float seconds)
{
    if (!model->bones.count)
        return NULL;
    pk_animate_turntable(turntable, &model->animator, PK_CONSOLE_FREE_MEMORY, seconds);
    pk_skinning_matrices(model->animator.skeleton, model->animator.pose, model->bones.mtx_array);
    return &model->bones;
}

int main(void)
{
    static pk_console console;
    static _Alignas(16) pk_exhibit exhibit;
    static actor model;
    pk_console_open(&console);
    pk_console_read_rom(&exhibit, PK_EXHIBIT_ROM_OFFSET, sizeof exhibit);
    console.player.dialect = &pk_n64_dialects[pk_read32(exhibit.microcode)];
    if (!load_model(&console, &exhibit, &model)) {
        pk_console_draw_text(&console, TEXT_LEFT, TEXT_TOP, "THIS MODEL NEEDS THE EXPANSION PAK");
        pk_console_show_frame(&console);
        return 1;
    }

    pk_turntable turntable = pk_start_turntable();
    turntable.view.yaw_degrees = pk_read_float(exhibit.yaw_degrees);
    turntable.view.pitch_degrees = pk_read_float(exhibit.pitch_degrees);
    turntable.view.zoom = pk_read_float(exhibit.zoom);
    turntable.view.clip = (int32_t)pk_read32(exhibit.clip);
    for (float seconds = 0;;) {
        draw_model(&console, &exhibit, &turntable.view, animate(&model, &turntable, seconds));
        if (turntable.switches & PK_TURNTABLE_FRAME_TIME)
            draw_frame_time(&console);
        seconds = pk_console_show_frame(&console);
        pk_step_turntable(&turntable, input_from(pk_console_read_pad()), seconds);
    }
}
