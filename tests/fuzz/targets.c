/* A libFuzzer target for each parser. scripts/fuzz runs them, and FUZZ_TARGET names one. */
#include "animation/sections.h"
#include "base/json.h"
#include "driver/driver.h"
#include "driver/movie.h"
#include "fuzz/surroundings.h"
#include "gx/format/model_format.h"
#include "gx/target.h"
#include "gx/texture/output.h"
#include "gx/texture/tpl.h"
#include "import/image.h"
#include "import/image_png.h"
#include "import/settings.h"
#include "import/texture_script.h"
#include "level/sections.h"
#include "n64/format/model_format.h"
#include "n64/target.h"
#include "n64/texture/output.h"
#include "n64/texture/sprite.h"
#include "n64/tiny3d/report.h"
#include "superfx/format/letter_format.h"
#include "superfx/format/model_format.h"

#include <libdeflate.h>
#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* The input's own checksum makes the choices, so that every input stays an ordinary file. */
static size_t choose(pk_bytes bytes, size_t count)
{
    return libdeflate_crc32(0, bytes.data, bytes.size) % count;
}

/* The Super FX is left out: under the sanitizers its searches take up to a minute an input. */
static void build(pk_job *job, pk_file source, pk_options options, pk_bytes chooser)
{
    static const struct {
        const pk_target *target;
        const char *path;
    } outputs[] = {{&pk_n64_target, "model.bin"},
                   {&pk_n64_target, "model.c"},
                   {&pk_n64_target, "model.t3dm"},
                   {&pk_gamecube_target, "model.bin"},
                   {&pk_gamecube_target, "model.dff"}};
    size_t choice = choose(chooser, PK_COUNT(outputs));
    pk_scene scene;
    pk_request request = {&scene, &options, outputs[choice].target, outputs[choice].path};
    options.effort = PK_EFFORT_FAST;
    options.placeholders = true;
    if (pk_load_scene_for(job, request.target, source, &options, &scene))
        pk_build(job, &request, &(pk_artifact){0});
}

static void fuzz_gltf(pk_job *job, pk_bytes bytes)
{
    build(job, (pk_file){"model.gltf", bytes}, pk_default_options(), bytes);
}

static void fuzz_svg(pk_job *job, pk_bytes bytes)
{
    build(job, (pk_file){"drawing.svg", bytes}, pk_default_options(), bytes);
}

static void fuzz_settings(pk_job *job, pk_bytes bytes)
{
    static const char triangle[] =
        "{\"asset\":{\"version\":\"2.0\"},\"scenes\":[{\"nodes\":[0]}],\"nodes\":[{\"mesh\":0}],"
        "\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":0},\"material\":0}]}],"
        "\"materials\":[{\"name\":\"Glass\"}],"
        "\"accessors\":[{\"bufferView\":0,\"componentType\":5126,\"count\":3,\"type\":\"VEC3\"}],"
        "\"bufferViews\":[{\"buffer\":0,\"byteLength\":36}],"
        "\"buffers\":[{\"byteLength\":36,\"uri\":\"data:application/octet-stream;base64,"
        "AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA\"}]}";
    pk_file model = {"model.gltf", {(const uint8_t *)triangle, sizeof triangle - 1}};
    pk_options options = pk_default_options();
    options.settings_path = ONLY_FILE;
    set_only_file(bytes);
    if (pk_read_settings(job, &options))
        build(job, model, options, bytes);
}

static void fuzz_script(pk_job *job, pk_bytes bytes)
{
    pk_read_texture_script(job, (pk_file){"textures.scf", bytes}, pk_gamecube_target.texture_rules,
                           &(pk_texture_recipe){0}, &(pk_texture_orders){0});
}

/* Each chunk first gets the checksum that fits it. */
static void fuzz_png(pk_job *job, pk_bytes bytes)
{
    enum { SIGNATURE_BYTES = 8, WORD_BYTES = 4 };
    uint8_t *mended = pk_duplicate(&job->arena, bytes.data, bytes.size, 1);
    pk_reader in = {.bytes = {mended, bytes.size}};
    pk_take(&in, SIGNATURE_BYTES);
    while (!in.overrun) {
        size_t size = (size_t)pk_get32(&in) + WORD_BYTES;
        const uint8_t *chunk = pk_take(&in, size + WORD_BYTES);
        if (chunk)
            pk_write32(mended + in.offset - WORD_BYTES, libdeflate_crc32(0, chunk, size));
    }
    pk_pixels pixels = {0};
    if (pk_starts_with(bytes, "\x89PNG") && pk_measure_image(job, "image", in.bytes, &pixels))
        pk_decode_plain_png(job, in.bytes, &pixels);
}

