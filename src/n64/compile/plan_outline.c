#include "n64/compile/plan_outline.h"

#include <limits.h>
#include <string.h>

#include "base/index.h"
#include "base/maths.h"
#include "n64/compile/plan_bins.h"

enum {
    LARGEST_PATCH = 1 << 15, /* in triangles */
    LONGEST_STRETCH = 2 * LARGEST_PATCH,
    /* A vertex with more triangles says nothing of which are near each other. */
    HUB_VALENCE = 256,
};

enum { SHARES_WITH_PREVIOUS = 1, SHARES_WITH_NEXT = 2 };

typedef struct pass {
    uint32_t first_group, end_group;
    uint32_t first_triangle, end_triangle;
    bool starts_empty;
} pass;

/* The pieces of a pass, in file order. */
typedef struct pass_pieces {
    uint32_t count;
    pk_piece *pieces;
    uint8_t *sharing;
    uint32_t *members; /* their triangles, counted from the pass's first */
} pass_pieces;

typedef struct outliner {
    pk_arena *arena;
    const pk_indexed_mesh *mesh;
    int slots;
    pass previous, current, next;
    /* For each vertex, one more than its first triangle in the latest pass that uses it. */
    uint32_t *owners;
    pk_planned_triangle *triangles;
    uint32_t placed_count;
    bool stretch_is_open;
    pk_plan_outline outline;
} outliner;

static pass pass_after(const pk_indexed_mesh *mesh, pass before)
{
    pass found = {before.end_group, before.end_group, before.end_triangle, before.end_triangle,
                  false};
    for (; found.end_group < mesh->group_count; found.end_group++) {
        const pk_triangle_group *group = &mesh->groups[found.end_group];
        if (found.end_group == found.first_group)
            found.starts_empty = group->starts_empty;
        else if (group->starts_empty || !group->mixes_with_previous)
            break;
        found.end_triangle += group->triangle_count;
    }
    return found;
}

/* Builds a union-find forest over the pass's triangles, in which a parent precedes its child, and
 * counts the vertices that each triangle is the first to use. Returns the number of trees. */
static uint32_t join_triangles(const outliner *state, uint32_t *parents, uint8_t *introduced)
{
    uint32_t first = state->current.first_triangle, count = state->current.end_triangle - first;
    const uint32_t *indices = &state->mesh->indices[3 * (size_t)first];
    uint32_t tree_count = count;
    for (uint32_t triangle = 0; triangle < count; triangle++) {
        uint32_t root = parents[triangle] = triangle;
        for (int corner = 0; corner < 3; corner++) {
            uint32_t *owner = &state->owners[*indices++];
            if (*owner <= first) {
                *owner = first + triangle + 1;
                introduced[triangle]++;
                continue;
            }
            uint32_t other = pk_find_set(parents, *owner - first - 1);
            tree_count -= other != root;
            if (other < root)
                root = parents[root] = other;
            else
                parents[other] = root;
        }
    }
    return tree_count;
}

/* Whether the latest pass so far that uses `vertex` is `earlier`, or one after it. */
static bool owned_by(const outliner *state, uint32_t vertex, const pass *earlier)
{
    return state->owners[vertex] > earlier->first_triangle;
}

static pass_pieces find_pieces(pk_arena *scratch, const outliner *state)
{
    const pk_indexed_mesh *mesh = state->mesh;
    uint32_t first = state->current.first_triangle, count = state->current.end_triangle - first;
    bool *inherits = PK_NEW(scratch, bool, count);
    if (first > 0 && !state->current.starts_empty)
        for (uint32_t i = 0; i < 3 * count; i++)
            inherits[i / 3] |= owned_by(state, mesh->indices[3 * first + i], &state->previous);

    uint32_t *numbers = PK_NEW(scratch, uint32_t, count);
    uint8_t *introduced = PK_NEW(scratch, uint8_t, count);
    uint32_t piece_count = join_triangles(state, numbers, introduced);
    pass_pieces found = {.pieces = PK_NEW(scratch, pk_piece, piece_count),
                         .sharing = PK_NEW(scratch, uint8_t, piece_count)};
    for (uint32_t i = 0, group = state->current.first_group; i < count; i++) {
        if (numbers[i] == i) {
            while (first + i >=
                   mesh->groups[group].first_triangle + mesh->groups[group].triangle_count)
                group++;
            found.pieces[found.count].group = group;
            numbers[i] = found.count++;
        } else {
            numbers[i] = numbers[numbers[i]];
        }
        found.pieces[numbers[i]].vertex_count += introduced[i];
        if (inherits[i])
            found.sharing[numbers[i]] = SHARES_WITH_PREVIOUS;
    }
    if (!state->next.starts_empty)
        for (uint32_t i = 3 * state->next.first_triangle; i < 3 * state->next.end_triangle; i++)
            if (owned_by(state, mesh->indices[i], &state->current))
                found.sharing[numbers[state->owners[mesh->indices[i]] - first - 1]] |=
                    SHARES_WITH_NEXT;

    pk_groups lists = pk_group_by(scratch, numbers, count, piece_count);
    found.members = lists.members;
    for (uint32_t i = 0; i < piece_count; i++) {
        found.pieces[i].first_member = lists.first[i];
        found.pieces[i].triangle_count = lists.first[i + 1] - lists.first[i];
    }
    return found;
}

