#include "n64_replay.h"

#include "n64/compile/compile.h"
#include "support.h"

typedef struct recorder {
    pk_arena *arena;
    n64_replay *replay;
    const pk_n64_state *snapshot; /* NULL once the state has changed */
} recorder;

static void record_command(void *context, const pk_n64_state *state, const pk_n64_command *command)
{
    recorder *to = context;
    if (command->operation == PK_N64_TRIANGLES && command->triangles.form != PK_SEPARATE_TRIANGLES)
        to->replay->triangles_in_snakes += command->triangles.count;
    else
        to->replay->opcode_counts[pk_gfx_opcode(command->word)]++;
    if (command->operation == PK_N64_LOAD_VERTICES)
        to->replay->vertices_loaded += command->load.count;
    else if (command->operation != PK_N64_TRIANGLES)
        to->snapshot = NULL;
    if (command->operation == PK_N64_END)
        to->replay->last_state = *state;
}

static n64_corner read_corner(const pk_n64_slot *slot, const pk_n64_slot *shade, uint8_t alpha)
{
    pk_n64_vertex vertex = slot->vertex;
    const int8_t *normal = shade->vertex.normal;
    const uint8_t *color = shade->vertex.color;
    bool is_lit = shade->geometry_mode & PK_G_LIGHTING;
    bool is_packed = is_lit && shade->geometry_mode & PK_G_PACKED_NORMALS;
    /* Signed fields of 5, 11 and 5 bits, of which the last two overlap. */
    int flag = shade->vertex.flag;
    pk_vec3 packed = {((flag >> 11 ^ 16) - 16) / 16.0f, (((flag & 2047) ^ 1024) - 1024) / 1024.0f,
                      (((flag & 31) ^ 16) - 16) / 16.0f};
    return (n64_corner){
        .position = {vertex.x, vertex.y, vertex.z},
        .bone = slot->bone,
        .s = floor(vertex.s * (slot->scale_s / 65536.0)) / 32,
        .t = floor(vertex.t * (slot->scale_t / 65536.0)) / 32,
        .is_lit = is_lit,
        .is_packed = is_packed,
        .normal =
            is_packed ? packed : pk_scale((pk_vec3){normal[0], normal[1], normal[2]}, 1 / 127.0f),
        .shade = is_lit && !is_packed ? (pk_rgba){255, 255, 255, alpha}
                                      : (pk_rgba){color[0], color[1], color[2], alpha},
    };
}

static void record_triangle(void *context, const pk_n64_state *state,
                            const pk_n64_triangle *triangle)
{
    recorder *to = context;
    if (!to->snapshot) {
        pk_n64_state *copy = PK_COPY(to->arena, state, 1);
        if (!to->replay->opcode_counts[PK_G_SETPRIMCOLOR])
            copy->prim_color = UINT32_MAX; /* the game's, as previews have it */
        to->snapshot = copy;
    }
    n64_face face = {.material = to->replay->block.table.material_names.items[state->material],
                     .state = to->snapshot};
    for (int i = 0; i < 3; i++)
        face.corners[i] = read_corner(triangle->corners[i], triangle->shades[i],
                                      triangle->alphas[i]->vertex.alpha);
    PK_PUSH(to->arena, &to->replay->faces, face);
}

pk_n64_block compile_n64_block(pk_job *job, const pk_scene *scene, pk_options options,
                               pk_tree *choices)
{
    pk_bytes bytes = {0};
    pk_n64_block block = {0};
    if (pk_n64_compile(job, scene, &options, &bytes, choices))
        pk_n64_validate(job, bytes, &block);
    assert_job_succeeded(job);
    return block;
}

n64_replay *replay_n64_block(pk_job *job, pk_bytes block, pk_n64_entry entry)
{
    recorder to = {.arena = &job->arena, .replay = PK_NEW(&job->arena, n64_replay, 1)};
    pk_n64_visitor visitor = {&to, record_command, record_triangle};
    if (pk_n64_read_block(job, block, &to.replay->block))
        pk_n64_decode(job, &to.replay->block, entry, &visitor);
    assert_job_succeeded(job);
    return to.replay;
}

n64_replay *compile_and_replay_n64(pk_job *job, const pk_scene *scene, pk_options options)
{
    pk_bytes block = {0};
    pk_n64_compile(job, scene, &options, &block, pk_make_tree(&job->arena));
    assert_job_succeeded(job);
    return replay_n64_block(job, block, PK_N64_DRAW_ALL);
}

uint32_t n64_distinct_vertices(pk_job *job, const n64_replay *replay)
{
    pk_section section = replay->block.vertices;
    uint32_t count = section.size_bytes / PK_VERTEX_BYTES;
    return pk_number_distinct(&job->arena, replay->block.bytes.data + section.offset, count,
                              PK_VERTEX_BYTES, PK_NEW(&job->arena, uint32_t, count));
}

static uint8_t combine_channel(pk_combiner_terms terms, const uint32_t *inputs, int channel)
{
    int shift = 24 - 8 * channel;
    float a = inputs[terms.a] >> shift & 0xFF, b = inputs[terms.b] >> shift & 0xFF;
    float c = inputs[terms.c] >> shift & 0xFF, d = inputs[terms.d] >> shift & 0xFF;
    float sum = (a - b) * c / 255 + d;
    assert_true(sum >= 0 && sum <= 255);
    return (uint8_t)pk_round(sum);
}

pk_rgba n64_combine(const pk_n64_state *state, pk_rgba texel, pk_rgba shade)
{
    uint32_t inputs[PK_CC_0 + 1] = {
        [PK_CC_TEXEL0] = pk_pack_rgba(texel),
        [PK_CC_PRIMITIVE] = state->prim_color,
        [PK_CC_SHADE] = state->geometry_mode & PK_G_SHADE ? pk_pack_rgba(shade) : 0,
        [PK_CC_ENVIRONMENT] = state->env_color,
        [PK_CC_1] = UINT32_MAX,
    };
    bool has_two = (state->other_mode_high & PK_G_CYC_MASK) == PK_G_CYC_2CYCLE;
    for (int i = has_two ? 0 : 1; i < 2; i++) {
        pk_combiner_cycle cycle = pk_unpack_combine(state->combiner, i);
        inputs[PK_CC_COMBINED] = pk_pack_rgba((pk_rgba){
            combine_channel(cycle.color, inputs, 0), combine_channel(cycle.color, inputs, 1),
            combine_channel(cycle.color, inputs, 2), combine_channel(cycle.alpha, inputs, 3)});
        inputs[PK_CC_TEXEL0] = 0; /* in the second cycle it is another tile's */
    }
    return pk_unpack_rgba(inputs[PK_CC_COMBINED]);
}

int n64_texture_width(const n64_face *face)
{
    return face->state->tiles[face->state->texture.tile].area.right / 4 + 1;
}

int n64_texture_height(const n64_face *face)
{
    return face->state->tiles[face->state->texture.tile].area.bottom / 4 + 1;
}

pk_vec2 n64_corner_uv(const n64_face *face, int corner)
{
    double centre = (face->state->other_mode_high & PK_G_TF_MASK) == PK_G_TF_POINT ? 0 : 0.5;
    return (pk_vec2){(face->corners[corner].s + centre) / n64_texture_width(face),
                     (face->corners[corner].t + centre) / n64_texture_height(face)};
}
