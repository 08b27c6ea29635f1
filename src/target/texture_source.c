/* Textures as aligned C arrays, with a header that gives their sizes and formats. */
#include "target/c_source.h"
#include "target/texture_block.h"

static void declare(pk_c_files *files, const pk_texture_container *container,
                    const pk_texture *texture, const char *name)
{
    pk_writer *out = &files->header;
    const char *macro = pk_c_macro_name(out->arena, name);
    pk_put_c_comment(out, pk_format(out->arena, "%s: %s", texture->name, texture->format->name));
    pk_print(out, "\n#define %s_WIDTH %d\n#define %s_HEIGHT %d\n#define %s_LEVELS %d\n", macro,
             texture->width, macro, texture->height, macro, texture->level_count);
    for (int level = 1; level < texture->level_count; level++)
        pk_print(out, "#define %s_LEVEL%d_OFFSET %zu\n", macro, level,
                 pk_level_offset(texture, level));
    container->define_format(out, macro, texture);
    pk_print(out, "extern const unsigned char %s_texels[%zu];\n", name, texture->texels.size);
    if (texture->palette_format) {
        pk_print(out, "#define %s_PALETTE_ENTRIES %zu\n", macro,
                 texture->palette.size / PK_PALETTE_ENTRY_BYTES);
        pk_print(out, "extern const unsigned char %s_palette[%zu];\n", name,
                 pk_round_up(texture->palette.size, container->alignment));
    }
    pk_put8(out, '\n');
}

static void define(pk_writer *out, const pk_texture_container *container, const char *name,
                   const char *part, pk_bytes bytes)
{
    pk_put8(out, '\n');
    pk_put_c_array(out, pk_format(out->arena, "%s_%s", name, part), bytes, container->alignment);
}

void pk_write_texture_source(pk_job *job, const pk_texture_container *container,
                             pk_textures textures, const char *path, pk_artifact *artifact)
{
    pk_arena *arena = &job->arena;
    pk_c_files files = pk_begin_c_files(arena, path, "");
    const char **names = PK_NEW(arena, const char *, textures.count);
    for (uint32_t i = 0; i < textures.count; i++) {
        const char *joined = pk_format(arena, "%s_%s", files.prefix, textures.items[i].name);
        names[i] = textures.count == 1 ? files.prefix : pk_c_identifier(&files.names, joined);
        declare(&files, container, &textures.items[i], names[i]);
    }
    pk_end_c_header(&files);
    for (uint32_t i = 0; i < textures.count; i++) {
        define(&files.source, container, names[i], "texels", textures.items[i].texels);
        if (textures.items[i].palette_format)
            define(&files.source, container, names[i], "palette", textures.items[i].palette);
    }
    pk_add_c_files(arena, &files, artifact);
}
