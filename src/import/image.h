/* Image files to pixels. */
#pragma once

#include "scene/scene.h"

/* Checks a file's header against the limits and against its own length, and gives its width and
 * height with no pixels. `name` is for messages. */
bool pk_measure_image(pk_job *job, const char *name, pk_bytes file, pk_pixels *size);

/* Decodes PNG, JPEG, TGA, BMP or GIF into the job's arena. Samples are taken to be sRGB, whatever
 * gamma or profile the file states, and of an animation only the first frame is read. */
bool pk_decode_image(pk_job *job, const char *name, pk_bytes file, pk_pixels *pixels);

/* Finds and decodes the images that the triangles of the scene's meshes use, folds each opacity map
 * into its colour map, and settles unstated alpha modes. Maps that name one file end up with one
 * image. With `placeholders`, an image that is missing or unreadable becomes a checker and a
 * note. */
bool pk_load_images(pk_job *job, const char *model_path, bool placeholders, pk_scene *scene);
