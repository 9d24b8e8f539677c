// Follows light samples through clear glass. docs/internals/light-transport.md explains why the searches add up to all
// of the light.
#pragma once

#include "glass/delivery.cl"

/// A way through a lens weighs as many searches as it takes to find it again, but no more than this: Zeltner, Georgiev
/// and Jakob 2020, "Specular Manifold Sampling". Paths bring what that leaves out.
#define MAX_LENS_TRIALS 48
/// A way that brings less than this share of the light that the straight line would may be dropped, by roulette.
#define FAINT_WAY 0.03f

/// Where a search starts.
typedef enum {
    /// From the straight line to the light.
    FROM_STRAIGHT_LINE,
    /// From a random point of the lens.
    FROM_LENS,
    /// From further random points, to learn how easily the way `sought` is found.
    FROM_LENS_AGAIN,
} SearchStart;

/// What changes while a connection is followed.
typedef struct {
    Beam beam;
    Search search;
    SearchStart start;
    /// How many searches have begun at the lens.
    uint trials;
    /// The way from the straight line, or zero; and FROM_LENS_AGAIN, the one that is to be found again.
    float3 sought;
    /// That of `sought`.
    Way way;
} Progress;

STATIC_ASSERT(connection_fits, sizeof(Connection) + sizeof(Progress) <= WORDS_OF_CONNECTION * sizeof(float4));

INLINE void send_beam(const Scene* scene, __global const Connection* connection, Progress* progress) {
    const Vertex vertex = connection->vertex;
    const float3 aim = progress->search.aim;
    const bool through = !in_medium(&vertex) && bsdf_transmits(&vertex.bsdf) && dot(aim, vertex.bsdf.basis.z) < 0.0f;
    const float3 origin = ray_origin(&vertex, aim, through);
    // From where the beam really starts, so that it ends on the light if nothing bends it.
    if (progress->start == FROM_STRAIGHT_LINE && progress->search.beams == 0)
        progress->search.aim = unit(towards(connection->target, origin));
    progress->beam = make_beam(origin, progress->search.aim, through ? vertex.far_solids : vertex.near_solids);
    if (reads_ray_kinds(scene))
        progress->beam.passed *= leave_hidden_solids(scene, &progress->beam.solids, RAY_SHADOW, NO_SOLID);
}

/// A random word for this trial.
INLINE uint trial_key(__global const Connection* connection, const Progress* progress) {
    return hash_with(~sample_key(connection->path.sampler, connection->first_set), progress->trials);
}

INLINE void search_from(const Scene* scene, __global const Connection* connection, Progress* progress,
                        SearchStart start) {
    const float3 position = connection->vertex.position;
    progress->start = start;
    progress->trials += start != FROM_STRAIGHT_LINE;
    progress->search = begin_search(start == FROM_STRAIGHT_LINE ? unit(towards(connection->target, position))
                                                                : aim_at_lens(scene, connection->lens.box, position,
                                                                              trial_key(connection, progress)));
}

/// Goes on after a search of a contest. Returns whether there is another.
INLINE bool continue_contest(const Step* step, __global const Connection* connection, Progress* progress, bool found) {
    if (found && is_same_way(progress->search.aim, connection->direction)) return false;
    if (connection->lens.box != NO_INDEX && progress->trials < MAX_LENS_TRIALS) return true;
    award_contest(step, connection);
    return false;
}

/// Goes on after a search of a light sample. Returns whether there is another.
INLINE bool continue_sample(const Step* step, __global const Connection* connection, Progress* progress, bool found) {
    const bool is_sought = found && is_same_way(progress->search.aim, progress->sought);
    float count = 1.0f;
    if (progress->start == FROM_LENS_AGAIN) {
        if (!is_sought && progress->trials < MAX_LENS_TRIALS) return true;
        count = progress->trials - is_sought;
    } else {
        const bool is_new = found && (progress->start == FROM_STRAIGHT_LINE ||
                                      (!is_sought && progress->beam.lens == connection->lens.box));
        progress->way.light = 0.0f;
        if (is_new) weigh_way(step, connection, &progress->beam, &progress->search, &progress->way);
        progress->sought = is_new ? progress->search.aim : 0.0f;
    }
    if (progress->start == FROM_LENS) {
        if (!(max3(progress->way.light.xyz) + progress->way.light.w > 0.0f)) return false;
        const float3 span = towards(connection->target, connection->vertex.position);
        const float share = max3(progress->beam.passed) * dot(span, span) / progress->search.spread;
        const float chance = fmin(share / FAINT_WAY, 1.0f);
        progress->way.light /= chance * connection->lens.probability;
        return word_to_unit(hash_word(trial_key(connection, progress))) < chance;
    }
    deliver_way(step, connection, &progress->way, count);
    return progress->start == FROM_STRAIGHT_LINE && connection->lens.box != NO_INDEX;
}

