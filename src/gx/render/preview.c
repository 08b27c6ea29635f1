#include "gx/render/preview.h"

#include "base/parallel.h"
#include "gx/format/model_format.h"
#include "gx/render/raster.h"
#include "runtime/gx/bare/show.h"
#include "target/diagram.h"

#include <stdlib.h>

/* One frame. Its own job holds all its memory. */
typedef struct frame {
    pk_job job;
    const pk_gx_preview *preview;
    pk_writer fifo;
    pk_gx_screen_geometry geometry;
    pk_pixels picture;
} frame;

static void write_command(void *owner, uint32_t value, int size_bytes)
{
    pk_put_low_bytes(&((frame *)owner)->fifo, value, size_bytes);
}

static uint32_t physical_address(void *owner, const void *memory)
{
    return (uint32_t)((const uint8_t *)memory - ((frame *)owner)->preview->memory.bytes.data);
}

static bool begin_frame(frame *shown, const pk_job *job, pk_gx_scene *scene, const void *context,
                        pk_gx_purpose purpose)
{
    shown->job = (pk_job){.arena = pk_scratch(&job->arena),
                          .thread_count = job->thread_count,
                          .instruction_set = job->instruction_set};
    shown->fifo.arena = &shown->job.arena;
    const pk_gx_memory *memory = &shown->preview->memory;
    pk_gx_context gx;
    pk_gx_model model;
    pk_gx_open(&gx, (pk_gx_sink){write_command, physical_address, shown});
    pk_gx_open_model(&model, memory->bytes.data, (uint32_t)memory->bytes.size);
    scene(&model, context);
    pk_gx_close();
    return pk_gx_make_geometry(&shown->job, pk_written(&shown->fifo), memory, purpose,
                               &shown->geometry);
}

static bool end_frame(frame *shown, pk_job *job)
{
    bool succeeded = !shown->job.error || pk_fail(job, "%s", shown->job.error);
    pk_release(&shown->job.arena);
    return succeeded;
}

/* Where a draw came from. */
typedef struct origin {
    uint32_t material, chunk, shape;
} origin;

static int compare_with_chunk(const void *address, const void *chunk)
{
    uint32_t sought = *(const uint32_t *)address;
    uint32_t list = pk_read32(((const pk_gx_chunk_record *)chunk)->list);
    return (sought > list) - (sought < list);
}

/* The chunks' lists lie in order. A draw of another's making has the material past the last. */
static origin *trace_draws(frame *shown)
{
    const pk_gx_block *block = &shown->preview->block;
    uint32_t *shapes = PK_NEW(&shown->job.arena, uint32_t, block->chunk_count);
    for (const pk_gx_shape_record *shape = block->shapes;
         shape < block->shapes + block->shape_count; shape++)
        for (uint32_t i = 0; i < pk_read32(shape->chunk_count); i++)
            shapes[pk_read32(shape->first_chunk) + i] = (uint32_t)(shape - block->shapes);
    pk_gx_draw_calls draws = shown->geometry.draws;
    origin *origins = PK_NEW(&shown->job.arena, origin, draws.count);
    for (uint32_t i = 0; i < draws.count; i++) {
        uint32_t address = draws.items[i].list_address;
        const pk_gx_chunk_record *found =
            bsearch(&address, block->chunks, block->chunk_count, sizeof *found, compare_with_chunk);
        origins[i] = (origin){block->material_count, i, PK_NONE};
        if (found) {
            uint32_t chunk = (uint32_t)(found - block->chunks), shape = shapes[chunk];
            origins[i] = (origin){pk_read32(block->shapes[shape].material), chunk, shape};
        }
    }
    return origins;
}

/* Pictures */

static void draw_band(pk_job *job, void *context, uint32_t band)
{
    const frame *shown = context;
    PK_DISPATCH(job->instruction_set, pk_gx_draw_band)
    (job, &shown->geometry, (int)band, (pk_rgba)PK_BACKGROUND, shown->picture.rgba);
}

