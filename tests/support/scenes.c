#include "scenes.h"

#include "support.h"

enum { ROOM = 16384, LONGEST_PATCH = 12 };

pk_scene *empty_scene(pk_job *job)
{
    pk_arena *arena = &job->arena;
    pk_scene *scene = PK_NEW(arena, pk_scene, 1);
    pk_node node = pk_default_node("node");
    node.mesh_name = "mesh";
    PK_PUSH(arena, &scene->nodes, node);
    PK_PUSH(arena, &scene->meshes,
            (pk_mesh){.name = "mesh",
                      .positions = PK_NEW(arena, pk_vec3, ROOM),
                      .normals = PK_NEW(arena, pk_vec3, ROOM),
                      .uvs = PK_NEW(arena, pk_vec2, ROOM),
                      .colors = PK_NEW(arena, pk_color, ROOM),
                      .indices = PK_NEW(arena, uint32_t, 3 * ROOM),
                      .materials = PK_NEW(arena, uint32_t, ROOM),
                      .nodes = PK_NEW(arena, uint32_t, ROOM)});
    return scene;
}

uint32_t add_material(pk_job *job, pk_scene *scene, pk_material material)
{
    PK_PUSH(&job->arena, &scene->materials, material);
    return scene->materials.count - 1;
}

uint32_t add_image(pk_job *job, pk_scene *scene, int width, int height, pk_rgba fill)
{
    pk_image image = {.name = pk_format(&job->arena, "image%u", scene->images.count),
                      .pixels = {width, height, PK_NEW(&job->arena, pk_rgba, width * height)}};
    for (int i = 0; i < width * height; i++)
        image.pixels.rgba[i] = fill;
    PK_PUSH(&job->arena, &scene->images, image);
    return scene->images.count - 1;
}

uint32_t add_vertex(pk_scene *scene, pk_vec3 position, pk_vec3 normal, pk_vec2 uv, pk_color color)
{
    pk_mesh *mesh = &scene->meshes.items[0];
    assert_true(mesh->vertex_count < ROOM);
    mesh->positions[mesh->vertex_count] = position;
    mesh->normals[mesh->vertex_count] = normal;
    mesh->uvs[mesh->vertex_count] = uv;
    mesh->colors[mesh->vertex_count] = color;
    return mesh->vertex_count++;
}

void add_triangle(pk_scene *scene, uint32_t material, uint32_t a, uint32_t b, uint32_t c)
{
    pk_mesh *mesh = &scene->meshes.items[0];
    assert_true(mesh->triangle_count < ROOM);
    memcpy(&mesh->indices[3 * mesh->triangle_count], (uint32_t[]){a, b, c}, 3 * sizeof a);
    mesh->materials[mesh->triangle_count++] = material;
}

uint32_t add_square(pk_scene *scene, uint32_t material, float x, pk_vec2 uv_min, pk_vec2 uv_max)
{
    uint32_t first = scene->meshes.items[0].vertex_count;
    for (int i = 0; i < 4; i++) {
        bool right = i == 1 || i == 2, top = i >= 2;
        add_vertex(scene, (pk_vec3){x + right, top, 0}, (pk_vec3){0, 0, 1},
                   (pk_vec2){right ? uv_max.x : uv_min.x, top ? uv_min.y : uv_max.y}, PK_WHITE);
    }
    add_triangle(scene, material, first, first + 1, first + 2);
    add_triangle(scene, material, first, first + 2, first + 3);
    return first;
}

static bool one_in(pk_random *random, uint32_t chances)
{
    return pk_random_below(random, chances) == 0;
}

static pk_vec3 random_vector(pk_random *random, float reach)
{
    float x = pk_random_between(random, -reach, reach),
          y = pk_random_between(random, -reach, reach);
    return (pk_vec3){x, y, pk_random_between(random, -reach, reach)};
}

static pk_color random_color(pk_random *random)
{
    return pk_rgba_to_color(pk_unpack_rgba((uint32_t)pk_random_bits(random)));
}

static uint32_t add_random_image(pk_job *job, pk_scene *scene, pk_random *random)
{
    int width = 1 + (int)pk_random_below(random, 80), height = 1 + (int)pk_random_below(random, 80);
    uint32_t image = add_image(job, scene, width, height, (pk_rgba){0});
    uint32_t least_alpha = one_in(random, 2) ? 0 : 255;
    for (int i = 0; i < width * height; i++)
        scene->images.items[image].pixels.rgba[i] =
            pk_unpack_rgba((uint32_t)pk_random_bits(random) | least_alpha);
    return image;
}

static void add_random_material(pk_job *job, pk_scene *scene, pk_random *random)
{
    pk_material material =
        pk_default_material(pk_format(&job->arena, "m%u", scene->materials.count));
    if (!one_in(random, 4))
        material.color = random_color(random);
    material.lit = !one_in(random, 4);
    material.two_sided = one_in(random, 4);
    if (one_in(random, 3))
        material.alpha_mode = one_in(random, 2) ? PK_ALPHA_CUTOUT : PK_ALPHA_BLEND;
    if (one_in(random, 2)) {
        pk_map *map = &material.maps[PK_MAP_COLOR];
        bool reuses = scene->images.count > 0 && one_in(random, 2);
        map->image = reuses ? 0 : add_random_image(job, scene, random);
        map->wrap_u = (pk_wrap)pk_random_below(random, 3);
        map->wrap_v = (pk_wrap)pk_random_below(random, 3);
        map->nearest = one_in(random, 3);
    }
    add_material(job, scene, material);
}

