#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/math.h"

namespace angara::engine {

struct Scene;

/// A mesh or a lamp at its place: a node, or one instance of a node.
struct Placement {
    /// Names from the root, as in "/car/wheel[2]". An instance adds "#7".
    std::string path;
    std::uint32_t node = 0;
    /// Into the scene's meshes or lights.
    std::uint32_t item = 0;
    dmat4 transform{1};
    /// Whether its node, or one above it, is expected to move.
    bool moves = false;
    /// Into its node's instances.
    std::optional<std::uint32_t> instance;
    /// Its transform while the shutter is open, as in `Motion`. Empty where it is not blurred.
    std::vector<dmat4> keys;
};

/// The path of the top-level node that a placement's path begins with.
std::string_view top_level_path(std::string_view path);

/// Both lists are sorted by path, so that nothing later depends on the order in which the scene was built.
struct Placements {
    std::vector<Placement> objects, lamps;
    /// The transform of the view's node.
    dmat4 view{1};
};

Placements place_nodes(const Scene& scene);

/// Whether a ray keeps its precision on the way into the object's space.
bool is_well_conditioned(const dmat4& transform);

/// Whether the transform turns a front into a back.
bool mirrors(const dmat4& transform);

/// Whether it leaves of every mesh only a line or a point, as the scale of zero does that hides an object.
bool collapses(const dmat4& transform);

} // namespace angara::engine
