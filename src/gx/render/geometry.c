#include "gx/render/geometry.h"

#include "base/parallel.h"
#include "gx/format/vertices.h"
#include "gx/render/clip.h"
#include "gx/render/fetch.h"

enum { PART_VERTICES = 16384, VECTOR_FLOATS = 16 };
enum { PLACE_ARRAYS = 4 + PK_GX_FIRST_COLOR + 2 + 1 };

typedef struct plan {
    pk_gx_screen_geometry *geometry;
    pk_bytes memory;
    pk_gx_purpose purpose;
} plan;

/* What one thread works with. The arrays fit its largest draw. */
typedef struct assembler {
    pk_job *job;
    const plan *plan;
    pk_gx_part *part;
    const pk_gx_draw_call *draw;
    int varying_count;
    pk_gx_inputs inputs;

    const uint8_t **vertices;
    pk_gx_places places;
    uint32_t (*survivors)[3], survivor_count; /* anticlockwise */
    uint32_t *slots;                          /* of each vertex in `varyings`, if it is needed */
    uint32_t *needed, needed_count;
    float *varyings;
} assembler;

static pk_gx_places places_in(float *words, size_t stride)
{
    pk_gx_places places;
    for (int i = 0; i < 4; i++) {
        places.clip[i] = words + i * stride;
        places.screen[i] = words + (4 + i) * stride;
    }
    places.snapped[0] = (int32_t *)(words + 8 * stride);
    places.snapped[1] = places.snapped[0] + stride;
    places.outside = places.snapped[1] + stride;
    return places;
}

static float *allocate_varyings(const assembler *work, size_t vertex_count)
{
    size_t count = vertex_count * work->varying_count + VECTOR_FLOATS;
    return PK_NEW(&work->job->arena, float, count);
}

static bool place_vertices(assembler *work)
{
    const pk_gx_draw_call *draw = work->draw;
    const uint8_t *next = draw->primitives.data;
    for (uint32_t i = 0, size = draw->format.size_bytes; i < draw->vertex_count;) {
        uint32_t end = i + pk_read16(next + 1);
        for (next += PK_GX_PRIMITIVE_HEADER_BYTES; i < end; next += size)
            work->vertices[i++] = next;
    }
    pk_instruction_set set = work->job->instruction_set;
    for (uint32_t first = 0; first < draw->vertex_count; first += PK_GX_RUN) {
        work->inputs.count = pk_min(PK_GX_RUN, (int)(draw->vertex_count - first));
        if (!pk_gx_fetch(work->job, draw, work->plan->memory, work->vertices + first,
                         PK_GX_IN_POSITION + 1, &work->inputs))
            return false;
        PK_DISPATCH(set, pk_gx_project)(draw->transform, &work->inputs, &work->places, first);
    }
    PK_DISPATCH(set, pk_gx_map_to_screen)(draw->transform, &work->places, draw->vertex_count);
    return true;
}

/* Culling */

static inline int least(const int32_t *values, uint32_t a, uint32_t b, uint32_t c)
{
    return pk_min(values[a], pk_min(values[b], values[c]));
}

static inline int most(const int32_t *values, uint32_t a, uint32_t b, uint32_t c)
{
    return pk_max(values[a], pk_max(values[b], values[c]));
}

static inline int count_samples(const int32_t *snapped, uint32_t a, uint32_t b, uint32_t c)
{
    return pk_gx_first_pixel(most(snapped, a, b, c)) - pk_gx_first_pixel(least(snapped, a, b, c));
}

/* Positive if clockwise. In clip space it holds even for a corner behind the eye. */
static float winding_before_clipping(const assembler *work, const uint32_t corners[3])
{
    pk_vec3 points[3];
    float *const *clip = work->places.clip;
    for (int i = 0; i < 3; i++)
        points[i] = (pk_vec3){clip[0][corners[i]], clip[1][corners[i]], clip[3][corners[i]]};
    return pk_dot(points[0], pk_cross(points[1], points[2])) *
           pk_gx_xf_float(work->draw->transform, PK_XF_VIEWPORT) *
           pk_gx_xf_float(work->draw->transform, PK_XF_VIEWPORT + 1);
}

