#include "n64/texture/sprite.h"
#include "n64/tiny3d/layout.h"
#include "n64/tiny3d/slots.h"

enum { LONGEST_STRING = 1024, LONGEST_TILE = 1 << 16 };

/* Beyond any model, and small enough that arithmetic on it stays finite. */
static const float largest_number = 1e9f;

typedef struct file_reader {
    pk_job *job;
    pk_t3d_model *model;
    pk_bytes file, strings, indices;
    uint32_t chunk_count, first_material_chunk;
    size_t index_bytes_used;
    pk_reader in; /* within the chunk in hand */
} file_reader;

static bool refuse(file_reader *from, const char *cause)
{
    return pk_fail(from->job, "before offset 0x%zX: %s", from->in.offset, cause);
}

static uint32_t chunk_entry(const file_reader *from, uint32_t chunk)
{
    return pk_read32(from->file.data + PK_T3D_HEADER_BYTES + 4 * (size_t)chunk);
}

static size_t chunk_offset(const file_reader *from, uint32_t chunk)
{
    return chunk < from->chunk_count ? chunk_entry(from, chunk) % (1u << PK_T3D_OFFSET_BITS)
                                     : (size_t)(from->strings.data - from->file.data);
}

static pk_bytes chunk_bytes(const file_reader *from, uint32_t chunk)
{
    size_t offset = chunk_offset(from, chunk);
    return (pk_bytes){from->file.data + offset, chunk_offset(from, chunk + 1) - offset};
}

static const char *get_string(file_reader *from, const char *if_none)
{
    uint32_t offset = pk_get32(&from->in);
    if (offset == 0)
        return if_none;
    size_t room = offset < from->strings.size ? from->strings.size - offset : 0;
    const char *text = (const char *)from->strings.data + (room ? offset : 0);
    const char *end = memchr(text, 0, room);
    if (end)
        return pk_printable(&from->job->arena, text, pk_min((int)(end - text), LONGEST_STRING));
    refuse(from, "a name lies outside the table of strings");
    return "";
}

static float get_number(file_reader *from)
{
    float value = pk_get_float(&from->in);
    if (fabsf(value) <= largest_number)
        return value;
    refuse(from, "a number is out of range");
    return 0;
}

static pk_vec3 get_vector(file_reader *from)
{
    float x = get_number(from), y = get_number(from);
    return (pk_vec3){x, y, get_number(from)};
}

static uint64_t get_long(pk_reader *in)
{
    uint64_t high = pk_get32(in);
    return high << 32 | pk_get32(in);
}

static void get_shorts(pk_reader *in, int16_t *values, int count)
{
    for (int i = 0; i < count; i++)
        values[i] = (int16_t)pk_get16(in);
}

static pk_t3d_box get_box(pk_reader *in)
{
    pk_t3d_box box;
    get_shorts(in, box.min, 3);
    get_shorts(in, box.max, 3);
    return box;
}

static void read_vertices(file_reader *from, pk_bytes chunk)
{
    uint32_t count = (uint32_t)(chunk.size / PK_T3D_VERTEX_BYTES) & ~1u;
    pk_t3d_vertex *vertices = PK_NEW(&from->job->arena, pk_t3d_vertex, count);
    pk_reader in = {.bytes = chunk};
    for (pk_t3d_vertex *pair = vertices; pair < vertices + count; pair += 2) {
        for (int i = 0; i < 2; i++) {
            get_shorts(&in, pair[i].position, 3);
            pair[i].normal = pk_get16(&in);
        }
        for (int i = 0; i < 2; i++)
            pair[i].color = pk_get32(&in);
        for (int i = 0; i < 2; i++) {
            pair[i].s = (int16_t)pk_get16(&in);
            pair[i].t = (int16_t)pk_get16(&in);
        }
    }
    from->model->vertices.items = vertices;
    from->model->vertices.count = from->model->vertices.capacity = count;
}

/* Parts cannot share strips, which the loader rewrites in place, so all their indices fit the
 * chunk. */
