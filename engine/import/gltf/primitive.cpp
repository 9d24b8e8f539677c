#include "import/gltf/primitive.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "import/gltf/accessor.h"
#include "import/gltf/custom_attributes.h"
#include "import/gltf/draco.h"
#include "import/repair.h"

namespace angara::engine::gltf {
namespace {

/// With glTF's numbers; those below are points and lines.
enum class Mode { triangles = 4, strip, fan };

Mode mode_of(const Json& primitive) { return static_cast<Mode>(primitive["mode"].integer(0, 6, 4)); }

std::size_t element_count(const Document& document, const Json& reference) {
    return whole_number(document.item("accessors", reference)["count"]);
}

/// The attributes of a primitive or of one of its morph targets.
struct Attributes {
    const Document& document;
    Json accessors;
    std::optional<std::size_t> vertices;
    const DracoMesh* draco = nullptr;
    /// Where it is not empty, only these of the vertices are read.
    Picks picks;

    /// Empty where there is no such attribute.
    template <typename Value>
    std::vector<Value> read(const std::string& name) const {
        const Json reference = accessors[name];
        if (!has_index(reference)) return {};
        const bool is_packed = draco && draco->attributes.contains(name);
        const Layout layout = is_packed ? draco->attributes.at(name).layout() : Layout{};
        const auto check_count = [&](std::size_t count) {
            if (vertices && count != *vertices)
                reference.refuse(fmt::format("it has {} values for {} vertices", count, *vertices));
        };
        if (!picks.empty()) check_count(element_count(document, reference));
        std::vector<Value> values = read_accessor<Value>(document, reference, is_packed ? &layout : nullptr, picks);
        if (picks.empty()) check_count(values.size());
        return values;
    }

    std::size_t components(const std::string& name) const {
        return has_index(accessors[name]) ? component_count(document.item("accessors", accessors[name])) : 0;
    }

