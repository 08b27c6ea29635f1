/* bench_collision MODEL TRIAL LARGE_TRIAL
 *
 * Prints a line for the model's collision, and one for ten copies of it side by side: triangles,
 * bytes, triangles tested by a floor query, and nanoseconds for a floor, a ray and a sphere.
 * Each trial is a file for mips.c: some of the queries, and then the level. */
#include "base/random.h"
#include "driver/driver.h"
#include "level/sections.h"
#include "query.h"
#include "runtime/common/polykiln_level_format.h"
#include "timing.h"

#include <stdio.h>

enum { COLUMNS = 4, COPIES = 10, QUERIES = 20000 };

static const float walkable_cosine = 0.707f, waist_metres = 0.5f, ray_metres = 2,
                   step_metres = 0.2f, radius_metres = 0.4f;

static pk_level tile(pk_arena *arena, const pk_level *level, uint32_t copies)
{
    const pk_mesh *one = &level->solid;
    pk_level tiled = {.surface_names = level->surface_names};
    pk_mesh *all = &tiled.solid;
    all->positions = PK_NEW(arena, pk_vec3, copies * one->vertex_count);
    all->indices = PK_NEW(arena, uint32_t, 3 * copies * one->triangle_count);
    all->materials = PK_NEW(arena, uint32_t, copies * one->triangle_count);
    pk_vec3 size = pk_subtract(level->solid_bounds.max, level->solid_bounds.min);
    for (uint32_t copy = 0; copy < copies; copy++) {
        int column = (int)copy % COLUMNS - 1, row = (int)copy / COLUMNS - 1;
        pk_vec3 offset = {size.x * (float)column, 0, size.z * (float)row};
        for (uint32_t i = 0; i < 3 * one->triangle_count; i++)
            all->indices[3 * all->triangle_count + i] = all->vertex_count + one->indices[i];
        for (uint32_t i = 0; i < one->triangle_count; i++)
            all->materials[all->triangle_count++] = one->materials[i];
        for (uint32_t i = 0; i < one->vertex_count; i++)
            all->positions[all->vertex_count++] = pk_add(one->positions[i], offset);
    }
    return tiled;
}

typedef struct trial {
    const pk_collision *collision;
    query queries[KINDS][QUERIES];
    float units_per_metre;
    int kind;
    long tested;
} trial;

static pk_vec3 corner_of(const pk_mesh *mesh, uint32_t triangle, int corner)
{
    return mesh->positions[mesh->indices[3 * triangle + corner]];
}

static double walkable_area(const pk_mesh *mesh, uint32_t triangle)
{
    pk_vec3 first = corner_of(mesh, triangle, 0);
    pk_vec3 normal = pk_cross(pk_subtract(corner_of(mesh, triangle, 1), first),
                              pk_subtract(corner_of(mesh, triangle, 2), first));
    return normal.y > walkable_cosine * pk_length(normal) ? normal.y : 0;
}

static query make_query(pk_vec3 at, float angle_radians, float way, float radius, float scale)
{
    pk_vec3 heading = {cosf(angle_radians), -0.5f, sinf(angle_radians)};
    pk_vec3 from = pk_scale(at, scale), to = pk_add(from, pk_scale(heading, way * scale));
    return (query){{from.x, from.y, from.z}, {to.x, to.y, to.z}, radius * scale};
}

/* Evenly over the walkable area, and in no order, so that no query warms the cache for the next. */
static void place_queries(const pk_mesh *mesh, trial *work)
{
    enum { STRIDE = 7919 };
    pk_random random = {1};
    double total = 0, passed = 0;
    for (uint32_t i = 0; i < mesh->triangle_count; i++)
        total += walkable_area(mesh, i);
    for (uint32_t i = 0, next = 0; i < QUERIES; i++) {
        while (passed < total * (i + 0.5) / QUERIES)
            passed += walkable_area(mesh, next++);
        float root = sqrtf(pk_random_between(&random, 0, 1)), v = pk_random_between(&random, 0, 1);
        const float weights[3] = {1 - root, root * v, root * (1 - v)};
        pk_vec3 at = {0, waist_metres, 0};
        for (int k = 0; k < 3; k++)
            at = pk_add(at, pk_scale(corner_of(mesh, next - 1, k), weights[k]));
        float angle = pk_radians(pk_random_between(&random, 0, 360));
        for (int kind = 0; kind < KINDS; kind++)
            work->queries[kind][i * STRIDE % QUERIES] =
                make_query(at, angle, kind == SPHERES ? step_metres : ray_metres,
                           kind == SPHERES ? radius_metres : 0, work->units_per_metre);
    }
}

static void ask_all(void *context)
{
    trial *work = context;
    work->tested = 0;
    for (int i = 0; i < QUERIES; i++)
        work->tested += ask(work->collision, work->kind, &work->queries[work->kind][i]).tested;
}

static bool write_trial(pk_job *job, const trial *work, pk_bytes block, const char *path)
{
    pk_writer out = {.arena = &job->arena};
    for (int kind = 0; kind < KINDS; kind++)
        for (int i = 0; i < MIPS_QUERIES; i++) {
            const query *asked = &work->queries[kind][i];
            for (int k = 0; k < 6; k++)
                pk_put_float(&out, k < 3 ? asked->from[k] : asked->to[k - 3]);
            pk_put_float(&out, asked->radius);
            pk_put_float(&out, (float)ask(work->collision, kind, asked).triangle);
        }
    pk_put_bytes(&out, block.data, block.size);
    return pk_write_files(job, &(pk_file){path, pk_written(&out)}, 1);
}

static bool measure(pk_job *job, const pk_level *one, uint32_t copies, const char *path)
{
    trial *work = PK_NEW(&job->arena, trial, 1);
    pk_level level = tile(&job->arena, one, copies);
    work->units_per_metre = INT16_MAX / (COLUMNS * pk_longest_side(one->solid_bounds));
    pk_bytes block;
    pk_checked_level checked;
    if (!pk_write_level(job, &level, work->units_per_metre, (pk_bounds){0}, &block) ||
        !pk_read_level(job, block, &checked))
        return false;
    work->collision = checked.collision;
    place_queries(&level.solid, work);
    ask_all(work);
    printf("%u %u %g", pk_value32(&work->collision->triangle_count),
           checked.header.sections[0].size_bytes, (double)work->tested / QUERIES);
    for (; work->kind < KINDS; work->kind++)
        printf(" %g", least_cpu_ms(ask_all, work) * 1e6 / QUERIES);
    putchar('\n');
    return write_trial(job, work, block, path);
}

int main(int count, char **arguments)
{
    if (count != 4)
        return 2;
    pk_job job = pk_make_job();
    pk_options options = pk_default_options();
    options.has_collision = true;
    options.origin = PK_ORIGIN_CENTRE;
    pk_file source = {arguments[1]};
    pk_scene scene;
    bool measured = pk_read_file(&job, &job.arena, source.path, &source.bytes) &&
                    pk_load_scene(&job, source, &options, &scene) &&
                    measure(&job, scene.level, 1, arguments[2]) &&
                    measure(&job, scene.level, COPIES, arguments[3]);
    if (!measured)
        fprintf(stderr, "%s\n", job.error);
    pk_release(&job.arena);
    return !measured;
}
