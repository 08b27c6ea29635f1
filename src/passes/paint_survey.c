/* Rays start on the faces, and not at pixels, so that the thinnest face is looked at too. */
#include "passes/paint_survey.h"

#include "base/parallel.h"

enum { EYES = 64, CHECK_DIVISOR = 4, MOST_HITS = 64 };

/* A cell's rays. Each face gets an even share of some, within limits, and by its area of others. */
enum { EVEN_RAYS = 131072, SMALLEST_SHARE = 12, LARGEST_SHARE = 24, RAYS_BY_AREA = 16384 };

typedef struct surveyor {
    const pk_paint_request *request;
    const pk_ray_tree *tree;
    bool is_check;
    pk_vec3 centre;
    float radius, area;
    pk_survey *surveys;
} surveyor;

/* What a cell sees at all, it mostly sees from a corner, so the search starts with those. */
static pk_vec3 place_eye(const surveyor *state, pk_random *random, uint32_t cell, int number)
{
    static const float farthest = 0.02f;
    float u = pk_random_between(random, 0, 1), v = pk_random_between(random, 0, 1);
    float nearness = pk_random_between(random, farthest, 1);
    if (!state->is_check && number % 8 == 0) {
        u = (float)(number >> 3 & 1);
        v = (float)(number >> 4 & 1);
        nearness = number >> 5 & 1 ? 1 : farthest;
    }
    float way[3];
    pk_view_cell_direction((int)cell, u, v, way);
    return pk_add(state->centre, pk_scale(pk_normalize((pk_vec3){way[0], way[1], way[2]}),
                                          PK_NEAREST_EYE * state->radius / nearness));
}

static void add_overlap(pk_arena *arena, pk_overlaps *overlaps, pk_overlap added)
{
    for (uint32_t i = overlaps->count; i-- > 0 && overlaps->items[i].back == added.back;)
        if (overlaps->items[i].front == added.front) {
            overlaps->items[i].area += added.area;
            return;
        }
    PK_PUSH(arena, overlaps, added);
}

/* Faces that the nearest opaque one covers may be drawn in any order among themselves. */
static void follow_ray(pk_job *job, const surveyor *state, pk_survey *survey, const pk_ray *ray,
                       uint32_t triangle, float area)
{
    const pk_paint_request *request = state->request;
    pk_hit hits[MOST_HITS], cover = {triangle, 0};
    uint32_t count = pk_cast_ray(state->tree, ray, hits, MOST_HITS);
    for (uint32_t i = 0; i < count; i++)
        if (hits[i].distance > cover.distance &&
            !request->is_see_through[request->mesh.materials[hits[i].triangle]])
            cover = hits[i];
    if (count == 0)
        survey->covered_area += area;
    if (cover.triangle == triangle)
        survey->seen_areas[triangle] += area;
    for (uint32_t i = 0; i < count; i++)
        if (hits[i].distance >= cover.distance && hits[i].triangle != triangle)
            add_overlap(&job->arena, &survey->overlaps,
                        (pk_overlap){hits[i].triangle, triangle, area});
}

static void survey_cell(pk_job *job, void *context, uint32_t cell)
{
    const surveyor *state = context;
    const pk_mesh *mesh = &state->request->mesh;
    pk_survey *survey = &state->surveys[cell];
    survey->seen_areas = PK_NEW(&job->arena, float, mesh->triangle_count);
    pk_random random = {2 * cell + state->is_check};
    pk_vec3 eyes[EYES];
    for (int i = 0; i < EYES; i++)
        eyes[i] = place_eye(state, &random, cell, i);

    int even_share =
        pk_clamp(EVEN_RAYS / ((int)mesh->triangle_count + 1), SMALLEST_SHARE, LARGEST_SHARE);
    for (uint32_t triangle = 0; triangle < mesh->triangle_count; triangle++) {
        pk_face face = pk_face_at(mesh, 3 * triangle);
        float area = pk_triangle_area(mesh, triangle);
        uint32_t count = (even_share + pk_round(RAYS_BY_AREA * area / state->area)) /
                         (state->is_check ? CHECK_DIVISOR : 1);
        area /= (float)count * state->radius * state->radius;
        for (uint32_t i = 0; i < count; i++) {
            pk_vec3 point = pk_random_point(&random, &face, 1);
            pk_vec3 way = pk_normalize(pk_subtract(eyes[(triangle * 5 + i * 11) % EYES], point));
            float cosine = pk_dot(way, face.normal), lift = pk_ray_clearance(state->tree);
            if (cosine <= 0)
                continue;
            pk_ray ray = {pk_add(point, pk_scale(face.normal, lift)), way, INFINITY};
            follow_ray(job, state, survey, &ray, triangle, area * cosine);
        }
    }
}

pk_survey *pk_survey_cells(pk_job *job, const pk_paint_request *request, const pk_ray_tree *tree,
                           bool is_check)
{
    const pk_mesh *mesh = &request->mesh;
    pk_bounds bounds = request->bounds;
    surveyor state = {request,
                      tree,
                      is_check,
                      pk_centre(bounds),
                      pk_length(pk_subtract(bounds.max, bounds.min)) / 2,
                      .surveys = PK_NEW(&job->arena, pk_survey, PK_VIEW_CELL_COUNT)};
    for (uint32_t i = 0; i < mesh->triangle_count; i++)
        state.area += pk_triangle_area(mesh, i);
    pk_parallel_for(job, PK_VIEW_CELL_COUNT, survey_cell, &state);
    return state.surveys;
}

void pk_merge_overlaps(const pk_arena *parent, pk_overlaps *overlaps, const uint32_t *clusters)
{
    pk_arena scratch = pk_scratch(parent);
    uint32_t count = 0, *pairs = PK_NEW(&scratch, uint32_t, 2 * (size_t)overlaps->count);
    float *areas = PK_NEW(&scratch, float, overlaps->count);
    for (uint32_t i = 0; i < overlaps->count; i++) {
        uint32_t front = pairs[2 * count] = clusters[overlaps->items[i].front];
        uint32_t back = pairs[2 * count + 1] = clusters[overlaps->items[i].back];
        areas[count] = overlaps->items[i].area;
        count += front != back && front != PK_NONE && back != PK_NONE;
    }
    uint32_t *numbers = PK_NEW(&scratch, uint32_t, count);
    overlaps->count = pk_weld(&scratch, pairs, count, 2 * sizeof *pairs, numbers);
    for (uint32_t i = 0; i < overlaps->count; i++)
        overlaps->items[i] = (pk_overlap){pairs[2 * i], pairs[2 * i + 1], 0};
    for (uint32_t i = 0; i < count; i++)
        overlaps->items[numbers[i]].area += areas[i];
    pk_release(&scratch);
}
