#include "n64/tiny3d/assets.h"

#include "n64/texture/formats.h"
#include "n64/texture/sprite.h"
#include "n64/tiny3d/stream.h"

#define ROM "rom:/"
#define PACKED_FOLDER "filesystem/"

/* What follows the last folder of that name in a path, or NULL. */
static const char *within_packed_folder(const char *path)
{
    const char *rest = NULL;
    for (const char *at = path; (at = strstr(at, PACKED_FOLDER)); at++)
        if (at == path || at[-1] == '/')
            rest = at + strlen(PACKED_FOLDER);
    return rest;
}

static const char *without_rom(const char *path)
{
    return strncmp(path, ROM, strlen(ROM)) == 0 ? path + strlen(ROM) : path;
}

const char *pk_t3d_add_asset(const pk_t3d_outlet *outlet, const char *suffix, pk_bytes bytes)
{
    pk_arena *arena = &outlet->job->arena;
    const char *model = outlet->request->output_path,
               *folder = outlet->request->options->rom_folder;
    const char *path = pk_replace_ending(arena, model, suffix);
    PK_PUSH(arena, &outlet->artifact->files, (pk_file){path, bytes});
    if (!folder) {
        const char *packed = within_packed_folder(path);
        return pk_format(arena, ROM "%s", packed ? packed : pk_path_name(path));
    }
    folder = without_rom(folder);
    folder += strspn(folder, "/");
    bool needs_slash = *folder && folder[strlen(folder) - 1] != '/';
    return pk_format(arena, ROM "%s%s%s", folder, needs_slash ? "/" : "", pk_path_name(path));
}

typedef struct asset_finder {
    pk_job *job;
    const char *model;
    const pk_artifact *built;
} asset_finder;

/* Makes the file the job's subject. It is never outside the packed folder or the model's own. */
static bool read_asset(const asset_finder *finder, const char *rom_path, pk_bytes *bytes)
{
    for (uint32_t i = 0; finder->built && i < finder->built->files.count; i++) {
        pk_file file = finder->built->files.items[i];
        *bytes = file.bytes;
        if (strcmp(pk_path_name(file.path), pk_path_name(rom_path)) == 0)
            return true;
    }
    pk_job *job = finder->job;
    pk_arena *arena = &job->arena;
    const char *model = finder->model;
    const char *beside =
        pk_format(arena, "%s%s", pk_path_folder(arena, model), pk_path_name(rom_path));
    const char *packed = within_packed_folder(model), *in_place = beside;
    if (packed && !strstr(rom_path, ".."))
        in_place = pk_format(arena, "%.*s%s", (int)(packed - model), model, without_rom(rom_path));
    const char *found = pk_is_regular_file(in_place) ? in_place : beside;
    job->subject = model;
    if (!pk_is_regular_file(found))
        return pk_fail(job, "cannot find '%s'; looked for %s%s", rom_path,
                       strcmp(in_place, beside) != 0 ? pk_format(arena, "%s and ", in_place) : "",
                       beside);
    job->subject = found;
    return pk_read_file(job, arena, found, bytes);
}

static uint32_t find_sprite(const asset_finder *finder, const char *path, pk_t3d_bundle *bundle)
{
    pk_job *job = finder->job;
    for (uint32_t i = 0; i < bundle->sprites.count; i++)
        if (strcmp(bundle->sprites.items[i].name, path) == 0)
            return i;
    pk_bytes bytes = {0};
    pk_texture sprite;
    if (!read_asset(finder, path, &bytes) || !pk_read_sprite(job, bytes, &sprite))
        return PK_NONE;
    if (pk_n64_tmem_bytes(&sprite) > pk_n64_tmem_limit_bytes(&sprite))
        pk_fail(job, "the sprite does not fit TMEM, so libdragon stops when the model is drawn");
    sprite.name = path;
    bundle->sprite_bytes += bytes.size;
    PK_PUSH(&job->arena, &bundle->sprites, sprite);
    return bundle->sprites.count - 1;
}

bool pk_t3d_open(pk_job *job, pk_bytes file, const pk_artifact *built, pk_t3d_bundle *bundle)
{
    *bundle = (pk_t3d_bundle){0};
    pk_t3d_model *model = &bundle->model;
    if (!pk_t3d_read(job, file, model))
        return false;
    const char *subject = job->subject;
    const asset_finder finder = {job, subject ? subject : "", built};
    bundle->sprites_of =
        pk_allocate(&job->arena, model->materials.count, sizeof *bundle->sprites_of);
    for (uint32_t i = 0; i < model->materials.count && !job->error; i++) {
        for (int tile = 0; tile < PK_T3D_TEXTURES; tile++) {
            const pk_t3d_texture *texture = &model->materials.items[i].textures[tile];
            bundle->sprites_of[i][tile] = texture->path && !texture->reference
                                              ? find_sprite(&finder, texture->path, bundle)
                                              : PK_NONE;
        }
    }
    for (uint32_t i = 0; i < model->clips.count && !job->error; i++) {
        pk_bytes stream = {0};
        if (read_asset(&finder, model->clips.items[i].path, &stream))
            pk_t3d_read_stream(job, stream, &model->clips.items[i]);
        bundle->stream_bytes += stream.size;
    }
    job->subject = subject;
    return !job->error;
}
