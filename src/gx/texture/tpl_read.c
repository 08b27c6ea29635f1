#include "gx/texture/tpl.h"

#include "base/limits.h"
#include "gx/texture/formats.h"
#include "runtime/gx/bare/gccore.h"
#include "runtime/gx/registers.h"

/* A table entry and its image's header, as the file has them. */
typedef struct image {
    uint32_t number, header_offset, palette_header_offset;
    uint32_t width, height, format, texel_offset, wrap_s, wrap_t, mag_filter, last_level;
} image;

static bool read_image(pk_job *job, pk_reader *table, uint32_t number, image *found)
{
    *found = (image){.number = number};
    size_t entry_offset = table->offset;
    found->header_offset = pk_get32(table);
    found->palette_header_offset = pk_get32(table);
    if (!pk_contains(table->bytes, found->header_offset, PK_TPL_IMAGE_HEADER_BYTES))
        return pk_fail(job, "at offset 0x%zX: the header of image %u lies outside the file",
                       entry_offset, number);
    pk_reader in = {.bytes = table->bytes, .offset = found->header_offset};
    found->height = pk_get16(&in);
    found->width = pk_get16(&in);
    found->format = pk_get32(&in);
    found->texel_offset = pk_get32(&in);
    found->wrap_s = pk_get32(&in);
    found->wrap_t = pk_get32(&in);
    pk_take(&in, 4); /* the filter for minifying */
    found->mag_filter = pk_get32(&in);
    pk_take(&in, 6); /* the LOD bias, edge LOD and the first level */
    found->last_level = pk_get8(&in);
    return true;
}

static bool refuse(pk_job *job, const image *source, const char *cause)
{
    return pk_fail(job, "at offset 0x%X: image %u %s", source->header_offset, source->number,
                   cause);
}

static bool read_shape(pk_job *job, const image *source, pk_texture *texture)
{
    *texture = (pk_texture){
        .format = pk_texel_format_numbered(&pk_gx_texture_rules, (int)source->format),
        .width = (int)source->width,
        .height = (int)source->height,
        .level_count = 1,
        .wrap_u = pk_wrap_from_gx(source->wrap_s),
        .wrap_v = pk_wrap_from_gx(source->wrap_t),
        .nearest = source->mag_filter == GX_NEAR,
    };
    if (!texture->format)
        return refuse(job, source,
                      pk_format(&job->arena, "has format %u, which GX lacks", source->format));
    if (source->wrap_s > GX_MIRROR || source->wrap_t > GX_MIRROR)
        return refuse(job, source, "has a wrap mode that GX lacks");
    int longest = pk_max(texture->width, texture->height);
    if (!source->width || !source->height || longest > PK_MAX_IMAGE_SIDE ||
        source->width * source->height > PK_MAX_IMAGE_PIXELS)
        return refuse(job, source,
                      pk_format(&job->arena, "is %u x %u, and GX takes sides from 1 to %d",
                                source->width, source->height, PK_GX_LONGEST_SIDE));
    if (longest > PK_GX_LONGEST_SIDE)
        pk_note(job, "image %u is %u x %u, and GX cannot draw a side over %d", source->number,
                source->width, source->height, PK_GX_LONGEST_SIDE);
    int listed = pk_min((int)source->last_level + 1, PK_MAX_LEVELS);
    while (texture->level_count < listed && longest >> texture->level_count)
        texture->level_count++;
    return true;
}

/* gxtexconv lists CMPR levels that are smaller than one block, and leaves them out. */
static void drop_unwritten_levels(pk_job *job, const image *source, size_t room_bytes,
                                  pk_texture *texture)
{
    enum { BLOCK_SIDE = 4 };
    int listed = texture->level_count, shortest = pk_min(texture->width, texture->height);
    while (texture->format->number == GX_TF_CMPR && texture->level_count > 1 &&
           pk_level_side(shortest, texture->level_count - 1) < BLOCK_SIDE &&
           pk_level_offset(texture, texture->level_count) > room_bytes)
        texture->level_count--;
    if (texture->level_count < listed)
        pk_note(job, "image %u lists %d levels and holds %d, so GX would show other data from afar",
                source->number, listed, texture->level_count);
}

/* `next` is the image after this one, or NULL. */
static bool read_texels(pk_job *job, pk_bytes file, const image *source, const image *next,
                        pk_texture *texture)
{
    size_t start = source->texel_offset, end = file.size;
    if (next && next->texel_offset > start && next->texel_offset < end)
        end = next->texel_offset;
    if (start < end)
        drop_unwritten_levels(job, source, end - start, texture);
    size_t size = pk_level_offset(texture, texture->level_count);
    if (!pk_contains(file, start, size))
        return refuse(job, source,
                      pk_format(&job->arena,
                                "needs %zu bytes of texels from offset 0x%zX, which leaves the "
                                "file; it is cut off or damaged",
                                size, start));
    if (start % PK_GX_ALIGNMENT)
        pk_note(job, "image %u is not aligned to %d bytes, so GX would show it scrambled",
                source->number, PK_GX_ALIGNMENT);
    texture->texels = (pk_bytes){file.data + start, size};
    return true;
}

