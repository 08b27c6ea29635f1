/* A ray from the back of a face lies in the open unless it passes out through the back of another,
 * as it must to leave a solid. Walls that look at the ray do not stop it, so a curtain in a closed
 * room is judged as one out of doors is. */
#include "passes/backs.h"

#include "passes/rays.h"
#include "passes/split_edges.h"

enum { RAYS_PER_PIECE = 48, FEWEST_OPEN_RAYS = 3 };

typedef struct survey {
    pk_arena *scratch;
    const pk_scene *scene;
    const pk_mesh *mesh;
    const uint32_t *corners; /* equal where the position and the material are */
    const pk_ray_tree *tree; /* built when it is first needed */
} survey;

typedef struct piece {
    const uint32_t *triangles;
    uint32_t count;
} piece;

static const uint32_t *number_corners(pk_arena *arena, const pk_mesh *mesh, uint32_t *count)
{
    uint32_t corner_count = 3 * mesh->triangle_count;
    uint32_t *places = PK_NEW(arena, uint32_t, mesh->vertex_count);
    pk_number_places(arena, mesh, places);
    uint64_t *keys = PK_NEW(arena, uint64_t, corner_count);
    for (uint32_t i = 0; i < corner_count; i++)
        keys[i] = (uint64_t)mesh->materials[i / 3] << 32 | places[mesh->indices[i]];
    uint32_t *corners = PK_NEW(arena, uint32_t, corner_count);
    *count = pk_number_distinct(arena, keys, corner_count, sizeof *keys, corners);
    return corners;
}

static uint64_t hash_edge(uint64_t from, uint64_t to)
{
    return pk_random_bits(&(pk_random){from << 32 | to});
}

/* Whether each edge is run along as often one way as the other, with the fronts outside. */
static bool is_solid(const survey *state, piece faces)
{
    uint64_t unpaired = 0;
    double volume = 0;
    pk_vec3 apex = pk_face_at(state->mesh, 3 * faces.triangles[0]).corner;
    for (uint32_t i = 0; i < faces.count; i++) {
        const uint32_t *corners = &state->corners[3 * faces.triangles[i]];
        for (int k = 0; k < 3; k++)
            unpaired += hash_edge(corners[k], corners[(k + 1) % 3]) -
                        hash_edge(corners[(k + 1) % 3], corners[k]);
        pk_face face = pk_face_at(state->mesh, 3 * faces.triangles[i]);
        volume += pk_dot(pk_subtract(face.corner, apex), pk_cross(face.edges[0], face.edges[1]));
    }
    return unpaired == 0 && volume >= 0;
}

static const pk_ray_tree *build_tree(const survey *state)
{
    const pk_scene *scene = state->scene;
    pk_sides *sides = PK_NEW(state->scratch, pk_sides, scene->materials.count);
    for (uint32_t i = 0; i < scene->materials.count; i++)
        if (scene->materials.items[i].alpha_mode == PK_ALPHA_OPAQUE)
            sides[i] = PK_FRONT_SIDE;
    return pk_build_ray_tree(state->scratch, state->mesh, sides);
}

/* The rays start at even steps through the piece's area. */
static bool lies_open(survey *state, piece faces)
{
    if (!state->tree)
        state->tree = build_tree(state);
    double area = 0, passed = 0;
    for (uint32_t i = 0; i < faces.count; i++)
        area += pk_triangle_area(state->mesh, faces.triangles[i]);
    pk_random random = {0};
    int cast = 0, open = 0;
    for (uint32_t i = 0; i < faces.count && open < FEWEST_OPEN_RAYS; i++) {
        passed += pk_triangle_area(state->mesh, faces.triangles[i]);
        for (; (cast + 0.5) * area < passed * RAYS_PER_PIECE && open < FEWEST_OPEN_RAYS; cast++) {
            pk_face face = pk_face_at(state->mesh, 3 * faces.triangles[i]);
            pk_vec3 back = pk_scale(face.normal, -1), point = pk_random_point(&random, &face, 1);
            pk_ray ray = {.origin = pk_add(point, pk_scale(back, pk_ray_clearance(state->tree))),
                          .direction = pk_random_direction(&random, back),
                          .length = INFINITY};
            open += !pk_is_blocked(state->tree, &ray);
        }
    }
    return open == FEWEST_OPEN_RAYS;
}

static bool shows_back(survey *state, piece faces, const pk_material *material)
{
    return material->alpha_mode != PK_ALPHA_OPAQUE ||
           (!is_solid(state, faces) && lies_open(state, faces));
}

const bool *pk_find_seen_backs(pk_arena *arena, const pk_scene *scene, const bool *is_asked)
{
    const pk_mesh *mesh = &scene->meshes.items[0];
    uint32_t count = mesh->triangle_count, place_count;
    bool *is_seen = PK_NEW(arena, bool, count);
    pk_arena scratch = pk_scratch(arena);
    survey state = {.scratch = &scratch,
                    .scene = scene,
                    .mesh = mesh,
                    .corners = number_corners(&scratch, mesh, &place_count)};
    const uint32_t *names = pk_find_pieces(&scratch, state.corners, count, place_count);
    uint32_t *keys = PK_NEW(&scratch, uint32_t, count);
    for (uint32_t i = 0; i < count; i++)
        keys[i] = names[state.corners[3 * i]];
    pk_groups pieces = pk_group_by(&scratch, keys, count, place_count);
    for (uint32_t name = 0; name < place_count; name++) {
        const uint32_t *first = &pieces.first[name];
        piece faces = {&pieces.members[first[0]], first[1] - first[0]};
        if (!faces.count)
            continue;
        uint32_t material = mesh->materials[faces.triangles[0]];
        if (is_asked[material] && shows_back(&state, faces, &scene->materials.items[material]))
            for (uint32_t i = 0; i < faces.count; i++)
                is_seen[faces.triangles[i]] = true;
    }
    pk_release(&scratch);
    return is_seen;
}
