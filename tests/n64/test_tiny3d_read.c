#include "base/random.h"
#include "n64/tiny3d/report.h"
#include "n64/tiny3d/slots.h"
#include "n64/tiny3d/stream.h"
#include "support/support.h"
#include "support/tiny3d.h"

#include <stdlib.h>

static const pk_t3d_model *build(pk_job *job, const char *source, const char *options)
{
    assert_command_succeeded(
        run_command(job, "polykiln build '%s' -o ours.t3dm %s", source, options));
    return &open_t3dm(job, scratch_path(job, "ours.t3dm"))->model;
}

/* Loads all 70 slots, then does as `next` says, and then draws with `slot`. */
static bool slot_survives(pk_job *job, pk_t3d_part next, uint8_t slot)
{
    const uint8_t triangle[3] = {0, 1, slot};
    pk_t3d_part parts[] = {
        {.vertex_count = 70}, next, {.vertex_count = 2, .singles = {triangle, 3}}};
    bool survives =
        pk_t3d_walk(job, &(pk_t3d_object){"test", .parts = {parts, 3}}, &(pk_t3d_visitor){0});
    if (!survives)
        assert_failed_with(job, "overwritten");
    return survives;
}

static void loads_and_strips_lose_the_slots_that_they_overwrite(void **state)
{
    pk_job *job = *state;
    /* 22 raw vertices are the 352 bytes past the slots, and 40 reach 288 bytes, or 8 slots, in. */
    assert_true(slot_survives(job, (pk_t3d_part){.vertex_count = 22}, 69));
    assert_false(slot_survives(job, (pk_t3d_part){.vertex_count = 23}, 69));
    assert_true(slot_survives(job, (pk_t3d_part){.vertex_count = 40}, 61));
    assert_false(slot_survives(job, (pk_t3d_part){.vertex_count = 40}, 62));
    /* Five vertices are three pairs, and the last pair's fog falls in the next. */
    assert_false(slot_survives(job, (pk_t3d_part){.vertex_count = 5}, 7));
    assert_true(slot_survives(job, (pk_t3d_part){.vertex_count = 5}, 8));
    /* Tiny3D's manual: two slots hold 36 indices. */
    static const uint8_t indices[2 * 37];
    assert_true(
        slot_survives(job, (pk_t3d_part){.vertex_count = 2, .strips = {{indices, 72}}}, 67));
    assert_false(
        slot_survives(job, (pk_t3d_part){.vertex_count = 2, .strips = {{indices, 74}}}, 67));
}

static void the_dungeon_is_tiny3ds_but_smaller(void **state)
{
    pk_job *job = *state;
    const char *path = shared_path(job, "corpus/tiny3d/dungeon.t3dm");
    t3d_faces theirs = list_t3d_faces(job, &open_t3dm(job, path)->model, NULL, 0);
    t3d_faces ours = list_t3d_faces(
        job, build(job, shared_path(job, "corpus/models/dungeon/scene.glb"), "--bvh"), NULL, 0);
    assert_true(read_file(job, scratch_path(job, "ours.t3dm")).bytes.size <
                read_file(job, path).bytes.size);
    uint32_t count = 0, recoloured = 0;
    for (const t3d_face *face = theirs.items; face < theirs.items + theirs.count; face++) {
        if (pk_is_zero(pk_cross(pk_subtract(face->points[1], face->points[0]),
                                pk_subtract(face->points[2], face->points[0]))))
            continue;
        float distance;
        t3d_face match = nearest_t3d_face(ours, face->points, &distance);
        assert_true(distance < 1.8f); /* halves round differently */
        if (strcmp(match.object->name, face->object->name) == 0)
            count++;
        if (strcmp(face->object->name, "Plane") != 0)
            recoloured +=
                abs((int)(match.corners[0].color >> 24) - (int)(face->corners[0].color >> 24)) > 10;
    }
    assert_near(count, ours.count, ours.count / 100.0);
    assert_in_range(recoloured, 0, count / 100);
}

