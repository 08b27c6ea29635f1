#include "n64/tiny3d/preview.h"

#include "n64/render/estimate.h"
#include "n64/render/renderer.h"
#include "n64/tiny3d/preview_material.h"
#include "n64/tiny3d/slots.h"
#include "n64/tiny3d/stream.h"
#include "runtime/n64/stages.h"

enum { POSES_FOR_BOUNDS = 16, MOST_CLIPS_FOR_BOUNDS = 64, FARTHEST_UNITS = 1 << 20 };

/* The loops over vertices and strips have their cycles in Tiny3D's assembly, at 7f5773f. A command
 * is priced from the 1,650 microseconds that strips saved on 2,326 triangles in its modelOpt.md.
 * Nobody has counted its triangles, so they borrow F3DEX3's. A run of them counts as a snake. */
static const pk_rsp_cycles tiny3d_cycles = {.dispatch = 52,
                                            .load = 62,
                                            .unlit_pair = 67,
                                            .lit_pair = 82,
                                            .drawn = 156,
                                            .culled = 36,
                                            .off_screen = 25,
                                            .snake = 19,
                                            .snake_triangle = 12};

typedef struct preview {
    pk_t3d_bundle bundle;
    /* It draws nothing, but brings the frame and holds the texels. Material i has offset i + 1. */
    pk_n64_block block;
    pk_n64_dialect dialect;
    pk_t3d_sprite_place *places;
} preview;

typedef struct drawing {
    const preview *from;
    const pk_mat4 *pose;
    pk_n64_player *player;
    pk_n64_matrix camera;
    uint32_t material, bone;
    pk_n64_point slots[PK_T3D_SLOTS + 1];
} drawing;

static void announce(const drawing *state, pk_n64_command command)
{
    pk_n64_observer observer = state->player->observer;
    command.offset = PK_PREVIEW_BLOCK + state->material + 1;
    if (observer.command)
        observer.command(observer.context, &command);
}

static void announce_triangles(const drawing *state, pk_triangle_form form, int count)
{
    if (count > 0)
        announce(state, (pk_n64_command){.operation = PK_N64_TRIANGLES,
                                         .triangles = {.form = form, .count = count}});
}

static void announce_part(const drawing *state, const pk_t3d_part *part)
{
    announce(state, (pk_n64_command){.operation = PK_N64_LOAD_VERTICES,
                                     .load = {.count = part->vertex_count}});
    for (size_t i = 0; i < part->singles.size; i += 3)
        announce_triangles(state, PK_SEPARATE_TRIANGLES, 1);
    announce_triangles(state, PK_SNAKE_HEAD, part->sequence_length);
    for (int i = 0; i < PK_T3D_STRIP_BUFFERS; i++)
        announce_triangles(state, PK_SNAKE_HEAD, (int)part->strips[i].size / 2 - 2);
}

static void set_bone(drawing *state, uint32_t bone)
{
    if (bone == state->bone)
        return;
    announce(state, (pk_n64_command){.operation = PK_N64_MATRIX});
    state->bone = bone;
    state->player->model_view = state->camera;
    state->player->is_combined = state->player->are_lights_turned = false;
    if (bone == PK_T3D_NO_BONE)
        return;
    float rows[4][4];
    for (int i = 0; i < 16; i++)
        rows[i % 4][i / 4] = pk_clampf(state->pose[bone].m[i], INT16_MIN, INT16_MAX);
    uint8_t bytes[PK_MATRIX_BYTES];
    pk_n64_store_matrix(bytes, rows);
    pk_n64_apply_matrix(state->player, bytes, 0);
}

/* The player takes one off a positive coordinate, as Tiny3D does not. */
static int16_t undo_scaling(int coordinate)
{
    return (int16_t)pk_min(coordinate + (coordinate > 0), INT16_MAX);
}

