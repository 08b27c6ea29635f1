#include "level/write.h"

#include "level/boxes.h"
#include "passes/quantise.h"
#include "runtime/common/polykiln_level_format.h"

#include <stdlib.h>

/* What the triangles, vertices and names leave of this goes to the boxes. */
enum { BYTES_PER_TRIANGLE = 20, MOST_SURFACES = UINT16_MAX + 1 };

typedef struct padded_point {
    pk_point16 at;
    int16_t zero;
} padded_point;

typedef struct welded_solid {
    padded_point *points;
    uint32_t point_count;
    uint32_t *corners, *surfaces; /* for each face, by its number */
    pk_boxed_face *faces;
    uint32_t face_count;
} welded_solid;

static pk_boxed_face box_face(const welded_solid *welded, uint32_t number)
{
    pk_boxed_face face = {PK_EMPTY_BOUNDS, number};
    pk_point16 at[3];
    for (int k = 0; k < 3; k++) {
        at[k] = welded->points[welded->corners[3 * number + k]].at;
        pk_enclose(&face.box, (pk_vec3){at[k].x, at[k].y, at[k].z});
    }
    face.is_floor = pk_faces_up(at[0], at[1], at[2]);
    return face;
}

/* Of faces that lie on each other and face one way, the first stays. */
static void list_distinct_faces(pk_arena *arena, uint32_t count, welded_solid *welded)
{
    uint32_t *numbers = PK_NEW(arena, uint32_t, count);
    uint32_t distinct =
        pk_number_distinct(arena, welded->corners, count, 3 * sizeof(uint32_t), numbers);
    welded->faces = PK_NEW(arena, pk_boxed_face, distinct);
    for (uint32_t i = 0; i < count; i++)
        if (numbers[i] == welded->face_count)
            welded->faces[welded->face_count++] = box_face(welded, i);
}

/* Returns how many faces have no area. */
static uint32_t weld(pk_arena *arena, const pk_mesh *solid, float scale, welded_solid *welded)
{
    *welded = (welded_solid){.points = PK_NEW(arena, padded_point, 3 * solid->triangle_count),
                             .corners = PK_NEW(arena, uint32_t, 3 * solid->triangle_count),
                             .surfaces = PK_NEW(arena, uint32_t, solid->triangle_count)};
    uint32_t count = 0;
    for (uint32_t i = 0; i < solid->triangle_count; i++) {
        padded_point *points = &welded->points[3 * count];
        for (int k = 0; k < 3; k++)
            points[k].at = pk_round_position(solid->positions[solid->indices[3 * i + k]], scale);
        if (pk_has_area(points[0].at, points[1].at, points[2].at))
            welded->surfaces[count++] = solid->materials[i];
    }
    welded->point_count =
        pk_weld(arena, welded->points, 3 * count, sizeof(padded_point), welded->corners);
    for (uint32_t *at = welded->corners; at < welded->corners + 3 * count; at += 3)
        while (at[0] > at[1] || at[0] > at[2])
            memcpy(at, (uint32_t[]){at[1], at[2], at[0]}, 3 * sizeof *at);
    list_distinct_faces(arena, count, welded);
    return solid->triangle_count - count;
}

typedef PK_LIST(const char *) name_list;

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* Numbers the names in use in sorted order, so that moving things about changes no number. */
static name_list number_surfaces(pk_arena *arena, const pk_level *level, welded_solid *welded)
{
    name_list used = {0}, names = {0};
    bool *is_used = PK_NEW(arena, bool, level->surface_names.count);
    for (uint32_t i = 0; i < welded->face_count; i++) {
        uint32_t surface = welded->surfaces[welded->faces[i].number];
        if (!is_used[surface])
            PK_PUSH(arena, &used, level->surface_names.items[surface]);
        is_used[surface] = true;
    }
    if (!used.count)
        return names;
    qsort(used.items, used.count, sizeof *used.items, compare_names);
    for (uint32_t i = 0; i < used.count; i++)
        if (i == 0 || strcmp(used.items[i], used.items[i - 1]) != 0)
            PK_PUSH(arena, &names, used.items[i]);
    for (uint32_t i = 0; i < welded->face_count; i++) {
        uint32_t *surface = &welded->surfaces[welded->faces[i].number];
        const char **found = bsearch(&level->surface_names.items[*surface], names.items,
                                     names.count, sizeof *names.items, compare_names);
        *surface = (uint32_t)(found - names.items);
    }
    return names;
}