/* Where a patch's UVs start along one axis, and how far each cell takes them. */
static pk_vec2 random_uv_run(pk_random *random, pk_wrap wrap)
{
    if (wrap == PK_WRAP_CLAMP || one_in(random, 2))
        return (pk_vec2){pk_random_between(random, -0.5f, 0.5f), 0.1f};
    float start = pk_random_between(random, -500, 500);
    return (pk_vec2){start, pk_random_between(random, -4, 4)};
}

static void add_face(pk_scene *scene, uint32_t material, const uint32_t corners[3], bool is_faceted)
{
    const pk_mesh *mesh = &scene->meshes.items[0];
    const pk_vec3 *at = mesh->positions;
    pk_vec3 normal = pk_normalize(pk_cross(pk_subtract(at[corners[1]], at[corners[0]]),
                                           pk_subtract(at[corners[2]], at[corners[0]])));
    uint32_t own[3];
    for (int i = 0; i < 3; i++)
        own[i] = is_faceted ? add_vertex(scene, at[corners[i]], normal, mesh->uvs[corners[i]],
                                         mesh->colors[corners[i]])
                            : corners[i];
    add_triangle(scene, material, own[0], own[1], own[2]);
}

static void add_random_points(pk_scene *scene, pk_random *random, pk_map map, uint32_t side)
{
    pk_vec3 origin = random_vector(random, 10);
    pk_vec2 u = random_uv_run(random, map.wrap_u), v = random_uv_run(random, map.wrap_v);
    bool colors_vary = one_in(random, 5), alpha_varies = one_in(random, 5);
    for (uint32_t row = 0; row < side; row++) {
        for (uint32_t column = 0; column < side; column++) {
            pk_vec3 position =
                pk_add(pk_add(origin, (pk_vec3){column, row, 0}), random_vector(random, 0.3f));
            pk_vec3 normal = pk_normalize(pk_add((pk_vec3){0, 0, 2}, random_vector(random, 1)));
            pk_color color = colors_vary ? random_color(random) : PK_WHITE;
            color.a = alpha_varies ? pk_random_between(random, 0, 1) : 1;
            add_vertex(scene, position, normal, (pk_vec2){u.x + u.y * column, v.x + v.y * row},
                       color);
        }
    }
}

static void add_random_patch(pk_scene *scene, pk_random *random)
{
    uint32_t material = pk_random_below(random, scene->materials.count);
    uint32_t side = 2 + pk_random_below(random, LONGEST_PATCH);
    uint32_t first = scene->meshes.items[0].vertex_count;
    add_random_points(scene, random, scene->materials.items[material].maps[PK_MAP_COLOR], side);

    bool is_faceted = one_in(random, 2);
    for (uint32_t cell = 0; cell < (side - 1) * (side - 1); cell++) {
        uint32_t a = first + cell / (side - 1) * side + cell % (side - 1), b = a + side + 1;
        uint32_t other = pk_random_below(random, scene->materials.count);
        bool is_plain = scene->materials.items[other].maps[PK_MAP_COLOR].image == PK_NONE;
        uint32_t chosen = is_plain && one_in(random, 3) ? other : material;
        add_face(scene, chosen, (uint32_t[]){a, a + 1, b}, is_faceted);
        if (!one_in(random, 10))
            add_face(scene, chosen, (uint32_t[]){a, b, b - 1}, is_faceted);
        if (one_in(random, 20))
            add_face(scene, material, (uint32_t[]){b, a, a + 1}, is_faceted);
    }
}

pk_scene *random_scene(pk_job *job, uint64_t seed)
{
    pk_random random = {seed};
    pk_scene *scene = empty_scene(job);
    for (uint32_t left = 1 + pk_random_below(&random, 6); left > 0; left--)
        add_random_material(job, scene, &random);
    for (uint32_t left = 1 + pk_random_below(&random, 6); left > 0; left--)
        add_random_patch(scene, &random);
    return scene;
}

void add_box(pk_scene *scene, uint32_t material, pk_bounds box)
{
    for (int face = 0; face < 6; face++) {
        int axis = face / 2, is_high = face % 2;
        float normal[3] = {0};
        normal[axis] = is_high ? 1 : -1;
        uint32_t corners[4];
        for (int i = 0; i < 4; i++) {
            int bits = is_high << axis | (i & 1) << (axis + 2 - is_high) % 3 |
                       (i >> 1) << (axis + 1 + is_high) % 3;
            pk_vec3 at = {(bits & 1 ? box.max : box.min).x, (bits & 2 ? box.max : box.min).y,
                          (bits & 4 ? box.max : box.min).z};
            corners[i] = add_vertex(scene, at, (pk_vec3){normal[0], normal[1], normal[2]},
                                    (pk_vec2){0}, PK_WHITE);
        }
        add_triangle(scene, material, corners[0], corners[1], corners[3]);
        add_triangle(scene, material, corners[0], corners[3], corners[2]);
    }
}

pk_scene *town_scene(pk_job *job)
{
    enum { BOXES_A_SIDE = 10 };
    pk_scene *scene = empty_scene(job);
    for (int i = 0; i < 3; i++) {
        pk_material paint = pk_default_material("paint");
        paint.color.r = (float)i / 2;
        add_material(job, scene, paint);
    }
    for (int row = 0; row < BOXES_A_SIDE; row++)
        for (int column = 0; column < BOXES_A_SIDE; column++) {
            pk_vec3 corner = {4 * (float)column - 19, -2, 4 * (float)row - 19};
            add_box(scene, (row + column) % 3,
                    (pk_bounds){corner, pk_add(corner, (pk_vec3){2, 3, 2})});
        }
    return scene;
}
