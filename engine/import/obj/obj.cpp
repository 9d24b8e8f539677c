#include <sstream>

#include "base/file.h"
#include "import/classic_material.h"
#include "import/formats.h"
#include "import/obj/lines.h"
#include "import/obj/mtl.h"
#include "import/obj/part_builder.h"

namespace angara::engine {
namespace obj {
namespace {

struct Face {
    std::uint32_t corners;
    /// Into `Outline::material_names`.
    std::uint32_t material;
};

/// What tinyobjloader would misread: it ends a name at a space, and counts a face's corners in one byte.
struct Outline {
    std::vector<std::string> libraries;
    /// The first is empty, for the faces before any `usemtl`.
    std::vector<std::string> material_names{""};
    std::vector<Face> faces;
    /// The statements that are left for tinyobjloader, each on its own line still.
    std::string geometry;
};

Outline read_outline(std::string_view text, SourceFile& source) {
    Outline outline;
    outline.geometry.reserve(text.size());
    std::map<std::string, std::uint32_t> slots{{"", 0}};
    std::uint32_t material = 0;
    for_each_line(text, [&](std::string_view key, std::string_view rest) {
        bool keep = key == "v" || key == "vt" || key == "vn" || key == "o" || key == "g" || key == "s";
        if (key == "f") {
            const auto corners = static_cast<std::uint32_t>(split_words(rest).size());
            keep = corners >= 3;
            if (keep) outline.faces.push_back({corners, material});
        } else if (key == "usemtl") {
            const auto [slot, is_new] = slots.try_emplace(std::string{rest}, slots.size());
            if (is_new) outline.material_names.emplace_back(rest);
            material = slot->second;
        } else if (key == "mtllib" && !rest.empty()) {
            outline.libraries.emplace_back(rest);
        } else if (key == "l" || key == "p") {
            source.ignore("points and lines");
        } else if (key == "curv" || key == "surf") {
            source.ignore("free-form curves and surfaces");
        }
        if (keep) outline.geometry.append(key).append(" ").append(rest);
        outline.geometry += '\n';
    });
    return outline;
}

/// `names` is one file with spaces in its name, or several files.
std::vector<std::filesystem::path> locate_libraries(const std::string& names, SourceFile& source) {
    if (const auto path = source.locate(names)) return {*path};
    std::vector<std::filesystem::path> paths;
    const std::vector<std::string_view> words = split_words(names);
    for (const std::string_view word : words) {
        if (const auto path = source.locate(word)) paths.push_back(*path);
    }
    if (paths.size() < words.size()) {
        source.warn(fmt::format("material library \"{}\" is missing; put it beside the model", names));
    }
    return paths;
}

/// Adds the materials that faces use. Returns, for each name, its index in the scene.
std::vector<std::optional<std::uint32_t>> add_materials(const Outline& outline, SourceFile& source,
                                                        BitmapLoader& bitmaps, Scene& scene) {
    Library library;
    std::set<std::string> seen;
    for (const std::string& names : outline.libraries) {
        if (!seen.insert(names).second) continue;
        for (const auto& path : locate_libraries(names, source)) read_mtl(path, source, library);
    }
    std::vector<bool> used(outline.material_names.size());
    for (const Face& face : outline.faces) used[face.material] = true;

    std::vector<std::optional<std::uint32_t>> indices(used.size());
    for (std::size_t i = 1; i < used.size(); ++i) {
        const std::string& name = outline.material_names[i];
        // Blender writes these two for faces without a material.
        if (!used[i] || name == "(null)" || (name == "None" && !library.contains(name))) continue;
        if (library.contains(name)) {
            indices[i] = scene.materials.size();
            scene.materials.push_back(library.at(name)(bitmaps));
        } else if (!library.empty() || outline.libraries.empty()) {
            source.warn(fmt::format("material \"{}\" is in no material library", name));
        }
    }
    return indices;
}

/// Takes the shape's faces from the front of `faces`.
Mesh build_mesh(const tinyobj::attrib_t& arrays, const tinyobj::shape_t& shape, std::span<const Face>& faces,
                const std::vector<std::optional<std::uint32_t>>& materials) {
    std::map<std::optional<std::uint32_t>, PartBuilder> builders;
    std::span<const tinyobj::index_t> corners = shape.mesh.indices;
    for (const unsigned smoothing_group : shape.mesh.smoothing_group_ids) {
        if (faces.empty() || faces[0].corners > corners.size()) fail(ErrorKind::input, "a face is malformed");
        const Face face = faces[0];
        builders.try_emplace(materials[face.material], arrays)
            .first->second.add_face(corners.first(face.corners), smoothing_group);
        corners = corners.subspan(face.corners);
        faces = faces.subspan(1);
    }
    if (!corners.empty()) fail(ErrorKind::input, "a face is malformed");
    Mesh mesh{shape.name};
    for (auto& [material, builder] : builders)
        mesh.parts.push_back({std::make_shared<Geometry>(builder.finish()), material});
    return mesh;
}

} // namespace
} // namespace obj

Scene read_obj(SourceFile& source) {
    obj::Outline outline = obj::read_outline(read_file(source.path()), source);
    Scene scene;
    BitmapLoader bitmaps{source};
    const auto materials = obj::add_materials(outline, source, bitmaps, scene);

    tinyobj::attrib_t arrays;
    std::vector<tinyobj::shape_t> shapes;
    std::vector<tinyobj::material_t> no_materials;
    std::string warning, error;
    std::istringstream stream{std::move(outline.geometry)};
    if (!tinyobj::LoadObj(&arrays, &shapes, &no_materials, &warning, &error, &stream, nullptr, /*triangulate=*/false,
                          /*default_vcols_fallback=*/false)) {
        fail(ErrorKind::input, "not valid OBJ: {}", error.substr(0, error.find('\n')));
    }
    if (outline.faces.empty()) source.warn("it has no faces");

    std::span<const obj::Face> faces = outline.faces;
    for (const tinyobj::shape_t& shape : shapes) {
        scene.nodes.push_back({.name = shape.name, .mesh = scene.meshes.size()});
        scene.meshes.push_back(obj::build_mesh(arrays, shape, faces, materials));
    }
    bitmaps.finish(scene);
    for (Material& material : scene.materials) infer_texture_parts(material);
    return scene;
}

} // namespace angara::engine
