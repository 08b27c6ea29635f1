#include "n64/compile/plan_stays.h"

#include <math.h>
#include <string.h>

#include "base/index.h"
#include "n64/compile/plan_bones.h"

/* What a load command is worth in vertices loaded, allowing for runs that miss some free slots. */
static const float command_price = 0.5f;

/* A vertex in a slot is known by the corner that uses it next. */
typedef struct residents {
    uint32_t next_corners[PK_MOST_SLOTS];
    int count;
    uint32_t furthest; /* the highest of them */
    uint8_t *places;   /* where each waiting corner is in `next_corners` */
} residents;

typedef struct future {
    uint32_t *next_uses; /* for each corner, the next one with the same vertex, or 0 */
    uint32_t *seen;      /* for each triangle, how many vertices it and those before it have */
} future;

static future look_ahead(pk_arena *arena, const pk_patch *patch)
{
    future ahead = {PK_NEW(arena, uint32_t, 3 * patch->triangle_count),
                    PK_NEW(arena, uint32_t, patch->triangle_count)};
    uint32_t *latest = PK_NEW(arena, uint32_t, patch->vertex_count);
    for (uint32_t corner = 3 * patch->triangle_count; corner-- > 0;) {
        ahead.next_uses[corner] = latest[patch->indices[corner]];
        latest[patch->indices[corner]] = corner;
    }
    for (uint32_t vertex = 0; vertex < patch->vertex_count; vertex++)
        ahead.seen[latest[vertex] / 3]++;
    for (uint32_t triangle = 1; triangle < patch->triangle_count; triangle++)
        ahead.seen[triangle] += ahead.seen[triangle - 1];
    return ahead;
}

static void put(residents *held, int place, uint32_t corner)
{
    held->next_corners[place] = corner;
    held->places[corner] = place;
    held->furthest = corner > held->furthest ? corner : held->furthest;
}

static void take_out(residents *held, uint32_t corner)
{
    put(held, held->places[corner], held->next_corners[--held->count]);
}

/* Before a load for `triangle`, evicts what would not earn its slot. With f slots free, holding one
 * more adds about 1/f^2 of a command to each load, so a vertex may wait for f^2 new ones. A piece
 * that fits the slots whole has fewer than that to come, and so never loses a vertex. */
static void make_room(residents *held, pk_stays *stays, const future *ahead, uint32_t triangle,
                      int slots)
{
    while (held->furthest / 3 > triangle) {
        uint32_t free_slots = slots - held->count;
        uint32_t wait = ahead->seen[held->furthest / 3] - ahead->seen[triangle];
        if (wait < free_slots * free_slots)
            return;
        stays->of_corner[held->furthest] = PK_NONE;
        take_out(held, held->furthest);
        held->furthest = 0;
        for (int place = 0; place < held->count; place++)
            if (held->next_corners[place] > held->furthest)
                held->furthest = held->next_corners[place];
    }
}

static pk_stays find_latest_stays(pk_arena *arena, const pk_patch *patch, int slots)
{
    uint32_t corner_count = 3 * patch->triangle_count;
    pk_stays stays = {.of_corner = PK_NEW(arena, uint32_t, corner_count),
                      .ends = PK_NEW(arena, uint32_t, corner_count),
                      .drawable = PK_NEW(arena, uint32_t, corner_count + 1)};
    memset(stays.of_corner, 0xFF, corner_count * sizeof *stays.of_corner);
    future ahead = look_ahead(arena, patch);
    residents held = {.places = PK_NEW(arena, uint8_t, corner_count)};

    for (uint32_t first = 0; first < corner_count; first += 3) {
        for (uint32_t corner = first; corner < first + 3; corner++) {
            if (stays.of_corner[corner] != PK_NONE)
                continue;
            make_room(&held, &stays, &ahead, first / 3, slots);
            put(&held, held.count++, corner);
            stays.drawable[stays.count] = first / 3;
            stays.of_corner[corner] = stays.count++;
        }
        for (uint32_t corner = first; corner < first + 3; corner++) {
            stays.ends[stays.of_corner[corner]] = stays.count;
            uint32_t next_use = ahead.next_uses[corner];
            if (next_use) {
                stays.of_corner[next_use] = stays.of_corner[corner];
                put(&held, held.places[corner], next_use);
            } else {
                take_out(&held, corner);
            }
        }
    }
    stays.drawable[stays.count] = patch->triangle_count;
    return stays;
}

/* A load can be no longer than the free slots, so each vertex bears that share of a command. */
static float waste_of(pk_arena *arena, const pk_patch *patch, const pk_stays *stays,
                      const pk_load_rules *rules)
{
    uint8_t *ending = PK_NEW(arena, uint8_t, stays->count + 1);
    float commands = -(float)patch->vertex_count / rules->slots;
    int free_slots = rules->slots;
    for (uint32_t stay = 0; stay < stays->count; stay++) {
        free_slots += ending[stay];
        commands += 1.0f / free_slots--;
        ending[stays->ends[stay]]++;
    }
    float matrices = stays->bones ? rules->matrix_price * pk_count_matrix_loads(stays) : 0;
    return stays->count - patch->vertex_count + command_price * commands + matrices;
}

static pk_stays gathered(pk_arena *arena, const pk_patch *patch, pk_stays stays, int slots,
                         int reach)
{
    stays.of_corner = PK_COPY(arena, stays.of_corner, 3 * (size_t)patch->triangle_count);
    stays.ends = PK_COPY(arena, stays.ends, stays.count);
    stays.drawable = PK_COPY(arena, stays.drawable, stays.count + 1);
    pk_gather_bones(arena, patch, slots, reach, &stays);
    return stays;
}

/* One bone's early loads take the room of the next's, so the furthest reach is not always best. */
pk_stays pk_find_stays(pk_arena *arena, const pk_patch *patch, const pk_load_rules *rules)
{
    int slots = rules->slots;
    pk_stays latest = find_latest_stays(arena, patch, slots), best = latest;
    float least = INFINITY;
    for (int reach = slots; patch->bones && reach <= 3 * slots; reach += slots / 2) {
        pk_stays stays = gathered(arena, patch, latest, slots, reach);
        float waste = waste_of(arena, patch, &stays, rules);
        if (waste < least) {
            least = waste;
            best = stays;
        }
    }
    return best;
}

float pk_estimate_waste(const pk_arena *parent, const pk_patch *patch, const pk_load_rules *rules)
{
    pk_arena scratch = pk_scratch(parent);
    pk_stays stays = find_latest_stays(&scratch, patch, rules->slots);
    if (patch->bones)
        pk_gather_bones(&scratch, patch, rules->slots, rules->slots * 3 / 2, &stays);
    float waste = waste_of(&scratch, patch, &stays, rules);
    pk_release(&scratch);
    return waste;
}
