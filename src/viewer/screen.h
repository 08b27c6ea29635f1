/* What the window shows, as pixels. */
#pragma once

#include "base/tree.h"
#include "target/view.h"
#include "viewer/type.h"

enum { PANEL_WIDTH = 272 };

typedef struct screen {
    pk_pixels picture; /* the console's; empty before the first good build */
    const char *title, *subtitle;
    const pk_tree *costs, *keys; /* either may be NULL */
    const char *error;           /* or NULL */
    bool has_panel;
} screen;

/* Sets every pixel. The picture is enlarged by the greatest whole number that fits. */
void draw_screen(pk_arena *scratch, const typeface *face, const screen *shown, pk_pixels canvas);
