#include "support/sfx_models.h"

#include "base/random.h"
#include "driver/driver.h"
#include "superfx/target.h"
#include "support/support.h"

pk_letter sample_letter(void)
{
    pk_letter letter = {
        .vertex_count = 12,
        .piece_count = 4,
        .vertices = {{-44, -64},
                     {-14, -64},
                     {-14, 64},
                     {-44, 64},
                     {24, -64},
                     {46, -40},
                     {46, -2},
                     {24, 22},
                     {-14, 22},
                     {-14, -38},
                     {16, -38},
                     {16, -4}},
        .pieces = {{4, {0, 1, 2, 3}, {0x21, 0x22, 0x23, 0x24}},
                   {4, {1, 4, 10, 9}, {0x21, 0, 0x23, 0}},
                   {6, {4, 5, 6, 7, 11, 10}, {0x24, 0x22, 0x21, 0, 0x24, 0}},
                   {3, {11, 7, 8}, {0, 0x23, 0x21}}},
        .selectors = {3, 7, 20},
    };
    for (int key = 0; key < PK_LETTER_ORDERS; key++)
        for (int step = 0; step < letter.piece_count; step++)
            letter.orders[key][step] = (uint8_t)(key & 4 ? step : letter.piece_count - 1 - step);
    return letter;
}

pk_letter random_letter(uint64_t seed, int reach)
{
    pk_random random = {seed};
    pk_letter letter = {.vertex_count = (uint8_t)(1 + pk_random_below(&random, 50))};
    for (int i = 0; i < letter.vertex_count; i++) {
        letter.vertices[i].x = (int8_t)((int)pk_random_below(&random, 2 * reach + 1) - reach);
        letter.vertices[i].y = (int8_t)((int)pk_random_below(&random, 2 * reach + 1) - reach);
    }
    int corners = 0, most_corners = seed % 2 ? 4 : PK_LETTER_MAX_CORNERS;
    for (;;) {
        int count = 3 + (int)pk_random_below(&random, most_corners - 2);
        if (pk_face_buffer_bytes(letter.piece_count + 1, corners + count) >
            PK_LETTER_FACE_BUFFER_BYTES)
            break;
        corners += count;
        pk_letter_piece *piece = &letter.pieces[letter.piece_count++];
        piece->corner_count = (uint8_t)count;
        for (int i = 0; i < count; i++) {
            int slot = (int)pk_random_below(&random, PK_SLOT_COUNT + 1);
            piece->corners[i] = (uint8_t)pk_random_below(&random, letter.vertex_count);
            piece->slots[i] = (uint8_t)(slot < PK_SLOT_COUNT ? PK_SLOT_CAP + slot : PK_SLOT_HIDDEN);
        }
    }
    for (int i = 0; i < PK_LETTER_SELECTORS; i++)
        letter.selectors[i] = (uint8_t)pk_random_below(&random, 2 * letter.piece_count + corners);
    for (int key = 0; key < PK_LETTER_ORDERS; key++)
        for (int step = 0; step < letter.piece_count; step++)
            letter.orders[key][step] = (uint8_t)((step + key) % letter.piece_count);
    return letter;
}

pk_bytes letter_bytes(pk_job *job, const pk_letter *letter)
{
    pk_writer out = {.arena = &job->arena};
    pk_write_letter(&out, letter);
    return pk_written(&out);
}

static pk_sfx_palette sample_palette(void)
{
    pk_sfx_palette palette;
    for (int i = 0; i < PK_SFX_COLORS; i++)
        palette.colors[i] = (uint16_t)(2 * i | (i % 4 * 6 + i / 2) << 5 | (i % 5 * 6) << 10);
    return palette;
}

static pk_sfx_block read_back(pk_job *job, pk_bytes bytes)
{
    assert_job_succeeded(job);
    pk_sfx_block block;
    assert_true(pk_sfx_read_block(job, bytes, &block));
    return block;
}

