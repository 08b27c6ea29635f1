#include "target/texture_block.h"

#include "base/limits.h"

enum { ENTRY_BYTES = 24, SECTION_COUNT = 3 };

static size_t padded(const pk_texture_container *container, pk_bytes bytes)
{
    return pk_round_up(bytes.size, container->alignment);
}

/* Where the next texture's parts will lie. */
typedef struct cursor {
    size_t name, data;
} cursor;

static void put_entry(pk_writer *out, const pk_texture_container *container,
                      const pk_texture *texture, cursor *next)
{
    size_t palette_offset = next->data + padded(container, texture->texels);
    pk_put16(out, texture->width);
    pk_put16(out, texture->height);
    pk_put8(out, texture->format->number);
    pk_put8(out, texture->level_count);
    pk_put8(out, texture->wrap_u);
    pk_put8(out, texture->wrap_v);
    pk_put8(out, texture->nearest);
    pk_put8(out, texture->palette_format ? texture->palette_format->number : 0);
    pk_put16(out, texture->palette.size / PK_PALETTE_ENTRY_BYTES);
    pk_put32(out, next->data);
    pk_put32(out, texture->palette_format ? palette_offset : 0);
    pk_put32(out, next->name);
    next->data = palette_offset + padded(container, texture->palette);
    next->name += strlen(texture->name) + 1;
}

bool pk_write_texture_block(pk_job *job, const pk_texture_container *container,
                            pk_textures textures, const char *path, pk_artifact *artifact)
{
    pk_writer out = {.arena = &job->arena}, names = {.arena = &job->arena};
    for (uint32_t i = 0; i < textures.count; i++)
        pk_put_bytes(&names, textures.items[i].name, strlen(textures.items[i].name) + 1);
    pk_block_header header = {.kind = container->kind};
    pk_reserve_block_header(&out, SECTION_COUNT);

    pk_begin_section(&out, &header, "TEXS", 4);
    cursor next = {.name = out.size + (size_t)textures.count * ENTRY_BYTES};
    next.data = pk_round_up(next.name + names.size, container->alignment);
    for (uint32_t i = 0; i < textures.count; i++)
        put_entry(&out, container, &textures.items[i], &next);
    pk_end_section(&out, &header);
    if (next.data > PK_MAX_FILE_BYTES)
        return pk_fail(job, "the textures take over 1 GiB together; put them in several files");
    pk_reserve(&out, next.data - out.size);

    pk_begin_section(&out, &header, "NAME", 1);
    pk_put_bytes(&out, names.data, names.size);
    pk_end_section(&out, &header);

    pk_begin_section(&out, &header, "TEXL", container->alignment);
    for (uint32_t i = 0; i < textures.count; i++) {
        const pk_texture *texture = &textures.items[i];
        pk_put_bytes(&out, texture->texels.data, texture->texels.size);
        pk_pad_to(&out, container->alignment);
        pk_put_bytes(&out, texture->palette.data, texture->palette.size);
        pk_pad_to(&out, container->alignment);
    }
    pk_end_section(&out, &header);
    pk_file block = {path, pk_finish_block(&out, &header, container->alignment)};
    PK_PUSH(&job->arena, &artifact->files, block);
    return true;
}

static bool take_data(const pk_texture_container *container, pk_bytes block, uint32_t offset,
                      size_t size, pk_bytes *data)
{
    if (offset % container->alignment || !pk_contains(block, offset, size))
        return false;
    *data = (pk_bytes){block.data + offset, size};
    return true;
}

/* Gives what is wrong with the entry, or NULL. */
static const char *read_entry(pk_arena *arena, const pk_texture_container *container, pk_reader *in,
                              pk_texture *texture)
{
    const pk_texture_rules *rules = container->rules;
    texture->width = pk_get16(in);
    texture->height = pk_get16(in);
    texture->format = pk_texel_format_numbered(rules, pk_get8(in));
    texture->level_count = pk_get8(in);
    texture->wrap_u = pk_get8(in);
    texture->wrap_v = pk_get8(in);
    texture->nearest = pk_get8(in);
    const pk_palette_format *palette_format = pk_palette_format_numbered(rules, pk_get8(in));
    size_t palette_bytes = (size_t)pk_get16(in) * PK_PALETTE_ENTRY_BYTES;
    uint32_t texels = pk_get32(in), palette = pk_get32(in), name = pk_get32(in);

    if (!texture->format || (texture->format->palette_entries && !palette_format))
        return "has a format that the console lacks";
    if (pk_min(texture->width, texture->height) < 1 || texture->level_count < 1 ||
        pk_max(texture->width, texture->height) > rules->longest_side ||
        texture->level_count > rules->most_levels)
        return "has a size or a number of levels that the console cannot take";
    if (texture->wrap_u > PK_WRAP_MIRROR || texture->wrap_v > PK_WRAP_MIRROR)
        return "has an unknown wrap mode";
    if (!take_data(container, in->bytes, texels, pk_level_offset(texture, texture->level_count),
                   &texture->texels))
        return "has texels that are misaligned or leave the block";
    if (texture->format->palette_entries) {
        texture->palette_format = palette_format;
        if (!take_data(container, in->bytes, palette, palette_bytes, &texture->palette))
            return "has a palette that is misaligned or leaves the block";
    }
    if (!pk_contains(in->bytes, name, 1))
        return "has a name that leaves the block";
    const char *text = (const char *)in->bytes.data + name;
    size_t room = pk_min((int)(in->bytes.size - name), PK_LONGEST_TEXTURE_NAME);
    texture->name = pk_printable(arena, text, pk_length_within(text, room));
    return NULL;
}

static bool read_block(pk_job *job, const pk_texture_container *container, pk_bytes bytes,
                       pk_block_header *header, pk_textures *textures)
{
    *textures = (pk_textures){0};
    if (!pk_read_block_header(job, bytes, header))
        return false;
    const pk_section *table = pk_find_section(header, "TEXS");
    if (!table || table->size_bytes < ENTRY_BYTES)
        return pk_fail(job, "the block lists no textures; build it again");
    pk_reader in = {.bytes = {bytes.data, header->size_bytes}, .offset = table->offset};
    for (uint32_t i = 0; i < table->size_bytes / ENTRY_BYTES; i++) {
        size_t at = in.offset;
        pk_texture texture = {0};
        const char *problem = read_entry(&job->arena, container, &in, &texture);
        if (problem)
            return pk_fail(job, "at offset 0x%zX: texture %u %s; build it again", at, i, problem);
        PK_PUSH(&job->arena, textures, texture);
    }
    return true;
}

bool pk_read_texture_block(pk_job *job, const pk_texture_container *container, pk_bytes bytes,
                           pk_textures *textures)
{
    pk_block_header header;
    return read_block(job, container, bytes, &header, textures);
}

bool pk_describe_texture_block(pk_job *job, const pk_texture_container *container, pk_bytes bytes,
                               pk_tree *report)
{
    pk_block_header header;
    pk_textures textures;
    if (!read_block(job, container, bytes, &header, &textures))
        return false;
    pk_describe_block_header(&header, report);
    pk_describe_textures(textures, report);
    return true;
}
