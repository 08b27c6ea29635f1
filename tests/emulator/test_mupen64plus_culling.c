/* A level's culling tests, run by mupen64plus. */
#include "emulator/mupen64plus.h"

#include "n64/compile/compile.h"
#include "n64/format/decode.h"
#include "support/scenes.h"

static pk_bytes compile_town(pk_job *job, bool is_plain)
{
    pk_options options = pk_default_options();
    options.is_plain = is_plain;
    pk_bytes block = {0};
    assert_true(pk_n64_compile(job, town_scene(job), &options, &block, pk_make_tree(&job->arena)));
    return block;
}

static void note_box(void *context, const pk_n64_state *state, const pk_n64_command *command)
{
    for (uint32_t slot = 0; command->operation == PK_N64_CULL && slot <= command->cull.last_slot;
         slot++)
        ((bool *)context)[state->slots[slot].index] = true;
}

/* A copy in which the corners of every box have one X. */
static pk_bytes move_boxes(pk_job *job, const pk_n64_block *block, int16_t x)
{
    uint32_t count = block->vertices.size_bytes / PK_VERTEX_BYTES;
    bool *is_corner = PK_NEW(&job->arena, bool, count);
    pk_n64_decode(job, block, PK_N64_DRAW_ALL, &(pk_n64_visitor){is_corner, note_box});
    uint8_t *bytes = PK_COPY(&job->arena, block->bytes.data, block->bytes.size);
    for (uint32_t i = 0; i < count; i++)
        if (is_corner[i])
            pk_write16(bytes + block->vertices.offset + i * PK_VERTEX_BYTES, (uint16_t)x);
    return (pk_bytes){bytes, block->bytes.size};
}

static int count_differences(pk_pixels a, const pk_pixels *b)
{
    int count = 0;
    for (int i = 0; i < SHOT_WIDTH * SHOT_HEIGHT; i++)
        count += color_distance(a.rgba[i], b ? b->rgba[i] : SHOT_BACKGROUND) > 8;
    return count;
}

/* The camera sees one side of the town. With the boxes moved to the other, it must see nothing. */
static void chunks_are_skipped_just_when_their_boxes_are_out_of_view(void **state)
{
    pk_job *job = *state;
    pk_n64_block town;
    assert_true(pk_n64_validate(job, compile_town(job, false), &town));
    shot_camera camera = frame_block(job, town.bytes, 0, 20);
    camera.view.m[12] += 1400;
    pk_pixels plain = draw_in_glide64mk2(job, compile_town(job, true), PK_N64_DRAW_ALL, &camera);
    int drawn = count_differences(plain, NULL);
    assert_true(drawn > 3000);

    const uint32_t entries[] = {PK_N64_DRAW_ALL, town.table.heading_lists[PK_HEADING_LOWER_Z]};
    for (size_t i = 0; i < PK_COUNT(entries); i++)
        assert_in_range(
            count_differences(draw_in_glide64mk2(job, town.bytes, entries[i], &camera), &plain), 0,
            drawn / 1000);
    pk_bytes moved = move_boxes(job, &town, (int16_t)town.header.bounds.max.x);
    assert_int_equal(
        count_differences(draw_in_glide64mk2(job, moved, PK_N64_DRAW_ALL, &camera), NULL), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(chunks_are_skipped_just_when_their_boxes_are_out_of_view)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
