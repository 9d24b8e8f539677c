#include "import/interchange/shape.h"

#include "import/classic_material.h"
#include "import/interchange/holes.h"
#include "import/polygon_mesh.h"
#include "import/repair.h"
#include "scene/polygon.h"

namespace angara::engine::interchange {

Shape transformed(const Shape& shape, const dmat4& transform, Budget& budget) {
    const glm::dmat3 for_normals = glm::transpose(glm::inverse(glm::dmat3{transform}));
    Shape copy = shape;
    copy.to_file = dmat4{1};
    for (Shape::Part& part : copy.parts) {
        budget.reserve(1 + part.points.size() + part.geometry->triangles.size(), sizeof(ShapeBuilder::Corner));
        Geometry geometry = *part.geometry;
        for (vec3& position : geometry.positions) position = transform * glm::dvec4{position, 1};
        for (vec3& normal : geometry.normals) normal = glm::normalize(for_normals * dvec3{normal});
        repair(geometry);
        part.geometry = std::make_shared<const Geometry>(std::move(geometry));
    }
    return copy;
}

ShapeBuilder::ShapeBuilder(std::string name, std::span<const double> coordinates, Budget& budget)
    : budget_(budget), shape_{std::move(name)} {
    budget.reserve(coordinates.size(), sizeof(double));
    points_.reserve(coordinates.size() / 3);
    for (std::size_t i = 0; i + 2 < coordinates.size(); i += 3)
        points_.emplace_back(coordinates[i], coordinates[i + 1], coordinates[i + 2]);
    shape_.point_count = points_.size();
    latest_.resize(points_.size(), none);
}

std::uint32_t ShapeBuilder::add_part(const Layers& layers) {
    budget_.reserve(1, sizeof(OpenPart));
    parts_.push_back({layers});
    return parts_.size() - 1;
}

std::uint32_t ShapeBuilder::vertex_for(std::uint32_t part, const Corner& corner) {
    if (corner.point >= points_.size())
        fail(ErrorKind::input, "index {} is past its {} vertices", corner.point, points_.size());
    // The tip of a cone has a vertex for each face, and searching them all would take quadratic time.
    constexpr int longest_search = 32;
    std::uint32_t& latest = latest_[corner.point];
    int steps = 0;
    for (std::uint32_t i = latest; i != none && steps < longest_search; i = vertices_[i].earlier, ++steps) {
        if (vertices_[i].part == part && vertices_[i].corner == corner) return vertices_[i].index;
    }

    budget_.reserve(1, sizeof(Corner));
    auto& [layers, geometry, points] = parts_[part];
    vertices_.push_back({corner, part, static_cast<std::uint32_t>(points.size()), latest});
    latest = vertices_.size() - 1;
    points.push_back(corner.point);
    if (layers.normals) geometry.normals.push_back(corner.normal);
    for (std::size_t set = 0; set < layers.uv_sets; ++set) geometry.uvs.at(set).push_back(flip_v(corner.uvs.at(set)));
    if (layers.colors) geometry.colors.emplace_back(decode_srgb(corner.color), 1);
    return vertices_.back().index;
}

void ShapeBuilder::add_face(std::uint32_t part, std::span<const Corner> corners,
                            std::span<const std::size_t> hole_starts) {
    budget_.reserve(corners.size(), sizeof(uvec3));
    face_.clear();
    outline_.clear();
    for (const Corner& corner : corners) {
        face_.push_back(vertex_for(part, corner));
        outline_.emplace_back(points_[corner.point] - points_[corners[0].point]);
    }
    const std::vector<uvec3> triangles =
        hole_starts.empty() ? triangulate(outline_) : triangulate_with_holes(outline_, hole_starts, budget_);
    Geometry& geometry = parts_[part].geometry;
    for (const uvec3& t : triangles) geometry.triangles.emplace_back(face_[t.x], face_[t.y], face_[t.z]);
    // Subdivision cannot take a face with holes whole.
    std::vector<std::uint32_t>& polygons = geometry.polygon_triangles;
    if (hole_starts.empty()) {
        polygons.push_back(triangles.size());
    } else {
        polygons.insert(polygons.end(), triangles.size(), 1);
    }
}

Shape ShapeBuilder::finish() {
    if (vertices_.empty()) points_.clear();
    // A point that no face uses, such as a surveyor's at the origin, must not decide where the mesh lies.
    for (std::size_t i = 0; i < points_.size(); ++i) {
        if (latest_[i] == none) points_[i] = points_[vertices_[0].corner.point];
    }
    PolygonMesh centred{.positions = std::move(points_)};
    shape_.to_file = recentre(centred);
    for (OpenPart& part : parts_) {
        part.geometry.positions.reserve(part.points.size());
        for (const std::uint32_t point : part.points) part.geometry.positions.emplace_back(centred.positions[point]);
        drop_trivial_polygons(part.geometry);
        repair(part.geometry);
        shape_.parts.push_back({std::make_shared<const Geometry>(std::move(part.geometry)), std::move(part.points)});
    }
    return std::move(shape_);
}

} // namespace angara::engine::interchange