static pk_bytes take_indices(file_reader *from, size_t *offset, size_t size)
{
    from->index_bytes_used += size;
    if (!pk_contains(from->indices, *offset, size) || from->index_bytes_used > from->indices.size) {
        refuse(from, "a part's indices lie outside their chunk, or in another part's");
        return (pk_bytes){0};
    }
    *offset += size;
    return (pk_bytes){from->indices.data + *offset - size, size};
}

static pk_t3d_part get_part(file_reader *from)
{
    pk_reader *in = &from->in;
    uint32_t vertex_offset = pk_get32(in);
    pk_t3d_part part = {.first_vertex = vertex_offset / PK_T3D_VERTEX_BYTES};
    part.vertex_count = pk_get16(in);
    part.first_slot = pk_get16(in);
    size_t offset = pk_get32(in);
    part.singles = take_indices(from, &offset, pk_get16(in));
    part.bone = pk_get16(in);
    size_t chunk_start = from->indices.data - from->file.data;
    for (int i = 0; i < PK_T3D_STRIP_BUFFERS; i++) {
        size_t size = 2 * (size_t)pk_get8(in);
        offset = pk_round_up(chunk_start + offset, PK_T3D_STRIP_ALIGNMENT) - chunk_start;
        if (size && (i == 0 || part.strips[i - 1].size))
            part.strips[i] = take_indices(from, &offset, size);
    }
    part.sequence_slot = pk_get8(in);
    part.sequence_length = pk_get8(in);
    pk_take(in, 2);
    if (vertex_offset % (2 * PK_T3D_VERTEX_BYTES) ||
        part.first_vertex + part.vertex_count > from->model->vertices.count)
        refuse(from, "a part's vertices do not start at a pair, or lie outside their chunk");
    if (part.singles.size % 3)
        refuse(from, "a part's indices are not whole triangles");
    return part;
}

static void read_object(file_reader *from)
{
    pk_t3d_object object = {.name = get_string(from, "")};
    uint32_t part_count = pk_get16(&from->in);
    object.triangle_count = pk_get16(&from->in);
    object.material = pk_get32(&from->in);
    pk_take(&from->in, 8);
    object.box = get_box(&from->in);
    for (uint32_t i = 0; i < part_count && !from->in.overrun; i++)
        PK_PUSH(&from->job->arena, &object.parts, get_part(from));
    PK_PUSH(&from->job->arena, &from->model->objects, object);
}

static pk_t3d_texture get_texture(file_reader *from)
{
    pk_reader *in = &from->in;
    pk_t3d_texture texture = {.reference = pk_get32(in)};
    texture.path = get_string(from, NULL);
    texture.hash = pk_get32(in);
    pk_get32(in);
    texture.width = pk_get16(in);
    texture.height = pk_get16(in);
    for (pk_t3d_axis *axis = texture.axes; axis < texture.axes + 2; axis++) {
        axis->low = pk_clampf(get_number(from), -LONGEST_TILE, LONGEST_TILE);
        axis->high = pk_clampf(get_number(from), -LONGEST_TILE, LONGEST_TILE);
        axis->mask = (int8_t)pk_get8(in);
        axis->shift = (int8_t)pk_get8(in);
        axis->mirrors = pk_get8(in);
        axis->clamps = pk_get8(in);
    }
    return texture;
}

static pk_t3d_material get_material(file_reader *from)
{
    pk_reader *in = &from->in;
    pk_t3d_material material = {.combiner = get_long(in)};
    material.other_modes = get_long(in);
    material.other_mode_mask = get_long(in);
    material.blender = pk_get32(in);
    material.flags = pk_get32(in);
    pk_get8(in);
    material.fog = pk_get8(in);
    material.colors_set = pk_get8(in);
    material.vertex_effect = pk_get8(in);
    for (int i = 0; i < PK_T3D_COLORS; i++)
        material.colors[i] = pk_get32(in);
    material.name = get_string(from, "");
    for (int i = 0; i < PK_T3D_TEXTURES; i++)
        material.textures[i] = get_texture(from);
    return material;
}

