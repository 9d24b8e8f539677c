#pragma once

#include "integrator/pool.cl"

/// The unit that holds `ticket`, which is `unit` or a later one.
INLINE uint find_unit(__global const Work* work, uint unit, uint ticket) {
    while (unit + 1 != work->unit_end && (int)(ticket - work->units[(unit + 1) % WORK_RING].first_ticket) >= 0) ++unit;
    return unit;
}

/// Falls to what was shaded when connections ran out, but not below their number, and then slowly rises again.
INLINE uint next_most_rays(__global const Counters* counters, __constant Frame* frame) {
    if (counters->deferred_rays > 0) return max(counters->rays - counters->deferred_rays, frame->connection_capacity);
    return min(counters->most_rays + counters->most_rays / 32 + 1, frame->capacity);
}

/// Begins a step: hands tickets, which number the frame's paths, to the free slots, and empties the queues. One
/// work-item does it, so that the other kernels read lengths that nobody is changing.
KERNEL(plan) {
    if (get_global_id(0) != 0) return;
    counters->most_rays = next_most_rays(counters, frame);
    const uint room = min(counters->free_slots, sub_sat(counters->most_rays, counters->next_rays));
    const uint fresh = min(room, work->ticket_end - counters->next_ticket);
    counters->fresh_rays = fresh;
    counters->first_fresh_ticket = counters->next_ticket;
    if (fresh > 0) counters->first_fresh_unit = find_unit(work, counters->first_fresh_unit, counters->next_ticket);
    counters->next_ticket += fresh;

    counters->free_slots -= fresh;
    counters->first_finished = counters->free_slots;
    counters->copy ^= 1;
    counters->rays = counters->next_rays + fresh;
    counters->next_rays = 0;
    counters->shadow_rays = 0;
    counters->connections = counters->next_connections;
    counters->next_connections = 0;
    counters->connection_copy = counters->next_connection_copy;
    counters->unclaimed_connections = counters->free_connections;
    counters->traced_rays += counters->rays - counters->deferred_rays;
    counters->deferred_rays = 0;
}
