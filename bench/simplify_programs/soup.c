#include "soup.h"

#include "base/platform.h"

#include <stdio.h>
#include <stdlib.h>

enum { COLUMNS = 13 };

void print_soup(const pk_mesh *mesh)
{
    for (uint32_t corner = 0; corner < 3 * mesh->triangle_count; corner++) {
        uint32_t vertex = mesh->indices[corner];
        pk_vec3 at = mesh->positions[vertex], normal = mesh->normals[vertex];
        pk_vec2 uv = mesh->uvs ? mesh->uvs[vertex] : (pk_vec2){0};
        pk_color color = mesh->colors ? mesh->colors[vertex] : PK_WHITE;
        printf("%u %g %g %g %g %g %g %g %g %g %g %g %g\n", mesh->materials[corner / 3], at.x, at.y,
               at.z, normal.x, normal.y, normal.z, uv.x, uv.y, color.r, color.g, color.b, color.a);
    }
}

bool read_soup(pk_job *job, const char *path, const pk_mesh *like, pk_mesh *mesh)
{
    pk_arena *arena = &job->arena;
    pk_bytes bytes;
    if (!pk_read_file(job, arena, path, &bytes))
        return false;
    PK_LIST(float) numbers = {0};
    char *end;
    for (const char *text = pk_format(arena, "%.*s", (int)bytes.size, bytes.data);; text = end) {
        float number = strtof(text, &end);
        if (end == text)
            break;
        PK_PUSH(arena, &numbers, number);
    }
    uint32_t count = numbers.count / COLUMNS;
    *mesh = (pk_mesh){.name = like->name,
                      .vertex_count = count,
                      .triangle_count = count / 3,
                      .positions = PK_NEW(arena, pk_vec3, count),
                      .normals = PK_NEW(arena, pk_vec3, count),
                      .uvs = like->uvs ? PK_NEW(arena, pk_vec2, count) : NULL,
                      .colors = like->colors ? PK_NEW(arena, pk_color, count) : NULL,
                      .indices = PK_NEW(arena, uint32_t, count),
                      .materials = PK_NEW(arena, uint32_t, count),
                      .nodes = like->nodes};
    for (uint32_t i = 0; i < count; i++) {
        const float *row = &numbers.items[i * COLUMNS];
        mesh->indices[i] = i;
        mesh->materials[i / 3] = (uint32_t)row[0];
        mesh->positions[i] = (pk_vec3){row[1], row[2], row[3]};
        mesh->normals[i] = (pk_vec3){row[4], row[5], row[6]};
        if (mesh->uvs)
            mesh->uvs[i] = (pk_vec2){row[7], row[8]};
        if (mesh->colors)
            mesh->colors[i] = (pk_color){row[9], row[10], row[11], row[12]};
    }
    return true;
}
