#include "scene/decal.h"

#include <algorithm>
#include <cmath>
#include <span>

#include <glm/matrix.hpp>

#include "scene/access.h"
#include "scene/conversions.h"

namespace angara::engine {
namespace {

/// Within these, the products that a projection takes of them still fit in floats.
constexpr double smallest = 1e-12, largest = 1e12;

void check_range(std::string_view name, std::optional<double> value, double low, double high) {
    if (value && !(*value >= low && *value <= high))
        fail(ErrorKind::input, "a decal's {} must be from {:g} to {:g}, not {:g}", name, low, high, *value);
}

void check_point(std::string_view name, const Point& point) {
    for (const double value : {point.x, point.y, point.z}) check_range(name, value, -largest, largest);
}

void check(const Decal& decal) {
    if (!detail::Access::pointer(decal.image)->tiles.empty())
        fail(ErrorKind::input, "a decal's image is one picture, and not a set of UDIM tiles");
    check_point("position", decal.position);
    check_point("look_at", decal.look_at);
    check_point("up", decal.up);
    if (decal.position == decal.look_at) fail(ErrorKind::input, "a decal's look_at is its own position");
    check_range("width", decal.width, smallest, largest);
    check_range("height", decal.height, smallest, largest);
    check_range("depth", decal.depth, smallest, largest);
    check_range("rotation", decal.rotation, -largest, largest);
    check_range("opacity", decal.opacity, 0, 1);
    check_range("roughness", decal.roughness, 0, 1);
    check_range("metallic", decal.metallic, 0, 1);
}

bool is_modest(const dmat4& matrix) {
    return std::ranges::all_of(std::span{&matrix[0].x, 16}, [](double entry) { return std::abs(entry) <= largest; });
}

} // namespace

const std::shared_ptr<const Bitmap>& PlacedDecal::image() const { return detail::Access::pointer(decal.image); }

void add_decal(Scene& scene, std::uint32_t node, const Decal& decal, std::optional<dmat4> to_object) {
    check(decal);
    detail::Access::pointer(decal.image);
    if (!to_object) to_object = decal.space == MapSpace::world ? glm::inverse(world_transform(scene, node)) : dmat4{1};
    // As a file would give it back.
    for (int column = 0; column < 4; ++column) (*to_object)[column].w = column == 3 ? 1 : 0;
    if (!is_modest(*to_object) || !is_modest(glm::inverse(*to_object))) {
        fail(ErrorKind::input, "\"{}\" cannot take the decal: its transform, or the decal's, has a scale of zero",
             scene.nodes[node].name);
    }
    scene.nodes[node].decals.push_back(std::make_shared<const PlacedDecal>(PlacedDecal{decal, *to_object}));
}

bool has_decals(const Scene& scene) {
    return std::ranges::any_of(scene.nodes, [](const Node& node) { return !node.decals.empty(); });
}

} // namespace angara::engine
