#include "passes/simplify_refit.h"

enum { ROUNDS = 2, LARGEST_CARD = 8, FEWEST_CARDS = 4 };

/* In pixels: how much evidence it takes to turn a normal half way. */
static const float normal_inertia = 2;
/* Two surfaces at a pixel stand for each other within this share of the diagonal. */
static const float same_depth = 0.03f;
static const float most_growth = 1.6f;

/* What the pixels ask of one shade. */
typedef struct evidence {
    pk_vec3 turn;
    float weight;
} evidence;

static float share_of(pk_survey_pixel pixel, uint32_t corner)
{
    return corner ? pixel.shares[corner - 1] : 1 - pixel.shares[0] - pixel.shares[1];
}

static pk_vec3 normal_at(const pk_surface *surface, pk_survey_pixel pixel)
{
    const pk_surface_corner *corners = &surface->corners[3 * pixel.triangle];
    if (corners[0].shade == PK_NONE)
        return pk_normalize(pk_surface_normal(surface, pixel.triangle));
    pk_vec3 sum = {0};
    for (uint32_t k = 0; k < 3; k++)
        sum = pk_add(sum, pk_scale(surface->shades[corners[k].shade], share_of(pixel, k)));
    return pk_scale(sum, 1 / (pk_length(sum) + 1e-9f));
}

static void weigh_shading(const pk_surface *original, const pk_surface *simple,
                          pk_survey_pixel wanted, pk_survey_pixel drawn, evidence *found)
{
    const pk_surface_corner *corners = &simple->corners[3 * drawn.triangle];
    if (corners[0].shade == PK_NONE || fabsf(wanted.depth - drawn.depth) > same_depth)
        return;
    pk_vec3 goal = normal_at(original, wanted), normal = normal_at(simple, drawn);
    if (pk_dot(goal, normal) < -0.5f) /* the other side of a sheet */
        return;
    for (uint32_t k = 0; k < 3; k++) {
        evidence *own = &found[corners[k].shade];
        own->turn = pk_add(own->turn, pk_scale(pk_subtract(goal, normal), share_of(drawn, k)));
        own->weight += share_of(drawn, k);
    }
}

void pk_refit_normals(const pk_arena *parent, const pk_surface *original, const pk_survey *survey,
                      pk_surface *simple)
{
    if (simple->shade_count == 0)
        return;
    pk_arena scratch = pk_scratch(parent);
    pk_vec3 *projected = PK_NEW(&scratch, pk_vec3, simple->point_count);
    pk_survey_pixel *drawn = PK_NEW(&scratch, pk_survey_pixel, PK_SURVEY_PIXELS);
    for (int round = 0; round < ROUNDS; round++) {
        evidence *found = PK_NEW(&scratch, evidence, simple->shade_count);
        for (int view = 0; view < PK_SURVEY_VIEWS; view++) {
            const pk_survey_pixel *wanted = survey->pictures[view];
            pk_draw_surface(simple, &survey->views[view], projected, drawn);
            for (int i = round % 2; i < PK_SURVEY_PIXELS; i += 2)
                if (drawn[i].triangle != PK_NONE && wanted[i].triangle != PK_NONE)
                    weigh_shading(original, simple, wanted[i], drawn[i], found);
        }
        for (uint32_t i = 0; i < simple->shade_count; i++) {
            pk_vec3 turn = pk_scale(found[i].turn, 1 / (found[i].weight + normal_inertia));
            simple->shades[i] = pk_normalize(pk_add(simple->shades[i], turn));
        }
    }
    pk_release(&scratch);
}

/* What the original shows where one textured triangle is drawn. */
typedef struct patch {
    float pixel_count, drawn_error;
    pk_vec3 color_sum;
    float square_sum;
    pk_survey_pixel sample; /* of the original, in the same material */
    bool has_sample;
} patch;

static pk_vec3 color_at(const pk_surface *surface, pk_survey_pixel pixel)
{
    pk_color color = pk_surface_color(
        surface, pixel.triangle, (float[]){share_of(pixel, 0), pixel.shares[0], pixel.shares[1]});
    return (pk_vec3){color.r, color.g, color.b};
}

static void weigh_patch(const pk_surface *original, const pk_surface *simple,
                        pk_survey_pixel wanted, pk_survey_pixel drawn, patch *own)
{
    const pk_material *material = pk_surface_material(simple, drawn.triangle);
    if (material->maps[PK_MAP_COLOR].image == PK_NONE ||
        fabsf(wanted.depth - drawn.depth) > same_depth)
        return;
    pk_vec3 goal = color_at(original, wanted), miss = pk_subtract(color_at(simple, drawn), goal);
    own->pixel_count++;
    own->drawn_error += pk_dot(miss, miss);
    own->color_sum = pk_add(own->color_sum, goal);
    own->square_sum += pk_dot(goal, goal);
    if (!own->has_sample && pk_surface_material(original, wanted.triangle) == material) {
        own->has_sample = true;
        own->sample = wanted;
    }
}

/* Whether the one colour is far nearer to the original than what the triangle shows now. */
static bool is_blotched(const pk_surface *original, const patch *own)
{
    static const float least_error = 1, most_share = 0.25f;
    if (!own->has_sample || own->drawn_error < least_error)
        return false;
    pk_vec3 color = color_at(original, own->sample);
    float plain_error = own->square_sum - 2 * pk_dot(color, own->color_sum) +
                        own->pixel_count * pk_dot(color, color);
    return plain_error < most_share * own->drawn_error;
}