static bool read_palette(pk_job *job, pk_bytes file, const image *source, pk_texture *texture)
{
    if (!source->palette_header_offset)
        return refuse(job, source, "needs a palette and has none");
    if (!pk_contains(file, source->palette_header_offset, PK_TPL_PALETTE_HEADER_BYTES))
        return refuse(job, source, "has a palette header that lies outside the file");
    pk_reader in = {.bytes = file, .offset = source->palette_header_offset};
    int entries = pk_get16(&in);
    pk_take(&in, 2);
    texture->palette_format = pk_palette_format_numbered(&pk_gx_texture_rules, (int)pk_get32(&in));
    uint32_t offset = pk_get32(&in);
    if (!texture->palette_format)
        return refuse(job, source, "has a palette format that GX lacks");
    if (entries == 0)
        return refuse(job, source, "has an empty palette");
    if (!pk_contains(file, offset, entries * PK_PALETTE_ENTRY_BYTES))
        return refuse(job, source, "has a palette that leaves the file; it is cut off or damaged");
    /* gxtexconv gives C4 a palette of 256. */
    size_t reachable = pk_min(entries, texture->format->palette_entries);
    texture->palette = (pk_bytes){file.data + offset, reachable * PK_PALETTE_ENTRY_BYTES};
    return true;
}

static bool read_table(pk_job *job, pk_bytes file, image **images, uint32_t *count)
{
    pk_reader in = {.bytes = file};
    uint32_t magic = pk_get32(&in);
    *count = pk_get32(&in);
    uint32_t table_offset = pk_get32(&in);
    if (in.overrun)
        return pk_fail(job, "the TPL is cut off inside its header");
    if (magic != PK_TPL_MAGIC)
        return pk_fail(job, "at offset 0x0: this does not start as a TPL does; it is another kind "
                            "of file, compressed or damaged");
    if (*count == 0 || *count > PK_TPL_MOST_IMAGES)
        return pk_fail(job, "at offset 0x4: the TPL lists %u images, and polykiln reads 1 to %d",
                       *count, PK_TPL_MOST_IMAGES);
    if (!pk_contains(file, table_offset, *count * PK_TPL_ENTRY_BYTES))
        return pk_fail(job, "at offset 0x8: the table of %u images leaves the file", *count);
    in.offset = table_offset;
    *images = PK_NEW(&job->arena, image, *count);
    for (uint32_t i = 0; i < *count; i++)
        if (!read_image(job, &in, i, &(*images)[i]))
            return false;
    return true;
}

bool pk_read_tpl(pk_job *job, pk_bytes bytes, pk_textures *textures)
{
    *textures = (pk_textures){0};
    image *images = NULL;
    uint32_t count = 0;
    if (!read_table(job, bytes, &images, &count))
        return false;
    /* Images may share texels, so the file's size does not bound the work of decoding them. */
    size_t pixel_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        pk_texture texture;
        if (!read_shape(job, &images[i], &texture) ||
            !read_texels(job, bytes, &images[i], i + 1 < count ? &images[i + 1] : NULL, &texture) ||
            (texture.format->palette_entries && !read_palette(job, bytes, &images[i], &texture)))
            return false;
        pixel_count += (size_t)texture.width * texture.height;
        if (pixel_count > PK_MAX_MODEL_PIXELS)
            return pk_fail(job, "the TPL's images have over %d pixels in all, which is the limit",
                           PK_MAX_MODEL_PIXELS);
        PK_PUSH(&job->arena, textures, texture);
    }
    return true;
}

/* By its ending too, so that a damaged file is told what is wrong with it as a TPL. */
static bool probe(pk_file file)
{
    return (file.bytes.size >= 4 && pk_read32(file.bytes.data) == PK_TPL_MAGIC) ||
           pk_has_ending(file.path, ".tpl");
}

static bool describe(pk_job *job, pk_bytes bytes, pk_tree *report)
{
    pk_textures textures;
    if (!pk_read_tpl(job, bytes, &textures))
        return false;
    pk_add_text(report, "format", "TPL");
    pk_add_integer(report, "bytes", (int64_t)bytes.size);
    pk_describe_textures(textures, report);
    return true;
}

static bool list_contents(pk_job *job, pk_bytes bytes, pk_writer *listing)
{
    pk_textures textures;
    if (!pk_read_tpl(job, bytes, &textures))
        return false;
    for (uint32_t i = 0; i < textures.count; i++) {
        const pk_texture *texture = &textures.items[i];
        for (int level = 0; level < texture->level_count; level++)
            pk_print(listing, "%08zX  image %u, level %d: %s, %d x %d\n",
                     (size_t)(texture->texels.data - bytes.data) + pk_level_offset(texture, level),
                     i, level, texture->format->name, pk_level_side(texture->width, level),
                     pk_level_side(texture->height, level));
        if (texture->palette_format)
            pk_print(listing, "%08zX  image %u, palette: %s, %zu entries\n",
                     (size_t)(texture->palette.data - bytes.data), i, texture->palette_format->name,
                     texture->palette.size / PK_PALETTE_ENTRY_BYTES);
    }
    return true;
}

const pk_file_format pk_tpl_format = {
    .probe = probe,
    .describe = describe,
    .disassemble = list_contents,
    .read_textures = pk_read_tpl,
};
