/* Options that cannot act on what is being built. They are no error, since one makefile rule or one
 * settings file may serve several consoles. */
#pragma once

#include "target/target.h"

/* Whether the form lists the option, which is named as on the command line but without dashes. */
bool pk_form_takes(const pk_output_form *form, const char *option);

/* Notes each that the request gives with another value than its default. */
void pk_note_unused_options(pk_job *job, const pk_request *request);
