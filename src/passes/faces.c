#include "passes/faces.h"

#include <string.h>

/* Gives the corners small numbers, so that a short list does not pay for the whole mesh. */
static uint32_t renumber_corners(const pk_arena *parent, uint32_t *corners, uint32_t count)
{
    uint32_t lowest = UINT32_MAX, highest = 0;
    for (uint32_t i = 0; i < count; i++) {
        lowest = corners[i] < lowest ? corners[i] : lowest;
        highest = corners[i] > highest ? corners[i] : highest;
    }
    if (highest - lowest < 8 * (size_t)count) {
        for (uint32_t i = 0; i < count; i++)
            corners[i] -= lowest;
        return highest - lowest + 1;
    }
    pk_arena scratch = pk_scratch(parent);
    uint32_t distinct = pk_number_distinct(&scratch, PK_COPY(&scratch, corners, count), count,
                                           sizeof *corners, corners);
    pk_release(&scratch);
    return distinct;
}

uint32_t pk_number_islands(const pk_arena *parent, const pk_faces *faces, const uint32_t *triangles,
                           uint32_t count, uint32_t *islands)
{
    if (count == 0)
        return 0;
    pk_arena scratch = pk_scratch(parent);
    uint32_t *corners = PK_NEW(&scratch, uint32_t, 3 * (size_t)count);
    for (uint32_t i = 0; i < count; i++)
        memcpy(&corners[3 * i], &faces->indices[3 * triangles[i]], 3 * sizeof *corners);
    uint32_t vertex_count = renumber_corners(&scratch, corners, 3 * count), island_count = 0;
    const uint32_t *roots = pk_find_pieces(&scratch, corners, count, vertex_count);
    uint32_t *numbers = PK_NEW(&scratch, uint32_t, vertex_count); /* plus one */
    for (uint32_t i = 0; i < count; i++) {
        uint32_t *number = &numbers[roots[corners[3 * i]]];
        if (!*number)
            *number = ++island_count;
        islands[i] = *number - 1;
    }
    pk_release(&scratch);
    return island_count;
}
