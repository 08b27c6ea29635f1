#include "n64/texture/output.h"

#include "n64/format/tmem.h"
#include "n64/texture/formats.h"
#include "n64/texture/sprite.h"
#include "target/texture_block.h"

static void define_format(pk_writer *header, const char *prefix, const pk_texture *texture)
{
    static const char *const names[] = {[PK_G_IM_FMT_RGBA] = "RGBA",
                                        [PK_G_IM_FMT_CI] = "CI",
                                        [PK_G_IM_FMT_IA] = "IA",
                                        [PK_G_IM_FMT_I] = "I"};
    const pk_texel_format *format = texture->format;
    pk_print(header, "#define %s_FORMAT G_IM_FMT_%s\n", prefix, names[pk_n64_image_format(format)]);
    pk_print(header, "#define %s_SIZE G_IM_SIZ_%db\n", prefix, format->bits);
    pk_print(header, "#define %s_ROW_TEXELS %zu\n", prefix,
             pk_round_up(texture->width, format->tile_width));
    if (texture->palette_format)
        pk_print(header, "#define %s_PALETTE_FORMAT G_TT_%s\n", prefix,
                 texture->palette_format->name);
}

static const pk_texture_container container = {PK_BLOCK_N64_TEXTURES, &pk_n64_texture_rules,
                                               PK_TMEM_WORD_BYTES, define_format};

/* A larger texture is legal: 2D code draws it in strips. */
static void note_tmem_use(pk_job *job, pk_textures textures)
{
    for (uint32_t i = 0; i < textures.count; i++) {
        const pk_texture *texture = &textures.items[i];
        uint32_t used_bytes = pk_n64_tmem_bytes(texture),
                 limit_bytes = pk_n64_tmem_limit_bytes(texture);
        if (used_bytes > limit_bytes)
            pk_note(job,
                    "'%s' does not fit TMEM in one load: %dx%d %s takes %u bytes of %u; draw it in "
                    "strips, or let 'polykiln build' fit it to a model",
                    texture->name, texture->width, texture->height, texture->format->name,
                    used_bytes, limit_bytes);
    }
}

static bool write_block(pk_job *job, pk_textures textures, const pk_request *request,
                        pk_artifact *artifact)
{
    note_tmem_use(job, textures);
    return pk_write_texture_block(job, &container, textures, request->output_path, artifact);
}

static bool write_source(pk_job *job, pk_textures textures, const pk_request *request,
                         pk_artifact *artifact)
{
    note_tmem_use(job, textures);
    pk_write_texture_source(job, &container, textures, request->output_path, artifact);
    return true;
}

static bool write_sprite(pk_job *job, pk_textures textures, const pk_request *request,
                         pk_artifact *artifact)
{
    if (textures.count > 1)
        return pk_fail(job, "a .sprite holds one image, and %u were given; convert each by itself",
                       textures.count);
    pk_file file = {.path = request->output_path};
    if (!pk_encode_sprite(job, textures.items, request->options->sprite_version, &file.bytes))
        return false;
    PK_PUSH(&job->arena, &artifact->files, file);
    return true;
}

const pk_texture_form pk_n64_texture_forms[] = {
    {".bin", write_block}, {".c", write_source}, {".sprite", write_sprite}, {0}};

static bool probe(pk_file file)
{
    return pk_is_block(file.bytes, container.kind);
}

static bool describe(pk_job *job, pk_bytes bytes, pk_tree *report)
{
    pk_add_text(report, "format", "N64 textures");
    return pk_describe_texture_block(job, &container, bytes, report);
}

static bool read_textures(pk_job *job, pk_bytes bytes, pk_textures *textures)
{
    return pk_read_texture_block(job, &container, bytes, textures);
}

const pk_file_format pk_n64_texture_block_format = {
    .probe = probe,
    .describe = describe,
    .read_textures = read_textures,
};
