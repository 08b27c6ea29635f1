#include "support/support.h"

#include "base/random.h"
#include "passes/triangulate.h"

enum { ROUNDS = 500, MOST_CORNERS = 256 };

static double area_of(pk_vec2 a, pk_vec2 b, pk_vec2 c)
{
    return (((double)b.x - a.x) * ((double)c.y - a.y) - ((double)b.y - a.y) * ((double)c.x - a.x)) /
           2;
}

/* Triangles that all run the polygon's way and add up to its area cannot overlap or spill. */
static uint32_t assert_covered(pk_job *job, const pk_vec2 *corners, uint32_t count)
{
    double expected = 0, total = 0;
    for (uint32_t i = 2; i < count; i++)
        expected += area_of(corners[0], corners[i - 1], corners[i]);
    uint32_t *triangles = PK_NEW(&job->arena, uint32_t, 3 * (count - 2));
    uint32_t written = pk_triangulate_2d(&job->arena, corners, count, triangles);
    for (const uint32_t *at = triangles; at < triangles + 3 * written; at += 3) {
        double area = area_of(corners[at[0]], corners[at[1]], corners[at[2]]);
        assert_true(area * expected > 0);
        total += area;
    }
    assert_near(total, expected, 1e-9 * fabs(expected));
    return written;
}

static uint32_t assert_covered_both_ways(pk_job *job, const pk_vec2 *corners, uint32_t count,
                                         uint32_t start)
{
    pk_vec2 *reversed = PK_NEW(&job->arena, pk_vec2, count);
    for (uint32_t i = 0; i < count; i++)
        reversed[count - 1 - i] = corners[(start + i) % count];
    assert_covered(job, reversed, count);
    return assert_covered(job, corners, count);
}

static pk_vec2 on_circle(uint32_t index, uint32_t count, float radius)
{
    double angle = 2 * PK_PI * index / count;
    return (pk_vec2){radius * (float)cos(angle), radius * (float)sin(angle)};
}

static void stars_are_covered(void **state)
{
    pk_random random = {1};
    for (int round = 0; round < ROUNDS; round++) {
        pk_vec2 corners[MOST_CORNERS];
        uint32_t count = 5 + pk_random_below(&random, 60);
        for (uint32_t i = 0; i < count; i++)
            corners[i] = on_circle(i, count, pk_random_between(&random, 0.1f, 1));
        assert_int_equal(assert_covered_both_ways(*state, corners, count, 3), count - 2);
    }
}

/* Columns of random heights above and below an axis, with a corner at every whole X. */
static void staircases_use_their_collinear_corners(void **state)
{
    pk_random random = {2};
    for (int round = 0; round < ROUNDS; round++) {
        pk_vec2 corners[MOST_CORNERS];
        uint32_t count = 0;
        int width = 1 + (int)pk_random_below(&random, 20);
        for (int side = -1; side <= 1; side += 2) {
            for (int column = 0; column < width; column++) {
                float x = (float)(side < 0 ? column : width - column);
                float y = (float)side * (float)(1 + pk_random_below(&random, 3));
                if (column == 0 || corners[count - 1].y != y)
                    corners[count++] = (pk_vec2){x, y};
                corners[count++] = (pk_vec2){x - (float)side, y};
            }
        }
        uint32_t start = pk_random_below(&random, count);
        assert_int_equal(assert_covered_both_ways(*state, corners, count, start), count - 2);
    }
}

static void keyholes_leave_their_holes_open(void **state)
{
    pk_random random = {3};
    for (int round = 0; round < ROUNDS; round++) {
        pk_vec2 corners[MOST_CORNERS] = {{0, 0}};
        uint32_t count = 1, holes = 1 + pk_random_below(&random, 8);
        for (uint32_t hole = 0; hole < holes; hole++) {
            float x = (float)(4 * hole + 1), y = (float)(2 + pk_random_below(&random, 3));
            float foot = x + (float)pk_random_below(&random, 2);
            pk_vec2 detour[] = {{foot, 0},  {x, 1}, {x, y}, {x, y + 1}, {x + 2, y + 1},
                                {x + 1, y}, {x, y}, {x, 1}, {foot, 0}};
            memcpy(corners + count, detour, sizeof detour);
            count += PK_COUNT(detour);
        }
        corners[count++] = (pk_vec2){(float)(4 * holes), 0};
        corners[count++] = (pk_vec2){(float)(4 * holes), 6};
        corners[count++] = (pk_vec2){0, 6};
        assert_covered_both_ways(*state, corners, count, pk_random_below(&random, count));
    }
}

