/* An eye's picture has the nearest opaque face in each pixel. Each face is then compared with it:
 * faces that one opaque face hides may be drawn in any order among themselves. */
#include "passes/paint_search.h"

#include "base/parallel.h"
#include "base/random.h"
#include "passes/face_image.h"

/* Small meshes get more eyes, and large ones more pixels. */
enum { FEWEST_EYES = 8, MOST_EYES = 16, EYES_TIMES_FACES = 24576 };
enum { FEWEST_PIXELS = 96 * 96, MOST_PIXELS = 224 * 224, PIXELS_PER_FACE = 8 };

enum { MOST_OVERLAPS = 40000 }; /* in a cell */

typedef enum purpose { SIGHTINGS, OVERLAPS, CHECK } purpose;

typedef struct wrong_areas {
    double drawn, with_own_order, with_first_order;
} wrong_areas;

typedef struct surveyor {
    const pk_paint_search *search;
    purpose purpose;
    const uint32_t *owners;     /* for each face */
    const bool *is_see_through; /* for each owner, or NULL if none is */
    int eye_count, pixel_count;
    pk_sightings sightings;
    pk_overlaps *overlaps;
    wrong_areas wrong[PK_VIEW_CELL_COUNT];
} surveyor;

static float fraction_of(float value)
{
    return value - floorf(value);
}

/* Eyes are spread evenly over the cell and over 1 / distance, by Roberts's R3 sequence (2018). */
static pk_face_camera place_camera(const surveyor *state, uint32_t cell, int number)
{
    static const float farthest = 0.02f, corner_inset = 0.02f;
    const pk_paint_request *request = state->search->request;
    float step = (float)(MOST_EYES * (state->purpose + 3 * (cell % 8)) + number);
    float u = fraction_of(0.8191725f * step), v = fraction_of(0.6710436f * step);
    float nearness = farthest + (1 - farthest) * fraction_of(0.5497005f * step);
    if (state->purpose == SIGHTINGS && number < state->eye_count / 2) {
        u = fabsf((float)(number & 1) - corner_inset);
        v = fabsf((float)(number >> 1 & 1) - corner_inset);
        nearness = __builtin_parity((unsigned)number) ? 1 : farthest;
    }
    float way[3];
    pk_view_cell_direction((int)cell, u, v, way);
    pk_vec3 centre = pk_centre(request->bounds);
    float radius = pk_length(pk_subtract(request->bounds.max, centre));
    pk_random random = {(uint64_t)cell << 32 | (uint32_t)step};
    pk_face_camera camera = {
        .eye = pk_add(centre, pk_scale(pk_normalize((pk_vec3){way[0], way[1], way[2]}),
                                       PK_NEAREST_EYE * radius / nearness)),
        .target = centre,
        .pixel_count = state->pixel_count};
    camera.jitter.x = pk_random_between(&random, 0, 1);
    camera.jitter.y = pk_random_between(&random, 0, 1);
    return camera;
}

/* What one cell's task keeps from eye to eye. */
typedef struct cell_survey {
    const surveyor *shared;
    pk_instruction_set instruction_set;
    pk_arena *arena;
    float *seen_areas, *facing_counts;
    pk_tally over, under;
    pk_overlaps overlaps;
} cell_survey;

static bool is_see_through(const surveyor *state, uint32_t owner)
{
    return state->is_see_through && state->is_see_through[owner];
}

static pk_face_image draw_kind(pk_arena *arena, const cell_survey *work, const pk_face_view *view,
                               bool see_through)
{
    pk_face_image image = pk_make_face_image(arena, view);
    for (const pk_spot *spot = view->spots; spot < view->spots + view->spot_count; spot++)
        if (is_see_through(work->shared, spot->owner) == see_through)
            PK_DISPATCH(work->instruction_set, pk_draw_spot)(&image, spot);
    return image;
}

static void empty_tally(cell_survey *work, pk_tally *tally, uint32_t owner, float pixel_area)
{
    for (uint32_t i = 0; i < tally->owner_count; i++) {
        uint32_t other = tally->owners[i];
        float area = (float)tally->counts[other] * pixel_area;
        PK_PUSH(work->arena, &work->overlaps,
                tally == &work->over ? (pk_overlap){other, owner, area}
                                     : (pk_overlap){owner, other, area});
        tally->counts[other] = 0;
    }
    tally->owner_count = 0;
}

static void find_sightings(cell_survey *work, const pk_face_view *view, const pk_face_image *opaque,
                           float pixel_area)
{
    pk_tally *shown = &work->over;
    PK_DISPATCH(work->instruction_set, pk_tally_image)(opaque, shown);
    for (; shown->owner_count > 0; shown->owner_count--) {
        uint32_t owner = shown->owners[shown->owner_count - 1];
        work->seen_areas[owner] += (float)shown->counts[owner] * pixel_area;
        shown->counts[owner] = 0;
    }
    for (const pk_spot *spot = view->spots; spot < view->spots + view->spot_count; spot++)
        if (is_see_through(work->shared, spot->owner))
            work->seen_areas[spot->owner] +=
                pixel_area * (float)PK_DISPATCH(work->instruction_set,
                                                pk_compare_spot)(opaque, spot, NULL, NULL);
}

