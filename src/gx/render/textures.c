#include "gx/render/textures.h"

pk_gx_memory pk_gx_map_memory(pk_arena *arena, pk_bytes bytes, pk_textures textures)
{
    pk_gx_memory memory = {bytes, PK_NEW(arena, pk_gx_image, textures.count), textures.count};
    for (uint32_t i = 0; i < textures.count; i++) {
        const pk_texture *texture = &textures.items[i];
        pk_gx_image *image = &memory.images[i];
        image->texture = texture;
        image->span = 2 * texture->width * texture->height;
        size_t texel_count = image->span - (image->span >> texture->level_count);
        image->texels = PK_NEW(arena, pk_rgba, texel_count);
        atomic_init(&image->finest_level, texture->level_count);
        mtx_init(&image->lock, mtx_plain);
    }
    return memory;
}

void pk_gx_decode_levels(pk_job *job, pk_gx_image *image, int level)
{
    if (level >= image->finest_level)
        return;
    mtx_lock(&image->lock);
    for (int next = image->finest_level - 1; next >= level; next--) {
        pk_arena scratch = pk_scratch(&job->arena);
        pk_pixels pixels = pk_decode_texture(job, &scratch, image->texture, next);
        memcpy(image->texels + image->span - (image->span >> next), pixels.rgba,
               sizeof(pk_rgba) * pixels.width * pixels.height);
        pk_release(&scratch);
        image->finest_level = next;
    }
    mtx_unlock(&image->lock);
}
