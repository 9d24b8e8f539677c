// Curves and points as capsules, which is how they are rendered.
#pragma once

#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "scene/mesh.h"

namespace angara::engine {

/// Throws an input error that names the first fault in the radii, the strands, or the lists that go with neither.
void check_round(const Geometry& geometry);

/// Gives every position its own radius where there is one for all, and its own UVs, colour and attributes where there
/// are as many of those as strands. It leaves what does not fit to `check_round`.
void spread_over_positions(Geometry& geometry);

/// The convex hull of two spheres, each a centre with its radius in w.
struct Capsule {
    vec4 start, end;

    /// Whether one sphere holds the other, or nearly. As in `capsule_at` of kernels/geometry/round.cl.
    bool is_sphere() const;
    /// Whether a ray can hit it.
    bool is_proper() const;
    Bounds box() const;
};

/// A point, or one of the straight pieces into which a span is cut: the way from one position of a strand to the next.
struct CurvePiece {
    std::uint32_t position = 0;
    std::uint8_t index = 0, count = 1;
    bool in_first_span = true, in_last_span = true;

    bool begins_strand() const { return in_first_span && index == 0; }
    bool ends_strand() const { return in_last_span && index + 1 == count; }
    /// Where its ends lie in the span, from 0 to 1.
    vec2 range() const { return vec2{index, index + 1} / static_cast<float>(count); }
};

/// Strand after strand, from root to tip.
std::vector<CurvePiece> cut_into_pieces(const Geometry& geometry);

/// `positions` are the geometry's, or those of one of its keys.
Capsule capsule_of(const Geometry& geometry, std::span<const vec3> positions, const CurvePiece& piece);

/// Of the smooth curve at the piece's ends. They have any length, and may be 0.
std::array<dvec3, 2> tangents_of(const Geometry& geometry, const CurvePiece& piece);

/// A few thousand points at most, whose convex hull holds all capsules at all keys, and whose box is theirs.
std::shared_ptr<const std::vector<vec3>> outline_of(const std::shared_ptr<const Geometry>& geometry);

/// The distance at which a ray enters the capsule, in lengths of its direction; infinite where it does not.
double enter_capsule(const Capsule& capsule, const dvec3& origin, const dvec3& direction);

inline constexpr std::array<std::string_view, 4> built_in_attribute_names{"radius", "curve_random", "curve_intercept",
                                                                          "curve_length"};

/// One of those, for each position. Without values for any other name, and for triangles.
AttributeValues built_in_attribute(const Geometry& geometry, std::string_view name);

} // namespace angara::engine
