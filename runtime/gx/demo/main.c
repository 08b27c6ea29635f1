/* The program in every .dol that polykiln writes. It shows the block that follows it in memory. */
#include "../../common/turntable.h"
#include "../bare/show.h"
#include "../console/console.h"
#include "../console/hardware.h"

static pk_turntable_input input_from(pk_pad pad)
{
    return (pk_turntable_input){
        .right = pad.stick_x + pk_buttons_as_axis(pad.buttons, PK_PAD_LEFT, PK_PAD_RIGHT),
        .up = pad.stick_y + pk_buttons_as_axis(pad.buttons, PK_PAD_DOWN, PK_PAD_UP),
        .closer = pad.c_stick_y + pk_buttons_as_axis(pad.buttons, PK_PAD_L, PK_PAD_R),
        .held = (pad.buttons & PK_PAD_A ? PK_TURNTABLE_PAUSED : 0) |
                (pad.buttons & PK_PAD_B ? PK_TURNTABLE_NO_LIGHTING : 0) |
                (pad.buttons & PK_PAD_X ? PK_TURNTABLE_NO_SPECULAR : 0) |
                (pad.buttons & PK_PAD_Y ? PK_TURNTABLE_NO_TEXTURES : 0) |
                (pad.buttons & PK_PAD_Z ? PK_TURNTABLE_NEXT_CLIP : 0),
    };
}

static unsigned features_from(uint32_t switches)
{
    return (switches & PK_TURNTABLE_NO_LIGHTING ? 0 : PK_GX_LIGHTING) |
           (switches & PK_TURNTABLE_NO_SPECULAR ? 0 : PK_GX_SPECULAR) |
           (switches & PK_TURNTABLE_NO_TEXTURES ? 0 : PK_GX_TEXTURING);
}

/* Room for the largest skeleton that polykiln builds. */
typedef struct actor {
    pk_animator animator;
    pk_animator_bone bones[PK_GX_MAX_MATRICES];
    pk_matrix matrices[PK_GX_MAX_MATRICES];
} actor;

static void animate(actor *hero, pk_gx_model *model, pk_turntable *turntable, float seconds)
{
    pk_animate_turntable(turntable, &hero->animator, model->block, seconds);
    pk_skinning_matrices(hero->animator.skeleton, hero->animator.pose, hero->matrices);
    pk_gx_set_pose(model, hero->matrices);
}

int main(void)
{
    static actor hero PK_BUFFER;
    pk_console console;
    pk_console_open(&console);
    pk_console_set_background(&console, (GXColor)PK_BACKGROUND);
    pk_console_use_four_by_three(&console);

    const pk_gx_header_record *block = (const pk_gx_header_record *)pk_console_program_end;
    pk_gx_model model;
    if (pk_gx_open_model(&model, block, pk_read32(block->size_bytes)) != PK_GX_OK)
        return 1;

    const pk_skeleton *skeleton = pk_find_skeleton(block);
    if (skeleton)
        pk_start_animator(&hero.animator, skeleton, hero.bones);

    pk_turntable turntable = pk_start_turntable();
    turntable.view.clip = (int)pk_read32(block->demo_clip) - 1;
    for (float seconds = 0;;) {
        if (skeleton)
            animate(&hero, &model, &turntable, seconds);
        model.features = features_from(turntable.switches);
        pk_gx_show_model(&model, &turntable.view);
        seconds = pk_console_show_frame(&console);
        pk_pad pad = pk_console_read_pad();
        if (pad.buttons & (PK_PAD_START | PK_PAD_RESET) && pk_console_has_loader())
            return 0;
        pk_step_turntable(&turntable, input_from(pad), seconds);
    }
}
