/* The runtime's queries, beside brute force by other formulas over the triangles as given. */
#include "base/random.h"
#include "level/sections.h"
#include "runtime/common/polykiln_level_format.h"
#include "support/support.h"

typedef struct world {
    pk_vec3 *corners; /* three a triangle, in whole units */
    uint32_t count;
    pk_bytes block;
    const pk_collision *collision;
} world;

static const char *surface_of(pk_job *job, uint32_t triangle)
{
    return pk_format(&job->arena, "%u", triangle % 300);
}

static world build_world(pk_job *job, pk_vec3 *corners, uint32_t count)
{
    pk_level level = {.solid = {.positions = corners,
                                .triangle_count = count,
                                .indices = PK_NEW(&job->arena, uint32_t, 3 * count),
                                .materials = PK_NEW(&job->arena, uint32_t, count)}};
    for (uint32_t i = 0; i < 3 * count; i++)
        level.solid.indices[i] = i;
    for (uint32_t i = 0; i < count; i++) {
        level.solid.materials[i] = i;
        PK_PUSH(&job->arena, &level.surface_names, surface_of(job, i));
    }
    PK_PUSH(&job->arena, &level.markers, (pk_level_marker){"start", .world = PK_IDENTITY});
    world made = {corners, count};
    pk_checked_level checked = {0};
    if (pk_write_level(job, &level, 1, (pk_bounds){0}, &made.block))
        pk_read_level(job, made.block, &checked);
    assert_job_succeeded(job);
    made.collision = checked.collision;
    return made;
}

static pk_vec3 random_point(pk_random *random, float reach)
{
    float x = pk_random_between(random, -reach, reach);
    float y = pk_random_between(random, -reach, reach);
    return (pk_vec3){x, y, pk_random_between(random, -reach, reach)};
}

static pk_vec3 whole(pk_vec3 v)
{
    return (pk_vec3){roundf(v.x), roundf(v.y), roundf(v.z)};
}

static world make_soup(pk_job *job, pk_random *random, uint32_t count)
{
    pk_vec3 *corners = PK_NEW(&job->arena, pk_vec3, 3 * count);
    for (uint32_t i = 0; i < count; i++) {
        pk_vec3 centre = random_point(random, 1000);
        for (int k = 0; k < 3; k++)
            corners[3 * i + k] = whole(pk_add(centre, random_point(random, i % 8 ? 200 : 900)));
    }
    return build_world(job, corners, count);
}

/* A sheet with no overhang, whose slopes are below 1, far from the origin. */
static world make_terrain(pk_job *job, pk_random *random, int side, float cell)
{
    pk_vec3 *grid = PK_NEW(&job->arena, pk_vec3, (side + 1) * (side + 1));
    for (int z = 0; z <= side; z++)
        for (int x = 0; x <= side; x++)
            grid[z * (side + 1) + x] =
                whole(pk_add((pk_vec3){30000 - x * cell, -20000, 30000 - z * cell},
                             random_point(random, cell / 8)));
    pk_vec3 *corners = PK_NEW(&job->arena, pk_vec3, 6 * side * side);
    const int steps[6] = {0, side + 1, 1, 1, side + 1, side + 2};
    for (int i = 0; i < side * side; i++)
        for (int k = 0; k < 6; k++)
            corners[6 * i + k] = grid[i + i / side + steps[k]];
    return build_world(job, corners, 2 * side * side);
}

static double triple(pk_vec3 a, pk_vec3 b, pk_vec3 c)
{
    return a.x * ((double)b.y * c.z - (double)b.z * c.y) +
           a.y * ((double)b.z * c.x - (double)b.x * c.z) +
           a.z * ((double)b.x * c.y - (double)b.y * c.x);
}

/* By Cramer's rule; infinite for a miss. */
static double cross_line(const pk_vec3 *at, pk_vec3 from, pk_vec3 way, bool fronts_only)
{
    pk_vec3 first = pk_subtract(at[1], at[0]), second = pk_subtract(at[2], at[0]);
    pk_vec3 offset = pk_subtract(from, at[0]);
    double volume = -triple(way, first, second);
    if (volume == 0 || (fronts_only && volume < 0))
        return INFINITY;
    double u = -triple(way, offset, second) / volume, v = -triple(way, first, offset) / volume;
    double t = triple(offset, first, second) / volume;
    return u >= 0 && v >= 0 && u + v <= 1 && t >= 0 ? t : INFINITY;
}

static double first_crossing(const world *in, pk_vec3 from, pk_vec3 way, bool fronts_only,
                             uint32_t *triangle)
{
    double first = INFINITY;
    for (uint32_t i = 0; i < in->count; i++) {
        double t = cross_line(&in->corners[3 * i], from, way, fronts_only);
        *triangle = t < first ? i : *triangle;
        first = fmin(first, t);
    }
    return first;
}

