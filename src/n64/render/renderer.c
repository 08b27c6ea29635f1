#include "n64/render/renderer.h"

#include "n64/format/decode.h"
#include "n64/render/estimate.h"
#include "n64/render/recording.h"
#include "n64/render/vi.h"
#include "target/diagram.h"

enum { FARTHEST_UNITS = 1 << 24 };

typedef struct triangle_collector {
    pk_arena *arena;
    PK_LIST(pk_screen_triangle) triangles;
    uint32_t batch;
    bool is_loading;
} triangle_collector;

/* A batch is one or more loads, and the triangles up to the next. */
static void number_batch(void *context, const pk_n64_command *command)
{
    triangle_collector *collector = context;
    bool is_load =
        command->operation == PK_N64_LOAD_VERTICES || command->operation == PK_N64_MATRIX;
    collector->batch += is_load && !collector->is_loading;
    collector->is_loading = is_load;
}

static void collect_triangle(void *context, const pk_n64_point *const corners[3])
{
    triangle_collector *collector = context;
    pk_screen_triangle triangle = {.batch = collector->batch};
    for (int i = 0; i < 3; i++)
        triangle.corners[i] =
            (pk_vec3){corners[i]->x / 4.0f, corners[i]->y / 4.0f, corners[i]->projected[3]};
    PK_PUSH(collector->arena, &collector->triangles, triangle);
}

static void rasterise(pk_job *job, const pk_n64_block *block, const pk_n64_recording *recording,
                      const pk_view *view, pk_pixels picture)
{
    pk_rdp_frame frame = pk_n64_rdp_frame(block, recording);
    if (view->show == PK_SHOW_OVERDRAW) {
        frame.overdraw_pixels = PK_N64_WIDTH * PK_N64_HEIGHT;
        frame.overdraw = PK_NEW(recording->arena, uint8_t, frame.overdraw_pixels);
    }
    if (!pk_rdp_draw(job, &frame))
        return;
    if (frame.overdraw)
        pk_draw_overdraw(frame.overdraw, picture);
    else
        pk_vi_scan_out(&frame.memory, PK_PREVIEW_COLOR, PK_N64_WIDTH, PK_N64_HEIGHT,
                       view->video_filter, picture.rgba);
}

bool pk_n64_draw_with(pk_job *job, const pk_n64_block *block, const pk_camera *camera,
                      const pk_view *view, const pk_n64_sequel *sequel, pk_pixels picture)
{
    pk_arena scratch = pk_scratch(&job->arena);
    pk_n64_recording recording = {.arena = &scratch, .sequel = sequel};
    triangle_collector collector = {.arena = &scratch};
    bool is_diagram = view->show == PK_SHOW_WIREFRAME || view->show == PK_SHOW_BATCHES;
    if (is_diagram)
        recording.player.observer = (pk_n64_observer){&collector, number_batch, collect_triangle};
    if (pk_n64_record(job, block, camera, view, &recording)) {
        if (is_diagram)
            pk_draw_diagram(job, view->show, collector.triangles.items, collector.triangles.count,
                            picture);
        else
            rasterise(job, block, &recording, view, picture);
    }
    pk_release(&scratch);
    return !job->error;
}

bool pk_n64_draw(pk_job *job, const pk_n64_block *block, const pk_camera *camera,
                 const pk_view *view, pk_pixels picture)
{
    return pk_n64_draw_with(job, block, camera, view, NULL, picture);
}

static bool draw_view(pk_job *job, const void *block, const pk_view *view, pk_pixels picture)
{
    pk_camera camera = pk_n64_camera(block, view);
    return pk_n64_draw(job, block, &camera, view, picture);
}

static bool estimate_view(pk_job *job, const void *block, const pk_view *view, pk_frame_cost *frame,
                          pk_frame_cost *materials)
{
    pk_camera camera = pk_n64_camera(block, view);
    return pk_n64_estimate(job, block, &camera, view, frame, materials);
}

bool pk_n64_open_renderer(pk_job *job, pk_bytes bytes, pk_renderer *renderer)
{
    pk_n64_block *block = PK_NEW(&job->arena, pk_n64_block, 1);
    if (!pk_n64_validate(job, bytes, block))
        return false;
    pk_bounds bounds = block->header.bounds;
    if (pk_length(bounds.min) > FARTHEST_UNITS || pk_length(bounds.max) > FARTHEST_UNITS)
        return pk_fail(job, "at offset 0x18: the block's bounds lie far beyond any vertex");
    *renderer = (pk_renderer){.width = PK_N64_WIDTH,
                              .height = PK_N64_HEIGHT,
                              .model = block,
                              .draw = draw_view,
                              .estimate = estimate_view,
                              .stage_names = {[PK_STAGE_RSP] = "rsp", [PK_STAGE_RDP] = "rdp"},
                              .material_names = block->table.material_names.items,
                              .material_count = block->table.material_names.count,
                              .clips = block->animation.clips};
    return true;
}
