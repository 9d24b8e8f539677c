#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "base/math.h"

namespace angara::engine {

class NodePaths;
struct Scene;

/// A mesh or a lamp at its place: a node, or one instance of a node.
struct Placement {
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
    /// The kinds of ray that do not see it, as in shared/ray_kind.h.
    std::uint32_t hidden_from = 0;
};

/// Both lists are sorted by path, so that nothing later depends on the order in which the scene was built.
struct Placements {
    std::vector<Placement> objects, lamps;
    /// The transform of the view's node.
    dmat4 view{1};
    std::shared_ptr<const NodePaths> paths;
    /// For each node, to world space.
    std::vector<dmat4> transforms;
    /// For each node with a mesh, where its entries begin in `objects_by_instance`, which points into `objects`.
    std::vector<std::uint32_t> first_object, objects_by_instance;

    /// `instance` is 0 for a node without instances.
    std::uint32_t object_of(std::uint32_t node, std::uint32_t instance) const {
        return objects_by_instance[first_object[node] + instance];
    }
};

Placements place_nodes(const Scene& scene);

/// Whether a ray keeps its precision on the way into the object's space.
bool is_well_conditioned(const dmat4& transform);

/// Whether the transform turns a front into a back.
bool mirrors(const dmat4& transform);

/// Whether it leaves of every mesh only a line or a point, as the scale of zero does that hides an object.
bool collapses(const dmat4& transform);

} // namespace angara::engine