/* A see-through face also follows what it shows over, and is ordered among its own kind. */
static void find_overlaps(pk_arena *arena, cell_survey *work, const pk_face_view *view,
                          const pk_face_image *opaque, float pixel_area)
{
    pk_face_image clear = {0};
    if (work->shared->is_see_through)
        clear = draw_kind(arena, work, view, true);
    for (const pk_spot *spot = view->spots, *end = spot + view->spot_count; spot < end; spot++) {
        pk_tally *under = is_see_through(work->shared, spot->owner) ? &work->under : NULL;
        uint32_t seen =
            PK_DISPATCH(work->instruction_set, pk_compare_spot)(opaque, spot, &work->over, under);
        work->seen_areas[spot->owner] += (float)seen * pixel_area;
        if (under && seen)
            PK_DISPATCH(work->instruction_set, pk_compare_spot)(&clear, spot, &work->over, NULL);
        if (spot + 1 == end || spot[1].owner != spot->owner) {
            empty_tally(work, &work->over, spot->owner, pixel_area);
            empty_tally(work, &work->under, spot->owner, pixel_area);
        }
    }
}

static void survey_view(pk_arena *arena, cell_survey *work, const pk_face_view *view)
{
    float eye_share = 1 / (float)work->shared->eye_count;
    for (uint32_t i = 0; i < view->spot_count; i++)
        work->facing_counts[view->spots[i].owner] += eye_share;
    pk_face_image opaque = draw_kind(arena, work, view, false);
    if (work->shared->purpose == OVERLAPS)
        find_overlaps(arena, work, view, &opaque, view->pixel_area * eye_share);
    else
        find_sightings(work, view, &opaque, view->pixel_area * eye_share);
}

static pk_tally make_tally(pk_arena *arena, uint32_t count)
{
    return (pk_tally){PK_NEW(arena, uint32_t, count), PK_NEW(arena, uint32_t, count + 1), 0};
}

/* Where nearly every face lies over every other, no order is good, and the largest overlaps will
 * do. */
static void keep_largest(pk_overlaps *overlaps)
{
    while (overlaps->count > MOST_OVERLAPS) {
        uint32_t count = overlaps->count;
        double sum = 0;
        for (uint32_t i = 0; i < count; i++)
            sum += overlaps->items[i].area;
        overlaps->count = 0;
        for (uint32_t i = 0; i < count; i++)
            if (overlaps->items[i].area > sum / count * 1.001)
                overlaps->items[overlaps->count++] = overlaps->items[i];
    }
}

static void survey_cell(pk_job *job, void *context, uint32_t cell)
{
    surveyor *state = context;
    uint32_t count = state->search->painting->cluster_count;
    pk_arena scratch = pk_scratch(&job->arena);
    cell_survey work = {.shared = state,
                        .instruction_set = job->instruction_set,
                        .arena = &scratch,
                        .seen_areas = PK_NEW(&job->arena, float, count),
                        .facing_counts = PK_NEW(&job->arena, float, count),
                        .over = make_tally(&scratch, count),
                        .under = make_tally(&scratch, count)};
    for (int eye = 0; eye < state->eye_count; eye++) {
        pk_arena picture = pk_scratch(&scratch);
        pk_face_camera camera = place_camera(state, cell, eye);
        pk_face_view view =
            pk_view_faces(&picture, &state->search->request->mesh, state->owners, &camera);
        survey_view(&picture, &work, &view);
        pk_release(&picture);
    }
    state->sightings.areas[cell] = work.seen_areas;
    state->sightings.facing_counts[cell] = work.facing_counts;
    if (work.overlaps.count) {
        pk_merge_overlaps(&scratch, &work.overlaps, NULL);
        keep_largest(&work.overlaps);
        count = work.overlaps.count;
        state->overlaps[cell] =
            (pk_overlaps){PK_COPY(&job->arena, work.overlaps.items, count), count, count};
    }
    pk_release(&scratch);
}

/* A mesh of many layers gets fewer pixels, so that no picture takes long. */
static int count_pixels(const pk_paint_request *request)
{
    static const float most_layers = 8;
    const pk_mesh *mesh = &request->mesh;
    float area = 0, size = pk_longest_side(request->bounds);
    for (uint32_t i = 0; i < mesh->triangle_count; i++)
        area += pk_triangle_area(mesh, i);
    float layers = area / (4 * size * size); /* a quarter of a surface faces an eye squarely */
    int wanted = pk_clamp(PIXELS_PER_FACE * (int)mesh->triangle_count, FEWEST_PIXELS, MOST_PIXELS);
    return layers > most_layers ? 1 + (int)((float)wanted * most_layers / layers) : wanted;
}

