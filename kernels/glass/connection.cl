// A light sample that is followed through glass. That takes any number of rays, so its path waits outside the ray
// queue.
#pragma once

#include "glass/passage.cl"
#include "integrator/step.cl"
#include "integrator/vertex.cl"
#include "light/types.cl"

typedef struct {
    /// As it goes on afterwards, or ends.
    Path path;
    bool goes_on;

    /// Whether it does not sample a light, but settles a contest; and how many lights that stands for.
    bool is_contest;
    uint lights;
    /// Whether no beam has been sent yet.
    bool is_new;
    uint route;
    LensChoice lens;
    Target target;
    /// Of the path as it reached the vertex, or met the contested light.
    uint state;
    /// The set of random numbers for the first ray of each beam.
    uint first_set;
    float least_pdf;
    /// For a contest, the light itself.
    float3 throughput;
    /// The direction of the ray that reached the vertex; for a contest, of the one that left it.
    float3 direction;
    LightSample sample;
    Vertex vertex;
} Connection;

#ifdef CLEAR_GLASS

/// Its progress follows it.
INLINE __global Connection* connection_at(const Pool* pool, uint index) {
    return (__global Connection*)(pool->connections + (size_t)index * WORDS_OF_CONNECTION);
}

/// Whether the pool has a connection for this path, should it need one. A path that is refused tries its ray again in
/// the next step, and so gives the same bits.
INLINE bool claim_connection(__global Counters* counters, __constant Frame* frame) {
    if (frame->connection_capacity == frame->capacity || atomic_dec(&counters->unclaimed_connections) > 0) return true;
    atomic_inc(&counters->unclaimed_connections);
    atomic_inc(&counters->deferred_rays);
    return false;
}

/// For a path that needed none.
INLINE void release_claim(__global Counters* counters, __constant Frame* frame) {
    if (frame->connection_capacity < frame->capacity) atomic_inc(&counters->unclaimed_connections);
}

/// That of the path in this step. The first call takes it from the pool, and the path must have a claim.
INLINE __global Connection* own_connection(const Step* step) {
    GlassStep* glass = step->glass;
    if (glass->connection == NO_INDEX)
        glass->connection = step->pool->free_connections[atomic_dec(glass->free_connections) - 1];
    return connection_at(step->pool, glass->connection);
}

/// Lenses are searched less often for light that the camera sees only after a rough bounce.
#define INDIRECT_LENS_EFFORT 0.125f

/// Returns whether the sample needs a connection. If not, it takes a plain shadow ray. A path has one
/// connection at a time, so where it has a contest, one of the two is chosen and counts double.
INLINE bool open_connection(const Step* step, const Path* path, const Vertex* vertex, const LightSample* sample) {
#ifdef LAMP_SHAPES
    if (sample->hidden_from & RAY_SHADOW) return false;
#endif
    const Target target = target_along(vertex->position, sample->wi, sample->distance);
    const uint route = glass_route(step->scene, vertex->position, vertex->near_solids, target,
                                   sample->is_delta ? INFINITY : sample->pdf);
    LensChoice lens = {NO_INDEX};
    if (route & ROUTE_LENSES) {
        const float u = word_to_unit(hash_word(sample_key(path->sampler, light_set(path->state))));
        lens = choose_lens(step->scene, vertex->position, vertex->near_solids,
                           path->pdf > 0.0f ? INDIRECT_LENS_EFFORT : 1.0f, u);
    }
    if (lens.box == NO_INDEX && !(route & (ROUTE_SHEETS | ROUTE_SOLIDS))) return false;

    __global Connection* connection = own_connection(step);
    const bool has_contest = step->glass->contests > 0;
    if (has_contest && hash_word(~sample_key(path->sampler, light_set(path->state))) & 1) {
        connection->throughput *= 2.0f;
        return true;
    }
    connection->is_contest = false;
    connection->route = route;
    connection->lens = lens;
    connection->target = target;
    connection->state = path->state;
    connection->first_set = light_set(path->state);
    connection->least_pdf = least_pdf(step, path);
    connection->throughput = path->throughput * (has_contest ? 2.0f : 1.0f);
    connection->direction = path->direction;
    // Member by member: a copy of the whole struct would keep it in memory, in a form that Oclgrind cannot run.
    const LightSample kept = {sample->wi,       sample->distance, sample->radiance,   sample->pdf,
                              sample->is_delta, sample->instance, sample->triangle,   sample->barycentrics,
                              sample->group,    sample->normal,   sample->hidden_from};
    connection->sample = kept;
    connection->vertex = *vertex;
    return true;
}

/// Takes the share of a light met through solids that MIS gives to light samples. Returns whether it is the path's at
/// once, since no light sample is followed that way. If not, it may be left to a contest: a connection that awards it
/// only if a light sample's searches would have missed it. One of a step's contested lights stands for all.
INLINE bool claim_light(const Step* step, const Path* path, Target target, float light_pdf, float3 light, uint group) {
    const Scene* scene = step->scene;
    __global const Passage* passage = passage_of(step->pool, path->slot);
    uint route = glass_route(scene, passage->origin, passage->solids, target, light_pdf) & ~ROUTE_SHEETS;
    if (passage->lens >= lens_count(scene, passage->solids)) route &= ~ROUTE_LENSES;
    if (route == 0) return true;

    // The straight line is this very way, so the search cannot miss it.
    const float3 turn = path->direction - passage->direction;
    if (route & ROUTE_SOLIDS && target.w == 0.0f && dot(turn, turn) < sqr(1e-4f)) return false;

    const uint count = ++step->glass->contests;
    __global Connection* connection = own_connection(step);
    connection->lights = count;
    if (word_to_unit(hash_with(sample_key(path->sampler, light_set(path->state)), count)) * count >= 1.0f) return false;
    connection->is_contest = true;
    connection->route = route;
    connection->target = target;
    connection->state = path->state;
    connection->throughput = light;
    connection->sample.group = group;
    return false;
}

/// Completes what `claim_light` began, from where the path's passage through the glass started.
INLINE void open_contest(const Pool* pool, __global Connection* connection) {
    const Passage passage = *passage_of(pool, connection->path.slot);
    connection->lens.box = connection->route & ROUTE_LENSES ? passage.lens : NO_INDEX;
    // Partly transparent surfaces must answer as they answered the path.
    connection->first_set = scatter_set(passage.state);
    connection->throughput *= (float)connection->lights;
    connection->direction = passage.direction;
    const Vertex start = {passage.origin, .near_solids = passage.solids};
    connection->vertex = start;
}

/// Leaves the path to the kernel `connect`.
INLINE void queue_connection(const Step* step, __global Counters* counters, const Path* path, bool goes_on) {
    __global Connection* connection = connection_at(step->pool, step->glass->connection);
    connection->path = *path;
    connection->goes_on = goes_on;
    connection->is_new = true;
    const uint first = counters->connection_copy * step->frame->connection_capacity;
    step->pool->connection_queue[first + atomic_inc(&counters->connections)] = step->glass->connection;
}

#endif
