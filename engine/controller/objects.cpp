#include "controller/objects.h"

#include <algorithm>
#include <cmath>

#include <glm/matrix.hpp>
#include <tbb/parallel_sort.h>

#include "scene/motion.h"
#include "scene/paths.h"
#include "scene/visibility.h"

namespace angara::engine {
namespace {

/// Kernels invert its transform at every time, and take its front to stay its front.
bool can_blur(const Placement& placement) {
    return std::ranges::all_of(placement.keys, [&](const dmat4& key) {
        return is_well_conditioned(key) && mirrors(key) == mirrors(placement.transform);
    });
}

/// A node's own path, or all those that go on from it with "#" or with "/".
struct PathRange {
    enum class Kind { node, instances, descendants };
    std::uint32_t node = 0;
    Kind kind = Kind::node;
};

/// The ranges of nodes and of instances, in the order of their paths. No path is put together: names escape "#" and
/// "/", so the ranges of siblings never interleave, and it is enough to sort each family.
std::vector<PathRange> ranges_by_path(const Scene& scene, const NodePaths& paths) {
    using Kind = PathRange::Kind;
    std::vector<PathRange> sorted, stack;
    const auto push_children = [&](std::optional<std::uint32_t> parent) {
        std::vector<std::pair<std::string, PathRange>> family;
        for (const std::uint32_t i : paths.children(parent)) {
            const Node& node = scene.nodes[i];
            if (node.mesh || node.light) family.emplace_back(paths.step(i), PathRange{i, Kind::node});
            if (node.mesh && !node.instances.empty())
                family.emplace_back(paths.step(i) + '#', PathRange{i, Kind::instances});
            if (!paths.children(i).empty()) family.emplace_back(paths.step(i) + '/', PathRange{i, Kind::descendants});
        }
        tbb::parallel_sort(family, [](const auto& a, const auto& b) { return a.first > b.first; });
        for (const auto& [start, range] : family) stack.push_back(range);
    };
    push_children(std::nullopt);
    while (!stack.empty()) {
        const PathRange range = stack.back();
        stack.pop_back();
        if (range.kind == Kind::descendants) {
            push_children(range.node);
        } else {
            sorted.push_back(range);
        }
    }
    return sorted;
}

/// The next number below `count` when they are sorted as text: 0, 1, 10, 11, 2.
std::uint32_t next_as_text(std::uint64_t number, std::size_t count) {
    if (number > 0 && 10 * number < count) return static_cast<std::uint32_t>(10 * number);
    while (number > 0 && (number % 10 == 9 || number + 1 == count)) number /= 10;
    return static_cast<std::uint32_t>(number + 1);
}

} // namespace

Placements place_nodes(const Scene& scene) {
    Placements placed{.paths = std::make_shared<const NodePaths>(scene), .transforms = world_transforms(scene)};
    if (scene.view) placed.view = placed.transforms[*scene.view];
    std::vector<bool> moves;
    std::size_t count = 0;
    for (const Node& node : scene.nodes) {
        moves.push_back(node.moves || (node.parent && moves[*node.parent]));
        placed.first_object.push_back(static_cast<std::uint32_t>(count));
        if (node.mesh) count += std::max<std::size_t>(node.instances.size(), 1);
    }
    placed.objects.reserve(count);
    placed.objects_by_instance.resize(count);

    const std::vector<std::uint32_t> hidden_from = hidden_from_rays(scene);
    const Keys still;
    const auto place = [&](std::uint32_t i, std::uint32_t item, std::optional<std::uint32_t> instance) {
        const Keys& keys = scene.motion && !scene.motion->keys.empty() ? scene.motion->keys.at(i) : still;
        Placement placement{i, item, placed.transforms[i], moves[i] || !keys.empty(), instance, keys, hidden_from[i]};
        if (instance) {
            placement.transform *= scene.nodes[i].instances[*instance];
            for (dmat4& key : placement.keys) key *= scene.nodes[i].instances[*instance];
        }
        if (!can_blur(placement)) placement.keys.clear();
        return placement;
    };
    const auto add_object = [&](std::uint32_t i, std::optional<std::uint32_t> instance) {
        placed.objects_by_instance[placed.first_object[i] + instance.value_or(0)] = placed.objects.size();
        placed.objects.push_back(place(i, scene.nodes[i].mesh.value(), instance));
    };
    for (const auto [i, kind] : ranges_by_path(scene, *placed.paths)) {
        const Node& node = scene.nodes[i];
        const std::size_t instances = node.instances.size();
        if (kind == PathRange::Kind::instances) {
            for (std::uint32_t done = 0, k = 0; done < instances; ++done, k = next_as_text(k, instances))
                add_object(i, k);
            continue;
        }
        if (node.light) placed.lamps.push_back(place(i, *node.light, {}));
        if (node.mesh && instances == 0) add_object(i, {});
    }
    return placed;
}

bool is_well_conditioned(const dmat4& transform) {
    const glm::dmat3 linear{transform};
    const double longest = std::max({glm::length(linear[0]), glm::length(linear[1]), glm::length(linear[2])});
    return longest > 1e-12 && longest < 1e12 && std::abs(glm::determinant(linear)) > 1e-8 * longest * longest * longest;
}

bool mirrors(const dmat4& transform) { return glm::determinant(glm::dmat3{transform}) < 0; }

bool collapses(const dmat4& transform) {
    const glm::dmat3 axes{transform};
    const auto in_line = [&](int a, int b) { return glm::cross(axes[a], axes[b]) == dvec3{0}; };
    return in_line(0, 1) && in_line(1, 2) && in_line(2, 0);
}

} // namespace angara::engine
