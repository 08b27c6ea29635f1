/* Text files as editors, shells and other systems save them give the same bytes as clean ones. */
#include "support/support.h"

/* Each is named $n and an ending. In them, NAME stands for that name. */
static const char *const sources[][2] = {
    {"obj", "# a square\nmtllib NAME.mtl\no sail\nv 0 0 0\nv 1.5 0 0\nv 1.5 1 0\nv 0 1 0\n"
            "vt 0 0\nvt 1 0\nvt 1 1\nusemtl toile \xC3\xA9"
            "crue\nf 1/1 2/2 3/3\nusemtl rope\nf 1/1 3/3 4/2\n"},
    {"mtl", "newmtl toile \xC3\xA9"
            "crue\nmap_Kd NAME.png\n\nnewmtl rope\nKd 0.5 0.25 0\nd 0.5\n"},
    {"json", "{\n\"size\": 100.5,\n\"materials\": {\"*\": {\"two_sided\": true}}\n}\n"},
    {"svg", "<svg viewBox='0 0 9 9'>\n<style>\n.a { fill:\n#f80 }\n</style>\n"
            "<path class='a\nb' stroke='red' d='M1 1\nH7.5\nV8z'/>\n</svg>\n"},
    {"gltf", "{\"asset\": {\"version\": \"2.0\"},\n"
             "\"buffers\": [{\"byteLength\": 9, \"uri\": \"NAME.bin\"}],\n"
             "\"bufferViews\": [{\"buffer\": 0, \"byteLength\": 9}],\n"
             "\"accessors\": [{\"bufferView\": 0, \"type\": \"VEC3\", \"componentType\": 5121, "
             "\"count\": 3}],\n"
             "\"meshes\": [{\"primitives\": [{\"attributes\": {\"POSITION\": 0}}]}],\n"
             "\"nodes\": [{\"mesh\": 0, \"scale\": [0.5, 1, 1]}]}\n"},
};

typedef struct habit {
    const char *name;    /* of the files */
    const char *filter;  /* that each text goes through */
    const char *endings; /* a filter for those */
} habit;

static const habit habits[] = {
    {"ship", "cat", "cat"},
    {"ship", "sed 's/$/\\r/'", "cat"},
    {"ship", "tr '\\n' '\\r'", "cat"},
    {"ship", "sed 's/^/\\t/; s/$/  /; 1s/^\\t//' | head -c -1", "cat"},
    {"ship", "(printf '\\357\\273\\277'; cat)", "cat"},
    {"ship", "(printf '\\377\\376'; sed 's/$/\\r/' | iconv -f UTF-8 -t UTF-16LE)", "cat"},
    {"ship", "(printf '\\376\\377'; iconv -f UTF-8 -t UTF-16BE)", "cat"},
    {"ship", "cat", "tr a-z A-Z"},
    {"mon \xC3\xAEle \xE8\x88\xB9 (1)", "cat", "cat"},
};

static void save_and_build(pk_job *job, size_t index)
{
    const habit *way = &habits[index];
    assert_command_succeeded(run_command(
        job,
        "set -e; mkdir %zu; cd %zu; n='%s'; named() { echo \"$n.$(echo $1 | %s)\"; }\n"
        "for e in obj mtl json svg gltf; do sed \"s/NAME/$n/\" ../$e | %s > \"$(named $e)\"; done\n"
        "cp ../picture.png \"$(named png)\"; printf 'foobar~~~' > \"$(named bin)\"\n"
        "for e in obj svg gltf; do\n"
        "  LC_ALL=%s polykiln build \"$(named $e)\" --settings \"$(named json)\" -t n64 -o $e.bin\n"
        "  cmp $e.bin ../0/$e.bin\n"
        "done",
        index, index, way->name, way->endings, way->filter, index % 2 ? "de_DE.UTF-8" : "C"));
}

static void the_way_a_file_is_saved_changes_no_byte(void **state)
{
    pk_job *job = *state;
    for (size_t i = 0; i < PK_COUNT(sources); i++)
        write_scratch_text(job, sources[i][0], sources[i][1]);
    assert_command_succeeded(run_command(job, "polykiln render --text A -t n64 -o picture.png"));
    for (size_t i = 0; i < PK_COUNT(habits); i++)
        save_and_build(job, i);
}

static void a_decimal_comma_is_not_misread(void **state)
{
    pk_job *job = *state;
    write_scratch_text(job, "point.obj",
                       "mtllib point.mtl\nusemtl a\nv 0 0 0\nv 1.5 0 0\nv 0 -0.25 2\nf 1 2 3\n");
    write_scratch_text(job, "point.mtl", "newmtl a\nKd 0.5 0.25 1\nd 0.5\n");
    assert_command_succeeded(run_command(job,
                                         "for e in obj mtl; do sed 's/\\([0-9]\\)\\./\\1,/g; "
                                         "s/point/comma/' point.$e > comma.$e; done && "
                                         "polykiln build point.obj -t n64 -o a.bin && polykiln "
                                         "build comma.obj -t n64 -o b.bin && cmp a.bin b.bin"));
}

static void a_number_needs_no_zero_before_its_point(void **state)
{
    pk_job *job = *state;
    write_scratch_text(job, "a.obj", "v 0.5 0 0\nv 0 -0.25 0\nv 0 0 0.75\nv 1 1 1\nf 1 2 3\n");
    assert_command_succeeded(run_command(job, "sed 's/0[.]/./' a.obj >b.obj && polykiln build "
                                              "a.obj b.obj -t n64 -o %%.bin && cmp a.bin b.bin"));
    assert_contains(
        run_command(job, "sed 's/0.5/x/' a.obj >c.obj; polykiln info c.obj -t n64").errors,
        "line 1 has a word where a number belongs");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_way_a_file_is_saved_changes_no_byte),
        TEST(a_decimal_comma_is_not_misread),
        TEST(a_number_needs_no_zero_before_its_point),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
