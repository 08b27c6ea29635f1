/* What drawing a block costs, counted by running it. */
#pragma once

#include "n64/format/layout.h"

/* Validates the block, and adds its counts to a report, in all and for each material. */
bool pk_n64_describe(pk_job *job, pk_bytes bytes, pk_tree *report);
