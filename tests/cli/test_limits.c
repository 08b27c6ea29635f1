/* The limits that docs/command-line.md states, with the program under caps on memory and time. */
#include "support/small_models.h"
#include "support/support.h"

#include <zlib.h>

/* 256 MB of the address space is the heap's reserve. A sanitizer reserves terabytes. */
#ifdef __SANITIZE_ADDRESS__
#define CAPPED "ulimit -t 40; POLYKILN_THREADS=2 polykiln"
#else
#define CAPPED "ulimit -v 500000; ulimit -t 4; POLYKILN_THREADS=2 polykiln"
#endif

#define ONE_MATERIAL "\"materials\": [{}]"
#define ONE_NODE "\"nodes\": [{\"mesh\": 0}]"

static void assert_past_limit(pk_job *job, const char *arguments, const char *limit)
{
    command_result result = run_command(job, CAPPED " %s", arguments);
    assert_contains(result.errors, limit);
    assert_in_range(result.status, 1, 2);
}

static void assert_within_caps(pk_job *job, const char *arguments)
{
    assert_command_succeeded(run_command(job, CAPPED " %s", arguments));
}

/* `count` copies of an item, with a separator between them. '@' is a copy's number, and '^' the
 * next. */
static const char *repeat(pk_job *job, const char *item, const char *separator, int count)
{
    pk_writer out = {.arena = &job->arena};
    for (int i = 0; i < count; i++) {
        pk_put_text(&out, i ? separator : "");
        for (const char *at = item; *at; at++) {
            if (*at == '@' || *at == '^')
                pk_print(&out, "%d", i + (*at == '^'));
            else
                pk_put8(&out, (uint8_t)*at);
        }
    }
    return pk_written_text(&out);
}

static void write_gltf(pk_job *job, const char *format, ...) PK_PRINTF(2, 3);
static void write_gltf(pk_job *job, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    write_triangle_gltf(job, "m.gltf", pk_format_list(&job->arena, format, arguments));
    va_end(arguments);
}

#define BUILD "build m.gltf -t wii -o m.bin"

/* Makes the model so large that no limit on its proportions is reached first. */
static void pad_model(pk_job *job)
{
    run_command(job, "head -c 8000000 /dev/zero | tr '\\0' ' ' >>m.gltf");
}

static void a_file_over_1_gib_is_not_read(void **state)
{
    pk_job *job = *state;
    run_command(job, "truncate -s 1073741825 m.gltf");
    assert_past_limit(job, BUILD, "limit of 1 GiB");
}

static void nodes_materials_and_images_are_counted(void **state)
{
    pk_job *job = *state;
    write_gltf(job, ONE_MATERIAL ", \"nodes\": [{\"mesh\": 0}, %s]",
               repeat(job, "{}", ",", 200000));
    assert_past_limit(job, BUILD, "200000");
    write_gltf(job, ONE_NODE ", \"materials\": [%s]", repeat(job, "{}", ",", 10001));
    assert_past_limit(job, BUILD, "10000");
    write_gltf(job, ONE_NODE ", " ONE_MATERIAL ", \"images\": [%s]",
               repeat(job, "{\"uri\": \"@.png\"}", ",", 10001));
    assert_past_limit(job, BUILD, "10000");
}

static void rules_are_counted_with_every_material(void **state)
{
    pk_job *job = *state;
    write_gltf(job, ONE_NODE ", \"materials\": [%s]", repeat(job, "{}", ",", 10000));
    write_scratch_text(
        job, "s.json",
        pk_format(&job->arena, "{\"materials\": {%s}}", repeat(job, "\"@*\": {}", ",", 1001)));
    assert_past_limit(job, BUILD " --settings s.json", "10000000");
}

static void nesting_is_bounded(void **state)
{
    pk_job *job = *state;
    write_gltf(job, "\"extras\": %s%s", repeat(job, "[", "", 2048), repeat(job, "]", "", 2048));
    assert_past_limit(job, BUILD, "depth");
    write_scratch_text(job, "m.svg",
                       pk_format(&job->arena, "<svg>%s%s</svg>", repeat(job, "<g>", "", 257),
                                 repeat(job, "</g>", "", 257)));
    assert_past_limit(job, "build m.svg -t wii -o m.bin", "256");
    write_gltf(job, ONE_MATERIAL ", \"nodes\": [%s, {\"mesh\": 0}]",
               repeat(job, "{\"children\": [^]}", ",", 50000));
    assert_within_caps(job, "info m.gltf -t wii --scale 2 -o m.txt");
}

/* A mesh of one triangle many times over, whose indices are zeros that the file does not store. */
static void write_instances(pk_job *job, int triangle_count, int node_count)
{
    write_gltf(job, ONE_MATERIAL ", \"nodes\": [%s]",
               repeat(job, "{\"mesh\": 0}", ",", node_count));
    run_command(job,
                "sed -i 's/\"material\": 0,/& \"indices\": 4,/; s/\"VEC3\"}],/\"VEC3\"}, "
                "{\"componentType\": 5125, \"count\": %d, \"type\": \"SCALAR\"}],/' m.gltf",
                3 * triangle_count);
}

