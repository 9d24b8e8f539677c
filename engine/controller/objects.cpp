#include "controller/objects.h"

#include <glm/matrix.hpp>
#include <tbb/parallel_sort.h>

#include "base/error.h"
#include "scene/paths.h"
#include "scene/scene.h"

namespace angara::engine {
namespace {

void sort_by_path(std::vector<Placement>& placements) {
    tbb::parallel_sort(placements, [](const Placement& a, const Placement& b) { return a.path < b.path; });
}

} // namespace

Placements place_nodes(const Scene& scene) {
    const std::vector<dmat4> transforms = world_transforms(scene);
    const std::vector<std::string> paths = node_paths(scene);
    std::vector<bool> moves(scene.nodes.size());
    Placements placed;
    if (scene.view) placed.view = transforms[*scene.view];
    for (std::uint32_t i = 0; i < scene.nodes.size(); ++i) {
        const Node& node = scene.nodes[i];
        moves[i] = node.moves || (node.parent && moves[*node.parent]);
        if (node.light) placed.lamps.push_back({paths[i], i, *node.light, transforms[i]});
        if (!node.mesh) continue;
        if (node.instances.empty()) placed.objects.push_back({paths[i], i, *node.mesh, transforms[i], moves[i]});
        for (std::size_t k = 0; k < node.instances.size(); ++k) {
            placed.objects.push_back(
                {fmt::format("{}#{}", paths[i], k), i, *node.mesh, transforms[i] * node.instances[k], moves[i]});
        }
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

bool mirrors(const dmat4& transform) { return glm::determinant(glm::dmat3{transform}) < 0; }

bool collapses(const dmat4& transform) {
    const glm::dmat3 axes{transform};
    const auto in_line = [&](int a, int b) { return glm::cross(axes[a], axes[b]) == dvec3{0}; };
    return in_line(0, 1) && in_line(1, 2) && in_line(2, 0);
}

} // namespace angara::engine
