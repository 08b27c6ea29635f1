/* Every site needs one vertex, every faceted triangle needs one of its own three to carry its
 * shade, and every smooth triangle needs all of its own. The fewest that do are a hitting set.
 *
 * Vertices are shared only within a chain of groups that may alternate. The planner draws chains
 * one after another, so a vertex from another chain would be long gone. */
#include "n64/compile/share_flat.h"

#include "n64/compile/share_flat_cover.h"
#include "n64/compile/share_flat_vertex.h"

/* A piece with both kinds of triangle switches mode about once for each bufferful of vertices, and
 * a switch costs most of what a vertex does. */
enum { VERTICES_PER_SWITCH = 32 };

/* A vertex, as one chain uses it. */
typedef struct candidate {
    uint32_t vertex;
    uint32_t use_count; /* by triangles */
} candidate;

typedef struct sharing {
    const pk_welded_mesh *welded;
    pk_arena *scratch;
    uint32_t candidate_count, site_count;
    candidate *candidates;
    uint32_t (*corners)[3]; /* each triangle's candidates */
    uint32_t *sites;        /* of each candidate */
    bool *kept;             /* of each candidate */
    bool *faceted;          /* of each triangle */
} sharing;

static void find_candidates(sharing *work)
{
    const pk_indexed_mesh *mesh = &work->welded->mesh;
    pk_arena scratch = pk_scratch(work->scratch);
    struct chain_site {
        pk_site site;
        uint32_t chain_start;
    } *keys = PK_NEW(&scratch, struct chain_site, 3 * (size_t)mesh->triangle_count);
    uint32_t *latest = PK_NEW(&scratch, uint32_t, mesh->vertex_count); /* a candidate plus one */

    uint32_t count = 0, chain_start = 0;
    for (uint32_t g = 0; g < mesh->group_count; g++) {
        const pk_triangle_group *group = &mesh->groups[g];
        if (group->starts_empty || !group->mixes_with_previous)
            chain_start = count;
        for (uint32_t i = 0, t = group->first_triangle; i < group->triangle_count; i++, t++) {
            work->faceted[t] = pk_is_faceted(work->welded, g, t);
            for (int corner = 0; corner < 3; corner++) {
                uint32_t vertex = mesh->indices[3 * (size_t)t + corner];
                if (latest[vertex] <= chain_start) {
                    keys[count] =
                        (struct chain_site){pk_site_of(work->welded, vertex), chain_start};
                    work->candidates[count].vertex = vertex;
                    latest[vertex] = ++count;
                }
                work->corners[t][corner] = latest[vertex] - 1;
                work->candidates[latest[vertex] - 1].use_count++;
            }
        }
    }
    work->candidate_count = count;
    work->sites = PK_NEW(work->scratch, uint32_t, count);
    work->site_count = pk_number_distinct(&scratch, keys, count, sizeof *keys, work->sites);
    pk_release(&scratch);
}

/* Keeps the corners of smooth triangles, and any vertex that is alone at its site. */
static void keep_essential_vertices(sharing *work)
{
    uint32_t *populations = PK_NEW(work->scratch, uint32_t, work->site_count);
    for (uint32_t c = 0; c < work->candidate_count; c++)
        populations[work->sites[c]]++;
    work->kept = PK_NEW(work->scratch, bool, work->candidate_count);
    for (uint32_t c = 0; c < work->candidate_count; c++)
        work->kept[c] = populations[work->sites[c]] == 1;
    for (uint32_t t = 0; t < work->welded->mesh.triangle_count; t++)
        for (int corner = 0; corner < 3; corner++)
            work->kept[work->corners[t][corner]] |= !work->faceted[t];
}

static void add_offer(pk_cover_problem *problem, uint32_t offered, uint32_t need)
{
    problem->candidates[problem->offer_count] = offered;
    problem->needs[problem->offer_count++] = need;
}

