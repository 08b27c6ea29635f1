/* Each pass_ function either writes its argument or reads and checks it, so the layout is stated
 * once. After a failure everything reads as empty, and no caller needs to stop early. */
#include "import/wire.h"

#include "base/limits.h"

enum { WORD_BYTES = 4, MAX_TREE_DEPTH = 32, MAX_INFLUENCES = 256 };

typedef struct wire {
    pk_writer *out; /* NULL when receiving */
    pk_reader in;
    pk_job *job;             /* the receiver's */
    const char *kind, *name; /* what is passing, for messages; a skin has no name */
} wire;

static void require(wire *link, bool condition, const char *problem)
{
    if (condition || link->out)
        return;
    if (link->name)
        pk_fail(link->job, "%s '%s' has %s", link->kind, link->name, problem);
    else
        pk_fail(link->job, "%s has %s", link->kind, problem);
}

static bool has_failed(const wire *link)
{
    return !link->out && link->job->error;
}

/* Returns where the items are now, or NULL after a failure. */
static void *pass_array(wire *link, const void *items, size_t count, size_t item_bytes)
{
    if (link->out) {
        if (count)
            pk_put_bytes(link->out, items, count * item_bytes);
        pk_pad_to(link->out, WORD_BYTES);
        return (void *)items;
    }
    const uint8_t *data = pk_take(&link->in, pk_round_up(count * item_bytes, WORD_BYTES));
    if (!data)
        pk_fail(link->job, "the answer of polykiln-assimp is incomplete; install polykiln again");
    return has_failed(link) ? NULL : (void *)data;
}

static void pass_value(wire *link, void *value, size_t size_bytes)
{
    const void *passed = pass_array(link, value, 1, size_bytes);
    if (passed && passed != value)
        memcpy(value, passed, size_bytes);
}

static uint32_t pass_number(wire *link, uint32_t value, uint32_t most)
{
    pass_value(link, &value, sizeof value);
    require(link, value <= most, "more parts than polykiln's limits allow");
    return has_failed(link) ? 0 : value;
}

static bool pass_flag(wire *link, bool value)
{
    return pass_number(link, value, 1);
}

static void check_index(wire *link, uint32_t index, uint32_t count)
{
    require(link, index < count, "an index that is out of range");
}

static void pass_optional_index(wire *link, uint32_t *index, uint32_t count)
{
    pass_value(link, index, sizeof *index);
    if (*index != PK_NONE)
        check_index(link, *index, count);
}

static uint32_t *pass_indices(wire *link, const uint32_t *indices, size_t count, uint32_t limit)
{
    uint32_t *passed = pass_array(link, indices, count, sizeof *indices), highest = 0;
    if (link->out || !passed || count == 0)
        return passed;
    for (size_t i = 0; i < count; i++)
        highest = passed[i] > highest ? passed[i] : highest;
    check_index(link, highest, limit);
    return passed;
}

static void check_finite(wire *link, const float *numbers, size_t count)
{
    bool finite = true;
    for (size_t i = 0; i < count; i++)
        finite &= isfinite(numbers[i]) != 0;
    require(link, finite, "a number that is NaN or infinite");
}

/* For items that are made of floats. */
static void *pass_floats(wire *link, const void *items, size_t count, size_t item_bytes)
{
    float *passed = pass_array(link, items, count, item_bytes);
    if (!link->out && passed)
        check_finite(link, passed, count * item_bytes / sizeof(float));
    return passed;
}

static void pass_float_value(wire *link, void *value, size_t size_bytes)
{
    pass_value(link, value, size_bytes);
    check_finite(link, value, size_bytes / sizeof(float));
}

#define PASS_FLOATS(link, field) pass_float_value(link, &(field), sizeof(field))
#define PASS_ATTRIBUTE(link, field, count) \
    ((field) = pass_flag(link, field) ? pass_floats(link, field, count, sizeof *(field)) : NULL)

/* Passes how many items a list has, and on receiving makes room for them. */
#define PASS_LIST(link, list, most)                                          \
    ((list).count = (list).capacity = pass_number(link, (list).count, most), \
     (list).items = (link)->out                                              \
                        ? (list).items                                       \
                        : pk_allocate(&(link)->job->arena, (list).count, sizeof *(list).items))

