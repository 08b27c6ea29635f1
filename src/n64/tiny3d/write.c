#include "n64/format/layout.h"
#include "n64/tiny3d/layout.h"
#include "n64/tiny3d/model.h"

enum { CHUNK_ALIGNMENT = 4, MATERIAL_ALIGNMENT = 8, VERTEX_ALIGNMENT = 16 };

typedef struct file_writer {
    pk_writer out, indices, strings;
    uint32_t chunk_count, single_index_count;
    const char *last_string; /* objects of one node, and materials of one source, share a name */
    uint32_t last_string_offset;
} file_writer;

/* Returns its place in the table. */
static uint32_t begin_chunk(file_writer *file, uint32_t letter, size_t alignment)
{
    pk_pad_to(&file->out, alignment);
    pk_write32(file->out.data + PK_T3D_HEADER_BYTES + 4 * file->chunk_count,
               letter << PK_T3D_OFFSET_BITS | (uint32_t)file->out.size);
    return file->chunk_count++;
}

static void put_string(file_writer *file, const char *text)
{
    if (text && text != file->last_string) {
        file->last_string = text;
        file->last_string_offset = (uint32_t)file->strings.size;
        pk_put_bytes(&file->strings, text, strlen(text) + 1);
    }
    pk_put32(&file->out, text ? file->last_string_offset : 0);
}

static void put_shorts(pk_writer *out, const int16_t *values, int count)
{
    for (int i = 0; i < count; i++)
        pk_put16(out, (uint16_t)values[i]);
}

static void put_box(pk_writer *out, const pk_t3d_box *box)
{
    put_shorts(out, box->min, 3);
    put_shorts(out, box->max, 3);
}

static void put_part(file_writer *file, const pk_t3d_part *part)
{
    pk_writer *out = &file->out;
    pk_put32(out, part->first_vertex * PK_T3D_VERTEX_BYTES);
    pk_put16(out, part->vertex_count);
    pk_put16(out, part->first_slot);
    pk_put32(out, (uint32_t)file->indices.size);
    pk_put16(out, (uint32_t)part->singles.size);
    pk_put16(out, part->bone);
    pk_put_bytes(&file->indices, part->singles.data, part->singles.size);
    file->single_index_count += (uint32_t)part->singles.size;
    for (const pk_bytes *strips = part->strips; strips < part->strips + PK_T3D_STRIP_BUFFERS;
         strips++) {
        pk_put8(out, (uint32_t)strips->size / 2);
        if (strips->size) {
            pk_pad_to(&file->indices, PK_T3D_STRIP_ALIGNMENT);
            pk_put_bytes(&file->indices, strips->data, strips->size);
        }
    }
    pk_put8(out, part->sequence_slot);
    pk_put8(out, part->sequence_length);
    pk_put_zeros(out, 2);
}

static void put_object(file_writer *file, const pk_t3d_object *object)
{
    begin_chunk(file, PK_T3D_OBJECT_CHUNK, CHUNK_ALIGNMENT);
    put_string(file, object->name);
    pk_put16(&file->out, object->parts.count);
    pk_put16(&file->out, object->triangle_count);
    pk_put32(&file->out, object->material);
    pk_put_zeros(&file->out, 8); /* the game's own */
    put_box(&file->out, &object->box);
    for (uint32_t i = 0; i < object->parts.count; i++)
        put_part(file, &object->parts.items[i]);
}

static void put_tree(file_writer *file, const pk_t3d_tree *tree)
{
    begin_chunk(file, PK_T3D_TREE_CHUNK, CHUNK_ALIGNMENT);
    pk_put16(&file->out, tree->nodes.count);
    pk_put16(&file->out, tree->objects.count);
    for (uint32_t i = 0; i < tree->nodes.count; i++) {
        const pk_t3d_node *node = &tree->nodes.items[i];
        put_box(&file->out, &node->box);
        pk_put16(&file->out, node->index << PK_T3D_LEAF_BITS | node->object_count);
    }
    for (uint32_t i = 0; i < tree->objects.count; i++)
        pk_put16(&file->out, tree->objects.items[i]);
}

static void put_clip(file_writer *file, const pk_t3d_clip *clip)
{
    pk_writer *out = &file->out;
    begin_chunk(file, PK_T3D_CLIP_CHUNK, CHUNK_ALIGNMENT);
    put_string(file, clip->name);
    pk_put_float(out, clip->duration_seconds);
    pk_put32(out, clip->key_count);
    pk_put16(out, clip->rotation_count);
    pk_put16(out, clip->channels.count - clip->rotation_count);
    put_string(file, clip->path);
    for (uint32_t i = 0; i < clip->channels.count; i++) {
        const pk_t3d_channel *channel = &clip->channels.items[i];
        pk_put16(out, channel->bone);
        pk_put8(out, channel->property);
        pk_put8(out, channel->axis);
        pk_put_float(out, channel->step);
        pk_put_float(out, channel->least);
    }
}

static void put_vertex_pair(pk_writer *out, const pk_t3d_vertex pair[2])
{
    for (int i = 0; i < 2; i++) {
        put_shorts(out, pair[i].position, 3);
        pk_put16(out, pair[i].normal);
    }
    pk_put32(out, pair[0].color);
    pk_put32(out, pair[1].color);
    put_shorts(out, (const int16_t[]){pair[0].s, pair[0].t, pair[1].s, pair[1].t}, 4);
}

