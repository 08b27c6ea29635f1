#include "n64/render/estimate.h"

#include "base/index.h"

static const double cycles_per_ms = 62500;

/* A dialect has the RSP's other rates. Clipping has no published figure, so a cut is taken for a
 * pair of vertices, and its pieces for triangles. */
enum { PRODUCT_CYCLES = 60 };      /* of two matrices: a guess from the length of the loop */
enum { CULL_CYCLES_PER_SLOT = 5 }; /* one turn of its loop */
static const double dma_bytes_per_cycle = 2.2;

/* A console's milliseconds for one 320 by 240 rectangle (Thar0's RDP timing tests), with the images
 * in banks of their own. It is indexed as pk_rdp_counts.pixels is. */
static const double full_screen_ms[2][2][PK_RDP_DEPTH_USES] = {
    {{1.30, 1.71, 3.93}, {2.78, 2.76, 4.95}},
    {{2.53, 2.83, 3.83}, {2.68, 3.01, 4.85}},
};
enum { FILL_PIXELS_PER_CYCLE = 4, TMEM_BYTES_PER_CYCLE = 8 };

typedef struct account {
    double rsp_cycles;
    pk_rdp_counts rdp;
} account;

typedef struct ledger {
    const pk_n64_table *table;
    pk_n64_recording recording;
    account *accounts; /* one for each material, and the last for the frame's own commands */
    account *open;
    pk_n64_span span; /* of the open account */
} ledger;

double pk_rdp_ms(const pk_rdp_counts *counts)
{
    double ms = ((double)counts->fill_pixels / FILL_PIXELS_PER_CYCLE +
                 (double)counts->tmem_bytes / TMEM_BYTES_PER_CYCLE) /
                cycles_per_ms;
    for (int cycles = 0; cycles < 2; cycles++)
        for (int reads = 0; reads < 2; reads++)
            for (int depth = 0; depth < PK_RDP_DEPTH_USES; depth++)
                ms += counts->pixels[cycles][reads][depth] * full_screen_ms[cycles][reads][depth] /
                      (PK_N64_WIDTH * PK_N64_HEIGHT);
    return ms;
}

static double load_cycles(const pk_n64_player *player, int count)
{
    const pk_rsp_cycles *rates = player->dialect->cycles;
    bool is_lit = player->geometry_mode & PK_G_LIGHTING;
    int lit_pair =
        player->geometry_mode & PK_G_PACKED_NORMALS ? rates->packed_pair : rates->lit_pair;
    int pairs = (count + 1) / 2;
    return rates->load + count * PK_VERTEX_BYTES / dma_bytes_per_cycle +
           pairs * (is_lit ? lit_pair : rates->unlit_pair) +
           (player->is_combined ? 0 : PRODUCT_CYCLES) +
           (is_lit && !player->are_lights_turned ? player->light_count * rates->turn_light : 0);
}

static double triangle_command_cycles(const pk_rsp_cycles *rates, const pk_n64_triangles *triangles)
{
    if (triangles->form == PK_SEPARATE_TRIANGLES)
        return rates->dispatch + triangles->count - 1;
    return (triangles->form == PK_SNAKE_HEAD ? rates->dispatch + rates->snake : 0) +
           triangles->count * rates->snake_triangle;
}

/* Without its triangles, whose cost depends on what becomes of them. */
static double command_cycles(const pk_n64_player *player, const pk_n64_command *command)
{
    const pk_rsp_cycles *rates = player->dialect->cycles;
    double fetch = PK_GFX_BYTES / dma_bytes_per_cycle;
    switch (command->operation) {
    case PK_N64_TRIANGLES:
        return fetch + triangle_command_cycles(rates, &command->triangles);
    case PK_N64_LOAD_VERTICES:
        return fetch + rates->dispatch + load_cycles(player, command->load.count);
    case PK_N64_CULL:
        return fetch + rates->dispatch + rates->small_command +
               (command->cull.last_slot - command->cull.first_slot + 1) * CULL_CYCLES_PER_SLOT;
    case PK_N64_MATRIX:
    case PK_N64_POP_MATRICES:
        return fetch + rates->dispatch + rates->load + PK_MATRIX_BYTES / dma_bytes_per_cycle;
    default:
        return fetch + rates->dispatch + rates->small_command;
    }
}

static void charge_triangles(ledger *books)
{
    const pk_rsp_cycles *rates = books->recording.player.dialect->cycles;
    pk_n64_triangle_counts *counts = &books->recording.player.triangles;
    books->open->rsp_cycles += (double)counts->drawn * rates->drawn +
                               (double)counts->culled * rates->culled +
                               (double)counts->off_screen * rates->off_screen +
                               (double)counts->clipped * rates->unlit_pair;
    *counts = (pk_n64_triangle_counts){0};
}

static void charge_command(void *context, const pk_n64_command *command)
{
    ledger *books = context;
    uint32_t offset = command->offset < PK_PREVIEW_BLOCK ? 0 : command->offset - PK_PREVIEW_BLOCK;
    if (offset < books->span.start || offset >= books->span.end) {
        charge_triangles(books);
        books->span = pk_n64_find_span(books->table, offset);
        uint32_t material = books->span.material;
        books->open =
            &books->accounts[material == PK_NONE ? books->table->material_names.count : material];
        pk_n64_count_into(&books->recording, &books->open->rdp);
    }
    books->open->rsp_cycles += command_cycles(&books->recording.player, command);
}

static void add_account(pk_frame_cost *cost, const account *work)
{
    cost->stage_ms[PK_STAGE_RSP] += work->rsp_cycles / cycles_per_ms;
    cost->stage_ms[PK_STAGE_RDP] += pk_rdp_ms(&work->rdp);
}

bool pk_n64_estimate_with(pk_job *job, const pk_n64_block *block, const pk_camera *camera,
                          const pk_view *view, const pk_n64_sequel *sequel, pk_frame_cost *frame,
                          pk_frame_cost *materials)
{
    pk_arena scratch = pk_scratch(&job->arena);
    uint32_t material_count = block->table.material_names.count;
    account *accounts = PK_NEW(&scratch, account, material_count + 1);
    ledger books = {.table = &block->table,
                    .recording = {.arena = &scratch, .sequel = sequel},
                    .accounts = accounts,
                    .open = &accounts[material_count]};
    books.recording.player.observer = (pk_n64_observer){&books, charge_command};
    if (pk_n64_record(job, block, camera, view, &books.recording)) {
        charge_triangles(&books);
        pk_rdp_frame commands = pk_n64_rdp_frame(block, &books.recording);
        pk_rdp_draw(job, &commands);
    }
    *frame = (pk_frame_cost){0};
    for (uint32_t i = 0; i <= material_count; i++) {
        add_account(frame, &accounts[i]);
        if (materials && i < material_count)
            add_account(&materials[i], &accounts[i]);
    }
    pk_release(&scratch);
    return !job->error;
}

bool pk_n64_estimate(pk_job *job, const pk_n64_block *block, const pk_camera *camera,
                     const pk_view *view, pk_frame_cost *frame, pk_frame_cost *materials)
{
    return pk_n64_estimate_with(job, block, camera, view, NULL, frame, materials);
}
