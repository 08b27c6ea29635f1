/* The GameCube and the Wii. */
#include "platform.h"

#include "gx/bare/show.h"
#include "gx/console/console.h"
#include "gx/registers.h"

#include <stddef.h>

struct platform {
    pk_console console;
    pk_gx_model models[MODEL_COUNT];
};

platform *open_platform(const uint8_t sky_color[3])
{
    static platform machine;
    pk_console_open(&machine.console);
    pk_console_set_background(&machine.console,
                              (GXColor){sky_color[0], sky_color[1], sky_color[2], 255});
    pk_console_use_four_by_three(&machine.console);
    for (int i = 0; i < MODEL_COUNT; i++)
        if (pk_gx_open_model(&machine.models[i], blocks[i].bytes, blocks[i].size_bytes) != PK_GX_OK)
            pk_console_exit();
    return &machine;
}

controls read_controls(void)
{
    pk_pad pad = pk_console_read_pad();
    return (controls){
        .right = pad.stick_x,
        .ahead = pad.stick_y,
        .look_right = pad.c_stick_x,
        .jump = pad.buttons & PK_PAD_A,
        .quit = pad.buttons & (PK_PAD_START | PK_PAD_RESET) && pk_console_has_loader(),
    };
}

void begin_frame(platform *machine, const pk_camera *camera)
{
    pk_gx_load_projection(camera);
    pk_camera copy = *camera; /* as in libogc, a matrix is taken without const */
    for (int i = 0; i < MODEL_COUNT; i++)
        pk_gx_set_projection(&machine->models[i], copy.projection, PK_GX_EFB_HEIGHT);
}

void draw_model(platform *machine, const drawing *what)
{
    pk_gx_model *drawn = &machine->models[what->which];
    pk_matrix skinning[MOST_MATRICES];
    if (what->animator)
        pk_skinning_matrices(what->animator->skeleton, what->animator->pose, skinning);
    pk_gx_set_pose(drawn, what->animator ? skinning : NULL);
    pk_gx_set_live_materials(drawn, what->live);

    /* The runtime draws in metres. */
    pk_matrix from_metres = {{{METRE}, {0, METRE}, {0, 0, METRE}}};
    pk_multiply_matrices(&from_metres, &what->model_view, &from_metres);
    pk_gx_lighting lighting;
    pk_gx_use_model_lights(&lighting, drawn, from_metres.rows);
    if (what->faces == OPAQUE)
        pk_gx_draw_opaque(drawn, from_metres.rows, &lighting);
    else
        pk_gx_draw_translucent(drawn, from_metres.rows, &lighting);
}

float end_frame(platform *machine)
{
    return pk_console_show_frame(&machine->console);
}
