#include "n64/format/costs.h"

#include "base/index.h"
#include "n64/format/decode.h"

typedef struct costs {
    uint32_t triangles, vertices_loaded, unique_vertices;
    uint32_t load_commands, triangle_commands, matrix_loads, culling_tests, commands;
    uint32_t tmem_bytes, texture_loads, state_changes;
} costs;

typedef struct cost_counter {
    pk_arena *arena;
    costs *rows;     /* row 0 is for the commands before the first run; then each material's */
    uint32_t unique; /* in all */
    const uint32_t *vertex_numbers; /* equal vertices have one number */
    uint32_t *first_users;          /* for each number: one more than a row, or 0 */
    PK_LIST(uint64_t) later_uses;   /* a row and a number, where another row came first */
} cost_counter;

static uint32_t row_of(const pk_n64_state *state)
{
    return state->material == PK_NONE ? 0 : state->material + 1;
}

static void count_rdp_command(costs *row, uint32_t opcode)
{
    if (opcode == PK_G_LOADBLOCK || opcode == PK_G_LOADTILE || opcode == PK_G_LOADTLUT)
        row->texture_loads++;
    else if (opcode != PK_G_RDPPIPESYNC && opcode != PK_G_RDPLOADSYNC && opcode != PK_G_RDPTILESYNC)
        row->state_changes++;
}

static void count_use(cost_counter *counter, uint32_t row, uint32_t vertex)
{
    uint32_t number = counter->vertex_numbers[vertex];
    uint32_t first_user = counter->first_users[number];
    if (first_user != 0 && first_user != row + 1) {
        PK_PUSH(counter->arena, &counter->later_uses, (uint64_t)row << 32 | number);
        return;
    }
    counter->first_users[number] = row + 1;
    counter->rows[row].unique_vertices += first_user == 0;
    counter->unique += first_user == 0;
}

static void count_triangles(cost_counter *counter, const pk_n64_state *state,
                            const pk_n64_command *command)
{
    costs *row = &counter->rows[row_of(state)];
    row->triangle_commands++;
    row->triangles += command->triangles.count;
    row->tmem_bytes = pk_max((int)row->tmem_bytes, (int)state->tmem_bytes_in_use);
    for (int i = 0; i < command->triangles.count; i++)
        for (int corner = 0; corner < 3; corner++)
            count_use(counter, row_of(state),
                      state->slots[command->triangles.slots[i][corner]].index);
}

static void count_command(void *context, const pk_n64_state *state, const pk_n64_command *command)
{
    cost_counter *counter = context;
    costs *row = &counter->rows[row_of(state)];
    row->commands++;
    switch (command->operation) {
    case PK_N64_TRIANGLES:
        count_triangles(counter, state, command);
        break;
    case PK_N64_LOAD_VERTICES:
        row->load_commands++;
        row->vertices_loaded += command->load.count;
        break;
    case PK_N64_CULL:
        row->culling_tests++;
        break;
    case PK_N64_MATRIX:
        row->matrix_loads++;
        break;
    case PK_N64_TEXTURE:
    case PK_N64_GEOMETRY_MODE:
    case PK_N64_OTHER_MODE_HIGH:
    case PK_N64_OTHER_MODE_LOW:
        row->state_changes++;
        break;
    case PK_N64_RDP:
        count_rdp_command(row, pk_gfx_opcode(command->word));
        break;
    default:
        break;
    }
}

static void count_later_uses(cost_counter *counter)
{
    uint64_t *uses = counter->later_uses.items;
    if (uses)
        pk_sort_keys(counter->arena, uses, counter->later_uses.count);
    for (uint32_t i = 0; i < counter->later_uses.count; i++)
        if (i == 0 || uses[i] != uses[i - 1])
            counter->rows[uses[i] >> 32].unique_vertices++;
}

static void add_costs(costs *total, const costs *row)
{
    total->triangles += row->triangles;
    total->vertices_loaded += row->vertices_loaded;
    total->load_commands += row->load_commands;
    total->triangle_commands += row->triangle_commands;
    total->matrix_loads += row->matrix_loads;
    total->culling_tests += row->culling_tests;
    total->commands += row->commands;
    total->tmem_bytes = pk_max((int)total->tmem_bytes, (int)row->tmem_bytes);
    total->texture_loads += row->texture_loads;
    total->state_changes += row->state_changes;
}