static void load_vertex(drawing *state, const pk_t3d_vertex *vertex, pk_n64_point *point)
{
    pk_rgba color = pk_unpack_rgba(vertex->color);
    pk_n64_vertex plain = {vertex->position[0],
                           vertex->position[1],
                           vertex->position[2],
                           .s = undo_scaling(vertex->s),
                           .t = undo_scaling(vertex->t),
                           .normal = {(int8_t)(vertex->normal >> 11 << 3),
                                      (int8_t)(vertex->normal >> 5 << 2),
                                      (int8_t)(vertex->normal << 3)},
                           .alpha = color.a};
    uint8_t bytes[2 * PK_VERTEX_BYTES];
    pk_put_n64_vertex(&(pk_writer){.data = bytes, .capacity = sizeof bytes}, &plain);
    pk_n64_load_points(state->player, bytes, point, 1);
    bool is_lit = state->player->geometry_mode & PK_G_LIGHTING;
    const uint8_t channels[3] = {color.r, color.g, color.b};
    for (int i = 0; i < 3; i++)
        point->shade[i] =
            is_lit ? floorf(point->shade[i] * (float)channels[i] / 255) : (float)channels[i];
}

static void load_part(void *context, const pk_t3d_part *part)
{
    drawing *state = context;
    set_bone(state, part->bone);
    announce_part(state, part);
    const pk_t3d_vertex *vertices = &state->from->bundle.model.vertices.items[part->first_vertex];
    for (int i = 0; i < part->vertex_count; i++)
        load_vertex(state, &vertices[i], &state->slots[part->first_slot + i]);
}

static void draw_triangle(void *context, const uint8_t slots[3])
{
    drawing *state = context;
    pk_n64_submit_triangle(state->player, state->slots, slots);
}

static void play_model(pk_job *job, void *context, pk_n64_player *player)
{
    drawing *state = context;
    const pk_t3d_bundle *bundle = &state->from->bundle;
    state->player = player;
    state->camera = player->model_view;
    player->dialect = &state->from->dialect;
    for (uint32_t i = 0; i < bundle->model.objects.count; i++) {
        const pk_t3d_object *object = &bundle->model.objects.items[i];
        if (object->material != state->material) {
            state->material = object->material;
            announce(state, (pk_n64_command){.operation = PK_N64_RDP});
            pk_t3d_apply_material(player, bundle, state->from->places, object->material);
        }
        pk_t3d_walk(job, object, &(pk_t3d_visitor){state, load_part, draw_triangle});
    }
}

static drawing start_drawing(pk_arena *scratch, const preview *from, const pk_view *view)
{
    const pk_t3d_model *model = &from->bundle.model;
    const pk_t3d_clip *clip =
        (uint32_t)view->clip < model->clips.count ? &model->clips.items[view->clip] : NULL;
    return (drawing){.from = from,
                     .pose = pk_t3d_pose(scratch, model, clip, view->time_seconds),
                     .material = PK_NONE,
                     .bone = PK_T3D_NO_BONE};
}

static bool draw_view(pk_job *job, const void *context, const pk_view *view, pk_pixels picture)
{
    const preview *from = context;
    pk_arena scratch = pk_scratch(&job->arena);
    drawing state = start_drawing(&scratch, from, view);
    pk_camera camera = pk_n64_camera(&from->block, view);
    bool is_drawn = pk_n64_draw_with(job, &from->block, &camera, view,
                                     &(pk_n64_sequel){play_model, &state}, picture);
    pk_release(&scratch);
    return is_drawn;
}

static bool estimate_view(pk_job *job, const void *context, const pk_view *view,
                          pk_frame_cost *frame, pk_frame_cost *materials)
{
    const preview *from = context;
    pk_arena scratch = pk_scratch(&job->arena);
    drawing state = start_drawing(&scratch, from, view);
    pk_camera camera = pk_n64_camera(&from->block, view);
    bool is_estimated = pk_n64_estimate_with(
        job, &from->block, &camera, view, &(pk_n64_sequel){play_model, &state}, frame, materials);
    pk_release(&scratch);
    return is_estimated;
}

static void enclose_pose(const pk_arena *parent, const pk_t3d_model *model, const pk_t3d_clip *clip,
                         float seconds, pk_bounds *bounds)
{
    pk_arena scratch = pk_scratch(parent);
    const pk_mat4 *pose = pk_t3d_pose(&scratch, model, clip, seconds);
    for (uint32_t i = 0; i < model->objects.count; i++) {
        const pk_t3d_object *object = &model->objects.items[i];
        for (uint32_t k = 0; k < object->parts.count; k++) {
            const pk_t3d_part *part = &object->parts.items[k];
            for (int v = 0; v < part->vertex_count; v++)
                pk_enclose(bounds, pk_t3d_posed_point(
                                       pose, part->bone,
                                       model->vertices.items[part->first_vertex + v].position));
        }
    }
    pk_release(&scratch);
}

