#include "support/support.h"

#include "base/index.h"
#include "base/maths.h"
#include "base/random.h"
#include "n64/compile/share_flat.h"

#include <stdlib.h>

typedef struct vertex {
    int16_t x, y, z, flag, u, v;
    uint8_t shade[3], alpha;
} vertex;

/* Triangles with corners of their own, before welding. */
typedef struct soup {
    pk_job *job;
    PK_LIST(vertex) corners;
    PK_LIST(pk_triangle_group) groups;
} soup;

static vertex at(int x, int y)
{
    return (vertex){.x = (int16_t)x, .y = (int16_t)y, .alpha = 255};
}

static vertex shaded(vertex corner, uint32_t shade)
{
    for (int i = 0; i < 3; i++)
        corner.shade[i] = (uint8_t)(shade >> 8 * i);
    return corner;
}

static void add_group(soup *model, pk_triangle_group group)
{
    group.first_triangle = model->corners.count / 3;
    PK_PUSH(&model->job->arena, &model->groups, group);
}

static void add_triangle(soup *model, vertex a, vertex b, vertex c)
{
    if (!model->groups.count)
        add_group(model, (pk_triangle_group){.starts_empty = true});
    vertex corners[] = {a, b, c};
    for (int i = 0; i < 3; i++)
        PK_PUSH(&model->job->arena, &model->corners, corners[i]);
    model->groups.items[model->groups.count - 1].triangle_count++;
}

static void add_facet(soup *model, vertex a, vertex b, vertex c, uint32_t shade)
{
    add_triangle(model, shaded(a, shade), shaded(b, shade), shaded(c, shade));
}

typedef enum cell_kind { FLAT_QUAD, FLAT_TRIANGLES, SMOOTH_QUAD } cell_kind;

/* One cell of a grid that wraps round after `side` cells. Every face has a shade of its own. */
static void add_cell(soup *model, int x, int y, int side, cell_kind kind)
{
    int right = (x + 1) % side, above = (y + 1) % side;
    vertex corners[] = {at(x, y), at(right, y), at(right, above), at(x, above)};
    uint32_t shade = 0x800000 + model->corners.count;
    if (kind == SMOOTH_QUAD) {
        for (int i = 0; i < 4; i++)
            corners[i] = shaded(corners[i], (uint32_t)(corners[i].x << 10 | corners[i].y));
        add_triangle(model, corners[0], corners[1], corners[2]);
        add_triangle(model, corners[0], corners[2], corners[3]);
    } else {
        add_facet(model, corners[0], corners[1], corners[2], shade);
        add_facet(model, corners[0], corners[2], corners[3], shade + (kind == FLAT_TRIANGLES));
    }
}

static soup torus(pk_job *job, int side, cell_kind kind)
{
    soup model = {.job = job};
    for (int i = 0; i < side * side; i++)
        add_cell(&model, i % side, i / side, side, kind);
    return model;
}

static pk_welded_mesh weld(soup model)
{
    pk_arena *arena = &model.job->arena;
    uint32_t count = model.corners.count, *indices = PK_NEW(arena, uint32_t, count);
    vertex *vertices = PK_COPY(arena, model.corners.items, count);
    uint32_t vertex_count = pk_weld(arena, vertices, count, sizeof *vertices, indices);
    return (pk_welded_mesh){
        .mesh = {vertex_count, count / 3, model.groups.count, indices, model.groups.items},
        .vertices = vertices};
}

/* A triangle as the RSP would draw it, starting from its least corner. */
typedef struct drawn_triangle {
    uint32_t group;
    vertex corners[3];
} drawn_triangle;

static int compare_drawn(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(drawn_triangle));
}

static drawn_triangle draw_triangle(const vertex *vertices, const uint32_t *indices,
                                    pk_group_shading shading)
{
    int least = 0;
    for (int i = 1; i < 3; i++)
        if (memcmp(&vertices[indices[i]], &vertices[indices[least]], offsetof(vertex, shade)) < 0)
            least = i;
    drawn_triangle drawn = {.group = shading.source};
    for (int i = 0; i < 3; i++) {
        drawn.corners[i] = vertices[indices[(least + i) % 3]];
        if (shading.flat)
            memcpy(drawn.corners[i].shade, vertices[indices[0]].shade, 3);
    }
    return drawn;
}

