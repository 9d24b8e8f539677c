#include "refine/refine.h"

#include <algorithm>

#include "base/error.h"
#include "base/fields.h"
#include "refine/subdivide.h"
#include "scene/vertex_attributes.h"

namespace angara::engine {
namespace {

static_assert(member_count<Subdivision>() == members_with_rows(subdivision_fields));

std::uint64_t triangles_at(std::span<const PolygonSurface> surfaces, SubdivisionScheme scheme, int level) {
    std::uint64_t corners = 0, faces = 0;
    for (const PolygonSurface& surface : surfaces) corners += surface.corners.size(), faces += surface.face_count();
    if (level == 0 || scheme == SubdivisionScheme::loop) return (corners - 2 * faces) << 2 * level;
    // The first level makes a quad for each corner.
    return 2 * corners << 2 * (level - 1);
}

Bounds bounds_of(const PolygonSurface& surface) {
    Bounds box;
    for (const std::uint32_t point : surface.corners) box.grow(vec3{surface.points[point]});
    return box;
}

/// As in Blender, they run from 0 to 1 over the box of the mesh that was given, and ignore displacement. So a pattern
/// lies alike in a displacement and in a material.
void add_generated_coordinates(Geometry& geometry, const Bounds& box) {
    if (!geometry.attributes.contains("generated"))
        geometry.attributes["generated"] = GeneratedSpace{box}.attribute_for(geometry.positions);
}

} // namespace

std::uint64_t check_triangle_budget(std::span<const PolygonSurface> surfaces, const Subdivision& subdivision) {
    check_fields(subdivision_fields, subdivision);
    const auto count = [&](int level) { return triangles_at(surfaces, subdivision.scheme, level); };
    int level = subdivision.levels;
    while (level > 0 && count(level) > static_cast<std::uint64_t>(subdivision.max_triangles)) --level;
    if (level == subdivision.levels) return count(level);
    fail(ErrorKind::input, "{} levels of subdivision make {} triangles, and max_triangles is {}; {}raise max_triangles",
         subdivision.levels, count(subdivision.levels), subdivision.max_triangles,
         level > 0 ? fmt::format("set levels to {}, which makes {}, or ", level, count(level)) : "");
}

PartGeometries refine(PolygonSurface surface, const Subdivision& subdivision,
                      std::span<const GraphDisplacement> displacements) {
    const Bounds box = bounds_of(surface);
    if (subdivision.levels > 0 && subdivision.scheme == SubdivisionScheme::loop) triangulate_faces(surface);
    const bool subdivides = subdivision.levels > 0 && surface.face_count() > 0;
    const bool smooths = subdivides && subdivision.scheme != SubdivisionScheme::linear;
    if (smooths) {
        std::erase_if(surface.channels, [](const CornerChannel& each) { return each.kind == ChannelKind::normals; });
    } else if (!displacements.empty()) {
        add_flat_normals(surface);
    }
    join_equal_values(surface);
    if (subdivides) surface = subdivide(std::move(surface), subdivision);

    std::vector<SplitPart> parts = split_parts(surface);
    if (smooths || !displacements.empty()) {
        for (SplitPart& part : parts) add_generated_coordinates(part.geometry, box);
    }
    if (!displacements.empty()) {
        displace(surface, parts, displacements);
        copy_values(surface, parts);
    }
    PartGeometries geometries;
    for (SplitPart& part : parts) geometries.push_back(std::make_shared<const Geometry>(std::move(part.geometry)));
    return geometries;
}

} // namespace angara::engine
