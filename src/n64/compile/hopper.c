#include "n64/compile/hopper.h"

#include "n64/compile/triangles.h"
#include "n64/format/layout.h"

static void put_loads(const pk_n64_hopper *hopper, const pk_vertex_load *loads, uint32_t count)
{
    for (const pk_vertex_load *load = loads; load < loads + count; load++) {
        uint32_t address = hopper->vertices_address + load->first_vertex * PK_VERTEX_BYTES;
        pk_put_gfx(hopper->out,
                   pk_sp_vertex(hopper->dialect, address, load->count, load->first_slot));
    }
}

void pk_n64_empty_hopper(pk_n64_hopper *hopper)
{
    put_loads(hopper, hopper->loads, hopper->load_count);
    pk_n64_put_triangles(hopper->out, hopper->dialect, hopper->triangles, hopper->triangle_count,
                         hopper->keeps_order);
    hopper->load_count = hopper->triangle_count = 0;
}

/* Finds room for a load, and returns the slot of its first vertex, or -1. It may run on from the
 * last load, or start inside it. */
static int make_room(pk_n64_hopper *hopper, pk_vertex_load added)
{
    pk_vertex_load *last = hopper->load_count ? &hopper->loads[hopper->load_count - 1] : NULL;
    bool runs_on = last && added.first_vertex - last->first_vertex <= last->count;
    int slot = !last ? 0
                     : last->first_slot +
                           (runs_on ? (int)(added.first_vertex - last->first_vertex) : last->count);
    if (slot + added.count > hopper->dialect->slots)
        return -1;
    added.first_slot = (uint8_t)slot;
    if (runs_on)
        last->count = (uint8_t)pk_max(last->count, slot + added.count - last->first_slot);
    else
        hopper->loads[hopper->load_count++] = added;
    return slot;
}

static void add_batch(pk_n64_hopper *hopper, const pk_batch *batch, bool is_smooth)
{
    pk_vertex_load load = hopper->plan->loads.items[batch->first_load];
    bool may_fit = hopper->triangle_count + batch->triangle_count <= PK_HOPPER_TRIANGLES;
    int slot = may_fit ? make_room(hopper, load) : -1;
    if (slot < 0) {
        pk_n64_empty_hopper(hopper);
        slot = make_room(hopper, load);
    }
    hopper->keeps_order = !is_smooth || hopper->triangle_count > 0;
    for (uint32_t i = 0; i < batch->triangle_count; i++) {
        pk_planned_triangle triangle = hopper->plan->triangles.items[batch->first_triangle + i];
        for (int corner = 0; corner < 3; corner++)
            triangle.slots[corner] += slot - load.first_slot;
        hopper->triangles[hopper->triangle_count++] = triangle;
    }
}

void pk_n64_add_to_hopper(pk_n64_hopper *hopper, uint32_t number, bool is_smooth, bool stands_alone)
{
    const pk_batch *batch = &hopper->plan->batches.items[number];
    if (stands_alone && batch->load_count == 1 && batch->triangle_count <= PK_HOPPER_TRIANGLES) {
        add_batch(hopper, batch, is_smooth);
        return;
    }
    pk_n64_empty_hopper(hopper);
    put_loads(hopper, &hopper->plan->loads.items[batch->first_load], batch->load_count);
    pk_n64_put_triangles(hopper->out, hopper->dialect,
                         &hopper->plan->triangles.items[batch->first_triangle],
                         batch->triangle_count, !is_smooth);
}
