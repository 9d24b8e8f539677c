#include "scene/shapes.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace angara::engine {
namespace {

constexpr float pi = std::numbers::pi_v<float>;

struct Vertex {
    vec3 position, normal;
    vec2 uv;
};

/// Seen from the front, columns run to the right and rows upwards. Triangles with a repeated corner are left out.
template <typename VertexAt>
void add_grid(Geometry& geometry, std::size_t columns, std::size_t rows, const VertexAt& vertex_at) {
    const std::size_t first = geometry.positions.size();
    for (std::size_t row = 0; row < rows; ++row) {
        for (std::size_t column = 0; column < columns; ++column) {
            const Vertex vertex = vertex_at(column, row);
            geometry.positions.push_back(vertex.position);
            geometry.normals.push_back(vertex.normal);
            geometry.uvs[0].push_back(vertex.uv);
        }
    }
    const auto add = [&](std::size_t a, std::size_t b, std::size_t c) {
        const std::vector<vec3>& p = geometry.positions;
        if (p[a] != p[b] && p[b] != p[c] && p[c] != p[a]) geometry.triangles.emplace_back(a, b, c);
    };
    for (std::size_t row = 0; row + 1 < rows; ++row) {
        for (std::size_t column = 0; column + 1 < columns; ++column) {
            const std::size_t corner = first + row * columns + column;
            const std::size_t before = geometry.triangles.size();
            add(corner, corner + 1, corner + columns + 1);
            add(corner, corner + columns + 1, corner + columns);
            if (const std::size_t count = geometry.triangles.size() - before)
                geometry.polygon_triangles.push_back(count);
        }
    }
}

float fraction(std::size_t step, std::size_t steps) { return static_cast<float>(step) / static_cast<float>(steps); }

/// The sine and cosine of `step / steps` of a turn. The last step has the same bits as the first.
vec2 on_circle(std::size_t step, std::size_t steps) {
    const float angle = 2 * pi * fraction(step % steps, steps);
    return {std::sin(angle), std::cos(angle)};
}

struct CurvePoint {
    vec2 point, normal;
};
using Curve = std::vector<CurvePoint>;

vec2 normal_of(const vec2& direction) { return glm::normalize(vec2{direction.y, -direction.x}); }

/// A quadratic Bezier curve from one edge to the next, with the corner as its control point.
void add_corner(Curve& curve, const vec2& before, const ProfileCorner& corner, const vec2& after, int segments) {
    const auto towards = [&](const vec2& other) {
        const float share = corner.rounding / glm::distance(corner.point, other);
        // Neighbours that meet in the middle must agree on it to the bit.
        return share < 0.499f ? corner.point + (other - corner.point) * share : 0.5f * (corner.point + other);
    };
    const vec2 start = towards(before), end = towards(after);
    const vec2 first_normal = normal_of(corner.point - before), last_normal = normal_of(after - corner.point);
    const float cosine = std::min(glm::dot(first_normal, last_normal), 1.0f);
    const bool is_sharp = start == corner.point || end == corner.point || cosine < -0.9999f;
    curve.push_back({is_sharp ? corner.point : start, first_normal});
    const int steps = is_sharp ? 1 : 2 + static_cast<int>(std::acos(cosine) / (2 * pi) * static_cast<float>(segments));
    for (int step = 1; step < steps; ++step) {
        const float t = fraction(step, steps);
        const vec2 a = glm::mix(start, corner.point, t), b = glm::mix(corner.point, end, t);
        curve.push_back({glm::mix(a, b, t), normal_of((1 - t) * (corner.point - start) + t * (end - corner.point))});
    }
    curve.push_back({is_sharp ? corner.point : end, last_normal});
}

Curve round_off(std::vector<ProfileCorner> corners, int segments) {
    const auto same_point = [](const ProfileCorner& a, const ProfileCorner& b) { return a.point == b.point; };
    corners.erase(std::unique(corners.begin(), corners.end(), same_point), corners.end());
    if (corners.size() < 2) return {};
    Curve curve{{corners[0].point, normal_of(corners[1].point - corners[0].point)}};
    for (std::size_t i = 1; i + 1 < corners.size(); ++i) {
        add_corner(curve, corners[i - 1].point, corners[i], corners[i + 1].point, segments);
    }
    curve.push_back({corners.back().point, curve.back().normal});
    return curve;
}

/// V for each point: 1 at the start and 0 at the end, by length.
std::vector<float> v_along(const Curve& curve) {
    std::vector<float> v(curve.size());
    for (std::size_t i = 1; i < curve.size(); ++i) v[i] = v[i - 1] + glm::distance(curve[i - 1].point, curve[i].point);
    const float length = v.empty() ? 1 : v.back();
    for (float& value : v) value = 1 - value / length;
    return v;
}

Geometry revolve(const Curve& curve, int segments) {
    const std::vector<float> v = v_along(curve);
    Geometry geometry;
    add_grid(geometry, segments + 1, curve.size(), [&](std::size_t column, std::size_t row) {
        const vec2 outward = on_circle(column, segments);
        const auto turn = [&](const vec2& flat) { return vec3{flat.x * outward.x, flat.y, flat.x * outward.y}; };
        return Vertex{turn(curve[row].point), turn(curve[row].normal), {fraction(column, segments), v[row]}};
    });
    return geometry;
}

/// Where a box's faces have grid lines along one axis. Each face holds half of a rounded edge.
std::vector<float> box_lines(float half, float rounding) {
    constexpr int steps = 6;
    std::vector<float> lines{-half, half};
    for (int step = 0; step < steps && rounding > 0; ++step) {
        const float line = half - rounding + rounding * std::tan(pi / 4 * fraction(step, steps));
        lines.insert(lines.end(), {-line, line});
    }
    std::sort(lines.begin(), lines.end());
    return lines;
}

} // namespace