/* Geometry is charged an end command for each material, as in converters that give each material
 * a list of its own. */
static void report_costs(pk_tree *report, const costs *row, uint32_t materials_drawn)
{
    int64_t geometry_commands =
        row->load_commands + row->triangle_commands + row->matrix_loads + materials_drawn;
    pk_add_integer(report, "triangles", row->triangles);
    pk_add_integer(report, "vertices_loaded", row->vertices_loaded);
    pk_add_integer(report, "unique_vertices", row->unique_vertices);
    pk_add_integer(report, "load_commands", row->load_commands);
    pk_add_integer(report, "triangle_commands", row->triangle_commands);
    if (row->matrix_loads)
        pk_add_integer(report, "matrix_loads", row->matrix_loads);
    if (row->culling_tests)
        pk_add_integer(report, "culling_tests", row->culling_tests);
    pk_add_integer(report, "commands", row->commands);
    pk_add_integer(report, "geometry_bytes",
                   (int64_t)row->vertices_loaded * PK_VERTEX_BYTES +
                       geometry_commands * PK_GFX_BYTES);
    pk_add_integer(report, "tmem_bytes", row->tmem_bytes);
    pk_add_integer(report, "texture_loads", row->texture_loads);
    pk_add_integer(report, "state_changes", row->state_changes);
}

static void report_counts(pk_tree *report, const pk_n64_block *block, const cost_counter *counter)
{
    const pk_n64_table *table = &block->table;
    costs total = {.unique_vertices = counter->unique};
    uint32_t materials_drawn = 0;
    for (uint32_t i = 0; i <= table->material_names.count; i++) {
        add_costs(&total, &counter->rows[i]);
        materials_drawn += counter->rows[i].triangles > 0;
    }
    pk_add_text(report, "microcode", pk_n64_dialect_of(table)->name);
    pk_add_integer(report, "segment", table->segment);
    if (table->bone_count)
        pk_add_integer(report, "bone_segment", table->bone_segment);
    if (table->live.count)
        pk_add_integer(report, "live_segment", table->live.segment);
    report_costs(report, &total, materials_drawn);
    pk_describe_block_header(&block->header, report);
    pk_describe_animation(&block->animation, report);
    pk_describe_live_materials(&table->live, report);
    pk_describe_parts(&table->parts, report);

    pk_tree *materials = pk_add_list(report, "materials");
    for (uint32_t i = 0; i < table->material_names.count; i++) {
        const costs *row = &counter->rows[i + 1];
        pk_tree *material = pk_add_map(materials, NULL);
        pk_add_text(material, "name", table->material_names.items[i]);
        report_costs(material, row, row->triangles > 0);
    }
}

bool pk_n64_describe(pk_job *job, pk_bytes bytes, pk_tree *report)
{
    pk_n64_block block;
    if (!pk_n64_validate(job, bytes, &block))
        return false;
    pk_arena scratch = pk_scratch(&job->arena);
    uint32_t vertex_count = block.vertices.size_bytes / PK_VERTEX_BYTES;
    uint32_t *numbers = PK_NEW(&scratch, uint32_t, vertex_count);
    uint32_t number_count = pk_number_distinct(&scratch, bytes.data + block.vertices.offset,
                                               vertex_count, PK_VERTEX_BYTES, numbers);
    cost_counter counter = {.arena = &scratch,
                            .rows = PK_NEW(&scratch, costs, block.table.material_names.count + 1),
                            .vertex_numbers = numbers,
                            .first_users = PK_NEW(&scratch, uint32_t, number_count)};
    pk_n64_visitor visitor = {.context = &counter, .command = count_command};
    bool is_decoded = pk_n64_decode(job, &block, pk_n64_main_entry(&block.table), &visitor);
    if (is_decoded) {
        count_later_uses(&counter);
        report_counts(report, &block, &counter);
    }
    pk_release(&scratch);
    return is_decoded;
}
