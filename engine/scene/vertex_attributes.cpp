#include "scene/vertex_attributes.h"

#include <algorithm>

namespace angara::engine {

VertexValues vertex_attribute(const Geometry& geometry, const std::string& name) {
    if (const auto own = geometry.attributes.find(name); own != geometry.attributes.end())
        return {static_cast<std::size_t>(own->second.width), own->second.values};
    if (name == "color") return vertex_values(geometry.colors);
    if (name == "uv0" || name == "uv1") return vertex_values(geometry.uvs.at(name == "uv0" ? 0 : 1));
    return {};
}

GeneratedSpace::GeneratedSpace(const Bounds& box) {
    for (int axis = 0; axis < 3 && !box.empty(); ++axis) {
        // Blender gives a flat axis the size 2, and none less than this.
        constexpr double least_size = 2e-5;
        const double low = box.low[axis], high = box.high[axis];
        scale[axis] = 1 / (low == high ? 2 : std::max(high - low, least_size));
        offset[axis] = 0.5 - 0.5 * (low + high) * scale[axis];
    }
}

AttributeValues GeneratedSpace::attribute_for(std::span<const vec3> positions) const {
    AttributeValues attribute{3};
    attribute.values.reserve(3 * positions.size());
    for (const vec3& position : positions) {
        const vec3 point = is_finite(position) ? (*this)(position) : vec3{0};
        attribute.values.insert(attribute.values.end(), {point.x, point.y, point.z});
    }
    return attribute;
}

Bounds finite_box(std::span<const vec3> points) {
    Bounds box;
    for (const vec3& point : points) {
        if (is_finite(point)) box.grow(point);
    }
    return box;
}

} // namespace angara::engine