static inline void cull(assembler *work, uint32_t a, uint32_t b, uint32_t c)
{
    const pk_gx_places *places = &work->places;
    const int32_t *outside = places->outside;
    const float *x = places->screen[PK_GX_X], *y = places->screen[PK_GX_Y];
    float winding = (x[b] - x[a]) * (y[c] - y[a]) - (x[c] - x[a]) * (y[b] - y[a]);
    int samples =
        count_samples(places->snapped[0], a, b, c) * count_samples(places->snapped[1], a, b, c);
    bool shows = work->plan->purpose == PK_GX_TO_COUNT || samples > 0;
    if (outside[a] | outside[b] | outside[c]) {
        shows = !(outside[a] & outside[b] & outside[c]);
        winding = shows ? winding_before_clipping(work, (uint32_t[]){a, b, c}) : 0;
    }
    const pk_gx_shading *shading = work->draw->shading;
    bool is_front = winding > 0;
    shows &= (is_front & !shading->culls_front) | ((winding < 0) & !shading->culls_back);
    uint32_t *survivor = work->survivors[work->survivor_count];
    survivor[0] = a;
    survivor[1] = is_front ? c : b;
    survivor[2] = is_front ? b : c;
    work->survivor_count += shows;
}

static void find_survivors(assembler *work)
{
    const pk_gx_draw_call *draw = work->draw;
    const uint8_t *primitive = draw->primitives.data;
    work->survivor_count = 0;
    for (uint32_t first = 0; first < draw->vertex_count;) {
        uint32_t count = pk_read16(primitive + 1), corners[3];
        int type = *primitive & ~PK_GX_FORMAT_MASK;
        for (uint32_t last = 2; last < count; last++)
            if (pk_gx_completes_triangle(type, last, corners))
                cull(work, first + corners[0], first + corners[1], first + corners[2]);
        primitive += PK_GX_PRIMITIVE_HEADER_BYTES + count * draw->format.size_bytes;
        first += count;
    }
}

/* Lighting */

static void find_needed_vertices(assembler *work)
{
    memset(work->slots, 0, work->draw->vertex_count * sizeof *work->slots);
    for (uint32_t i = 0; i < work->survivor_count; i++)
        for (int corner = 0; corner < 3; corner++)
            work->slots[work->survivors[i][corner]] = 1;
    uint32_t count = 0;
    for (uint32_t i = 0; i < work->draw->vertex_count; i++) {
        uint32_t is_needed = work->slots[i];
        work->needed[count] = i;
        work->slots[i] = count;
        count += is_needed;
    }
    work->needed_count = count;
}

static bool make_varyings(assembler *work, uint32_t first, uint32_t count)
{
    const pk_gx_draw_call *draw = work->draw;
    const uint32_t *needed = work->needed + first;
    float lit[PK_GX_MOST_VARYINGS][PK_GX_RUN];
    if (work->plan->purpose == PK_GX_TO_SHADE) {
        const uint8_t *vertices[PK_GX_RUN];
        for (uint32_t i = 0; i < count; i++)
            vertices[i] = work->vertices[needed[i]];
        work->inputs.count = count;
        if (!pk_gx_fetch(work->job, draw, work->plan->memory, vertices, PK_GX_INPUTS,
                         &work->inputs))
            return false;
        PK_DISPATCH(work->job->instruction_set, pk_gx_light_vertices)
        (draw->transform, draw->shading, &work->inputs, lit);
    }
    int stride = work->varying_count;
    float *varyings = work->varyings + (size_t)first * stride;
    for (int varying = 0; varying < PK_GX_FIRST_COLOR; varying++)
        for (uint32_t i = 0; i < count; i++)
            varyings[i * stride + varying] = work->places.screen[varying][needed[i]];
    for (int varying = PK_GX_FIRST_COLOR; varying < stride; varying++)
        for (uint32_t i = 0; i < count; i++)
            varyings[i * stride + varying] = lit[varying][i];
    return true;
}

/* Binning */

static inline void add_triangle(const assembler *work, const pk_gx_places *places,
                                const uint32_t corners[3], const float *const varyings[3])
{
    pk_gx_triangle triangle = {.draw = (uint32_t)(work->draw - work->plan->geometry->draws.items)};
    for (int i = 0; i < 3; i++) {
        triangle.x[i] = (int16_t)places->snapped[0][corners[i]];
        triangle.y[i] = (int16_t)places->snapped[1][corners[i]];
        triangle.corners[i] = varyings[i];
    }
    int top = 0, bottom = 1;
    if (work->plan->purpose == PK_GX_TO_SHADE) {
        top = pk_gx_first_pixel(least(places->snapped[1], corners[0], corners[1], corners[2]));
        bottom = pk_gx_first_pixel(most(places->snapped[1], corners[0], corners[1], corners[2]));
    }
    for (int band = top / PK_GX_BAND_ROWS; band * PK_GX_BAND_ROWS < bottom; band++)
        PK_PUSH(&work->job->arena, &work->part->bands[band], triangle);
}

