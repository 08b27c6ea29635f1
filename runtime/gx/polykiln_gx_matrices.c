/* The ten matrix slots. A static model has one matrix, and keeps it in the first. */
#include "polykiln_gx_private.h"

float pk_gx_find_cofactors(Mtx matrix, Mtx cofactors)
{
    for (int row = 0; row < 3; row++) {
        const float *a = matrix[(row + 1) % 3], *b = matrix[(row + 2) % 3];
        cofactors[row][0] = a[1] * b[2] - a[2] * b[1];
        cofactors[row][1] = a[2] * b[0] - a[0] * b[2];
        cofactors[row][2] = a[0] * b[1] - a[1] * b[0];
        cofactors[row][3] = 0;
    }
    return pk_gx_dot(matrix[0], cofactors[0]);
}

void pk_gx_set_view(pk_gx_drawing *draw, Mtx model_view)
{
    const pk_gx_model *model = draw->model;
    float centre[3];
    for (int axis = 0; axis < 3; axis++)
        centre[axis] = (model->bounds_min[axis] + model->bounds_max[axis]) / 2;
    for (int row = 0; row < 3; row++) {
        for (int axis = 0; axis < 3; axis++)
            draw->view_from_units[row][axis] = model_view[row][axis] / model->units_per_metre;
        draw->view_from_units[row][3] = model_view[row][3];
        draw->centre[row] = pk_gx_dot(model_view[row], centre) + model_view[row][3];
    }
}

/* Loads only the matrices that the shape reads. That for normals is the inverse transpose, scaled
 * to about unit size. */
static void load_slot(pk_gx_drawing *draw, const pk_gx_shape_record *shape, uint32_t slot,
                      Mtx matrix)
{
    Mtx normal;
    bool mirrors = pk_gx_find_cofactors(matrix, normal) < 0;
    draw->loaded_slots |= 1u << slot;
    draw->mirrored_slots = (draw->mirrored_slots & ~(1u << slot)) | (unsigned)mirrors << slot;
    GX_LoadPosMtxImm(matrix, pk_gx_position_row(slot));
    if (!shape->arrays[PK_GX_NORMAL].stride_bytes)
        return;
    float size = pk_gx_square_scale(matrix), sign = mirrors != draw->shows_backs ? -1.0f : 1.0f;
    float factor = size > 0 ? sign / size : 0;
    for (int row = 0; row < 3; row++)
        for (int axis = 0; axis < 3; axis++)
            normal[row][axis] *= factor;
    GX_LoadNrmMtxImm(normal, pk_gx_position_row(slot));
    if (draw->lookup_coordinate != GX_TEXCOORDNULL)
        GX_LoadTexMtxImm(normal, pk_gx_lookup_row(slot), GX_MTX3x4);
}

static pk_matrix read_matrix(const pk_gx_matrix_record *record)
{
    pk_matrix matrix;
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++)
            matrix.rows[row][column] = pk_read_float(record->rows[row][column]);
    return matrix;
}

static pk_matrix rest_matrix(const pk_gx_model *model, uint32_t index)
{
    static const pk_matrix identity = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
    const pk_gx_matrix_record *records = pk_gx_table(model, PK_GX_REST_POSE);
    return pk_gx_table_bytes(model, PK_GX_REST_POSE) ? read_matrix(&records[index]) : identity;
}

/* From stored vertices to view space, by way of `inner`. */
static void view_through(const pk_gx_drawing *draw, pk_matrix inner, Mtx product)
{
    for (int row = 0; row < 3; row++) {
        const float *view = draw->view_from_units[row];
        for (int column = 0; column < 4; column++)
            product[row][column] = view[0] * inner.rows[0][column] +
                                   view[1] * inner.rows[1][column] +
                                   view[2] * inner.rows[2][column];
        product[row][3] += view[3];
    }
}

static void make_posed_matrix(const pk_gx_drawing *draw, uint32_t index, Mtx posed)
{
    const pk_gx_model *model = draw->model;
    view_through(draw, model->pose ? model->pose[index] : rest_matrix(model, index), posed);
}

void pk_gx_place_copy(pk_gx_drawing *draw, const pk_gx_matrix_record *placement)
{
    const pk_gx_drawing whole = *draw;
    view_through(&whole, read_matrix(placement), draw->view_from_units);
}

/* With PK_GX_MATRIX_SLOTS, each vertex names its own. */
static void choose_slot(const pk_gx_drawing *draw, uint32_t slot)
{
    bool is_sent = slot == PK_GX_MATRIX_SLOTS;
    GX_SetVtxDesc(GX_VA_PTNMTXIDX, is_sent ? GX_DIRECT : GX_NONE);
    if (!is_sent)
        GX_SetCurrentMtx(pk_gx_position_row(slot));
    if (draw->lookup_coordinate == GX_TEXCOORDNULL)
        return;
    GX_SetVtxDesc(GX_VA_TEX0MTXIDX + draw->lookup_coordinate, is_sent ? GX_DIRECT : GX_NONE);
    GX_SetTexCoordGen2(draw->lookup_coordinate, GX_TG_MTX3x4, GX_TG_NRM,
                       pk_gx_lookup_row(is_sent ? 0 : slot), GX_TRUE, GX_DTTMTX19);
}

/* A matrix that mirrors reverses the winding. Where only some of a chunk's do, nothing can be
 * culled, and the depth test hides the backs. */
static u8 cull_mode(const pk_gx_drawing *draw, const pk_gx_shape_record *shape, uint32_t only_slot)
{
    unsigned flags = pk_gx_material_of(draw->model, shape)->flags;
    unsigned slots = only_slot == PK_GX_MATRIX_SLOTS ? draw->loaded_slots : 1u << only_slot;
    unsigned mirrored = draw->mirrored_slots & slots;
    if (flags & PK_GX_TWO_SIDED || (mirrored && mirrored != slots))
        return draw->shows_backs ? GX_CULL_ALL : GX_CULL_NONE;
    bool is_turned = (mirrored != 0) ^ ((flags & PK_GX_ANTICLOCKWISE) != 0) ^ draw->shows_backs;
    return is_turned ? GX_CULL_FRONT : GX_CULL_BACK;
}

void pk_gx_set_matrices(pk_gx_drawing *draw, const pk_gx_shape_record *shape, uint32_t number)
{
    if (!pk_gx_is_animated(draw->model)) {
        if (number == 0) {
            load_slot(draw, shape, 0, draw->view_from_units);
            choose_slot(draw, 0);
            GX_SetCullMode(cull_mode(draw, shape, 0));
        }
        return;
    }
    const pk_gx_slots_record *record = pk_gx_table(draw->model, PK_GX_SLOTS);
    record += pk_read32(shape->first_chunk) + number;
    if (number == 0)
        draw->loaded_slots = 0;
    for (uint32_t slot = 0; slot < PK_GX_MATRIX_SLOTS; slot++) {
        if (pk_read16(record->loads[slot]) == PK_GX_NO_MATRIX)
            continue;
        Mtx posed;
        make_posed_matrix(draw, pk_read16(record->loads[slot]), posed);
        load_slot(draw, shape, slot, posed);
    }
    if (number == 0 || record->only_slot != record[-1].only_slot)
        choose_slot(draw, record->only_slot);
    GX_SetCullMode(cull_mode(draw, shape, record->only_slot));
}