/* All the triangles, sorted. With no `shading`, every group is smooth. */
static drawn_triangle *draw(pk_job *job, const vertex *vertices, const pk_indexed_mesh *mesh,
                            const pk_group_shading *shading)
{
    drawn_triangle *drawn = PK_NEW(&job->arena, drawn_triangle, mesh->triangle_count);
    size_t next = 0;
    for (uint32_t g = 0; g < mesh->group_count; g++) {
        assert_int_equal(mesh->groups[g].first_triangle, next);
        for (uint32_t i = 0; i < mesh->groups[g].triangle_count; i++, next++)
            drawn[next] = draw_triangle(vertices, &mesh->indices[3 * next],
                                        shading ? shading[g] : (pk_group_shading){.source = g});
    }
    assert_int_equal(next, mesh->triangle_count);
    qsort(drawn, next, sizeof *drawn, compare_drawn);
    return drawn;
}

static void assert_draws_alike(pk_job *job, const pk_welded_mesh *welded,
                               const pk_shared_mesh *shared)
{
    assert_int_equal(shared->mesh.triangle_count, welded->mesh.triangle_count);
    assert_memory_equal(draw(job, welded->vertices, &shared->mesh, shared->shading),
                        draw(job, welded->vertices, &welded->mesh, NULL),
                        welded->mesh.triangle_count * sizeof(drawn_triangle));
}

/* Shares, checks the result, and counts the vertices that it uses. */
static uint32_t vertices_after_sharing(soup model, pk_effort effort)
{
    pk_job *job = model.job;
    pk_welded_mesh welded = weld(model);
    pk_shared_mesh shared = pk_share_flat(job, &welded, effort);
    assert_draws_alike(job, &welded, &shared);
    uint32_t count = model.corners.count;
    return pk_number_distinct(&job->arena, shared.mesh.indices, count, sizeof(uint32_t),
                              PK_NEW(&job->arena, uint32_t, count));
}

static void a_cube_needs_only_its_eight_corners(void **state)
{
    static const int faces[6][4] = {{0, 1, 3, 2}, {4, 6, 7, 5}, {0, 4, 5, 1},
                                    {2, 3, 7, 6}, {0, 2, 6, 4}, {1, 5, 7, 3}};
    soup cube = {.job = *state};
    for (uint32_t f = 0; f < 6; f++)
        for (int i = 1; i < 3; i++)
            add_facet(&cube, at(faces[f][0], 0), at(faces[f][i], 0), at(faces[f][i + 1], 0), f);
    assert_int_equal(vertices_after_sharing(cube, PK_EFFORT_NORMAL), 8);
}

/* No two faces have the same shade, so one vertex for each is the floor. */
static void a_faceted_torus_needs_one_vertex_for_each_face(void **state)
{
    assert_int_equal(vertices_after_sharing(torus(*state, 12, FLAT_TRIANGLES), PK_EFFORT_BEST),
                     288);
    assert_in_range(vertices_after_sharing(torus(*state, 12, FLAT_QUAD), PK_EFFORT_BEST), 144, 145);
}

static void a_smooth_model_is_left_as_it_is(void **state)
{
    pk_welded_mesh welded = weld(torus(*state, 8, SMOOTH_QUAD));
    pk_shared_mesh shared = pk_share_flat(*state, &welded, PK_EFFORT_NORMAL);
    assert_int_equal(shared.mesh.group_count, 1);
    assert_false(shared.shading[0].flat);
    assert_memory_equal(shared.mesh.indices, welded.mesh.indices, sizeof(uint32_t[128][3]));
}

static void a_facet_borrows_from_its_smooth_neighbours(void **state)
{
    soup model = {.job = *state};
    for (int i = 0; i < 9; i++)
        add_cell(&model, i % 3, i / 3, 100, i == 4 ? FLAT_QUAD : SMOOTH_QUAD);
    assert_int_equal(vertices_after_sharing(model, PK_EFFORT_NORMAL), 4 * 4 + 1);

    pk_welded_mesh welded = weld(model);
    pk_shared_mesh shared = pk_share_flat(*state, &welded, PK_EFFORT_NORMAL);
    assert_int_equal(shared.mesh.group_count, 2);
    assert_true(shared.mesh.groups[0].starts_empty && !shared.shading[0].flat);
    assert_true(shared.mesh.groups[1].mixes_with_previous && shared.shading[1].flat);
    assert_false(shared.mesh.groups[1].starts_empty);
}

