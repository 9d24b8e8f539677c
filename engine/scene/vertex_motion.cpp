#include "scene/vertex_motion.h"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace angara::engine {
namespace {

/// How far straight lines between keys may stray from the truth: a share of the longest way of any vertex.
constexpr float most_error = 0.005f;

/// By their bits, since a position may be NaN.
bool are_same(const std::vector<vec3>& a, const std::vector<vec3>& b) {
    return a.empty() || std::memcmp(a.data(), b.data(), a.size() * sizeof(vec3)) == 0;
}

double time_of(std::size_t key, std::size_t steps) { return static_cast<double>(key) / static_cast<double>(steps); }

} // namespace

bool has_vertex_keys(const Scene& scene) {
    return scene.motion && std::ranges::any_of(scene.meshes, [](const Mesh& mesh) {
               return std::ranges::any_of(mesh.parts,
                                          [](const MeshPart& part) { return !part.geometry->keys.empty(); });
           });
}

void VertexMotion::add(double time, const Scene& scene) {
    // Nodes may take more keys.
    if (std::floor(time * most_steps) != time * most_steps && times_.size() > most_steps) return;
    times_.push_back(time);
    for (std::size_t m = 0; m < meshes_.size(); ++m) {
        for (std::size_t p = 0; p < meshes_[m].parts.size(); ++p) {
            const Geometry* then = scene.meshes[m].parts[p].geometry.get();
            if (then != meshes_[m].parts[p].geometry.get() && !are_same(then->positions, own({m, p}).positions))
                shapes_[{m, p}][time] = {then->positions, then->normals};
        }
    }
}

const std::vector<vec3>& VertexMotion::positions_at(const PartIndex& part, double time) const {
    const std::map<double, VertexKey>& shapes = shapes_.at(part);
    return shapes.contains(time) ? shapes.at(time).positions : own(part).positions;
}

bool VertexMotion::follows(const PartIndex& part, std::size_t steps) const {
    const std::vector<vec3>& opening = positions_at(part, 0);
    float error = 0, way = 0;
    for (const double time : times_) {
        const double place = time * static_cast<double>(steps);
        const std::size_t key = std::min(static_cast<std::size_t>(place), steps - 1);
        const std::vector<vec3>&before = positions_at(part, time_of(key, steps)), &truth = positions_at(part, time),
              &after = positions_at(part, time_of(key + 1, steps));
        const auto share = static_cast<float>(place - static_cast<double>(key));
        for (std::size_t i = 0; i < truth.size(); ++i) {
            const float rounding = 0x1p-21f * max_component(glm::abs(truth[i]));
            error = std::max(error, glm::distance(glm::mix(before[i], after[i], share), truth[i]) - rounding);
            way = std::max(way, glm::distance(opening[i], truth[i]));
        }
    }
    return error <= most_error * way;
}

bool VertexMotion::is_followed(std::size_t steps) const {
    return steps >= most_steps ||
           std::ranges::all_of(shapes_, [&](const auto& entry) { return follows(entry.first, steps); });
}

void VertexMotion::set_keys(Scene& now, std::size_t steps) const {
    for (const auto& [part, shapes] : shapes_) {
        std::size_t fewest = 1;
        while (fewest < std::min(steps, most_steps) && !follows(part, fewest)) fewest *= 2;
        Geometry geometry = own(part);
        for (std::size_t key = 0; key <= fewest; ++key) {
            const auto shape = shapes.find(time_of(key, fewest));
            geometry.keys.push_back(shape != shapes.end() ? shape->second
                                                          : VertexKey{geometry.positions, geometry.normals});
        }
        now.meshes[part.first].parts[part.second].geometry = std::make_shared<const Geometry>(std::move(geometry));
    }
}

} // namespace angara::engine