static void read_skeleton(file_reader *from)
{
    uint32_t count = pk_get16(&from->in);
    pk_get16(&from->in);
    if (from->model->bones.count)
        refuse(from, "the model has a second skeleton");
    for (uint32_t i = 0; i < count && !from->in.overrun; i++) {
        pk_t3d_bone bone = {.name = get_string(from, "")};
        bone.parent = pk_get16(&from->in);
        bone.depth = pk_get16(&from->in);
        bone.rest.scale = get_vector(from);
        pk_vec3 axis = get_vector(from);
        bone.rest.rotation = (pk_quat){axis.x, axis.y, axis.z, get_number(from)};
        bone.rest.translation = get_vector(from);
        if (bone.parent != PK_T3D_NO_BONE && bone.parent >= i)
            refuse(from, "a bone comes before its parent");
        PK_PUSH(&from->job->arena, &from->model->bones, bone);
    }
}

static void read_clip(file_reader *from)
{
    pk_reader *in = &from->in;
    pk_t3d_clip clip = {.name = get_string(from, "")};
    clip.duration_seconds = get_number(from);
    clip.key_count = pk_get32(in);
    clip.rotation_count = pk_get16(in);
    uint32_t channel_count = clip.rotation_count + pk_get16(in);
    clip.path = get_string(from, "");
    if (clip.duration_seconds <= 0)
        refuse(from, "a clip has no duration");
    for (uint32_t i = 0; i < channel_count && !in->overrun; i++) {
        pk_t3d_channel channel = {.bone = pk_get16(in)};
        channel.property = pk_get8(in);
        channel.axis = pk_get8(in);
        bool is_valid = channel.property == PK_T3D_ROTATION;
        if (i < clip.rotation_count) {
            pk_take(in, 8); /* Tiny3D's importer leaves infinities here */
        } else {
            channel.step = get_number(from);
            channel.least = get_number(from);
            is_valid = channel.property <= PK_T3D_SCALE && channel.axis < 3;
        }
        if (!is_valid && !in->overrun)
            refuse(from, "a clip has a channel that Tiny3D cannot play");
        PK_PUSH(&from->job->arena, &clip.channels, channel);
    }
    PK_PUSH(&from->job->arena, &from->model->clips, clip);
}

static void read_tree(file_reader *from)
{
    pk_t3d_tree tree = {0};
    int node_count = pk_get16(&from->in), entry_count = pk_get16(&from->in);
    for (int i = 0; i < node_count && !from->in.overrun; i++) {
        pk_t3d_node node = {.box = get_box(&from->in)};
        int value = (int16_t)pk_get16(&from->in);
        node.index = value >> PK_T3D_LEAF_BITS;
        node.object_count = value & ((1 << PK_T3D_LEAF_BITS) - 1);
        if (node.object_count
                ? node.index < 0 || node.index + node.object_count > entry_count
                : node.index == 0 || i + node.index < 1 || i + node.index + 1 >= node_count)
            refuse(from, "a node of the BVH leads outside it");
        PK_PUSH(&from->job->arena, &tree.nodes, node);
    }
    for (int i = 0; i < entry_count && !from->in.overrun; i++) {
        PK_PUSH(&from->job->arena, &tree.objects, pk_get16(&from->in));
        if (tree.objects.items[i] >= from->model->objects.count)
            refuse(from, "the BVH names an object that the model lacks");
    }
    from->model->tree = tree;
}

