/* Gives a scene's materials their pixels. Every file is found and measured before any is decoded,
 * so that a missing or oversized one is reported at once. */
#include "import/image.h"

#include "base/limits.h"
#include "base/name_table.h"
#include "base/parallel.h"
#include "base/platform.h"
#include "import/find.h"
#include "import/image_alpha.h"

/* Fewer pixels than this decode in about the time that it takes to start a thread. */
enum { PIXELS_WORTH_THREADS = 256 * 256 };

typedef struct image_file {
    uint32_t image;
    pk_bytes bytes;
} image_file;

typedef struct loader {
    pk_job *job;
    pk_scene *scene;
    const char *model_path;
    bool placeholders;
    pk_arena scratch;
    uint32_t *stand_ins; /* for each image that was opened, the first with the same source */
    pk_name_table images_by_source; /* one more than each index */
    PK_LIST(image_file) files;
    uint64_t pixel_count, file_bytes;
} loader;

static pk_pixels make_checker(pk_arena *arena)
{
    enum { SIDE = 16, SQUARE = 4 };
    const pk_rgba magenta = {255, 0, 255, 255}, charcoal = {32, 32, 32, 255};
    pk_pixels checker = {SIDE, SIDE, PK_NEW(arena, pk_rgba, SIDE * SIDE)};
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            checker.rgba[y * SIDE + x] = (x / SQUARE + y / SQUARE) % 2 ? charcoal : magenta;
    return checker;
}

/* Deals with the error that `image` has just caused. */
static void replace_or_fail(pk_job *job, bool placeholders, pk_image *image)
{
    if (!placeholders) {
        job->error = pk_format(&job->arena, "%s, or use --placeholders", job->error);
        return;
    }
    const char *note = pk_format(&job->arena, "%s (a checker stands in for it)", job->error);
    PK_PUSH(&job->arena, &job->notes, note);
    job->error = NULL;
    image->pixels = make_checker(&job->arena);
}

/* The first image that was offered with this source. */
static uint32_t first_from(loader *load, const char *source, uint32_t image)
{
    uint32_t *known = pk_name_value(&load->images_by_source, source);
    if (!*known)
        *known = image + 1;
    return *known - 1;
}

static bool count_pixels(loader *load, const pk_pixels *size)
{
    load->pixel_count += (uint64_t)size->width * (uint64_t)size->height;
    return load->pixel_count <= PK_MAX_MODEL_PIXELS ||
           pk_fail(load->job, "the textures are past the limit of %d pixels in all; shrink them",
                   PK_MAX_MODEL_PIXELS);
}

/* A plain image packs into next to nothing, so small files get less than the general limit. */
static bool check_proportion(const loader *load)
{
    return load->pixel_count <= PK_MAX_IMAGE_PIXELS + PK_PIXELS_PER_FILE_BYTE * load->file_bytes ||
           pk_fail(load->job,
                   "the textures are past the limit of %d pixels and %d more for each byte of "
                   "their files; shrink them",
                   PK_MAX_IMAGE_PIXELS, PK_PIXELS_PER_FILE_BYTE);
}

/* Queues an image for decoding, unless its file is queued already. Returns the image to use. */
static uint32_t open_image(loader *load, uint32_t index)
{
    pk_job *job = load->job;
    pk_image *image = &load->scene->images.items[index];
    if (image->pixels.rgba)
        return index;
    pk_bytes bytes = image->encoded;
    const char *path = NULL, *source;
    if (image->reference) {
        path = pk_find_image(job, load->model_path, image->reference, "texture");
        source = pk_format(&load->scratch, "file %s", path ? path : image->reference);
    } else {
        source = pk_format(&load->scratch, "memory %p %zu", (const void *)bytes.data, bytes.size);
    }
    uint32_t first = first_from(load, source, index);
    if (first != index) {
        job->error = NULL; /* a missing file is reported once */
        return first;
    }

    pk_pixels size;
    if (path)
        pk_read_referenced(job, &load->scratch, path, &bytes);
    load->file_bytes += bytes.size;
    if (job->error || !pk_measure_image(job, image->name, bytes, &size))
        replace_or_fail(job, load->placeholders, image);
    else if (count_pixels(load, &size))
        PK_PUSH(&load->scratch, &load->files, (image_file){index, bytes});
    return index;
}

static void open_maps(loader *load, pk_material *material)
{
    if (material->alpha_mode == PK_ALPHA_OPAQUE)
        material->maps[PK_MAP_OPACITY].image = PK_NONE;
    for (int role = 0; role < PK_MAP_ROLE_COUNT && !load->job->error; role++) {
        uint32_t *image = &material->maps[role].image;
        if (*image == PK_NONE)
            continue;
        if (load->stand_ins[*image] == PK_NONE)
            load->stand_ins[*image] = open_image(load, *image);
        *image = load->stand_ins[*image];
    }
}

static void decode_file(pk_job *job, void *context, uint32_t index)
{
    const loader *load = context;
    image_file file = load->files.items[index];
    pk_image *image = &load->scene->images.items[file.image];
    if (!job->error && !pk_decode_image(job, image->name, file.bytes, &image->pixels))
        replace_or_fail(job, load->placeholders, image);
}

