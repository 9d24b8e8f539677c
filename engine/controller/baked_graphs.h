#pragma once

#include <algorithm>

#include "controller/inputmap/graphs.h"

namespace angara::engine {

/// The graphs of one scene that are baked to textures.
class BakedGraphs {
public:
    /// What `previous` has baked is not baked again. It must outlive the calls to `bake`.
    explicit BakedGraphs(const BakedGraphs* previous = nullptr) : previous_(previous) {}

    /// As `bake_graph`.
    Texture bake(const std::shared_ptr<const InputMap>& graph, const std::string& where,
                 const std::array<Bounds, 2>& uv_bounds) {
        const Key key{graph, where, {uv_bounds[0].low, uv_bounds[0].high, uv_bounds[1].low, uv_bounds[1].high}};
        if (const Texture* same = find(key)) return *same;
        const Texture* known = previous_ != nullptr ? previous_->find(key) : nullptr;
        return entries_.emplace_back(key, known != nullptr ? *known : bake_graph({graph.get(), where}, uv_bounds))
            .second;
    }

private:
    struct Key {
        std::shared_ptr<const InputMap> graph;
        std::string where;
        std::array<vec3, 4> corners;
        bool operator==(const Key&) const = default;
    };
    using Entry = std::pair<Key, Texture>;

    const Texture* find(const Key& key) const {
        const auto entry = std::ranges::find(entries_, key, &Entry::first);
        return entry != entries_.end() ? &entry->second : nullptr;
    }

    const BakedGraphs* previous_;
    std::vector<Entry> entries_;
};

} // namespace angara::engine
