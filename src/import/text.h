/* Lines of text to prisms. */
#pragma once

#include "import/font.h"

/* Fills an empty scene with a prism for each distinct glyph and a node for each use of one. Lines
 * end at a line break or at the two characters \n, and \\ is one backslash. Each line is centred,
 * and the middle of the ink is the origin. The prisms have no depth yet. */
bool pk_import_text(pk_job *job, const char *text, const pk_font *font, pk_scene *scene);