/* Keeps enough vertices for the sites and triangles that still have none. */
static void keep_carriers(sharing *work, pk_effort effort)
{
    pk_arena scratch = pk_scratch(work->scratch);
    uint32_t triangle_count = work->welded->mesh.triangle_count;
    size_t most_offers = work->candidate_count + 3 * (size_t)triangle_count;
    pk_cover_problem problem = {.candidate_count = work->candidate_count,
                                .need_count = work->site_count,
                                .candidates = PK_NEW(&scratch, uint32_t, most_offers),
                                .needs = PK_NEW(&scratch, uint32_t, most_offers)};

    bool *served = PK_NEW(&scratch, bool, work->site_count);
    for (uint32_t c = 0; c < work->candidate_count; c++)
        served[work->sites[c]] |= work->kept[c];
    for (uint32_t c = 0; c < work->candidate_count; c++)
        if (!served[work->sites[c]])
            add_offer(&problem, c, work->sites[c]);

    for (uint32_t t = 0; t < triangle_count; t++) {
        const uint32_t *corners = work->corners[t];
        if (work->kept[corners[0]] || work->kept[corners[1]] || work->kept[corners[2]])
            continue;
        for (int corner = 0; corner < 3; corner++)
            add_offer(&problem, corners[corner], problem.need_count);
        problem.need_count++;
    }
    pk_choose_cover(&scratch, &problem, effort, work->kept);
    pk_release(&scratch);
}

/* Sites that triangles join. */
typedef struct piece {
    uint32_t kept_count, saved_count;
    bool has_smooth;
} piece;

static bool sharing_pays(piece joined)
{
    return joined.saved_count > (joined.has_smooth ? joined.kept_count / VERTICES_PER_SWITCH : 0);
}

/* Gives their vertices back to the pieces that save too little. Returns for each triangle whether
 * it is to be shaded flat. */
static bool *choose_flat_triangles(sharing *work)
{
    uint32_t triangle_count = work->welded->mesh.triangle_count;
    uint32_t *sites = PK_NEW(work->scratch, uint32_t, 3 * (size_t)triangle_count);
    for (size_t i = 0; i < 3 * (size_t)triangle_count; i++)
        sites[i] = work->sites[work->corners[i / 3][i % 3]];
    const uint32_t *piece_of =
        pk_find_pieces(work->scratch, sites, triangle_count, work->site_count);

    piece *pieces = PK_NEW(work->scratch, piece, work->site_count);
    for (size_t t = 0; t < triangle_count; t++)
        pieces[piece_of[sites[3 * t]]].has_smooth |= !work->faceted[t];
    for (uint32_t c = 0; c < work->candidate_count; c++) {
        pieces[piece_of[work->sites[c]]].kept_count += work->kept[c];
        pieces[piece_of[work->sites[c]]].saved_count += !work->kept[c];
    }

    for (uint32_t c = 0; c < work->candidate_count; c++)
        work->kept[c] |= !sharing_pays(pieces[piece_of[work->sites[c]]]);
    bool *flat = PK_NEW(work->scratch, bool, triangle_count);
    for (size_t t = 0; t < triangle_count; t++)
        flat[t] = work->faceted[t] && sharing_pays(pieces[piece_of[sites[3 * t]]]);
    return flat;
}

/* For each site, the one candidate that stands in for all that were dropped there. The others then
 * serve their own faces alone, and need not stay resident. */
static uint32_t *choose_lenders(const sharing *work)
{
    uint32_t *lenders = PK_NEW(work->scratch, uint32_t, work->site_count);
    uint32_t *most_uses = PK_NEW(work->scratch, uint32_t, work->site_count);
    for (uint32_t c = 0; c < work->candidate_count; c++) {
        uint32_t site = work->sites[c];
        if (work->kept[c] && work->candidates[c].use_count > most_uses[site]) {
            most_uses[site] = work->candidates[c].use_count;
            lenders[site] = c;
        }
    }
    return lenders;
}

typedef struct output {
    const bool *flat;
    const uint32_t *lenders;
    uint32_t triangle_count, group_count;
    uint32_t *indices;
    pk_triangle_group *groups;
    pk_group_shading *shading;
} output;

static void put_triangle(output *out, const sharing *work, uint32_t triangle)
{
    const uint32_t *corners = work->corners[triangle];
    int carrier = work->kept[corners[0]] ? 0 : work->kept[corners[1]] ? 1 : 2;
    uint32_t *indices = &out->indices[3 * (size_t)out->triangle_count++];
    for (int i = 0; i < 3; i++) {
        uint32_t own = corners[(carrier + i) % 3];
        indices[i] =
            work->candidates[work->kept[own] ? own : out->lenders[work->sites[own]]].vertex;
    }
}

