/* The render command: the pictures' sizes and frames, the view's options, and what it refuses. */
#include "import/image.h"
#include "support/pictures.h"

#include <stb_image.h>
#include <stdlib.h>

static const char *const sources[] = {"--text PAUSE -t snes", "arrow.svg -t snes",
                                      "pyramid.obj -t snes", "F.letter"};

static void write_sources(pk_job *job)
{
    write_scratch_text(job, "arrow.svg",
                       "<svg xmlns='http://www.w3.org/2000/svg'>"
                       "<path fill='red' d='M0 3H5V0L10 5 5 10V7H0z'/></svg>");
    write_scratch_text(job, "pyramid.obj",
                       "v -1 -1 1\nv 1 -1 1\nv 1 -1 -1\nv -1 -1 -1\nv 0 1 0\n"
                       "f 1 2 5\nf 2 3 5\nf 3 4 5\nf 4 1 5\nf 4 3 2 1\n");
    assert_command_succeeded(run_command(job, "polykiln build --text F -o F.letter"));
}

static pk_bytes render(pk_job *job, const char *source, const char *options, const char *name)
{
    assert_command_succeeded(
        run_command(job, "polykiln render %s %s -o %s", source, options, name));
    return read_file(job, scratch_path(job, name)).bytes;
}

static pk_pixels render_png(pk_job *job, const char *source, const char *options)
{
    pk_pixels picture;
    assert_true(pk_decode_image(job, "out.png", render(job, source, options, "out.png"), &picture));
    return picture;
}

/* Of the pixels that differ from the first. */
static pk_bounds ink_of(pk_pixels picture)
{
    pk_bounds ink = PK_EMPTY_BOUNDS;
    for (int y = 0; y < picture.height; y++)
        for (int x = 0; x < picture.width; x++)
            if (pk_pack_rgba(picture.rgba[y * picture.width + x]) != pk_pack_rgba(picture.rgba[0]))
                pk_enclose(&ink, (pk_vec3){(float)x, (float)y, 0});
    return ink;
}

static void a_png_has_the_consoles_size_and_the_whole_model(void **state)
{
    pk_job *job = *state;
    write_sources(job);
    for (size_t i = 0; i < PK_COUNT(sources); i++) {
        pk_pixels picture = render_png(job, sources[i], "");
        assert_int_equal(picture.width, 256);
        assert_int_equal(picture.height, 224);
        pk_bounds ink = ink_of(picture);
        assert_true(ink.min.x > 0 && ink.min.y > 0 && ink.max.x < 255 && ink.max.y < 223);
        assert_true(pk_longest_side(ink) > 40);
    }
}

static void the_view_turns_and_zooms(void **state)
{
    pk_job *job = *state;
    write_sources(job);
    const char *arrow = "arrow.svg -t snes";
    pk_bounds front = ink_of(render_png(job, arrow, "--yaw 0 --pitch 0"));
    pk_bounds side = ink_of(render_png(job, arrow, "--yaw 90 --pitch 0"));
    pk_bounds top = ink_of(render_png(job, arrow, "--yaw 0 --pitch 90"));
    pk_bounds far = ink_of(render_png(job, arrow, "--yaw 0 --pitch 0 --zoom 0.5"));
    float size = pk_longest_side(front);
    assert_true(side.max.x - side.min.x < size / 2 && side.max.y - side.min.y > size * 0.9f);
    assert_true(top.max.y - top.min.y < size / 2 && top.max.x - top.min.x > size * 0.9f);
    assert_near(pk_longest_side(far), size / 2, 3);
}

static bool is_red_at_middle(pk_job *job, const char *options)
{
    pk_pixels picture = render_png(job, "pair.svg -t snes", options);
    pk_rgba middle = picture.rgba[picture.height / 2 * picture.width + picture.width / 2];
    assert_true(middle.g == 0 && (middle.r == 0) != (middle.b == 0));
    return middle.r > 0;
}