    std::vector<vec4> colors(float missing_alpha) const {
        if (components("COLOR_0") != 3) return read<vec4>("COLOR_0");
        std::vector<vec4> values;
        for (const vec3& color : read<vec3>("COLOR_0")) values.emplace_back(color, missing_alpha);
        return values;
    }
};

std::vector<uvec3> read_triangles(const Document& document, const Json& primitive, std::size_t vertices) {
    std::vector<std::uint32_t> indices;
    if (has_index(primitive["indices"])) {
        indices = read_accessor<std::uint32_t>(document, primitive["indices"]);
    } else {
        indices.resize(vertices);
        std::iota(indices.begin(), indices.end(), 0);
    }
    const Mode mode = mode_of(primitive);
    const std::size_t step = mode == Mode::triangles ? 3 : 1;
    document.reserve(indices.size() / step, sizeof(uvec3));
    std::vector<uvec3> triangles;
    triangles.reserve(indices.size() / step);
    for (std::size_t i = 0; i + 2 < indices.size(); i += step) {
        uvec3 triangle{indices[i], indices[i + 1], indices[i + 2]};
        if (mode == Mode::strip && i % 2 == 1) std::swap(triangle.y, triangle.z);
        if (mode == Mode::fan) triangle.x = indices[0];
        triangles.push_back(triangle);
    }
    return triangles;
}

/// Some exporters give all primitives one list of vertices, and a copy for each would take quadratic memory.
bool uses_few_of_its_vertices(const Document& document, const Json& primitive) {
    constexpr std::size_t least_vertices = 1024;
    if (!has_index(primitive["indices"])) return false;
    const std::size_t vertices = element_count(document, primitive["attributes"]["POSITION"]);
    return vertices >= least_vertices && element_count(document, primitive["indices"]) < vertices;
}

/// Returns the vertices that the triangles use, rising, and makes the triangles count through those.
std::vector<std::uint32_t> renumber_vertices(std::vector<uvec3>& triangles, std::size_t vertices) {
    std::vector<std::uint32_t> used;
    for (const uvec3& triangle : triangles) used.insert(used.end(), {triangle.x, triangle.y, triangle.z});
    std::ranges::sort(used);
    used.erase(std::unique(used.begin(), used.end()), used.end());
    if (!used.empty() && used.back() >= vertices)
        fail(ErrorKind::input, "index {} is past its {} vertices", used.back(), vertices);
    for (uvec3& triangle : triangles) {
        for (int c = 0; c < 3; ++c) triangle[c] = std::ranges::lower_bound(used, triangle[c]) - used.begin();
    }
    return used;
}

MorphTarget read_target(const Attributes& attributes) {
    MorphTarget target{attributes.read<vec3>("POSITION"), attributes.read<vec3>("NORMAL")};
    if (attributes.components("TANGENT") == 4) {
        // Some exporters keep the sign, which cannot be morphed.
        for (const vec4& tangent : attributes.read<vec4>("TANGENT")) target.tangents.emplace_back(tangent);
    } else {
        target.tangents = attributes.read<vec3>("TANGENT");
    }
    target.uvs = {attributes.read<vec2>("TEXCOORD_0"), attributes.read<vec2>("TEXCOORD_1")};
    target.colors = attributes.colors(0);
    return target;
}

std::vector<Influences> read_influences(const Attributes& attributes) {
    std::vector<Influences> sets;
    while (true) {
        const auto joints = attributes.read<vec4>(fmt::format("JOINTS_{}", sets.size()));
        auto weights = attributes.read<vec4>(fmt::format("WEIGHTS_{}", sets.size()));
        if (joints.empty() || weights.empty()) return sets;
        // Some exporters store joints as floats. No skin has this many, so such a joint is refused if it has a weight.
        constexpr float no_joint = 1e9f;
        Influences& set = sets.emplace_back(Influences{std::vector<glm::uvec4>(joints.size()), std::move(weights)});
        for (std::size_t i = 0; i < joints.size(); ++i) {
            for (int c = 0; c < 4; ++c) {
                const float joint = joints[i][c];
                set.joints[i][c] = static_cast<std::uint32_t>(joint >= 0 && joint < no_joint ? joint : no_joint);
                if (!std::isfinite(set.weights[i][c])) set.weights[i][c] = 0;
            }
        }
    }
}

} // namespace

bool is_surface(const Document& document, const Json& primitive, SourceFile& source) {
    if (mode_of(primitive) < Mode::triangles) {
        source.ignore("points and lines");
        return false;
    }
    const Json positions = primitive["attributes"]["POSITION"], indices = primitive["indices"];
    if (!has_index(positions)) {
        source.ignore("primitives without positions");
        return false;
    }
    const Json corners = document.item("accessors", has_index(indices) ? indices : positions)["count"];
    if (mode_of(primitive) == Mode::triangles && whole_number(corners) % 3 != 0) source.ignore("unfinished triangles");
    return true;
}

Deformable read_primitive(const Document& document, const Json& primitive, bool with_targets,
                          std::vector<std::string>& warnings) {
    std::optional<DracoMesh> draco = decode_draco(document, primitive);
    Attributes attributes{document, primitive["attributes"], std::nullopt, draco ? &*draco : nullptr};
    Geometry geometry;
    std::vector<std::uint32_t> used;
    if (!draco && uses_few_of_its_vertices(document, primitive)) {
        attributes.vertices = element_count(document, primitive["attributes"]["POSITION"]);
        geometry.triangles = read_triangles(document, primitive, *attributes.vertices);
        attributes.picks = used = renumber_vertices(geometry.triangles, *attributes.vertices);
        geometry.positions = attributes.read<vec3>("POSITION");
    } else {
        geometry.positions = attributes.read<vec3>("POSITION");
        attributes.vertices = geometry.positions.size();
        geometry.triangles =
            draco ? std::move(draco->triangles) : read_triangles(document, primitive, *attributes.vertices);
    }
    geometry.normals = attributes.read<vec3>("NORMAL");
    geometry.tangents = attributes.read<vec4>("TANGENT");
    geometry.uvs = {attributes.read<vec2>("TEXCOORD_0"), attributes.read<vec2>("TEXCOORD_1")};
    geometry.colors = attributes.colors(1);
    const auto read = [&]<typename Value>(const std::string& name, Value) { return attributes.read<Value>(name); };
    geometry.attributes = read_custom_attributes(document, attributes.accessors, read, warnings);
    repair(geometry);

    Deformable part{std::make_shared<const Geometry>(std::move(geometry)), {}, read_influences(attributes)};
    if (!with_targets) return part;
    for (const Json& target : primitive["targets"].elements()) {
        part.targets.push_back(read_target({document, target, attributes.vertices, nullptr, used}));
    }
    return part;
}

} // namespace angara::engine::gltf
