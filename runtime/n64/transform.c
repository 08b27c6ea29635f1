/* Matrices, lights and the viewport, and what they make of a vertex. */
#include "stages.h"

#include "../common/polykiln_bytes.h"

enum {
    SCREEN_LIMIT = 4095, /* in quarter pixels; the RDP's edges reach no further */
    GENERATED_RANGE = 0x8000,
};

static int read_signed(const uint8_t *bytes)
{
    return (int16_t)pk_read16(bytes);
}

static inline pk_quad transform(const pk_n64_matrix *matrix, float x, float y, float z, float w)
{
    return x * matrix->rows[0] + y * matrix->rows[1] + z * matrix->rows[2] + w * matrix->rows[3];
}

static pk_n64_matrix multiply(const pk_n64_matrix *left, const pk_n64_matrix *right)
{
    pk_n64_matrix product;
    for (int i = 0; i < 4; i++) {
        pk_quad row = left->rows[i];
        product.rows[i] = transform(right, row[0], row[1], row[2], row[3]);
    }
    return product;
}

static pk_n64_matrix read_matrix(const uint8_t *bytes)
{
    pk_n64_matrix matrix;
    for (int i = 0; i < 16; i++, bytes += 2) {
        int32_t fixed = (int32_t)(pk_read16(bytes) << 16 | pk_read16(bytes + PK_MATRIX_BYTES / 2));
        matrix.rows[i / 4][i % 4] = (float)fixed * 0x1p-16f;
    }
    return matrix;
}

bool pk_n64_apply_matrix(pk_n64_player *player, const uint8_t *bytes, uint32_t flags)
{
    bool is_projection = flags & PK_G_MTX_PROJECTION;
    pk_n64_matrix matrix = read_matrix(bytes);
    pk_n64_matrix *current = is_projection ? &player->projection : &player->model_view;
    if (flags & PK_G_MTX_PUSH && !is_projection) {
        if (player->stack_depth == PK_N64_MATRIX_STACK)
            return false;
        player->stack[player->stack_depth++] = *current;
    }
    if (!(flags & PK_G_MTX_LOAD)) {
        /* The product is kept in fixed point, as on the RSP, so no chain of them runs away. */
        matrix = multiply(&matrix, current);
        for (int i = 0; i < 4; i++)
            matrix.rows[i] =
                pk_float_quad(pk_truncate_quad(pk_saturate_quad(matrix.rows[i] * 0x1p16f))) *
                0x1p-16f;
    }
    *current = matrix;
    player->is_combined = player->are_lights_turned = false;
    return true;
}

/* The microcode ignores a pop of the empty stack. */
void pk_n64_pop_matrices(pk_n64_player *player, uint32_t count)
{
    for (; count && player->stack_depth; count--)
        player->model_view = player->stack[--player->stack_depth];
    player->is_combined = player->are_lights_turned = false;
}

void pk_n64_load_viewport(pk_n64_player *player, const uint8_t *bytes)
{
    const uint8_t *offset = bytes + PK_VIEWPORT_BYTES / 2;
    int depth_steps = player->dialect->viewport_z_factor;
    player->viewport_scale = pk_float_quad((pk_int_quad){
        read_signed(bytes), read_signed(bytes + 2) * player->dialect->viewport_y_factor,
        read_signed(bytes + 4) * depth_steps});
    player->viewport_offset = pk_float_quad((pk_int_quad){
        read_signed(offset), read_signed(offset + 2), read_signed(offset + 4) * depth_steps});
}

static inline pk_quad read_direction(const uint8_t *bytes)
{
    return pk_float_quad((pk_int_quad){(int8_t)bytes[0], (int8_t)bytes[1], (int8_t)bytes[2]});
}

static inline pk_quad read_color(const uint8_t *bytes)
{
    return pk_float_quad((pk_int_quad){bytes[0], bytes[1], bytes[2]});
}

void pk_n64_load_light(pk_n64_player *player, pk_n64_light *light, const uint8_t *bytes)
{
    light->color = read_color(bytes);
    light->direction = read_direction(bytes + PK_LIGHT_DIRECTION);
    player->are_lights_turned = false;
}

void pk_n64_load_look_at(pk_n64_player *player, uint32_t axis, const uint8_t *bytes)
{
    if (player->dialect->joins_look_at)
        for (int i = 0; i < PK_LOOK_AT_COUNT; i++)
            player->look_at[i].direction = read_direction(bytes + i * PK_DIRECTION_BYTES);
    else
        player->look_at[axis].direction = read_direction(bytes + PK_LIGHT_DIRECTION);
    player->are_lights_turned = false;
}

static pk_quad read_packed_normal(const uint8_t *bytes)
{
    uint16_t flag = (uint16_t)pk_read16(bytes);
    return pk_float_quad((pk_int_quad){pk_packed_normal_part(flag, 0),
                                       pk_packed_normal_part(flag, 1),
                                       pk_packed_normal_part(flag, 2)}) *
           0x1p-8f;
}

static inline float dot(pk_quad a, pk_quad b)
{
    pk_quad products = a * b;
    return products[0] + products[1] + products[2];
}

/* The RSP turns each light into the model's space, and not each normal into the view's. It reads
 * both as 128ths, so a length of 127 falls a little short of 1. */