/* The box in the file will not do: Tiny3D's importer measures a skin in its bones' spaces. */
static pk_bounds measure(const pk_arena *arena, const pk_t3d_model *model)
{
    pk_bounds bounds = PK_EMPTY_BOUNDS;
    enclose_pose(arena, model, NULL, 0, &bounds);
    for (int i = 0; i < pk_min((int)model->clips.count, MOST_CLIPS_FOR_BOUNDS); i++) {
        const pk_t3d_clip *clip = &model->clips.items[i];
        for (int pose = 0; pose < POSES_FOR_BOUNDS; pose++)
            enclose_pose(arena, model, clip,
                         clip->duration_seconds * (float)pose / POSES_FOR_BOUNDS, &bounds);
    }
    return bounds;
}

static void store_texels(pk_arena *arena, preview *made)
{
    pk_textures sprites = made->bundle.sprites;
    pk_writer out = {.arena = arena};
    pk_put_gfx(&out, pk_sp_end_display_list(&pk_n64_dialects[PK_F3DEX2]));
    made->places = PK_NEW(arena, pk_t3d_sprite_place, sprites.count);
    for (uint32_t i = 0; i < sprites.count; i++) {
        const pk_texture *sprite = &sprites.items[i];
        made->places[i].texels = PK_PREVIEW_BLOCK + (uint32_t)out.size;
        pk_put_bytes(&out, sprite->texels.data, pk_level_offset(sprite, 1));
        made->places[i].palette = PK_PREVIEW_BLOCK + (uint32_t)out.size;
        pk_put_bytes(&out, sprite->palette.data, sprite->palette.size);
        pk_put_zeros(&out, (size_t)sprite->format->palette_entries * PK_PALETTE_ENTRY_BYTES -
                               sprite->palette.size);
    }
    made->block.bytes = pk_written(&out);
    made->block.header.size_bytes = made->block.texels.size_bytes = (uint32_t)out.size;
    made->block.table.segment = 1;
}

static pk_clip_list list_clips(pk_arena *arena, const pk_t3d_model *model)
{
    uint32_t count = model->clips.count;
    pk_clip_list list = {PK_NEW(arena, const char *, count), PK_NEW(arena, float, count), count};
    for (uint32_t i = 0; i < count; i++) {
        list.names[i] = model->clips.items[i].name;
        list.durations_seconds[i] = model->clips.items[i].duration_seconds;
    }
    return list;
}

static void list_materials(pk_arena *arena, const pk_t3d_model *model, pk_n64_table *table)
{
    for (uint32_t i = 0; i < model->materials.count; i++) {
        PK_PUSH(arena, &table->material_names, model->materials.items[i].name);
        PK_PUSH(arena, &table->runs, (pk_n64_run){.offset = i + 1, .material = i});
    }
}

bool pk_t3d_make_renderer(pk_job *job, const pk_t3d_bundle *bundle, pk_renderer *renderer)
{
    preview *made = PK_NEW(&job->arena, preview, 1);
    *made = (preview){.bundle = *bundle, .dialect = pk_n64_dialects[PK_F3DEX2]};
    made->dialect.cycles = &tiny3d_cycles;
    pk_bounds bounds = made->block.header.bounds = measure(&job->arena, &made->bundle.model);
    if (!(pk_length(bounds.min) < FARTHEST_UNITS && pk_length(bounds.max) < FARTHEST_UNITS))
        return pk_fail(job,
                       "the model has no vertices, or its bones move them beyond Tiny3D's range");
    store_texels(&job->arena, made);
    list_materials(&job->arena, &bundle->model, &made->block.table);
    *renderer = (pk_renderer){.width = PK_N64_WIDTH,
                              .height = PK_N64_HEIGHT,
                              .model = made,
                              .draw = draw_view,
                              .estimate = estimate_view,
                              .stage_names = {[PK_STAGE_RSP] = "rsp", [PK_STAGE_RDP] = "rdp"},
                              .material_names = made->block.table.material_names.items,
                              .material_count = bundle->model.materials.count,
                              .clips = list_clips(&job->arena, &made->bundle.model)};
    return true;
}