static double distance_to(const pk_vec3 *at, pk_vec3 point)
{
    pk_vec3 normal = pk_normalize(pk_cross(pk_subtract(at[1], at[0]), pk_subtract(at[2], at[0])));
    double least = fmin(cross_line(at, point, normal, false),
                        cross_line(at, point, pk_scale(normal, -1), false));
    for (int k = 0; k < 3; k++) {
        pk_vec3 edge = pk_subtract(at[(k + 1) % 3], at[k]), offset = pk_subtract(point, at[k]);
        float share = pk_clampf(pk_dot(offset, edge) / pk_dot(edge, edge), 0, 1);
        least = fmin(least, pk_length(pk_subtract(offset, pk_scale(edge, share))));
    }
    return least;
}

static double clearance(const world *in, pk_vec3 point)
{
    double least = INFINITY;
    for (uint32_t i = 0; i < in->count; i++)
        least = fmin(least, distance_to(&in->corners[3 * i], point));
    return least;
}

#define XYZ(v) ((float[]){(v).x, (v).y, (v).z})

static pk_vec3 vec3_of(const float values[3])
{
    return (pk_vec3){values[0], values[1], values[2]};
}

static void rays_and_floors_agree_with_brute_force(void **state)
{
    pk_job *job = *state;
    pk_random random = {1};
    int ray_hits = 0, floor_hits = 0;
    for (uint32_t count = 1; count < 1000; count *= 5) {
        world soup = make_soup(job, &random, count);
        for (int i = 0; i < 1000; i++) {
            pk_vec3 from = random_point(&random, 1200), to = random_point(&random, 1200);
            to.x = i % 4 ? to.x : from.x;
            uint32_t triangle = 0;
            pk_hit hit;
            double t = first_crossing(&soup, from, pk_subtract(to, from), false, &triangle);
            assert_int_equal(pk_follow_ray(soup.collision, XYZ(from), XYZ(to), &hit), t <= 1);
            if (t <= 1) {
                ray_hits++;
                assert_near(hit.fraction, t, 1e-4);
                assert_true(pk_dot(vec3_of(hit.normal), pk_subtract(to, from)) < 0);
                assert_int_equal(hit.surface,
                                 pk_find_surface(soup.collision, surface_of(job, triangle)));
            }
            t = first_crossing(&soup, from, (pk_vec3){0, -1, 0}, true, &triangle);
            assert_int_equal(pk_find_floor(soup.collision, XYZ(from), &hit), t < INFINITY);
            if (t < INFINITY) {
                floor_hits++;
                assert_near(hit.point[1], from.y - t, 0.05);
                assert_near(pk_length(vec3_of(hit.normal)), 1, 1e-6);
                assert_string_equal(pk_surface_name(soup.collision, hit.surface),
                                    surface_of(job, triangle));
            }
        }
    }
    assert_true(ray_hits > 1000 && floor_hits > 500);
}

static void a_sphere_is_clear_until_it_touches(void **state)
{
    enum { SAMPLES = 40 };
    pk_random random = {2};
    world soup = make_soup(*state, &random, 100);
    int hits = 0, misses = 0;
    for (int i = 0; i < 500; i++) {
        pk_vec3 from = random_point(&random, 1200), way = random_point(&random, 600);
        float radius = pk_random_between(&random, 15, 150);
        if (clearance(&soup, from) <= radius)
            continue;
        pk_hit hit = {.fraction = 1};
        if (pk_cast_sphere(soup.collision, XYZ(from), XYZ(pk_add(from, way)), radius, &hit)) {
            hits++;
            pk_vec3 centre = pk_add(from, pk_scale(way, hit.fraction));
            pk_vec3 rim = pk_subtract(centre, pk_scale(vec3_of(hit.normal), radius));
            assert_near(clearance(&soup, centre), radius, 0.01);
            assert_near(pk_length(pk_subtract(rim, vec3_of(hit.point))), 0, 0.01);
            assert_near(clearance(&soup, rim), 0, 0.01);
        } else {
            misses++;
        }
        for (int k = 1; k <= SAMPLES; k++)
            assert_true(clearance(&soup, pk_add(from, pk_scale(way, hit.fraction * k / SAMPLES))) >
                        radius - 0.01);
    }
    assert_true(hits > 50 && misses > 50);
}

static void nothing_passes_a_shared_edge_or_corner(void **state)
{
    enum { SIDE = 260 }; /* so that there are more vertices than 16 bits can name */
    pk_random random = {3};
    world terrain = make_terrain(*state, &random, SIDE, 200);
    assert_int_equal(terrain.collision->corner_bytes, 3);
    assert_int_equal(pk_value32(&terrain.collision->vertex_count), (SIDE + 1) * (SIDE + 1));
    for (int i = 0; i < 30000; i++) {
        uint32_t row = 1 + pk_random_below(&random, SIDE - 2);
        uint32_t column = 1 + pk_random_below(&random, SIDE - 2);
        const pk_vec3 *at = &terrain.corners[6 * (row * SIDE + column)];
        float share =
            i % 2 ? (float)pk_random_below(&random, 4) / 4 : pk_random_between(&random, 0, 1);
        pk_vec3 aim = pk_add(at[i % 3], pk_scale(pk_subtract(at[(i + 1) % 3], at[i % 3]), share));
        pk_vec3 way = random_point(&random, 100);
        way.y = -300;
        way = pk_scale(i % 5 ? whole(way) : way, i % 7 ? 1 : 300);
        pk_vec3 from = pk_subtract(aim, way), to = pk_add(aim, way);
        pk_hit hit;
        assert_true(pk_follow_ray(terrain.collision, XYZ(from), XYZ(to), &hit));
        assert_near(hit.fraction, 0.5, 1e-4);
        assert_true(pk_cast_sphere(terrain.collision, XYZ(from), XYZ(to), 0.01f, &hit));
        assert_true(pk_find_floor(terrain.collision, XYZ(aim), &hit));
        assert_near(hit.point[1], aim.y, 0.01);
    }
}

