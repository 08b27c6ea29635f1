/* TEV stages that the settings spell out. docs/gx.md has the keys. */
#pragma once

#include "runtime/gx/polykiln_gx.h"
#include "scene/scene.h"

/* Fills `stages`, and the record's count of them and its constants, from `source->tev_stages`. */
bool pk_gx_read_stages(pk_job *job, const pk_material *source, pk_gx_material_record *record,
                       pk_gx_stage_record stages[PK_GX_MAX_STAGES]);
