/* `.letter` files for `info` and `render`. They have no magic number, so they are known by their
 * ending. */
#pragma once

#include "superfx/format/letter.h"
#include "target/target.h"

extern const pk_file_format pk_letter_format;

/* The letter's bytes as commented lines of data, each starting with `directive`, such as "db". */
void pk_list_letter(pk_writer *out, const pk_letter *letter, const char *directive);
