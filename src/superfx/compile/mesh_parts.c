#include "superfx/compile/mesh_parts.h"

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
