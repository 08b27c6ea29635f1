/* Textures to PNG files. */
#include "base/limits.h"
#include "base/parallel.h"
#include "driver/textures.h"
#include "texture/png.h"

typedef struct picture {
    const pk_texture *texture;
    int level;
    pk_file file;
} picture;

static void draw_picture(pk_job *job, void *pictures, uint32_t index)
{
    picture *wanted = (picture *)pictures + index;
    pk_arena scratch = pk_scratch(&job->arena);
    pk_pixels pixels = pk_decode_texture(job, &scratch, wanted->texture, wanted->level);
    wanted->file.bytes = pk_encode_png(job, pixels);
    pk_release(&scratch);
}

static const char *picture_path(pk_arena *arena, const char *path, pk_textures textures,
                                uint32_t index, int level)
{
    const char *ending = pk_path_ending(path);
    pk_writer out = {.arena = arena};
    pk_put_bytes(&out, path, strlen(path) - strlen(ending));
    if (textures.count > 1)
        pk_print(&out, ".img%u", index);
    if (textures.items[index].level_count > 1)
        pk_print(&out, ".mip%d", level);
    pk_put_text(&out, ending);
    return pk_written_text(&out);
}

bool pk_write_texture_pictures(pk_job *job, pk_textures textures, const char *path,
                               pk_artifact *artifact)
{
    PK_LIST(picture) pictures = {0};
    size_t area = 0;
    for (uint32_t i = 0; i < textures.count; i++) {
        const pk_texture *texture = &textures.items[i];
        area += (size_t)texture->width * texture->height;
        if (area > PK_MAX_MODEL_PIXELS)
            return pk_fail(job, "the textures have over %d pixels in all", PK_MAX_MODEL_PIXELS);
        for (int level = 0; level < texture->level_count; level++) {
            pk_file file = {picture_path(&job->arena, path, textures, i, level)};
            PK_PUSH(&job->arena, &pictures, (picture){texture, level, file});
        }
    }
    if (!pk_parallel_for(job, pictures.count, draw_picture, pictures.items))
        return false;
    for (uint32_t i = 0; i < pictures.count; i++)
        PK_PUSH(&job->arena, &artifact->files, pictures.items[i].file);
    if (pictures.count > 1)
        pk_note(job, "there are %u pictures, from '%s' to '%s'", pictures.count,
                pictures.items[0].file.path, pictures.items[pictures.count - 1].file.path);
    return true;
}