/* Vertices go in the order of their first use, so that a leaf's lie together in the cache. */
static void put_mesh(pk_writer *vertices, pk_writer *triangles, const pk_collision *head,
                     const welded_solid *welded)
{
    uint32_t *numbers = PK_NEW(vertices->arena, uint32_t, welded->point_count), count = 0;
    for (uint32_t i = 0; i < welded->face_count; i++) {
        uint32_t face = welded->faces[i].number;
        for (int k = 0; k < 3; k++) {
            uint32_t point = welded->corners[3 * face + k];
            if (!numbers[point]) {
                numbers[point] = ++count;
                pk_put16(vertices, (uint16_t)welded->points[point].at.x);
                pk_put16(vertices, (uint16_t)welded->points[point].at.y);
                pk_put16(vertices, (uint16_t)welded->points[point].at.z);
            }
            pk_put_low_bytes(triangles, numbers[point] - 1, head->corner_bytes);
        }
        pk_put_low_bytes(triangles, welded->surfaces[face], head->surface_bytes);
    }
}

static void put_section(pk_writer *out, pk_arena *scratch, welded_solid *welded, name_list names)
{
    pk_collision head = {.corner_bytes = welded->point_count > UINT16_MAX + 1 ? 3 : 2,
                         .surface_bytes = names.count > UINT8_MAX + 1 ? 2 : 1};
    size_t budget = (size_t)welded->face_count * (BYTES_PER_TRIANGLE - pk_triangle_bytes(&head));
    size_t spent = sizeof head + welded->point_count * sizeof(pk_stored_point);
    for (uint32_t i = 0; i < names.count; i++)
        spent += sizeof(pk_aligned32) + strlen(names.items[i]) + 1;

    size_t start = out->size;
    pk_put_zeros(out, sizeof head);
    pk_put_boxes(out, &head, welded->faces, welded->face_count,
                 budget > spent ? budget - spent : 0);
    pk_write32(head.vertex_count.bytes, welded->point_count);
    pk_write32(head.triangle_count.bytes, welded->face_count);
    pk_write32(head.surface_count.bytes, names.count);

    size_t name_table = out->size;
    pk_write32(head.names.bytes, out->size - start);
    pk_put_zeros(out, names.count * sizeof(pk_aligned32));
    pk_write32(head.vertices.bytes, out->size - start);
    pk_writer vertices = {.arena = scratch}, triangles = {.arena = scratch};
    put_mesh(&vertices, &triangles, &head, welded);
    pk_put_bytes(out, vertices.data, vertices.size);
    pk_write32(head.triangles.bytes, out->size - start);
    pk_put_bytes(out, triangles.data, triangles.size);
    for (uint32_t i = 0; i < names.count; i++) {
        pk_write32(out->data + name_table + i * sizeof(pk_aligned32), out->size - start);
        pk_put_bytes(out, names.items[i], strlen(names.items[i]) + 1);
    }
    memcpy(out->data + start, &head, sizeof head);
}

bool pk_put_collision(pk_job *job, pk_writer *out, const pk_level *level, float units_per_metre)
{
    pk_arena scratch = pk_scratch(&job->arena);
    welded_solid welded;
    uint32_t flat_count = weld(&scratch, &level->solid, units_per_metre, &welded);
    name_list names = number_surfaces(&scratch, level, &welded);
    if (!welded.face_count)
        pk_fail(job, "no collision face has an area at %g units per metre; use a larger --scale",
                units_per_metre);
    else if (names.count > MOST_SURFACES)
        pk_fail(job, "the collision has %u surfaces, and the limit is %d; let nodes share them",
                names.count, MOST_SURFACES);
    else
        put_section(out, &scratch, &welded, names);
    if (flat_count && !job->error)
        pk_note(job, "collision: left out %u triangle%s with no area at %g units per metre",
                flat_count, flat_count > 1 ? "s" : "", units_per_metre);
    pk_release(&scratch);
    return !job->error;
}
