#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "scene/paths.h"

namespace angara::engine {

/// A random number for each object, which follows from its path alone. An object at the top without instances has the
/// one that Cycles' Object Info node gives an object of that name.
class ObjectRandom {
public:
    ObjectRandom(const Scene& scene, const NodePaths& paths);

    /// In [0, 1).
    float operator()(std::uint32_t node, std::optional<std::uint32_t> instance) const;

private:
    std::vector<std::uint32_t> path_hashes_;
};

} // namespace angara::engine
