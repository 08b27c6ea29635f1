#include "support/tiny3d.h"

#include "n64/tiny3d/slots.h"
#include "n64/tiny3d/stream.h"
#include "support/support.h"

typedef struct collector {
    pk_arena *arena;
    const pk_t3d_model *model;
    const pk_t3d_object *object;
    const pk_mat4 *pose;
    pk_t3d_vertex vertices[PK_T3D_SLOTS + 1];
    pk_vec3 points[PK_T3D_SLOTS + 1];
    t3d_faces faces;
} collector;

pk_t3d_bundle *open_t3dm(pk_job *job, const char *path)
{
    pk_t3d_bundle *bundle = PK_NEW(&job->arena, pk_t3d_bundle, 1);
    job->subject = path;
    pk_t3d_open(job, read_file(job, path).bytes, NULL, bundle);
    assert_job_succeeded(job);
    return bundle;
}

static void load(void *context, const pk_t3d_part *part)
{
    collector *state = context;
    for (int i = 0, slot = part->first_slot; i < part->vertex_count; i++, slot++) {
        state->vertices[slot] = state->model->vertices.items[part->first_vertex + i];
        state->points[slot] =
            pk_t3d_posed_point(state->pose, part->bone, state->vertices[slot].position);
    }
}

static void add_face(void *context, const uint8_t slots[3])
{
    collector *state = context;
    t3d_face face = {.object = state->object};
    for (int i = 0; i < 3; i++) {
        face.points[i] = state->points[slots[i]];
        face.corners[i] = state->vertices[slots[i]];
    }
    PK_PUSH(state->arena, &state->faces, face);
}

t3d_faces list_t3d_faces(pk_job *job, const pk_t3d_model *model, const pk_t3d_clip *clip,
                         float seconds)
{
    collector state = {&job->arena, model, .pose = pk_t3d_pose(&job->arena, model, clip, seconds)};
    for (uint32_t i = 0; i < model->objects.count; i++) {
        state.object = &model->objects.items[i];
        pk_t3d_walk(job, state.object, &(pk_t3d_visitor){&state, load, add_face});
    }
    assert_job_succeeded(job);
    return state.faces;
}

t3d_face nearest_t3d_face(t3d_faces faces, const pk_vec3 points[3], float *distance)
{
    t3d_face nearest = {0};
    *distance = INFINITY;
    for (uint32_t k = 0; k != faces.count && *distance != 0; k++) {
        const t3d_face *face = &faces.items[k];
        for (int turn = 0; turn < 3; turn++) {
            float largest = 0;
            for (int i = 0; i < 3 && largest < *distance; i++)
                largest = pk_maxf(largest,
                                  pk_length(pk_subtract(face->points[(i + turn) % 3], points[i])));
            if (largest >= *distance)
                continue;
            *distance = largest;
            nearest.object = face->object;
            for (int i = 0; i < 3; i++) {
                nearest.points[i] = face->points[(i + turn) % 3];
                nearest.corners[i] = face->corners[(i + turn) % 3];
            }
        }
    }
    return nearest;
}