static void put_texture(file_writer *file, const pk_t3d_texture *texture)
{
    pk_writer *out = &file->out;
    pk_put32(out, texture->reference);
    put_string(file, texture->path);
    pk_put32(out, texture->hash);
    pk_put32(out, 0); /* the sprite, once it is loaded */
    pk_put16(out, texture->width);
    pk_put16(out, texture->height);
    for (const pk_t3d_axis *axis = texture->axes; axis < texture->axes + 2; axis++) {
        pk_put_float(out, axis->low);
        pk_put_float(out, axis->high);
        pk_put_bytes(out, (const uint8_t[]){axis->mask, axis->shift, axis->mirrors, axis->clamps},
                     4);
    }
}

static void put_material(file_writer *file, const pk_t3d_material *material)
{
    pk_writer *out = &file->out;
    begin_chunk(file, PK_T3D_MATERIAL_CHUNK, MATERIAL_ALIGNMENT);
    pk_put_gfx(out, material->combiner);
    pk_put_gfx(out, material->other_modes);
    pk_put_gfx(out, material->other_mode_mask);
    pk_put32(out, material->blender);
    pk_put32(out, material->flags);
    pk_put_bytes(
        out, (const uint8_t[]){0, material->fog, material->colors_set, material->vertex_effect}, 4);
    for (int i = 0; i < PK_T3D_COLORS; i++)
        pk_put32(out, material->colors[i]);
    put_string(file, material->name);
    for (int i = 0; i < PK_T3D_TEXTURES; i++)
        put_texture(file, &material->textures[i]);
}

static void put_skeleton(file_writer *file, const pk_t3d_model *model)
{
    pk_writer *out = &file->out;
    begin_chunk(file, PK_T3D_SKELETON_CHUNK, CHUNK_ALIGNMENT);
    pk_put16(out, model->bones.count);
    pk_put16(out, 0);
    for (uint32_t i = 0; i < model->bones.count; i++) {
        const pk_t3d_bone *bone = &model->bones.items[i];
        pk_quat rotation = bone->rest.rotation;
        put_string(file, bone->name);
        pk_put16(out, bone->parent);
        pk_put16(out, bone->depth);
        pk_put_vector(out, bone->rest.scale);
        pk_put_vector(out, (pk_vec3){rotation.x, rotation.y, rotation.z});
        pk_put_float(out, rotation.w);
        pk_put_vector(out, bone->rest.translation);
    }
}

/* Writes the chunks that the header finds by their place, and then the header. */
static void finish(file_writer *file, const pk_t3d_model *model)
{
    uint32_t vertex_chunk = begin_chunk(file, PK_T3D_VERTEX_CHUNK, VERTEX_ALIGNMENT);
    for (uint32_t i = 0; i < model->vertices.count; i += 2)
        put_vertex_pair(&file->out, &model->vertices.items[i]);
    uint32_t index_chunk = begin_chunk(file, PK_T3D_INDEX_CHUNK, PK_T3D_STRIP_ALIGNMENT);
    pk_put_bytes(&file->out, file->indices.data, file->indices.size);
    for (uint32_t i = 0; i < model->materials.count; i++)
        put_material(file, &model->materials.items[i]);
    if (model->bones.count)
        put_skeleton(file, model);

    pk_writer header = {.arena = file->out.arena};
    pk_put_text(&header, PK_T3D_MAGIC);
    pk_put8(&header, PK_T3D_VERSION);
    pk_put32(&header, file->chunk_count);
    /* Tiny3D itself reads neither total. */
    pk_put16(&header, pk_min((int)model->vertices.count, UINT16_MAX));
    pk_put16(&header, pk_min((int)file->single_index_count, UINT16_MAX));
    pk_put32(&header, vertex_chunk);
    pk_put32(&header, index_chunk);
    pk_put32(&header, index_chunk + 1);
    pk_put32(&header, (uint32_t)file->out.size);
    pk_put32(&header, 0); /* the game's own */
    put_box(&header, &model->box);
    memcpy(file->out.data, header.data, PK_T3D_HEADER_BYTES);
    pk_put_bytes(&file->out, file->strings.data, file->strings.size);
}

bool pk_t3d_write(pk_job *job, const pk_t3d_model *model, pk_bytes *bytes)
{
    uint32_t chunk_count = model->objects.count + (model->tree.nodes.count > 0) +
                           model->clips.count + 2 + model->materials.count +
                           (model->bones.count > 0);
    if (chunk_count > UINT16_MAX)
        return pk_fail(job,
                       "the model has %u objects, materials and clips, and Tiny3D counts them in "
                       "16 bits; join some meshes",
                       chunk_count);
    file_writer file = {
        .out.arena = &job->arena, .indices.arena = &job->arena, .strings.arena = &job->arena};
    pk_put8(&file.strings, 0); /* offset 0 stands for no text */
    pk_put_zeros(&file.out, PK_T3D_HEADER_BYTES + 4 * chunk_count);

    /* Tiny3D takes an object's number for its place in the table. */
    size_t first_object = file.out.size;
    for (uint32_t i = 0; i < model->objects.count; i++)
        put_object(&file, &model->objects.items[i]);
    if (model->tree.nodes.count && file.out.size - first_object >= PK_T3D_TREE_REACH_BYTES)
        return pk_fail(job, "the model has too many parts for Tiny3D's BVH to reach; divide it, or "
                            "leave out --bvh");
    if (model->tree.nodes.count)
        put_tree(&file, &model->tree);
    for (uint32_t i = 0; i < model->clips.count; i++)
        put_clip(&file, &model->clips.items[i]);
    finish(&file, model);
    *bytes = pk_written(&file.out);
    return true;
}