static pk_triangle_span place(outliner *state, const uint32_t *members, uint32_t count)
{
    pk_triangle_span span = {state->placed_count, count};
    for (uint32_t i = 0; i < count; i++)
        state->triangles[span.first + i].source = state->current.first_triangle + members[i];
    state->placed_count += count;
    return span;
}

static void add_patch(outliner *state, const uint32_t *members, uint32_t count)
{
    pk_plan_outline *outline = &state->outline;
    pk_triangle_span span = place(state, members, count);
    PK_PUSH(state->arena, &outline->patches, span);
    pk_plan_stretch *open =
        state->stretch_is_open ? &outline->stretches.items[outline->stretches.count - 1] : NULL;
    if (open && open->triangles.count + count <= LONGEST_STRETCH)
        open->triangles.count += count;
    else
        PK_PUSH(state->arena, &outline->stretches, (pk_plan_stretch){span, false});
    state->stretch_is_open = true;
}

/* A piece's corners, with the lowest vertex among them numbered 0, so that many huge pieces do not
 * each pay for all the vertices of the mesh. */
static uint32_t *rebased_corners(pk_arena *arena, const outliner *state, const uint32_t *members,
                                 uint32_t count, uint32_t *vertex_count)
{
    const uint32_t *indices = &state->mesh->indices[3 * state->current.first_triangle];
    uint32_t *vertices = PK_NEW(arena, uint32_t, 3 * count);
    int lowest = INT_MAX, highest = 0;
    for (uint32_t i = 0; i < 3 * count; i++) {
        vertices[i] = indices[3 * members[i / 3] + i % 3];
        lowest = pk_min(lowest, vertices[i]);
        highest = pk_max(highest, vertices[i]);
    }
    for (uint32_t i = 0; i < 3 * count; i++)
        vertices[i] -= lowest;
    *vertex_count = highest - lowest + 1;
    return vertices;
}

/* Cuts a piece into patches by growing each breadth first, which keeps their borders short. */
static void add_huge_piece(outliner *state, const uint32_t *members, uint32_t count)
{
    pk_arena scratch = pk_scratch(state->arena);
    uint32_t vertex_count;
    const uint32_t *vertices = rebased_corners(&scratch, state, members, count, &vertex_count);
    pk_groups around = pk_group_by(&scratch, vertices, 3 * count, vertex_count);
    bool *visited = PK_NEW(&scratch, bool, vertex_count);
    bool *taken = PK_NEW(&scratch, bool, count);
    uint32_t *queue = PK_NEW(&scratch, uint32_t, LARGEST_PATCH + HUB_VALENCE);

    for (uint32_t seed = 0, left = count; left > 0;) {
        uint32_t size = 0;
        for (uint32_t corner = 0; size < LARGEST_PATCH && size < left; corner++) {
            for (; corner == 3 * size; seed++)
                if (!taken[seed])
                    taken[queue[size++] = seed] = true;
            uint32_t vertex = vertices[3 * queue[corner / 3] + corner % 3];
            if (visited[vertex] || around.first[vertex + 1] - around.first[vertex] > HUB_VALENCE)
                continue;
            visited[vertex] = true;
            for (uint32_t i = around.first[vertex]; i < around.first[vertex + 1]; i++) {
                uint32_t triangle = around.members[i] / 3;
                if (!taken[triangle])
                    taken[queue[size++] = triangle] = true;
            }
        }
        for (uint32_t i = 0; i < size; i++)
            queue[i] = members[queue[i]];
        add_patch(state, queue, size);
        left -= size;
    }
    pk_release(&scratch);
}

static void add_swept_piece(outliner *state, const pass_pieces *all, const pk_piece *piece)
{
    if (piece->triangle_count > LARGEST_PATCH)
        add_huge_piece(state, &all->members[piece->first_member], piece->triangle_count);
    else
        add_patch(state, &all->members[piece->first_member], piece->triangle_count);
}

static void add_pieces_sharing(outliner *state, const pass_pieces *all, int sharing)
{
    for (uint32_t i = 0; i < all->count; i++)
        if (all->sharing[i] == sharing)
            add_swept_piece(state, all, &all->pieces[i]);
}