Geometry make_lathe(const std::vector<ProfileCorner>& profile, int segments) {
    return revolve(round_off(profile, segments), segments);
}

Geometry make_sphere(float radius, int segments) {
    const std::size_t rings = std::max(segments / 2, 2);
    Curve curve;
    for (std::size_t ring = 0; ring <= rings; ++ring) {
        const vec2 normal = ring == rings ? vec2{0, 1} : on_circle(ring, 2 * rings) * vec2{1, -1};
        curve.push_back({radius * normal, normal});
    }
    return revolve(curve, segments);
}

Geometry make_cylinder(float bottom_radius, float top_radius, float height, float rounding, int segments) {
    const float top = height / 2;
    return make_lathe({{{0, -top}}, {{bottom_radius, -top}, rounding}, {{top_radius, top}, rounding}, {{0, top}}},
                      segments);
}

Geometry make_torus(float radius, float tube_radius, int segments) {
    const std::size_t rings = std::max(segments / 2, 3);
    Curve curve;
    for (std::size_t ring = 0; ring <= rings; ++ring) {
        const vec2 normal = on_circle(ring, rings) * vec2{1, -1};
        curve.push_back({vec2{radius, 0} + tube_radius * normal, normal});
    }
    return revolve(curve, segments);
}

Geometry make_box(const vec3& size, float rounding) {
    const vec3 half = size / 2.0f;
    rounding = std::min({rounding, half.x, half.y, half.z});
    Geometry geometry;
    for (const vec3& normal :
         {vec3{1, 0, 0}, vec3{-1, 0, 0}, vec3{0, 1, 0}, vec3{0, -1, 0}, vec3{0, 0, 1}, vec3{0, 0, -1}}) {
        const vec3 up = normal.y == 0 ? vec3{0, 1, 0} : vec3{0, 0, -normal.y}, right = glm::cross(up, normal);
        const vec2 extent{glm::dot(glm::abs(right), half), glm::dot(glm::abs(up), half)};
        const std::vector<float> xs = box_lines(extent.x, rounding), ys = box_lines(extent.y, rounding);
        add_grid(geometry, xs.size(), ys.size(), [&](std::size_t column, std::size_t row) {
            const vec3 point = normal * half + right * xs[column] + up * ys[row];
            const vec3 core = glm::clamp(point, rounding - half, half - rounding);
            const vec3 outward = point == core ? normal : glm::normalize(point - core);
            return Vertex{core + rounding * outward, outward, 0.5f + 0.5f * vec2{xs[column], -ys[row]} / extent};
        });
    }
    return geometry;
}

Geometry make_plane(const vec2& size) {
    Geometry geometry;
    add_grid(geometry, 2, 2, [&](std::size_t column, std::size_t row) {
        const vec2 uv{column, 1 - row}, point = (uv - 0.5f) * size;
        return Vertex{{point.x, 0, point.y}, {0, 1, 0}, uv};
    });
    return geometry;
}

Geometry make_faded_plane(const vec2& size, const std::vector<float>& opacities) {
    const auto side = static_cast<std::uint32_t>(std::sqrt(opacities.size()));
    Geometry grid;
    for (std::uint32_t i = 0; i < side * side; ++i) {
        const glm::uvec2 cell{i % side, i / side};
        const vec2 at = size * (vec2{cell} / static_cast<float>(side - 1) - 0.5f);
        grid.positions.emplace_back(at.x, 0, at.y);
        grid.colors.emplace_back(1, 1, 1, opacities[i]);
        if (cell.x + 1 == side || cell.y + 1 == side) continue;
        grid.triangles.emplace_back(i, i + side, i + side + 1);
        grid.triangles.emplace_back(i, i + side + 1, i + 1);
    }
    return grid;
}

Geometry make_disc(float radius, int segments) {
    Geometry geometry = make_lathe({{{radius, 0}}, {{0, 0}}}, segments);
    for (std::size_t i = 0; i < geometry.positions.size(); ++i) {
        geometry.uvs[0][i] = 0.5f + vec2{geometry.positions[i].x, geometry.positions[i].z} / (2 * radius);
    }
    return geometry;
}

Geometry make_backdrop(const vec3& size, float rounding) {
    constexpr int segments = 128;
    const float back = -size.z / 2;
    const Curve curve = round_off({{{-back, 0}}, {{back, 0}, rounding}, {{back, size.y}}}, segments);
    const std::vector<float> v = v_along(curve);
    Geometry geometry;
    add_grid(geometry, 2, curve.size(), [&](std::size_t column, std::size_t row) {
        const auto u = static_cast<float>(column);
        const CurvePoint& at = curve[row];
        return Vertex{{(u - 0.5f) * size.x, at.point.y, at.point.x}, {0, at.normal.y, at.normal.x}, {u, v[row]}};
    });
    return geometry;
}

} // namespace angara::engine
