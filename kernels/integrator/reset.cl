#pragma once

#include "integrator/pool.cl"

/// Frees every slot. The host has zeroed the counters.
KERNEL(reset) {
    const uint slot = get_global_id(0);
    const Pool pool = THIS_POOL;
    pool.free_slots[slot] = slot;
    if (slot == 0) counters->free_slots = counters->most_rays = frame->capacity;
}
