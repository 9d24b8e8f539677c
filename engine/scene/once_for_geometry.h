#pragma once

#include <memory>
#include <mutex>

#include "base/while_alive.h"
#include "scene/mesh.h"

namespace angara::engine {

/// What `Make` makes of a geometry. The whole process keeps it for as long as that geometry exists.
template <auto Make>
auto once_for_geometry(const std::shared_ptr<const Geometry>& geometry) {
    using Made = std::shared_ptr<const decltype(Make(*geometry))>;
    struct Cache {
        std::mutex mutex;
        WhileAlive<Made> known;
        std::size_t positions_since_sweep = 0;
    };
    // A render may still run while the process exits.
    static auto* const cache = new Cache;
    std::unique_lock lock{cache->mutex};
    if (const Made* known = cache->known.find(geometry.get())) return *known;
    // A sweep looks at every entry, so many small geometries share one.
    cache->positions_since_sweep += 16 + geometry->positions.size();
    if (cache->positions_since_sweep > 4096) {
        cache->known.sweep();
        cache->positions_since_sweep = 0;
    }
    lock.unlock();
    const Made made = std::make_shared<typename Made::element_type>(Make(*geometry));
    lock.lock();
    // Another thread may have been quicker, and its callers may point into what it made.
    const Made* known = cache->known.find(geometry.get());
    return Made{known != nullptr ? *known : cache->known.add(geometry, made)};
}

} // namespace angara::engine
