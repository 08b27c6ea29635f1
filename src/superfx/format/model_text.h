/* A Super FX block as text. format/model.h declares its ca65 source. */
#pragma once

#include "superfx/format/model.h"

bool pk_sfx_disassemble(pk_job *job, pk_bytes bytes, pk_writer *listing);
