#include "superfx/format/patch.h"
#include "support/fonts.h"
#include "support/support.h"

#include <stdlib.h>

static const char *read_text(pk_job *job, const char *name)
{
    return (const char *)read_file(job, scratch_path(job, name)).bytes.data;
}

/* The bytes of the `db` lines that follow a pointer's label. */
static pk_bytes bytes_for_pointer(pk_job *job, const char *patch, int pointer)
{
    const char *label = strstr(patch, pk_format(&job->arena, "\npolykiln_letter_%d:", pointer));
    assert_non_null(label);
    pk_writer out = {.arena = &job->arena};
    for (char *at = strchr(label + 1, '\n'); strncmp(at, "\n    db ", 8) == 0;
         at = strchr(at, '\n'))
        for (at += 7; at[1] == '$';)
            pk_put8(&out, (uint32_t)strtol(at + 2, &at, 16));
    return pk_written(&out);
}

static void a_patch_holds_the_same_bytes_as_the_letters_at_the_chosen_pointers(void **state)
{
    pk_job *job = *state;
    assert_command_succeeded(run_command(
        job, "polykiln build --text 'Q z' --font " SANS_FONT " --pointers 25,3 -o p.asm && "
             "polykiln build --text Q --font " SANS_FONT " -o 25.letter && "
             "polykiln build --text z --font " SANS_FONT " -o 3.letter"));
    const char *patch = read_text(job, "p.asm");
    assert_contains(patch, "\nsfxrom\n");
    for (int pointer = 3; pointer <= 25; pointer += 22) {
        pk_bytes listed = bytes_for_pointer(job, patch, pointer);
        pk_file file =
            read_file(job, scratch_path(job, pk_format(&job->arena, "%d.letter", pointer)));
        assert_int_equal(listed.size, file.bytes.size);
        assert_memory_equal(listed.data, file.bytes.data, listed.size);
        assert_contains(patch,
                        pk_format(&job->arena, "org !letter_pointers+%d : dw polykiln_letter_%d\n",
                                  2 * pointer, pointer));
    }
}

static void without_pointers_each_character_replaces_the_games_own(void **state)
{
    pk_job *job = *state;
    assert_command_succeeded(run_command(job, "polykiln build --text 'GAME OVER' -o p.asm"));
    assert_contains(read_text(job, "p.asm"), "polykiln_letter_21: ; 'G'");
    assert_contains(read_text(job, "p.asm"), "polykiln_letter_4: ; 'E'");
}

static void what_a_form_cannot_hold_is_refused(void **state)
{
    pk_job *job = *state;
    static const char *const cases[][2] = {
        {"--text AB -o x.letter", "holds one glyph, and the text has 2"},
        {"--text A --size 129 -o x.letter", "the most is --size 128"},
        {"--text Z -o x.asm", "no 'Z' to replace"},
        {"--text AB --pointers 1 -o x.asm", "1 number for 2 letters"},
        {"--text AB --pointers 1,1 -o x.asm", "both 'A' and 'B' at 1"},
        {"--text AB --pointers 1,26 -o x.asm", "from 0 to 25"},
        {"--text AB --pointers 1,2, -o x.asm", "from 0 to 25"},
        {"--text '&8@%$' --font " SERIF_FONT " --pointers 0,1,2,3,4 -o x.asm",
         "do not fit bank $08"},
    };
    for (size_t i = 0; i < PK_COUNT(cases); i++) {
        command_result result = run_command(job, "polykiln build %s", cases[i][0]);
        assert_int_equal(result.status, 1);
        assert_contains(result.errors, cases[i][1]);
        assert_string_equal(run_command(job, "ls x.*").output, "");
    }
}

/* One triangle, and unused vertices to make up an even size. */
static pk_letter letter_of_size(int size_bytes)
{
    return (pk_letter){(uint8_t)((size_bytes - 20) / 2), 1, .pieces = {{3}}};
}

static const char *write_patch(pk_job *job, const pk_replacement *replacements)
{
    pk_writer out = {.arena = &job->arena};
    return pk_write_patch(job, replacements, &out) ? pk_written_text(&out) : NULL;
}

/* The game's 1, L, T, blank and V take 30, 51, 55, 26 and 57 bytes. */
static void the_end_of_the_bank_takes_522_bytes_and_no_more(void **state)
{
    pk_job *job = *state;
    pk_letter large = letter_of_size(116), last = letter_of_size(58);
    pk_replacement replacements[PK_GAME_POINTERS] = {[8] = {"a", &large},
                                                     [17] = {"b", &large},
                                                     [19] = {"c", &large},
                                                     [20] = {"d", &large},
                                                     [24] = {"e", &last}};
    assert_contains(write_patch(job, replacements), "org $08FDF6\n");
    last = letter_of_size(60);
    assert_null(write_patch(job, replacements));
    assert_failed_with(job, "no place is left for 'e'");

    /* The game's 8 takes 162 bytes, so one of the large letters can move there. */
    pk_letter small = letter_of_size(26);
    replacements[15] = (pk_replacement){"f", &small};
    assert_contains(write_patch(job, replacements), "org letter_at(15)\npolykiln_letter_8:");
}

/* 2,324 bytes of the game's and 522 free make 2,846, which is 25 times 110 and 96. */
static void a_whole_new_alphabet_has_all_the_space(void **state)
{
    pk_job *job = *state;
    pk_letter usual = letter_of_size(110), last = letter_of_size(96);
    pk_replacement replacements[PK_GAME_POINTERS];
    for (int p = 0; p < PK_GAME_POINTERS; p++)
        replacements[p] = (pk_replacement){"a", p ? &usual : &last};
    assert_contains(write_patch(job, replacements), "org $08F4E2\n");
    last = letter_of_size(98);
    assert_null(write_patch(job, replacements));
    assert_failed_with(job, "2848 bytes");
}

static void a_name_stays_in_its_comment(void **state)
{
    pk_letter letter = letter_of_size(26);
    pk_replacement replacements[PK_GAME_POINTERS] = {{"a\"!b\n;[[\\", &letter}};
    assert_contains(write_patch(*state, replacements),
                    "; 'a<U+0022><U+0021>b<U+000A><U+003B><U+005B><U+005B><U+005C>' in place of");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_patch_holds_the_same_bytes_as_the_letters_at_the_chosen_pointers),
        TEST(without_pointers_each_character_replaces_the_games_own),
        TEST(what_a_form_cannot_hold_is_refused),
        TEST(the_end_of_the_bank_takes_522_bytes_and_no_more),
        TEST(a_whole_new_alphabet_has_all_the_space),
        TEST(a_name_stays_in_its_comment),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
