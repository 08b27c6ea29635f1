#include "n64/tiny3d/objects.h"

#include "n64/compile/vertices.h"
#include "n64/tiny3d/slots.h"
#include "n64/tiny3d/strips.h"

/* What a change of bone costs, in vertices loaded. */
static const float matrix_price = 7;

typedef struct boned_vertex {
    pk_t3d_vertex stored;
    uint32_t bone;
} boned_vertex;

typedef struct packer {
    pk_job *job;
    pk_arena *scratch;
    const pk_t3d_source *source;
    pk_t3d_model *model;
    pk_srgb_encoder encoder;
    PK_LIST(boned_vertex) packed;
    uint32_t *latest; /* for each vertex of the mesh, `packed.count` just after its last packing */
    PK_LIST(pk_triangle_group) groups;
    uint32_t *indices, triangle_count;
} packer;

/* Tiny3D reads each field as a fraction, so the largest falls one step short of 1. */
static uint16_t pack_normal(pk_vec3 normal)
{
    int x = pk_clamp(pk_round(normal.x * 15.99f), -16, 15),
        y = pk_clamp(pk_round(normal.y * 31.99f), -32, 31),
        z = pk_clamp(pk_round(normal.z * 15.99f), -16, 15);
    return (uint16_t)((x & 31) << 11 | (y & 63) << 5 | (z & 31));
}

/* Tiny3D has no inverse bind matrices, so a skinned vertex is stored in its bone's space. */
static void move_to_bone(packer *from, uint32_t vertex, boned_vertex *packed, pk_vec3 *normal)
{
    const pk_t3d_source *source = from->source;
    packed->bone = source->bones[vertex];
    const pk_mat4 *matrix = &source->to_bone[packed->bone];
    pk_mat4 for_normals = pk_normal_matrix(matrix);
    *normal = pk_normalize(pk_transform_direction(&for_normals, *normal));
    pk_vec3 point = pk_transform_point(matrix, source->fitted->mesh.positions[vertex]);
    const float axes[3] = {point.x, point.y, point.z};
    for (int i = 0; i < 3; i++) {
        if (fabsf(axes[i]) <= INT16_MAX)
            packed->stored.position[i] = (int16_t)pk_round(axes[i]);
        else
            pk_fail(from->job,
                    "a vertex is too far from bone '%s' for 16 bits; it fits at --scale %.3g",
                    from->model->bones.items[packed->bone].name,
                    0.99 * INT16_MAX * source->quantised->units_per_metre / pk_length(point));
    }
}

/* The shared coordinate allows for a microcode that scales it, which Tiny3D's does not. */
static int16_t texel_coordinate(const packer *from, uint32_t surface, uint32_t triangle, int axis,
                                float uv)
{
    int value = pk_n64_texel_coordinate(from->source->placed, surface, triangle, axis, uv);
    return (int16_t)(value - (value > 0));
}

static boned_vertex pack_vertex(packer *from, uint32_t surface, uint32_t triangle, uint32_t vertex)
{
    const pk_t3d_source *source = from->source;
    const pk_mesh *mesh = &source->fitted->mesh;
    const pk_n64_material *material = &source->fitted->surfaces.items[surface].material;
    pk_point16 position = source->quantised->positions[vertex];
    boned_vertex packed = {{.position = {position.x, position.y, position.z}, .color = UINT32_MAX}};
    pk_vec3 normal = mesh->normals[vertex];
    if (source->bones)
        move_to_bone(from, vertex, &packed, &normal);
    if (material->shade == PK_N64_SHADE_LIT || material->lights_colors)
        packed.stored.normal = pack_normal(normal);
    if (source->placed->ranges[surface].is_textured && mesh->uvs) {
        packed.stored.s = texel_coordinate(from, surface, triangle, 0, mesh->uvs[vertex].x);
        packed.stored.t = texel_coordinate(from, surface, triangle, 1, mesh->uvs[vertex].y);
    }
    if (material->shade == PK_N64_SHADE_COLORS || material->has_vertex_alpha) {
        uint32_t unused = (material->shade == PK_N64_SHADE_COLORS ? 0 : 0xFFFFFF00) |
                          (material->has_vertex_alpha ? 0 : 0xFF);
        packed.stored.color =
            pk_pack_rgba(pk_n64_vertex_color(&from->encoder, material, mesh->colors, vertex)) |
            unused;
    }
    return packed;
}