/* Writes a group as its smooth part and then its flat part, or whole if one mode draws it all. */
static void put_group(output *out, const sharing *work, uint32_t source)
{
    pk_triangle_group part = work->welded->mesh.groups[source];
    uint32_t first = part.first_triangle, end = first + part.triangle_count;
    bool any_flat = false, any_smooth = false;
    for (uint32_t t = first; t < end; t++) {
        any_flat |= out->flat[t];
        any_smooth |= !work->faceted[t];
    }
    bool split = any_flat && any_smooth;
    for (int flat = any_flat && !split; flat <= any_flat; flat++) {
        part.first_triangle = out->triangle_count;
        for (uint32_t t = first; t < end; t++)
            if (!split || out->flat[t] == flat)
                put_triangle(out, work, t);
        part.triangle_count = out->triangle_count - part.first_triangle;
        out->shading[out->group_count] = (pk_group_shading){source, flat};
        out->groups[out->group_count++] = part;
        part = (pk_triangle_group){.mixes_with_previous = true};
    }
}

pk_shared_mesh pk_share_flat(pk_job *job, const pk_welded_mesh *welded, pk_effort effort)
{
    const pk_indexed_mesh *mesh = &welded->mesh;
    size_t corner_count = 3 * (size_t)mesh->triangle_count;
    pk_arena scratch = pk_scratch(&job->arena);
    sharing work = {.welded = welded,
                    .scratch = &scratch,
                    .candidates = PK_NEW(&scratch, candidate, corner_count),
                    .corners = pk_allocate(&scratch, mesh->triangle_count, sizeof *work.corners),
                    .faceted = PK_NEW(&scratch, bool, mesh->triangle_count)};
    find_candidates(&work);
    keep_essential_vertices(&work);
    keep_carriers(&work, effort);

    size_t most_groups = 2 * (size_t)mesh->group_count;
    output out = {.flat = choose_flat_triangles(&work),
                  .indices = PK_NEW(&job->arena, uint32_t, corner_count),
                  .groups = PK_NEW(&job->arena, pk_triangle_group, most_groups),
                  .shading = PK_NEW(&job->arena, pk_group_shading, most_groups)};
    out.lenders = choose_lenders(&work);
    for (uint32_t group = 0; group < mesh->group_count; group++)
        put_group(&out, &work, group);
    pk_release(&scratch);
    return (pk_shared_mesh){{mesh->vertex_count, out.triangle_count, out.group_count, out.indices,
                             out.groups, mesh->bones},
                            out.shading};
}

static uint32_t count_loaded(const pk_batch_plan *plan)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < plan->loads.count; i++)
        count += plan->loads.items[i].count;
    return count;
}

/* No plan loads fewer vertices than this. */
static uint32_t count_used(const pk_arena *parent, const pk_indexed_mesh *mesh)
{
    pk_arena scratch = pk_scratch(parent);
    bool *used = PK_NEW(&scratch, bool, mesh->vertex_count);
    uint32_t count = 0;
    for (size_t i = 0; i < 3 * (size_t)mesh->triangle_count; i++) {
        count += !used[mesh->indices[i]];
        used[mesh->indices[i]] = true;
    }
    pk_release(&scratch);
    return count;
}

pk_batch_plan pk_plan_sharing_flat(pk_job *job, const pk_welded_mesh *welded,
                                   const pk_load_rules *rules, pk_shared_mesh *shared)
{
    *shared = pk_share_flat(job, welded, rules->effort);
    pk_batch_plan plan = pk_plan_batches(job, &shared->mesh, rules);
    bool any_flat = false;
    for (uint32_t group = 0; group < shared->mesh.group_count; group++)
        any_flat |= shared->shading[group].flat;
    if (!any_flat || count_loaded(&plan) < count_used(&job->arena, &welded->mesh))
        return plan;

    /* Sharing joins faces into larger surfaces, whose reloads can outweigh a small saving. */
    pk_batch_plan unshared = pk_plan_batches(job, &welded->mesh, rules);
    if (count_loaded(&plan) < count_loaded(&unshared))
        return plan;
    pk_group_shading *shading = PK_NEW(&job->arena, pk_group_shading, welded->mesh.group_count);
    for (uint32_t group = 0; group < welded->mesh.group_count; group++)
        shading[group].source = group;
    *shared = (pk_shared_mesh){welded->mesh, shading};
    return unshared;
}