static void the_near_part_of_a_drawing_hides_the_far_one(void **state)
{
    pk_job *job = *state;
    write_scratch_text(job, "pair.svg",
                       "<svg xmlns='http://www.w3.org/2000/svg'><path fill='red' d='M0 0H3V9H0z'/>"
                       "<path fill='blue' d='M6 0H9V9H6z'/></svg>");
    assert_true(is_red_at_middle(job, "--yaw 90 --pitch 0"));
    assert_false(is_red_at_middle(job, "--yaw -90 --pitch 0"));
}

static void check_gif(pk_job *job, const char *source, const char *options, int frame_count)
{
    pk_bytes file = render(job, source, options, "out.gif");
    int *delays = NULL, width, height, count, channels;
    stbi_uc *frames = stbi_load_gif_from_memory(file.data, (int)file.size, &delays, &width, &height,
                                                &count, &channels, 4);
    assert_non_null(frames);
    assert_int_equal(width, 256);
    assert_int_equal(height, 224);
    assert_int_equal(count, frame_count);
    size_t frame_bytes = sizeof(pk_rgba) * width * height;
    assert_memory_equal(frames, render_png(job, source, "").rgba, frame_bytes);
    if (count > 1)
        assert_memory_not_equal(frames, frames + frame_bytes, frame_bytes);
    stbi_image_free(frames);
    stbi_image_free(delays);
}

static void a_gif_has_the_frames_asked_for_and_starts_as_the_png(void **state)
{
    pk_job *job = *state;
    write_sources(job);
    for (size_t i = 0; i < PK_COUNT(sources); i++)
        check_gif(job, sources[i], "--frames 13", 13);
    check_gif(job, "F.letter", "--frames 1", 1);
    check_gif(job, "F.letter", "", 72);
}

static void a_block_looks_as_its_source_does(void **state)
{
    pk_job *job = *state;
    assert_command_succeeded(run_command(job, "polykiln build --text Hi -t snes -o hi.bin"));
    pk_bytes compiled = render(job, "hi.bin", "", "a.png");
    pk_bytes direct = render(job, "--text Hi -t snes", "", "b.png");
    assert_int_equal(compiled.size, direct.size);
    assert_memory_equal(compiled.data, direct.data, direct.size);
}

static void what_cannot_be_drawn_is_refused_and_nothing_is_written(void **state)
{
    pk_job *job = *state;
    write_sources(job);
    run_command(job, "head -c 20 F.letter >cut.letter");
    static const struct {
        int status;
        const char *arguments, *message;
    } cases[] = {
        {2, "F.letter", "say what to write"},
        {2, "F.letter -o out.jpg", "a .png, or a .gif"},
        {2, "F.letter --frames 2 -o out.png", "a PNG has one frame"},
        {2, "F.letter --frames 0 -o out.gif", "from 1 to 3000"},
        {2, "F.letter --zoom 0 -o out.png", "--zoom takes a number"},
        {2, "F.letter --yaw left -o out.png", "--yaw takes a number"},
        {2, "pyramid.obj -o out.png", "say which console"},
        {1, "cut.letter -o out.png", "cut.letter"},
        {1, "none.letter -o out.gif", "none.letter"},
    };
    for (size_t i = 0; i < PK_COUNT(cases); i++)
        assert_polykiln_refuses(job, cases[i].status,
                                pk_format(&job->arena, "render %s", cases[i].arguments),
                                cases[i].message);
    assert_string_equal(run_command(job, "ls out.*").output, "");
}

