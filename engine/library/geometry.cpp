// The public Transform, Camera and Mesh.

#include <cmath>

#include <glm/ext/matrix_transform.hpp>

#include "angara/mesh.h"
#include "import/repair.h"
#include "library/vertex_arrays.h"
#include "scene/curves.h"
#include "scene/lens.h"
#include "scene/orientation.h"
#include "scene/shapes.h"

namespace angara {

using namespace detail;

engine::dmat4 detail::to_engine(const Transform& transform) {
    engine::dmat4 matrix{1};
    for (int row = 0; row < 3; ++row) {
        for (int column = 0; column < 4; ++column) matrix[column][row] = transform.rows[row][column];
    }
    return matrix;
}

Transform detail::to_public(const engine::dmat4& matrix) {
    Transform transform;
    for (int row = 0; row < 3; ++row) {
        for (int column = 0; column < 4; ++column) transform.rows[row][column] = matrix[column][row];
    }
    return transform;
}

Transform Transform::translation(const Point& offset) {
    return {{{{1, 0, 0, offset.x}, {0, 1, 0, offset.y}, {0, 0, 1, offset.z}}}};
}

Transform Transform::scale(double x, double y, double z) { return {{{{x, 0, 0, 0}, {0, y, 0, 0}, {0, 0, z, 0}}}}; }

Transform Transform::rotation(const Point& axis, double degrees) {
    if (!std::isnormal(glm::length(to_engine(axis)))) refuse("the axis of a rotation needs a finite length above 0");
    return to_public(glm::rotate(engine::dmat4{1}, glm::radians(degrees), to_engine(axis)));
}

Transform Transform::look_at(const Point& from, const Point& target, const Point& up) {
    const engine::dvec3 forward = to_engine(target) - to_engine(from);
    if (!std::isnormal(glm::length(forward))) refuse("look_at needs two finite points that differ");
    return to_public(engine::facing(to_engine(from), forward, to_engine(up)));
}

Transform Transform::operator*(const Transform& first) const { return to_public(to_engine(*this) * to_engine(first)); }

Camera Camera::resolved(double picture_aspect) const { return engine::resolve_lens(*this, picture_aspect); }

Vec3 Camera::panorama_direction(const Vec2& place, double picture_aspect) const {
    const engine::vec3 direction{engine::panorama_direction(*this, {place.x, place.y}, picture_aspect)};
    return {direction.x, direction.y, direction.z};
}

Vec2 Camera::panorama_place(const Vec3& direction, double picture_aspect) const {
    const engine::vec2 place{engine::panorama_place(*this, {direction.x, direction.y, direction.z}, picture_aspect)};
    return {place.x, place.y};
}

namespace {

std::shared_ptr<const engine::Geometry> checked_geometry(const MeshView& data) {
    const auto geometry = std::make_shared<engine::Geometry>(
        engine::Geometry{.positions = to_engine_array(data.positions),
                         .triangles = to_engine_array(data.triangles),
                         .normals = to_engine_array(data.normals),
                         .tangents = to_engine_array(data.tangents),
                         .uvs = {to_engine_array(data.uvs), to_engine_array(data.second_uvs)},
                         .colors = to_engine_array(data.colors),
                         .attributes = data.attributes != nullptr ? *data.attributes : NamedAttributes{},
                         .radii = {data.radii.begin(), data.radii.end()},
                         .strand_sizes = {data.strand_sizes.begin(), data.strand_sizes.end()},
                         .basis = checked_enum<CurveBasis>("basis of curves", data.basis, CurveBasis::b_spline)});
    engine::spread_over_positions(*geometry);
    for (std::size_t i = 0; i < data.positions.size(); ++i) {
        if (!is_finite(geometry->positions[i])) refuse("mesh \"new\": the position of vertex {} is not finite", i);
    }
    if (!data.tangents.empty() && data.normals.empty()) refuse("mesh \"new\": it has tangents, but no normals");
    engine::validate(engine::Scene{.meshes = {{"new", {{geometry}}}}});
    engine::repair(*geometry);
    return geometry;
}

float positive(std::string_view what, float value) {
    if (!(value > 0 && std::isfinite(value))) refuse("{} is {}; it must be above 0", what, value);
    return value;
}

} // namespace

Mesh::Mesh(const MeshData& data)
    : Mesh(from_view({data.positions, data.triangles, data.normals, data.uvs, data.colors, data.tangents,
                      data.second_uvs, &data.attributes, data.radii, data.strand_sizes, data.basis})) {}

Mesh Mesh::from_view(const MeshView& view) { return Access::wrap<Mesh>(checked_geometry(view)); }

MeshView Mesh::view() const {
    const engine::Geometry& own = Access::state(*this);
    return {public_view<Vec3>(own.positions),
            public_view<std::array<std::uint32_t, 3>>(own.triangles),
            public_view<Vec3>(own.normals),
            public_view<Vec2>(own.uvs[0]),
            public_view<Vec4>(own.colors),
            public_view<Vec4>(own.tangents),
            public_view<Vec2>(own.uvs[1]),
            &own.attributes,
            own.radii,
            own.strand_sizes,
            own.basis};
}

bool Mesh::operator==(const Mesh& other) const { return Access::pointer(*this) == Access::pointer(other); }

Mesh Mesh::sphere(float radius) {
    return Access::make<Mesh>(engine::make_sphere(positive("a sphere's radius", radius), 96));
}

Mesh Mesh::box(const Vec3& size) {
    constexpr std::string_view side = "a box's side";
    return Access::make<Mesh>(
        engine::make_box({positive(side, size.x), positive(side, size.y), positive(side, size.z)}, 0));
}

Mesh Mesh::plane(float size_x, float size_z) {
    constexpr std::string_view side = "a plane's side";
    return Access::make<Mesh>(engine::make_plane({positive(side, size_x), positive(side, size_z)}));
}

} // namespace angara
