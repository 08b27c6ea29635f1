#include "n64/tiny3d/report.h"

#include "n64/tiny3d/assets.h"
#include "n64/tiny3d/layout.h"
#include "n64/tiny3d/preview.h"
#include "n64/tiny3d/slots.h"

#include <inttypes.h>

typedef struct tally {
    int64_t triangles, vertices_loaded, parts, singles, in_sequences, strip_buffers;
} tally;

static void count_part(void *context, const pk_t3d_part *part)
{
    tally *sums = context;
    sums->parts++;
    sums->vertices_loaded += part->vertex_count + part->vertex_count % 2;
    sums->singles += (int64_t)part->singles.size / 3;
    sums->in_sequences += part->sequence_length;
    for (int i = 0; i < PK_T3D_STRIP_BUFFERS; i++)
        sums->strip_buffers += part->strips[i].size > 0;
}

static void count_triangle(void *context, const uint8_t slots[3])
{
    (void)slots;
    ((tally *)context)->triangles++;
}

static void add_tally(pk_job *job, const pk_t3d_object *objects, uint32_t count, pk_tree *report)
{
    tally sums = {0};
    for (uint32_t i = 0; i < count; i++)
        pk_t3d_walk(job, &objects[i], &(pk_t3d_visitor){&sums, count_part, count_triangle});
    pk_add_integer(report, "triangles", sums.triangles);
    pk_add_integer(report, "vertices_loaded", sums.vertices_loaded);
    pk_add_integer(report, "parts", sums.parts);
    pk_add_integer(report, "single_triangles", sums.singles);
    pk_add_integer(report, "sequence_triangles", sums.in_sequences);
    pk_add_integer(report, "strip_buffers", sums.strip_buffers);
}

bool pk_t3d_inspect_built(pk_job *job, const pk_artifact *built, pk_tree *report,
                          pk_renderer *renderer)
{
    pk_t3d_bundle bundle;
    if (!pk_t3d_open(job, built->files.items[0].bytes, built, &bundle))
        return false;
    add_tally(job, bundle.model.objects.items, bundle.model.objects.count, report);
    return pk_t3d_make_renderer(job, &bundle, renderer);
}

static bool open_renderer(pk_job *job, pk_bytes bytes, pk_renderer *renderer)
{
    pk_t3d_bundle bundle;
    return pk_t3d_open(job, bytes, NULL, &bundle) && pk_t3d_make_renderer(job, &bundle, renderer);
}

static void describe_animation(const pk_t3d_model *model, pk_tree *report)
{
    pk_tree *bones = pk_add_list(report, "bones");
    for (uint32_t i = 0; i < model->bones.count; i++)
        pk_add_text(bones, NULL, model->bones.items[i].name);
    pk_tree *clips = pk_add_list(report, "clips");
    for (uint32_t i = 0; i < model->clips.count; i++) {
        const pk_t3d_clip *clip = &model->clips.items[i];
        pk_tree *row = pk_add_map(clips, NULL);
        pk_add_text(row, "name", clip->name);
        pk_add_real(row, "duration_seconds", clip->duration_seconds);
        pk_add_integer(row, "channels", clip->channels.count);
        pk_add_integer(row, "keys", clip->key_count);
        pk_add_text(row, "path", clip->path);
    }
}

static bool describe(pk_job *job, pk_bytes bytes, pk_tree *report)
{
    pk_t3d_bundle bundle;
    if (!pk_t3d_open(job, bytes, NULL, &bundle))
        return false;
    const pk_t3d_model *model = &bundle.model;
    pk_add_text(report, "format", "Tiny3D model");
    pk_add_integer(report, "version", PK_T3D_VERSION);
    pk_add_integer(report, "bytes", (int64_t)bytes.size);
    pk_add_integer(report, "sprite_bytes", (int64_t)bundle.sprite_bytes);
    pk_add_integer(report, "sdata_bytes", (int64_t)bundle.stream_bytes);
    pk_add_integer(report, "vertices_stored", model->vertices.count);
    add_tally(job, model->objects.items, model->objects.count, report);
    pk_add_integer(report, "bvh_nodes", model->tree.nodes.count);
    pk_tree *min = pk_add_list(report, "min_units"), *max = pk_add_list(report, "max_units");
    for (int axis = 0; axis < 3; axis++) {
        pk_add_integer(min, NULL, model->box.min[axis]);
        pk_add_integer(max, NULL, model->box.max[axis]);
    }
    pk_tree *objects = pk_add_list(report, "objects");
    for (uint32_t i = 0; i < model->objects.count; i++) {
        const pk_t3d_object *object = &model->objects.items[i];
        pk_tree *row = pk_add_map(objects, NULL);
        pk_add_text(row, "name", object->name);
        pk_add_text(row, "material", model->materials.items[object->material].name);
        add_tally(job, object, 1, row);
    }
    if (bundle.sprites.count)
        pk_describe_textures(bundle.sprites, report);
    if (model->bones.count)
        describe_animation(model, report);
    return true;
}