/* The RDP blends the two sides of an inner edge by their coverage, which a cut-out cannot use. */
static void an_n64_cut_out_has_no_seams_between_its_triangles(void **state)
{
    pk_job *job = *state;
    pk_rgba green = {0, 255, 0, 255}, hole = {0, 255, 0, 0};
    write_picture(job, "leaf.png", (pk_pixels){2, 2, (pk_rgba[]){green, green, hole, green}});
    write_scratch_text(
        job, "leaf.obj",
        "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n");
    write_scratch_text(job, "leaf.json",
                       "{\"materials\": {\"*\": {\"texture\": \"leaf.png\", \"color\": "
                       "\"#FFFFFF\", \"alpha\": \"cutout\", \"lit\": false}}}");
    pk_pixels picture = render_png(job, "leaf.obj -t n64", "--settings leaf.json");
    int green_count = 0;
    for (int i = 0; i < picture.width * picture.height; i++) {
        pk_rgba pixel = picture.rgba[i];
        bool is_green = pixel.r < 16 && pixel.g > 240 && pixel.b < 16;
        assert_true(is_green || pk_pack_rgba(pixel) == pk_pack_rgba(picture.rgba[0]));
        green_count += is_green;
    }
    assert_true(green_count > 5000);
}

static void a_gif_plays_a_clip_once_at_its_true_speed(void **state)
{
    pk_job *job = *state;
    enum { WALK_MILLISECONDS = 800 };
    const char *walk = pk_format(&job->arena, "'%s' -t n64 --clip walk",
                                 source_path(job, "examples/character.glb"));
    pk_bytes file = render(job, walk, "", "out.gif");
    int *delays = NULL, width, height, count, channels;
    stbi_uc *frames = stbi_load_gif_from_memory(file.data, (int)file.size, &delays, &width, &height,
                                                &count, &channels, 4);
    assert_non_null(frames);
    for (int i = 0; i < count; i++)
        assert_int_equal(delays[i] * count, WALK_MILLISECONDS);

    /* The palette changes colours a little, so the frame need only be the nearest. */
    const uint8_t *quarter = (const uint8_t *)render_png(job, walk, "--time 0.2").rgba;
    size_t frame_bytes = sizeof(pk_rgba) * width * height;
    int nearest = 0, least_error = INT32_MAX;
    for (int i = 0; i < count; i++) {
        int error = 0;
        for (size_t k = 0; k < frame_bytes; k++)
            error += abs(frames[i * frame_bytes + k] - quarter[k]);
        nearest = error < least_error ? i : nearest;
        least_error = pk_min(error, least_error);
    }
    assert_int_equal(nearest * delays[0], 200);
    stbi_image_free(frames);
    stbi_image_free(delays);
}

static void no_gap_opens_where_two_colours_of_a_drawing_meet(void **state)
{
    pk_job *job = *state;
    write_scratch_text(
        job, "badge.svg",
        "<svg xmlns='http://www.w3.org/2000/svg'><circle cx='50' cy='50' r='45' fill='red'/>"
        "<path fill='gold' d='M50 15L71 80 16 40H84L29 80z'/></svg>");
    pk_pixels picture = render_png(job, "badge.svg -t snes", "--yaw 0 --pitch 0 --zoom 1.3");
    pk_bounds ink = ink_of(picture);
    pk_vec3 centre = pk_centre(ink);
    for (int y = 0; y < picture.height; y++)
        for (int x = 0; x < picture.width; x++)
            if (hypotf((float)x - centre.x, (float)y - centre.y) < 0.42f * pk_longest_side(ink))
                assert_true(picture.rgba[y * picture.width + x].r > 200);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(an_n64_cut_out_has_no_seams_between_its_triangles),
        TEST(a_png_has_the_consoles_size_and_the_whole_model),
        TEST(the_view_turns_and_zooms),
        TEST(the_near_part_of_a_drawing_hides_the_far_one),
        TEST(a_gif_has_the_frames_asked_for_and_starts_as_the_png),
        TEST(a_block_looks_as_its_source_does),
        TEST(what_cannot_be_drawn_is_refused_and_nothing_is_written),
        TEST(a_gif_plays_a_clip_once_at_its_true_speed),
        TEST(no_gap_opens_where_two_colours_of_a_drawing_meet),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