static void draw_overdraw(frame *shown)
{
    uint8_t *counts = PK_NEW(&shown->job.arena, uint8_t, PK_GX_EFB_WIDTH * PK_GX_EFB_HEIGHT);
    for (uint32_t part = 0; part < shown->geometry.parts.count; part++) {
        pk_gx_triangles triangles = shown->geometry.parts.items[part].bands[0];
        for (uint32_t i = 0; i < triangles.count; i++)
            PK_DISPATCH(shown->job.instruction_set, pk_gx_count_quads)(&triangles.items[i], counts);
    }
    pk_draw_overdraw(counts, shown->picture);
}

static void draw_diagram(frame *shown, pk_show show)
{
    const origin *origins = trace_draws(shown);
    PK_LIST(pk_screen_triangle) outlines = {0};
    for (uint32_t part = 0; part < shown->geometry.parts.count; part++) {
        pk_gx_triangles triangles = shown->geometry.parts.items[part].bands[0];
        for (uint32_t i = 0; i < triangles.count; i++) {
            const pk_gx_triangle *triangle = &triangles.items[i];
            pk_screen_triangle outline = {.batch = origins[triangle->draw].chunk};
            for (int j = 0; j < 3; j++)
                outline.corners[j] = (pk_vec3){(float)triangle->x[j] / PK_GX_SUBPIXELS,
                                               (float)triangle->y[j] / PK_GX_SUBPIXELS,
                                               triangle->corners[j][PK_GX_Z]};
            PK_PUSH(&shown->job.arena, &outlines, outline);
        }
    }
    pk_draw_diagram(&shown->job, show, outlines.items, outlines.count, shown->picture);
}

bool pk_gx_render_scene(pk_job *job, const pk_gx_preview *preview, pk_gx_scene *scene,
                        const void *context, pk_show show, pk_pixels picture)
{
    frame shown = {.preview = preview, .picture = picture};
    if (begin_frame(&shown, job, scene, context,
                    show == PK_SHOW_PICTURE ? PK_GX_TO_SHADE : PK_GX_TO_COUNT)) {
        if (show == PK_SHOW_PICTURE)
            pk_parallel_for(&shown.job, PK_GX_BANDS, draw_band, &shown);
        else if (show == PK_SHOW_OVERDRAW)
            draw_overdraw(&shown);
        else
            draw_diagram(&shown, show);
    }
    return end_frame(&shown, job);
}

static void show_through_camera(const pk_gx_model *model, const void *camera)
{
    pk_gx_show_through(model, camera);
}

typedef struct posed_view {
    const pk_view *view;
    const pk_matrix *pose;
} posed_view;

static posed_view pose_for(pk_arena *arena, const pk_gx_preview *preview, const pk_view *view)
{
    return (posed_view){view, pk_pose_for_view(arena, &preview->block.animation, view)};
}

static void show_in_view(const pk_gx_model *model, const void *context)
{
    const posed_view *shown = context;
    pk_gx_model posed = *model;
    pk_gx_set_pose(&posed, shown->pose);
    pk_gx_set_live_materials(&posed, shown->view->live_materials);
    pk_gx_set_hidden_parts(&posed, shown->view->hidden_parts);
    pk_gx_show_model(&posed, shown->view);
}

bool pk_gx_render(pk_job *job, const pk_gx_preview *preview, const pk_camera *camera, pk_show show,
                  pk_pixels picture)
{
    return pk_gx_render_scene(job, preview, show_through_camera, camera, show, picture);
}

static bool draw(pk_job *job, const void *model, const pk_view *view, pk_pixels picture)
{
    pk_arena scratch = pk_scratch(&job->arena);
    posed_view posed = pose_for(&scratch, model, view);
    bool succeeded = pk_gx_render_scene(job, model, show_in_view, &posed, view->show, picture);
    pk_release(&scratch);
    return succeeded;
}

/* The frame time. docs/preview.md gives the rates' sources. */

enum { VERTEX_STAGE, PIXEL_STAGE };
enum { GAMECUBE_KHZ = 162000, WII_KHZ = 243000 };
enum { CLOCKS_PER_VERTEX = 4, LEAST_CLOCKS_PER_TRIANGLE = 2, CLOCKS_PER_MATRIX_LOAD = 21 };
enum { CLEAR_CLOCKS = PK_GX_EFB_WIDTH * PK_GX_EFB_HEIGHT / 4 };

