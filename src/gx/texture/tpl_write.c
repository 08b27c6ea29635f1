/* libogc takes the table to follow the file's header, whatever that says, and turns each header's
 * offsets into pointers in place, so no two images may share one. */
#include "gx/texture/tpl.h"

#include "gx/texture/formats.h"
#include "runtime/gx/registers.h"
#include "target/c_source.h"

/* Adds data at the alignment that GX needs, and gives its offset in the file. */
static uint32_t put_data(pk_writer *file, pk_bytes data)
{
    uint32_t offset = (uint32_t)file->size;
    pk_put_bytes(file, data.data, data.size);
    pk_pad_to(file, PK_GX_ALIGNMENT);
    return offset;
}

static void put_image(pk_writer *headers, pk_writer *file, const pk_texture *texture)
{
    pk_put16(headers, texture->height);
    pk_put16(headers, texture->width);
    pk_put32(headers, texture->format->number);
    pk_put32(headers, put_data(file, texture->texels));
    pk_put32(headers, pk_gx_wrap(texture->wrap_u));
    pk_put32(headers, pk_gx_wrap(texture->wrap_v));
    pk_put32(headers, pk_gx_min_filter(texture));
    pk_put32(headers, pk_gx_mag_filter(texture));
    pk_put_float(headers, 0); /* the LOD bias */
    pk_put_zeros(headers, 2); /* edge LOD, and the first level */
    pk_put8(headers, texture->level_count - 1);
    pk_put8(headers, 0);
}

/* GX loads 16 entries at a time, so the padding counts as entries. */
static void put_palette(pk_writer *headers, pk_writer *file, const pk_texture *texture)
{
    pk_put16(headers, pk_round_up(texture->palette.size, PK_GX_ALIGNMENT) / PK_PALETTE_ENTRY_BYTES);
    pk_put16(headers, 0);
    pk_put32(headers, texture->palette_format->number);
    pk_put32(headers, put_data(file, texture->palette));
}

static size_t header_bytes(const pk_texture *texture)
{
    return PK_TPL_IMAGE_HEADER_BYTES + (texture->palette_format ? PK_TPL_PALETTE_HEADER_BYTES : 0);
}

pk_bytes pk_encode_tpl(pk_arena *arena, pk_textures textures)
{
    pk_writer headers = {.arena = arena}, file = {.arena = arena};
    pk_put32(&headers, PK_TPL_MAGIC);
    pk_put32(&headers, textures.count);
    pk_put32(&headers, PK_TPL_HEADER_BYTES);
    size_t offset = headers.size + textures.count * PK_TPL_ENTRY_BYTES;
    for (uint32_t i = 0; i < textures.count; i++) {
        const pk_texture *texture = &textures.items[i];
        pk_put32(&headers, offset);
        pk_put32(&headers, texture->palette_format ? offset + PK_TPL_IMAGE_HEADER_BYTES : 0);
        offset += header_bytes(texture);
    }

    pk_put_zeros(&file, pk_round_up(offset, PK_GX_ALIGNMENT));
    for (uint32_t i = 0; i < textures.count; i++) {
        put_image(&headers, &file, &textures.items[i]);
        if (textures.items[i].palette_format)
            put_palette(&headers, &file, &textures.items[i]);
    }
    memcpy(file.data, headers.data, headers.size);
    return pk_written(&file);
}

bool pk_write_tpl(pk_job *job, pk_textures textures, const char *path, pk_artifact *artifact)
{
    if (textures.count > PK_TPL_MOST_IMAGES)
        return pk_fail(job, "a TPL holds at most %d images; split them over several",
                       PK_TPL_MOST_IMAGES);
    pk_c_files files = pk_begin_c_files(&job->arena, path, "");
    /* The ids have no prefix, so one of them may well be the file's own name. */
    pk_c_names ids = {.arena = &job->arena};
    pk_put_c_comment(&files.header, "The images' numbers, for TPL_GetTexture.");
    pk_put8(&files.header, '\n');
    for (uint32_t i = 0; i < textures.count; i++) {
        const char *name = textures.items[i].name;
        pk_print(&files.header, "#define %s %u\n", pk_c_identifier(&ids, name ? name : ""), i);
    }
    pk_end_c_header(&files);
    PK_PUSH(&job->arena, &artifact->files, (pk_file){path, pk_encode_tpl(&job->arena, textures)});
    pk_add_c_header(&job->arena, &files, artifact);
    return true;
}