static void paint_plain(const pk_surface *original, pk_survey_pixel pixel, pk_surface *simple,
                        uint32_t triangle)
{
    pk_mix_paints(original, pixel.triangle,
                  (float[]){share_of(pixel, 0), pixel.shares[0], pixel.shares[1]},
                  pk_paint_values(simple, simple->paint_count));
    for (uint32_t k = 0; k < 3; k++)
        simple->corners[3 * triangle + k].paint = simple->paint_count;
    simple->paint_count++;
}

void pk_remove_blotches(pk_arena *arena, const pk_surface *original, const pk_survey *survey,
                        pk_surface *simple)
{
    if (!simple->first_color)
        return;
    pk_arena scratch = pk_scratch(arena);
    pk_vec3 *projected = PK_NEW(&scratch, pk_vec3, simple->point_count);
    pk_survey_pixel *drawn = PK_NEW(&scratch, pk_survey_pixel, PK_SURVEY_PIXELS);
    patch *patches = PK_NEW(&scratch, patch, simple->triangle_count);
    for (int view = 0; view < PK_SURVEY_VIEWS; view++) {
        const pk_survey_pixel *wanted = survey->pictures[view];
        pk_draw_surface(simple, &survey->views[view], projected, drawn);
        for (int i = 0; i < PK_SURVEY_PIXELS; i++)
            if (drawn[i].triangle != PK_NONE && wanted[i].triangle != PK_NONE)
                weigh_patch(original, simple, wanted[i], drawn[i], &patches[drawn[i].triangle]);
    }
    size_t paint_bytes = simple->channel_count * sizeof(float);
    simple->paints = memcpy(
        pk_allocate(arena, (size_t)simple->paint_count + simple->triangle_count, paint_bytes),
        simple->paints, simple->paint_count * paint_bytes);
    for (uint32_t i = 0; i < simple->triangle_count; i++)
        if (is_blotched(original, &patches[i]))
            paint_plain(original, patches[i].sample, simple, i);
    pk_release(&scratch);
}

typedef struct piece {
    uint32_t triangle_count, material;
    float area;
    pk_vec3 moment;
    bool is_solid; /* some of it is no see-through picture */
} piece;

typedef struct card_census {
    uint32_t *roots; /* of each point */
    piece *pieces;   /* at each root */
    float *areas;    /* of each material's cards, doubled */
    uint32_t *counts;
} card_census;

static bool is_card(const piece *found)
{
    return found->area > 0 && found->triangle_count <= LARGEST_CARD && !found->is_solid;
}

static card_census count_cards(pk_arena *arena, const pk_surface *surface)
{
    uint32_t material_count = surface->scene->materials.count;
    card_census census = {
        pk_make_sets(arena, surface->point_count), PK_NEW(arena, piece, surface->point_count),
        PK_NEW(arena, float, material_count), PK_NEW(arena, uint32_t, material_count)};
    const pk_surface_corner *corners = surface->corners;
    for (uint32_t i = 0; i < 3 * surface->triangle_count; i++)
        pk_join_sets(census.roots, corners[i].point, corners[i - i % 3].point);
    for (uint32_t i = 0; i < surface->triangle_count; i++) {
        const pk_material *material = pk_surface_material(surface, i);
        piece *own = &census.pieces[pk_find_set(census.roots, corners[3 * i].point)];
        float area = pk_length(pk_surface_normal(surface, i));
        own->triangle_count++;
        own->material = (uint32_t)(material - surface->scene->materials.items);
        own->area += area;
        own->is_solid |= material->alpha_mode == PK_ALPHA_OPAQUE ||
                         material->maps[PK_MAP_COLOR].image == PK_NONE;
        for (uint32_t k = 0; k < 3; k++)
            own->moment =
                pk_add(own->moment, pk_scale(surface->points[corners[3 * i + k].point], area / 3));
    }
    for (uint32_t i = 0; i < surface->point_count; i++) {
        if (is_card(&census.pieces[i])) {
            census.areas[census.pieces[i].material] += census.pieces[i].area;
            census.counts[census.pieces[i].material]++;
        }
    }
    return census;
}

void pk_regrow_cards(const pk_arena *parent, const pk_surface *original, pk_surface *simple)
{
    pk_arena scratch = pk_scratch(parent);
    card_census before = count_cards(&scratch, original), after = count_cards(&scratch, simple);
    for (uint32_t i = 0; i < simple->point_count; i++) {
        const piece *own = &after.pieces[pk_find_set(after.roots, i)];
        if (!is_card(own) || before.counts[own->material] < FEWEST_CARDS)
            continue;
        float growth = sqrtf(before.areas[own->material] / after.areas[own->material]);
        pk_vec3 centre = pk_scale(own->moment, 1 / own->area);
        pk_vec3 arm =
            pk_scale(pk_subtract(simple->points[i], centre), pk_clampf(growth, 1, most_growth));
        simple->points[i] = pk_clamp_to_bounds(pk_add(centre, arm), simple->bounds);
    }
    pk_release(&scratch);
}