static pk_bytes pass_bytes(wire *link, pk_bytes bytes)
{
    size_t size = pass_number(link, (uint32_t)bytes.size, PK_MAX_FILE_BYTES);
    const uint8_t *data = pass_array(link, bytes.data, size, 1);
    return data && size ? (pk_bytes){data, size} : (pk_bytes){0};
}

/* Never NULL. */
static const char *pass_path(wire *link, const char *path)
{
    pk_bytes bytes = pass_bytes(link, (pk_bytes){(const uint8_t *)path, path ? strlen(path) : 0});
    if (link->out || !bytes.size)
        return path ? path : "";
    return pk_format(&link->job->arena, "%.*s", (int)bytes.size, (const char *)bytes.data);
}

static const char *pass_text(wire *link, const char *text)
{
    text = pass_path(link, text);
    return link->out ? text : pk_printable_text(&link->job->arena, text);
}

static const char *pass_optional_text(wire *link, const char *text)
{
    return pass_flag(link, text) ? pass_text(link, text) : NULL;
}

static void pass_name(wire *link, const char *kind, const char **name)
{
    link->kind = kind;
    link->name = *name = pass_text(link, *name);
}

static void pass_children(wire *link, pk_tree *parent, int depth)
{
    require(link, depth < MAX_TREE_DEPTH, "properties that are nested too deeply");
    for (pk_tree *child = parent->first; pass_flag(link, child); child = child->next) {
        if (!child)
            child = pk_add_map(parent, NULL);
        child->key = parent->kind == PK_TREE_MAP ? pass_text(link, child->key) : NULL;
        child->kind = pass_number(link, child->kind, PK_TREE_BOOLEAN);
        if (child->kind == PK_TREE_MAP || child->kind == PK_TREE_LIST)
            pass_children(link, child, depth + 1);
        else if (child->kind == PK_TREE_TEXT)
            child->text = pass_text(link, child->text);
        else
            pass_value(link, &child->number, sizeof child->number);
        require(link, isfinite(child->number), "a property that is NaN or infinite");
    }
}

static const pk_tree *pass_properties(wire *link, const pk_tree *properties)
{
    if (!pass_flag(link, properties))
        return NULL;
    pk_tree *map = link->out ? (pk_tree *)properties : pk_make_tree(&link->job->arena);
    pass_children(link, map, 0);
    return map;
}

static void pass_image(wire *link, pk_image *image)
{
    pass_name(link, "image", &image->name);
    image->reference = pass_flag(link, image->reference) ? pass_path(link, image->reference) : NULL;
    image->encoded = pass_bytes(link, image->encoded);
    pk_pixels *pixels = &image->pixels;
    pixels->width = (int)pass_number(link, (uint32_t)pixels->width, PK_MAX_IMAGE_SIDE);
    pixels->height = (int)pass_number(link, (uint32_t)pixels->height, PK_MAX_IMAGE_SIDE);
    size_t count = (size_t)pixels->width * (size_t)pixels->height;
    if (count)
        pixels->rgba = pass_array(link, pixels->rgba, count, sizeof *pixels->rgba);
}

static void pass_material(wire *link, const pk_scene *scene, pk_material *material)
{
    pass_name(link, "material", &material->name);
    for (pk_map *map = material->maps; map < material->maps + PK_MAP_ROLE_COUNT; map++) {
        pass_optional_index(link, &map->image, scene->images.count);
        map->wrap_u = pass_number(link, map->wrap_u, PK_WRAP_MIRROR);
        map->wrap_v = pass_number(link, map->wrap_v, PK_WRAP_MIRROR);
        map->nearest = pass_flag(link, map->nearest);
    }
    material->alpha_mode = pass_number(link, material->alpha_mode, PK_ALPHA_UNSTATED);
    material->lit = pass_flag(link, material->lit);
    material->two_sided = pass_flag(link, material->two_sided);
    PASS_FLOATS(link, material->color);
    PASS_FLOATS(link, material->alpha_cutoff);
    PASS_FLOATS(link, material->specular);
    PASS_FLOATS(link, material->emission);
    PASS_FLOATS(link, material->shininess);
    material->properties = pass_properties(link, material->properties);
}

