#include "import/scene_file/shape.h"

#include <cmath>
#include <numbers>

#include "base/error.h"
#include "import/repair.h"
#include "import/scene_file/at_place.h"
#include "import/scene_file/attributes.h"
#include "import/scene_file/values.h"
#include "import/scene_file/vocabulary.h"
#include "scene/conversions.h"
#include "scene/curves.h"
#include "scene/mesh_keys.h"
#include "scene/named_attributes.h"
#include "scene/shapes.h"

namespace angara::engine::scene_file {
namespace {

enum class ShapeType {
    sphere,
    box,
    plane,
    disc,
    cylinder,
    torus,
    lathe,
    backdrop,
    mesh,
    polygons,
    volume,
    curves,
    points
};

std::vector<ProfileCorner> read_profile(const Json& json, float rounding) {
    constexpr std::size_t max_corners = 1000;
    if (json.size() < 2 || json.size() > max_corners) json.refuse("expected 2 to 1000 corners, each [radius, height]");
    std::vector<ProfileCorner> profile;
    for (const Json& corner : json.elements()) {
        if (corner.size() != 2 && corner.size() != 3)
            corner.refuse("expected [radius, height] or [radius, height, rounding]");
        profile.push_back({{read_not_negative(corner.element(0), 0), corner.element(1).number()},
                           corner.size() == 3 ? read_not_negative(corner.element(2), 0) : rounding});
    }
    return profile;
}

vec3 read_box_size(const Json& json, const vec3& fallback) {
    const vec3 size = read_triple(json, fallback);
    if (max_component(-size) >= 0) json.refuse("must be above 0");
    return size;
}

int read_segments(const Json& shape) { return static_cast<int>(shape["segments"].integer(3, 1024, 96)); }

/// A rounded corner has as many rings for each turn as a ring has segments.
double count_rings(const std::vector<ProfileCorner>& profile, int segments) {
    double rings = 3.0 * static_cast<double>(profile.size());
    for (std::size_t i = 1; i + 1 < profile.size(); ++i) {
        if (profile[i].rounding == 0) continue;
        const double cosine = glm::dot(glm::normalize(profile[i].point - profile[i - 1].point),
                                       glm::normalize(profile[i + 1].point - profile[i].point));
        // A repeated point has no direction, and counts as the sharpest turn.
        rings += segments * std::acos(cosine >= -1 ? std::min(cosine, 1.0) : -1) / (2 * std::numbers::pi);
    }
    return rings;
}

template <typename Vector>
std::vector<Vector> read_vectors(const Json& json) {
    std::vector<Vector> vectors(json.size());
    for (std::size_t i = 0; i < vectors.size(); ++i) vectors[i] = json.element(i).vector<Vector>();
    return vectors;
}

vec4 read_rgba(const Json& color) {
    return color.is_array() && color.size() == 4 ? color.vector<vec4>() : vec4{read_color(color), 1};
}

Geometry read_mesh(const Json& json) {
    Geometry mesh{read_vectors<vec3>(json["positions"])};
    const std::size_t vertices = mesh.positions.size();
    if (vertices < 3) json["positions"].refuse("expected at least 3, each [x, y, z]");
    const Json triangles = json["triangles"], colors = json["colors"];
    if (triangles.size() == 0) triangles.refuse("expected at least one, of three indices");
    for (std::size_t i = 0; i < triangles.size(); ++i) {
        const Json corners = triangles.element(i);
        if (corners.size() != 3) corners.refuse("expected three indices");
        const auto corner = [&](int k) {
            return corners.element(k).integer(0, static_cast<std::int64_t>(vertices) - 1);
        };
        mesh.triangles.push_back(uvec3{corner(0), corner(1), corner(2)});
    }
    for (const Json& list : {json["normals"], json["uvs"], colors}) {
        if (list && list.size() != vertices)
            list.refuse(fmt::format("it has {} values for {} positions", list.size(), vertices));
    }
    mesh.normals = read_vectors<vec3>(json["normals"]);
    mesh.uvs[0] = read_vectors<vec2>(json["uvs"]);
    for (std::size_t i = 0; i < colors.size(); ++i) mesh.colors.push_back(read_rgba(colors.element(i)));
    mesh.attributes = read_vertex_attributes(json["attributes"], vertices);
    repair(mesh);
    return mesh;
}

/// One number stands for strands that all have that size, and none for a single strand.
std::vector<std::uint32_t> read_strand_sizes(const Json& json, std::size_t positions) {
    const auto size_of = [&](const Json& size) {
        return static_cast<std::uint32_t>(size.integer(2, std::max<std::int64_t>(positions, 2)));
    };
    if (!json) return {static_cast<std::uint32_t>(positions)};
    std::vector<std::uint32_t> sizes;
    if (json.is_number()) {
        if (positions % size_of(json) != 0) json.refuse(fmt::format("it does not divide the {} positions", positions));
        sizes.assign(positions / size_of(json), size_of(json));
        return sizes;
    }
    if (json.size() == 0) json.refuse("expected at least one");
    for (std::size_t i = 0; i < json.size(); ++i) sizes.push_back(size_of(json.element(i)));
    return sizes;
}

Geometry read_round(const Json& json, bool has_strands) {
    Geometry round{.positions = read_vectors<vec3>(json["positions"]), .uvs = {read_vectors<vec2>(json["uvs"])}};
    const std::size_t count = round.positions.size();
    if (count == 0) json["positions"].refuse("expected at least one, of [x, y, z]");
    const Json radii = json["radii"], colors = json["colors"];
    if (!radii.is_array()) round.radii = {read_positive(radii)};
    for (std::size_t i = 0; radii.is_array() && i < radii.size(); ++i)
        round.radii.push_back(read_not_negative(radii.element(i), 0));
    if (round.radii.empty()) radii.refuse("expected at least one");
    if (has_strands) round.strand_sizes = read_strand_sizes(json["strand_sizes"], count);
    round.basis = choose<CurveBasis>(json["basis"], "curve_basis", round.basis);
    for (std::size_t i = 0; i < colors.size(); ++i) round.colors.push_back(read_rgba(colors.element(i)));
    for (const Json& member : json["attributes"].members())
        round.attributes[member.key()] = read_attribute_list(member);

    spread_over_positions(round);
    at_place(json, [&] { check_round(round); });
    for (const auto& [list, size] : {std::pair{json["uvs"], round.uvs[0].size()}, {colors, round.colors.size()}}) {
        if (list && size != count) list.refuse(fmt::format("it has {} values for {} positions", size, count));
    }
    at_place(json["attributes"], [&] { check_vertex_attributes(round.attributes, count); });
    return round;
}

void read_faces_and_creases(const Json& json, Polygons& polygons) {
    const auto index = [&](const Json& list, std::size_t k) {
        return static_cast<std::uint32_t>(
            list.element(k).integer(0, static_cast<std::int64_t>(polygons.positions.size()) - 1));
    };
    if (json["faces"].size() == 0) json["faces"].refuse("expected at least one, of three or more indices");
    for (const Json& face : json["faces"].elements()) {
        if (face.size() < 3) face.refuse("expected three or more indices");
        polygons.face_sizes.push_back(face.size());
        for (std::size_t k = 0; k < face.size(); ++k) polygons.indices.push_back(index(face, k));
    }
    for (const Json& crease : json["creases"].elements()) {
        if (crease.size() != 3) crease.refuse("expected two indices and a sharpness");
        polygons.creases.push_back({index(crease, 0), index(crease, 1), read_not_negative(crease.element(2), 0)});
    }
    for (const Json& vertex : json["sharp_vertices"].elements()) {
        if (vertex.size() != 2) vertex.refuse("expected an index and a sharpness");
        polygons.sharp_vertices.push_back({index(vertex, 0), read_not_negative(vertex.element(1), 0)});
    }
}

} // namespace

std::optional<Polygons> read_polygons(const Json& json) {
    if (choose_variety<ShapeType>(json, "type", "shape") != ShapeType::polygons) return std::nullopt;
    Polygons polygons;
    for (const vec3& position : read_vectors<vec3>(json["positions"]))
        polygons.positions.push_back(to_public(position));
    if (polygons.positions.size() < 3) json["positions"].refuse("expected at least 3, each [x, y, z]");
    read_faces_and_creases(json, polygons);
    for (const vec3& normal : read_vectors<vec3>(json["normals"])) polygons.normals.push_back(to_public(normal));
    for (const vec2& uv : read_vectors<vec2>(json["uvs"])) polygons.uvs.push_back({uv.x, uv.y});
    for (const vec2& uv : read_vectors<vec2>(json["second_uvs"])) polygons.second_uvs.push_back({uv.x, uv.y});
    for (const Json& each : json["colors"].elements()) {
        const vec4 color = read_rgba(each);
        polygons.colors.push_back({color.r, color.g, color.b, color.a});
    }
    polygons.attributes = read_vertex_attributes(json["attributes"], polygons.positions.size());
    polygons.corner_attributes = read_vertex_attributes(json["corner_attributes"], polygons.indices.size());
    return polygons;
}

Geometry read_shape(const Json& json) {
    const auto type = choose_variety<ShapeType>(json, "type", "shape");
    const int segments = read_segments(json);
    const float radius = read_positive(json["radius"], 0.5f);
    const float rounding = read_not_negative(json["rounding"], type == ShapeType::backdrop ? 1 : 0);
    switch (type) {
    case ShapeType::sphere: return make_sphere(radius, segments);
    case ShapeType::box: return make_box(read_box_size(json["size"], vec3{1}), rounding);
    case ShapeType::plane: return make_plane(read_size(json["size"]));
    case ShapeType::disc: return make_disc(radius, segments);
    case ShapeType::cylinder:
        return make_cylinder(radius, read_not_negative(json["top_radius"], radius), read_positive(json["height"], 1),
                             rounding, segments);
    case ShapeType::torus: return make_torus(radius, read_positive(json["tube_radius"], radius / 4), segments);
    case ShapeType::lathe: return make_lathe(read_profile(json["profile"], rounding), segments);
    case ShapeType::mesh: return read_mesh(json);
    case ShapeType::curves:
    case ShapeType::points: return read_round(json, type == ShapeType::curves);
    case ShapeType::volume:
    case ShapeType::polygons: fail(ErrorKind::internal, "polygons and volumes have readers of their own");
    case ShapeType::backdrop: break;
    }
    return make_backdrop(read_box_size(json["size"], {10, 5, 10}), rounding);
}

void read_mesh_keys(const Json& json, std::uint32_t node, const Mesh& mesh, Rig& rig) {
    std::vector<double> times;
    std::vector<VertexKey> keys;
    for (const Json& key : json.elements()) {
        check_keys(key, "mesh_key");
        times.push_back(key["time"].real());
        keys.push_back({read_vectors<vec3>(key["positions"]), read_vectors<vec3>(key["normals"])});
        for (vec3& normal : keys.back().normals) normal = glm::normalize(normal);
    }
    at_place(json, [&] { add_mesh_keys(rig, node, mesh, "keys", times, std::move(keys)); });
}

std::uint64_t shape_bytes(const Json& json) {
    const int segments = read_segments(json);
    const float rounding = read_not_negative(json["rounding"], 0);
    const auto lathe = [&](double rings) {
        constexpr std::size_t vertex_bytes = 2 * sizeof(vec3) + sizeof(vec2) + 2 * sizeof(uvec3);
        return static_cast<std::uint64_t>(rings * (segments + 1) * vertex_bytes);
    };
    switch (choose_variety<ShapeType>(json, "type", "shape")) {
    case ShapeType::sphere:
    case ShapeType::torus: return lathe(0.5 * segments + 1);
    case ShapeType::cylinder: return lathe(rounding > 0 ? 0.5 * segments + 8 : 6);
    case ShapeType::lathe: return lathe(count_rings(read_profile(json["profile"], rounding), segments));
    case ShapeType::box: return rounding > 0 ? 65536 : 2048;
    case ShapeType::volume:
    case ShapeType::plane: return 512;
    case ShapeType::curves:
    case ShapeType::points:
    case ShapeType::mesh: return 4 * sizeof(vec4) * json["positions"].size() + sizeof(uvec3) * json["triangles"].size();
    case ShapeType::polygons: return 4 * sizeof(vec4) * (json["positions"].size() + json["faces"].size());
    case ShapeType::disc:
    case ShapeType::backdrop: break;
    }
    return lathe(2);
}

} // namespace angara::engine::scene_file