/// Traces up to `rays` rays. Returns whether the connection needs more.
INLINE bool follow_connection(const Step* step, __global Connection* connection, uint rays) {
    __global Progress* saved = (__global Progress*)(connection + 1);
    const Target target = connection->target;
    Progress progress = {.start = FROM_STRAIGHT_LINE};
    SearchStart next = connection->is_contest && !(connection->route & ROUTE_SOLIDS) ? FROM_LENS : FROM_STRAIGHT_LINE;
    bool needs_search = connection->is_new, needs_beam = needs_search;
    if (!needs_search) progress = *saved;
    if (needs_search && connection->is_contest) open_contest(step->pool, connection);
#pragma unroll 1
    for (;; --rays) {
        if (needs_search) search_from(step->scene, connection, &progress, next);
        if (needs_beam) send_beam(step->scene, connection, &progress);
        if (rays == 0) break;

        const bool is_straight = progress.start == FROM_STRAIGHT_LINE;
        const uint set = connection->first_set + 2 * progress.beam.crossings;
        const BeamEnd end = advance_beam(step, &progress.beam, target, !is_straight || connection->route & ROUTE_SOLIDS,
                                         connection->path.sampler, set);
        needs_search = false;
        needs_beam = end != BEAM_GOES_ON;
        if (!needs_beam) continue;

        SearchEnd outcome = end == BEAM_ARRIVES ? SEARCH_FOUND : SEARCH_FAILED;
        const bool is_plain = is_straight && progress.search.beams == 0 && !progress.beam.is_refracted;
        if (!is_plain) outcome = refine_search(&progress.search, &progress.beam, end, target);
        if (outcome == SEARCH_GOES_ON) continue;

        const bool found = outcome == SEARCH_FOUND;
        needs_search = connection->is_contest ? continue_contest(step, connection, &progress, found && !is_plain)
                                              : continue_sample(step, connection, &progress, found);
        if (!needs_search) return false;
        next = is_straight ? FROM_LENS : FROM_LENS_AGAIN;
    }
    connection->is_new = false;
    *saved = progress;
    return true;
}

/// How many rays each connection traces in this step; the picture does not depend on it. A kernel takes as long as its
/// slowest work-item, so a few connections among many paths wait until there are more, and then go slowly.
INLINE uint rays_in_step(uint connections, uint rays, uint capacity) {
    if (connections < rays / 64) return 0;
    const uint most = connections + rays < capacity / 16 ? 64 : 8;
    return min(2 + 16 * connections / (rays + 1), most);
}

/// Frees every connection, as `reset` does every slot.
KERNEL(reset_connections) {
    const uint index = get_global_id(0);
    if (index >= frame->connection_capacity) return;
    const Pool pool = THIS_POOL;
    pool.free_connections[index] = index;
    if (index == 0) counters->free_connections = frame->connection_capacity;
}

/// Takes each connection further. When one ends, so does its path, or that goes into the next ray queue.
KERNEL(connect) {
    const uint item = get_global_id(0), capacity = frame->capacity, copy = counters->connection_copy;
    const uint connections = counters->connections, rays = rays_in_step(connections, counters->rays, capacity);
    if (item == 0) {
        counters->next_connection_copy = rays == 0 ? copy : copy ^ 1;
        if (rays == 0) counters->next_connections = connections;
    }
    if (rays == 0) return;
    // A frame waits for its last few, and they end sooner where they do not share a warp.
    const uint spacing = clamp((uint)get_global_size(0) / 8 / max(connections, 1u), 1u, 32u);
    if (item % spacing != 0) return;
    const Pool pool = THIS_POOL;
#pragma unroll 1
    for (uint queued = item / spacing; queued < connections; queued += get_global_size(0)) {
        const uint index = pool.connection_queue[copy * frame->connection_capacity + queued];
        __global Connection* connection = connection_at(&pool, index);
        Scene scene = SCENE_AT(sample_time(connection->path.sampler));
        scene.ray_depth = path_bounces(connection->state) + 1;
        const Step step = {&scene, &pool, frame, item};
        if (follow_connection(&step, connection, rays)) {
            const uint first = (copy ^ 1) * frame->connection_capacity;
            pool.connection_queue[first + atomic_inc(&counters->next_connections)] = index;
        } else {
            Path path = connection->path;
            finish_step(&pool, counters, capacity, &path, connection->goes_on);
            pool.free_connections[atomic_inc(&counters->free_connections)] = index;
        }
    }
}
