/* The GSU routine in two emulators against its twin on the host. */
#include "base/random.h"
#include "emulator/gsu_calls.h"
#include "support/fonts.h"
#include "support/sfx_models.h"

#include <stdlib.h>

typedef PK_LIST(gsu_command) model_list;

static void add_letter(pk_job *job, model_list *models, pk_letter letter)
{
    pk_bytes bytes = letter_bytes(job, &letter);
    PK_PUSH(&job->arena, models, (gsu_command){{PK_SFX_LETTER, bytes.data}, bytes});
}

static void add_block(pk_job *job, model_list *models, pk_sfx_block block)
{
    const uint8_t *start = block.bytes.data;
    if (block.mesh_offset)
        PK_PUSH(&job->arena, models,
                (gsu_command){{PK_SFX_MESH, start + block.mesh_offset}, block.bytes});
    for (uint32_t i = 0; i < block.text.glyphs.count; i++)
        if (block.text.glyphs.items[i].offset)
            PK_PUSH(&job->arena, models,
                    (gsu_command){{PK_SFX_GLYPH, start + block.text.glyphs.items[i].offset},
                                  block.bytes});
}

static model_list sensible_models(pk_job *job)
{
    model_list models = {0};
    pk_letter letter = sample_letter();
    add_letter(job, &models, letter);
    add_block(job, &models, block_of_letters(job, &letter, 1, 16));
    add_block(job, &models, block_of_letters(job, &letter, 1, 64));
    const char *logo = source_path(job, "examples/logo.glb");
    assert_command_succeeded(run_command(job, "polykiln build '%s' -t snes -o logo.bin", logo));
    pk_sfx_block mesh;
    assert_true(pk_sfx_read_block(job, read_file(job, scratch_path(job, "logo.bin")).bytes, &mesh));
    add_block(job, &models, mesh);
    for (int i = 0; i < 8; i++)
        add_block(job, &models, sample_mesh(job));
    const char *const fonts[] = {NULL, SERIF_FONT, SCRIPT_FONT};
    for (size_t i = 0; i < PK_COUNT(fonts); i++) {
        compiled_font font = compile_font(job, fonts[i], "ABHMSg8@.", 128);
        add_block(job, &models, font.block);
        for (uint32_t k = 0; k < font.lettering.models.count; k++)
            add_letter(job, &models, font.for_game.models.items[k].letter);
    }
    return models;
}

static model_list senseless_models(pk_job *job)
{
    model_list models = {0};
    for (int seed = 0; seed < 30; seed++) {
        pk_letter letter = random_letter(seed, 64);
        add_letter(job, &models, letter);
        add_letter(job, &models, random_letter(seed, 127));
        add_block(job, &models, block_of_letters(job, &letter, 1, 1 + 2 * seed));
    }
    return models;
}

static int random_in(pk_random *random, int low, int high)
{
    return low + (int)pk_random_below(random, high - low + 1);
}

/* A third lie anywhere, and the others inside or just across the line where clipping starts.
 */
static gsu_command random_object(pk_random *random, model_list models, pk_sfx_bitmap bitmap)
{
    gsu_command command = models.items[pk_random_below(random, models.count)];
    pk_sfx_object *object = &command.object;
    bool is_square_on = pk_random_below(random, 8) == 0;
    object->angle_x = (uint8_t)(random_in(random, 0, 255) & (is_square_on ? 0xC0 : 0xFF));
    object->angle_y = (uint8_t)(random_in(random, 0, 255) & (is_square_on ? 0xC0 : 0xFF));
    object->scale = pk_clamp(random_in(random, -2, 135), 0, PK_SFX_MAX_SCALE);
    int margin = pk_random_below(random, 3) ? object->scale * 3 / 8 + 2 : -20;
    if (pk_random_below(random, 100) == 0)
        margin = -16000;
    object->centre_x = random_in(random, margin, pk_max(margin, bitmap.width - margin));
    object->centre_y = random_in(random, margin, pk_max(margin, bitmap.height - margin));
    return command;
}

static gsu_call random_call(pk_job *job, pk_random *random, model_list models, int width, int count)
{
    static const int heights[LAYOUT_COUNT] = {128, 160, 192, 128};
    gsu_call call = {.layout = pk_random_below(random, LAYOUT_COUNT), .command_count = count};
    if (call.layout == SPRITE_LAYOUT)
        width = pk_min(width, 128);
    call.bitmap = blank_bitmap(job, width, heights[call.layout] - random_in(random, 0, 1) * 13);
    for (int i = 0; i < width * call.bitmap.height; i++)
        call.bitmap.pixels[i] = (uint8_t)pk_random_below(random, PK_SFX_COLORS);
    gsu_command *commands = PK_NEW(&job->arena, gsu_command, count);
    for (int i = 0; i < count; i++)
        commands[i] = random_object(random, models, call.bitmap);
    if (count > 1)
        commands[count / 2] = (gsu_command){.column = random_in(random, 0, 5),
                                            .row = random_in(random, 0, 5),
                                            .columns = random_in(random, 1, 6),
                                            .rows = random_in(random, 1, 6)};
    for (int i = 1; i < count; i++) {
        gsu_command next = commands[i - 1];
        if (next.object.kind != PK_SFX_GLYPH || commands[i].columns)
            continue;
        next.object.kind = PK_SFX_NEXT_GLYPH;
        next.object.centre_x = commands[i].object.centre_x;
        commands[i] = next;
    }
    call.commands = commands;
    return call;
}

