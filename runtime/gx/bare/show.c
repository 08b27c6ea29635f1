#include "show.h"

void pk_gx_load_projection(const pk_camera *given)
{
    pk_camera camera = *given;
    bool is_flat = camera.projection[3][2] == 0;
    /* GX's depth runs from -1 to 0. */
    for (int column = 2; column < 4; column++)
        camera.projection[2][column] =
            (camera.projection[2][column] - camera.projection[3][column]) / 2;
    GX_LoadProjectionMtx(camera.projection, is_flat ? GX_ORTHOGRAPHIC : GX_PERSPECTIVE);
}

enum { PICTURE_LINES = 480 };

void pk_gx_show_through(const pk_gx_model *model, const pk_camera *given)
{
    pk_camera camera = *given;
    pk_gx_load_projection(&camera);
    pk_gx_lighting lighting;
    pk_gx_use_model_lights(&lighting, model, camera.model_view);
    pk_gx_model seen = *model;
    pk_gx_set_projection(&seen, camera.projection, PICTURE_LINES);
    pk_gx_draw(&seen, camera.model_view, &lighting);
}

void pk_gx_show_model(const pk_gx_model *model, const pk_view *view)
{
    pk_camera camera;
    pk_aim_camera(&camera, model->bounds_min, model->bounds_max, view);
    pk_gx_show_through(model, &camera);
}
