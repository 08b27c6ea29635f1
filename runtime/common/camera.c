#include "camera.h"

#include "polykiln_maths.h"

/* Half the picture at a distance of 1, and the share of it that the model may take. */
static const float half_height = 0.27f, half_width = 0.36f, filled = 0.97f;

/* What a box sweeps as it turns about the up axis. */
typedef struct cylinder {
    float radius, half_height;
    float sine, cosine; /* of the pitch */
} cylinder;

/* The greatest dot product of a point of the cylinder with a vector of view space. */
static float extent_along(const cylinder *shape, float x, float y, float z)
{
    float up = y * shape->cosine + z * shape->sine, front = z * shape->cosine - y * shape->sine;
    return shape->half_height * pk_absolute(up) +
           shape->radius * pk_square_root(x * x + front * front);
}

/* The least at which the cylinder is inside each plane of the view, and not up against the lens. */
static float distance_to(const cylinder *shape)
{
    float top = extent_along(shape, 0, 1 / (half_height * filled), 1);
    float bottom = extent_along(shape, 0, -1 / (half_height * filled), 1);
    float sides = extent_along(shape, 1 / (half_width * filled), 0, 1);
    return pk_greater(pk_greater(top, bottom), pk_greater(sides, 2 * extent_along(shape, 0, 0, 1)));
}

static void set_projection(pk_camera *camera, float zoom)
{
    float near = camera->near, far = camera->far;
    for (int row = 0; row < 4; row++)
        for (int column = 0; column < 4; column++)
            camera->projection[row][column] = 0;
    camera->projection[0][0] = zoom / half_width;
    camera->projection[1][1] = zoom / half_height;
    camera->projection[2][2] = (near + far) / (near - far);
    camera->projection[2][3] = 2 * near * (far / (near - far));
    camera->projection[3][2] = -1;
}

void pk_place_camera(pk_camera *camera, const float target[3], float distance, const pk_view *view)
{
    float sine = pk_sine(view->yaw_degrees), cosine = pk_cosine(view->yaw_degrees);
    float tipped = pk_sine(view->pitch_degrees), level = pk_cosine(view->pitch_degrees);
    const float turn[3][3] = {{cosine, 0, sine},
                              {tipped * sine, level, -tipped * cosine},
                              {-level * sine, tipped, level * cosine}};
    for (int row = 0; row < 3; row++) {
        camera->model_view[row][3] = row == 2 ? -distance : 0;
        for (int axis = 0; axis < 3; axis++) {
            camera->model_view[row][axis] = turn[row][axis];
            camera->model_view[row][3] -= turn[row][axis] * target[axis];
        }
    }
    set_projection(camera, view->zoom);
}

void pk_aim_camera(pk_camera *camera, const float bounds_min[3], const float bounds_max[3],
                   const pk_view *view)
{
    float centre[3], half[3];
    for (int axis = 0; axis < 3; axis++) {
        half[axis] = (bounds_max[axis] - bounds_min[axis]) / 2;
        centre[axis] = bounds_min[axis] + half[axis];
    }
    cylinder shape = {pk_square_root(half[0] * half[0] + half[2] * half[2]), half[1],
                      pk_sine(view->pitch_degrees), pk_cosine(view->pitch_degrees)};
    if (shape.radius <= 0 && shape.half_height <= 0)
        shape.radius = 1;
    float distance = distance_to(&shape);
    float depth = extent_along(&shape, 0, 0, 1) + distance / 8;
    camera->near = distance - depth;
    camera->far = distance + depth;
    pk_place_camera(camera, centre, distance, view);
}
