/* The host's twin of the GSU routine against geometry in floating point, and the block's checks. */
#include "base/random.h"
#include "superfx/render/routine.h"
#include "support/fonts.h"
#include "support/sfx_models.h"
#include "support/support.h"

#include <stdlib.h>

enum { SIDE = 128, CENTRE = SIDE / 2, FOCAL_LENGTH = 256, NOTHING = 0, DOUBTFUL = -1 };

/* A line from the eye through a place on the screen, in the model's space. */
typedef struct ray {
    pk_vec3 origin, direction;
} ray;

static pk_vec3 to_model(const pk_sfx_object *object, float x, float y, float z)
{
    float a = object->angle_x * PK_PI / 128, b = object->angle_y * PK_PI / 128;
    float up = y * cosf(a) - z * sinf(a), depth = y * sinf(a) + z * cosf(a);
    pk_vec3 turned = {x * cosf(b) + depth * sinf(b), up, depth * cosf(b) - x * sinf(b)};
    return pk_scale(turned, 256.0f / object->scale);
}

static ray ray_through(const pk_sfx_object *object, float x, float y)
{
    return (ray){to_model(object, 0, 0, -FOCAL_LENGTH),
                 to_model(object, x - CENTRE, y - CENTRE, FOCAL_LENGTH)};
}

/* The slot of the nearest face that the ray meets. Each piece is cut out of it plane by plane. */
static int slot_seen(const pk_letter *letter, ray line)
{
    float nearest = INFINITY;
    int seen = NOTHING;
    for (int p = 0; p < letter->piece_count; p++) {
        const pk_letter_piece *piece = &letter->pieces[p];
        float front = (-PK_LETTER_HALF_DEPTH - line.origin.z) / line.direction.z;
        float back = (PK_LETTER_HALF_DEPTH - line.origin.z) / line.direction.z;
        float enters = pk_minf(front, back), leaves = pk_maxf(front, back);
        int slot = PK_SLOT_CAP;
        for (int i = 0; i < piece->corner_count; i++) {
            pk_letter_vertex from = letter->vertices[piece->corners[i]];
            pk_letter_vertex to = letter->vertices[piece->corners[(i + 1) % piece->corner_count]];
            pk_vec3 outward = {to.y - from.y, from.x - to.x, 0};
            float approach = pk_dot(outward, line.direction);
            float at =
                pk_dot(outward, pk_subtract((pk_vec3){from.x, from.y, 0}, line.origin)) / approach;
            if (approach < 0 && at > enters)
                enters = at, slot = piece->slots[i];
            else if (approach > 0)
                leaves = pk_minf(leaves, at);
        }
        if (enters < leaves && enters < nearest)
            nearest = enters, seen = slot;
    }
    return seen;
}

/* Vertices are rounded to pixels, so only what holds all around a pixel is certain. */
static int slot_at(const pk_letter *letter, const pk_sfx_object *object, int x, int y)
{
    int slot = slot_seen(letter, ray_through(object, x + 0.5f, y + 0.5f));
    for (int i = 0; i < 9; i++) {
        int across = i % 3 - 1, down = i / 3 - 1;
        if (slot_seen(letter, ray_through(object, x + 0.5f + 1.5f * across, y + 0.5f + down)) !=
            slot)
            return DOUBTFUL;
    }
    return slot;
}

/* The game's rule, with its five vectors. Its rounding may differ by a step. */
static float color_of(int slot, const pk_sfx_object *object)
{
    static const pk_vec3 vectors[] = {
        {45, -32, 32}, {0, 45, 45}, {45, 32, -32}, {32, -9, -54}, {-32, -54, -9}};
    if (slot == NOTHING)
        return 0;
    pk_vec3 sight = pk_normalize(to_model(object, 0, 0, 1));
    float step = fabsf(pk_dot(vectors[slot - PK_SLOT_CAP], sight)) / 16;
    return (slot == PK_SLOT_CAP ? PK_SFX_CAP_RAMP : PK_SFX_WALL_RAMP) + pk_minf(step, 3.5f) - 0.5f;
}

/* At most one pixel in `rarity` may differ. Those that do are mostly slivers between the rays,
 * which are commoner in a small glyph. */
static void compare_with_rays(pk_job *job, int scale, uint32_t poses, int rarity)
{
    compiled_font font = compile_font(job, BOLD_FONT, "AEGMRS8&@", 128);
    pk_random random = {3};
    int covered = 0, wrong = 0;
    for (uint32_t i = 0; i < poses; i++) {
        uint32_t glyph = i % font.lettering.models.count;
        uint64_t bits = pk_random_bits(&random);
        pk_sfx_object object = {
            PK_SFX_GLYPH,  font.block.bytes.data + font.block.text.glyphs.items[glyph].offset,
            CENTRE,        CENTRE,
            (uint8_t)bits, (uint8_t)(bits >> 8),
            scale};
        uint8_t pixels[SIDE * SIDE] = {0};
        pk_sfx_draw(&(pk_sfx_bitmap){SIDE, SIDE, pixels}, &object);
        for (int k = 0; k < SIDE * SIDE; k += 3) {
            int from_centre = pk_max(abs(k % SIDE - CENTRE), abs(k / SIDE - CENTRE));
            int slot = from_centre > scale / 2 ? NOTHING
                                               : slot_at(&font.lettering.models.items[glyph].letter,
                                                         &object, k % SIDE, k / SIDE);
            covered += slot > 0;
            wrong += slot != DOUBTFUL && fabsf(pixels[k] - color_of(slot, &object)) > 0.7f;
        }
    }
    assert_true(covered > 5000);
    assert_in_range(wrong, 0, covered / rarity);
}

