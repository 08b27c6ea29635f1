/* The C form is compiled for MIPS and linked, and its lists are walked beside the block's. */
#include "support/support.h"

#include "base/random.h"
#include "n64/format/model_format.h"
#include "n64/sample_block.h"

/* Both the block and the linked program are loaded at this address. */
enum { BASE = 0x01000000 };

typedef struct gbi {
    const char *microcode, *flags;
    uint8_t load_opcode, list_opcode, end_opcode;
} gbi;

static const gbi gbis[PK_MICROCODE_COUNT] = {
    [PK_F3D] = {"f3d", "", 0x04, 0x06, 0xB8},
    [PK_F3DEX] = {"f3dex", "-DF3DEX_GBI", 0x04, 0x06, 0xB8},
    [PK_F3DEX2] = {"f3dex2", "-DF3DEX_GBI_2", 0x01, 0xDE, 0xDF},
    [PK_F3DEX3] = {"f3dex3", "-DF3DEX_GBI_2 -DF3DEX_GBI_3", 0x01, 0xDE, 0xDF},
};

typedef struct cursor {
    pk_microcode microcode;
    bool is_in_snake, was_in_snake; /* after the last word, and before it */
    pk_bytes memory;
    uint32_t next, depth, returns[18];
} cursor;

static const uint8_t *bytes_at(const cursor *list, uint32_t address, uint32_t size)
{
    assert_true(address % 8 == 0 && pk_contains(list->memory, address - BASE, size));
    return list->memory.data + (address - BASE);
}

/* The next command that is not a call, a branch or an end; 0 after the last. */
static pk_gfx next_command(cursor *list)
{
    for (;;) {
        pk_gfx word = pk_load_gfx(bytes_at(list, list->next, 8));
        list->next += 8;
        const gbi *known = &gbis[list->microcode];
        list->was_in_snake = list->is_in_snake;
        if (list->is_in_snake || word >> 56 == 0x08) {
            list->is_in_snake = !(word & 0x8080808080808080u);
            return word;
        }
        if (word >> 48 == (pk_gfx)known->list_opcode << 8)
            list->returns[list->depth++] = list->next;
        if (word >> 56 == known->list_opcode)
            list->next = (uint32_t)word;
        else if (word >> 56 != known->end_opcode)
            return word;
        else if (list->depth == 0)
            return 0;
        else
            list->next = list->returns[--list->depth];
    }
}

static void assert_same_list(cursor source, cursor block, pk_section texels)
{
    for (pk_gfx expected = 1; expected;) {
        pk_gfx actual = next_command(&source);
        expected = next_command(&block);
        uint32_t opcode = expected >> 56, address = (uint32_t)expected;
        bool is_load = opcode == gbis[block.microcode].load_opcode;
        if (block.was_in_snake || (!is_load && opcode != 0xFD)) {
            assert_int_equal(actual, expected);
            continue;
        }
        uint32_t count =
            opcode == 0x01 ? expected >> 44 & 0xFF : ((expected >> 32 & 0x3FF) + 1) / 16;
        uint32_t size = is_load ? 16 * count : BASE + texels.offset + texels.size_bytes - address;
        assert_int_equal(actual >> 32, expected >> 32);
        assert_memory_equal(bytes_at(&source, (uint32_t)actual, size),
                            bytes_at(&block, address, size), size);
    }
}

/* Links model.c behind a table of its entry points, and an odd byte that upsets what is unaligned.
 */
static pk_bytes compile_model(pk_job *job, pk_microcode microcode, const char *prefix)
{
    write_scratch_text(job, "link.ld",
                       "SECTIONS { .all 0x01000000 : { *(.entries) *(.odd) *(.rodata*) }"
                       " /DISCARD/ : { *(.reginfo .MIPS.* .got) } }");
    write_scratch_text(
        job, "game.c",
        pk_format(&job->arena,
                  "#include \"model.h\"\n"
                  "__attribute__((section(\".odd\"))) const char odd = 1;\n"
                  "__attribute__((section(\".entries\"))) const Gfx *const entries[] = {\n"
                  "    %s_dl, %s_opaque_dl, %s_translucent_dl,\n"
                  "#ifdef MODEL_BONE_SEGMENT\n"
                  "    model_posed_dl, model_posed_opaque_dl, model_posed_translucent_dl,\n"
                  "#endif\n"
                  "};\n",
                  prefix, prefix, prefix));
    assert_command_succeeded(run_command(
        job,
        "clang --target=mips-unknown-elf -march=mips2 -mabi=32 -mno-abicalls -fno-pic -G0 "
        "-ffreestanding -fdata-sections -std=c99 -Wall -Wextra -Werror "
        "-Wno-unused-const-variable %s -I'%s' "
        "-c game.c model.c && ld.lld -e 0 -T link.ld --oformat binary game.o model.o -o linked",
        gbis[microcode].flags, source_path(job, "tests/n64/console")));
    return read_file(job, scratch_path(job, "linked")).bytes;
}