static void the_snake_takes_tiny3ds_poses_in_fewer_bytes(void **state)
{
    pk_job *job = *state;
    const char *path = shared_path(job, "corpus/tiny3d/snake.t3dm");
    const pk_t3d_model *theirs = &open_t3dm(job, path)->model;
    const pk_t3d_model *ours = build(job, shared_path(job, "corpus/models/snake/snake.glb"), "");
    assert_true(read_file(job, scratch_path(job, "ours.t3dm")).bytes.size <
                read_file(job, path).bytes.size);
    assert_int_equal(ours->clips.count, 5);
    for (uint32_t i = 0; i < 4 * ours->clips.count; i++) {
        const pk_t3d_clip *our_clip = &ours->clips.items[i / 4],
                          *their_clip = &theirs->clips.items[i / 4];
        assert_string_equal(our_clip->name, their_clip->name);
        float seconds = their_clip->duration_seconds * (float)(i % 4) / 4;
        const pk_mat4 *our_pose = pk_t3d_pose(&job->arena, ours, our_clip, seconds),
                      *their_pose = pk_t3d_pose(&job->arena, theirs, their_clip, seconds);
        for (uint32_t bone = 0; bone < ours->bones.count; bone++) {
            uint32_t same = 0;
            while (strcmp(theirs->bones.items[same].name, ours->bones.items[bone].name) != 0)
                same++;
            static const int16_t point[3] = {10, 10, 10};
            assert_near(pk_length(pk_subtract(pk_t3d_posed_point(our_pose, bone, point),
                                              pk_t3d_posed_point(their_pose, same, point))),
                        0, 3);
        }
        /* A vertex with blended weights may go to another bone, so only most faces agree. */
        t3d_faces our_faces = list_t3d_faces(job, ours, our_clip, seconds),
                  their_faces = list_t3d_faces(job, theirs, their_clip, seconds);
        assert_int_equal(our_faces.count, their_faces.count);
        uint32_t near_count = 0;
        for (uint32_t k = 0; k < their_faces.count; k++) {
            float distance;
            nearest_t3d_face(our_faces, their_faces.items[k].points, &distance);
            near_count += distance < 4;
        }
        assert_in_range(near_count, their_faces.count * 9 / 10, their_faces.count);
    }
}

static void another_version_a_compressed_file_and_a_missing_one_are_refused_by_name(void **state)
{
    pk_job *job = *state;
    build(job, source_path(job, "examples/character.glb"), "");
    assert_contains(run_command(job, "polykiln info ours.t3dm --disassemble").output, " on bone ");
    assert_contains(
        run_command(job,
                    "(printf 'T3M\\003'; tail -c +5 ours.t3dm) >old.t3dm; polykiln info old.t3dm")
            .errors,
        "a .t3dm of version 3");
    assert_contains(
        run_command(job, "(printf DCA3; cat ours.t3dm) >packed.t3dm; polykiln info packed.t3dm")
            .errors,
        "compressed");
    assert_contains(
        run_command(job, "rm ours.0.sdata; polykiln render ours.t3dm -o out.png").errors,
        "cannot find 'rom:/ours.0.sdata'; looked for ours.0.sdata");
}

static pk_bytes corrupt(pk_arena *arena, pk_bytes bytes, pk_random *random)
{
    uint8_t *data = PK_COPY(arena, bytes.data, bytes.size);
    uint32_t size = (uint32_t)bytes.size, edge = pk_min((int)size, 1200);
    for (uint32_t i = pk_random_below(random, 3); i < 3; i++) {
        const uint32_t places[] = {pk_random_below(random, size), pk_random_below(random, edge),
                                   size - 1 - pk_random_below(random, edge)};
        data[places[pk_random_below(random, 3)]] = (uint8_t)pk_random_bits(random);
    }
    return (pk_bytes){data, pk_random_below(random, 10) ? size : pk_random_below(random, size)};
}

static bool is_drawn(pk_job *job, pk_bytes model, bool has_picture)
{
    pk_renderer renderer;
    pk_view view = PK_DEFAULT_VIEW;
    view.clip = 0;
    view.time_seconds = 0.3f;
    return pk_t3d_format.describe(job, model, pk_make_tree(&job->arena)) &&
           pk_t3d_format.disassemble(job, model, &(pk_writer){.arena = &job->arena}) &&
           (!has_picture ||
            (pk_t3d_format.open_renderer(job, model, &renderer) &&
             renderer.draw(job, renderer.model, &view,
                           (pk_pixels){.width = 320,
                                       .height = 240,
                                       .rgba = PK_NEW(&job->arena, pk_rgba, 320 * 240)})));
}

