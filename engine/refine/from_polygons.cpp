#include "refine/from_polygons.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/error.h"
#include "scene/conversions.h"
#include "scene/named_attributes.h"

namespace angara::engine {
namespace {

template <typename Vector>
std::span<const float> finite_numbers(std::string_view name, const std::vector<Vector>& values) {
    constexpr std::size_t width = sizeof(Vector) / sizeof(float);
    const std::span numbers{reinterpret_cast<const float*>(values.data()), values.size() * width};
    const auto bad = std::ranges::find_if(numbers, [](float number) { return !std::isfinite(number); });
    if (bad != numbers.end()) fail(ErrorKind::input, "{}[{}] is not finite", name, (bad - numbers.begin()) / width);
    return numbers;
}

void check_index(std::string_view list, std::size_t place, std::uint32_t index, const Polygons& polygons) {
    if (index < polygons.positions.size()) return;
    fail(ErrorKind::input, "{}[{}]: index {} is past the {} positions", list, place, index, polygons.positions.size());
}

void check_sharpness(std::string_view list, std::size_t place, float sharpness) {
    if (!(sharpness >= 0))
        fail(ErrorKind::input, "{}[{}]: its sharpness {} must be at least 0", list, place, sharpness);
}

void check_topology(const Polygons& polygons) {
    const std::vector<std::uint32_t>& sizes = polygons.face_sizes;
    for (std::size_t i = 0; i < sizes.size(); ++i) {
        if (sizes[i] < 3) fail(ErrorKind::input, "face {} has {} corners; it needs at least 3", i, sizes[i]);
    }
    if (const auto corners = std::accumulate(sizes.begin(), sizes.end(), std::uint64_t{0});
        corners != polygons.indices.size())
        fail(ErrorKind::input, "the faces have {} corners, and there are {} indices", corners, polygons.indices.size());
    for (std::size_t i = 0; i < polygons.indices.size(); ++i) check_index("indices", i, polygons.indices[i], polygons);

    if (!polygons.parts.empty() && polygons.parts.size() != sizes.size())
        fail(ErrorKind::input, "parts has {} values for {} faces", polygons.parts.size(), sizes.size());
    if (!polygons.parts.empty() && std::ranges::max(polygons.parts) >= max_polygon_parts)
        fail(ErrorKind::input, "a part's number must be below {}", max_polygon_parts);

    for (std::size_t i = 0; i < polygons.creases.size(); ++i) {
        const Crease& crease = polygons.creases[i];
        check_index("creases", i, std::max(crease.from, crease.to), polygons);
        check_sharpness("creases", i, crease.sharpness);
    }
    for (std::size_t i = 0; i < polygons.sharp_vertices.size(); ++i) {
        check_index("sharp_vertices", i, polygons.sharp_vertices[i].vertex, polygons);
        check_sharpness("sharp_vertices", i, polygons.sharp_vertices[i].sharpness);
    }
}

/// With a value of its own for each corner.
CornerChannel& add_channel(PolygonSurface& surface, CornerChannel channel, std::span<const float> numbers) {
    channel.append(numbers);
    channel.indices.resize(surface.corners.size());
    std::iota(channel.indices.begin(), channel.indices.end(), 0);
    channel.is_in_part.assign(surface.part_count, true);
    return surface.channels.emplace_back(std::move(channel));
}

template <typename Vector>
void add_list(PolygonSurface& surface, ChannelKind kind, std::string_view name, const std::vector<Vector>& values) {
    if (values.empty()) return;
    if (values.size() != surface.corners.size())
        fail(ErrorKind::input, "{} has {} values for {} corners", name, values.size(), surface.corners.size());
    add_channel(surface, {.kind = kind, .width = sizeof(Vector) / sizeof(float)}, finite_numbers(name, values));
}

void add_attributes(PolygonSurface& surface, const Polygons& polygons) {
    check_vertex_attributes(polygons.attributes, polygons.positions.size());
    for (const auto& [name, attribute] : polygons.attributes)
        add_channel(surface, {.name = name, .width = attribute.width}, attribute.values).indices = surface.corners;
    try {
        check_vertex_attributes(polygons.corner_attributes, surface.corners.size());
    } catch (const Error& error) {
        fail(error.kind(), "corner_attributes, in which each corner is a vertex: {}", error.what());
    }
    for (const auto& [name, attribute] : polygons.corner_attributes) {
        if (polygons.attributes.contains(name))
            fail(ErrorKind::input, "\"{}\" is in both attributes and corner_attributes", name);
        add_channel(surface, {.name = name, .width = attribute.width}, attribute.values);
    }
}

/// Gives each corner's normal unit length. One that is zero becomes its face's.
void repair_normals(const PolygonSurface& surface, std::vector<vec4>& normals) {
    for (std::size_t face = 0; face < surface.face_count(); ++face) {
        for (vec4& normal : std::span{normals}.subspan(surface.face_starts[face], surface.face(face).size()))
            normal = {unit_or_zero(normal != vec4{0} ? dvec3{normal} : face_normal(surface, face)), 0};
    }
}

} // namespace

PolygonSurface surface_of(const Polygons& polygons) {
    check_topology(polygons);
    finite_numbers("positions", polygons.positions);
    PolygonSurface surface{.corners = polygons.indices,
                           .face_parts = polygons.parts,
                           .part_count = polygons.parts.empty() ? 1 : std::ranges::max(polygons.parts) + 1,
                           .creases = polygons.creases,
                           .sharp_vertices = polygons.sharp_vertices};
    for (const Vec3& position : polygons.positions) surface.points.emplace_back(to_engine(position));
    for (const std::uint32_t size : polygons.face_sizes)
        surface.face_starts.push_back(surface.face_starts.back() + size);
    surface.face_parts.resize(polygons.face_sizes.size());

    add_list(surface, ChannelKind::normals, "normals", polygons.normals);
    add_list(surface, ChannelKind::uv0, "uvs", polygons.uvs);
    add_list(surface, ChannelKind::uv1, "second_uvs", polygons.second_uvs);
    add_list(surface, ChannelKind::colors, "colors", polygons.colors);
    add_attributes(surface, polygons);
    if (CornerChannel* normals = surface.normals()) repair_normals(surface, normals->values);
    drop_degenerate_faces(surface);
    return surface;
}

} // namespace angara::engine