static void assert_same_as_host(pk_job *job, void (*emulate)(pk_job *, gsu_call *, int),
                                gsu_call *calls, int count)
{
    pk_sfx_bitmap *expected = PK_NEW(&job->arena, pk_sfx_bitmap, count);
    int changed = 0;
    for (int i = 0; i < count; i++) {
        size_t size = (size_t)calls[i].bitmap.width * calls[i].bitmap.height;
        expected[i] = calls[i].bitmap;
        expected[i].pixels = PK_COPY(&job->arena, calls[i].bitmap.pixels, size);
        call_on_host(&calls[i], &expected[i]);
        changed += memcmp(expected[i].pixels, calls[i].bitmap.pixels, size) != 0;
    }
    assert_true(changed > count * 3 / 4);
    emulate(job, calls, count);
    for (int i = 0; i < count; i++) {
        const pk_sfx_object *first = &calls[i].commands[0].object;
        int width = expected[i].width;
        for (int k = 0; k < width * expected[i].height; k++)
            if (calls[i].bitmap.pixels[k] != expected[i].pixels[k])
                fail_msg("call %d (kind %d, scale %d, at %d, %d) has %d for %d at %d, %d", i,
                         first->kind, first->scale, first->centre_x, first->centre_y,
                         calls[i].bitmap.pixels[k], expected[i].pixels[k], k % width, k / width);
    }
}

static void compare_single_objects(pk_job *job, model_list models, int count)
{
    pk_random random = {count};
    gsu_call *calls = PK_NEW(&job->arena, gsu_call, count);
    for (int i = 0; i < count; i++)
        calls[i] = random_call(job, &random, models, i % 32 ? random_in(&random, 93, 112) : 256, 1);
    assert_same_as_host(job, call_in_bsnes, calls, count);
}

static void bsnes_draws_what_the_host_draws(void **state)
{
    compare_single_objects(*state, sensible_models(*state), 1100);
}

static void senseless_letters_agree_too_and_stay_in_the_bitmap(void **state)
{
    compare_single_objects(*state, senseless_models(*state), 200);
}

static void compare_lists(pk_job *job, void (*emulate)(pk_job *, gsu_call *, int), int count)
{
    pk_random random = {7};
    model_list models = sensible_models(job);
    gsu_call *calls = PK_NEW(&job->arena, gsu_call, count);
    for (int i = 0; i < count; i++)
        calls[i] = random_call(job, &random, models, 112, 12);
    assert_same_as_host(job, emulate, calls, count);
}

static void a_list_is_drawn_and_cleared_in_order(void **state)
{
    compare_lists(*state, call_in_bsnes, 20);
}

static void mednafen_draws_what_the_host_draws(void **state)
{
    compare_lists(*state, call_in_mednafen, 5);
}

/* Each object is drawn in a list of its own after a call that has brought its core into the cache.
 * What a call costs besides is measured on an empty list. */
static void clocks_are_predicted_within_five_percent(void **state)
{
    enum { OBJECTS = 150, WIDTH = 96, HEIGHT = 128, TIMER_NOISE = 100 };
    pk_job *job = *state;
    model_list models = sensible_models(job);
    pk_random random = {11};
    gsu_call *calls = PK_NEW(&job->arena, gsu_call, 2 * OBJECTS + 1);
    gsu_command *commands = PK_NEW(&job->arena, gsu_command, OBJECTS);
    calls[0].bitmap = blank_bitmap(job, WIDTH, HEIGHT);
    for (int i = 0; i < OBJECTS; i++) {
        commands[i] = random_object(&random, models, calls[0].bitmap);
        calls[2 * i + 1] = calls[2 * i + 2] =
            (gsu_call){ROWS_128, blank_bitmap(job, WIDTH, HEIGHT), &commands[i], 1};
    }
    call_in_bsnes(job, calls, 2 * OBJECTS + 1);
    for (int i = 0; i < OBJECTS; i++) {
        gsu_call *call = &calls[2 * i + 2];
        double measured = call->clocks - calls[0].clocks;
        assert_near(call_on_host(call, &call->bitmap), measured, 0.05 * measured + TIMER_NOISE);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(bsnes_draws_what_the_host_draws),
        TEST(senseless_letters_agree_too_and_stay_in_the_bitmap),
        TEST(a_list_is_drawn_and_cleared_in_order),
        TEST(clocks_are_predicted_within_five_percent),
        TEST(mednafen_draws_what_the_host_draws),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
