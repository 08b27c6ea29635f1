/* A model as every preview, FIFO log and demo shows it. */
#pragma once

#include "../../common/camera.h"
#include "../polykiln_gx.h"

/* Loads the camera's projection, with depth as GX wants it. */
void pk_gx_load_projection(const pk_camera *given);

/* Sets the projection, and draws the model in its own lights through the one camera. */
void pk_gx_show_model(const pk_gx_model *model, const pk_view *view);

/* The same through any matrices, of a perspective or an orthographic projection. */
void pk_gx_show_through(const pk_gx_model *model, const pk_camera *given);