static void assert_compiles_to(pk_job *job, pk_bytes bytes, const char *prefix)
{
    static const uint32_t entries[] = {0x00, 0x80, 0x88, 0xA0, 0xB0, 0xB8};
    pk_n64_block block;
    assert_true(pk_n64_read_block(job, bytes, &block));
    pk_microcode microcode = block.table.microcode;
    pk_bytes linked = compile_model(job, microcode, prefix);
    for (size_t i = 0; i < (block.table.bone_count ? 6 : 3); i++)
        assert_same_list(
            (cursor){microcode, .memory = linked, .next = pk_read32(linked.data + 4 * i)},
            (cursor){microcode, .memory = bytes, .next = BASE + entries[i]}, block.texels);
}

static pk_artifact write_source(pk_job *job, pk_bytes bytes, const char *name)
{
    pk_artifact artifact = {0};
    if (pk_n64_write_source(job, bytes, scratch_path(job, name), &artifact))
        pk_write_files(job, artifact.files.items, artifact.files.count);
    assert_job_succeeded(job);
    return artifact;
}

static void assert_source_matches(pk_job *job, pk_bytes bytes)
{
    write_source(job, bytes, "model.c");
    assert_compiles_to(job, bytes, "model");
}

static void every_kind_of_command_compiles_to_the_same_words(void **state)
{
    assert_source_matches(*state, make_varied_block(*state, "glass"));
}

static void a_model_with_one_list_still_has_three_entry_points(void **state)
{
    const pk_gfx *list = WORDS(PLAIN_START, TRIANGLE, END_LIST);
    assert_source_matches(*state, make_sample_block(*state, list, NULL, NULL));
    assert_source_matches(*state, make_sample_block(*state, NULL, list, "glass"));
}

static void assert_both_forms_agree(pk_job *job, const char *path, pk_microcode microcode)
{
    assert_command_succeeded(run_command(job,
                                         "for form in bin c; do polykiln build '%s' -t n64 "
                                         "--microcode %s -o model.$form || exit; done",
                                         path, gbis[microcode].microcode));
    assert_compiles_to(job, read_file(job, scratch_path(job, "model.bin")).bytes, "model");
}

static void both_forms_of_each_corpus_model_hold_the_same_commands(void **state)
{
    for (int i = 0; i < CORPUS_MODEL_COUNT; i++)
        assert_both_forms_agree(*state, shared_path(*state, corpus_models[i].path),
                                i % PK_MICROCODE_COUNT);
}

static void each_microcode_compiles_with_its_own_gbi_and_no_other(void **state)
{
    pk_job *job = *state;
    for (pk_microcode microcode = 0; microcode < PK_MICROCODE_COUNT; microcode++) {
        assert_both_forms_agree(job, source_path(job, "examples/vehicle.glb"), microcode);
        assert_both_forms_agree(job, source_path(job, "examples/character.glb"), microcode);
        assert_command_succeeded(run_command(
            job, "clang -E %s -I'%s' model.c 2>&1 | grep -q 'error.*these lists are for'",
            gbis[(microcode + 1) % PK_MICROCODE_COUNT].flags,
            source_path(job, "tests/n64/console")));
    }
}

static void an_animated_model_brings_its_posed_lists_and_clips(void **state)
{
    pk_job *job = *state;
    assert_both_forms_agree(job, source_path(job, "examples/character.glb"), PK_F3DEX2);
    const char *header = (const char *)read_file(job, scratch_path(job, "model.h")).bytes.data;
    assert_contains(header, "#define MODEL_BONE_SEGMENT 2\n");
    assert_contains(header, "model_animation[");
}

static void a_model_with_no_z_buffer_brings_its_orders(void **state)
{
    pk_job *job = *state;
    assert_command_succeeded(run_command(job, "for form in bin c; do polykiln build --text Lo -t "
                                              "n64 --no-zbuffer -o model.$form || exit; done"));
    assert_compiles_to(job, read_file(job, scratch_path(job, "model.bin")).bytes, "model");
    assert_command_succeeded(run_command(job, "grep -F 'model_orders[96];' model.h"));
}