static void glyphs_show_the_faces_that_rays_meet(void **state)
{
    compare_with_rays(*state, PK_SFX_MAX_SCALE, 64, 2500);
}

static void small_glyphs_do_so_without_perspective_and_with_merged_caps(void **state)
{
    compare_with_rays(*state, PK_SFX_LARGEST_FLAT_SCALE, 400, 650);
}

static void a_clipped_object_is_a_part_of_the_whole_one(void **state)
{
    enum { SMALL = 20 };
    pk_sfx_block mesh = sample_mesh(*state);
    pk_sfx_object object = {PK_SFX_MESH, mesh.bytes.data + mesh.mesh_offset, CENTRE, CENTRE, 20, 40,
                            110};
    uint8_t whole[SIDE * SIDE] = {0};
    pk_sfx_draw(&(pk_sfx_bitmap){SIDE, SIDE, whole}, &object);
    assert_int_not_equal(whole[CENTRE * SIDE + CENTRE], 0);
    for (int corner = 0; corner + SMALL <= SIDE; corner += 9) {
        uint8_t part[SMALL * SMALL] = {0};
        object.centre_x = object.centre_y = CENTRE - corner;
        pk_sfx_draw(&(pk_sfx_bitmap){SMALL, SMALL, part}, &object);
        for (int y = 0; y < SMALL; y++)
            assert_memory_equal(part + y * SMALL, whole + (corner + y) * SIDE + corner, SMALL);
    }
}

static void a_block_keeps_its_metrics(void **state)
{
    pk_letter letters[] = {sample_letter(), sample_letter()};
    pk_sfx_text text = block_of_letters(*state, letters, 2, 9).text;
    assert_int_equal(text.half_depth, 9);
    assert_int_equal(text.line_height, 150);
    pk_sfx_glyph second = text.glyphs.items[1];
    assert_true(second.code_point == 'B' && second.advance == 110 && second.origin_y == -64);
    assert_true(text.placements.items[0].x == -55 && text.placements.items[1].glyph == 1);
}

/* The sanitizers see any read or write that the checks should have ruled out. */
static void a_damaged_block_is_refused_or_safe_to_draw(void **state)
{
    pk_job *job = *state;
    pk_letter letter = sample_letter();
    const pk_bytes blocks[] = {block_of_letters(job, &letter, 1, 16).bytes, sample_mesh(job).bytes};
    pk_random random = {1};
    int refused = 0;
    for (int i = 0; i < 4000; i++) {
        pk_bytes bytes = blocks[i % 2];
        pk_sfx_block block;
        assert_false(pk_sfx_read_block(job, (pk_bytes){bytes.data, i % bytes.size}, &block));
        uint8_t *damaged = PK_COPY(&job->arena, bytes.data, bytes.size);
        damaged[pk_random_below(&random, bytes.size)] = (uint8_t)pk_random_bits(&random);
        if (!pk_sfx_read_block(job, (pk_bytes){damaged, bytes.size}, &block)) {
            refused++;
            continue;
        }
        uint32_t offset = block.mesh_offset ? block.mesh_offset : block.text.glyphs.items[0].offset;
        uint8_t pixels[SIDE * SIDE] = {0};
        if (offset)
            pk_sfx_draw(&(pk_sfx_bitmap){SIDE, SIDE, pixels},
                        &(pk_sfx_object){block.mesh_offset ? PK_SFX_MESH : PK_SFX_GLYPH,
                                         damaged + offset, CENTRE, CENTRE, i, i / 7, 127});
        for (int k = 0; k < SIDE * SIDE; k++)
            assert_true(pixels[k] < PK_SFX_COLORS);
    }
    assert_in_range(refused, 2001, 3800);
}

static void source_assembles_to_the_block(void **state)
{
    pk_job *job = *state;
    const char *const sources[] = {
        "--text 'A \"b;'", pk_format(&job->arena, "'%s'", source_path(job, "examples/logo.glb"))};
    write_scratch_text(job, "plain.cfg",
                       "MEMORY { ROM: start = 0, size = $8000; } SEGMENTS { RODATA: load = ROM; }");
    for (size_t i = 0; i < PK_COUNT(sources); i++)
        assert_command_succeeded(run_command(
            job,
            "polykiln build %s -t snes -o t.bin && polykiln build %s -o '1 t.s' && "
            "ca65 '1 t.s' -o t.o && ld65 -C plain.cfg t.o -o linked.bin && cmp t.bin linked.bin",
            sources[i], sources[i]));
}

static void info_lists_and_predicts(void **state)
{
    command_result result = run_command(*state, "polykiln build --text Hi -t snes -o t.bin && "
                                                "polykiln info t.bin && "
                                                "polykiln info t.bin --disassemble");
    assert_command_succeeded(result);
    assert_contains(result.output, "predicted clocks");
    assert_contains(result.output, "glyph 0: U+0048");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(glyphs_show_the_faces_that_rays_meet),
        TEST(small_glyphs_do_so_without_perspective_and_with_merged_caps),
        TEST(a_clipped_object_is_a_part_of_the_whole_one),
        TEST(a_block_keeps_its_metrics),
        TEST(a_damaged_block_is_refused_or_safe_to_draw),
        TEST(source_assembles_to_the_block),
        TEST(info_lists_and_predicts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
