/* What the three ways of stating a Fast64 material share: the names of the combiner's inputs and of
 * the render modes, and the step from what was stated to the scene's material. */
#pragma once

#include "scene/fast64.h"

/* The inputs that a term can take, in the order of Fast64's menu. The last is PK_IN_ZERO. */
pk_bytes pk_fast64_menu(int formula, int term);

/* The input of that name if the term can take it, else -1. */
int pk_fast64_find_input(int formula, int term, const char *name);

/* The RDP's bits for a render mode as the gbi names it, without "G_RM_" and with or without its
 * "2", for use in the first (0) or second (1) cycle. False if there is none. */
bool pk_fast64_find_render_mode(const char *name, int cycle, uint32_t *mode);

/* The render mode for one cycle. Only the first of two can fog or pass, so where `first` does, it
 * is `second` that counts. */
uint32_t pk_fast64_one_cycle_mode(uint32_t first, uint32_t second);

/* The render mode of one of Super Mario 64's eight layers. */
enum { PK_FAST64_LAYERS = 8 };
uint32_t pk_fast64_layer_mode(uint32_t layer, bool fog);

/* Gives the material a tidied copy of `stated`, whose second cycle is in the scene's terms, and
 * brings its plain intent as near as it can come. */
void pk_fast64_attach(pk_arena *arena, pk_fast64 stated, pk_material *material);