static void triangles_are_counted_with_every_instance(void **state)
{
    pk_job *job = *state;
    write_instances(job, 4000001, 1);
    assert_past_limit(job, BUILD, "limit");
    write_instances(job, 2001, 2000);
    pad_model(job);
    assert_past_limit(job, BUILD, "4000000");
    write_instances(job, 10000, 300);
    assert_past_limit(job, BUILD, "500000");
}

static void copies_in_a_drawing_are_counted(void **state)
{
    pk_job *job = *state;
    const char *twice = "<g id='g^'><use href='#g@'/><use href='#g@' x='1'/></g>";
    write_scratch_text(job, "m.svg",
                       pk_format(&job->arena,
                                 "<svg><defs><rect id='g0' width='1' height='1'/>%s</defs>"
                                 "<use href='#g40'/></svg>",
                                 repeat(job, twice, "", 40)));
    assert_past_limit(job, "build m.svg -t wii -o m.bin", "simplify it");
    write_scratch_text(job, "m.svg",
                       pk_format(&job->arena, "<svg>%s</svg>", repeat(job, "<g/>", "", 200001)));
    assert_past_limit(job, "build m.svg -t wii -o m.bin", "200000");
    write_scratch_text(
        job, "m.svg",
        pk_format(&job->arena, "<svg><path d='M0 0%s'/></svg>", repeat(job, "h1v1", "", 250001)));
    assert_past_limit(job, "build m.svg -t wii -o m.bin", "500000");
}

#define CLIP(channels) \
    "{\"samplers\": [{\"input\": 2, \"output\": 3}], \"channels\": [" channels "]}"
#define CHANNEL(node) \
    "{\"sampler\": 0, \"target\": {\"node\": " node ", \"path\": \"translation\"}}"

/* Clips that all use one sampler, whose keys lie `step_seconds` apart. */
static void write_clips(pk_job *job, int clip_count, int key_count, float step_seconds)
{
    float *times = PK_NEW(&job->arena, float, key_count);
    for (int i = 0; i < key_count; i++)
        times[i] = (float)i * step_seconds;
    write_scratch(job, "keys", (pk_bytes){(uint8_t *)times, sizeof *times * key_count});
    run_command(job, "cat keys keys keys >moves");
    write_scratch_text(
        job, "m.gltf",
        pk_format(
            &job->arena,
            "{\"asset\": {\"version\": \"2.0\"}, " ONE_NODE ", \"animations\": [%s],"
            "\"meshes\": [{\"primitives\": [{\"attributes\": {\"POSITION\": 0}}]}],"
            "\"buffers\": [{\"uri\": \"moves\", \"byteLength\": %d}],"
            "\"bufferViews\": [{\"buffer\": 0, \"byteLength\": %d}], \"accessors\": ["
            "{\"bufferView\": 0, \"componentType\": 5126, \"count\": 3, \"type\": \"VEC3\"}, {},"
            "{\"bufferView\": 0, \"componentType\": 5126, \"count\": %d, \"type\": \"SCALAR\"},"
            "{\"bufferView\": 0, \"componentType\": 5126, \"count\": %d, \"type\": \"VEC3\"}]}",
            repeat(job, CLIP(CHANNEL("0")), ",", clip_count), 12 * key_count, 12 * key_count,
            key_count, key_count));
}

static void keys_bones_and_seconds_are_counted(void **state)
{
    pk_job *job = *state;
    write_clips(job, 2001, 10000, 0.01f);
    assert_past_limit(job, BUILD, "16 MB and 64 times");
    pad_model(job);
    assert_past_limit(job, BUILD, "20000000");
    write_clips(job, 4097, 3, 1);
    assert_past_limit(job, BUILD, "4096");
    write_clips(job, 1, 10, 89);
    assert_past_limit(job, BUILD, "800");
    write_gltf(job, ONE_MATERIAL ", \"nodes\": [%s], \"animations\": [" CLIP("%s") "]",
               repeat(job, "{\"mesh\": 0}", ",", 1025), repeat(job, CHANNEL("@"), ",", 1025));
    assert_past_limit(job, BUILD, "1024");
}

/* A PNG with the header of a large image, and enough bytes to be one. */
static void write_large_png(pk_job *job, const char *name, uint32_t width, uint32_t height,
                            bool has_one_bit)
{
    enum { HEADER_CHUNK = 12, WIDTH = 16, HEIGHT = 20, DEPTH_AND_TYPE = 24, CHECKSUM = 29 };
    write_noise_png(job, name, has_one_bit ? 100 : 320, 1);
    pk_bytes file = read_file(job, scratch_path(job, name)).bytes;
    uint8_t *bytes = PK_COPY(&job->arena, file.data, file.size);
    pk_write32(bytes + WIDTH, width);
    pk_write32(bytes + HEIGHT, height);
    if (has_one_bit)
        pk_write16(bytes + DEPTH_AND_TYPE, 1 << 8);
    pk_write32(bytes + CHECKSUM, crc32(0, bytes + HEADER_CHUNK, CHECKSUM - HEADER_CHUNK));
    write_scratch(job, name, (pk_bytes){bytes, file.size});
}

