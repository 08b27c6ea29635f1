/* GIFs from a renderer of known pictures, read back by stb_image. */
#include "base/random.h"
#include "driver/movie.h"
#include "support/pictures.h"

#include <stb_image.h>

typedef struct pattern {
    int frame_count, color_count, longest_run;
    uint64_t seed;
} pattern;

static const pk_rgba background = PK_BACKGROUND, flat = {41, 49, 66, 255};

/* Runs of random colours in a random box, below a flat band. Each third frame repeats the last. */
static bool draw_pattern(pk_job *job, const void *model, const pk_view *view, pk_pixels picture)
{
    (void)job;
    const pattern *rules = model;
    int frame = pk_round(view->yaw_degrees * rules->frame_count / 360);
    pk_random random = {rules->seed + frame - (frame % 3 == 2)};
    int left = pk_random_below(&random, picture.width), right = left + picture.width / 2;
    int top = pk_random_below(&random, picture.height);
    pk_rgba color = background;
    for (int i = 0, run = 0; i < picture.width * picture.height; i++) {
        if (run-- == 0) {
            uint32_t number = pk_random_below(&random, rules->color_count);
            color = pk_unpack_rgba(number * 0x9E3779u << 8 | 255);
            run = pk_random_below(&random, rules->longest_run);
        }
        int x = i % picture.width, y = i / picture.width;
        picture.rgba[i] = y == 1 ? flat : y >= top && x >= left && x <= right ? color : background;
    }
    return true;
}

/* With many colours, only the background and the band have to be exact. */
static pk_bytes check_gif(pk_job *job, int width, int height, pattern rules)
{
    pk_renderer renderer = {width, height, &rules, draw_pattern};
    pk_bytes file = pk_render_gif(job, &renderer, &(pk_movie){{0}, rules.frame_count, 7});
    assert_job_succeeded(job);
    int *delays = NULL, read_width, read_height, count, channels;
    pk_rgba *frames = (pk_rgba *)stbi_load_gif_from_memory(
        file.data, (int)file.size, &delays, &read_width, &read_height, &count, &channels, 4);
    assert_non_null(frames);
    assert_true(read_width == width && read_height == height && count == rules.frame_count);
    pk_pixels expected = pk_make_picture(&job->arena, &renderer);
    for (int frame = 0; frame < count; frame++) {
        assert_int_equal(delays[frame], 70);
        draw_pattern(job, &rules, &(pk_view){.yaw_degrees = 360.0f * frame / count}, expected);
        for (int i = 0; i < width * height; i++) {
            uint32_t wanted = pk_pack_rgba(expected.rgba[i]);
            if (rules.color_count <= 200 || wanted == pk_pack_rgba(background) ||
                wanted == pk_pack_rgba(flat))
                assert_int_equal(pk_pack_rgba(frames[frame * width * height + i]), wanted);
        }
    }
    stbi_image_free(frames);
    stbi_image_free(delays);
    return file;
}

static void frames_of_few_colours_come_back_exactly(void **state)
{
    pk_random random = {1};
    for (int i = 0; i < 150; i++)
        check_gif(*state, 1 + pk_random_below(&random, 90), 1 + pk_random_below(&random, 60),
                  (pattern){1 + pk_random_below(&random, 5), 1 + pk_random_below(&random, 200),
                            1 + pk_random_below(&random, 30), pk_random_bits(&random)});
    check_gif(*state, 640, 480, (pattern){4, 200, 1, 5}); /* fills the dictionary many times */
}

static void flat_colours_stay_exact_among_thousands(void **state)
{
    check_gif(*state, 320, 240, (pattern){5, 100000, 2, 9});
}

static void the_file_is_the_same_on_any_thread_count(void **state)
{
    pk_job *job = *state;
    job->thread_count = 1;
    pk_bytes alone = check_gif(job, 64, 48, (pattern){40, 1000, 3, 2});
    job->thread_count = 3;
    pk_bytes together = check_gif(job, 64, 48, (pattern){40, 1000, 3, 2});
    assert_int_equal(alone.size, together.size);
    assert_memory_equal(alone.data, together.data, alone.size);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(frames_of_few_colours_come_back_exactly),
        TEST(flat_colours_stay_exact_among_thousands),
        TEST(the_file_is_the_same_on_any_thread_count),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