/* For each draw: a clock for each TEV stage of each quad. */
static uint64_t *count_pixel_clocks(frame *shown)
{
    const pk_gx_screen_geometry *geometry = &shown->geometry;
    uint64_t *clocks = PK_NEW(&shown->job.arena, uint64_t, geometry->draws.count);
    for (uint32_t part = 0; part < geometry->parts.count; part++) {
        pk_gx_triangles triangles = geometry->parts.items[part].bands[0];
        for (uint32_t i = 0; i < triangles.count; i++) {
            const pk_gx_triangle *triangle = &triangles.items[i];
            int quads =
                (int)PK_DISPATCH(shown->job.instruction_set, pk_gx_count_quads)(triangle, NULL);
            int stages = geometry->draws.items[triangle->draw].shading->stage_count;
            clocks[triangle->draw] += pk_max(quads * stages, LEAST_CLOCKS_PER_TRIANGLE);
        }
    }
    return clocks;
}

static void add_clocks(pk_frame_cost *cost, uint64_t vertex_clocks, uint64_t pixel_clocks)
{
    cost->stage_ms[VERTEX_STAGE] += (double)vertex_clocks / GAMECUBE_KHZ;
    cost->stage_ms[PIXEL_STAGE] += (double)pixel_clocks / GAMECUBE_KHZ;
}

static void add_matrix_loads(const pk_gx_block *block, uint32_t shape, pk_frame_cost *whole,
                             pk_frame_cost *materials)
{
    uint64_t clocks = block->counts[shape].matrix_loads * CLOCKS_PER_MATRIX_LOAD;
    add_clocks(whole, clocks, 0);
    if (materials)
        add_clocks(&materials[pk_read32(block->shapes[shape].material)], clocks, 0);
}

static bool estimate(pk_job *job, const void *model, const pk_view *view, pk_frame_cost *whole,
                     pk_frame_cost *materials)
{
    frame shown = {.preview = model};
    *whole = (pk_frame_cost){0};
    add_clocks(whole, 0, CLEAR_CLOCKS);
    pk_arena scratch = pk_scratch(&job->arena);
    posed_view posed = pose_for(&scratch, model, view);
    if (begin_frame(&shown, job, show_in_view, &posed, PK_GX_TO_COUNT)) {
        const uint64_t *pixel_clocks = count_pixel_clocks(&shown);
        const origin *origins = trace_draws(&shown);
        for (uint32_t i = 0; i < shown.geometry.draws.count; i++) {
            if (origins[i].shape != PK_NONE && (i == 0 || origins[i].shape != origins[i - 1].shape))
                add_matrix_loads(&shown.preview->block, origins[i].shape, whole, materials);
            uint64_t vertices = shown.geometry.draws.items[i].vertex_count;
            add_clocks(whole, vertices * CLOCKS_PER_VERTEX, pixel_clocks[i]);
            if (materials && origins[i].material < shown.preview->block.material_count)
                add_clocks(&materials[origins[i].material], vertices * CLOCKS_PER_VERTEX,
                           pixel_clocks[i]);
        }
    }
    pk_release(&scratch);
    return end_frame(&shown, job);
}

bool pk_gx_open_renderer(pk_job *job, pk_bytes bytes, pk_renderer *renderer)
{
    pk_gx_preview *preview = PK_NEW(&job->arena, pk_gx_preview, 1);
    if (!pk_gx_validate(job, pk_gx_align_block(&job->arena, bytes), &preview->block))
        return false;
    preview->memory = pk_gx_map_memory(&job->arena, preview->block.bytes, preview->block.textures);
    *renderer = (pk_renderer){
        .width = PK_GX_EFB_WIDTH,
        .height = PK_GX_EFB_HEIGHT,
        .model = preview,
        .draw = draw,
        .estimate = estimate,
        .stage_names = {[VERTEX_STAGE] = "vertices", [PIXEL_STAGE] = "pixels"},
        .console = "gamecube",
        .faster_console = "wii",
        .faster_by = (double)WII_KHZ / GAMECUBE_KHZ,
        .material_names = preview->block.material_names,
        .material_count = preview->block.material_count,
        .clips = preview->block.animation.clips,
    };
    return true;
}
