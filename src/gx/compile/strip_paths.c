#include "gx/compile/strip_paths.h"

#include <string.h>

static uint32_t first_link(const pk_gx_patch *patch, uint32_t triangle)
{
    uint32_t side = pk_gx_side(triangle, 0);
    return side + (patch->links[side] ? 0 : patch->links[side + 1] ? 1 : 2);
}

pk_gx_path pk_gx_walk_path(const pk_gx_patch *patch, uint32_t triangle, bool *seen)
{
    pk_gx_path path = {
        .first_side = first_link(patch, triangle), .triangle_count = 1, .extra_vertices = 2};
    seen[triangle] = true;
    if (!patch->links[path.first_side])
        return path;

    uint32_t turns = 0, repeats = 0, entry = patch->twins[path.first_side];
    bool first_about_start = true, last_about_start = true;
    for (uint32_t exit; (exit = pk_gx_exit_side(patch, entry)) != PK_NONE;
         entry = patch->twins[exit]) {
        seen[pk_gx_triangle_of(entry)] = true;
        bool about_start = exit == pk_gx_previous_side(entry);
        if (turns++ == 0)
            first_about_start = about_start;
        else
            repeats += about_start == last_about_start;
        last_about_start = about_start;
    }
    seen[pk_gx_triangle_of(entry)] = true;
    path.triangle_count = turns + 2;
    path.is_fan = turns > 1 && repeats == turns - 1;
    /* Walked backwards, each turn is the other one. */
    if (!first_about_start)
        path.first_side = entry;
    if (!path.is_fan)
        path.extra_vertices += repeats + (!first_about_start && last_about_start);
    return path;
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
                     (turns[0] && !turns[3]);
        if (saving > best_saving) {
            best_saving = saving;
            best = entries[2];
        }
    }
    patch->links[best] = patch->links[patch->twins[best]] = false;
    return pk_gx_triangle_of(best);
}

static uint32_t price_unseen_paths(const pk_gx_patch *patch, bool *seen)
{
    uint32_t extra_vertices = 0;
    for (uint32_t triangle = 0; triangle < patch->triangle_count; triangle++)
        if (!seen[triangle] && pk_gx_count_links(patch, triangle) < 2)
            extra_vertices += pk_gx_walk_path(patch, triangle, seen).extra_vertices;
    return extra_vertices;
}

uint32_t pk_gx_open_loops(const pk_gx_patch *patch, bool *seen)
{
    memset(seen, 0, patch->triangle_count);
    uint32_t extra_vertices = price_unseen_paths(patch, seen);
    for (uint32_t triangle = 0; triangle < patch->triangle_count; triangle++)
        if (!seen[triangle])
            extra_vertices +=
                pk_gx_walk_path(patch, open_loop(patch, triangle), seen).extra_vertices;
    return extra_vertices;
}
