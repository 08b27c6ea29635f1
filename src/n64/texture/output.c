#include "n64/texture/output.h"

#include "n64/format/tmem.h"
#include "n64/texture/formats.h"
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
        uint32_t size = pk_n64_image_size(texture->format), words = 0;
        for (int level = 0; level < texture->level_count; level++)
            words += pk_tile_line_words(size, pk_level_side(texture->width, level)) *
                     pk_level_side(texture->height, level);
        uint32_t limit = pk_tmem_limit_words(size, texture->palette_format != NULL);
        uint32_t word_bytes = PK_TMEM_WORD_BYTES * (size == PK_G_IM_SIZ_32B ? 2 : 1);
        if (words > limit)
            pk_note(job,
                    "'%s' does not fit TMEM in one load: %dx%d %s takes %u bytes of %u; draw it in "
                    "strips, or let 'polykiln build' fit it to a model",
                    texture->name, texture->width, texture->height, texture->format->name,
                    words * word_bytes, limit * word_bytes);
    }
}

static bool write_block(pk_job *job, pk_textures textures, const char *path, pk_artifact *artifact)
{
    note_tmem_use(job, textures);
    return pk_write_texture_block(job, &container, textures, path, artifact);
}

static bool write_source(pk_job *job, pk_textures textures, const char *path, pk_artifact *artifact)
{
    note_tmem_use(job, textures);
    pk_write_texture_source(job, &container, textures, path, artifact);
    return true;
}

const pk_texture_form pk_n64_texture_forms[] = {{".bin", write_block}, {".c", write_source}, {0}};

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
