#include "passes/uv_range.h"

#include "base/index.h"
#include "base/limits.h"
#include "passes/split_edges.h"

#include <stdlib.h>

/* Each round halves the widest edges, so a float has run out of digits before this many. */
enum { MOST_ROUNDS = 32 };

/* Numbers of periods, both ends included. Empty if first > last. */
typedef struct interval {
    double first, last;
} interval;

static const interval any_shift = {-INFINITY, INFINITY};

static interval intersect(interval a, interval b)
{
    return (interval){fmax(a.first, b.first), fmin(a.last, b.last)};
}

static float coordinate(const pk_mesh *mesh, uint32_t corner, int axis)
{
    pk_vec2 uv = mesh->uvs[mesh->indices[corner]];
    return axis == 0 ? uv.x : uv.y;
}

static double period_of(const pk_uv_axis *axis)
{
    return axis->wrap == PK_WRAP_MIRROR ? 2 * axis->length : axis->length;
}

static interval shifts_that_fit(const pk_uv_axis *axis, double a, double b)
{
    return (interval){ceil((fmax(a, b) - axis->high) / period_of(axis)),
                      floor((fmin(a, b) - axis->low) / period_of(axis))};
}

static bool edge_fits(const pk_uv_axis *axis, float a, float b)
{
    float min = pk_minf(a, b), max = pk_maxf(a, b);
    if (min >= axis->low && max <= axis->high)
        return true;
    if (axis->wrap == PK_WRAP_CLAMP)
        return max <= axis->start || min >= axis->start + axis->length;
    interval shifts = shifts_that_fit(axis, a, b);
    return shifts.first <= shifts.last;
}

bool pk_uvs_are_in_range(const pk_mesh *mesh, const pk_uv_range *ranges)
{
    for (uint32_t triangle = 0; mesh->uvs && triangle < mesh->triangle_count; triangle++) {
        const pk_uv_range *range = &ranges[mesh->materials[triangle]];
        for (int i = 0; range->is_textured && i < 3; i++) {
            pk_vec2 uv = mesh->uvs[mesh->indices[3 * triangle + i]];
            if (uv.x < range->axes[0].low || uv.x > range->axes[0].high ||
                uv.y < range->axes[1].low || uv.y > range->axes[1].high)
                return false;
        }
    }
    return true;
}

/* A face's extent along an axis is that of one of its edges, so it fits if they all do. Returns
 * how many edges do not, and gives the range of one of them. */
static uint32_t mark_wide_edges(const pk_mesh *mesh, const pk_uv_range *ranges, bool *is_wide,
                                uint32_t *culprit)
{
    uint32_t count = 0;
    for (uint32_t corner = 0; corner < 3 * mesh->triangle_count; corner++) {
        const pk_uv_range *range = &ranges[mesh->materials[corner / 3]];
        for (int axis = 0; range->is_textured && axis < 2; axis++)
            if (!edge_fits(&range->axes[axis], coordinate(mesh, corner, axis),
                           coordinate(mesh, pk_next_corner(corner), axis)))
                is_wide[corner] = true;
        if (is_wide[corner])
            *culprit = mesh->materials[corner / 3];
        count += is_wide[corner];
    }
    return count;
}

bool pk_split_wide_faces(pk_job *job, pk_mesh *mesh, const pk_uv_range *ranges)
{
    uint32_t before = mesh->triangle_count, culprit = 0;
    uint32_t most_added = pk_max((int)before, PK_SPLIT_TRIANGLES_FOR_ANY_MODEL);
    pk_arena previous = pk_scratch(&job->arena);
    for (int round = 0;; round++) {
        bool *is_wide = PK_NEW(&previous, bool, 3 * (size_t)mesh->triangle_count);
        uint32_t wide_count = mark_wide_edges(mesh, ranges, is_wide, &culprit);
        if (!wide_count)
            break;
        if (round == MOST_ROUNDS || mesh->triangle_count - before + wide_count > most_added) {
            pk_fail(job,
                    "material '%s': its faces span so many texels that splitting them to fit the "
                    "console's texture coordinates would add more than %u triangles; scale its UVs "
                    "down",
                    ranges[culprit].material_name, most_added);
            break;
        }
        pk_arena next = pk_scratch(&job->arena);
        *mesh = pk_split_edges(&next, mesh, is_wide);
        pk_release(&previous);
        previous = next;
    }
    pk_adopt(&job->arena, &previous);
    if (mesh->triangle_count > before && !job->error)
        pk_note(job,
                "faces that span more texels than the console can address are split, which adds %u "
                "triangles",
                mesh->triangle_count - before);
    return !job->error;
}