static void decode_files(loader *load)
{
    if (load->pixel_count >= PIXELS_WORTH_THREADS)
        pk_parallel_for(load->job, load->files.count, decode_file, load);
    else
        for (uint32_t i = 0; i < load->files.count; i++)
            decode_file(load->job, load, i);
}

/* The result is a new image, because other materials may use either map alone. */
static void fold_opacity_map(loader *load, pk_material *material)
{
    pk_map *color = &material->maps[PK_MAP_COLOR], opacity = material->maps[PK_MAP_OPACITY];
    material->maps[PK_MAP_OPACITY].image = PK_NONE;
    if (opacity.image == PK_NONE || opacity.image == color->image)
        return;
    pk_scene *scene = load->scene;
    const pk_image *mask = &scene->images.items[opacity.image];
    const pk_image *base = color->image == PK_NONE ? NULL : &scene->images.items[color->image];
    const char *source = pk_format(&load->scratch, "fold %u %u", color->image, opacity.image);
    if (!base)
        *color = opacity;
    color->image = first_from(load, source, scene->images.count);
    if (color->image < scene->images.count)
        return;
    pk_arena *arena = &load->job->arena;
    pk_image folded = {
        .name = base ? base->name : mask->name,
        .pixels = pk_fold_opacity(arena, base ? &base->pixels : NULL, &mask->pixels),
    };
    PK_PUSH(arena, &scene->images, folded);
    count_pixels(load, &folded.pixels);
}

static bool *find_materials_with_vertex_alpha(pk_arena *arena, const pk_scene *scene)
{
    bool *found = PK_NEW(arena, bool, scene->materials.count);
    for (uint32_t i = 0; i < scene->meshes.count; i++) {
        const pk_mesh *mesh = &scene->meshes.items[i];
        for (uint32_t corner = 0; mesh->colors && corner < 3 * mesh->triangle_count; corner++)
            found[mesh->materials[corner / 3]] |=
                pk_unit_to_byte(mesh->colors[mesh->indices[corner]].a) < 255 - PK_ALPHA_NOISE;
    }
    return found;
}

static void settle_alpha_modes(loader *load)
{
    const pk_scene *scene = load->scene;
    const bool *has_vertex_alpha = find_materials_with_vertex_alpha(&load->scratch, scene);
    pk_alpha_mode *verdicts = PK_NEW(&load->scratch, pk_alpha_mode, scene->images.count);
    for (uint32_t i = 0; i < scene->images.count; i++)
        verdicts[i] = PK_ALPHA_UNSTATED;
    for (uint32_t i = 0; i < scene->materials.count; i++) {
        pk_material *material = &scene->materials.items[i];
        uint32_t image = material->maps[PK_MAP_COLOR].image;
        if (material->alpha_mode != PK_ALPHA_UNSTATED)
            continue;
        if (pk_unit_to_byte(material->color.a) < 255 || has_vertex_alpha[i]) {
            material->alpha_mode = PK_ALPHA_BLEND;
        } else if (image == PK_NONE || !scene->images.items[image].pixels.rgba) {
            material->alpha_mode = PK_ALPHA_OPAQUE;
        } else {
            if (verdicts[image] == PK_ALPHA_UNSTATED)
                verdicts[image] = pk_judge_alpha(&scene->images.items[image].pixels);
            material->alpha_mode = verdicts[image];
        }
    }
}

static bool *find_materials_in_use(pk_arena *arena, const pk_scene *scene)
{
    bool *in_use = PK_NEW(arena, bool, scene->materials.count);
    for (uint32_t i = 0; i < scene->meshes.count; i++) {
        const pk_mesh *mesh = &scene->meshes.items[i];
        for (uint32_t triangle = 0; triangle < mesh->triangle_count; triangle++)
            in_use[mesh->materials[triangle]] = true;
    }
    return in_use;
}

bool pk_load_images(pk_job *job, const char *model_path, bool placeholders, pk_scene *scene)
{
    loader load = {.job = job,
                   .scene = scene,
                   .model_path = model_path,
                   .placeholders = placeholders,
                   .scratch = pk_scratch(&job->arena)};
    load.images_by_source.arena = &load.scratch;
    load.stand_ins = PK_NEW(&load.scratch, uint32_t, scene->images.count);
    for (uint32_t i = 0; i < scene->images.count; i++)
        load.stand_ins[i] = PK_NONE;

    const bool *in_use = find_materials_in_use(&load.scratch, scene);
    for (uint32_t i = 0; i < scene->materials.count; i++)
        if (in_use[i])
            open_maps(&load, &scene->materials.items[i]);
    if (!job->error && check_proportion(&load))
        decode_files(&load);
    for (uint32_t i = 0; i < scene->materials.count && !job->error; i++)
        if (in_use[i])
            fold_opacity_map(&load, &scene->materials.items[i]);
    if (!job->error)
        settle_alpha_modes(&load);

    pk_release(&load.scratch);
    return !job->error;
}