static bool have_same_place(const boned_vertex *a, const boned_vertex *b)
{
    return a->bone == b->bone &&
           !memcmp(a->stored.position, b->stored.position, sizeof a->stored.position);
}

/* Leaves it out if rounding in a bone's space joins two corners. */
static void add_triangle(packer *state, uint32_t surface, uint32_t triangle, uint32_t first_packed)
{
    uint32_t *corners = &state->indices[3 * (size_t)state->triangle_count];
    for (int i = 0; i < 3; i++) {
        uint32_t vertex = state->source->fitted->mesh.indices[3 * (size_t)triangle + i];
        if (state->latest[vertex] <= first_packed || state->source->placed->shifts) {
            boned_vertex packed = pack_vertex(state, surface, triangle, vertex);
            PK_PUSH(state->scratch, &state->packed, packed);
            state->latest[vertex] = state->packed.count;
        }
        corners[i] = state->latest[vertex] - 1;
    }
    for (int i = 0; state->source->bones && i < 3; i++)
        if (have_same_place(&state->packed.items[corners[i]],
                            &state->packed.items[corners[(i + 1) % 3]]))
            return;
    state->triangle_count++;
}

/* `keys` hold a node above a triangle, in order. */
static void add_objects(packer *state, uint32_t draw, const uint64_t *keys, uint32_t count)
{
    const pk_t3d_source *source = state->source;
    for (uint32_t i = 0; i < count;) {
        uint32_t node = keys[i] >> 32, first = state->triangle_count,
                 first_packed = state->packed.count;
        for (; i < count && keys[i] >> 32 == node && state->triangle_count - first < UINT16_MAX;
             i++)
            add_triangle(state, source->draws[draw].surface, (uint32_t)keys[i], first_packed);
        if (state->triangle_count == first)
            continue;
        PK_PUSH(state->scratch, &state->groups,
                (pk_triangle_group){first, state->triangle_count - first, .starts_empty = true});
        PK_PUSH(
            &state->job->arena, &state->model->objects,
            (pk_t3d_object){source->scene->nodes.items[node].name, draw, .box = PK_T3D_EMPTY_BOX});
    }
}

static void pack_objects(packer *state)
{
    const pk_t3d_source *source = state->source;
    const pk_mesh *mesh = &source->fitted->mesh;
    uint32_t surface_count = source->fitted->surfaces.count;
    pk_groups by_surface =
        pk_group_by_material(state->scratch, mesh, source->quantised, surface_count);
    uint64_t *keys = PK_NEW(state->scratch, uint64_t, source->quantised->triangle_count);
    for (uint32_t draw = 0; draw < surface_count; draw++) {
        const uint32_t *first = &by_surface.first[source->draws[draw].surface];
        uint32_t count = first[1] - first[0];
        bool is_sorted = true;
        for (uint32_t i = 0; i < count; i++) {
            uint32_t triangle = by_surface.members[first[0] + i];
            keys[i] = (uint64_t)mesh->nodes[triangle] << 32 | triangle;
            is_sorted &= i == 0 || keys[i] > keys[i - 1];
        }
        if (!is_sorted)
            pk_sort_keys(state->scratch, keys, count);
        add_objects(state, draw, keys, count);
    }
}

static pk_indexed_mesh weld(packer *state)
{
    uint32_t *numbers = PK_NEW(state->scratch, uint32_t, state->packed.count);
    pk_indexed_mesh mesh = {.group_count = state->groups.count,
                            .indices = state->indices,
                            .groups = state->groups.items};
    mesh.vertex_count = pk_weld(state->scratch, state->packed.items, state->packed.count,
                                sizeof(boned_vertex), numbers);
    mesh.triangle_count = pk_weld_groups(state->scratch, state->indices, numbers,
                                         state->groups.items, state->groups.count);
    if (state->source->bones) {
        uint16_t *bones = PK_NEW(state->scratch, uint16_t, mesh.vertex_count);
        for (uint32_t i = 0; i < mesh.vertex_count; i++)
            bones[i] = (uint16_t)state->packed.items[i].bone;
        mesh.bones = bones;
    }
    return mesh;
}

