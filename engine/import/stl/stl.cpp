// Nothing here is larger than a few times the file, so it needs no limits of its own.
#include <algorithm>
#include <array>
#include <cstring>

#include "base/text.h"
#include "import/formats.h"
#include "import/model_frame.h"
#include "import/stl/facet_colors.h"
#include "import/stl/text.h"

namespace angara::engine {
namespace stl {
namespace {

constexpr std::size_t count_at = 80, header_size = 84, facet_size = 50;
/// Within a facet.
constexpr std::size_t corners_at = 12, attribute_at = 48;

template <typename Value>
Value value_at(std::string_view bytes, std::size_t offset) {
    Value value{};
    std::memcpy(static_cast<void*>(&value), &bytes[offset], sizeof value);
    return value;
}

/// Nothing for a text file.
std::optional<std::size_t> count_binary_facets(std::string_view bytes) {
    const std::size_t facets = bytes.size() >= header_size ? value_at<std::uint32_t>(bytes, count_at) : 0;
    const std::size_t size = header_size + facet_size * facets;
    // A binary file's header may start with "solid" too, so its size decides first.
    if (bytes.size() == size) return facets;
    const bool is_utf16 = bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF");
    if (is_utf16 || trimmed(bytes).find('\0') == std::string_view::npos) return std::nullopt;
    if (bytes.size() < size)
        fail(ErrorKind::input, "the file is cut short: {} bytes cannot hold {} triangles", bytes.size(), facets);
    // Padding is harmless, but a whole facet more means that the count is wrong.
    if (trimmed(bytes.substr(size)).size() >= facet_size)
        fail(ErrorKind::input, "its header counts {} triangles, but there is data for more; export it again", facets);
    return facets;
}

/// The facets without a colour, which get the default material, are a part of their own.
Mesh read_binary(std::string_view bytes, std::size_t count, const SourceFile& source) {
    const auto facet = [&](std::size_t i) { return bytes.substr(header_size + i * facet_size, facet_size); };
    std::vector<std::uint16_t> attributes(count);
    for (std::size_t i = 0; i < count; ++i) attributes[i] = value_at<std::uint16_t>(facet(i), attribute_at);
    const FacetColors colors{bytes.substr(0, count_at), attributes};

    Geometry plain, colored;
    for (std::size_t i = 0; i < count; ++i) {
        const std::optional<vec3> color = colors.color(attributes[i]);
        Geometry& geometry = color ? colored : plain;
        const auto first = static_cast<std::uint32_t>(geometry.positions.size());
        geometry.triangles.emplace_back(first, first + 1, first + 2);
        for (const vec3& corner : value_at<std::array<vec3, 3>>(facet(i), corners_at)) {
            geometry.positions.push_back(corner);
            if (color) geometry.colors.emplace_back(*color, 1);
        }
    }
    // Earlier releases took any facet with bit 15 for a coloured one.
    if (!colored.triangles.empty() || std::ranges::any_of(attributes, [](int bits) { return bits >> 15 != 0; }))
        source.note_correction(1, "an STL file's colours are now read as it means them");

    Mesh mesh;
    for (Geometry* geometry : {&plain, &colored}) {
        if (!geometry->triangles.empty()) mesh.parts.push_back({std::make_shared<Geometry>(std::move(*geometry))});
    }
    return mesh;
}

void add_object(Scene& scene, Mesh mesh, const dmat4& transform) {
    scene.nodes.push_back({.name = mesh.name, .transform = transform});
    if (mesh.parts.empty()) return;
    scene.nodes.back().mesh = scene.meshes.size();
    scene.meshes.push_back(std::move(mesh));
}

} // namespace
} // namespace stl

Scene read_stl(SourceFile& source) {
    std::string bytes = source.read();
    if (bytes.empty()) fail(ErrorKind::input, "the file is empty");
    const dmat4 frame = unstated_frame(source);
    Scene scene;
    if (const auto facets = stl::count_binary_facets(bytes)) {
        stl::add_object(scene, stl::read_binary(bytes, *facets, source), frame);
    } else {
        for (stl::Solid& solid : stl::read_solids(std::move(bytes))) {
            const dmat4 offset = recentre(solid.mesh);
            if (offset != dmat4{1}) note_recentring(source);
            Mesh mesh{solid.name};
            if (!solid.facets.empty())
                mesh.parts.push_back({std::make_shared<Geometry>(build_geometry(solid.mesh, solid.facets))});
            stl::add_object(scene, std::move(mesh), frame * offset);
        }
    }
    if (scene.meshes.empty()) source.warn("it has no faces");
    return scene;
}

} // namespace angara::engine