static void a_corrupted_file_is_drawn_or_refused(void **state)
{
    pk_job *job = *state;
    build(job, source_path(job, "examples/character.glb"), "--bvh");
    const char *path = scratch_path(job, "ours.t3dm");
    pk_bytes model = read_file(job, path).bytes,
             stream = read_file(job, scratch_path(job, "ours.0.sdata")).bytes;
    int counts[2] = {0};
    for (uint64_t seed = 0; seed < 600; seed++) {
        pk_job attempt = pk_make_job();
        attempt.subject = path;
        attempt.thread_count = 1;
        pk_random random = {seed};
        if (seed >= 540)
            write_scratch(job, "ours.0.sdata", corrupt(&attempt.arena, stream, &random));
        bool drawn = is_drawn(
            &attempt, seed < 540 ? corrupt(&attempt.arena, model, &random) : model, seed % 3 == 0);
        assert_true(drawn == !attempt.error);
        counts[drawn]++;
        pk_release(&attempt.arena);
    }
    assert_true(counts[0] > 50 && counts[1] > 50);
}

static pk_frame_cost estimate_square(pk_job *job, float yaw_degrees)
{
    const char *path = scratch_path(job, "ours.t3dm");
    build(job,
          write_scratch_text(job, "a.obj", "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nf 1 2 3 4\n"),
          "");
    pk_renderer renderer;
    pk_frame_cost frame, material = {0};
    pk_view view = {.yaw_degrees = yaw_degrees, .zoom = 2.2f, .clip = PK_NO_CLIP};
    assert_true(pk_t3d_format.open_renderer(job, read_file(job, path).bytes, &renderer));
    assert_true(renderer.estimate(job, renderer.model, &view, &frame, &material));
    return material;
}

static void a_full_screen_costs_what_the_published_rates_say(void **state)
{
    pk_frame_cost front = estimate_square(*state, 0), back = estimate_square(*state, 180);
    assert_near(front.stage_ms[1], 4.95, 0.05);
    assert_near(back.stage_ms[1], 0, 0);
    /* Four commands of 8 bytes; a load of two lit pairs with its matrix; two culled triangles. */
    double cycles = 4 * (52 + 8 / 2.2) + (62 + 64 / 2.2 + 2 * 82 + 60) + 2 * 36;
    assert_near(back.stage_ms[0] * 62500, cycles, 0.01);
    assert_near(front.stage_ms[0] * 62500, cycles + 2 * (156 - 36), 0.01);
}

static void a_model_that_the_usual_scale_would_crush_is_refused(void **state)
{
    pk_job *job = *state;
    /* At 64 units a metre, two of the triangles are a fifteenth of a unit long. */
    write_scratch_text(
        job, "a.obj",
        "v 0 0 0\nv .05 0 0\nv 0 .05 0\nv .001 0 0\nv 0 0 .001\nf 1 2 3\nf 1 4 5\nf 1 5 4\n");
    command_result result = run_command(job, "polykiln build a.obj -o a.t3dm");
    assert_int_equal(result.status, 1);
    assert_contains(result.errors, "only 1 of the 3 triangles keep an area; use --scale 65536");
    assert_int_equal(build(job, "a.obj", "--scale 65536")->objects.items[0].triangle_count, 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(loads_and_strips_lose_the_slots_that_they_overwrite),
        TEST(the_dungeon_is_tiny3ds_but_smaller),
        TEST(the_snake_takes_tiny3ds_poses_in_fewer_bytes),
        TEST(another_version_a_compressed_file_and_a_missing_one_are_refused_by_name),
        TEST(a_corrupted_file_is_drawn_or_refused),
        TEST(a_model_that_the_usual_scale_would_crush_is_refused),
        TEST(a_full_screen_costs_what_the_published_rates_say),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