/* A part must load something, so a batch too large for one loads its last vertices again. */
static void add_batch(packer *state, const pk_batch_plan *plan, const pk_batch *batch)
{
    pk_arena *arena = &state->job->arena;
    pk_t3d_object *object = &state->model->objects.items[batch->group];
    pk_t3d_part part = {0};
    for (uint32_t i = 0; i < batch->load_count; i++) {
        pk_vertex_load load = plan->loads.items[batch->first_load + i];
        part = (pk_t3d_part){load.first_vertex, load.count, load.first_slot,
                             state->source->bones ? load.bone : PK_T3D_NO_BONE};
        if (i + 1 < batch->load_count)
            PK_PUSH(arena, &object->parts, part);
        const pk_t3d_vertex *vertices = &state->model->vertices.items[load.first_vertex];
        for (int k = 0; k < load.count; k++)
            pk_t3d_enclose(&object->box, vertices[k].position, vertices[k].position);
    }
    for (uint32_t done = 0; done < batch->triangle_count; done += PK_T3D_MOST_PART_TRIANGLES) {
        PK_PUSH(arena, &object->parts, part);
        pk_t3d_arrange_triangles(
            arena, &plan->triangles.items[batch->first_triangle + done],
            pk_min((int)(batch->triangle_count - done), PK_T3D_MOST_PART_TRIANGLES),
            &object->parts.items[object->parts.count - 1]);
    }
    object->triangle_count += batch->triangle_count;
    if (object->parts.count > UINT16_MAX)
        pk_fail(state->job, "object '%s' needs more loads than Tiny3D can count; divide it",
                object->name);
}

/* Bones may take an object anywhere in the bounds of the clips. */
static void finish_boxes(const pk_t3d_source *source, pk_t3d_model *model)
{
    pk_vec3 min = source->quantised->bounds.min, max = source->quantised->bounds.max;
    const float ends[2][3] = {{min.x, min.y, min.z}, {max.x, max.y, max.z}};
    pk_t3d_box moving;
    for (int axis = 0; axis < 3; axis++) {
        moving.min[axis] = (int16_t)pk_maxf(ends[0][axis] - 1, INT16_MIN);
        moving.max[axis] = (int16_t)pk_minf(ends[1][axis] + 1, INT16_MAX);
    }
    model->box = PK_T3D_EMPTY_BOX;
    for (uint32_t i = 0; i < model->objects.count; i++) {
        pk_t3d_box *box = &model->objects.items[i].box;
        if (source->bones)
            *box = moving;
        pk_t3d_enclose(&model->box, box->min, box->max);
    }
}

static void plan_parts(packer *state)
{
    static const pk_pair_rules pairs = {PK_T3D_OVERRUN_SLOTS, pk_t3d_first_slot_lost_to_load};
    pk_load_rules rules = {.slots = PK_T3D_PLANNED_SLOTS,
                           .longest_load = PK_T3D_PLANNED_SLOTS,
                           .effort = state->source->effort,
                           .matrix_price = matrix_price,
                           .pairs = &pairs};
    pk_indexed_mesh mesh = weld(state);
    pk_batch_plan plan = pk_plan_batches(state->job, &mesh, &rules);
    pk_t3d_model *model = state->model;
    model->vertices.count = model->vertices.capacity = plan.vertices.count;
    model->vertices.items = PK_NEW(&state->job->arena, pk_t3d_vertex, plan.vertices.count);
    for (uint32_t i = 0; i < plan.vertices.count; i++)
        model->vertices.items[i] = state->packed.items[plan.vertices.items[i]].stored;
    for (uint32_t i = 0; i < plan.batches.count; i++)
        add_batch(state, &plan, &plan.batches.items[i]);
    finish_boxes(state->source, model);
}

bool pk_t3d_make_objects(pk_job *job, const pk_t3d_source *source, pk_t3d_model *model)
{
    pk_arena scratch = pk_scratch(&job->arena);
    uint32_t room = source->fitted->mesh.vertex_count;
    packer state = {.job = job,
                    .scratch = &scratch,
                    .source = source,
                    .model = model,
                    .packed = {PK_NEW(&scratch, boned_vertex, room), 0, room},
                    .latest = PK_NEW(&scratch, uint32_t, room),
                    .indices =
                        PK_NEW(&scratch, uint32_t, 3 * (size_t)source->quantised->triangle_count)};
    pk_make_srgb_encoder(&state.encoder);
    pack_objects(&state);
    uint32_t lost_count = source->quantised->triangle_count - state.triangle_count;
    if (lost_count)
        pk_note(job, "left out %u triangle%s with no area at %g units per metre", lost_count,
                lost_count > 1 ? "s" : "", source->quantised->units_per_metre);
    if (state.triangle_count == 0)
        pk_fail(job, "no triangle has an area; use a larger --scale or --size");
    if (!job->error)
        plan_parts(&state);
    pk_release(&scratch);
    return !job->error;
}