static void repeated_corners_and_spikes_add_no_triangles(void **state)
{
    pk_vec2 corners[] = {{0, 0}, {0, 0}, {2, 0}, {4, 0}, {4, 1}, {4, 0},
                         {2, 0}, {2, 2}, {2, 2}, {0, 2}, {0, 0}};
    for (uint32_t start = 0; start < PK_COUNT(corners); start++)
        assert_int_equal(assert_covered_both_ways(*state, corners, PK_COUNT(corners), start), 2);
}

static void a_polygon_that_crosses_itself_still_gives_triangles(void **state)
{
    pk_job *job = *state;
    pk_random random = {4};
    for (int round = 0; round < ROUNDS; round++) {
        pk_vec2 corners[MOST_CORNERS];
        uint32_t triangles[3 * MOST_CORNERS], count = 3 + pk_random_below(&random, 40);
        for (uint32_t i = 0; i < count; i++)
            corners[i] =
                (pk_vec2){pk_random_between(&random, 0, 1), pk_random_between(&random, 0, 1)};
        assert_int_equal(pk_triangulate_2d(&job->arena, corners, count, triangles), count - 2);
    }
}

/* Rounding makes many of this circle's corners concave. Quadratic work would take minutes. */
static void huge_polygons_are_covered(void **state)
{
    enum { COUNT = 200000 };
    pk_job *job = *state;
    pk_vec2 *corners = PK_NEW(&job->arena, pk_vec2, COUNT);
    for (uint32_t i = 0; i < COUNT; i++)
        corners[i] = on_circle(i, COUNT, 1);
    assert_covered(job, corners, COUNT);
    for (uint32_t i = 0; i < COUNT / 2; i++) {
        corners[i] = (pk_vec2){(float)i, 0};
        corners[COUNT - 1 - i] = (pk_vec2){(float)i, 1};
    }
    assert_covered(job, corners, COUNT);
}

static void assert_split_along(pk_job *job, const pk_vec3 quad[4], uint32_t corner)
{
    uint32_t triangles[6], uses = 0;
    assert_int_equal(pk_triangulate(&job->arena, quad, 4, triangles), 2);
    for (int i = 0; i < 6; i++)
        uses += triangles[i] == corner;
    assert_int_equal(uses, 2);
}

static void a_quad_is_split_through_its_dent_or_else_its_first_corner(void **state)
{
    for (uint32_t dent = 0; dent < 4; dent++) {
        pk_vec3 quad[] = {{1, 0, 1}, {1, 0, -1}, {-1, 0, -1}, {-1, 0, 1}};
        pk_vec3 corner = quad[dent];
        quad[dent].y = 0.3f;
        assert_split_along(*state, quad, 0);
        quad[dent] = pk_scale(corner, -0.5f);
        assert_split_along(*state, quad, dent);
        quad[dent] = (pk_vec3){0, 0, 0};
        assert_split_along(*state, quad, dent);
    }
}

static void a_polygon_in_any_plane_keeps_its_area_and_facing(void **state)
{
    static const pk_vec2 letter[] = {{0, 0}, {3, 0}, {3, 3}, {2, 3},
                                     {2, 1}, {1, 1}, {1, 3}, {0, 3}};
    pk_job *job = *state;
    pk_random random = {5};
    for (int round = 0; round < ROUNDS; round++) {
        pk_vec3 axes[2], corners[PK_COUNT(letter)];
        for (int i = 0; i < 2; i++) {
            axes[i].x = pk_random_between(&random, -1, 1);
            axes[i].y = pk_random_between(&random, -1, 1);
            axes[i].z = pk_random_between(&random, -1, 1);
        }
        for (size_t i = 0; i < PK_COUNT(letter); i++)
            corners[i] = pk_add(pk_scale(axes[0], letter[i].x), pk_scale(axes[1], letter[i].y));
        uint32_t triangles[18], count = pk_triangulate(&job->arena, corners, 8, triangles);
        pk_vec3 normal = pk_cross(axes[0], axes[1]);
        float area = 0;
        for (const uint32_t *at = triangles; at < triangles + 3 * count; at += 3) {
            pk_vec3 face = pk_cross(pk_subtract(corners[at[1]], corners[at[0]]),
                                    pk_subtract(corners[at[2]], corners[at[0]]));
            assert_true(pk_dot(face, normal) > -1e-4f);
            area += pk_length(face) / 2;
        }
        assert_near(area, 7 * pk_length(normal), 1e-4);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(stars_are_covered),
        TEST(staircases_use_their_collinear_corners),
        TEST(keyholes_leave_their_holes_open),
        TEST(repeated_corners_and_spikes_add_no_triangles),
        TEST(a_polygon_that_crosses_itself_still_gives_triangles),
        TEST(huge_polygons_are_covered),
        TEST(a_quad_is_split_through_its_dent_or_else_its_first_corner),
        TEST(a_polygon_in_any_plane_keeps_its_area_and_facing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