static void pass_mesh(wire *link, const pk_scene *scene, pk_mesh *mesh)
{
    pass_name(link, "mesh", &mesh->name);
    size_t vertices = mesh->vertex_count = pass_number(link, mesh->vertex_count, PK_MAX_VERTICES);
    size_t triangles = mesh->triangle_count =
        pass_number(link, mesh->triangle_count, PK_MAX_TRIANGLES);
    mesh->positions = pass_floats(link, mesh->positions, vertices, sizeof *mesh->positions);
    PASS_ATTRIBUTE(link, mesh->normals, vertices);
    PASS_ATTRIBUTE(link, mesh->uvs, vertices);
    PASS_ATTRIBUTE(link, mesh->colors, vertices);
    mesh->influences_per_vertex = pass_number(link, mesh->influences_per_vertex, MAX_INFLUENCES);
    if (mesh->influences_per_vertex)
        mesh->influences = pass_array(link, mesh->influences, vertices,
                                      mesh->influences_per_vertex * sizeof *mesh->influences);
    mesh->indices = pass_indices(link, mesh->indices, 3 * triangles, mesh->vertex_count);
    mesh->materials = pass_indices(link, mesh->materials, triangles, scene->materials.count);
    PASS_FLOATS(link, mesh->crease_degrees);
}

static void pass_light(wire *link, pk_light *light)
{
    pass_name(link, "light", &light->name);
    light->kind = pass_number(link, light->kind, PK_LIGHT_SPOT);
    PASS_FLOATS(link, light->color);
    PASS_FLOATS(link, light->intensity);
    PASS_FLOATS(link, light->range);
    PASS_FLOATS(link, light->inner_cone_radians);
    PASS_FLOATS(link, light->outer_cone_radians);
}

static void pass_node(wire *link, const pk_scene *scene, uint32_t index)
{
    pk_node *node = &scene->nodes.items[index];
    pass_name(link, "node", &node->name);
    pass_optional_index(link, &node->parent, index);
    PASS_FLOATS(link, node->local);
    PASS_FLOATS(link, node->transform);
    pass_optional_index(link, &node->mesh, scene->meshes.count);
    pass_optional_index(link, &node->skin, node->mesh == PK_NONE ? 0 : scene->skins.count);
    pass_optional_index(link, &node->light, scene->lights.count);
    node->prism = PK_NONE;
    node->is_camera = pass_flag(link, node->is_camera);
    node->properties = pass_properties(link, node->properties);
    if (link->out || has_failed(link) || node->skin == PK_NONE)
        return;

    const pk_mesh *mesh = &scene->meshes.items[node->mesh];
    for (size_t i = 0; i < (size_t)mesh->vertex_count * mesh->influences_per_vertex; i++) {
        check_index(link, mesh->influences[i].joint, scene->skins.items[node->skin].joint_count);
        check_finite(link, &mesh->influences[i].weight, 1);
    }
}

static void pass_skin(wire *link, const pk_scene *scene, pk_skin *skin)
{
    link->kind = "a skin";
    link->name = NULL;
    size_t count = skin->joint_count = pass_number(link, skin->joint_count, PK_MAX_NODES);
    skin->joints = pass_indices(link, skin->joints, count, scene->nodes.count);
    skin->inverse_bind = pass_floats(link, skin->inverse_bind, count, sizeof *skin->inverse_bind);
}

static void pass_track(wire *link, const pk_scene *scene, pk_track *track)
{
    pass_value(link, &track->node, sizeof track->node);
    check_index(link, track->node, scene->nodes.count);
    track->channel = pass_number(link, track->channel, PK_SCALE);
    track->interpolation = pass_number(link, track->interpolation, PK_LINEAR);
    size_t keys = track->key_count = pass_number(link, track->key_count, PK_MAX_KEYS);
    const float *times = track->times_seconds =
        pass_floats(link, track->times_seconds, keys, sizeof(float));
    for (size_t i = 1; times && i < keys; i++)
        require(link, times[i - 1] <= times[i], "keys that go back in time");
    track->values = pass_floats(link, track->values, keys,
                                track->channel == PK_ROTATION ? sizeof(pk_quat) : sizeof(pk_vec3));
}

