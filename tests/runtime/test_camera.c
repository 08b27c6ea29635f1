#include "base/maths.h"
#include "base/random.h"
#include "runtime/common/camera.h"
#include "runtime/common/polykiln_maths.h"
#include "support/support.h"

static void the_arithmetic_agrees_with_the_maths_library(void **state)
{
    (void)state;
    for (int degrees = -1000; degrees <= 1000; degrees++) {
        assert_near(pk_sine(degrees), sin(degrees * PK_PI / 180), 1e-6);
        assert_near(pk_cosine(degrees), cos(degrees * PK_PI / 180), 1e-6);
    }
    for (int step = -300; step <= 300; step++) {
        float value = powf(1.3f, step);
        assert_near(pk_square_root(value) / sqrtf(value), 1, 3e-7);
    }
}

static pk_vec3 project(const pk_camera *camera, const float point[3])
{
    double seen[4] = {[3] = 1}, clip[4] = {0};
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++)
            seen[row] += (double)camera->model_view[row][column] * (column < 3 ? point[column] : 1);
    for (int row = 0; row < 4; row++)
        for (int column = 0; column < 4; column++)
            clip[row] += camera->projection[row][column] * seen[column];
    assert_true(clip[3] > 0);
    return (pk_vec3){clip[0] / clip[3], clip[1] / clip[3], clip[2] / clip[3]};
}

static void a_turning_box_stays_in_view_and_nearly_fills_it(void **state)
{
    (void)state;
    pk_random random = {1};
    for (int round = 0; round < 200; round++) {
        float ends[2][3], scale = powf(10, pk_random_between(&random, -4, 5));
        for (int axis = 0; axis < 3; axis++) {
            ends[0][axis] = scale * pk_random_between(&random, -3, 3);
            ends[1][axis] = ends[0][axis] + scale * pk_random_between(&random, 0.5f, 2);
        }
        pk_view view = {0, pk_random_between(&random, -90, 90), 1};
        float reach = 0;
        for (int yaw = 0; yaw < 360; yaw += 5) {
            pk_camera camera;
            view.yaw_degrees = yaw;
            pk_aim_camera(&camera, ends[0], ends[1], &view);
            for (int corner = 0; corner < 8; corner++) {
                pk_vec3 at =
                    project(&camera, (float[]){ends[corner & 1][0], ends[corner / 2 & 1][1],
                                               ends[corner / 4][2]});
                reach = fmaxf(reach, fmaxf(fabsf(at.x), fabsf(at.y)));
                assert_true(fabsf(at.z) < 1);
            }
        }
        assert_near(reach, 0.97, 0.01);
    }
}

static void yaw_turns_the_front_right_and_pitch_shows_the_top(void **state)
{
    (void)state;
    const float low[3] = {-1, -1, -1}, high[3] = {1, 1, 1}, front[3] = {0, 0, 1},
                top[3] = {0, 1, 0};
    pk_camera camera, zoomed;
    pk_aim_camera(&camera, low, high, &(pk_view){30, 20, 1});
    pk_aim_camera(&zoomed, low, high, &(pk_view){30, 20, 2});
    assert_true(project(&camera, front).x > 0);
    assert_true(project(&camera, top).z < project(&camera, (float[3]){0}).z);
    assert_near(project(&zoomed, front).x, 2 * project(&camera, front).x, 1e-6);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_arithmetic_agrees_with_the_maths_library),
        TEST(a_turning_box_stays_in_view_and_nearly_fills_it),
        TEST(yaw_turns_the_front_right_and_pitch_shows_the_top),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
