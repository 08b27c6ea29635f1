#include "runtime/common/turntable.h"
#include "support/support.h"

static void hold(pk_turntable *turntable, pk_turntable_input input, int fields, int per_second)
{
    for (int i = 0; i < fields; i++)
        pk_step_turntable(turntable, input, 1.0f / (float)per_second);
}

static void a_turn_takes_eight_seconds_at_any_field_rate(void **state)
{
    (void)state;
    for (int rate = 50; rate <= 60; rate += 10) {
        pk_turntable turntable = pk_start_turntable();
        hold(&turntable, (pk_turntable_input){0}, 2 * rate, rate);
        assert_near(turntable.view.yaw_degrees, 30 + 90, 0.01);
        hold(&turntable, (pk_turntable_input){0}, 6 * rate, rate);
        assert_near(turntable.view.yaw_degrees, 30, 0.01);
    }
}

static void a_held_button_flips_its_switch_once(void **state)
{
    (void)state;
    pk_turntable turntable = pk_start_turntable();
    pk_turntable_input pause = {.held = PK_TURNTABLE_PAUSED};
    hold(&turntable, pause, 10, 60);
    hold(&turntable, (pk_turntable_input){0}, 10, 60);
    assert_int_equal(turntable.switches, PK_TURNTABLE_PAUSED);
    assert_near(turntable.view.yaw_degrees, 30, 0);
    hold(&turntable, pause, 10, 60);
    assert_int_equal(turntable.switches, 0);
}

static void the_view_neither_rolls_over_nor_loses_the_model(void **state)
{
    (void)state;
    pk_turntable turntable = pk_start_turntable();
    hold(&turntable, (pk_turntable_input){.up = 2, .closer = 2}, 600, 60);
    assert_near(turntable.view.pitch_degrees, -90, 0);
    assert_near(turntable.view.zoom, 8, 0);
    hold(&turntable, (pk_turntable_input){.up = -1, .closer = -1}, 600, 60);
    assert_near(turntable.view.pitch_degrees, 90, 0);
    assert_near(turntable.view.zoom, 0.25, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_turn_takes_eight_seconds_at_any_field_rate),
        TEST(a_held_button_flips_its_switch_once),
        TEST(the_view_neither_rolls_over_nor_loses_the_model),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
