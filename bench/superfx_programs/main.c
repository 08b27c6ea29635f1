/* bench_superfx [FONT]: times the GSU routine in bsnes-mercury on a font's capitals and digits.
 * Prints their mean vertices and faces, and then a line for each layout and case: the pixels
 * covered, and the mean clocks in a list, predicted, in a call each, with an empty cache, and in
 * words of one pose. */
#include "base/random.h"
#include "emulator/gsu_calls.h"
#include "support/sfx_models.h"

#include <stdio.h>

enum { GAME_SIZE = 128, LIST_LENGTH = 6, BITMAP_WIDTH = 96, BITMAP_HEIGHT = 128 };

typedef struct bench_case {
    int scale, poses;
    bool is_random;
    bool shares_poses; /* within each list, as the letters of a word do */
} bench_case;

/* An object's place within a tile changes its cost, so each takes all places in turn. */
static gsu_command *make_commands(pk_job *job, const compiled_font *font, pk_sfx_kind kind,
                                  bench_case chosen, int *count)
{
    int glyph_count = (int)font->lettering.models.count;
    *count = glyph_count * chosen.poses;
    gsu_command *commands = PK_NEW(&job->arena, gsu_command, *count);
    pk_random random = {0};
    for (int i = 0; i < *count; i++) {
        int glyph = i % glyph_count;
        pk_bytes file = kind == PK_SFX_GLYPH
                            ? font->block.bytes
                            : letter_bytes(job, &font->for_game.models.items[glyph].letter);
        uint32_t offset = kind == PK_SFX_GLYPH ? font->block.text.glyphs.items[glyph].offset : 0;
        uint64_t bits = pk_random_bits(&random);
        pk_sfx_object object = {kind, file.data + offset, 44 + i / glyph_count % 8, 64};
        object.angle_x = chosen.is_random ? (uint8_t)bits : 16;
        object.angle_y = chosen.is_random ? (uint8_t)(bits >> 8) : 24;
        object.scale = chosen.scale;
        if (chosen.shares_poses && i % LIST_LENGTH) {
            object.kind = PK_SFX_NEXT_GLYPH;
            object.angle_x = commands[i - 1].object.angle_x;
            object.angle_y = commands[i - 1].object.angle_y;
        }
        commands[i] = (gsu_command){object, file};
    }
    return commands;
}

static double measure(pk_job *job, const gsu_command *commands, int count, int per_call,
                      bool is_cold)
{
    int call_count = count / per_call;
    gsu_call *calls = PK_NEW(&job->arena, gsu_call, call_count + 1);
    for (int i = 0; i <= call_count; i++) /* the first only fills the cache */
        calls[i] = (gsu_call){ROWS_128, blank_bitmap(job, BITMAP_WIDTH, BITMAP_HEIGHT),
                              commands + i % call_count * per_call, per_call, is_cold};
    call_in_bsnes(job, calls, call_count + 1);
    double clocks = 0;
    for (int i = 1; i <= call_count; i++)
        clocks += calls[i].clocks;
    return clocks / (call_count * per_call);
}

static void run_case(pk_job *job, const compiled_font *font, pk_sfx_kind kind, bench_case chosen)
{
    int count;
    const gsu_command *commands = make_commands(job, font, kind, chosen, &count);
    double predicted = 0, covered = 0;
    for (int i = 0; i < count; i++) {
        pk_sfx_bitmap bitmap = blank_bitmap(job, BITMAP_WIDTH, BITMAP_HEIGHT);
        predicted += pk_sfx_draw(&bitmap, &commands[i].object);
        for (int k = 0; k < BITMAP_WIDTH * BITMAP_HEIGHT; k++)
            covered += bitmap.pixels[k] != 0;
    }
    double as_words = 0;
    chosen.shares_poses = true;
    if (kind == PK_SFX_GLYPH)
        as_words =
            measure(job, make_commands(job, font, kind, chosen, &count), count, LIST_LENGTH, false);
    printf("%s %d %.0f %.0f %.0f %.0f %.0f %.0f\n", kind == PK_SFX_GLYPH ? ".bin" : ".letter",
           chosen.scale, covered / count, measure(job, commands, count, LIST_LENGTH, false),
           predicted / count, measure(job, commands, count, 1, false),
           measure(job, commands, count, 1, true), as_words);
}

int main(int argument_count, char **arguments)
{
    void *state;
    begin_test(&state);
    compiled_font font = compile_font(state, argument_count > 1 ? arguments[1] : NULL,
                                      "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789", GAME_SIZE);
    double vertices = 0, faces = 0, count = font.lettering.models.count;
    for (uint32_t i = 0; i < font.lettering.models.count; i++) {
        const pk_letter *letter = &font.lettering.models.items[i].letter;
        vertices += letter->vertex_count;
        faces += 2 * letter->piece_count + pk_count_letter_corners(letter);
    }
    printf("%.1f %.1f\n", vertices / count, faces / count);
    for (pk_sfx_kind kind = PK_SFX_GLYPH; kind <= PK_SFX_LETTER; kind++) {
        run_case(state, &font, kind, (bench_case){48, 16, true});
        run_case(state, &font, kind, (bench_case){96, 8, false});
    }
    return end_test(&state);
}
