/* A scene, with its job's notes, error and files read, as it crosses the pipe from polykiln-assimp.
 * Both programs come from one build, so numbers are in the machine's own form. */
#pragma once

#include "scene/scene.h"

/* The scene is left out if the job has failed. */
void pk_send_scene(pk_writer *out, const pk_job *job, const pk_scene *scene);

/* Fails with the sender's error, or if the scene breaks a promise of scene.h or a limit. Its arrays
 * stay in `message`, which must be writable, aligned to 4 bytes and last as long as the job. */
bool pk_receive_scene(pk_job *job, pk_bytes message, pk_scene *scene);