static void add_clipped(const assembler *work, const uint32_t corners[3],
                        const float *const varyings[3], int planes)
{
    int stride = work->varying_count;
    pk_gx_polygon polygon;
    polygon.count = 3;
    for (int i = 0; i < 3; i++) {
        memcpy(polygon.corners[i], varyings[i], stride * sizeof(float));
        for (int axis = 0; axis < 4; axis++)
            polygon.corners[i][axis] = work->places.clip[axis][corners[i]];
    }
    pk_gx_clip(&polygon, stride, planes);

    float words[PLACE_ARRAYS * PK_GX_MOST_CORNERS] = {0};
    pk_gx_places places = places_in(words, PK_GX_MOST_CORNERS);
    for (int i = 0; i < polygon.count; i++)
        for (int axis = 0; axis < 4; axis++)
            places.clip[axis][i] = polygon.corners[i][axis];
    PK_DISPATCH(work->job->instruction_set, pk_gx_map_to_screen)
    (work->draw->transform, &places, polygon.count);

    float *fan = allocate_varyings(work, polygon.count), *last = fan;
    for (int i = 0; i < polygon.count; i++, last += stride) {
        memcpy(last, polygon.corners[i], stride * sizeof(float));
        for (int axis = 0; axis < 4; axis++)
            last[axis] = places.screen[axis][i];
        if (i >= 2)
            add_triangle(work, &places, (uint32_t[]){0, i - 1, i},
                         (const float *[]){fan, last - stride, last});
    }
}

static bool assemble_draw(assembler *work)
{
    if (!place_vertices(work))
        return false;
    find_survivors(work);
    find_needed_vertices(work);
    work->varying_count = work->plan->purpose == PK_GX_TO_SHADE
                              ? pk_gx_varying_count(work->draw->shading)
                              : PK_GX_FIRST_COLOR;
    work->varyings = allocate_varyings(work, work->needed_count);
    for (uint32_t first = 0; first < work->needed_count; first += PK_GX_RUN)
        if (!make_varyings(work, first, pk_min(PK_GX_RUN, (int)(work->needed_count - first))))
            return false;

    for (uint32_t i = 0; i < work->survivor_count; i++) {
        const uint32_t *corners = work->survivors[i];
        const float *varyings[3];
        int planes = 0;
        for (int j = 0; j < 3; j++) {
            varyings[j] = work->varyings + (size_t)work->slots[corners[j]] * work->varying_count;
            planes |= work->places.outside[corners[j]];
        }
        if (planes)
            add_clipped(work, corners, varyings, planes);
        else
            add_triangle(work, &work->places, corners, varyings);
    }
    return true;
}

static void assemble_part(pk_job *job, void *context, uint32_t index)
{
    const plan *whole = context;
    const pk_gx_draw_call *draws = whole->geometry->draws.items;
    pk_gx_part *part = &whole->geometry->parts.items[index];
    size_t room = 0;
    for (uint32_t i = part->first_draw; i < part->end_draw; i++)
        if (draws[i].vertex_count > room)
            room = pk_round_up(draws[i].vertex_count, PK_GX_RUN);

    pk_arena scratch = pk_scratch(&job->arena);
    assembler work = {
        .job = job,
        .plan = whole,
        .part = part,
        .vertices = PK_NEW(&scratch, const uint8_t *, room),
        .places = places_in(PK_NEW(&scratch, float, PLACE_ARRAYS *room), room),
        .survivors = pk_allocate(&scratch, room, sizeof *work.survivors),
        .slots = PK_NEW(&scratch, uint32_t, room),
        .needed = PK_NEW(&scratch, uint32_t, room),
    };
    work.draw = draws + part->first_draw;
    while (work.draw < draws + part->end_draw && assemble_draw(&work))
        work.draw++;
    pk_release(&scratch);
}

bool pk_gx_make_geometry(pk_job *job, pk_bytes fifo, const pk_gx_memory *memory,
                         pk_gx_purpose purpose, pk_gx_screen_geometry *geometry)
{
    *geometry = (pk_gx_screen_geometry){0};
    if (!pk_gx_read_commands(job, fifo, memory, &geometry->draws))
        return false;
    for (uint32_t end = 0; end < geometry->draws.count;) {
        uint32_t first = end;
        for (uint32_t count = 0; end < geometry->draws.count && count < PART_VERTICES; end++)
            count += geometry->draws.items[end].vertex_count;
        PK_PUSH(&job->arena, &geometry->parts, (pk_gx_part){first, end});
    }
    plan whole = {geometry, memory->bytes, purpose};
    return pk_parallel_for(job, geometry->parts.count, assemble_part, &whole);
}
