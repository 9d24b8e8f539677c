#include "dataset/model_file.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include <fmt/core.h>
#include <glm/gtc/matrix_inverse.hpp>

#include "controller/objects.h"
#include "scene/texture_lookup.h"

namespace angara::engine {
namespace {

using Color = std::array<std::uint8_t, 3>;

struct PlyMesh {
    std::vector<vec3> positions, normals;
    std::vector<Color> colors;
    std::vector<uvec3> triangles;
};

Color color_at(const Geometry& geometry, const InputSource& base, std::uint32_t vertex) {
    vec3 color = base.graph ? vec3{0.5f} : base.factor;
    if (base.texture && !base.graph) {
        const std::vector<vec2>& uvs = geometry.uvs.at(base.texture->uv_set != 0 && !geometry.uvs[1].empty() ? 1 : 0);
        color = base.offset + color * vec3{sample_texture(*base.texture, uvs.empty() ? vec2{0} : uvs[vertex])};
    }
    if (!geometry.colors.empty()) color *= vec3{geometry.colors[vertex]};
    const auto encoded = [](float value) {
        return static_cast<std::uint8_t>(std::lround(255 * linear_to_srgb(value > 0 ? std::min(value, 1.0f) : 0)));
    };
    return {encoded(color.r), encoded(color.g), encoded(color.b)};
}

/// Without the vertices that no triangle has, and the triangles that are not finite.
void add_part(PlyMesh& mesh, const PlacedPart& part) {
    const Geometry& geometry = *part.geometry;
    const InputSource base = part.material->source(Input::base_color);
    const glm::mat3 to_normals{glm::inverseTranspose(glm::dmat3{part.to_world})};
    const bool is_mirrored = mirrors(part.to_world);
    constexpr std::uint32_t unused = ~0U;
    std::vector<std::uint32_t> numbers(geometry.positions.size(), unused);
    for (std::uint32_t triangle = 0; triangle < geometry.triangles.size(); ++triangle) {
        const std::array<dvec3, 3> points = part.corners(triangle);
        const vec3 area{area_vector(points)};
        if (!std::isfinite(area.x + area.y + area.z)) continue;
        uvec3 corners = geometry.triangles[triangle];
        if (is_mirrored) std::swap(corners.y, corners.z);
        for (int corner = 0; corner < 3; ++corner) {
            const std::uint32_t vertex = corners[corner];
            if (numbers[vertex] == unused) {
                numbers[vertex] = mesh.positions.size();
                mesh.positions.emplace_back(millimetres_per_metre * points.at(corner));
                mesh.normals.push_back(geometry.normals.empty() ? vec3{0} : to_normals * geometry.normals[vertex]);
                mesh.colors.push_back(color_at(geometry, base, vertex));
            }
            corners[corner] = numbers[vertex];
            if (geometry.normals.empty()) mesh.normals[corners[corner]] += area;
        }
        mesh.triangles.push_back(corners);
    }
}

std::string encode_ply(const PlyMesh& mesh) {
    static_assert(std::endian::native == std::endian::little);
    std::string bytes = fmt::format("ply\nformat binary_little_endian 1.0\nelement vertex {}\n"
                                    "property float x\nproperty float y\nproperty float z\n"
                                    "property float nx\nproperty float ny\nproperty float nz\n"
                                    "property uchar red\nproperty uchar green\nproperty uchar blue\n"
                                    "element face {}\nproperty list uchar int vertex_indices\nend_header\n",
                                    mesh.positions.size(), mesh.triangles.size());
    const auto append = [&](const auto&... values) {
        (bytes.append(reinterpret_cast<const char*>(&values), sizeof values), ...);
    };
    for (std::size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
        const dvec3 normal{mesh.normals[vertex]};
        const double length = glm::length(normal);
        append(mesh.positions[vertex], length > 0 && std::isfinite(length) ? vec3{normal / length} : vec3{0, 1, 0},
               mesh.colors[vertex]);
    }
    for (const uvec3& corners : mesh.triangles) append(std::uint8_t{3}, corners);
    return bytes;
}

/// Har-Peled 2001, "A Practical Approach for Computing the Diameter of a Point Set": pairs of boxes of a k-d tree are
/// split for as long as they could hold a greater distance than the greatest so far.
class DiameterSearch {
public:
    explicit DiameterSearch(std::span<vec3> points) {
        build(points);
        // Two farthest points in turn are nearly always the answer, which then only has to be proved.
        vec3 from = points.front();
        for (int turn = 0; turn < 3; ++turn) {
            const vec3 to = std::ranges::max(points, {}, [&](const vec3& point) { return squared(point - from); });
            best_ = std::max(best_, squared(to - std::exchange(from, to)));
        }
        visit(cells_.front(), cells_.front());
    }

    double diameter() const { return std::sqrt(best_); }

private:
    struct Cell {
        std::span<const vec3> points;
        Bounds box;
        /// Into the cells; 0 for a leaf.
        std::array<std::size_t, 2> halves{};
    };

    static double squared(const dvec3& offset) { return glm::dot(offset, offset); }

    std::size_t build(std::span<vec3> points) {
        const std::size_t index = cells_.size();
        Bounds box;
        for (const vec3& point : points) box.grow(point);
        cells_.push_back({points, box});
        constexpr std::size_t leaf_points = 8;
        if (points.size() <= leaf_points) return index;
        const vec3 size = box.size();
        const int axis = size.x == max_component(size) ? 0 : size.y >= size.z ? 1 : 2;
        const std::size_t half = points.size() / 2;
        std::ranges::nth_element(points, points.begin() + half, {}, [axis](const vec3& point) { return point[axis]; });
        const std::array halves{build(points.first(half)), build(points.subspan(half))};
        cells_[index].halves = halves;
        return index;
    }

    void visit(const Cell& a, const Cell& b) {
        if (squared(glm::max(a.box.high - b.box.low, b.box.high - a.box.low)) <= best_) return;
        const bool splits_a = a.points.size() >= b.points.size();
        if (const Cell& larger = splits_a ? a : b; larger.halves[0] != 0) {
            for (const std::size_t half : larger.halves) visit(cells_[half], splits_a ? b : a);
            return;
        }
        for (const vec3& p : a.points) {
            for (const vec3& q : b.points) best_ = std::max(best_, squared(p - q));
        }
    }

    std::vector<Cell> cells_;
    /// Squared.
    double best_ = 0;
};

} // namespace

ModelFile make_model_file(std::span<const PlacedPart> parts) {
    PlyMesh mesh;
    for (const PlacedPart& part : parts) add_part(mesh, part);
    return {encode_ply(mesh), diameter_of(std::move(mesh.positions))};
}

double diameter_of(std::vector<vec3> points) {
    // Meshes repeat their vertices along seams, and some at every triangle.
    std::ranges::sort(points, {}, [](const vec3& point) { return std::array{point.x, point.y, point.z}; });
    points.erase(std::unique(points.begin(), points.end()), points.end());
    return points.empty() ? 0 : DiameterSearch{points}.diameter();
}

} // namespace angara::engine