static void turn_light(pk_n64_light *light, const pk_n64_matrix *model_view)
{
    pk_quad turned = {dot(model_view->rows[0], light->direction),
                      dot(model_view->rows[1], light->direction),
                      dot(model_view->rows[2], light->direction)};
    float length = pk_square_root(dot(turned, turned));
    light->in_model = turned * (length > 0 ? 127.0f / (128 * 128) / length : 0);
}

static void prepare_for_vertices(pk_n64_player *player)
{
    if (!player->is_combined)
        player->combined = multiply(&player->model_view, &player->projection);
    player->is_combined = true;
    if (player->are_lights_turned || !(player->geometry_mode & PK_G_LIGHTING))
        return;
    for (uint32_t i = 0; i < player->light_count; i++)
        turn_light(&player->lights[i], &player->model_view);
    for (int i = 0; i < PK_LOOK_AT_COUNT; i++)
        turn_light(&player->look_at[i], &player->model_view);
    player->are_lights_turned = true;
}

static inline pk_quad light_normal(const pk_n64_player *player, pk_quad normal)
{
    pk_quad color = player->lights[player->light_count].color;
    for (uint32_t i = 0; i < player->light_count; i++) {
        float cosine = dot(normal, player->lights[i].in_model);
        color += player->lights[i].color * ((cosine + pk_absolute(cosine)) * 0.5f);
    }
    return color;
}

/* Linear generation follows the angle and not its sine, by a cubic that is near the arc sine. */
static int generate_coordinate(const pk_n64_player *player, pk_quad normal, int axis)
{
    float along = pk_greater(-1, -pk_greater(-1, -dot(normal, player->look_at[axis].in_model)));
    if (player->geometry_mode & PK_G_TEXTURE_GEN_LINEAR)
        along *= 0.54f + 0.46f * along * along;
    return (int)((along + 1) * (GENERATED_RANGE * 0.5f));
}

static inline float inverse_of_w(pk_quad position)
{
    return 1 / pk_greater(position[3], 0x1p-16f);
}

static inline void project(const pk_n64_player *player, pk_n64_point *point)
{
    const pk_quad least = {-SCREEN_LIMIT, -SCREEN_LIMIT},
                  most = {SCREEN_LIMIT, SCREEN_LIMIT, INT16_MAX};
    float inverse_w = inverse_of_w(point->position);
    pk_quad screen = pk_clamp_quad(point->position * inverse_w * player->viewport_scale +
                                       player->viewport_offset,
                                   least, most);
    pk_int_quad rounded = pk_truncate_quad(screen + (SCREEN_LIMIT + 0.5f)) - SCREEN_LIMIT;
    point->x = (int16_t)rounded[0];
    point->y = (int16_t)rounded[1];
    point->projected = (pk_quad){point->s * inverse_w, point->t * inverse_w, inverse_w, screen[2]};
}

void pk_n64_project(const pk_n64_player *player, pk_n64_point *point)
{
    project(player, point);
}

static inline uint32_t planes_beyond(pk_quad position)
{
    float sideways = pk_greater(pk_absolute(position[0]), pk_absolute(position[1]));
    if (pk_greater(sideways, pk_absolute(position[2])) <= position[3])
        return 0;
    uint32_t outside = 0;
#pragma GCC unroll 12
    for (int plane = 0; plane < 2 * PK_N64_PLANE_COUNT; plane++)
        outside |= (uint32_t)(pk_n64_plane_distance(position, plane) < 0) << plane;
    return outside;
}

void pk_n64_load_points(pk_n64_player *player, const uint8_t *bytes, pk_n64_point *points,
                        int count)
{
    enum { X = 0, Y = 2, Z = 4, FLAG = 6, S = 8, T = 10, COLOR = 12, ALPHA = 15 };
    prepare_for_vertices(player);
    uint32_t mode = player->geometry_mode;
    for (pk_n64_point *point = points; point < points + count; point++, bytes += PK_VERTEX_BYTES) {
        pk_quad position = transform(&player->combined, read_signed(bytes + X),
                                     read_signed(bytes + Y), read_signed(bytes + Z), 1);
        int s = read_signed(bytes + S), t = read_signed(bytes + T);
        pk_quad shade;
        if (mode & PK_G_LIGHTING) {
            bool is_packed = mode & PK_G_PACKED_NORMALS;
            pk_quad normal =
                is_packed ? read_packed_normal(bytes + FLAG) : read_direction(bytes + COLOR);
            shade = light_normal(player, normal);
            if (is_packed)
                shade = pk_clamp_quad(shade, pk_quad_of(0), pk_quad_of(255)) *
                        read_color(bytes + COLOR) * 0x1p-8f;
            if (mode & PK_G_TEXTURE_GEN) {
                s = generate_coordinate(player, normal, 0);
                t = generate_coordinate(player, normal, 1);
            }
        } else {
            shade = read_color(bytes + COLOR);
        }
        shade[3] = mode & PK_G_FOG ? position[2] * inverse_of_w(position) * player->fog_scale +
                                         player->fog_offset
                                   : bytes[ALPHA];

        point->position = position;
        point->shade =
            pk_float_quad(pk_truncate_quad(pk_clamp_quad(shade, pk_quad_of(0), pk_quad_of(255))));
        point->s = (float)(s * player->texture.scale_s >> 16);
        point->t = (float)(t * player->texture.scale_t >> 16);
        point->outside = planes_beyond(position);
        project(player, point);
    }
}