static pk_gfx random_state_command(pk_random *random, int kind)
{
    static const uint32_t render_modes[] = {0x552078, 0x552038, 0x553078,
                                            0x5049D8, 0x552230, 0x504A50};
    pk_gfx bits = pk_random_bits(random);
    uint32_t length = 1 + pk_random_below(random, 3), shift = pk_random_below(random, 24);
    pk_gfx field = (pk_gfx)(32 - shift - length) << 40 | (pk_gfx)(length - 1) << 32 |
                   (bits & ((1u << length) - 1) << shift);
    const pk_gfx commands[] = {
        0xEF00000000000000u | bits >> 8,
        0xFC00000000000000u | bits >> 8,
        0xFC00000000000000u | (bits >> 8 & 0xFF77FEEF77FFFFFFu),
        0xD900000000000000u | (bits & 0x00FFFFFF00FFFFFFu),
        0xD900000000000000u | (bits & 0x00FFFFFF00000000u),
        0xD9FFFFFF00000000u | bits >> 40,
        0xD700000000000000u | (bits & 0x00003F02FFFFFFFFu),
        0xE300000000000000u | field,
        0xE200000000000000u | field,
        0xE200001C00000000u | (bits & 0xFFFFFFF8u),
        0xE200001C00000000u | render_modes[bits % PK_COUNT(render_modes)],
        0xF500000000000000u | (bits & 0x00FBFFFF07FFFFFFu),
        0xF200000000000000u | (bits & 0x00FFFFFF07FFFFFFu),
    };
    return commands[kind % PK_COUNT(commands)];
}

static void seeded_state_commands_compile_to_the_same_words(void **state)
{
    enum { COUNT = 6000 };
    pk_job *job = *state;
    pk_random random = {2};
    pk_gfx *words = PK_NEW(&job->arena, pk_gfx, COUNT + 2);
    words[0] = PIPE_SYNC;
    for (int i = 1; i < COUNT; i++)
        words[i] = random_state_command(&random, i);
    words[COUNT] = END_LIST;
    assert_source_matches(job, make_sample_block(job, words, NULL, NULL));
}

static void the_header_gives_the_scale_and_the_bounds(void **state)
{
    pk_job *job = *state;
    write_source(job, make_varied_block(job, "glass"), "my ship.c");
    const char *header = (const char *)read_file(job, scratch_path(job, "my ship.h")).bytes.data;
    assert_contains(header, "#define MY_SHIP_UNITS_PER_METRE (12.5f)\n");
    assert_contains(header, "#define MY_SHIP_MIN_Y (-63.0f)\n");
    assert_contains(header, "#define MY_SHIP_MAX_Z (6300.0f)\n");
}

static void names_of_files_and_materials_stay_text(void **state)
{
    pk_job *job = *state;
    pk_bytes bytes = make_varied_block(job, "*/ oops /* ?\?/");
    pk_artifact artifact = write_source(job, bytes, "3d \"ship\".c");
    write_scratch(job, "model.c", artifact.files.items[0].bytes);
    write_scratch(job, "model.h", artifact.files.items[1].bytes);
    assert_compiles_to(job, bytes, "the_3d_ship");
}

static void parts_and_live_materials_compile_for_mips(void **state)
{
    pk_job *job = *state;
    write_scratch_text(job, "live.json", "{\"materials\": {\"*\": {\"recolor\": true}}}");
    assert_command_succeeded(
        run_command(job,
                    "polykiln build '%s' -t n64 --parts --settings live.json -o model.c && "
                    "grep -q 'gsSPMatrix(model_placements + 64,' model.c && grep -q "
                    "model_live_part_dls model.h",
                    shared_path(job, "corpus/models/cake/cakeBirthday.glb")));
    compile_model(job, PK_F3DEX2, "model");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(every_kind_of_command_compiles_to_the_same_words),
        TEST(parts_and_live_materials_compile_for_mips),
        TEST(a_model_with_one_list_still_has_three_entry_points),
        TEST(both_forms_of_each_corpus_model_hold_the_same_commands),
        TEST(each_microcode_compiles_with_its_own_gbi_and_no_other),
        TEST(a_model_with_no_z_buffer_brings_its_orders),
        TEST(an_animated_model_brings_its_posed_lists_and_clips),
        TEST(seeded_state_commands_compile_to_the_same_words),
        TEST(the_header_gives_the_scale_and_the_bounds),
        TEST(names_of_files_and_materials_stay_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
