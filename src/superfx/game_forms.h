/* The output forms that go into Yoshi's Island itself: `.letter` and `.asm`. */
#pragma once

#include "target/target.h"

bool pk_build_letter(pk_job *job, const pk_request *request, pk_artifact *artifact);
bool pk_build_patch(pk_job *job, const pk_request *request, pk_artifact *artifact);
