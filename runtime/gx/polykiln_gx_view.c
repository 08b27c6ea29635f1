/* What of a model the camera sees, and how much detail it can make out. */
#include "polykiln_gx_private.h"

#include "../common/polykiln_maths.h"

void pk_gx_set_projection(pk_gx_model *model, Mtx44 projection, float height_pixels)
{
    for (int column = 0; column < 4; column++) {
        model->projection[0][column] = projection[0][column];
        model->projection[1][column] = projection[1][column];
        model->projection[2][column] = projection[3][column];
    }
    model->height_pixels = height_pixels;
}

/* The greatest value of a plane's equation in a box. */
static float reach_of(const float plane[4], const float min[3], const float max[3])
{
    float reach = plane[3];
    for (int axis = 0; axis < 3; axis++)
        reach += plane[axis] * (plane[axis] > 0 ? max[axis] : min[axis]);
    return reach;
}

/* Keeps the sides of the view that the model crosses, as planes in its units. */
static void find_planes(pk_gx_drawing *draw, float clip[3][4])
{
    const pk_gx_model *model = draw->model;
    for (int side = 0; side < 4; side++) {
        float *plane = draw->planes[draw->plane_count], opposite[4];
        for (int i = 0; i < 4; i++) {
            opposite[i] = (side % 2 ? clip[side / 2][i] : -clip[side / 2][i]) - clip[2][i];
            plane[i] = -opposite[i] / (i < 3 ? model->units_per_metre : 1);
        }
        draw->plane_count += reach_of(opposite, model->bounds_min, model->bounds_max) > 0;
    }
}

void pk_gx_survey(pk_gx_drawing *draw, Mtx model_view)
{
    const pk_gx_model *model = draw->model;
    if (!(model->height_pixels > 0))
        return;
    float clip[3][4], towards_viewer[4]; /* x, y and w, from the model's metres */
    for (int column = 0; column < 4; column++) {
        for (int row = 0; row < 3; row++) {
            const float *from = model->projection[row];
            clip[row][column] = from[0] * model_view[0][column] + from[1] * model_view[1][column] +
                                from[2] * model_view[2][column] + (column == 3 ? from[3] : 0);
        }
        towards_viewer[column] = -clip[2][column];
    }
    /* A pose may take vertices anywhere. */
    if (!pk_gx_is_animated(model))
        find_planes(draw, clip);

    float nearest_w = -reach_of(towards_viewer, model->bounds_min, model->bounds_max);
    float pixels_per_metre = pk_square_root(pk_gx_square_scale(model_view)) *
                             pk_absolute(model->projection[1][1]) * model->height_pixels / 2;
    if (nearest_w > 0 && pixels_per_metre > 0)
        draw->pixel_metres = nearest_w / pixels_per_metre;
}

static void read_bounds(const pk_gx_chunk_record *chunk, float min[3], float max[3])
{
    for (int axis = 0; axis < 3; axis++) {
        min[axis] = (int16_t)pk_read16(chunk->bounds_min[axis]);
        max[axis] = (int16_t)pk_read16(chunk->bounds_max[axis]);
    }
}

float pk_gx_chunk_depth(const pk_gx_drawing *draw, const pk_gx_chunk_record *chunk)
{
    const float *back = draw->view_from_units[2];
    float min[3], max[3];
    read_bounds(chunk, min, max);
    return reach_of((float[4]){-back[0], -back[1], -back[2], -back[3]}, min, max);
}

bool pk_gx_is_in_view(const pk_gx_drawing *draw, const pk_gx_chunk_record *chunk)
{
    if (draw->plane_count == 0)
        return true;
    float min[3], max[3];
    read_bounds(chunk, min, max);
    for (int i = 0; i < draw->plane_count; i++)
        if (reach_of(draw->planes[i], min, max) < 0)
            return false;
    return true;
}

int pk_gx_choose_order(const pk_gx_drawing *draw, Mtx model_view)
{
    const pk_gx_model *model = draw->model;
    Mtx cofactors;
    float determinant = pk_gx_find_cofactors(model_view, cofactors);
    if (determinant == 0)
        return 0;
    /* An orthographic eye is infinitely far along the view's Z. */
    bool is_orthographic = model->height_pixels > 0 && model->projection[2][2] == 0;
    float offset[3] = {0, 0, 0}, margin = 0;
    for (int axis = 0; axis < 3; axis++) {
        for (int row = 0; row < 3; row++) {
            float to_eye = is_orthographic ? (float)(row == 2) : -draw->centre[row];
            offset[axis] += cofactors[row][axis] * to_eye / determinant;
        }
        float nearest = PK_NEAREST_EYE * (model->bounds_max[axis] - model->bounds_min[axis]) / 2;
        margin += offset[axis] * offset[axis] - nearest * nearest;
    }
    return is_orthographic || margin >= 0 ? draw->orders->order_of_cell[pk_view_cell(offset)] : 0;
}