static void pass_clip(wire *link, const pk_scene *scene, pk_clip *clip)
{
    pass_name(link, "clip", &clip->name);
    PASS_FLOATS(link, clip->duration_seconds);
    PASS_LIST(link, clip->tracks, 3 * PK_MAX_NODES);
    for (uint32_t i = 0; i < clip->tracks.count; i++)
        pass_track(link, scene, &clip->tracks.items[i]);
}

static void pass_scene(wire *link, pk_scene *scene)
{
    PASS_LIST(link, scene->images, PK_MAP_ROLE_COUNT * PK_MAX_MATERIALS);
    PASS_LIST(link, scene->materials, PK_MAX_MATERIALS);
    PASS_LIST(link, scene->meshes, PK_MAX_NODES);
    PASS_LIST(link, scene->lights, PK_MAX_NODES);
    PASS_LIST(link, scene->skins, PK_MAX_NODES);
    PASS_LIST(link, scene->nodes, PK_MAX_NODES);
    PASS_LIST(link, scene->clips, PK_MAX_CLIPS);
    for (uint32_t i = 0; i < scene->images.count; i++)
        pass_image(link, &scene->images.items[i]);
    for (uint32_t i = 0; i < scene->materials.count; i++)
        pass_material(link, scene, &scene->materials.items[i]);
    for (uint32_t i = 0; i < scene->meshes.count; i++)
        pass_mesh(link, scene, &scene->meshes.items[i]);
    for (uint32_t i = 0; i < scene->lights.count; i++)
        pass_light(link, &scene->lights.items[i]);
    for (uint32_t i = 0; i < scene->skins.count; i++)
        pass_skin(link, scene, &scene->skins.items[i]);
    for (uint32_t i = 0; i < scene->nodes.count; i++)
        pass_node(link, scene, i);
    for (uint32_t i = 0; i < scene->clips.count; i++)
        pass_clip(link, scene, &scene->clips.items[i]);
}

static void pass_messages(wire *link, pk_job *sender)
{
    PASS_LIST(link, sender->files_read, PK_MAX_NODES);
    for (uint32_t i = 0; i < sender->files_read.count; i++)
        sender->files_read.items[i] = pass_path(link, sender->files_read.items[i]);
    PASS_LIST(link, sender->files_missed, PK_MAX_NODES);
    for (uint32_t i = 0; i < sender->files_missed.count; i++)
        sender->files_missed.items[i] = pass_path(link, sender->files_missed.items[i]);
    PASS_LIST(link, sender->notes, PK_MAX_NODES);
    for (uint32_t i = 0; i < sender->notes.count; i++)
        sender->notes.items[i] = pass_text(link, sender->notes.items[i]);
    sender->error = pass_optional_text(link, sender->error);
}

void pk_send_scene(pk_writer *out, const pk_job *job, const pk_scene *scene)
{
    wire link = {.out = out};
    pk_job sender = *job;
    pk_scene sent = *scene;
    pass_messages(&link, &sender);
    if (!sender.error)
        pass_scene(&link, &sent);
}

bool pk_receive_scene(pk_job *job, pk_bytes message, pk_scene *scene)
{
    wire link = {.in = {.bytes = message}, .job = job, .kind = "the scene"};
    pk_job sender = {0};
    pass_messages(&link, &sender);
    for (uint32_t i = 0; i < sender.files_read.count; i++)
        PK_PUSH(&job->arena, &job->files_read, sender.files_read.items[i]);
    for (uint32_t i = 0; i < sender.files_missed.count; i++)
        PK_PUSH(&job->arena, &job->files_missed, sender.files_missed.items[i]);
    for (uint32_t i = 0; i < sender.notes.count; i++)
        pk_note(job, "%s", sender.notes.items[i]);
    if (sender.error)
        return pk_fail(job, "%s", sender.error);
    pass_scene(&link, scene);
    return !job->error;
}