/* Names, for each face, one vertex of the connected piece that it is in. */
static uint32_t *find_pieces(pk_arena *arena, const pk_mesh *mesh)
{
    const uint32_t *of_vertex =
        pk_find_pieces(arena, mesh->indices, mesh->triangle_count, mesh->vertex_count);
    uint32_t *pieces = PK_NEW(arena, uint32_t, mesh->triangle_count);
    for (uint32_t triangle = 0; triangle < mesh->triangle_count; triangle++)
        pieces[triangle] = of_vertex[mesh->indices[3 * triangle]];
    return pieces;
}

typedef struct shifter {
    const pk_mesh *mesh;
    const uint32_t *pieces;
    interval *of_piece;
    pk_uv_shift *shifts;
} shifter;

typedef struct face_shifts {
    interval allowed;
    uint32_t triangle;
} face_shifts;

/* Lists the shifts that each face allows. A piece that fits as a whole moves as a whole. */
static void list_allowed_shifts(const shifter *state, const pk_uv_axis *range, int axis,
                                const uint32_t *triangles, uint32_t count, face_shifts *faces)
{
    for (uint32_t i = 0; i < count; i++)
        state->of_piece[state->pieces[triangles[i]]] = any_shift;
    for (uint32_t i = 0; i < count; i++) {
        faces[i] = (face_shifts){any_shift, triangles[i]};
        for (uint32_t corner = 3 * triangles[i]; corner < 3 * triangles[i] + 3; corner++) {
            float value = coordinate(state->mesh, corner, axis);
            faces[i].allowed = intersect(faces[i].allowed, shifts_that_fit(range, value, value));
        }
        interval *piece = &state->of_piece[state->pieces[triangles[i]]];
        *piece = intersect(*piece, faces[i].allowed);
    }
    for (uint32_t i = 0; i < count; i++) {
        interval piece = state->of_piece[state->pieces[triangles[i]]];
        if (piece.first <= piece.last)
            faces[i].allowed = piece;
    }
}

static int compare_last_shifts(const void *a, const void *b)
{
    const face_shifts *first = a, *second = b;
    if (first->allowed.last != second->allowed.last)
        return first->allowed.last < second->allowed.last ? -1 : 1;
    return first->triangle < second->triangle ? -1 : 1;
}

/* Interval stabbing: with faces in the order in which their intervals end, taking as many as still
 * agree gives the fewest different shifts. Each run then takes the smallest that it allows. */
static void assign_shifts(const shifter *state, double period, int axis, face_shifts *faces,
                          uint32_t count)
{
    qsort(faces, count, sizeof *faces, compare_last_shifts);
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        interval common = faces[end++].allowed;
        while (end < count && faces[end].allowed.first <= common.last)
            common = intersect(common, faces[end++].allowed);
        for (uint32_t i = first; i < end; i++)
            state->shifts[faces[i].triangle].axes[axis] =
                fmin(fmax(0, common.first), common.last) * period;
    }
}

pk_uv_shift *pk_choose_uv_shifts(pk_arena *arena, const pk_mesh *mesh, const pk_uv_range *ranges,
                                 uint32_t range_count)
{
    pk_arena scratch = pk_scratch(arena);
    shifter state = {mesh, find_pieces(&scratch, mesh),
                     PK_NEW(&scratch, interval, mesh->vertex_count),
                     PK_NEW(arena, pk_uv_shift, mesh->triangle_count)};
    pk_groups groups = pk_group_by(&scratch, mesh->materials, mesh->triangle_count, range_count);
    face_shifts *faces = PK_NEW(&scratch, face_shifts, mesh->triangle_count);

    for (uint32_t i = 0; i < range_count; i++) {
        uint32_t count = groups.first[i + 1] - groups.first[i];
        for (int axis = 0; ranges[i].is_textured && axis < 2; axis++) {
            const pk_uv_axis *range = &ranges[i].axes[axis];
            if (range->wrap == PK_WRAP_CLAMP)
                continue;
            list_allowed_shifts(&state, range, axis, groups.members + groups.first[i], count,
                                faces);
            assign_shifts(&state, period_of(range), axis, faces, count);
        }
    }
    pk_release(&scratch);
    return state.shifts;
}