pk_sfx_block block_of_letters(pk_job *job, const pk_letter *letters, int count, int half_depth)
{
    enum { ADVANCE = 110 };
    pk_sfx_text text = {.line_height = 150, .half_depth = half_depth};
    for (int i = 0; i < count; i++) {
        pk_sfx_glyph glyph = {'A' + i, ADVANCE, 50, -64, .shape = &letters[i]};
        PK_PUSH(&job->arena, &text.glyphs, glyph);
        PK_PUSH(&job->arena, &text.placements,
                (pk_sfx_placement){i, ADVANCE * (2 * i + 1 - count) / 2, 0});
    }
    pk_sfx_palette palette = sample_palette();
    pk_bytes bytes = {0};
    pk_sfx_write_text(job, &text, &palette, &bytes);
    return read_back(job, bytes);
}

/* A convex solid is a chain of nodes, each behind the one before. Returns the first. */
static int add_box(pk_job *job, pk_sfx_mesh *mesh, const int low[3], const int high[3])
{
    /* A corner's bits say whether its x, y and z are high. Faces go -x, +x, -y, +y, -z, +z. */
    static const uint8_t corners[6][4] = {{4, 0, 2, 6}, {1, 5, 7, 3}, {4, 5, 1, 0},
                                          {2, 3, 7, 6}, {0, 1, 3, 2}, {5, 4, 6, 7}};
    int first_vertex = (int)mesh->vertices.count, first_node = (int)mesh->nodes.count;
    for (int i = 0; i < 8; i++)
        PK_PUSH(&job->arena, &mesh->vertices,
                (pk_sfx_vertex){(i & 1 ? high : low)[0], (i & 2 ? high : low)[1],
                                (i & 4 ? high : low)[2]});
    for (int i = 0; i < 6; i++) {
        int axis = i / 2;
        float sign = i % 2 ? 1 : -1;
        pk_sfx_face face = {.color = (uint8_t)(1 + 5 * axis), .corner_count = 4};
        for (int k = 0; k < 4; k++)
            face.corners[k] = (uint8_t)(first_vertex + corners[i][k]);
        pk_sfx_node node = {{sign * (axis == 0), sign * (axis == 1), sign * (axis == 2)},
                            sign * (i % 2 ? high : low)[axis],
                            mesh->faces.count,
                            1,
                            PK_SFX_NO_NODE,
                            i < 5 ? first_node + i + 1 : PK_SFX_NO_NODE};
        PK_PUSH(&job->arena, &mesh->faces, face);
        PK_PUSH(&job->arena, &mesh->nodes, node);
    }
    return first_node;
}

pk_sfx_block sample_mesh(pk_job *job)
{
    pk_sfx_mesh mesh = {.ramp_length = 5, .units_per_metre = 100};
    PK_PUSH(&job->arena, &mesh.nodes, (pk_sfx_node){.normal = {1, 0, 0}});
    int front = add_box(job, &mesh, (int[]){10, -70, -40}, (int[]){80, 50, 50});
    int back = add_box(job, &mesh, (int[]){-90, -30, -60}, (int[]){-20, 40, 30});
    mesh.nodes.items[0].front = front;
    mesh.nodes.items[0].back = back;
    pk_sfx_palette palette = sample_palette();
    pk_bytes bytes = {0};
    pk_sfx_write_mesh(job, &mesh, &palette, &bytes);
    return read_back(job, bytes);
}

compiled_font compile_font(pk_job *job, const char *path, const char *text, float size_units)
{
    pk_options options = pk_default_options();
    options.text = text;
    options.size_units = size_units;
    pk_scene scene;
    compiled_font font = {0};
    pk_bytes bytes = {0};
    if (pk_load_scene_for(job, &pk_snes_target, path ? read_file(job, path) : (pk_file){0},
                          &options, &scene) &&
        pk_compile_lettering(job, &(pk_request){&scene, &options}, PK_FOR_GAME,
                             pk_make_tree(&job->arena), &font.for_game) &&
        pk_compile_lettering(job, &(pk_request){&scene, &options}, PK_FOR_BLOCK,
                             pk_make_tree(&job->arena), &font.lettering))
        pk_sfx_write_text(job, &font.lettering.text, &font.lettering.palette, &bytes);
    font.block = read_back(job, bytes);
    return font;
}
