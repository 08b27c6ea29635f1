#include "gx/compile/strip_paths.h"

#include <string.h>

static uint32_t first_link(const pk_gx_patch *patch, uint32_t triangle)
{
    uint32_t side = pk_gx_side(triangle, 0);
    return side + (patch->links[side] ? 0 : patch->links[side + 1] ? 1 : 2);
}

pk_gx_path pk_gx_walk_path(const pk_gx_patch *patch, uint32_t triangle)
{
    pk_gx_path path = {
        .first_side = first_link(patch, triangle), .triangle_count = 1, .name = triangle};
    if (!patch->links[path.first_side]) {
        path.cost = (patch->is_bridge[triangle] ? -1 : 2) * PK_GX_VERTEX_COST;
        return path;
    }
    int turns = 0, repeats = 0;
    uint32_t entry = patch->twins[path.first_side], exit;
    bool first_about_start = !patch->links[pk_gx_next_side(entry)];
    bool last_about_start = !first_about_start;
    for (; (exit = pk_gx_exit_side(patch, entry)) != PK_NONE; entry = patch->twins[exit]) {
        bool about_start = exit == pk_gx_previous_side(entry);
        repeats += about_start == last_about_start;
        last_about_start = about_start;
        turns++;
    }
    path.triangle_count = (uint32_t)turns + 2;
    path.name = pk_gx_triangle_of(entry) < triangle ? pk_gx_triangle_of(entry) : triangle;
    path.is_fan = turns > 1 && repeats == turns - 1;
    /* Walked backwards, each turn is the other one. */
    if (!first_about_start)
        path.first_side = entry;
    bool begins_wrong = !first_about_start && last_about_start && !patch->is_two_sided;
    int swaps = path.is_fan ? 0 : repeats + begins_wrong;
    path.cost = (2 + swaps) * PK_GX_VERTEX_COST + (turns > 0) * PK_GX_HEADER_COST;
    return path;
}

void pk_gx_name_path(const pk_gx_patch *patch, pk_gx_path path, uint32_t *names)
{
    uint32_t exit = path.first_side;
    names[pk_gx_triangle_of(exit)] = path.name;
    for (uint32_t i = 1; i < path.triangle_count; i++) {
        uint32_t entry = patch->twins[exit];
        names[pk_gx_triangle_of(entry)] = path.name;
        exit = pk_gx_exit_side(patch, entry);
    }
}

/* A cut between two equal turns saves their repeat and those on either side of them. Ends that both
 * begin with the wrong turn cost one. Returns a triangle beside the cut. */
static uint32_t open_loop(const pk_gx_patch *patch, uint32_t triangle)
{
    enum { WINDOW = 4 };
    uint32_t entry = first_link(patch, triangle), entries[WINDOW] = {0}, last = PK_NONE,
             best = entry;
    bool turns[WINDOW] = {0};
    int best_saving = -2;
    for (uint32_t step = 0;; step++) {
        uint32_t exit = pk_gx_exit_side(patch, entry);
        memmove(entries, entries + 1, sizeof entries - sizeof *entries);
        memmove(turns, turns + 1, sizeof turns - sizeof *turns);
        entries[WINDOW - 1] = entry;
        turns[WINDOW - 1] = exit == pk_gx_previous_side(entry);
        entry = patch->twins[exit];
        if (step < WINDOW - 1)
            continue;
        if (entry == last)
            break;
        if (last == PK_NONE)
            last = entry;
        int saving = (turns[0] == turns[1]) + (turns[1] == turns[2]) + (turns[2] == turns[3]) -
                     (turns[0] && !turns[3] && !patch->is_two_sided);
        if (saving > best_saving) {
            best_saving = saving;
            best = entries[2];
        }
    }
    pk_gx_set_link(patch, best, false);
    return pk_gx_triangle_of(best);
}

static int name_and_price(const pk_gx_patch *patch, uint32_t end, uint32_t *names)
{
    pk_gx_path path = pk_gx_walk_path(patch, end);
    pk_gx_name_path(patch, path, names);
    return path.cost;
}

int pk_gx_open_loops(const pk_gx_patch *patch, uint32_t *names)
{
    memset(names, 0xFF, patch->triangle_count * sizeof *names);
    int cost = 0;
    for (uint32_t triangle = 0; triangle < patch->triangle_count; triangle++)
        if (names[triangle] == PK_NONE && pk_gx_count_links(patch, triangle) < 2)
            cost += name_and_price(patch, triangle, names);
    for (uint32_t triangle = 0; triangle < patch->triangle_count; triangle++)
        if (names[triangle] == PK_NONE)
            cost += name_and_price(patch, open_loop(patch, triangle), names);
    return cost;
}
