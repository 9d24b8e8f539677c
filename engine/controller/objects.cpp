#include "controller/objects.h"

#include <algorithm>
#include <cmath>

#include <glm/matrix.hpp>
#include <tbb/parallel_sort.h>

#include "base/error.h"
#include "scene/motion.h"
#include "scene/paths.h"

namespace angara::engine {
namespace {

/// Kernels invert its transform at every time, and take its front to stay its front.
bool can_blur(const Placement& placement) {
    return std::ranges::all_of(placement.keys, [&](const dmat4& key) {
        return is_well_conditioned(key) && mirrors(key) == mirrors(placement.transform);
    });
}

void sort_by_path(std::vector<Placement>& placements) {
    tbb::parallel_sort(placements, [](const Placement& a, const Placement& b) { return a.path < b.path; });
}

} // namespace

Placements place_nodes(const Scene& scene) {
    const std::vector<dmat4> transforms = world_transforms(scene);
    const std::vector<std::string> paths = node_paths(scene);
    std::vector<bool> moves(scene.nodes.size());
    const Keys still;
    Placements placed;
    if (scene.view) placed.view = transforms[*scene.view];
    for (std::uint32_t i = 0; i < scene.nodes.size(); ++i) {
        const Node& node = scene.nodes[i];
        moves[i] = node.moves || (node.parent && moves[*node.parent]);
        const Keys& keys = scene.motion && !scene.motion->keys.empty() ? scene.motion->keys.at(i) : still;
        const auto place = [&](std::uint32_t item, std::optional<std::uint32_t> instance) {
            Placement placement{paths[i], i, item, transforms[i], moves[i] || !keys.empty(), instance, keys};
            if (instance) {
                placement.path += fmt::format("#{}", *instance);
                placement.transform *= node.instances[*instance];
                for (dmat4& key : placement.keys) key *= node.instances[*instance];
            }
            if (!can_blur(placement)) placement.keys.clear();
            return placement;
        };
        if (node.light) placed.lamps.push_back(place(*node.light, {}));
        if (!node.mesh) continue;
        if (node.instances.empty()) placed.objects.push_back(place(*node.mesh, {}));
        for (std::uint32_t k = 0; k < node.instances.size(); ++k) placed.objects.push_back(place(*node.mesh, k));
    }
    sort_by_path(placed.objects);
    sort_by_path(placed.lamps);
    return placed;
}

std::string_view top_level_path(std::string_view path) {
    std::size_t end = 1;
    while (end < path.size() && path[end] != '/' && path[end] != '#') end += path[end] == '\\' ? 2 : 1;
    return path.substr(0, end);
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