static void draw_frame(pk_job *job, const pk_file_format *format, pk_bytes bytes)
{
    pk_renderer renderer = {0};
    pk_view view = pk_default_options().view;
    view.show = (pk_show)choose(bytes, PK_SHOW_MARKERS + 1);
    if (!format->open_renderer(job, bytes, &renderer) ||
        !pk_choose_clip(job, &renderer.clips, renderer.clips.count ? "0" : NULL, &view) ||
        !renderer.draw(job, renderer.model, &view, pk_make_picture(&job->arena, &renderer)))
        return;
    if (renderer.estimate)
        renderer.estimate(job, renderer.model, &view, &(pk_frame_cost){0},
                          PK_NEW(&job->arena, pk_frame_cost, renderer.material_count));
}

/* What follows the mark becomes the file that the input refers to. */
static pk_bytes split_off_side_file(pk_arena *arena, pk_bytes bytes)
{
    static const char mark[] = "SIDEFILE";
    size_t size = 0, mark_bytes = strlen(mark);
    while (size < bytes.size &&
           !pk_starts_with((pk_bytes){bytes.data + size, bytes.size - size}, mark))
        size++;
    if (size < bytes.size)
        set_only_file((pk_bytes){bytes.data + size + mark_bytes, bytes.size - size - mark_bytes});
    return (pk_bytes){pk_duplicate(arena, bytes.data, size, 1), size};
}

/* Each function must check the bytes for itself, so each runs even if the last one failed. */
static void fuzz_format(pk_job *job, const pk_file_format *format, const char *ending,
                        pk_bytes bytes)
{
    if (format == &pk_t3d_format)
        bytes = split_off_side_file(&job->arena, bytes);
    if (!format->probe((pk_file){pk_format(&job->arena, "a.%s", ending), bytes}))
        return;
    job->subject = ONLY_FILE;
    pk_writer text = {.arena = &job->arena};
    pk_tree *report = pk_make_tree(&job->arena);
    if (format->describe(job, bytes, report))
        pk_print_json(&text, report);
    job->error = NULL;
    if (format->disassemble)
        format->disassemble(job, bytes, &text);
    job->error = NULL;
    pk_textures textures = {0};
    if (format->read_textures && format->read_textures(job, bytes, &textures))
        for (uint32_t i = 0; i < textures.count; i++)
            pk_decode_texture(job, &job->arena, &textures.items[i],
                              textures.items[i].level_count - 1);
    job->error = NULL;
    if (format->open_renderer)
        draw_frame(job, format, bytes);
}

static const struct target {
    const char *name;
    void (*parse)(pk_job *job, pk_bytes bytes); /* or else there is a format */
    const pk_file_format *format;
} targets[] = {
    {"gltf", fuzz_gltf},
    {"svg", fuzz_svg},
    {"settings", fuzz_settings},
    {"scf", fuzz_script},
    {"png", fuzz_png},
    {"tpl", .format = &pk_tpl_format},
    {"sprite", .format = &pk_sprite_format},
    {"t3dm", .format = &pk_t3d_format},
    {"letter", .format = &pk_letter_format},
    {"n64", .format = &pk_n64_model_format},
    {"gx", .format = &pk_gx_model_format},
    {"superfx", .format = &pk_sfx_model_format},
    {"n64-textures", .format = &pk_n64_texture_block_format},
    {"gx-textures", .format = &pk_gx_texture_block_format},
    {"clip", .format = &pk_clip_file_format},
    {"level", .format = &pk_level_file_format},
};

static const struct target *choose_target(void)
{
    const char *name = getenv("FUZZ_TARGET");
    for (size_t i = 0; name && i < PK_COUNT(targets); i++)
        if (strcmp(targets[i].name, name) == 0)
            return &targets[i];
    (void)fputs("FUZZ_TARGET names no target; use scripts/fuzz\n", stderr);
    _Exit(2);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const struct target *target = choose_target();
    pk_job job = pk_make_job();
    job.thread_count = 1;
    /* As pk_read_file gives it, with a zero byte after. */
    pk_bytes bytes = {memcpy(pk_allocate(&job.arena, size + 1, 1), data, size), size};
    set_only_file((pk_bytes){bytes.data, 0});
    if (target->parse)
        target->parse(&job, bytes);
    else
        fuzz_format(&job, target->format, target->name, bytes);
    pk_release(&job.arena);
    return 0;
}