static bool read_chunk(file_reader *from, uint32_t chunk)
{
    pk_t3d_model *model = from->model;
    uint32_t letter = chunk_entry(from, chunk) >> PK_T3D_OFFSET_BITS;
    from->in =
        (pk_reader){{from->file.data, chunk_offset(from, chunk + 1)}, chunk_offset(from, chunk)};
    if (letter == PK_T3D_MATERIAL_CHUNK || letter == PK_T3D_OWN_MATERIAL_CHUNK) {
        if (chunk != from->first_material_chunk + model->materials.count)
            return refuse(from, "the materials do not lie where the header says");
        PK_PUSH(&from->job->arena, &model->materials,
                letter == PK_T3D_MATERIAL_CHUNK ? get_material(from)
                                                : (pk_t3d_material){.name = ""});
    } else if (letter == PK_T3D_OBJECT_CHUNK) {
        read_object(from);
    } else if (letter == PK_T3D_SKELETON_CHUNK) {
        read_skeleton(from);
    } else if (letter == PK_T3D_CLIP_CHUNK) {
        read_clip(from);
    } else if (letter == PK_T3D_TREE_CHUNK) {
        read_tree(from);
    }
    return from->in.overrun ? refuse(from, "a chunk is cut off") : !from->job->error;
}

static bool read_header(file_reader *from)
{
    pk_reader *in = &from->in;
    if (!pk_starts_with(from->file, PK_T3D_MAGIC) || from->file.size < PK_T3D_HEADER_BYTES)
        return pk_fail(from->job, "at offset 0x0: this is not a Tiny3D model, or it is cut off");
    unsigned version = pk_get32(in) & 0xFF;
    if (version != PK_T3D_VERSION)
        return pk_fail(from->job,
                       "this is a .t3dm of version %u, and only version %d is read; build it again "
                       "from its source",
                       version, PK_T3D_VERSION);
    from->chunk_count = pk_get32(in);
    pk_get32(in);
    uint32_t vertex_chunk = pk_get32(in), index_chunk = pk_get32(in);
    from->first_material_chunk = pk_get32(in);
    uint32_t strings_offset = pk_get32(in);
    pk_get32(in);
    from->model->box = get_box(in);
    if (!pk_take(in, 4 * (size_t)from->chunk_count) || strings_offset > from->file.size)
        return refuse(from, "the file is cut off");
    from->strings = (pk_bytes){from->file.data + strings_offset, from->file.size - strings_offset};
    for (uint32_t i = 0; i < from->chunk_count; i++)
        if (chunk_offset(from, i) < in->offset || chunk_offset(from, i) > chunk_offset(from, i + 1))
            return refuse(from, "the table of chunks is out of order");
    if (vertex_chunk >= from->chunk_count || index_chunk >= from->chunk_count)
        return refuse(from, "the header names a chunk that the table lacks");
    from->indices = chunk_bytes(from, index_chunk);
    read_vertices(from, chunk_bytes(from, vertex_chunk));
    return true;
}

static bool check_object(pk_job *job, const pk_t3d_model *model, const pk_t3d_object *object)
{
    if (object->material >= model->materials.count)
        return pk_fail(job, "object '%s' has a material that the model lacks", object->name);
    for (uint32_t i = 0; i < object->parts.count; i++)
        if (object->parts.items[i].bone != PK_T3D_NO_BONE &&
            object->parts.items[i].bone >= model->bones.count)
            return pk_fail(job, "object '%s' has a bone that the model lacks", object->name);
    return pk_t3d_walk(job, object, &(pk_t3d_visitor){0});
}

bool pk_t3d_read(pk_job *job, pk_bytes file, pk_t3d_model *model)
{
    *model = (pk_t3d_model){0};
    file_reader from = {.job = job, .model = model, .file = file, .in.bytes = file};
    if (!pk_check_asset_is_plain(job, file) || !read_header(&from))
        return false;
    for (uint32_t i = 0; i < from.chunk_count; i++)
        if (!read_chunk(&from, i))
            return false;
    for (uint32_t i = 0; i < model->objects.count; i++)
        if (!check_object(job, model, &model->objects.items[i]))
            return false;
    for (uint32_t i = 0; i < model->clips.count; i++) {
        const pk_t3d_clip *clip = &model->clips.items[i];
        for (uint32_t k = 0; k < clip->channels.count; k++)
            if (clip->channels.items[k].bone >= model->bones.count)
                return pk_fail(job, "clip '%s' moves a bone that the model lacks", clip->name);
    }
    return true;
}
