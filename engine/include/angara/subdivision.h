#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "angara/field_types.h"

namespace angara {

enum class SubdivisionScheme { catmull_clark, loop, linear };
enum class BoundaryRule { keep_corners, smooth };
/// OpenSubdiv's rules for where UVs are interpolated linearly, and not smoothed.
enum class LinearUvs { none, corners_only, corners_plus1, corners_plus2, boundaries, all };

/// `subdivision_fields` describes the members.
struct Subdivision {
    int levels = 2;
    SubdivisionScheme scheme = SubdivisionScheme::catmull_clark;
    BoundaryRule boundary = BoundaryRule::keep_corners;
    LinearUvs linear_uvs = LinearUvs::boundaries;
    std::optional<double> crease_angle;
    int max_triangles = 16'000'000;
};

/// The highest `max_triangles`, and the most that the objects of one scene file may make together.
inline constexpr int max_refined_triangles = 100'000'000;

inline constexpr std::array<std::string_view, 3> subdivision_scheme_names{"catmull_clark", "loop", "linear"};
inline constexpr std::array<std::string_view, 2> boundary_rule_names{"keep_corners", "smooth"};
inline constexpr std::array<std::string_view, 6> linear_uvs_names{"none",          "corners_only", "corners_plus1",
                                                                  "corners_plus2", "boundaries",   "all"};

inline constexpr std::array subdivision_fields{
    field<&Subdivision::levels>({.name = "levels",
                                 .help = "Each makes four times as many triangles",
                                 .noun = "subdivision's number of levels",
                                 .range = {0, 12}}),
    field<&Subdivision::scheme>({.name = "scheme",
                                 .help = "Loop's is for triangles. The linear one keeps the shape, for displacement",
                                 .choices = subdivision_scheme_names}),
    field<&Subdivision::boundary>({.name = "boundary",
                                   .help = "Whether a vertex with only one face stays in its place",
                                   .choices = boundary_rule_names}),
    field<&Subdivision::linear_uvs>({.name = "linear_uvs",
                                     .help = "Where UVs, colours and attributes are not smoothed",
                                     .choices = linear_uvs_names}),
    field<&Subdivision::crease_angle>({.name = "crease_angle",
                                       .help = "An edge whose faces' normals differ by more stays sharp",
                                       .range = {0, 180},
                                       .unit = FieldUnit::degrees}),
    field<&Subdivision::max_triangles>({.name = "max_triangles",
                                        .help = "More is an error, which names the level that fits",
                                        .noun = "subdivision's max_triangles",
                                        .range = {1, max_refined_triangles}}),
};

} // namespace angara
