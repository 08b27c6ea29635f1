/* What the runtime's files share. A game needs only polykiln_gx.h. */
#ifndef POLYKILN_GX_PRIVATE_H
#define POLYKILN_GX_PRIVATE_H

#include "polykiln_gx.h"

#include <stdbool.h>
#include <stddef.h>

/* libogc takes pointers to memory that it only reads without const. */
static inline void *pk_gx_at(const pk_gx_model *model, uint32_t offset)
{
    return (uint8_t *)model->block + offset;
}

static inline const void *pk_gx_table(const pk_gx_model *model, enum pk_gx_section section)
{
    return pk_gx_at(model, pk_read32(model->block->sections[section].offset));
}

static inline uint32_t pk_gx_table_bytes(const pk_gx_model *model, enum pk_gx_section section)
{
    return pk_read32(model->block->sections[section].size_bytes);
}

static inline bool pk_gx_is_animated(const pk_gx_model *model)
{
    return model->block->section_count >= PK_GX_SECTION_COUNT;
}

static inline const pk_gx_material_record *pk_gx_material_of(const pk_gx_model *model,
                                                             const pk_gx_shape_record *shape)
{
    const pk_gx_material_record *materials = pk_gx_table(model, PK_GX_MATERIALS);
    return &materials[pk_read32(shape->material)];
}

static inline GXColor pk_gx_read_color(const uint8_t bytes[4])
{
    return (GXColor){bytes[0], bytes[1], bytes[2], bytes[3]};
}

static inline float pk_gx_dot(const float a[3], const float b[3])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/* The mean square of what a matrix makes of unit lengths. */
static inline float pk_gx_square_scale(Mtx matrix)
{
    return (pk_gx_dot(matrix[0], matrix[0]) + pk_gx_dot(matrix[1], matrix[1]) +
            pk_gx_dot(matrix[2], matrix[2])) /
           3;
}

/* What the shapes of one draw share. */
typedef struct pk_gx_drawing {
    const pk_gx_model *model;
    const pk_gx_lighting *lighting;
    const pk_gx_orders_record *orders; /* NULL if the model uses the z-buffer */
    Mtx view_from_units;
    float centre[3];  /* in view space */
    bool shows_backs; /* of the current shape, and not its fronts */
    /* A bit for each slot that the current shape has loaded, and for each of those that mirrors. */
    uint16_t loaded_slots, mirrored_slots;
    float planes[4][4]; /* in units, and negative out of view */
    int plane_count;
    float pixel_metres; /* what a pixel covers at the model's nearest point; 0 if unknown */
    /* The texture coordinate of the current shape's environment map, or GX_TEXCOORDNULL. */
    u8 lookup_coordinate;
    /* What the game has changed of the current material. */
    float scroll[2];
    const uint8_t *live_color; /* or NULL */
} pk_gx_drawing;

/* polykiln_gx_lights.c */

void pk_gx_load_lights(const pk_gx_lighting *lighting);

/* Loads the lights that cast the highlights of a model at `centre`, and returns their bits. */
u8 pk_gx_load_highlights(const pk_gx_lighting *lighting, const float centre[3], float shininess);

/* polykiln_gx_materials.c */

/* Sets all but what depends on the matrices, and gives `draw` its lookup coordinate. */
void pk_gx_set_material(pk_gx_drawing *draw, const pk_gx_shape_record *shape);
void pk_gx_reset_material(void);

/* polykiln_gx_view.c */

/* Sets the planes and the size of a pixel. */
void pk_gx_survey(pk_gx_drawing *draw, Mtx model_view);
bool pk_gx_is_in_view(const pk_gx_drawing *draw, const pk_gx_chunk_record *chunk);

/* How far along the view the far end of a chunk lies. A floor so follows what stands on it. */
float pk_gx_chunk_depth(const pk_gx_drawing *draw, const pk_gx_chunk_record *chunk);

/* The order of the cell that the eye is in, or that for all sides if it is too near. */
int pk_gx_choose_order(const pk_gx_drawing *draw, Mtx model_view);

/* polykiln_gx_matrices.c */

/* The inverse transpose of the 3 x 3 part, times its determinant, which is returned. */
float pk_gx_find_cofactors(Mtx matrix, Mtx cofactors);

void pk_gx_set_view(pk_gx_drawing *draw, Mtx model_view);

/* Makes a drawing place what follows as a copy's matrix says. */
void pk_gx_place_copy(pk_gx_drawing *draw, const pk_gx_matrix_record *placement);

/* Loads the matrices that one of the current shape's chunks needs, says where its vertices find
 * theirs, and sets the culling to suit. `number` counts within the shape. */
void pk_gx_set_matrices(pk_gx_drawing *draw, const pk_gx_shape_record *shape, uint32_t number);

#endif