static void list_material(pk_writer *out, uint32_t index, const pk_t3d_material *material)
{
    static const char *const color_names[] = {"primitive", "environment", "blend"};
    pk_print(out, "material %u '%s'\n", index, material->name);
    pk_print(out, "  combiner %016" PRIX64 "\n  other modes %016" PRIX64 " under %016" PRIX64 "\n",
             material->combiner, material->other_modes, material->other_mode_mask);
    pk_print(out, "  blender %08X, flags %X, fog %u, vertex effect %u\n", material->blender,
             material->flags, material->fog, material->vertex_effect);
    for (int i = 0; i < PK_T3D_COLORS; i++)
        if (material->colors_set >> i & 1)
            pk_print(out, "  %s colour %08X\n", color_names[i], material->colors[i]);
    for (int i = 0; i < PK_T3D_TEXTURES; i++) {
        const pk_t3d_texture *texture = &material->textures[i];
        if (!texture->path && !texture->reference)
            continue;
        pk_print(out, "  tile %d: %s, %ux%u", i, texture->path ? texture->path : "the game's",
                 texture->width, texture->height);
        for (const pk_t3d_axis *axis = texture->axes; axis < texture->axes + 2; axis++)
            pk_print(out, ", %s %g to %g shift %d",
                     axis->clamps    ? "clamp"
                     : axis->mirrors ? "mirror"
                                     : "repeat",
                     axis->low, axis->high, axis->shift);
        pk_put_text(out, "\n");
    }
}

static void list_part(void *context, const pk_t3d_part *part)
{
    pk_writer *out = context;
    pk_print(out, "  load %u vertices from %u at slot %u", part->vertex_count, part->first_vertex,
             part->first_slot);
    if (part->bone != PK_T3D_NO_BONE)
        pk_print(out, " on bone %u", part->bone);
    for (size_t i = 0; i < part->singles.size; i += 3)
        pk_print(out, "\n    triangle %u %u %u", part->singles.data[i], part->singles.data[i + 1],
                 part->singles.data[i + 2]);
    if (part->sequence_length)
        pk_print(out, "\n    sequence of %u from slot %u", part->sequence_length,
                 part->sequence_slot);
    for (int i = 0; i < PK_T3D_STRIP_BUFFERS; i++) {
        for (size_t at = 0; at < part->strips[i].size; at += 2) {
            uint32_t index = pk_read16(part->strips[i].data + at);
            pk_print(out, "%s %u",
                     at == 0                  ? "\n    strips"
                     : index & PK_T3D_RESTART ? ","
                                              : "",
                     index & ~PK_T3D_RESTART);
        }
    }
    pk_put_text(out, "\n");
}

static bool disassemble(pk_job *job, pk_bytes bytes, pk_writer *out)
{
    pk_t3d_model model;
    if (!pk_t3d_read(job, bytes, &model))
        return false;
    for (uint32_t i = 0; i < model.materials.count; i++)
        list_material(out, i, &model.materials.items[i]);
    for (uint32_t i = 0; i < model.bones.count; i++) {
        const pk_t3d_bone *bone = &model.bones.items[i];
        pk_print(out, "bone %u '%s'", i, bone->name);
        if (bone->parent != PK_T3D_NO_BONE)
            pk_print(out, " under %u", bone->parent);
        pk_put_text(out, "\n");
    }
    for (uint32_t i = 0; i < model.objects.count; i++) {
        const pk_t3d_object *object = &model.objects.items[i];
        pk_print(out, "object %u '%s' with material %u\n", i, object->name, object->material);
        pk_t3d_walk(job, object, &(pk_t3d_visitor){.context = out, .part = list_part});
    }
    return true;
}

/* A compressed model has only its name to show what it is. */
static bool probe(pk_file file)
{
    return pk_has_ending(file.path, ".t3dm") ||
           (pk_starts_with(file.bytes, PK_T3D_MAGIC) && file.bytes.size > 3 &&
            file.bytes.data[3] == PK_T3D_VERSION);
}

const pk_file_format pk_t3d_format = {.probe = probe,
                                      .describe = describe,
                                      .disassemble = disassemble,
                                      .open_renderer = open_renderer};
