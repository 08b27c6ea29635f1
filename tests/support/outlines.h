/* Slow, plain arithmetic on outlines, to check the fast code against. */
#pragma once

#include "driver/driver.h"

/* Signed: a hole's is negative. */
double contour_area(const pk_contour *contour);
double outline_area(const pk_outline *outline);
int hole_count(const pk_outline *outline);
int corner_count(const pk_outline *outline);

int winding_at(const pk_outline *outline, pk_vec2 point);
float distance_to_outline(const pk_outline *outline, pk_vec2 point);
void assert_no_crossings(const pk_outline *outline);

/* Loads as for a target that accepts prisms. `font` is NULL for the built-in one. */
bool load_text_prisms(pk_job *job, const char *text, const char *font, pk_scene *scene);
bool load_prisms(pk_job *job, pk_file source, const pk_options *options, pk_scene *scene);
