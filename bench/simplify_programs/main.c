/* bench_simplify MODEL COUNT [SOUP]: how like a model its simplified versions look on the Wii.
 * A line for each of polykiln, meshoptimizer and the file SOUP gives the triangles, the least
 * overlap of silhouettes, the least from above, and the root mean square error of the pixels that
 * either covers. With no COUNT, it prints the model as a soup. */
#include "soup.h"

#include "driver/driver.h"
#include "driver/movie.h"
#include "passes/simplify.h"

#include <meshoptimizer.h>
#include <stdio.h>
#include <stdlib.h>

enum { VIEW_COUNT = 10 };

static void require(const pk_job *job, bool succeeded)
{
    if (!succeeded) {
        fprintf(stderr, "%s\n", job->error);
        exit(1);
    }
}

static pk_scene load(pk_job *job, const char *path, const pk_options *options)
{
    pk_file file = {path};
    pk_scene scene = {0};
    require(job, pk_read_file(job, &job->arena, path, &file.bytes) &&
                     pk_load_scene(job, file, options, &scene));
    return scene;
}

static void draw_views(pk_job *job, const pk_scene *scene, const pk_options *options,
                       pk_pixels *pictures)
{
    pk_options hasty = *options;
    hasty.effort = PK_EFFORT_FAST;
    pk_request request = {scene, &hasty, pk_find_target("wii"), "model.bin"};
    pk_artifact artifact;
    pk_renderer renderer;
    require(job, pk_build(job, &request, &artifact));
    pk_file file = artifact.files.items[0];
    require(job, pk_recognise(file)->open_renderer(job, file.bytes, &renderer));
    for (int i = 0; i < VIEW_COUNT; i++) {
        pk_view view = PK_DEFAULT_VIEW;
        view.yaw_degrees = 100.0f * (float)i;
        view.pitch_degrees = asinf(1 - (2 * (float)i + 1) / VIEW_COUNT) / pk_radians(1);
        pictures[i] = pk_make_picture(&job->arena, &renderer);
        require(job, renderer.draw(job, renderer.model, &view, pictures[i]));
    }
}

static void compare(pk_job *job, const pk_scene *scene, const pk_options *options,
                    const pk_pixels *originals)
{
    uint32_t background = pk_pack_rgba((pk_rgba)PK_BACKGROUND);
    pk_pixels pictures[VIEW_COUNT];
    draw_views(job, scene, options, pictures);
    double least_overlap = 1, least_from_above = 1, squares = 0, covered = 0;
    for (int view = 0; view < VIEW_COUNT; view++) {
        double both = 0, either = 0;
        for (int i = 0; i < pictures[view].width * pictures[view].height; i++) {
            pk_rgba a = originals[view].rgba[i], b = pictures[view].rgba[i];
            both += pk_pack_rgba(a) != background && pk_pack_rgba(b) != background;
            either += pk_pack_rgba(a) != background || pk_pack_rgba(b) != background;
            squares +=
                (a.r - b.r) * (a.r - b.r) + (a.g - b.g) * (a.g - b.g) + (a.b - b.b) * (a.b - b.b);
        }
        least_overlap = fmin(least_overlap, both / either);
        if (view < VIEW_COUNT / 2)
            least_from_above = least_overlap;
        covered += either;
    }
    printf("%u %.4f %.4f %.2f\n", scene->meshes.items[0].triangle_count, least_overlap,
           least_from_above, sqrt(squares / covered / 3));
}

/* Where its careful simplifier stalls, its sloppy one has to reach the count. */
static pk_mesh simplify_with_meshoptimizer(pk_arena *arena, pk_mesh mesh, uint32_t budget)
{
    size_t corner_count = 3 * (size_t)mesh.triangle_count, wanted = 3 * (size_t)budget;
    uint32_t *vertex_materials = PK_NEW(arena, uint32_t, mesh.vertex_count);
    for (size_t i = 0; i < corner_count; i++)
        vertex_materials[mesh.indices[i]] = mesh.materials[i / 3];
    uint32_t *indices = PK_NEW(arena, uint32_t, corner_count);
    size_t left = meshopt_simplify(indices, mesh.indices, corner_count, &mesh.positions->x,
                                   mesh.vertex_count, sizeof(pk_vec3), wanted, 1, 0, NULL);
    if (left > wanted)
        left = meshopt_simplifySloppy(indices, mesh.indices, corner_count, &mesh.positions->x,
                                      mesh.vertex_count, sizeof(pk_vec3), wanted, 1, NULL);
    mesh.indices = indices;
    mesh.triangle_count = (uint32_t)(left / 3);
    mesh.materials = PK_NEW(arena, uint32_t, mesh.triangle_count);
    for (uint32_t i = 0; i < mesh.triangle_count; i++)
        mesh.materials[i] = vertex_materials[indices[3 * i]];
    return mesh;
}

static void compare_all(pk_job *job, pk_scene scene, const pk_options *options, uint32_t budget,
                        const char *soup_path)
{
    pk_pixels originals[VIEW_COUNT];
    draw_views(job, &scene, options, originals);
    scene.full_mesh = scene.meshes.items;
    pk_mesh meshes[3] = {
        pk_simplify(&job->arena, pk_open_simplifier(&job->arena, &scene, options), budget, NULL),
        simplify_with_meshoptimizer(&job->arena, *scene.full_mesh, budget)};
    require(job, !soup_path || read_soup(job, soup_path, scene.full_mesh, &meshes[2]));
    for (int i = 0; i < (soup_path ? 3 : 2); i++) {
        scene.meshes.items = &meshes[i];
        compare(job, &scene, options, originals);
    }
}

int main(int argument_count, char **arguments)
{
    if (argument_count < 2)
        return 2;
    pk_job job = pk_make_job();
    pk_options options = pk_default_options();
    options.placeholders = true;
    pk_scene scene = load(&job, arguments[1], &options);
    if (argument_count == 2)
        print_soup(scene.meshes.items);
    else
        compare_all(&job, scene, &options, (uint32_t)strtoul(arguments[2], NULL, 10), arguments[3]);
    pk_release(&job.arena);
    return 0;
}
