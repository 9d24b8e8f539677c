#pragma once

#include <map>

#include "controller/inputmap/graphs.h"

namespace angara::engine {

/// The graphs of one scene that are baked to textures. Equal graphs over equal UVs share one.
class BakedGraphs {
public:
    /// What `previous` has baked is not baked again. It must outlive the calls to `bake`.
    explicit BakedGraphs(const BakedGraphs* previous = nullptr) : previous_(previous) {}

    /// As `bake_graph`.
    Texture bake(const std::shared_ptr<const InputMap>& graph, const std::string& where,
                 const std::array<Bounds, 2>& uv_bounds) {
        const NamedGraph named{graph.get(), where};
        const std::string key = bake_key(named, uv_bounds);
        if (const Entry* same = find(key)) return same->texture;
        const Entry* known = previous_ != nullptr ? previous_->find(key) : nullptr;
        const Entry entry{graph, known != nullptr ? known->texture : bake_graph(named, uv_bounds)};
        return entries_.emplace(key, entry).first->second.texture;
    }

private:
    struct Entry {
        /// Keeps the bitmaps at the addresses that the key holds.
        std::shared_ptr<const InputMap> graph;
        Texture texture;
    };

    const Entry* find(const std::string& key) const {
        const auto entry = entries_.find(key);
        return entry != entries_.end() ? &entry->second : nullptr;
    }

    const BakedGraphs* previous_;
    std::map<std::string, Entry> entries_;
};

} // namespace angara::engine