static void only_groups_that_may_alternate_share(void **state)
{
    for (int mixes = 0; mixes < 2; mixes++) {
        soup model = {.job = *state};
        add_facet(&model, at(0, 0), at(1, 0), at(0, 1), 1);
        add_group(&model, (pk_triangle_group){.mixes_with_previous = mixes});
        add_facet(&model, at(1, 0), at(1, 1), at(0, 1), 2);
        assert_int_equal(vertices_after_sharing(model, PK_EFFORT_NORMAL), mixes ? 4 : 6);
    }
}

static void a_group_that_needs_every_normal_stays_smooth(void **state)
{
    pk_welded_mesh welded = weld(torus(*state, 4, FLAT_QUAD));
    welded.needs_every_normal = (const bool[]){true};
    pk_shared_mesh shared = pk_share_flat(*state, &welded, PK_EFFORT_NORMAL);
    assert_int_equal(shared.mesh.group_count, 1);
    assert_false(shared.shading[0].flat);
    assert_draws_alike(*state, &welded, &shared);
    assert_near(pk_estimate_flat_saving(*state, &welded), 0, 0);
}

/* A torus with holes, seams of UV and alpha, several groups, and every kind of cell. */
static soup random_model(pk_job *job, pk_random *random)
{
    soup model = {.job = job};
    int side = 3 + (int)pk_random_below(random, 12);
    uint32_t smooth_tenths = pk_random_below(random, 11);
    for (int i = 0; i < side * side; i++) {
        if (i && pk_random_below(random, 10) == 0)
            continue;
        if (i && pk_random_below(random, 30) == 0)
            add_group(&model, (pk_triangle_group){.mixes_with_previous = i % 3,
                                                  .starts_empty = i % 6 == 0});
        bool smooth = pk_random_below(random, 10) < smooth_tenths;
        add_cell(&model, i % side, i / side, side,
                 smooth ? SMOOTH_QUAD : pk_random_below(random, 2));
    }
    for (uint32_t i = 0; i < model.corners.count; i++) {
        model.corners.items[i].u = (int16_t)(pk_random_below(random, 20) == 0);
        model.corners.items[i].alpha = pk_random_below(random, 20) ? 255 : 7;
    }
    return model;
}

static uint32_t count_loaded(pk_batch_plan plan)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < plan.loads.count; i++)
        count += plan.loads.items[i].count;
    return count;
}

static void random_models_draw_alike_and_never_load_more(void **state)
{
    pk_random random = {1};
    for (int i = 0; i < 200; i++) {
        soup model = random_model(*state, &random);
        pk_welded_mesh welded = weld(model);
        assert_true(vertices_after_sharing(model, i % 3) <= welded.mesh.vertex_count);

        /* Few slots make reloads common, and sharing a loss. */
        pk_load_rules rules = {.slots = i % 2 ? 32 : 4, .effort = PK_EFFORT_FAST};
        rules.longest_load = rules.slots;
        pk_shared_mesh shared;
        pk_batch_plan plan = pk_plan_sharing_flat(*state, &welded, &rules, &shared);
        assert_draws_alike(*state, &welded, &shared);
        assert_true(count_loaded(plan) <=
                    count_loaded(pk_plan_batches(*state, &welded.mesh, &rules)));
    }
}

static void the_estimate_is_near_the_saving(void **state)
{
    static const double savings[] = {
        [FLAT_QUAD] = 0.75, [FLAT_TRIANGLES] = 0.67, [SMOOTH_QUAD] = 0};
    for (cell_kind kind = FLAT_QUAD; kind <= SMOOTH_QUAD; kind++) {
        pk_welded_mesh welded = weld(torus(*state, 80, kind));
        assert_near(pk_estimate_flat_saving(*state, &welded), savings[kind], 0.06);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_cube_needs_only_its_eight_corners),
        TEST(a_faceted_torus_needs_one_vertex_for_each_face),
        TEST(a_smooth_model_is_left_as_it_is),
        TEST(a_facet_borrows_from_its_smooth_neighbours),
        TEST(only_groups_that_may_alternate_share),
        TEST(a_group_that_needs_every_normal_stays_smooth),
        TEST(random_models_draw_alike_and_never_load_more),
        TEST(the_estimate_is_near_the_saving),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
