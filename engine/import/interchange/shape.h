#pragma once

#include <array>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "import/interchange/budget.h"
#include "scene/mesh.h"

namespace angara::engine::interchange {

/// A file's mesh in triangles, which still knows the file's points, since skins and morphs refer to those.
struct Shape {
    struct Part {
        std::shared_ptr<const Geometry> geometry;
        /// For each vertex.
        std::vector<std::uint32_t> points;
    };

    std::string name;
    /// From the vertices' space to the file's. It holds the offset of a mesh in survey coordinates.
    dmat4 to_file{1};
    std::size_t point_count = 0;
    /// One for each material. Some may have no triangles.
    std::vector<Part> parts;
};

/// A copy that needs no `to_file`, since its vertices have taken this transform, which must not mirror.
Shape transformed(const Shape& shape, const dmat4& transform, Budget& budget);

class ShapeBuilder {
public:
    /// Which of a corner's values a part has.
    struct Layers {
        bool normals = false, colors = false;
        std::size_t uv_sets = 0;
    };

    struct Corner {
        std::uint32_t point = 0;
        vec3 normal{0};
        /// With V from the bottom.
        std::array<vec2, 2> uvs{vec2{0}, vec2{0}};
        /// sRGB.
        vec3 color{1};

        bool operator==(const Corner&) const = default;
    };

    /// `coordinates` has x, y and z for each point.
    ShapeBuilder(std::string name, std::span<const double> coordinates, Budget& budget);

    /// Returns its place among the parts.
    std::uint32_t add_part(const Layers& layers);

    /// Of three or more corners. Each of `hole_starts`, in rising order, is where the outline of a hole begins among
    /// them. Throws an input error for a point that does not exist.
    void add_face(std::uint32_t part, std::span<const Corner> corners, std::span<const std::size_t> hole_starts = {});

    Shape finish();

private:
    static constexpr std::uint32_t none = ~0U;

    struct OpenPart {
        Layers layers;
        Geometry geometry;
        std::vector<std::uint32_t> points;
    };

    struct Vertex {
        Corner corner;
        std::uint32_t part = 0, index = 0;
        /// The one before it in `vertices_` that lies on the same point.
        std::uint32_t earlier = none;
    };

    std::uint32_t vertex_for(std::uint32_t part, const Corner& corner);

    Budget& budget_;
    Shape shape_;
    std::vector<dvec3> points_;
    std::vector<OpenPart> parts_;
    std::vector<Vertex> vertices_;
    /// For each point, its last in `vertices_`.
    std::vector<std::uint32_t> latest_;
    /// Of the current face.
    std::vector<std::uint32_t> face_;
    std::vector<vec3> outline_;
};

} // namespace angara::engine::interchange