static void images_are_measured_before_they_are_decoded(void **state)
{
    pk_job *job = *state;
    write_large_png(job, "a.png", 16385, 1, false);
    assert_past_limit(job, "texture a.png -o a.tpl", "16384");
    write_large_png(job, "a.png", 8193, 8192, false);
    assert_past_limit(job, "texture a.png -o a.tpl", "67108864");

    write_large_png(job, "a.png", 8192, 8192, false);
    run_command(job, "for i in 0 1 2 3 4; do cp a.png $i.png; done");
    write_scratch_text(job, "m.mtl", repeat(job, "newmtl m@\nmap_Kd @.png\n", "", 5));
    write_scratch_text(job, "m.obj",
                       pk_format(&job->arena, "mtllib m.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\n%s",
                                 repeat(job, "usemtl m@\nf 1/1 2/1 3/1\n", "", 5)));
    assert_past_limit(job, "build m.obj -t wii -o m.bin", "pixels");

    write_scratch_text(job, "a.scf", repeat(job, "<filepath=a.png width=8 height=8 />", "\n", 6));
    assert_past_limit(job, "texture a.scf -o a.tpl", "268435456 pixels");
    write_noise_png(job, "a.png", 8, 1);
    write_scratch_text(job, "a.scf",
                       repeat(job, "<filepath=a.png width=1024 height=1024 />", "\n", 65));
    assert_past_limit(job, "texture a.scf -o a.tpl", "67108864 texels");
}

/* One bit a pixel packs to a thirty-second of what colour does. */
static void small_files_get_fewer_pixels(void **state)
{
    pk_job *job = *state;
    write_large_png(job, "0.png", 8192, 8192, true);
    write_large_png(job, "1.png", 8192, 8192, true);
    write_scratch_text(job, "m.mtl", repeat(job, "newmtl m@\nmap_Kd @.png\n", "", 2));
    write_scratch_text(job, "m.obj",
                       pk_format(&job->arena, "mtllib m.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\n%s",
                                 repeat(job, "usemtl m@\nf 1/1 2/1 3/1\n", "", 2)));
    assert_past_limit(job, "build m.obj -t wii -o m.bin", "256 more for each byte");
}

static void options_cannot_ask_for_too_much(void **state)
{
    pk_job *job = *state;
    write_gltf(job, ONE_NODE ", " ONE_MATERIAL);
    assert_past_limit(job, "render m.gltf -t wii --frames 3001 -o m.gif", "to 3000");
    assert_past_limit(job, BUILD " --lods 9", "to 8");
    assert_past_limit(job, BUILD " --blends 1025", "to 1024");
    assert_past_limit(job, BUILD " --texture-loads 129", "to 128");
    assert_past_limit(job, BUILD " --size 1e9", "--size 32767");
    assert_past_limit(
        job, pk_format(&job->arena, "build -t wii -o m.bin --text %s", repeat(job, "A", "", 10001)),
        "10000");
    assert_within_caps(job, BUILD " --size 32000 --lods 8 --bake-light --collision --effort best");
}

static void many_small_things_cost_little_each(void **state)
{
    pk_job *job = *state;
    const char *parts =
        repeat(job, "{\"mesh\": 0, \"name\": \"@\", \"translation\": [0, 0, @]}", ",", 16000);
    write_gltf(job, ONE_MATERIAL ", \"nodes\": [%s]", parts);
    assert_within_caps(job, "build m.gltf -t n64 --scale 2 --parts -o m.c");
    assert_within_caps(job, "build m.gltf --scale 2 -o m.t3dm");
    write_gltf(job, ONE_MATERIAL ", \"nodes\": [%s, {\"mesh\": 0, \"name\": \"%s\"}]", parts,
               repeat(job, "n", "", 100000));
    assert_within_caps(job, "info m.gltf -t wii --scale 2 -o m.txt");
}

static void wide_uvs_are_not_split_without_end(void **state)
{
    pk_job *job = *state;
    write_noise_png(job, "a.png", 32, 1);
    write_textured_obj(job, "m", "a.png");
    run_command(job, "sed -i '/^vt/s/ 1/ 1000000/' m.obj");
    assert_past_limit(job, "build m.obj -t wii -o m.bin", "more than 100000 triangles");
    assert_past_limit(job, "build m.obj -t n64 -o m.bin", "more than 100000 triangles");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_file_over_1_gib_is_not_read),
        TEST(nodes_materials_and_images_are_counted),
        TEST(rules_are_counted_with_every_material),
        TEST(nesting_is_bounded),
        TEST(triangles_are_counted_with_every_instance),
        TEST(wide_uvs_are_not_split_without_end),
        TEST(copies_in_a_drawing_are_counted),
        TEST(keys_bones_and_seconds_are_counted),
        TEST(images_are_measured_before_they_are_decoded),
        TEST(small_files_get_fewer_pixels),
        TEST(options_cannot_ask_for_too_much),
        TEST(many_small_things_cost_little_each),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