static void a_sliding_sphere_stays_on_top_and_gets_on(void **state)
{
    pk_random random = {4};
    world terrain = make_terrain(*state, &random, 12, 400);
    for (int walk = 0; walk < 20; walk++) {
        pk_vec3 start = {27600, -19700, 27600}, step = random_point(&random, 1);
        step =
            pk_add(pk_scale(pk_normalize((pk_vec3){step.x, 0, step.z}), 20), (pk_vec3){0, -8, 0});
        float centre[3] = {start.x, start.y, start.z}, radius = 20 + 8 * (float)walk;
        pk_hit hit;
        for (int frame = 0; frame < 80; frame++) {
            pk_slide_sphere(terrain.collision, centre, XYZ(step), radius, &hit);
            assert_true(clearance(&terrain, vec3_of(centre)) > radius - 0.02);
        }
        assert_true(
            pk_slide_sphere(terrain.collision, centre, (float[]){0, -500, 0}, radius, &hit));
        assert_true(hit.normal[1] > 0.7f);
        assert_true(pk_find_floor(terrain.collision, centre, &hit));
        assert_true(hypotf(centre[0] - start.x, centre[2] - start.z) > 1200);
    }
}

static void a_sunken_sphere_comes_out_and_runs_along_a_crease(void **state)
{
    pk_vec3 groove[] = {{0, 0, -900}, {0, 0, 900},  {300, 600, 0},
                        {0, 0, 900},  {0, 0, -900}, {-300, 600, 0}};
    const pk_collision *collision = build_world(*state, groove, 2).collision;
    float centre[3] = {0, 100, 0};
    pk_hit hit;
    assert_false(pk_cast_sphere(collision, centre, (float[]){0, 200, 0}, 50, &hit));
    for (int frame = 0; frame < 20; frame++)
        pk_slide_sphere(collision, centre, (float[]){0, -10, 5}, 50, &hit);
    assert_near(centre[0], 0, 0.2);
    assert_near(centre[1], 50 * sqrt(5), 0.5);
    assert_near(centre[2], 100, 0.1);
}

static void flat_and_repeated_faces_are_left_out(void **state)
{
    pk_vec3 corners[] = {{0, 0, 0}, {0, 0, 9}, {9, 0, 0}, {0, 0, 9}, {9, 0, 0}, {0, 0.1f, 0},
                         {0, 0, 0}, {1, 1, 1}, {2, 2, 2}, {0, 0, 0}, {9, 0, 0}, {4, 0, 0.4f}};
    const pk_collision *collision = build_world(*state, corners, 4).collision;
    assert_int_equal(pk_value32(&collision->triangle_count), 1);
    assert_int_equal(pk_value32(&collision->vertex_count), 3);
    assert_contains(notes_of(*state), "left out 2 triangles with no area");
}

static void a_damaged_level_is_refused_or_safe_to_ask(void **state)
{
    pk_job *job = *state;
    pk_random random = {5};
    pk_bytes block = make_soup(job, &random, 20).block;
    size_t refused = 0;
    for (size_t at = 0; at < block.size; at++) {
        uint8_t *copy = PK_COPY(&job->arena, block.data, block.size);
        copy[at] ^= 1 + pk_random_below(&random, 255);
        pk_checked_level level;
        pk_hit hit;
        if (!pk_read_level(job, (pk_bytes){copy, block.size}, &level)) {
            refused++;
            job->error = NULL;
        } else if (level.collision) {
            assert_true(pk_describe_level(job, level.block, pk_make_tree(&job->arena)));
            pk_cast_sphere(level.collision, (float[]){0, 3000, 0}, (float[3]){0}, 900, &hit);
            assert_in_range(hit.tested, 0, 20);
        }
        assert_false(pk_read_level(job, (pk_bytes){block.data, at}, &level));
        assert_failed_with(job, "cut off");
    }
    assert_true(refused > block.size / 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(rays_and_floors_agree_with_brute_force),
        TEST(a_sphere_is_clear_until_it_touches),
        TEST(nothing_passes_a_shared_edge_or_corner),
        TEST(a_sliding_sphere_stays_on_top_and_gets_on),
        TEST(a_sunken_sphere_comes_out_and_runs_along_a_crease),
        TEST(flat_and_repeated_faces_are_left_out),
        TEST(a_damaged_level_is_refused_or_safe_to_ask),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
