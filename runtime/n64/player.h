/* Does the work of the RSP's microcode in C: display lists go in, and the RDP's commands come out.
 * The preview and the N64 run this same code and get the same commands. It allocates nothing.
 *
 *     pk_n64_player player = {.dialect = &pk_n64_dialects[PK_F3DEX2],
 *                             .windows = {{ram, 0, ram_bytes}}, .output = {.make_room = send}};
 *     if (!pk_n64_play(&player, list_address, most_commands))
 *         ... pk_n64_fault_text(player.fault), at player.command.offset ...
 *     ... send what is left before player.output.next ...
 */
#pragma once

#include "command.h"
#include "quad.h"

enum {
    PK_N64_WINDOWS = 3,
    PK_N64_MATRIX_STACK = 16,
    PK_N64_LONGEST_RDP_COMMAND = 22, /* in words */
};

/* Memory that lists may read, and the physical address that they know it by. */
typedef struct pk_n64_window {
    const uint8_t *bytes;
    uint32_t address, size_bytes;
} pk_n64_window;

typedef struct pk_n64_output {
    pk_gfx *next, *end;
    /* Takes the words before `next`, and leaves room for PK_N64_LONGEST_RDP_COMMAND or more. */
    void (*make_room)(struct pk_n64_output *output);
    void *context;
} pk_n64_output;

/* A vertex after its transform. */
typedef struct pk_n64_point {
    pk_quad position;  /* in clip space */
    pk_quad shade;     /* red, green, blue and alpha, from 0 to 255 */
    pk_quad projected; /* s, t and 1, each over w, and the RDP's depth */
    float s, t;        /* in 32nds of a texel */
    int16_t x, y;      /* on the screen, in quarter pixels */
    uint32_t outside;  /* a bit for each plane that it lies beyond */
} pk_n64_point;

/* For tools that count or draw the work. Either function may be NULL. */
typedef struct pk_n64_observer {
    void *context;
    void (*command)(void *context, const pk_n64_command *command);         /* before it runs */
    void (*triangle)(void *context, const pk_n64_point *const corners[3]); /* one that is drawn */
} pk_n64_observer;

/* What became of the triangles. The pieces of a clipped one count again, as culled or drawn. */
typedef struct pk_n64_triangle_counts {
    uint32_t off_screen, clipped, culled, drawn;
} pk_n64_triangle_counts;

typedef enum pk_n64_fault {
    PK_N64_NO_FAULT,
    PK_N64_UNKNOWN_COMMAND,
    PK_N64_STRAY_ADDRESS,
    PK_N64_NO_SUCH_SLOT,
    PK_N64_NESTED_TOO_DEEPLY,
    PK_N64_MATRIX_STACK_FULL,
    PK_N64_ENDLESS_LIST,
} pk_n64_fault;

typedef struct pk_n64_matrix {
    pk_quad rows[4];
} pk_n64_matrix;

typedef struct pk_n64_light {
    pk_quad color, direction;
    pk_quad in_model; /* its dot product with a stored normal is the cosine */
} pk_n64_light;

/* The caller sets the first four members and zeroes the rest. State lasts from list to list. */
typedef struct pk_n64_player {
    const pk_n64_dialect *dialect;
    pk_n64_window windows[PK_N64_WINDOWS];
    pk_n64_output output;
    pk_n64_observer observer;

    pk_n64_triangle_counts triangles;
    pk_n64_fault fault;
    pk_n64_command command; /* the one in hand; its offset is a physical address */

    uint32_t segments[PK_SEGMENT_COUNT];
    uint32_t geometry_mode, other_mode_high, other_mode_low;
    pk_n64_texture_state texture;
    float fog_scale, fog_offset;
    pk_quad viewport_scale, viewport_offset;

    pk_n64_matrix projection, model_view, stack[PK_N64_MATRIX_STACK];
    uint32_t stack_depth;
    pk_n64_light look_at[PK_LOOK_AT_COUNT], lights[PK_N64_MOST_LIGHTS + 1];
    uint32_t light_count;

    /* The product of the matrices, and the lights in the model's space, wait for a vertex. */
    pk_n64_matrix combined;
    bool is_combined, are_lights_turned;

    pk_n64_point slots[PK_N64_MOST_SLOTS];
} pk_n64_player;

/* Plays the list at a segmented address, up to its end or a fault. A list that has not ended after
 * `most_commands` is taken to loop. Nothing outside the windows is read. */
bool pk_n64_play(pk_n64_player *player, uint32_t address, uint32_t most_commands);

/* What is wrong with the command, to follow its name in a message. */
const char *pk_n64_fault_text(pk_n64_fault fault);

/* Makes room for one of the RDP's commands. The caller writes it, and moves `next` past it. */
static inline pk_gfx *pk_n64_begin_command(pk_n64_output *output)
{
    if (!output->next || output->end - output->next < PK_N64_LONGEST_RDP_COMMAND)
        output->make_room(output);
    return output->next;
}

static inline void pk_n64_send(pk_n64_output *output, pk_gfx command)
{
    *pk_n64_begin_command(output) = command;
    output->next++;
}
