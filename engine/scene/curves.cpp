#include "scene/curves.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include <glm/vector_relational.hpp>
#include <tbb/parallel_for.h>

#include "base/error.h"
#include "scene/hull.h"
#include "scene/once_for_geometry.h"
#include "shared/nodes/hash.h"

namespace angara::engine {
namespace {

using glm::dvec4;

/// Beyond it, the products that traversal forms in a turned box may overflow.
constexpr float largest_coordinate = 1e12f;

/// The most radians between two pieces. Only a thick strand shows its outline.
constexpr double thin_turn = 0.2, thick_turn = 0.08;
/// Of a thick strand's radius, over the length of its span.
constexpr double thick_share = 0.02;
/// Boxes fit long pieces that cross each other badly. Those are cut too, but not below this many radii, and into no
/// more than these for each span and in all.
constexpr double shortest_piece = 32, pieces_per_span = 4, pieces_for_length = 1 << 21;
constexpr double most_pieces_in_span = 32;

/// A cubic Bézier curve of centres and radii.
using Bezier = std::array<dvec4, 4>;

Bezier span_of(const Geometry& geometry, std::span<const vec3> positions, const CurvePiece& piece) {
    const auto at = [&](std::size_t i) { return dvec4{positions[i], geometry.radii[i]}; };
    const dvec4 b = at(piece.position), c = at(piece.position + 1);
    if (geometry.basis == CurveBasis::linear) return {b, (2.0 * b + c) / 3.0, (b + 2.0 * c) / 3.0, c};
    if (geometry.basis == CurveBasis::catmull_rom) {
        // Blender repeats a strand's ends.
        const dvec4 a = piece.in_first_span ? b : at(piece.position - 1);
        const dvec4 d = piece.in_last_span ? c : at(piece.position + 2);
        return {b, b + (c - a) / 6.0, c - (d - b) / 6.0, c};
    }
    return {piece.in_first_span ? b : (at(piece.position - 1) + 4.0 * b + c) / 6.0, (2.0 * b + c) / 3.0,
            (b + 2.0 * c) / 3.0, piece.in_last_span ? c : (b + 4.0 * c + at(piece.position + 2)) / 6.0};
}

vec4 sphere_at(const Bezier& span, double t) {
    const double u = 1 - t;
    const dvec4 sphere = u * u * (u * span[0] + 3 * t * span[1]) + t * t * (3 * u * span[2] + t * span[3]);
    return {dvec3{sphere}, std::max(sphere.w, 0.0)};
}

/// Between the legs of its polygon, which turns at least as much as the curve.
double turn_of(const Bezier& span) {
    double turn = 0;
    for (std::size_t i = 1; i < 3; ++i) {
        const dvec4 before = span.at(i) - span.at(i - 1), after = span.at(i + 1) - span.at(i);
        const double lengths = std::sqrt(glm::dot(before, before) * glm::dot(after, after));
        if (lengths > 0) turn += std::acos(std::clamp(glm::dot(before, after) / lengths, -1.0, 1.0));
    }
    return turn;
}

std::uint8_t count_pieces(const Bezier& span, double longest) {
    const double length = glm::distance(dvec3{span[0]}, dvec3{span[3]}), radius = std::max(span[0].w, span[3].w);
    const double for_turn = turn_of(span) / (radius > thick_share * length ? thick_turn : thin_turn);
    const double for_length = length / std::max(longest, shortest_piece * radius);
    const double count = std::fmax(std::ceil(for_turn), std::round(for_length));
    return static_cast<std::uint8_t>(count > 1 ? std::min(count, most_pieces_in_span) : 1);
}

std::vector<CurvePiece> spans_of(const Geometry& geometry) {
    std::vector<CurvePiece> spans;
    spans.reserve(geometry.positions.size());
    std::uint32_t first = 0;
    for (const std::uint32_t size : geometry.strand_sizes) {
        for (std::uint32_t i = 0; i + 1 < size; ++i) spans.push_back({first + i, 0, 1, i == 0, i + 2 == size});
        first += size;
    }
    return spans;
}

/// 0 where it is not finite.
double span_length(const Geometry& geometry, std::size_t position) {
    const double length = glm::distance(dvec3{geometry.positions[position]}, dvec3{geometry.positions[position + 1]});
    return std::isfinite(length) ? length : 0;
}

template <typename Value>
void spread(std::vector<Value>& values, std::size_t width, std::span<const std::uint32_t> strand_sizes) {
    if (values.size() != width * strand_sizes.size()) return;
    std::vector<Value> all;
    for (std::size_t strand = 0; strand < strand_sizes.size(); ++strand) {
        const std::span<const Value> own = std::span{values}.subspan(strand * width, width);
        for (std::uint32_t i = 0; i < strand_sizes[strand]; ++i) all.insert(all.end(), own.begin(), own.end());
    }
    values = std::move(all);
}

std::uint64_t positions_in_strands(const Geometry& geometry) {
    return std::accumulate(geometry.strand_sizes.begin(), geometry.strand_sizes.end(), std::uint64_t{0});
}

/// The corners of a box for each upright column of a grid.
std::vector<vec3> make_outline(const Geometry& geometry) {
    constexpr int side = 24;
    Bounds centres;
    for (const vec3& position : geometry.positions) {
        if (glm::all(glm::lessThan(glm::abs(position), vec3{largest_coordinate}))) centres.grow(position);
    }
    const vec3 scale = static_cast<float>(side) / glm::max(centres.size(), 1e-20f);
    std::vector<Bounds> columns(std::size_t{side} * side);
    const std::vector<CurvePiece> pieces = cut_into_pieces(geometry);
    const auto add = [&](std::span<const vec3> positions) {
        for (const CurvePiece& piece : pieces) {
            const Capsule capsule = capsule_of(geometry, positions, piece);
            if (centres.empty() || !capsule.is_proper()) continue;
            for (const vec4& sphere : {capsule.start, capsule.end}) {
                const glm::ivec3 cell{glm::clamp((vec3{sphere} - centres.low) * scale, 0.0f, side - 1.0f)};
                columns[cell.z * side + cell.x].grow({vec3{sphere} - sphere.w, vec3{sphere} + sphere.w});
            }
        }
    };
    add(geometry.positions);
    for (const VertexKey& key : geometry.keys) add(key.positions);
    std::vector<vec3> corners;
    for (const Bounds& column : columns) std::ranges::copy(corners_of(column), std::back_inserter(corners));
    return corners;
}

/// Of a t² + 2 b t + c, the root at which it falls; not a number without one.
double falling_root(double a, double b, double c) {
    const double root = std::sqrt(b * b - a * c);
    return b < 0 ? c / (root - b) : (-b - root) / a;
}

/// As Cycles' Curves Info and Point Info nodes have it.
float random_of(std::size_t index) {
    const std::uint32_t word = nodes::lookup3(2, static_cast<std::uint32_t>(index), 0, 0, 0);
    return static_cast<float>(word) * 0x1p-32f;
}

} // namespace

void check_round(const Geometry& geometry) {
    if (geometry.radii.empty() && geometry.strand_sizes.empty()) return;
    const std::size_t count = geometry.positions.size();
    if (geometry.radii.size() != count)
        fail(ErrorKind::input, "it has {} radii for {} positions", geometry.radii.size(), count);
    const auto bad = std::ranges::find_if(geometry.radii, [](float r) { return !(r >= 0 && std::isfinite(r)); });
    if (bad != geometry.radii.end())
        fail(ErrorKind::input, "radius {} is {}; it must be finite and not negative", bad - geometry.radii.begin(),
             *bad);
    if (!geometry.triangles.empty()) fail(ErrorKind::input, "it has both triangles and radii");
    if (!geometry.normals.empty() || !geometry.tangents.empty())
        fail(ErrorKind::input, "curves and points take no normals or tangents");
    for (std::size_t strand = 0; strand < geometry.strand_sizes.size(); ++strand) {
        if (const std::uint32_t size = geometry.strand_sizes[strand]; size < 2)
            fail(ErrorKind::input, "the size of strand {} is {}; it must be at least 2", strand, size);
    }
    if (!geometry.strand_sizes.empty() && positions_in_strands(geometry) != count)
        fail(ErrorKind::input, "its strands' sizes add up to {}, but it has {} positions",
             positions_in_strands(geometry), count);
}

void spread_over_positions(Geometry& geometry) {
    const std::size_t count = geometry.positions.size();
    if (geometry.radii.size() == 1) geometry.radii.resize(count, geometry.radii[0]);
    if (geometry.strand_sizes.empty() || positions_in_strands(geometry) != count) return;
    spread(geometry.radii, 1, geometry.strand_sizes);
    for (std::vector<vec2>& uvs : geometry.uvs) spread(uvs, 1, geometry.strand_sizes);
    spread(geometry.colors, 1, geometry.strand_sizes);
    for (auto& [name, attribute] : geometry.attributes) {
        if (attribute.width > 0) spread(attribute.values, attribute.width, geometry.strand_sizes);
    }
}

bool Capsule::is_sphere() const {
    const vec4 change = end - start;
    return !(glm::dot(vec3{change}, vec3{change}) > 1.001f * change.w * change.w + 1e-36f);
}

bool Capsule::is_proper() const {
    const auto is_near = [](const vec4& sphere) {
        return glm::all(glm::lessThan(glm::abs(sphere), vec4{largest_coordinate}));
    };
    return is_near(start) && is_near(end) && std::max(start.w, end.w) > 0;
}

Bounds Capsule::box() const {
    return {glm::min(vec3{start} - start.w, vec3{end} - end.w), glm::max(vec3{start} + start.w, vec3{end} + end.w)};
}

std::vector<CurvePiece> cut_into_pieces(const Geometry& geometry) {
    std::vector<CurvePiece> pieces;
    if (geometry.strand_sizes.empty()) {
        pieces.resize(geometry.radii.size());
        for (std::uint32_t i = 0; i < pieces.size(); ++i) pieces[i].position = i;
        return pieces;
    }
    std::vector<CurvePiece> spans = spans_of(geometry);
    double length = 0;
    for (const CurvePiece& span : spans) length += span_length(geometry, span.position);
    const double longest = length / std::min(pieces_per_span * static_cast<double>(spans.size()), pieces_for_length);
    tbb::parallel_for(std::size_t{0}, spans.size(), [&](std::size_t i) {
        spans[i].count = count_pieces(span_of(geometry, geometry.positions, spans[i]), longest);
    });
    for (CurvePiece piece : spans) {
        for (; piece.index < piece.count; ++piece.index) pieces.push_back(piece);
    }
    return pieces;
}

Capsule capsule_of(const Geometry& geometry, std::span<const vec3> positions, const CurvePiece& piece) {
    if (geometry.strand_sizes.empty()) {
        const vec4 sphere{positions[piece.position], geometry.radii[piece.position]};
        return {sphere, sphere};
    }
    const Bezier span = span_of(geometry, positions, piece);
    return {sphere_at(span, piece.range().x), sphere_at(span, piece.range().y)};
}

std::array<dvec3, 2> tangents_of(const Geometry& geometry, const CurvePiece& piece) {
    if (geometry.strand_sizes.empty()) return {};
    const Bezier span = span_of(geometry, geometry.positions, piece);
    const auto at = [&](double t) {
        const double u = 1 - t;
        return dvec3{u * u * (span[1] - span[0]) + 2 * u * t * (span[2] - span[1]) + t * t * (span[3] - span[2])};
    };
    return {at(piece.range().x), at(piece.range().y)};
}

std::shared_ptr<const std::vector<vec3>> outline_of(const std::shared_ptr<const Geometry>& geometry) {
    return once_for_geometry<make_outline>(geometry);
}

double enter_capsule(const Capsule& capsule, const dvec3& origin, const dvec3& direction) {
    double nearest = HUGE_VAL;
    const double speed2 = glm::dot(direction, direction);
    for (const vec4& sphere : {capsule.start, capsule.end}) {
        const dvec3 offset = origin - dvec3{sphere};
        const double distance =
            falling_root(speed2, glm::dot(offset, direction), glm::dot(offset, offset) - double{sphere.w} * sphere.w);
        if (distance > 0) nearest = std::min(nearest, distance);
    }
    if (capsule.is_sphere()) return nearest;

    // As in `intersect_round` of kernels/geometry/round.cl.
    const dvec4 change = dvec4{capsule.end} - dvec4{capsule.start};
    const double length = glm::length(dvec3{change}), sine = -change.w / length, cosine2 = 1 - sine * sine;
    const dvec3 axis = dvec3{change} / length, offset = origin - dvec3{capsule.start};
    const double height = glm::dot(offset, axis), climb = glm::dot(direction, axis);
    const dvec3 o = offset - height * axis, d = direction - climb * axis;
    const double rest = capsule.start.w - sine * height, fall = sine * climb;
    const double distance = falling_root(cosine2 * glm::dot(d, d) - fall * fall, cosine2 * glm::dot(o, d) + rest * fall,
                                         cosine2 * glm::dot(o, o) - rest * rest);
    const double along = (height + distance * climb - sine * capsule.start.w) / (cosine2 * length);
    return distance > 0 && along >= 0 && along <= 1 ? std::min(nearest, distance) : nearest;
}

AttributeValues built_in_attribute(const Geometry& geometry, std::string_view name) {
    if (name == "radius") return {1, geometry.radii};
    std::vector<float> values;
    if (name == "curve_random") {
        values.resize(geometry.strand_sizes.empty() ? geometry.radii.size() : geometry.strand_sizes.size());
        for (std::size_t i = 0; i < values.size(); ++i) values[i] = random_of(i);
        if (!geometry.strand_sizes.empty()) spread(values, 1, geometry.strand_sizes);
    } else if (name == "curve_intercept" || name == "curve_length") {
        for (const std::uint32_t size : geometry.strand_sizes) {
            const std::size_t first = values.size();
            values.push_back(0);
            for (std::size_t i = first; i + 1 < first + size; ++i)
                values.push_back(static_cast<float>(values.back() + span_length(geometry, i)));
            const float length = values.back();
            for (float& value : std::span{values}.subspan(first))
                value = name == "curve_length" ? length : value / std::max(length, 1e-30f);
        }
    }
    return {1, std::move(values)};
}

} // namespace angara::engine