static void add_bin(outliner *state, const pass_pieces *all, const pk_piece *pieces, uint32_t count)
{
    pk_plan_stretch bin = {{state->placed_count, 0}, true};
    for (uint32_t i = 0; i < count; i++)
        place(state, &all->members[pieces[i].first_member], pieces[i].triangle_count);
    bin.triangles.count = state->placed_count - bin.triangles.first;
    PK_PUSH(state->arena, &state->outline.stretches, bin);
    state->stretch_is_open = false;
}

/* Packs small pieces, and returns how many are left, at the front of the list. Those would leave a
 * bin part empty; they take fewer commands when they are swept, and so may straddle two loads. */
static uint32_t add_bins(outliner *state, const pass_pieces *all, pk_piece *pieces, uint32_t count)
{
    uint32_t left_count = 0;
    for (uint32_t i = 0; i < count;) {
        pk_bin bin = pk_fill_bin(&pieces[i], count - i, state->slots);
        if (pk_is_well_filled(bin.vertex_count, state->slots)) {
            add_bin(state, all, &pieces[i], bin.piece_count);
        } else {
            memmove(&pieces[left_count], &pieces[i], bin.piece_count * sizeof *pieces);
            left_count += bin.piece_count;
        }
        i += bin.piece_count;
    }
    return left_count;
}

/* Sorting by the highest bone and then the lowest puts a joint between the two bones' own pieces.
 */
static uint32_t bone_span(const outliner *state, const pass_pieces *all, const pk_piece *piece)
{
    const uint32_t *indices = &state->mesh->indices[3 * state->current.first_triangle];
    const uint32_t *members = &all->members[piece->first_member];
    int lowest = UINT16_MAX, highest = 0;
    for (uint32_t i = 0; i < 3 * piece->triangle_count; i++) {
        int bone = state->mesh->bones[indices[3 * members[i / 3] + i % 3]];
        lowest = pk_min(lowest, bone);
        highest = pk_max(highest, bone);
    }
    return (uint32_t)highest << 16 | lowest;
}

static void add_pieces_by_bone(pk_arena *scratch, outliner *state, const pass_pieces *all)
{
    uint64_t *keys = PK_NEW(scratch, uint64_t, all->count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < all->count; i++)
        if (!all->sharing[i])
            keys[count++] = (uint64_t)bone_span(state, all, &all->pieces[i]) << 32 | i;
    pk_sort_keys(scratch, keys, count);
    for (uint32_t i = 0; i < count; i++)
        add_swept_piece(state, all, &all->pieces[(uint32_t)keys[i]]);
}

/* One group after the other, so that groups alternate only inside the pieces that they share. */
static void add_unshared_pieces(pk_arena *scratch, outliner *state, const pass_pieces *all)
{
    pk_piece *small = PK_NEW(scratch, pk_piece, all->count);
    for (uint32_t first = 0, end = 0; first < all->count; first = end) {
        uint32_t small_count = 0;
        for (; end < all->count && all->pieces[end].group == all->pieces[first].group; end++)
            if (!all->sharing[end] && all->pieces[end].vertex_count <= (uint32_t)state->slots)
                small[small_count++] = all->pieces[end];
        uint32_t left_count = add_bins(state, all, small, small_count);
        for (uint32_t i = first; i < end; i++)
            if (!all->sharing[i] && all->pieces[i].vertex_count > (uint32_t)state->slots)
                add_swept_piece(state, all, &all->pieces[i]);
        for (uint32_t i = 0; i < left_count; i++)
            add_swept_piece(state, all, &small[i]);
    }
}

pk_plan_outline pk_outline_mesh(pk_arena *arena, const pk_indexed_mesh *mesh, int slots,
                                pk_planned_triangle *triangles)
{
    pk_arena scratch = pk_scratch(arena);
    outliner state = {.arena = arena,
                      .mesh = mesh,
                      .slots = slots,
                      .triangles = triangles,
                      .owners = PK_NEW(&scratch, uint32_t, mesh->vertex_count),
                      .next = pass_after(mesh, (pass){0})};
    while (state.next.first_group < mesh->group_count) {
        state.previous = state.current;
        state.current = state.next;
        state.next = pass_after(mesh, state.current);
        state.stretch_is_open &= !state.current.starts_empty;

        pk_arena pass_scratch = pk_scratch(arena);
        pass_pieces all = find_pieces(&pass_scratch, &state);
        add_pieces_sharing(&state, &all, SHARES_WITH_PREVIOUS);
        add_pieces_sharing(&state, &all, SHARES_WITH_PREVIOUS | SHARES_WITH_NEXT);
        if (mesh->bones)
            add_pieces_by_bone(&pass_scratch, &state, &all);
        else
            add_unshared_pieces(&pass_scratch, &state, &all);
        add_pieces_sharing(&state, &all, SHARES_WITH_NEXT);
        pk_release(&pass_scratch);
    }
    pk_release(&scratch);
    return state.outline;
}