static int count_eyes(const pk_paint_search *search)
{
    return pk_clamp(EYES_TIMES_FACES / ((int)search->request->mesh.triangle_count + 1), FEWEST_EYES,
                    MOST_EYES);
}

static pk_sightings survey_cells(pk_job *job, const pk_paint_search *search, purpose wanted,
                                 pk_overlaps *overlaps)
{
    const pk_painting *painting = search->painting;
    surveyor state = {.search = search,
                      .purpose = wanted,
                      .owners = painting->clusters,
                      .eye_count = count_eyes(search),
                      .pixel_count = count_pixels(search->request),
                      .overlaps = overlaps};
    bool *is_clear = PK_NEW(&job->arena, bool, painting->cluster_count);
    for (uint32_t i = 0; i < painting->cluster_count; i++) {
        is_clear[i] = search->request->is_see_through[search->clusters[i].material];
        state.is_see_through = is_clear[i] ? is_clear : state.is_see_through;
    }
    pk_parallel_for(job, PK_VIEW_CELL_COUNT, survey_cell, &state);
    return state.sightings;
}

pk_sightings pk_survey_sightings(pk_job *job, const pk_paint_search *search)
{
    return survey_cells(job, search, SIGHTINGS, NULL);
}

pk_sightings pk_survey_overlaps(pk_job *job, pk_paint_search *search)
{
    return survey_cells(job, search, OVERLAPS, search->overlaps);
}

/* Paints the view, with each face as near as its turn is late, and counts the pixels that get
 * another face than in `right`. */
static int count_wrong(pk_job *job, pk_arena *arena, const pk_painting *painting,
                       pk_draw_order order, const pk_face_view *view, const pk_face_image *right)
{
    uint32_t *turns = PK_NEW(arena, uint32_t, painting->cluster_count); /* 0 if left out */
    for (uint32_t i = 0; i < order.count; i++)
        turns[order.clusters[i]] = i + 1;
    pk_face_image painted = pk_make_face_image(arena, view);
    for (uint32_t i = 0; i < view->spot_count; i++) {
        pk_spot spot = view->spots[i];
        uint32_t cluster = painting->clusters[spot.owner];
        if (cluster == PK_NONE || !turns[cluster])
            continue;
        spot.nearness = (float)turns[cluster] - PK_MOST_NEARNESS;
        spot.slopes[0] = spot.slopes[1] = 0;
        PK_DISPATCH(job->instruction_set, pk_draw_spot)(&painted, &spot);
    }
    int count = 0;
    for (int i = 0; i < painted.pixel_count; i++)
        count += ((uint16_t)painted.pixels[i] != (uint16_t)right->pixels[i]) |
                 ((painted.pixels[i] == PK_EMPTY_PIXEL) != (right->pixels[i] == PK_EMPTY_PIXEL));
    return count;
}

static void check_cell(pk_job *job, void *context, uint32_t cell)
{
    surveyor *state = context;
    const pk_painting *painting = state->search->painting;
    cell_survey work = {.shared = state, .instruction_set = job->instruction_set};
    wrong_areas *sum = &state->wrong[cell];
    for (int eye = 0; eye < state->eye_count; eye++) {
        pk_arena scratch = pk_scratch(&job->arena);
        pk_face_camera camera = place_camera(state, cell, eye);
        pk_face_view view =
            pk_view_faces(&scratch, &state->search->request->mesh, state->owners, &camera);
        pk_face_image right = draw_kind(&scratch, &work, &view, false);
        int drawn = 0;
        for (int i = 0; i < right.pixel_count; i++)
            drawn += right.pixels[i] != PK_EMPTY_PIXEL;
        pk_draw_order own = painting->orders[painting->order_of_cell[cell]];
        double area = view.pixel_area;
        sum->drawn += area * drawn;
        sum->with_own_order += area * count_wrong(job, &scratch, painting, own, &view, &right);
        sum->with_first_order +=
            area * count_wrong(job, &scratch, painting, painting->orders[0], &view, &right);
        pk_release(&scratch);
    }
}

void pk_check_painting(pk_job *job, const pk_paint_search *search)
{
    surveyor state = {.search = search,
                      .purpose = CHECK,
                      .owners = pk_make_sets(&job->arena, search->request->mesh.triangle_count),
                      .eye_count = count_eyes(search) / 4,
                      .pixel_count = count_pixels(search->request)};
    pk_parallel_for(job, PK_VIEW_CELL_COUNT, check_cell, &state);
    wrong_areas sum = {.drawn = 1e-30};
    for (int cell = 0; cell < PK_VIEW_CELL_COUNT; cell++) {
        sum.drawn += state.wrong[cell].drawn;
        sum.with_own_order += state.wrong[cell].with_own_order;
        sum.with_first_order += state.wrong[cell].with_first_order;
    }
    search->painting->wrong_share = (float)(sum.with_own_order / sum.drawn);
    search->painting->fixed_wrong_share = (float)(sum.with_first_order / sum.drawn);
}
