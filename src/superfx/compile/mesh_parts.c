#include "superfx/compile/mesh_parts.h"

#include "passes/extrude.h"
#include "passes/outline_simplify.h"
#include "passes/outline_sweep.h"
#include "passes/pose.h"

typedef struct joined {
    PK_LIST(pk_vec3) positions;
    PK_LIST(uint32_t) indices, materials;
} joined;

static void add_faces(pk_arena *arena, const pk_lettering_model *model, joined *all)
{
    pk_letter_faces faces;
    pk_unpack_letter(&model->letter, &faces);
    for (int i = 0; i < faces.count; i++) {
        const pk_letter_face *face = &faces.faces[i];
        for (int j = 2; face->slot != PK_SLOT_HIDDEN && j < face->point_count; j++) {
            const int anticlockwise[] = {0, j, j - 1};
            for (int k = 0; k < 3; k++)
                PK_PUSH(arena, &all->indices,
                        all->positions.count + face->points[anticlockwise[k]]);
            PK_PUSH(arena, &all->materials, model->material);
        }
    }
}

pk_scene pk_join_parts(pk_arena *arena, const pk_scene *drawing, const pk_lettering *lettering)
{
    joined all = {0};
    float half_depth = (float)lettering->text.half_depth;
    for (uint32_t i = 0; i < lettering->models.count; i++) {
        const pk_lettering_model *model = &lettering->models.items[i];
        add_faces(arena, model, &all);
        for (int point = 0; point < 2 * model->letter.vertex_count; point++) {
            pk_letter_vertex vertex = model->letter.vertices[point / 2];
            pk_vec3 units = {vertex.x, -vertex.y, point % 2 ? -half_depth : half_depth};
            PK_PUSH(arena, &all.positions, pk_scale(units, 1 / lettering->units_per_metre));
        }
    }
    pk_scene scene = {.materials = drawing->materials, .images = drawing->images};
    PK_PUSH(arena, &scene.meshes,
            (pk_mesh){.name = "drawing",
                      .vertex_count = all.positions.count,
                      .triangle_count = all.materials.count,
                      .positions = all.positions.items,
                      .indices = all.indices.items,
                      .materials = all.materials.items});
    return scene;
}

bool pk_colors_meet(pk_arena *arena, const pk_scene *drawing)
{
    PK_LIST(pk_vec2) points = {0};
    for (uint32_t i = 0; i < drawing->prisms.count; i++) {
        const pk_outline *outline = &drawing->prisms.items[i].outline;
        for (uint32_t c = 0; c < outline->count; c++)
            for (uint32_t p = 0; p < outline->items[c].count; p++)
                PK_PUSH(arena, &points, outline->items[c].points[p].at);
    }
    pk_plane_graph distinct = {0};
    pk_sort_vertices(arena, points.items, points.count, &distinct);
    return drawing->prisms.count > 1 && distinct.vertex_count < points.count;
}

bool pk_extrude_drawing(pk_job *job, const pk_scene *drawing, const pk_lettering *lettering,
                        float tolerance_units, pk_scene *scene)
{
    pk_arena *arena = &job->arena;
    *scene = *drawing;
    scene->nodes.items = PK_COPY(arena, drawing->nodes.items, drawing->nodes.count);
    scene->prisms.items = PK_COPY(arena, drawing->prisms.items, drawing->prisms.count);
    for (uint32_t i = 0; i < scene->prisms.count; i++) {
        pk_prism *prism = &scene->prisms.items[i];
        prism->depth = 2 * (float)lettering->text.half_depth / lettering->units_per_metre;
        prism->outline = pk_simplify_curves(arena, &prism->outline,
                                            tolerance_units / lettering->units_per_metre);
    }
    return pk_extrude_prisms(job, 0, scene) && pk_bake_rest_pose(job, scene);
}
